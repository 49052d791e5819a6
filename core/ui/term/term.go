// Package term makes text safe and readable on a terminal.
package term

import (
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	xterm "golang.org/x/term"
)

// Line returns text as one line that cannot steer a terminal: control
// characters and changes of writing direction are spelled as escapes.
func Line(text string) string { return escape(text, "") }

// Block is Line for text whose line ends and tabs are to stay.
func Block(text string) string { return escape(strings.ReplaceAll(text, "\r\n", "\n"), "\n\t") }

// Unsafe reports whether a terminal might obey r instead of showing it.
func Unsafe(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

func escape(text, keep string) string {
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range text {
		if Unsafe(r) && !strings.ContainsRune(keep, r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// IsTerminal reports whether w is a terminal that can move its cursor.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && xterm.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// WantsColor reports whether w is a terminal whose user has not set NO_COLOR.
func WantsColor(w io.Writer) bool { return IsTerminal(w) && os.Getenv("NO_COLOR") == "" }
