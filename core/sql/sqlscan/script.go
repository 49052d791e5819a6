package sqlscan

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const (
	firstRead = 16 << 10
	readSize  = 256 << 10
	// lookahead is how much text past a token can decide what that token is.
	lookahead = 256
)

// Past one of these the script ends with an error.
var (
	// valueSize bounds the memory that a dump can take.
	valueSize     = fact.Cap{Most: 256, Of: "MiB in one value"}
	statementSize = fact.Cap{Most: 1 << 20, Of: "tokens in a statement other than data"}
)

// A Script reads the statements of a dump or migration through a small window,
// and passes over its data without making tokens of it.
type Script struct {
	// KeepData makes Next return the statements that change rows as well.
	KeepData bool
	// CopyRow, if set, is given each line of data that follows a COPY.
	CopyRow func(statement Tokens, line string)

	source    io.Reader
	lexer     lexer
	window    string
	buffer    []byte
	tokens    Tokens
	pos, line int
	lineStart bool
	drained   bool
	err       error
	delimiter string
	// thinner is set while Thin reads the script.
	thinner *thinner
}

// NewScript starts reading text whose first line has the given number.
func NewScript(text io.Reader, d dialect.Dialect, line int) *Script {
	return &Script{source: text, lexer: lexer{family: d.Family()}, line: line, lineStart: true, delimiter: ";"}
}

// Err returns what ended the script early, if anything did.
func (s *Script) Err() error { return s.err }

// Line returns the line that reading has reached.
func (s *Script) Line() int { return s.line }

// Next returns the next statement that is not data, or nil at the end. The body
// of a routine stays in one piece where the script marks its end. The next call
// overwrites the tokens, and their text keeps a whole window in memory.
func (s *Script) Next() Tokens {
	for s.more() {
		if tokens := s.statement(); len(tokens) > 0 {
			return tokens
		}
	}
	return nil
}

func (s *Script) statement() Tokens {
	tokens := s.tokens[:0]
	defer func() { s.tokens = tokens }()
	for spaced := false; s.more(); {
		if s.terminator(tokens) {
			break
		}
		t := s.token()
		if t.Kind == blank {
			spaced = true
			continue
		}
		if len(tokens) == 0 && s.passOver(t) {
			return nil
		}
		t.Spaced, spaced = spaced, false
		tokens = append(tokens, t)
		if statementSize.Exceeded(len(tokens)) {
			s.err = fmt.Errorf("the script has %s", statementSize)
			return nil
		}
	}
	if tokens.At(0).Is("copy") && tokens.Index("from", "stdin") > 0 {
		s.readCopyRows(tokens)
		if !s.KeepData {
			return nil
		}
	}
	return tokens
}

// terminator consumes the end of a statement, if one comes next.
func (s *Script) terminator(sofar Tokens) bool {
	rest := s.window[s.pos:]
	if rest[0] == s.delimiter[0] && strings.HasPrefix(rest, s.delimiter) && !s.inRoutine(sofar) {
		s.pos += len(s.delimiter)
		return true
	}
	if !s.lineStart || rest[0] != '/' && rest[0]|0x20 != 'g' {
		return false
	}
	end := lineEnd(rest[:min(len(rest), lookahead)], 0)
	line := strings.TrimRight(rest[:end], " \t\r;")
	if strings.EqualFold(line, "go") || line == "/" && s.lexer.family != dialect.MySQL &&
		s.lexer.family != dialect.PostgreSQL {
		s.pos += end
		return true
	}
	return false
}

// inRoutine reports whether semicolons belong to a body that only GO or a slash ends, or elsewhere an END.
func (s *Script) inRoutine(sofar Tokens) bool {
	if s.lexer.family == dialect.MySQL || s.lexer.family == dialect.PostgreSQL {
		return s.delimiter == ";" && sofar.At(0).Is("create") && inBlock(sofar)
	}
	if s.lexer.family == dialect.SQLite {
		return sofar.Has(0, "create", "trigger") && !sofar.Has(len(sofar)-2, ";", "end")
	}
	if s.lexer.family != dialect.SQLServer && s.lexer.family != dialect.Oracle || !sofar.At(0).Is("create", "alter") {
		return false
	}
	kind := 1
	if sofar.At(1).Is("or") {
		kind = 3
	}
	return sofar.At(kind).Is("procedure", "proc", "function", "trigger", "package")
}

// inBlock reports whether a routine's definition has a BEGIN that is not closed yet.
func inBlock(definition Tokens) bool {
	isRoutine, depth := false, 0
	for i := 1; i < len(definition); i = definition.After(i) {
		switch t := definition[i]; {
		case !isRoutine && t.Is("table", "view", "index", "type", "sequence"):
			return false
		case !isRoutine:
			isRoutine = t.Is("procedure", "function", "trigger", "event")
		case definition[i-1].Is(".", "end"):
		case t.Is("begin", "case"):
			depth++
		case t.Is("end") && !definition.At(i+1).Is("if", "loop", "while", "repeat", "for"):
			depth--
		}
	}
	return depth > 0
}

