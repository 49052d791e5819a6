package library

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxSpellings keeps a short pattern from standing for more text than memory holds.
const maxSpellings = 1000

// A pattern is the spellings of a Library or Path, with its braces multiplied out. Only "*" is special in them.
type pattern []string

func parsePattern(text string) (pattern, error) {
	var done pattern
	for todo := []string{text}; len(todo) > 0; {
		next := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		start, end, choices := firstGroup(next)
		switch {
		case len(done)+len(todo) > maxSpellings:
			return nil, fmt.Errorf("stands for more than %d names", maxSpellings)
		case choices != nil:
			for _, choice := range slices.Backward(choices) {
				todo = append(todo, next[:start]+choice+next[end:])
			}
		case strings.ContainsAny(next, "{}"):
			return nil, errors.New("has a brace without its partner")
		default:
			done = append(done, next)
		}
	}
	return done, nil
}

// firstGroup finds the first outermost "{a,b}". There are no choices if text has none.
func firstGroup(text string) (start, end int, choices []string) {
	start = strings.IndexByte(text, '{')
	depth, from := 0, start+1
	for i := start; start >= 0 && i < len(text); i++ {
		switch c := text[i]; {
		case c == '{':
			depth++
		case c == '}' && depth > 1:
			depth--
		case c == '}':
			return start, i + 1, append(choices, strings.TrimSpace(text[from:i]))
		case c == ',' && depth == 1:
			choices, from = append(choices, strings.TrimSpace(text[from:i])), i+1
		}
	}
	return 0, 0, nil
}

func (p pattern) matches(text string) bool {
	for _, spelling := range p {
		// A row may have a hundred spellings and is tried on every call, so the last byte rules most of them out.
		if last := len(spelling) - 1; last >= 0 && text != "" && spelling[last] != '*' && spelling[last] != text[len(text)-1] {
			continue
		}
		if fits(spelling, text) {
			return true
		}
	}
	return false
}

func fits(spelling, text string) bool {
	first, rest, wild := strings.Cut(spelling, "*")
	if !wild {
		return spelling == text
	}
	text, ok := strings.CutPrefix(text, first)
	for ok {
		var piece string
		if piece, rest, wild = strings.Cut(rest, "*"); !wild {
			return strings.HasSuffix(text, piece)
		}
		_, text, ok = strings.Cut(text, piece)
	}
	return false
}

// lastName returns the function's own name in a path.
func lastName(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }
