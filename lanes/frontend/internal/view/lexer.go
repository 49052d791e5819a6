package view

import "strings"

type tokenKind uint8

const (
	end tokenKind = iota
	name
	number
	text
	template
	punctuation
)

type token struct {
	kind tokenKind
	text string
	line int
}

type lexer struct {
	code     string
	at, line int
	token    token
}

func newLexer(code string, line int) lexer {
	l := lexer{code: code, line: line}
	l.next()
	return l
}

var operators = strings.Fields("=== !== ... => == != <= >= && || ?? ?. ++ -- += -=")

func (l *lexer) next() {
	for ; l.at < len(l.code) && l.code[l.at] <= ' '; l.at++ {
		if l.code[l.at] == '\n' {
			l.line++
		}
	}
	rest := l.code[min(l.at, len(l.code)):]
	l.token = token{line: l.line}
	if rest == "" {
		l.at = len(l.code) + 1 // so that taking the last token counts as progress
		return
	}
	length := 1
	switch c := rest[0]; {
	case c == '\'' || c == '"' || c == '`':
		l.quoted(rest)
		return
	case isNameByte(c):
		for length < len(rest) && isNameByte(rest[length]) {
			length++
		}
		if l.token.kind = name; c >= '0' && c <= '9' {
			l.token.kind = number
		}
	default:
		l.token.kind = punctuation
		for _, operator := range operators {
			if operator[0] == c && strings.HasPrefix(rest, operator) {
				length = len(operator)
				break
			}
		}
	}
	l.token.text, l.at = rest[:length], l.at+length
}

func (l *lexer) quoted(rest string) {
	length := 1
	for ; length < len(rest) && rest[length] != rest[0]; length++ {
		if rest[length] == '\\' {
			length++
		}
	}
	l.token.kind, l.token.text = text, rest[1:min(length, len(rest))]
	if rest[0] == '`' {
		l.token.kind = template
	}
	l.at, l.line = l.at+length+1, l.line+strings.Count(l.token.text, "\n")
}

// accept takes the next token if it is this punctuation.
func (l *lexer) accept(mark string) bool {
	found := l.token.kind == punctuation && l.token.text == mark
	if found {
		l.next()
	}
	return found
}

func isNameByte(c byte) bool {
	return c == '_' || c == '$' || c == '#' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80
}