// passOver consumes a statement that starts with t if it is data or a client's command.
func (s *Script) passOver(t Token) bool {
	switch {
	case t.Is("insert", "replace", "update", "delete") && s.thinner != nil:
		s.thinner.statementOnRows(t)
	case t.Is("insert", "replace", "update", "delete") && !s.KeepData:
		s.skipData()
	case t.Is("delimiter"):
		if fields := strings.Fields(s.restOfLine()); len(fields) > 0 {
			s.delimiter = strings.Clone(fields[0])
		}
	case t.Is("prompt", "rem", "spool"), t.Is(`\`) && at(s.window, s.pos) != 'c':
		s.restOfLine()
	default:
		return false
	}
	return true
}

// skipData also stops before a line that starts a definition, because scripts
// for SQL Server need no terminators.
func (s *Script) skipData() {
	for s.more() && !s.terminator(nil) {
		if s.lineStart && startsDefinition(s.window[s.pos:]) {
			return
		}
		if s.lineStart || !s.skipValues() {
			s.token()
		}
	}
}

// skipValues passes over words, numbers and strings without making tokens of them, and reports whether there were any.
func (s *Script) skipValues() bool {
	i, limit := s.pos, len(s.window)-lookahead
	for i < limit && s.window[i] != s.delimiter[0] {
		if c := s.window[i]; plainData[c] {
			i++
		} else if c != '\'' {
			break
		} else if _, end := s.lexer.quoted(s.window, i, String); end < limit {
			i = end
		} else {
			break
		}
	}
	// What follows may be the rest of a word, as a "$" is.
	for i > s.pos && isWord(s.window[i-1]) {
		i--
	}
	skipped := s.window[s.pos:i]
	s.pos, s.line = i, s.line+countLines(skipped)
	return skipped != ""
}

// plainData marks the bytes that start no string, comment or line.
var plainData = func() (plain [256]bool) {
	for c := range byte(utf8.RuneSelf) {
		plain[c] = isWord(c) || strings.IndexByte(",() .", c) >= 0
	}
	return plain
}()

func startsDefinition(text string) bool {
	for _, start := range []string{"create table ", "create view ", "alter table "} {
		if len(text) > len(start) && strings.EqualFold(text[:len(start)], start) {
			return true
		}
	}
	return false
}

func (s *Script) readCopyRows(statement Tokens) {
	s.restOfLine()
	for s.more() {
		blanks := s.token().Text // the line's end, and any empty values that start the next
		line := blanks[strings.LastIndexAny(blanks, "\r\n")+1:] + s.restOfLine()
		if strings.TrimSpace(line) == `\.` {
			return
		}
		if s.CopyRow != nil && line != "" {
			s.CopyRow(statement, line)
		}
	}
}

func (s *Script) restOfLine() string {
	for lineEnd(s.window, s.pos) == len(s.window) && !s.drained {
		s.fill()
	}
	start := s.pos
	s.pos = lineEnd(s.window, start)
	return s.window[start:s.pos]
}

func (s *Script) token() Token {
	before := s.lexer
	kind, end := s.lexer.next(s.window, s.pos)
	for end+2 > len(s.window) && !s.drained {
		s.fill()
		s.lexer = before
		kind, end = s.lexer.next(s.window, s.pos)
	}
	t := Token{Kind: kind, Text: s.window[s.pos:end], Line: s.line}
	if kind == Unclosed {
		s.err = errors.Join(s.err, errors.New("a quote or comment is never closed"))
		return t
	}
	if kind == blank && s.lineStart && startsRollback(t.Text) {
		s.pos, s.drained = len(s.window), true
		return t
	}
	lines := countLines(t.Text)
	s.pos, s.line, s.lineStart = end, s.line+lines, kind == blank && (lines > 0 || s.lineStart)
	return t
}

func (s *Script) more() bool {
	for len(s.window)-s.pos < lookahead && !s.drained {
		s.fill()
	}
	return s.err == nil && s.pos < len(s.window)
}

// fill extends the window, doubling it for a long token so that rescans stay linear.
func (s *Script) fill() {
	kept := s.window[s.pos:]
	if valueSize.Exceeded(len(kept) >> 20) {
		s.err, s.drained = fmt.Errorf("the script has %s", valueSize), true
		return
	}
	if size := max(len(kept), min(4*len(s.buffer), readSize), firstRead); size > len(s.buffer) {
		s.buffer = make([]byte, size)
	}
	n, err := io.ReadFull(s.source, s.buffer)
	s.window, s.pos, s.drained = kept+string(s.buffer[:n]), 0, err != nil
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		s.err = err
	}
}

// startsRollback reports whether a comment is a migration tool's mark for the
// part of the file that undoes the rest.
func startsRollback(comment string) bool {
	if len(comment) < 8 || len(comment) > 60 || comment[0] != '-' && comment[0] != '#' {
		return false
	}
	switch strings.ToLower(strings.Trim(comment, "-# \t\r")) {
	case "+goose down", "+migrate down", "migrate:down", "migrate:down transaction:false", "//@undo", "// @undo",
		"!downs", "create above / drop below":
		return true
	}
	return false
}
