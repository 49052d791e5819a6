package orm

import (
	"strings"
	"unicode"
)

// A Boundary says which capitals start a new word. Libraries disagree, most of all on
// names such as "userID" and "line2Text".
type Boundary uint8

// The boundaries, with what each makes of "userID", "line2Text" and "HTMLBody".
const (
	EveryCapital        Boundary = iota // user_i_d, line2_text, h_t_m_l_body
	Words                               // user_id, line2_text, html_body
	BetweenLower                        // userid, line2text, htmlbody
	BetweenLowerOrDigit                 // userid, line2_text, htmlbody
	FirstCapital                        // user_id, line2_text, htmlbody
	AfterLower                          // user_id, line2text, htmlbody
)

func (b Boundary) splits(before, after rune) bool {
	small := func(r rune) bool { return unicode.IsLower(r) || b != BetweenLower && unicode.IsDigit(r) }
	switch b {
	case EveryCapital:
		return true
	case FirstCapital:
		return !unicode.IsUpper(before)
	case AfterLower:
		return unicode.IsLower(before)
	case Words:
		return small(before) || unicode.IsUpper(before) && unicode.IsLower(after)
	default:
		return small(before) && small(after)
	}
}

// SnakeCase returns the name in lower case, with an underscore at each boundary.
func SnakeCase(name string, boundary Boundary) string {
	var snake strings.Builder
	runes := append([]rune(name), 0)
	for i, r := range runes[:len(runes)-1] {
		if i > 0 && unicode.IsUpper(r) && boundary.splits(runes[i-1], runes[i+1]) {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return snake.String()
}

// CamelCase joins words that are separated by underscores, hyphens or spaces, and lowers the first letter.
func CamelCase(name string) string {
	var camel strings.Builder
	raise := false
	for i, r := range name {
		switch {
		case i == 0:
			r = unicode.ToLower(r)
		case raise:
			r, raise = unicode.ToUpper(r), false
		case r == '_' || r == '-' || r == ' ':
			raise = true
			continue
		}
		camel.WriteRune(r)
	}
	return camel.String()
}
