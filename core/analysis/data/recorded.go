package data

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/lineage"
	"github.com/cascade-graph/cascade/core/sql/query"
	"github.com/cascade-graph/cascade/core/sql/schema"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Resolver names, by a graph's ids, what SQL that really ran has touched.
type Resolver struct {
	graph *graph.Graph
	world *world
}

// A Touch is one thing that SQL does to a table or column.
type Touch struct {
	// ID need not be in the graph.
	ID   string
	Type graph.EdgeType
	// Implicit says that only "*" reaches the column.
	Implicit bool
	// Incidental says that the "*" is a subquery's, so the column goes nowhere.
	Incidental bool
}

// NewResolver reads the schema that is stored with a graph.
func NewResolver(g *graph.Graph) (*Resolver, error) {
	model, err := Open(g)
	if err != nil {
		return nil, err
	}
	return &Resolver{g, newWorld(model.Layout, nil)}, nil
}

// Touches resolves SQL that the named application sent to a database of some dialect, which may be unknown.
// It gives up on text that does not parse, because a guess is no evidence.
func (r *Resolver) Touches(app string, d dialect.Dialect, sql string) (touches []Touch, parsed bool) {
	scope := r.world.scopes.Of(app, "")
	d = cmp.Or(d, scope.Dialect())
	rendering := query.Parse(sql, d)
	if rendering.Err != nil {
		return nil, false
	}
	statement := &fact.Statement{SQL: []string{sql}}
	for _, use := range lineage.Resolve(statement, []*query.Parsed{rendering}, scope).Uses {
		if use.Grade < graph.SoundSet || use.Table.Origin == catalog.Undeclared && catalog.IsSystemTable(use.Table.Name) {
			continue
		}
		touch := Touch{Type: edgeType(use.Mode), Implicit: use.Implicit}
		touch.Incidental = use.Implicit && use.Mode == fact.Read && !slices.ContainsFunc(rendering.Queries, givesAll)
		if use.Mode == fact.Write && getsDefault(rendering, use.Column) {
			touch.Type = graph.Reads // as for an ORM that lists every column in its insert
		}
		for _, touch.ID = range r.idsOf(use, scope) {
			if _, isKnown := r.graph.Find(touch.ID); isKnown || !mayBeString(use.Column, sql, d) {
				touches = append(touches, touch)
			}
		}
	}
	return touches, true
}

// mayBeString recognises what must not be kept. Some databases take a name in double quotes that no column has for a
// string, as SQLite does.
func mayBeString(column, sql string, d dialect.Dialect) bool {
	if column == "" || d.Family() == dialect.PostgreSQL {
		return false
	}
	return slices.ContainsFunc(sqlscan.Scan(sql, d, 1), func(token sqlscan.Token) bool {
		return strings.HasPrefix(token.Text, `"`) && strings.EqualFold(token.Value(), column)
	})
}

func givesAll(q *query.Query) bool {
	return slices.ContainsFunc(q.Fields, func(f query.Field) bool { return f.All != nil }) ||
		slices.ContainsFunc(q.Branches, givesAll) ||
		slices.ContainsFunc(q.Writes, func(w query.Write) bool { return w.Rows != nil && givesAll(w.Rows) })
}

// getsDefault reports whether inserts name a column only to leave it to the database.
func getsDefault(parsed *query.Parsed, column string) (isListed bool) {
	for _, q := range parsed.Queries {
		for _, w := range q.Writes {
			at := slices.IndexFunc(w.Columns, func(c query.Column) bool { return catalog.SameName(c.Name, column) })
			isGiven := func(row []query.Value) bool { return at >= len(row) || row[at].Kind != query.Default }
			if at >= 0 && (w.Op != query.Insert || w.Values == nil || slices.ContainsFunc(w.Values, isGiven)) {
				return false
			}
			isListed = isListed || at >= 0
		}
	}
	return isListed
}

func (r *Resolver) idsOf(use lineage.Use, scope *schema.Scope) []string {
	if id := r.world.idOf(use.Table, use.Column); id != "" {
		return []string{id}
	}
	ids := r.world.ids[use.Table]
	if ids == nil {
		ids = r.undeclared(use.Table.Name, scope)
	}
	switch use.Column {
	case "":
		return []string{ids.table}
	case query.Star:
		return r.columnsOf(ids.table)
	}
	return []string{ids.column(strings.ToLower(use.Column))}
}

func (r *Resolver) columnsOf(table string) (columns []string) {
	n, isKnown := r.graph.Find(table)
	if !isKnown {
		return nil
	}
	for _, e := range r.graph.StoredOut(n) {
		if e.Type == graph.Contains {
			columns = append(columns, r.graph.ID(e.To))
		}
	}
	return columns
}

// undeclared spells a table that no schema has as the graph does, where the code names it too.
func (r *Resolver) undeclared(name catalog.Name, scope *schema.Scope) *tableIDs {
	for _, spelling := range []string{name.String(), name.Name} {
		for _, label := range []string{"", scope.Application, scope.Database()} {
			ids := newTableIDs(strings.ToLower(spelling), label)
			if _, found := r.graph.Find(ids.table); found {
				return ids
			}
		}
	}
	return newTableIDs(strings.ToLower(name.String()), "")
}
