package modules

import "bytes"

// A Specifier is a module that a script names.
type Specifier struct {
	Text string
	// OnlyTypes is set for "import type", which loads nothing.
	OnlyTypes bool
}

// Specifiers returns the modules that a script's text seems to name, without parsing it. Those in comments and
// strings count too.
func Specifiers(text []byte) (specifiers []Specifier) {
	for _, keyword := range []string{"from", "import", "require"} {
		before, rest, found := bytes.Cut(text, []byte(keyword))
		for ; found; before, rest, found = bytes.Cut(rest, []byte(keyword)) {
			if specifier := quoted(rest); specifier != "" {
				specifiers = append(specifiers, Specifier{specifier, keyword == "from" && namesOnlyTypes(before)})
			}
		}
	}
	return specifiers
}

// namesOnlyTypes reports whether the statement that text ends in starts with "import type" or "export type".
func namesOnlyTypes(text []byte) bool {
	start := max(bytes.LastIndex(text, []byte("import ")), bytes.LastIndex(text, []byte("export ")))
	return start >= 0 && bytes.HasPrefix(text[start+len("import "):], []byte("type "))
}

// Directive returns the string that a script starts with, such as "use client".
func Directive(text []byte) string { return quoted(text) }

// quoted returns the string that text starts with, after any white space, parentheses and comments.
func quoted(text []byte) string {
	for {
		text = bytes.TrimLeft(text, " \t\r\n(")
		switch {
		case bytes.HasPrefix(text, []byte("/*")):
			_, text, _ = bytes.Cut(text, []byte("*/"))
		case bytes.HasPrefix(text, []byte("//")):
			_, text, _ = bytes.Cut(text, []byte("\n"))
		case len(text) == 0 || text[0] != '"' && text[0] != '\'' && text[0] != '`':
			return ""
		default:
			end := bytes.IndexAny(text[1:], "\"'`\n")
			return string(text[1 : 1+max(end, 0)])
		}
	}
}
