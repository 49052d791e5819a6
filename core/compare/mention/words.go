package mention

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// identifiers yields those of a line. A hyphen may join words or subtract, so a
// run with hyphens is yielded both whole and in parts. Two underscores join a
// field to an operator in some ORMs, as in total__gt.
func identifiers(line string) iter.Seq[string] {
	return func(yield func(string) bool) {
		isSeparator := func(r rune) bool { return !isLetterOrDigit(r) && r != '_' && r != '-' }
		for run := range strings.FieldsFuncSeq(strings.ReplaceAll(line, "__", " "), isSeparator) {
			if strings.Contains(run, "-") && !yield(run) {
				return
			}
			for part := range strings.SplitSeq(run, "-") {
				if !yield(part) {
					return
				}
			}
		}
	}
}

// wordsOf splits a name in any case convention into words in lower case.
func wordsOf(name string) []string {
	var words []string
	for run := range strings.FieldsFuncSeq(name, func(r rune) bool { return !isLetterOrDigit(r) }) {
		letters, start := []rune(run), 0
		for i := 1; i < len(letters); i++ {
			endsAcronym := i+1 < len(letters) && unicode.IsLower(letters[i+1])
			if unicode.IsUpper(letters[i]) && (!unicode.IsUpper(letters[i-1]) || endsAcronym) {
				words, start = append(words, strings.ToLower(string(letters[start:i]))), i
			}
		}
		words = append(words, strings.ToLower(string(letters[start:])))
	}
	return words
}

// keyOf is the same for all spellings of a name: nick_name, nickName, NICKNAME.
func keyOf(name string) string { return strings.Join(wordsOf(name), "") }

// SameName reports whether two names differ only in case and in how their words are joined.
func SameName(a, b string) bool { return keyOf(a) == keyOf(b) }

// spellsField reports whether an identifier is the field with this key, its
// accessor, or a finder such as findByNicknameAndAge.
func spellsField(identifier, key string) bool {
	words := wordsOf(identifier)
	if strings.Join(words, "") == key {
		return true
	}
	if len(words) > 1 && slices.Contains(accessorWords, words[0]) && strings.Join(words[1:], "") == key {
		return true
	}
	by := slices.Index(words, "by")
	if by < 0 {
		return false
	}
	property := ""
	for _, word := range words[by+1:] {
		if property == key && slices.Contains(finderWords, word) {
			return true
		}
		property += word
		if word == "and" || word == "or" || word == "by" {
			property = ""
		}
	}
	return property == key
}

var (
	accessorWords = []string{"get", "set", "is", "with", "where"}
	finderWords   = []string{
		"and", "or", "order", "in", "is", "not", "like", "between", "greater", "less", "before", "after", "containing",
		"contains", "starting", "ending", "ignore", "true", "false", "null", "asc", "desc",
	}
)

// singular is rough, and need only give one result for a noun and its plural.
func singular(noun string) string {
	if stem, found := strings.CutSuffix(noun, "ies"); found {
		return stem + "y"
	}
	if stem := strings.TrimRight(noun, "es"); len(stem) > 1 {
		return stem
	}
	return noun
}

// modelKeys returns what a model of this table is likely called: t_order_items gives OrderItem.
func modelKeys(table string) []string {
	const longestPrefix = 3
	words := wordsOf(table)
	keys := []string{singular(strings.Join(words, ""))}
	if len(words) > 1 && len(words[0]) <= longestPrefix {
		keys = append(keys, singular(strings.Join(words[1:], "")))
	}
	return keys
}

// phrasesOf returns each short run of words in the identifiers of a text, in the
// form of modelKeys, so that OrderItemDao is seen to be about order_items.
func phrasesOf(text string) map[string]bool {
	const longest = 6
	phrases, seen := map[string]bool{}, map[string]bool{}
	for identifier := range identifiers(text) {
		if seen[identifier] {
			continue
		}
		seen[identifier] = true
		words := wordsOf(identifier)
		for start := range words {
			for end := start + 1; end <= min(start+longest, len(words)); end++ {
				phrases[singular(strings.Join(words[start:end], ""))] = true
			}
		}
	}
	return phrases
}
