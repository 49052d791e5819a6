package fact

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text returns the text of a file's bytes, which is what spans count in. A carriage
// return that ends a line by itself becomes a line feed.
func Text(content []byte) []byte {
	// Neither decoder can fail: bad UTF-16 becomes U+FFFD, and other bytes pass through.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	for rest := text; ; {
		at := bytes.IndexByte(rest, '\r')
		if at < 0 {
			return text
		}
		after := bytes.TrimLeft(rest[at:], "\r")
		for i := at; i < len(rest)-len(after) && !bytes.HasPrefix(after, []byte("\n")); i++ {
			rest[i] = '\n'
		}
		rest = after
	}
}
