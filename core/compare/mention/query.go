package mention

import (
	"slices"
	"strings"
	"unicode"
)

// A Query is words to look for in names and comments, in any order, case and number.
type Query struct{ words []string }

// NewQuery splits text as it would an identifier.
func NewQuery(text string) Query { return Query{wordsOf(text)} }

// Fit reports whether text has every word of the query, and how many others it has. Where a script puts no
// spaces between words, or endings on them, a part of a run of letters counts as one.
func (q Query) Fit(text string) (extra int, fits bool) {
	lower := strings.ToLower(text)
	lacks := func(word string) bool { return !strings.Contains(lower, strings.TrimSuffix(singular(word), "y")) }
	if len(q.words) == 0 || slices.ContainsFunc(q.words, lacks) {
		return 0, false
	}
	words := wordsOf(text)
	for _, wanted := range q.words {
		at := slices.IndexFunc(words, func(word string) bool {
			return singular(word) == singular(wanted) || isUnspaced(wanted) && strings.Contains(word, wanted)
		})
		if at < 0 {
			return 0, false
		}
		if isUnspaced(wanted) {
			extra += (len([]rune(words[at])) - len([]rune(wanted))) / 2 // most such words have two characters
		}
	}
	return extra + max(len(words)-len(q.words), 0), true
}

func isUnspaced(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool {
		return unicode.In(r, unicode.Han, unicode.Hangul, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	})
}
