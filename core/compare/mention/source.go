package mention

import (
	"regexp"
	"strings"
)

// A source holds two views of code that has the strings and comments of C. Each keeps the lines where they are.
type source struct {
	// literals has only the strings.
	literals string
	// handed has all but the variables and parameters.
	handed string
}

var (
	token = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)|(?s:""".*?""")|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` +
		"`(?s:[^`\\\\]|\\\\.)*`" + `|[\pL_$][\pL\pN_$]*|[(){}]`)
	// parameterMark matches the annotation of a parameter, whose string names a part of a request.
	parameterMark = regexp.MustCompile(`(@\w+\([^()\n]*\))(?: *@\w+(?:\([^()\n]*\))?)* *\w[\w<>\[\].?: ]*[,)]`)
	typeFollows   = regexp.MustCompile(`^\??: *(?:string|number|boolean|[A-Z]\w*) *[,;)}\n]`)
)

func splitSource(text string) source {
	code := []byte(text)
	for _, mark := range parameterMark.FindAllSubmatchIndex(code, -1) {
		blank(code[mark[2]:mark[3]])
	}
	text = string(code)
	literals := blank([]byte(text))
	var open []byte
	for _, at := range token.FindAllStringIndex(text, -1) {
		start, end := at[0], at[1]
		switch c := text[start]; c {
		case '"', '\'', '`':
			copy(literals[start:], text[start:end])
		case '/':
			blank(code[start:end])
		case '(', '{':
			open = append(open, c)
		case ')', '}':
			open = open[:max(len(open)-1, 0)]
		default:
			inBraces := len(open) > 0 && open[len(open)-1] == '{'
			if isVariable(text[:start], text[start:end], text[end:], inBraces) {
				blank(code[start:end])
			}
		}
	}
	return source{literals: string(literals), handed: string(code)}
}

// isVariable reports whether a word is neither a type's or constant's name, nor a member, nor an object's key.
func isVariable(before, word, after string, inBraces bool) bool {
	before = strings.TrimRight(before, " \t\n")
	switch {
	case word[0] < 'a' || word[0] > 'z', strings.HasSuffix(before, "."), strings.HasSuffix(before, "::"):
		return false
	case strings.HasPrefix(after, "."): // as a table's object is, before one of its columns
		return false
	}
	isKey := inBraces && (strings.HasSuffix(before, "{") || strings.HasSuffix(before, ","))
	return !isKey || typeFollows.MatchString(after)
}

func blank(text []byte) []byte {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
	return text
}
