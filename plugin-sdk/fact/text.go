package fact

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text returns the text of a file's bytes, which is what spans count in.
func Text(content []byte) []byte {
	// Neither decoder can fail: bad UTF-16 becomes U+FFFD, and other bytes pass through.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return text
}
