package jpql

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Nesting bounds the parentheses of a query.
var Nesting = fact.Cap{Most: 100, Of: "parentheses inside one another in a query"}

type kind uint8

const (
	word  kind = iota // a keyword, or a name with any dots in it
	group             // what a pair of parentheses holds
	hole              // text that is only known at run time
	other             // a literal, a parameter or punctuation
)

type token struct {
	kind  kind
	text  string
	inner []token
	// parameter is the name or number of a parameter, whose text is "?".
	parameter string
}

func (t token) is(keywords ...string) bool {
	return t.kind != group && t.kind != hole &&
		slices.ContainsFunc(keywords, func(k string) bool { return strings.EqualFold(k, t.text) })
}

// at returns a harmless token past either end.
func at(tokens []token, i int) token {
	if i < 0 || i >= len(tokens) {
		return token{kind: other}
	}
	return tokens[i]
}

// tokenize returns false when parentheses are nested too deep.
func tokenize(text string) ([]token, bool) {
	stack := [][]token{nil}
	closeGroup := func() {
		top := len(stack) - 1
		stack[top-1] = appendGroup(stack[top-1], stack[top])
		stack = stack[:top]
	}
	for text != "" {
		t, size := next(text)
		text = text[size:]
		top := len(stack) - 1
		switch last := len(stack[top]) - 1; {
		case t.text == "":
		case t.is("("):
			stack = append(stack, nil)
			if Nesting.Exceeded(len(stack) - 1) {
				return nil, false
			}
		case t.is(")") && top > 0:
			closeGroup()
		case t.kind == word && t.text[0] == '.' && at(stack[top], last).kind == word:
			stack[top][last].text += t.text
		default:
			stack[top] = append(stack[top], t)
		}
	}
	for len(stack) > 1 {
		closeGroup()
	}
	return stack[0], true
}

// appendGroup replaces treat(x as Sub), value(x) and the like with x, since a path may go on after them.
func appendGroup(tokens, inner []token) []token {
	last := len(tokens) - 1
	if at(tokens, last).is("treat", "value", "element", "elements", "object", "entry") && at(inner, 0).kind == word {
		return append(tokens[:last], inner[0])
	}
	return append(tokens, token{kind: group, inner: inner})
}

// next returns the first token and its length. Space and comments have no text.
func next(text string) (token, int) {
	through := func(from int, end string) int {
		if i := strings.Index(text[from:], end); i >= 0 {
			return from + i + len(end)
		}
		return len(text)
	}
	switch c := text[0]; {
	case c <= ' ':
		return token{}, 1
	case strings.HasPrefix(text, "/*"):
		return token{}, through(2, "*/")
	case strings.HasPrefix(text, "--"):
		return token{}, through(2, "\n")
	case strings.HasPrefix(text, "${"):
		size := through(2, "}")
		return token{kind: hole, text: text[:size]}, size
	case c == '\'' || c == '"':
		return token{kind: other, text: "''"}, through(1, text[:1])
	case (c == ':' || c == '?') && (strings.HasPrefix(text[1:], "#{") || strings.HasPrefix(text[1:], "${")):
		return token{kind: other, text: "?", parameter: text[1:through(1, "}")]}, through(1, "}")
	case c == ':' || c == '?':
		size := 1 + nameLength(text[1:])
		return token{kind: other, text: "?", parameter: text[1:size]}, size
	case c >= '0' && c <= '9':
		return token{kind: other, text: "?"}, 1 + nameLength(text[1:])
	case nameLength(text) > 0:
		size := nameLength(text)
		return token{kind: word, text: strings.ReplaceAll(text[:size], "`", "")}, size
	}
	return token{kind: other, text: text[:1]}, 1
}

func nameLength(text string) int {
	for i := range len(text) {
		c := text[i]
		letter := c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c >= 0x80
		if !letter && c != '_' && c != '.' && c != '`' && (c != '$' || strings.HasPrefix(text[i:], "${")) {
			return i
		}
	}
	return len(text)
}

// splitAt cuts at each token that is one of the separators.
func splitAt(tokens []token, separators ...string) [][]token {
	var parts [][]token
	start := 0
	for i, t := range tokens {
		if t.is(separators...) {
			parts, start = append(parts, tokens[start:i]), i+1
		}
	}
	return append(parts, tokens[start:])
}
