package ddl

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/query"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

// Verify returns the statements of a script that the real grammar of its dialect refuses. Only PostgreSQL, MySQL and
// MariaDB have one. In an unknown dialect it returns those that both grammars refuse, which another database may take.
func Verify(text string, d dialect.Dialect) (faults []Fault) {
	source := sqlscan.NewScript(strings.NewReader(text), d, 1)
	source.KeepData = true
	for tokens := source.Next(); tokens != nil; tokens = source.Next() {
		var err error
		switch d {
		case dialect.PostgreSQL:
			err = verifyPostgres(tokens)
		case dialect.MySQL, dialect.MariaDB:
			err = verifyMySQL(tokens)
		case "":
			if verifyPostgres(tokens) != nil {
				err = verifyMySQL(tokens)
			}
		default:
		}
		if err != nil {
			faults = append(faults, Fault{tokens[0].Line, err.Error()})
		}
	}
	if err := source.Err(); err != nil {
		faults = append(faults, Fault{source.Line(), err.Error()})
	}
	return faults
}

func verifyPostgres(tokens sqlscan.Tokens) error {
	isVariable := func(t sqlscan.Token) bool { return t.Is(":") || t.Kind == sqlscan.Parameter && t.Text[0] == ':' }
	if tokens[0].Is(`\`) || slices.ContainsFunc(tokens, isVariable) { // these are for psql
		return nil
	}
	err := query.CheckSyntax(tokens, dialect.PostgreSQL)
	if err != nil && hasAny(tokens, newInPostgres) {
		return nil
	}
	return err
}

// newInPostgres marks syntax that came after the grammar's version.
var newInPostgres = [][]string{{")", "virtual"}, {"enforced"}, {"without", "overlaps"}, {"(", "period"},
	{"not", "null", "no", "inherit"}}

func verifyMySQL(tokens sqlscan.Tokens) error {
	switch first := tokens[0]; {
	case first.Is("select", "insert", "replace", "update", "delete"):
		if hasAny(tokens, [][]string{{"=", "="}}) {
			return query.CheckSyntax(tokens, dialect.MySQL)
		}
		if hasAny(tokens, onlyInMariaDB) {
			return nil
		}
		return verifyQuery(tokens.String())
	case !first.Is("create", "alter", "drop", "rename") || routine(tokens) != nil:
		return nil
	}
	kind := slices.IndexFunc(tokens, func(t sqlscan.Token) bool {
		return t.Is("table", "index", "view") || t.Is(otherObjects...) && !t.Is("temporary")
	})
	if kind >= 0 && !tokens[kind].Is("table", "index", "view") {
		return nil
	}
	if query.CheckSyntax(tokens, dialect.MySQL) == nil || hasAny(tokens, onlyInMariaDB) {
		return nil
	}
	if as := tokens.Index("as"); kind >= 0 && tokens[kind].Is("view") && as > kind && as+1 < len(tokens) {
		return verifyQuery(queryText(tokens[as+1:]))
	}
	return query.CheckSyntax(asMySQL(tokens), dialect.MySQL)
}

// verifyQuery is as lenient as Cascade is with an application's SQL, where MariaDB differs from MySQL most.
func verifyQuery(text string) error {
	if parsed := query.Parse(text, dialect.MySQL); parsed.Cap == nil {
		return parsed.Err
	}
	return nil
}

// onlyInMariaDB marks syntax that MySQL's grammar has nothing like. Read is the only judge of a statement that has it.
var onlyInMariaDB = [][]string{
	{"system", "versioning"}, {"system_time"}, {"period", "for"}, {"as", "row"}, {"without", "overlaps"},
	{"for", "portion"},
	{"convert", "partition"}, {"convert", "table"}, {"ref_system_id"}, {"returning"},
}

func hasAny(tokens sqlscan.Tokens, marks [][]string) bool {
	for i := range tokens {
		if slices.ContainsFunc(marks, func(words []string) bool { return tokens.Has(i, words...) }) {
			return true
		}
	}
	return false
}
