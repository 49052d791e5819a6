package sqlscan

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cascade-graph/cascade/core/sql/dialect"
)

// blank is the kind of white space and comments, which never become tokens.
const blank = Unclosed + 1

// Scan returns the tokens of text, whose first line has the given number.
func Scan(text string, d dialect.Dialect, line int) Tokens {
	l := lexer{family: d.Family()}
	tokens := make(Tokens, 0, min(len(text)/5+1, 4096))
	spaced := false
	for i := 0; i < len(text); {
		kind, end := l.next(text, i)
		if kind != blank {
			tokens = append(tokens, Token{Kind: kind, Text: text[i:end], Line: line, Spaced: spaced})
		}
		if kind != Word && kind != Symbol {
			line += countLines(text[i:end])
		}
		spaced, i = kind == blank, end
	}
	return tokens
}

type lexer struct {
	family dialect.Dialect
	// versioned is set inside /*!50001 … */, whose content MySQL runs.
	versioned bool
}

// next returns the kind and the end of whatever starts at i.
func (l *lexer) next(s string, i int) (Kind, int) {
	c := s[i]
	switch {
	case c <= ' ':
		return blank, skipWhile(s, i, func(c byte) bool { return c <= ' ' })
	case c >= utf8.RuneSelf && wideSpace(s[i:]) > 0:
		return blank, i + wideSpace(s[i:])
	case isDigit(c):
		return number(s, i)
	case c == '\'':
		return l.quoted(s, i, String)
	case c == '"' && l.family == dialect.MySQL:
		return l.quoted(s, i, String)
	case c == '"' || c == '`' || c == '[' && (l.family == dialect.SQLServer || l.family == dialect.SQLite):
		return l.quoted(s, i, Quoted)
	case c == '$':
		return l.dollar(s, i)
	case at(s, i+1) == '\'' && strings.IndexByte("nNeExXbB", c) >= 0:
		return l.quoted(s, i+1, String)
	case isWord(c) || c == '#' && l.family == dialect.SQLServer:
		return word(s, i)
	}
	if kind, end := l.comment(s, i); end > i {
		return kind, end
	}
	return l.punctuation(s, i)
}

func (l *lexer) comment(s string, i int) (Kind, int) {
	rest := s[i:]
	switch {
	case strings.HasPrefix(rest, "--"), rest[0] == '#' && l.hashComments(rest):
		return blank, lineEnd(s, i)
	case l.versioned && strings.HasPrefix(rest, "*/"):
		l.versioned = false
		return blank, i + 2
	case strings.HasPrefix(rest, "/*!") && isDigit(at(rest, 3)):
		l.versioned = true
		return blank, skipWhile(s, i+3, isDigit)
	case strings.HasPrefix(rest, "/*"):
		if n := strings.Index(rest[2:], "*/"); n >= 0 {
			return blank, i + n + 4
		}
		return Unclosed, len(s)
	}
	return End, i
}

func (l *lexer) hashComments(rest string) bool {
	return l.family == dialect.MySQL || l.family == "" && at(rest, 1) != '>'
}

func (l *lexer) quoted(s string, open int, kind Kind) (Kind, int) {
	closer := s[open]
	if closer == '[' {
		closer = ']'
	}
	for i := open + 1; ; i++ {
		n := strings.IndexByte(s[min(i, len(s)):], closer)
		if n < 0 {
			return Unclosed, len(s)
		}
		i += n
		switch {
		case kind == String && s[i-1] == '\\' && l.escaped(s, open, i):
		case at(s, i+1) == closer:
			i++
		default:
			return kind, i + 1
		}
	}
}

// escaped reports whether the backslashes before the quote at i keep the string open.
func (l *lexer) escaped(s string, open, i int) bool {
	first := i
	for s[first-1] == '\\' {
		first--
	}
	odd := (i-first)%2 == 1
	// In GBK a backslash can be the second byte of a character. There, and in an
	// unknown dialect, what follows the quote decides.
	last, size := utf8.DecodeLastRuneInString(s[open:first])
	if l.family == "" && odd || last == utf8.RuneError && size == 1 {
		return strings.IndexByte(",); \r\n\x00", at(s, i+1)) < 0
	}
	return odd && (l.family == dialect.MySQL || at(s, open-1)|0x20 == 'e' && !isWord(at(s, open-2)))
}

