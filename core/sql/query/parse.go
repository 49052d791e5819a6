package query

import (
	"errors"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// The parsers recurse, one of them on the C stack, so text that could make a
// deep tree is refused before they see it.
var (
	statementBytes = fact.Cap{Most: 1 << 20, Of: "bytes in one statement"}
	nesting        = fact.Cap{Most: 200, Of: "nested parentheses"}
	operators      = fact.Cap{Most: 3000, Of: "operators in one statement"}
)

// Parsed is what one piece of SQL text says. It is never changed, and can be shared.
type Parsed struct {
	Queries []*Query
	// Guesses stand for the statements that did not parse. Err says why.
	Guesses []*Query
	Err     error
	// Cap is the bound that kept the text from being read at all, if one did.
	Cap *fact.Cap
	// Exact says that PostgreSQL's grammar read it for PostgreSQL, so its names have the case that counts.
	Exact bool
	// Mentions are the routines, sequences and types that it may name, and the tables that it needs beside its queries.
	Mentions []catalog.Mention
	// Holes are the source expressions of the text spliced in at run time.
	Holes []string
	// Open says that a hole could bring tables or aliases of its own, or that the
	// text parsed only as another dialect, so an unknown name may be no fault.
	Open bool
	// Foreign says that it has syntax which only another database than PostgreSQL or MySQL takes.
	Foreign bool
	// Calls names the stored procedures that the text runs.
	Calls []string
	// Creates names the tables that the text makes for itself.
	Creates []string
}

// Parse reads one or more statements. Parameters are "?", "$1" or ":name".
func Parse(text string, d dialect.Dialect) *Parsed { return parse(text, d, func(sqlscan.Tokens) {}) }

func parse(text string, d dialect.Dialect, prepare func(sqlscan.Tokens)) *Parsed {
	if statementBytes.Exceeded(len(text)) {
		return tooLarge(&statementBytes)
	}
	tokens := sqlscan.Scan(text, d, 1)
	if limit := exceeded(tokens); limit != nil {
		return tooLarge(limit)
	}
	prepare(tokens)
	p := &Parsed{Exact: d.Family() == dialect.PostgreSQL}
	if fact.HasHole(text) {
		p.Holes = holesIn(tokens)
	}
	for _, statement := range tokens.Split(";") {
		p.statement(statement, d.Family())
	}
	return p
}

func tooLarge(limit *fact.Cap) *Parsed {
	return &Parsed{Cap: limit, Err: errors.New("it has " + limit.String())}
}

// exceeded returns the cap that a statement is too large for, or nil.
func exceeded(tokens sqlscan.Tokens) *fact.Cap {
	depth, count := 0, 0
	for _, t := range tokens {
		depth = max(depth+t.Nesting(), 0)
		if nesting.Exceeded(depth) {
			return &nesting
		}
		if t.Kind == sqlscan.Symbol && !t.Is("(", ")", ",", ".", "=") || t.Kind == sqlscan.Word && t.Is(chainingWords...) {
			count++
		}
	}
	if operators.Exceeded(count) {
		return &operators
	}
	return nil
}

var chainingWords = []string{"not", "case", "union", "except", "intersect", "join", "is", "collate", "at", "isnull",
	"notnull"}

func (p *Parsed) statement(tokens sqlscan.Tokens, family dialect.Dialect) {
	if !tokens[0].Is("create", "alter", "drop") {
		p.Mentions = append(p.Mentions, catalog.Mentions(tokens)...)
	}
	p.Mentions = append(p.Mentions, namedTables(tokens)...)
	if family == dialect.PostgreSQL && tokens[0].Is("do") && tokens.At(1).Kind == sqlscan.String {
		p.block(tokens[1])
		return
	}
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
		p.Foreign = p.Foreign || hasForeignSigns(tokens, family)
		var q *Query
		if q, first = grammars[0](tokens); first == nil {
			return q, nil
		}
	}
	p.Exact = false
	tokens, hasVendorSyntax := standardize(withoutPivots(tokens), family)
	for i, grammar := range grammars {
		q, err := grammar(tokens)
		if err == nil {
			p.Open = p.Open || native && i > 0
			p.Foreign = p.Foreign || native && (i > 0 || hasVendorSyntax)
			return q, nil
		}
		if first == nil {
			first = err
		}
	}
	return nil, first
}

// hasForeignSigns finds what the grammars would let pass: "==", and backticks, which write turns into quotes.
func hasForeignSigns(tokens sqlscan.Tokens, family dialect.Dialect) bool {
	for i, t := range tokens {
		if tokens.Has(i, "=", "=") || family == dialect.PostgreSQL && t.Text[0] == '`' {
			return true
		}
	}
	return false
}

// write spells tokens for a parser, with names in the given quotes. A value that is
// not a simple string becomes the simplest literal that fits its place.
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
		case t.Kind == sqlscan.Hole, isQuotedName(t, quote), quote == "`" && t.Is(lateReserved...) && !tokens.At(i+1).Is("("):
			b.WriteString(quote + strings.ReplaceAll(markHoles(t.Value()), quote, quote+quote) + quote)
		case isSimpleString(t) && (!isValue(tokens.At(i+1)) || isQuotedName(tokens[i+1], quote)) && !before.Is("escape"):
			b.WriteString("'" + strings.ReplaceAll(t.Value(), "'", "''") + "'")
		case t.Kind == sqlscan.String, t.Kind == sqlscan.Parameter &&
			before.Is("interval", "date", "timestamp", "escape", "separator"):
			b.WriteString("'" + unknownText + "'")
		case t.Kind == sqlscan.Parameter && t.Text[0] == '@' && quote == "`":
			b.WriteString(t.Text)
		case t.Kind == sqlscan.Parameter:
			b.WriteString(parameterText(t))
		default:
			b.WriteString(strings.ToValidUTF8(t.Text, "_"))
		}
	}
	return b.String()
}

// lateReserved are names in MariaDB and older MySQL, but keywords to the parser.
var lateReserved = []string{"rank", "dense_rank", "row_number", "groups", "lead", "lag", "first_value",
	"last_value", "function", "empty"}

func isValue(t sqlscan.Token) bool {
	return t.Kind == sqlscan.String || t.Kind == sqlscan.Parameter && t.Text[0] != '@'
}

func isQuotedName(t sqlscan.Token, quote string) bool {
	return t.Kind == sqlscan.Quoted || t.Kind == sqlscan.String && quote == `"` && t.Text[0] == '"' && len(t.Text) > 2
}

// isSimpleString reports whether a token is a string that means what it shows, such as an alias or an enum's value.
func isSimpleString(t sqlscan.Token) bool {
	const labelBytes = 255
	return t.Kind == sqlscan.String && len(t.Text) <= labelBytes && strings.IndexByte("xXbB", t.Text[0]) < 0 &&
		!fact.HasHole(t.Text) && !strings.ContainsFunc(t.Text, func(r rune) bool {
		return r < ' ' || r == '\\' || r == '\uFFFD'
	})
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
