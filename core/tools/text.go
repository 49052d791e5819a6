package tools

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Clip shortens free text, such as a signature or a comment, to one row's worth.
func Clip(text string) string { return ClipTo(text, 240) }

// ClipTo shortens text to about size bytes, and marks the cut.
func ClipTo(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return Prefix(text, size) + "…"
}

// Prefix returns the longest run of whole characters that starts text and takes at most size bytes.
func Prefix(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}

// Count returns "1 file" or "2 files". The noun's plural must be regular.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %s", n, Plural(noun))
}

// Plural returns the plural of a regular noun.
func Plural(noun string) string {
	if stem, ok := strings.CutSuffix(noun, "y"); ok && !strings.HasSuffix(stem, "e") {
		return stem + "ies"
	}
	return noun + "s"
}

// IndexFold is strings.Index without regard to case. It does not allocate, as
// a search runs it on every name in the graph.
func IndexFold(text, part string) int {
	const lower = 0x20
	if part == "" {
		return 0
	}
	first := part[0]
	for i := 0; i+len(part) <= len(text); i++ {
		if (text[i]|lower == first|lower || first >= utf8.RuneSelf) && strings.EqualFold(text[i:i+len(part)], part) {
			return i
		}
	}
	return -1
}

// ContainsFold is strings.Contains without regard to case.
func ContainsFold(text, part string) bool { return IndexFold(text, part) >= 0 }

// Last is a sort key that puts the things for which is holds after the others.
func Last(is bool) int {
	if is {
		return 1
	}
	return 0
}

// Example spells one of a Limit's examples.
func Example(file string, line int, what string) string {
	if line > 0 {
		file = fmt.Sprintf("%s:%d", file, line)
	}
	return strings.TrimSpace(file + " " + Clip(what))
}
