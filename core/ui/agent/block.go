package agent

import (
	"fmt"
	"strings"
)

const (
	beginMarker = "<!-- cascade:begin -->"
	endMarker   = "<!-- cascade:end -->"
)

// withBlock puts body between the markers in text, or in a new block at its end. No other byte changes.
func withBlock(text, body string) (string, error) {
	block := inLineEndsOf(text, beginMarker+"\n"+body+endMarker)
	begins, ends := markerLines(text, beginMarker), markerLines(text, endMarker)
	switch {
	case len(begins) == 1 && len(ends) == 1 && begins[0] < ends[0]:
		return text[:begins[0]] + block + text[ends[0]+len(endMarker):], nil
	case len(begins)+len(ends) > 0:
		return "", fmt.Errorf("its markers are damaged: it must have one line %s and, after it, one line %s, or neither", beginMarker, endMarker)
	}
	return appendParagraph(text, block+inLineEndsOf(text, "\n")), nil
}

// markerLines returns the offset of each marker that starts or ends a line. One
// within a sentence is only a mention.
func markerLines(text, marker string) []int {
	var offsets []int
	start := 0
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); strings.HasPrefix(trimmed, marker) || strings.HasSuffix(trimmed, marker) {
			offsets = append(offsets, start+strings.Index(line, marker))
		}
		start += len(line)
	}
	return offsets
}

// inLineEndsOf spells the line ends of addition as the first of text is spelled.
func inLineEndsOf(text, addition string) string {
	if first, _, ended := strings.Cut(text, "\n"); ended && strings.HasSuffix(first, "\r") {
		return strings.ReplaceAll(addition, "\n", "\r\n")
	}
	return addition
}

func appendParagraph(text, paragraph string) string {
	switch {
	case text == "":
		return paragraph
	case strings.HasSuffix(text, "\n"):
		return text + inLineEndsOf(text, "\n") + paragraph
	}
	return text + inLineEndsOf(text, "\n\n") + paragraph
}
