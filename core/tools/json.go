package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/cascade-graph/cascade/core/term"
)

// Marshal returns compact JSON that is safe to print on a terminal. It panics
// on a value that JSON cannot hold, which no answer is.
func Marshal(value any) []byte {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	encoded := bytes.TrimSuffix(buffer.Bytes(), []byte("\n"))
	if !bytes.ContainsFunc(encoded, unescaped) {
		return encoded
	}
	var safe []byte
	for _, r := range string(encoded) {
		if unescaped(r) {
			safe = fmt.Appendf(safe, `\u%04x`, r)
		} else {
			safe = utf8.AppendRune(safe, r)
		}
	}
	return safe
}

// unescaped reports the unsafe characters that encoding/json lets through.
func unescaped(r rune) bool { return r > '~' && term.Unsafe(r) }

// Clip shortens free text, such as a signature or a comment, to one row's worth.
func Clip(text string) string {
	const most = 240
	if len(text) <= most {
		return text
	}
	return Prefix(text, most) + "…"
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
	if stem, ok := strings.CutSuffix(noun, "y"); ok && !strings.HasSuffix(stem, "e") {
		return fmt.Sprintf("%d %sies", n, stem)
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