func (l *lexer) dollar(s string, i int) (Kind, int) {
	if at(s, i+1) == '{' {
		return word(s, i)
	}
	if isDigit(at(s, i+1)) {
		return Parameter, skipWhile(s, i+1, isDigit)
	}
	tagEnd := skipWhile(s, i+1, isWord)
	if at(s, tagEnd) != '$' || l.family == dialect.MySQL {
		return Symbol, i + 1
	}
	tag := s[i : tagEnd+1]
	if n := strings.Index(s[tagEnd+1:], tag); n >= 0 {
		return String, tagEnd + 1 + n + len(tag)
	}
	return Unclosed, len(s)
}

func word(s string, i int) (Kind, int) {
	kind := Word
	if s[i] == '#' {
		i = skipWhile(s, i, func(c byte) bool { return c == '#' })
	}
	for i < len(s) {
		switch {
		case s[i] == '$' && at(s, i+1) == '{':
			n := strings.IndexByte(s[i:], '}')
			if n < 0 {
				return Unclosed, len(s)
			}
			kind, i = Hole, i+n+1
		case s[i] >= utf8.RuneSelf && wideSpace(s[i:]) > 0:
			return kind, i
		case isWord(s[i]) || s[i] == '$' && at(s, i+1) != '$':
			i++
		default:
			return kind, i
		}
	}
	return kind, i
}

// number also reads names such as 2fa_code, which MySQL allows.
func number(s string, i int) (Kind, int) {
	end := skipWhile(s, i, isDigit)
	if at(s, end) == '.' {
		return Number, skipWhile(s, end+1, isDigit)
	}
	wordEnd := skipWhile(s, end, isWord)
	if wordEnd == end || s[end] == 'x' || s[end]|0x20 == 'e' && isDigit(at(s, end+1)) {
		return Number, wordEnd
	}
	return Word, wordEnd
}

func (l *lexer) punctuation(s string, i int) (Kind, int) {
	c, following := s[i], at(s, i+1)
	switch {
	case c == '?':
		return Parameter, skipWhile(s, i+1, isDigit)
	case c == ':' && (following == ':' || following == '='):
		return Symbol, i + 2
	case c == '@' && following == '@' && (l.family == dialect.PostgreSQL || !isWord(at(s, i+2)) || followsOperand(s, i)):
		return Symbol, i + 2 // a text search, and not a server's variable
	case c == '@' && at(s, i-1) == '<' && l.family == dialect.PostgreSQL:
		return Symbol, i + 1
	case c == ':' && isWord(following), c == '@' && (isWord(following) || following == '@'):
		return Parameter, skipWhile(s, i+2, func(c byte) bool { return isWord(c) || c == '.' })
	}
	return Symbol, i + 1
}

func followsOperand(s string, i int) bool { return isWord(at(s, i-1)) || at(s, i-1) == ')' }

// wideSpace returns the length of the space beyond ASCII that text starts with, or 0. A byte-order mark counts,
// since joining two files leaves one between statements.
func wideSpace(text string) int {
	if r, size := utf8.DecodeRuneInString(text); unicode.Is(unicode.Zs, r) || r == '\uFEFF' || r == '\u200B' {
		return size
	}
	return 0
}

// countLines counts line ends: LF, CR LF, or a CR alone.
func countLines(text string) int {
	lines := strings.Count(text, "\n")
	if returns := strings.Count(text, "\r"); returns > 0 {
		lines += returns - strings.Count(text, "\r\n")
	}
	return lines
}

func at(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

func skipWhile(s string, i int, match func(byte) bool) int {
	for i < len(s) && match(s[i]) {
		i++
	}
	return i
}

func lineEnd(s string, i int) int {
	return skipWhile(s, i, func(c byte) bool { return c != '\n' && c != '\r' })
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWord(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c >= utf8.RuneSelf
}
