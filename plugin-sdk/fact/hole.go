package fact

import "strings"

const holeStart, holeEnd = "${", "}"

// Hole returns the mark for text that is only known at run time, in SQL or in
// a URL. The source expression is kept for messages.
func Hole(expression string) string {
	return holeStart + holeUnsafe.Replace(expression) + holeEnd
}

var holeUnsafe = strings.NewReplacer(
	"{", "(", "}", ")", "'", "", `"`, "", "`", "", "/", "", "?", "", "#", "", "\n", " ", "\r", "")

// HasHole reports whether some part of text is only known at run time.
func HasHole(text string) bool { return strings.Contains(text, holeStart) }

// StartsWithHole reports whether the beginning of text is only known at run time.
func StartsWithHole(text string) bool { return strings.HasPrefix(text, holeStart) }

// KnownPrefix returns text as far as its first hole, and whether there is one.
func KnownPrefix(text string) (prefix string, hasHole bool) {
	prefix, _, hasHole = strings.Cut(text, holeStart)
	return prefix, hasHole
}

// A PartialText is text taken apart at its holes. Facts carry it as a string, with a Hole for each.
type PartialText struct {
	// Literals are what stands before, between and after the holes, so there is one more of them. Any may be empty.
	Literals []string
	// Holes are the source expressions.
	Holes []string
}

// ParseText takes text apart. A hole that is never closed stays literal text.
func ParseText(text string) PartialText {
	var parsed PartialText
	for {
		before, rest, _ := strings.Cut(text, holeStart)
		expression, after, closed := strings.Cut(rest, holeEnd)
		if !closed {
			parsed.Literals = append(parsed.Literals, text)
			return parsed
		}
		parsed.Literals = append(parsed.Literals, before)
		parsed.Holes = append(parsed.Holes, expression)
		text = after
	}
}

// Known returns the text with its holes left out.
func (t PartialText) Known() string { return strings.Join(t.Literals, "") }

// Fill returns the text with each hole replaced by what with makes of its expression.
func (t PartialText) Fill(with func(expression string) string) string {
	var filled strings.Builder
	for i, literal := range t.Literals {
		filled.WriteString(literal)
		if i < len(t.Holes) {
			filled.WriteString(with(t.Holes[i]))
		}
	}
	return filled.String()
}

// FillAll returns the text with one replacement in the place of every hole.
func (t PartialText) FillAll(replacement string) string { return strings.Join(t.Literals, replacement) }
