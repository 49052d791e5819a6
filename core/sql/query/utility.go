package query

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// This file reads the statements that wrap a query, and those that name a table without touching its rows.

// unwrap returns the part of a statement that can touch rows, if there is one.
func (p *Parsed) unwrap(tokens sqlscan.Tokens) sqlscan.Tokens {
	for tokens.At(0).Is("begin", "{", "=") || tokens.At(0).Text == "?" {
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
		if at := tokens.Index("as", "with"); at > 0 {
			return tokens[at+1:]
		}
		if at := tokens.Index("select"); at > 0 && tokens.Index("with") < 0 {
			return tokens[at:]
		}
	case first.Is("explain", "prepare"), first.Is("declare") && tokens.Index("cursor") > 0:
		if inner := fromQuery(tokens); inner != nil || !first.Is("explain") {
			return inner
		}
		return tokens[1:]
	case !first.Is(rowlessVerbs...):
		return tokens
	}
	return nil
}

var rowlessVerbs = []string{
	"show", "set", "drop", "alter", "rename", "use", "lock", "unlock", "commit", "rollback", "savepoint", "release",
	"start", "end", "desc", "describe", "analyze", "optimize", "vacuum", "grant", "revoke", "comment", "declare",
	"pragma", "shutdown", "flush", "listen", "notify",
}

// fromQuery returns the tokens from the first word outside parentheses that starts a query, or nil.
func fromQuery(tokens sqlscan.Tokens) sqlscan.Tokens {
	for i := 0; i < len(tokens); i = tokens.After(i) {
		startsWith := tokens[i].Is("with") && !tokens.At(i+1).Is("hold")
		if startsWith || tokens[i].Is("select", "insert", "update", "delete", "merge") {
			return tokens[i:]
		}
	}
	return nil
}

// block reads the queries in PostgreSQL's DO. Their names may be those of its variables.
func (p *Parsed) block(code sqlscan.Token) {
	for _, piece := range sqlscan.Scan(code.Value(), dialect.PostgreSQL, 1).Split(";") {
		if inner := fromQuery(piece); inner != nil && piece.Index("create") < 0 && piece.Index("alter") < 0 {
			if loop := inner.Index("loop"); loop > 0 {
				inner = inner[:loop]
			}
			p.statement(inner, dialect.PostgreSQL)
			p.Open = true
		}
	}
}

// namedTables returns the tables, sequences and indexes that a statement needs, and that no query of it shows.
func namedTables(tokens sqlscan.Tokens) (found []catalog.Mention) {
	add := func(name catalog.Name, column string) {
		if name.Name != "" && !fact.HasHole(name.String()+column) {
			named := catalog.ObjectName{Kind: catalog.TableKind, Name: name}
			found = append(found, catalog.Mention{ObjectName: named, Arguments: -1, Value: column})
		}
	}
	for _, at := range objectsOfUtility(tokens) {
		name, end := catalog.NameAt(tokens, at)
		add(name, "")
		if tokens[0].Is("analyze", "vacuum") && tokens.At(end).Is("(") {
			add(name, tokens.At(end+1).Value())
		}
	}
	for i, t := range tokens {
		before := tokens.At(i - 2)
		switch {
		case t.Is("null") && tokens.At(i+1).Is("::"): // a table is also the type of its rows
			if before.IsName() && strings.Contains(strings.ToLower(before.Text), "populate_record") {
				name, _ := catalog.NameAt(tokens, i+2)
				add(name, "")
			}
		case t.Kind != sqlscan.String:
		case before.Is("pg_get_serial_sequence") && tokens.At(i+2).Kind == sqlscan.String:
			add(catalog.ParseName(t.Value()), tokens[i+2].Value())
		case before.Is("nextval", "currval", "setval"): // these are mentions of their own
		case tokens.Has(i+1, "::", "regclass"), tokens.Has(i+1, "as", "regclass"), before.Is(takeTables...):
			add(catalog.ParseName(t.Value()), "")
		}
	}
	return found
}

// takeTables are the functions whose string PostgreSQL must find a table for.
var takeTables = []string{"pg_relation_size", "pg_total_relation_size", "pg_table_size", "pg_indexes_size"}

// objectsOfUtility returns the places of the names that a statement such as LOCK or VACUUM is about.
func objectsOfUtility(tokens sqlscan.Tokens) (places []int) {
	leaders := []string{"table", "tables", "only", "view", "sequence", "index"}
	switch first := tokens[0]; {
	case tokens.Index("if", "exists") >= 0:
		return nil
	case first.Is("lock", "analyze", "vacuum", "optimize", "reindex", "cluster", "describe", "desc", "check", "repair"):
		leaders = append(leaders, strings.ToLower(first.Text), ",", ")", "analyze", "full", "verbose", "concurrently")
	case first.Is("show") && !tokens.At(1).Is("table", "tables"):
		leaders = append(leaders, "from", "in")
	case first.Is("alter"):
		tokens = tokens[:min(len(tokens), 4)]
	case first.Is("create") && tokens.Index("select") < 0:
		if at := slices.IndexFunc(tokens, func(t sqlscan.Token) bool { return t.Is("like") }); at > 0 {
			return []int{at + 1}
		}
		return nil
	default:
		return nil
	}
	for i := 1; i < len(tokens); i = tokens.After(i) {
		if tokens[i].IsName() && tokens[i-1].Is(leaders...) && !tokens[i].Is(leaders...) {
			places = append(places, i)
		}
	}
	return places
}
