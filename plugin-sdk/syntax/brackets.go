package syntax

import "strings"

// AfterBracket returns the offset after the bracket that closes the one at open, or
// -1. It serves repairs of languages with the strings and comments of C. Angle
// brackets count only when open is one, and the arrow "=>" never does.
func AfterBracket(text string, open int) int {
	openers, closers := "([{", ")]}"
	if text[open] == '<' {
		openers, closers = "([{<", ")]}>"
	}
	var awaited []byte
	for at := open; at < len(text); at = afterToken(text, at) {
		c := text[at]
		if i := strings.IndexByte(openers, c); i >= 0 {
			awaited = append(awaited, closers[i])
		} else if strings.IndexByte(closers, c) >= 0 {
			if len(awaited) == 0 || awaited[len(awaited)-1] != c {
				return -1
			}
			if awaited = awaited[:len(awaited)-1]; len(awaited) == 0 {
				return at + 1
			}
		}
	}
	return -1
}

// afterToken steps over a string, a comment, an arrow or else one byte.
func afterToken(text string, at int) int {
	through := func(end string) int {
		if i := strings.Index(text[at+2:], end); i >= 0 {
			return at + 2 + i + len(end)
		}
		return len(text)
	}
	switch rest := text[at:]; {
	case strings.HasPrefix(rest, "//"):
		return through("\n")
	case strings.HasPrefix(rest, "/*"):
		return through("*/")
	case strings.HasPrefix(rest, "=>"):
		return at + 2
	case rest[0] == '"' || rest[0] == '\'' || rest[0] == '`':
		for at++; at < len(text) && text[at] != rest[0]; at++ {
			if text[at] == '\\' {
				at++
			}
		}
	}
	return at + 1
}
