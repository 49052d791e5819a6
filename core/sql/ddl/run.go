package ddl

import (
	"errors"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

var blockDepth = fact.Cap{Most: 8, Of: "blocks of SQL quoted inside each other"}

// run follows a statement that may run other SQL: a routine, a quoted block, or DDL in a string.
func (r *reader) run(tokens sqlscan.Tokens) {
	if blockDepth.Exceeded(r.depth + 1) {
		r.fault(tokens[0].Line, errors.New(blockDepth.String()))
		return
	}
	outer := r.guarded
	r.depth, r.guarded = r.depth+1, true
	defer func() { r.depth, r.guarded = r.depth-1, outer }()
	if tokens[0].Is("call", "exec", "execute", "select", "perform") {
		r.call(tokens)
	}
	understood := false
	for i, t := range tokens {
		if t.Kind != sqlscan.String {
			continue
		}
		startsTemplate := isTemplate(tokens, i) && opening(t.Value()).At(0).Is("alter", "drop", "rename")
		if t.Text[0] != '$' && !tokens[0].Is("do") && !definesSomething(t.Value()) && !startsTemplate {
			continue
		}
		if isTemplate(tokens, i) {
			r.script.Dynamic = r.script.Dynamic || t.Text[0] == '$' || definesTable(t.Value())
			if !onlyAdds(t.Value()) {
				r.unknown(t.Line, tokens)
			}
		} else {
			r.read(strings.NewReader(t.Value()), t.Line)
		}
		understood = true
	}
	if !understood && r.runsText(tokens) && !onlyAdds(firstString(tokens)) {
		r.unknown(tokens[0].Line, tokens)
	}
}

// call reads the body of a routine that this script has defined, and otherwise leaves the call to the catalog.
func (r *reader) call(tokens sqlscan.Tokens) {
	name, end := catalog.NameAt(tokens, 1)
	key := strings.ToLower(name.Name)
	body, defined := r.routines[key]
	switch {
	case defined:
		r.routines[key] = nil // a second call would repeat the same changes
		r.pieces(body)
	case tokens.At(1).IsName() && (tokens.At(end).Is("(") || tokens[0].Is("call", "exec")) && name.Schema != "pg_catalog":
		kind := catalog.Procedure
		if tokens[0].Is("select", "perform") {
			kind = catalog.Function
		}
		name = catalog.Name{Schema: strings.Clone(name.Schema), Name: strings.Clone(name.Name)}
		called := &catalog.Object{ObjectName: catalog.ObjectName{Kind: kind, Name: name}}
		(&parser{reader: r, tokens: tokens}).emit(catalog.Change{Op: catalog.CallRoutine, Object: called})
	}
}

// unknown notes SQL whose effect cannot be told.
func (r *reader) unknown(line int, tokens sqlscan.Tokens) {
	r.script.Changes = append(r.script.Changes, catalog.Change{
		Op: catalog.RunUnknown, Place: catalog.Place{File: r.file, Line: line}, Database: r.database, Name: digest(tokens),
	})
}

// isTemplate reports whether the string at i is only part of the SQL that runs.
func isTemplate(tokens sqlscan.Tokens, i int) bool {
	if tokens[0].Is("do") {
		return false
	}
	formatted := tokens.At(i-2).Is("format", "replace") && tokens.At(i+1).Is(",")
	joined := tokens.At(i-2).Is("concat", "group_concat") || tokens.At(i-4).Is("concat_ws")
	return formatted || joined || tokens.At(i+1).Is("|", "+") || tokens.At(i-1).Is("|", "+")
}

// runsText reports whether a statement executes a value as SQL.
func (r *reader) runsText(tokens sqlscan.Tokens) bool {
	if r.dialect.Family() == dialect.PostgreSQL {
		return r.depth > 1 && tokens[0].Is("execute") && !tokens.At(1).Is("function", "procedure")
	}
	return tokens[0].Is("exec", "execute") && tokens.At(1).Is("(", "immediate", "sp_executesql")
}

func firstString(tokens sqlscan.Tokens) string {
	return tokens.At(slices.IndexFunc(tokens, func(t sqlscan.Token) bool { return t.Kind == sqlscan.String })).Value()
}

// opening returns the first words of some SQL as tokens.
func opening(text string) sqlscan.Tokens { return sqlscan.Scan(text[:min(len(text), 80)], "", 1) }

func definesSomething(text string) bool {
	words := opening(text)
	return words.At(0).Is("create", "alter", "drop", "rename") &&
		(words.At(1).Is("table", "view", "materialized", "index", "unique", "schema", "or") || objectKind(words.At(1)) != "")
}

func definesTable(text string) bool { return opening(text).At(1).Is("table", "view") }

// onlyAdds reports whether SQL that starts like this can take nothing away from a statement.
func onlyAdds(text string) bool {
	words := opening(text)
	if words.At(0).Is("alter") {
		return words.Index("owner", "to") > 0 || words.At(1).Is("role", "user", "database", "default", "session")
	}
	return words.At(0).Is("create") && !words.At(1).Is("or") ||
		words.At(0).Is("grant", "comment", "select", "insert", "update", "delete", "analyze", "truncate", "refresh", "set")
}
