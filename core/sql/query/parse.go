package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

// The parsers recurse, one of them on the C stack, so text that could make a
// deep tree is refused before they see it.
const (
	maxBytes     = 1 << 20
	maxNesting   = 200
	maxOperators = 3000
)

// Parsed is what one piece of SQL text says. It is never changed, and can be shared.
type Parsed struct {
	Queries []*Query
	// Guesses stand for the statements that did not parse. Err says why.
	Guesses []*Query
	Err     error
	// Holes are the source expressions of the text spliced in at run time.
	Holes []string
	// Open says that a hole could bring tables or aliases of its own, or that the
	// text parsed only as another dialect, so an unknown name may be no fault.
	Open bool
	// Calls names the stored procedures that the text runs.
	Calls []string
	// Creates names the tables that the text makes for itself.
	Creates []string
}

// Parse reads one or more statements. Parameters are "?", "$1" or ":name".
func Parse(text string, d dialect.Dialect) *Parsed {
	p := &Parsed{}
	if len(text) > maxBytes {
		p.Err = fmt.Errorf("the statement is longer than %d MiB", maxBytes>>20)
		return p
	}
	tokens := sqlscan.Scan(text, d, 1)
	if p.Err = checkLimits(tokens); p.Err != nil {
		return p
	}
	if strings.Contains(text, "${") {
		p.Holes = holesIn(tokens)
	}
	for _, statement := range tokens.Split(";") {
		p.statement(statement, d.Family())
	}
	return p
}

func checkLimits(tokens sqlscan.Tokens) error {
	depth, operators := 0, 0
	for _, t := range tokens {
		if depth = max(depth+t.Nesting(), 0); depth > maxNesting {
			return fmt.Errorf("parentheses are nested more than %d deep", maxNesting)
		}
		if t.Kind == sqlscan.Symbol && !t.Is("(", ")", ",", ".", "=") || t.Kind == sqlscan.Word && t.Is(chainingWords...) {
			operators++
		}
	}
	if operators > maxOperators {
		return fmt.Errorf("the statement has more than %d operators", maxOperators)
	}
	return nil
}

var chainingWords = []string{"not", "case", "union", "except", "intersect", "join", "is", "collate", "at", "isnull", "notnull"}

func (p *Parsed) statement(tokens sqlscan.Tokens, family dialect.Dialect) {
	if tokens = p.unwrap(tokens); len(tokens) == 0 {
		return
	}
	if p.Holes != nil {
		var open bool
		tokens, open = fillHoles(tokens)
		if p.Open = p.Open || open; len(tokens) == 0 {
			return
		}
	}
	for _, part := range splitInsertAll(tokens) {
		q, err := p.parse(part, family)
		if err != nil {
			p.Err, p.Guesses = err, append(p.Guesses, guess(part))
		} else if q != nil {
			p.Queries = append(p.Queries, q)
		}
	}
}

// unwrap returns the part of a statement that can touch rows, if there is one.
func (p *Parsed) unwrap(tokens sqlscan.Tokens) sqlscan.Tokens {
	for tokens.At(0).Is("begin", "{", "=", "explain") || tokens.At(0).Text == "?" {
		tokens = tokens[1:]
	}
	switch first := tokens.At(0); {
	case first.Is("call", "exec", "execute"):
		if !tokens.At(1).Is("next", "identity", "scope_identity") { // how H2 and HSQLDB fetch a key
			name, _ := dottedName(tokens, 1)
			p.Calls = append(p.Calls, name.String())
		}
	case first.Is("create"):
		if at := tokens.Index("table") + 1; at > 0 {
			if tokens.Has(at, "if", "not", "exists") {
				at += 3
			}
			name, _ := dottedName(tokens, at)
			p.Creates = append(p.Creates, name.Name)
		}
		if at := tokens.Index("select"); at > 0 && tokens.Index("with") < 0 {
			return tokens[at:]
		}
	case !first.Is(rowlessVerbs...):
		return tokens
	}
	return nil
}

