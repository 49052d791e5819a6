package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"github.com/cascade-graph/cascade/core/ui/term"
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
