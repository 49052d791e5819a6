// Package ddl reads the changes that a SQL script makes to tables and views.
//
// It works on tokens, not on one dialect's grammar: the few shapes that matter
// are alike everywhere, while the storage clauses around them are not, and a
// table must never be lost to one of those.
package ddl

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

// maxBlockDepth bounds blocks of SQL quoted inside each other.
const maxBlockDepth = 8

// A Script is what was understood of some SQL.
type Script struct {
	Changes []catalog.Change
	// Routines lists their definitions and removals, in order.
	Routines []catalog.Routine
	// Parsed counts the statements that gave changes.
	Parsed int
	// Faults are the definitions that were not understood.
	Faults []Fault
	// Strays are the pieces of text that start like no SQL statement.
	Strays []Fault
	// Garbled is the first line with a comment in a character set that the script does not declare.
	Garbled int
	// Dynamic says that the script builds further DDL, or a table's name, at run time.
	Dynamic bool
}

// A Fault is a statement that could not be read.
type Fault struct {
	Line    int
	Message string
}

// Read reads a script that starts at the given place.
func Read(text io.Reader, d dialect.Dialect, start catalog.Place) *Script {
	r := &reader{dialect: d, file: start.File, script: &Script{}, routines: map[string]sqlscan.Tokens{}}
	r.read(text, start.Line)
	return r.script
}

type reader struct {
	dialect dialect.Dialect
	file    string
	script  *Script
	// database and schema are those that the script has selected.
	database, schema string
	charset          encoding.Encoding
	// routines holds bodies, whose DDL counts only once the script calls them.
	routines map[string]sqlscan.Tokens
	depth    int
	// guarded says that the current statement runs under a condition.
	guarded bool
}

func (r *reader) read(text io.Reader, line int) {
	source := sqlscan.NewScript(text, r.dialect, line)
	for tokens := source.Next(); tokens != nil; tokens = source.Next() {
		r.statement(tokens)
	}
	if err := source.Err(); err != nil {
		r.fault(source.Line(), err)
	}
}

func (r *reader) fault(line int, err error) {
	if r.depth > 0 {
		r.script.Dynamic = true
		return
	}
	r.script.Faults = append(r.script.Faults, Fault{line, err.Error()})
}

