package mention

import (
	"slices"
	"strings"
)

// A Spelling is a line that has a name in some usual form.
type Spelling struct {
	Line int
	Text string
	// Forms are the identifiers on the line that spell it.
	Forms []string
}

// Spellings returns the lines of a text that have a name as an identifier, an accessor or a finder, in any case convention.
func Spellings(text, name string) (found []Spelling) {
	words := wordsOf(name)
	if len(words) == 0 || !strings.Contains(strings.ToLower(text), words[0]) {
		return nil
	}
	number := 0
	for line := range strings.Lines(text) {
		if number++; !strings.Contains(strings.ToLower(line), words[0]) {
			continue
		}
		hit := Spelling{Line: number, Text: strings.TrimSpace(line)}
		for identifier := range identifiers(line) {
			if Spells(identifier, name) {
				hit.Forms = append(hit.Forms, identifier)
			}
		}
		if hit.Forms != nil {
			found = append(found, hit)
		}
	}
	return found
}

// Spells reports whether an identifier is a name, its accessor, a finder by it, or a condition such as andPriceLessThan.
func Spells(identifier, name string) bool {
	words := wordsOf(identifier)
	if len(words) > 1 && slices.Contains([]string{"and", "or"}, words[0]) {
		identifier = "by_" + strings.Replace(strings.Join(words[1:], "_"), "_equal", "_is", 1)
	}
	return spellsField(identifier, keyOf(name))
}