var rowlessVerbs = []string{
	"show", "set", "drop", "alter", "rename", "use", "lock", "unlock", "commit", "rollback", "savepoint", "release", "start", "end", "desc",
	"describe", "analyze", "optimize", "vacuum", "grant", "revoke", "comment", "declare", "pragma", "refresh", "shutdown", "flush", "listen", "notify",
}

// parse tries the dialect's own grammar first, then both grammars on text
// without vendor syntax. The error is that of the first try.
func (p *Parsed) parse(tokens sqlscan.Tokens, family dialect.Dialect) (*Query, error) {
	if tokens[len(tokens)-1].Kind == sqlscan.Unclosed {
		return nil, errors.New("a quote or comment is never closed")
	}
	grammars := []func(sqlscan.Tokens) (*Query, error){parseMySQL, parsePostgres}
	if family == dialect.PostgreSQL || family == dialect.Oracle || family == dialect.SQLServer {
		slices.Reverse(grammars)
	}
	native := family == dialect.MySQL || family == dialect.PostgreSQL
	var first error
	if native {
		var q *Query
		if q, first = grammars[0](tokens); first == nil {
			return q, nil
		}
	}
	tokens = standardize(tokens, family)
	for i, grammar := range grammars {
		q, err := grammar(tokens)
		if err == nil {
			p.Open = p.Open || native && i > 0
			return q, nil
		}
		if first == nil {
			first = err
		}
	}
	return nil, first
}

// write spells tokens for a parser, with names in the given quotes. Values do
// not matter, so each becomes the simplest literal that fits its place.
func write(tokens sqlscan.Tokens, quote string) string {
	var b strings.Builder
	b.Grow(8 * len(tokens))
	for i, t := range tokens {
		before := tokens.At(i - 1)
		if isValue(t) && isValue(before) && !isQuotedName(t, quote) && !isQuotedName(before, quote) {
			continue // '%' ? '%' is one string once the driver has filled it in
		}
		if t.Spaced || t.Kind != sqlscan.Symbol && before.Kind != sqlscan.Symbol {
			b.WriteByte(' ')
		}
		switch {
		case t.Kind == sqlscan.Hole, isQuotedName(t, quote), t.Is(lateReserved...) && !tokens.At(i+1).Is("("):
			b.WriteString(quote + strings.ReplaceAll(markHoles(t.Value()), quote, quote+quote) + quote)
		case t.Kind == sqlscan.String && isPlainWord(t.Value()): // it may be an alias
			b.WriteString("'" + t.Value() + "'")
		case t.Kind == sqlscan.String, t.Kind == sqlscan.Parameter && before.Is("interval", "date", "timestamp", "escape", "separator"):
			b.WriteString("'s'")
		case t.Kind == sqlscan.Parameter && t.Text[0] == '@' && quote == "`":
			b.WriteString(t.Text)
		case t.Kind == sqlscan.Parameter:
			b.WriteString(" 1 ")
		default:
			b.WriteString(strings.ToValidUTF8(t.Text, "_"))
		}
	}
	return b.String()
}

// lateReserved are names in MariaDB and older MySQL, but keywords to the parser.
var lateReserved = []string{"rank", "dense_rank", "row_number", "groups", "lead", "lag", "first_value", "last_value", "function", "empty"}

func isValue(t sqlscan.Token) bool {
	return t.Kind == sqlscan.String || t.Kind == sqlscan.Parameter && t.Text[0] != '@'
}

func isQuotedName(t sqlscan.Token, quote string) bool {
	return t.Kind == sqlscan.Quoted || t.Kind == sqlscan.String && quote == `"` && t.Text[0] == '"' && len(t.Text) > 2
}

func isPlainWord(text string) bool {
	return len(text) <= 64 && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r == '\\' || r == '\uFFFD' })
}

// Brief returns the start of some SQL on one line, without comments.
func Brief(text string, d dialect.Dialect) string {
	const most = 160
	line := sqlscan.Scan(text[:min(len(text), 8*most)], d, 1).String()
	runes := []rune(strings.Join(strings.Fields(line), " "))
	if len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return string(runes)
}
