// Package markup scans HTML-like templates. Unlike an HTML parser it keeps the
// case of names, which component frameworks rely on, and builds no tree.
package markup

import (
	"iter"
	"strings"
)

// Kind is the sort of a Token.
type Kind uint8

// The kinds of token. Comments yield none.
const (
	Text Kind = iota
	Open
	Close
	// Raw is the content of the script or style element that was just opened.
	Raw
)

// A Token is a tag or the text between two tags.
type Token struct {
	Kind Kind
	// Name is the element's, for every kind but Text.
	Name string
	// Attributes belong to an Open or Raw token, and last until the next token.
	Attributes []Attribute
	// Text is the token's whole source.
	Text       string
	Line       int
	SelfClosed bool
}

// An Attribute has its value without quotes.
type Attribute struct {
	Name, Value string
	Line        int
}

// Get returns the value of the attribute with this name, in any case.
func (t Token) Get(name string) (string, bool) {
	for _, a := range t.Attributes {
		if len(a.Name) == len(name) && strings.EqualFold(a.Name, name) {
			return a.Value, true
		}
	}
	return "", false
}

// Value returns the first value that is not empty among the named attributes.
func (t Token) Value(names ...string) string {
	for _, name := range names {
		if value, _ := t.Get(name); value != "" {
			return value
		}
	}
	return ""
}

type scanner struct {
	text       string
	at         int
	counted    int
	line       int
	attributes []Attribute
	// unclosed is set once no "}}" is left, so that the search is not repeated.
	unclosed bool
}

// Scan yields the tokens of text, whose first line has the given number.
func Scan(text string, line int) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		s := scanner{text: text, line: line}
		for s.at < len(text) {
			if strings.HasPrefix(text[s.at:], "<!--") {
				s.skipPast("-->")
				continue
			}
			if !s.atTag() {
				if !yield(s.scanText()) {
					return
				}
				continue
			}
			tag := s.scanTag()
			if !yield(tag) || holdsRawText(tag) && !yield(s.scanRaw(tag)) {
				return
			}
		}
	}
}

// Tag reads the one tag that text starts with.
func Tag(text string) Token {
	s := scanner{text: text, line: 1}
	return s.scanTag()
}

func holdsRawText(t Token) bool {
	return t.Kind == Open && !t.SelfClosed && (strings.EqualFold(t.Name, "script") || strings.EqualFold(t.Name, "style"))
}

func (s *scanner) lineHere() int {
	s.line += strings.Count(s.text[s.counted:s.at], "\n")
	s.counted = s.at
	return s.line
}

func (s *scanner) skipPast(end string) {
	if i := strings.Index(s.text[s.at:], end); i >= 0 {
		s.at += i + len(end)
	} else {
		s.at = len(s.text)
	}
}

func (s *scanner) atTag() bool {
	rest, ok := strings.CutPrefix(s.text[s.at:], "<")
	rest = strings.TrimPrefix(rest, "/")
	return ok && rest != "" && isLetter(rest[0])
}

func (s *scanner) scanText() Token {
	start, line := s.at, s.lineHere()
	for s.at < len(s.text) {
		rest := s.text[s.at:]
		if rest[0] == '<' && s.at > start {
			break
		}
		s.at++
		if !s.unclosed && strings.HasPrefix(rest, "{{") {
			end := strings.Index(rest, "}}")
			s.unclosed = end < 0
			s.at += max(end, 0)
		}
	}
	return Token{Kind: Text, Text: s.text[start:s.at], Line: line}
}

func (s *scanner) scanTag() Token {
	start := s.at
	t := Token{Kind: Open, Line: s.lineHere()}
	if s.at++; s.take('/') {
		t.Kind = Close
	}
	t.Name = s.until("/>")
	s.attributes = s.attributes[:0]
	for s.skipSpace(); s.at < len(s.text) && !s.take('>'); s.skipSpace() {
		if t.SelfClosed = s.take('/'); !t.SelfClosed {
			s.attributes = append(s.attributes, s.scanAttribute())
		}
	}
	t.Attributes, t.Text = s.attributes, s.text[start:s.at]
	return t
}

func (s *scanner) scanAttribute() Attribute {
	a := Attribute{Line: s.lineHere(), Name: s.until("/>=")}
	if s.skipSpace(); !s.take('=') {
		return a
	}
	s.skipSpace()
	if s.take('"') || s.take('\'') {
		start, quote := s.at, s.text[s.at-1:s.at]
		s.skipPast(quote)
		a.Value = strings.TrimSuffix(s.text[start:s.at], quote)
	} else {
		a.Value = s.until(">")
	}
	return a
}

func (s *scanner) scanRaw(open Token) Token {
	start, line := s.at, s.lineHere()
	for {
		i := strings.Index(s.text[s.at:], "</")
		if i < 0 {
			s.at = len(s.text)
			break
		}
		s.at += i
		if rest := s.text[s.at+2:]; len(rest) >= len(open.Name) && strings.EqualFold(rest[:len(open.Name)], open.Name) {
			break
		}
		s.at += 2
	}
	return Token{Kind: Raw, Name: open.Name, Attributes: open.Attributes, Text: s.text[start:s.at], Line: line}
}

func (s *scanner) take(c byte) bool {
	if s.at < len(s.text) && s.text[s.at] == c {
		s.at++
		return true
	}
	return false
}

// until reads up to white space or one of the stop characters.
func (s *scanner) until(stops string) string {
	start := s.at
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; !isLetter(c) && (c <= ' ' || strings.IndexByte(stops, c) >= 0) {
			break
		}
	}
	return s.text[start:s.at]
}

func (s *scanner) skipSpace() {
	for s.at < len(s.text) && s.text[s.at] <= ' ' {
		s.at++
	}
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// ClosingBrace finds the end of an expression whose opening brace precedes text.
func ClosingBrace(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return len(text)
}