func (r *reader) statement(tokens sqlscan.Tokens) {
	first := tokens[0]
	switch name, body := routine(tokens); {
	case body != nil:
		r.routines[strings.ToLower(name)] = slices.Clone(body)
		r.defineRoutine(first, body)
	case first.Is("drop") && routineKind(tokens.At(1)) != "":
		r.dropRoutine(tokens[1:])
		r.pieces(tokens)
	case first.Is("grant", "revoke", "show", "deny"):
	case first.Is("set") && r.setting(tokens):
	case first.Is(`\`):
		r.connect(tokens)
	default:
		if !first.Is(verbs...) && r.depth == 0 {
			r.script.Strays = append(r.script.Strays, Fault{first.Line, fmt.Sprintf("no SQL statement starts with %q", first.Text)})
		}
		r.pieces(tokens)
	}
}

var verbs = []string{
	"create", "alter", "drop", "rename", "comment", "use", "set", "select", "with", "merge", "truncate", "call", "exec",
	"execute", "do", "begin", "start", "commit", "rollback", "savepoint", "release", "end", "if", "else", "declare", "lock",
	"unlock", "prepare", "deallocate", "analyze", "vacuum", "optimize", "reindex", "refresh", "cluster", "flush", "pragma",
	"print", "reset", "copy", "load", "sp_rename",
}

// pieces reads each definition in a statement. There are several in a block,
// and in a batch that has no semicolons.
func (r *reader) pieces(tokens sqlscan.Tokens) {
	outer := r.guarded
	defer func() { r.guarded = outer }()
	start := 0
	for i := tokens.After(0); start < len(tokens); i = tokens.After(i) {
		if i < len(tokens) && !startsPiece(tokens, i) {
			continue
		}
		r.piece(tokens[start:i])
		r.guarded = r.guarded || tokens[start].Is("if", "begin", "else")
		start = i
	}
}

func startsPiece(tokens sqlscan.Tokens, i int) bool {
	t, next := tokens[i], tokens.At(i+1)
	switch {
	case tokens[i-1].Is(";"):
		return true
	case t.Is("create"):
		return next.Is("table", "view", "or", "index", "unique", "nonclustered", "clustered")
	case t.Is("alter", "drop", "rename"):
		return next.Is("table", "view")
	case t.Is("comment"):
		return next.Is("on")
	}
	return t.Is("exec", "execute", "call", "perform") && next.Kind != sqlscan.Symbol && !tokens[i-1].Is("add", "drop", "column", "to")
}

func (r *reader) piece(tokens sqlscan.Tokens) {
	for len(tokens) > 1 && (tokens[len(tokens)-1].Is(";") || r.guarded && tokens[len(tokens)-1].Is("end", "else", "begin")) {
		tokens = tokens[:len(tokens)-1]
	}
	before := len(r.script.Changes)
	p := &parser{reader: r, tokens: tokens}
	if err := p.statement(); err != nil {
		r.script.Changes = r.script.Changes[:before]
		if p.table.Name != "" {
			p.emit(catalog.Change{Op: catalog.LoseTrack, Optional: true})
		}
		r.fault(p.peek().Line, err)
	} else if len(r.script.Changes) > before && r.depth == 0 {
		r.script.Parsed++
	}
}

// run follows a statement that may run other SQL: a routine of this script, a
// quoted block, or DDL in a string.
func (r *reader) run(tokens sqlscan.Tokens) {
	if r.depth >= maxBlockDepth {
		r.fault(tokens[0].Line, errors.New("blocks are nested too deeply"))
		return
	}
	outer := r.guarded
	r.depth, r.guarded = r.depth+1, true
	defer func() { r.depth, r.guarded = r.depth-1, outer }()
	if name := strings.ToLower(routineName(tokens[1:])); tokens[0].Is("call", "exec", "execute", "select", "perform") && r.routines[name] != nil {
		body := r.routines[name]
		delete(r.routines, name) // a second call would repeat the same changes
		r.pieces(body)
	}
	for i, t := range tokens {
		if t.Kind != sqlscan.String || t.Text[0] != '$' && !tokens[0].Is("do") && !definesTable(t.Value()) {
			continue
		}
		if tokens.At(i+1).Is("|", "+") || strings.Contains(t.Text, "%I") || tokens.At(i-2).Is("concat") {
			r.script.Dynamic = true
			continue
		}
		r.read(strings.NewReader(t.Value()), t.Line)
	}
}

func definesTable(text string) bool {
	words := strings.Fields(strings.ToLower(text[:min(len(text), 40)]))
	return len(words) > 1 && slices.Contains([]string{"create", "alter", "drop", "rename"}, words[0]) && (words[1] == "table" || words[1] == "view")
}

// setting notes a SET that bears on later statements.
func (r *reader) setting(tokens sqlscan.Tokens) bool {
	value := tokens.At(2)
	if value.Is("=", "to") {
		value = tokens.At(3)
	}
	switch name := tokens.At(1); {
	case name.Is("names", "client_encoding"):
		r.charset, _ = htmlindex.Get(value.Value()) // an unknown name leaves the text as it is
	case name.Is("search_path", "schema"):
		if r.schema = value.Value(); strings.ContainsAny(r.schema, "$,") {
			r.schema = ""
		}
	default:
		return false
	}
	return true
}

// connect reads psql's \connect, which ends at its line's end.
func (r *reader) connect(tokens sqlscan.Tokens) {
	end := 1
	for end < len(tokens) && tokens[end].Line == tokens[0].Line {
		end++
	}
	if tokens.At(1).Is("c", "connect") && end == 3 {
		r.database = tokens[2].Value()
	}
	if end < len(tokens) {
		r.statement(tokens[end:])
	}
}

// text returns a comment as valid UTF-8, using the character set that the script declares.
func (r *reader) text(t sqlscan.Token) string {
	value := strings.Clone(t.Value())
	valid := strings.ToValidUTF8(value, "\uFFFD")
	if valid != value && r.charset != nil {
		if decoded, err := r.charset.NewDecoder().String(value); err == nil {
			valid = decoded
		}
	} else if valid != value && r.script.Garbled == 0 {
		r.script.Garbled = t.Line
	}
	if r.dialect.Family() == dialect.MySQL && strings.Contains(valid, `\`) {
		return mysqlEscapes.Replace(valid)
	}
	return valid
}

var mysqlEscapes = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\n`, "\n", `\r`, "", `\t`, "\t")
