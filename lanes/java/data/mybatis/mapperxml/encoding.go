package mapperxml

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
)

// decode returns the text in UTF-8, by the encoding that it declares. The
// decoder cannot be left to do that, since lines are counted in the result.
func decode(text []byte) ([]byte, error) {
	if utf8.Valid(text) {
		return text, nil
	}
	label := "utf-8"
	prolog := xml.NewDecoder(bytes.NewReader(text))
	prolog.CharsetReader = func(declared string, input io.Reader) (io.Reader, error) {
		label = declared
		return input, nil
	}
	_, _ = prolog.RawToken() // a faulty prolog is reported when the file is read
	encoding, _ := charset.Lookup(label)
	if encoding == nil {
		return nil, fmt.Errorf("the file declares the unknown encoding %q", strings.ToValidUTF8(label, "?"))
	}
	return encoding.NewDecoder().Bytes(text)
}
