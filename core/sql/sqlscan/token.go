// Package sqlscan splits SQL of any dialect into tokens, and scripts of any
// size into statements.
package sqlscan

import (
	"slices"
	"strings"
)

// Kind is the sort of a token.
type Kind uint8

// The kinds of token. The zero Token stands for the end of the text.
const (
	End    Kind = iota
	Word        // a keyword or a bare name
	Quoted      // a name in quotes, backticks or brackets
	String
	Number
	Parameter // ?, $1, :name or @variable
	Hole      // a word that is, or has in it, text known only at run time
	Symbol
	Unclosed // a quote or comment that runs to the end of the text
)

// A Token is a piece of SQL as it was written.
type Token struct {
	Text string
	Line int
	Kind Kind
	// Spaced says that white space or a comment comes before it.
	Spaced bool
	// Ordinal counts the parameters from 1, for a reader that asks which is which.
	Ordinal int32
}

// Is reports whether t is one of the keywords or symbols, given in lower case.
func (t Token) Is(words ...string) bool { return slices.ContainsFunc(words, t.spells) }

// spells need not look at the kind: other tokens keep the quotes or signs that no keyword has.
func (t *Token) spells(word string) bool {
	return len(word) == len(t.Text) && strings.EqualFold(word, t.Text)
}

// IsName reports whether t can name a table or column.
func (t Token) IsName() bool { return t.Kind == Word || t.Kind == Quoted || t.Kind == Hole }

// Value returns the text without its quotes.
func (t Token) Value() string {
	if t.Kind != Quoted && t.Kind != String {
		return t.Text
	}
	if t.Text[0] == '$' {
		tag := strings.IndexByte(t.Text[1:], '$') + 2
		return t.Text[tag : len(t.Text)-tag]
	}
	quote := t.Text[len(t.Text)-1:]
	inner := t.Text[strings.IndexAny(t.Text, "'\"`[")+1 : len(t.Text)-1]
	return strings.ReplaceAll(inner, quote+quote, quote)
}

// Tokens is a run of tokens.
type Tokens []Token

// At returns the i-th token, or the zero Token outside the run.
func (ts Tokens) At(i int) Token {
	if i < 0 || i >= len(ts) {
		return Token{}
	}
	return ts[i]
}

// Has reports whether the words follow each other from position i.
func (ts Tokens) Has(i int, words ...string) bool {
	for n, word := range words {
		if i < 0 || i+n >= len(ts) || !ts[i+n].spells(word) {
			return false
		}
	}
	return true
}

// After returns the position after the token at i, or after the whole group if
// that token opens one.
func (ts Tokens) After(i int) int {
	for depth := 0; i < len(ts); i++ {
		if depth += ts[i].Nesting(); depth <= 0 {
			return i + 1
		}
	}
	return len(ts)
}

// Nesting is 1 for an opening bracket, -1 for a closing one, and 0 otherwise.
func (t Token) Nesting() int {
	switch t.Text {
	case "(", "[":
		return 1
	case ")", "]":
		return -1
	}
	return 0
}

// Index returns where the words first follow each other outside brackets, or -1.
func (ts Tokens) Index(words ...string) int {
	for i := 0; i < len(ts); i = ts.After(i) {
		if ts.Has(i, words...) {
			return i
		}
	}
	return -1
}

// Split cuts the run at each separator outside brackets, and leaves out empty pieces.
func (ts Tokens) Split(separator string) []Tokens {
	var pieces []Tokens
	for len(ts) > 0 {
		i := ts.Index(separator)
		if i < 0 {
			return append(pieces, ts)
		}
		if i > 0 {
			pieces = append(pieces, ts[:i:i])
		}
		ts = ts[i+1:]
	}
	return pieces
}

// String returns the tokens on one line, without comments.
func (ts Tokens) String() string {
	var b strings.Builder
	for i, t := range ts {
		if t.Spaced && i > 0 {
			b.WriteByte(' ')
		}
		b.WriteString(t.Text)
	}
	return b.String()
}
