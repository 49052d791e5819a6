package data

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/lineage"
	"github.com/cascade-graph/cascade/core/sql/query"
	"github.com/cascade-graph/cascade/core/sql/schema"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A looseLink has an end that no schema declares. Such nodes belong to no one
// shard, so they and their links make a part of their own.
type looseLink struct {
	link graph.Link
	from *looseEnd
	to   looseEnd
}

type looseEnd struct {
	// declared is set when the table is in a schema.
	declared      *tableIDs
	table, column string
	// known is the id of the end if a schema has all of it.
	known string
	// database and application say where an undeclared table is.
	database, application string
}

func (w *world) looseEnd(target lineage.Target, scope *schema.Scope) looseEnd {
	return looseEnd{
		declared: w.ids[target.Table], table: target.Table.Name.String(), column: strings.ToLower(target.Column),
		known: w.idOf(target.Table, target.Column), database: scope.Database(), application: scope.Application,
	}
}

func withLooseLinks(shards []*boundShard) []*boundShard {
	return slices.DeleteFunc(slices.Clone(shards), func(s *boundShard) bool { return len(s.loose)+len(s.effects) == 0 })
}

type undeclaredBuilder struct {
	world *world
	part  *graph.Part
	// databases lists, for each undeclared table, the databases in which code names it.
	databases map[string][]looseEnd
	// columns lists the ids of each table's undeclared columns.
	columns map[string][]string
	made    map[string]bool
}

func (w *world) undeclaredPart(shards []*boundShard) *graph.Part {
	b := &undeclaredBuilder{
		world: w, part: &graph.Part{}, databases: map[string][]looseEnd{},
		columns: map[string][]string{}, made: map[string]bool{},
	}
	var links []looseLink
	for _, shard := range shards {
		links = append(links, shard.loose...)
	}
	for _, l := range links {
		if end := l.to; end.declared == nil && end.database != "" && b.home(end) == nil {
			b.databases[end.table] = append(b.databases[end.table], end)
		}
	}
	for _, l := range links {
		if l.from != nil {
			l.link.From = b.node(*l.from)
		}
		if l.to.column != query.Star {
			l.link.To = b.node(l.to)
			b.part.Links = append(b.part.Links, l.link)
		}
	}
	for _, l := range links { // "*" reaches the columns that other statements reveal
		if l.to.column == query.Star {
			for _, l.link.To = range b.columns[b.ids(l.to).table] {
				b.part.Links = append(b.part.Links, l.link)
			}
		}
	}
	w.declareEffects(b.part, shards) // these belong to no one shard either
	if len(w.ids) == 0 && len(links) > 0 {
		b.part.Gaps = []graph.Gap{
			{Kind: fact.GapSchema, Reason: "no schema was found, so tables have only the columns that the SQL names",
				Remedy: schemaRemedy},
		}
	}
	return b.part
}

// home returns the first end that named the same table in the same database.
func (b *undeclaredBuilder) home(end looseEnd) *looseEnd {
	for i, other := range b.databases[end.table] {
		if other.database == end.database {
			return &b.databases[end.table][i]
		}
	}
	return nil
}

func (b *undeclaredBuilder) ids(end looseEnd) *tableIDs {
	if end.declared != nil {
		return end.declared
	}
	if len(b.databases[end.table]) < 2 && b.world.taken[end.table] == 0 {
		return newTableIDs(end.table, "")
	}
	if home := b.home(end); home != nil {
		end = *home
	}
	return newTableIDs(end.table, cmp.Or(end.application, end.database, "project"))
}

// node returns the id of an end, and declares it if it is new.
func (b *undeclaredBuilder) node(end looseEnd) string {
	if end.known != "" {
		return end.known
	}
	ids := b.ids(end)
	if end.declared == nil && !b.made[ids.table] {
		b.declare(ids.table, graph.KindTable, end.table[strings.LastIndexByte(end.table, '.')+1:])
	}
	if end.column == "" {
		return ids.table
	}
	id := ids.column(end.column)
	if !b.made[id] {
		b.declare(id, graph.KindColumn, end.column)
		b.columns[ids.table] = append(b.columns[ids.table], id)
		b.part.Links = append(b.part.Links, graph.Link{From: ids.table, To: id, Type: graph.Contains})
	}
	return id
}

func (b *undeclaredBuilder) declare(id string, kind graph.Kind, name string) {
	b.made[id] = true
	b.part.Nodes = append(b.part.Nodes, graph.Node{ID: id, Kind: kind, Name: name, Flags: graph.Undeclared})
}
