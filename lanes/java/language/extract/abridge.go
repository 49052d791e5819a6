package extract

import (
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

// abridge spares the parser what cannot change a tree's shape: comments, indentation, and the
// spelling of names. The dotted name in an import or package declaration becomes one identifier.
func abridge(text string, short *syntax.Abridgement) {
	inImport := false
	var end int
	for at := 0; at < len(text); at = end {
		switch c := text[at]; {
		case c == '"' || c == '\'':
			end = literalEnd(text, at)
		case isDigit(c):
			end = wordEnd(text, at, true)
		case isWordByte(c):
			end = wordEnd(text, at, inImport)
			word := text[at:end]
			if len(word) > 1 && isNoKeyword(word) {
				short.Replace(at, end, 'X')
			}
			inImport = word == "import" || word == "package" || inImport && word == "static"
		default:
			end = max(spaceEnd(text, at), at+1)
			if end-at > 1 {
				short.Replace(at, end, spaceFor(text[at:end]))
			}
		}
	}
}

// spaceFor keeps a line break, since the parser counts lines when it recovers from an error.
func spaceFor(space string) byte {
	if strings.IndexByte(space, '\n') >= 0 {
		return '\n'
	}
	return ' '
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || isDigit(c) || c == '_' || c == '$'
}

// isNoKeyword goes by this: every keyword is small letters alone.
func isNoKeyword(word string) bool {
	for i := range len(word) {
		if word[i] < 'a' {
			return true
		}
	}
	return false
}

// wordEnd, if dotted, goes on over each dot that more of the word follows.
func wordEnd(text string, at int, dotted bool) int {
	for ; at < len(text); at++ {
		joins := dotted && text[at] == '.' && at+1 < len(text) && isWordByte(text[at+1])
		if !joins && !isWordByte(text[at]) {
			break
		}
	}
	return at
}

// spaceEnd returns where the white space and the comments from an offset on end.
func spaceEnd(text string, at int) int {
	for at < len(text) {
		switch rest := text[at:]; {
		case rest[0] == ' ' || rest[0] == '\n' || rest[0] == '\t' || rest[0] == '\r':
			at++
		case strings.HasPrefix(rest, "//"):
			comment, _, _ := strings.Cut(rest, "\n")
			at += len(comment)
		case strings.HasPrefix(rest, "/*"):
			length := strings.Index(rest[2:], "*/")
			if length < 0 {
				return at
			}
			at += length + len("/**/")
		default:
			return at
		}
	}
	return at
}

// literalEnd returns where a string, a text block or a character ends, or the line that it is left open in.
func literalEnd(text string, at int) int {
	quote := text[at : at+1]
	if strings.HasPrefix(text[at:], `"""`) {
		quote = `"""`
	}
	for at += len(quote); at < len(text); at++ {
		switch c := text[at]; {
		case c == '\\':
			at++
		case c == quote[0] && strings.HasPrefix(text[at:], quote):
			return at + len(quote)
		case c == '\n' && len(quote) == 1:
			return at
		}
	}
	return len(text)
}
