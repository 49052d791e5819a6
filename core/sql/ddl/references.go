package ddl

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/query"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

// A Reference is what the statement on a line names.
type Reference struct {
	query.References
	Line int
	// Defines tells a statement on the schema from one on rows or rights.
	Defines bool
}

// References reads the statements of a script for PostgreSQL, MySQL or MariaDB, but not those inside its blocks.
// It also leaves out those under a search path with other schemas, whose tables no file need describe.
func References(text string, d dialect.Dialect) (all []Reference) {
	source := sqlscan.NewScript(strings.NewReader(text), d, 1)
	source.KeepData = true
	session := &reader{dialect: d}
	for tokens := source.Next(); tokens != nil; tokens = source.Next() {
		if tokens[0].Is("set", "reset") {
			session.setting(tokens)
		}
		if slices.ContainsFunc(session.path, func(schema string) bool { return schema != "public" }) {
			continue
		}
		defines := tokens[0].Is("create", "alter", "comment")
		all = append(all, Reference{query.ReferencesOf(tokens, d), tokens[0].Line, defines})
	}
	return all
}
