package markup

import (
	"iter"
	"strings"
)

// Interpolations yields what stands between "{{" and "}}" in a text token, with its line.
func Interpolations(t Token) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for rest, line := t.Text, t.Line; ; {
			before, opened, _ := strings.Cut(rest, "{{")
			code, after, closed := strings.Cut(opened, "}}")
			line += strings.Count(before, "\n")
			if !closed || !yield(code, line) {
				return
			}
			rest, line = after, line+strings.Count(code, "\n")
		}
	}
}

// Pascal spells "user-card" and "userCard" as "UserCard", the form in which
// component names are compared.
func Pascal(name string) string {
	var b strings.Builder
	for word := range strings.SplitSeq(name, "-") {
		if word != "" {
			b.WriteString(strings.ToUpper(word[:1]))
			b.WriteString(word[1:])
		}
	}
	return b.String()
}

// Camel spells "user-card" and "UserCard" as "userCard".
func Camel(name string) string {
	if name != "" && 'a' <= name[0] && name[0] <= 'z' && !strings.Contains(name, "-") {
		return name
	}
	if name = Pascal(name); name == "" {
		return ""
	}
	return strings.ToLower(name[:1]) + name[1:]
}
