package data

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"hash/maphash"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/query"
	"github.com/cascade-graph/cascade/core/sql/schema"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A world is one state of all the databases, with its nodes.
type world struct {
	scopes   *schema.Scopes
	routines *routines
	// effects is keyed by id, and setsOff holds the ids of each cause's.
	effects map[string]*effect
	setsOff map[cause][]string
	ids     map[*catalog.Table]*tableIDs
	// taken holds the lower-case names of all tables.
	taken map[string]int
	// supplied counts the tables that only entities declare.
	supplied int
	// shape changes when a statement could bind differently, and not when a line moves.
	shape   uint64
	part    *graph.Part
	encoded []byte
}

// tableIDs spells the ids of a table and of its columns.
type tableIDs struct {
	name, label, table string
	columns            map[string]string
}

func newTableIDs(name, label string) *tableIDs {
	return &tableIDs{name: name, label: label, table: fact.Qualify("table:"+name, label)}
}

func (ids *tableIDs) column(name string) string {
	return fact.Qualify("column:"+ids.name+"."+name, ids.label)
}

var shapeSeed = maphash.MakeSeed()

func newWorld(layout *schema.Layout, files []graph.File) *world {
	w := &world{
		scopes: layout.Scopes(), ids: map[*catalog.Table]*tableIDs{}, taken: map[string]int{}, part: &graph.Part{},
		encoded: encodeLayout(layout),
	}
	w.effects, w.setsOff = map[string]*effect{}, map[cause][]string{}
	for _, d := range layout.Databases {
		for key := range d.Catalog.Tables {
			w.taken[key]++
		}
	}
	for i, label := range layout.Labels() {
		for key, t := range layout.Databases[i].Catalog.Tables {
			w.name(t, label, w.taken[key] > 1)
		}
	}
	for _, f := range files {
		language := strings.ToLower(strings.TrimPrefix(path.Ext(f.Path), "."))
		w.part.Nodes = append(w.part.Nodes, graph.Node{
			ID: graph.FileID(f.Path), Kind: graph.KindFile, Name: path.Base(f.Path), Subkind: language, File: f.Path,
		})
	}
	var shape maphash.Hash
	shape.SetSeed(shapeSeed)
	var callable string
	w.routines, callable = newRoutines(layout)
	fmt.Fprint(&shape, layout.Settings, callable)
	for _, d := range layout.Databases {
		fmt.Fprint(&shape, d.Name, d.Owners, d.Catalog.Dialect, d.Catalog.Defaults, d.Catalog.SearchPath,
			slices.Sorted(maps.Keys(d.Catalog.Gone)))
		for _, t := range d.Catalog.Sorted() {
			w.addTable(d, t)
			fmt.Fprint(&shape, w.ids[t].table, t.Open, t.View, t.Origin, t.Reads, t.Parents, t.ForeignKeys, t.ReadOnly)
			for _, c := range t.Columns {
				inputs := strings.Join(c.Inputs, ",")
				maphash.WriteComparable(&shape, [6]any{c.Name, refsText(c.Sources), inputs, c.Exact, c.Primary, c.Invisible})
			}
		}
	}
	w.shape = shape.Sum64()
	return w
}

func refsText(refs []catalog.Ref) string {
	if refs == nil {
		return ""
	}
	return strings.ToLower(fmt.Sprint(refs))
}

func (w *world) name(t *catalog.Table, label string, shared bool) {
	if !shared {
		label = ""
	}
	ids := newTableIDs(t.Name.String(), label)
	ids.columns = make(map[string]string, len(t.Columns))
	for _, c := range t.Columns {
		ids.columns[c.Name] = ids.column(c.Name)
	}
	w.ids[t] = ids
	if t.Origin == catalog.FromEntity {
		w.supplied++
	}
}

func digest(parts ...string) uint64 {
	h := fnv.New64a()
	for _, part := range parts {
		_, _ = h.Write([]byte(part + "\x00")) // a hash takes every write
	}
	return h.Sum64()
}

func flag(f graph.Flags, set bool) graph.Flags {
	if set {
		return f
	}
	return 0
}

func (w *world) addTable(d *schema.Database, t *catalog.Table) {
	ids, part := w.ids[t], w.part
	app := ids.label
	part.Nodes = append(part.Nodes, graph.Node{
		ID: ids.table, Kind: graph.KindTable, Name: t.Name.Name, File: t.Place.File,
		Span:    fact.Span{Line: t.Place.Line},
		Comment: t.Comment, App: app, Digest: digest(refsText(t.Reads)), Flags: flag(graph.View, t.View),
	})
	if t.Origin != catalog.FromEntity {
		part.Links = append(part.Links, graph.Link{
			From: graph.FileID(t.Place.File), To: ids.table, Type: graph.Contains, Line: t.Place.Line,
		})
	}
	if t.Query != "" {
		if err := query.Parse(t.Query, d.Catalog.Dialect).Err; err != nil {
			part.Gaps = append(part.Gaps, graph.Gap{
				Kind: fact.GapSQL, From: ids.table, File: t.Place.File, Line: t.Place.Line, Name: t.Name.Name,
				Reason: "the query that defines it does not parse, so what it reads is not known: " + err.Error(),
			})
		}
	}
	w.addViewReads(d, ids.table, t.Reads, t.Place.Line)
	for _, c := range t.Columns {
		place, id := cmp.Or(c.Place, t.Place), ids.columns[c.Name]
		flags := flag(graph.Primary, c.Primary) | flag(graph.NotNull, c.NotNull)
		part.Nodes = append(part.Nodes, graph.Node{
			ID: id, Kind: graph.KindColumn, Name: c.Name, File: place.File, Span: fact.Span{Line: place.Line},
			Signature: c.Type, Comment: c.Comment,
			App: app, Digest: digest(c.Type, string(rune(flags|flag(1, c.HasDefault))), refsText(c.Sources)),
			Flags: flags,
		})
		part.Links = append(part.Links, graph.Link{
			From: ids.table, To: id, Type: graph.Contains, File: place.File, Line: place.Line,
		})
		w.addViewReads(d, id, c.Sources, place.Line)
		if c.Inputs != nil {
			w.addGenerated(t, &c)
		}
		for _, input := range c.Inputs {
			if to := w.idOf(t, input); to != "" {
				part.Links = append(part.Links, graph.Link{
					From: id, To: to, Type: graph.Reads, Grade: graph.Exact, Line: place.Line, Rule: ruleGenerated,
				})
			}
		}
	}
	for i := range t.ForeignKeys {
		w.addForeignKey(d, t, &t.ForeignKeys[i])
	}
}

// addViewReads lets walks pass from a view, or its column, to what it is made of.
func (w *world) addViewReads(d *schema.Database, from string, refs []catalog.Ref, line int) {
	for _, ref := range refs {
		if to := w.idOf(d.Catalog.Table(ref.Table), ref.Column); to != "" {
			w.part.Links = append(w.part.Links, graph.Link{
				From: from, To: to, Type: graph.Reads, Grade: graph.Exact, Line: line, Rule: "view",
			})
		}
	}
}

func (w *world) addForeignKey(d *schema.Database, t *catalog.Table, key *catalog.ForeignKey) {
	target, targets := d.Catalog.Referenced(t, key)
	if target == nil {
		return
	}
	if len(key.Columns) > 0 {
		w.addActions(d.Catalog.Dialect, t, key, target, targets)
	}
	for i := range min(len(key.Columns), len(targets)) {
		if from, to := w.idOf(t, key.Columns[i]), w.idOf(target, targets[i]); from != "" && to != "" {
			line := cmp.Or(t.Column(key.Columns[i]).Place, t.Place).Line
			w.part.Links = append(w.part.Links, graph.Link{From: from, To: to, Type: graph.ForeignKey, Line: line})
		}
	}
}

// idOf returns the id of a declared table or column, or nothing.
func (w *world) idOf(t *catalog.Table, column string) string {
	ids := w.ids[t]
	switch {
	case ids == nil:
		return ""
	case column == "":
		return ids.table
	case ids.columns[column] != "":
		return ids.columns[column]
	case t.Column(column) != nil:
		return ids.columns[t.Column(column).Name]
	}
	return ""
}

func (w *world) notes(statements Count) []string {
	var notes []string
	switch {
	case w.supplied > 0:
		notes = append(notes, fmt.Sprintf("Entities supply %d of %d tables, which no schema file declares.", w.supplied,
			len(w.ids)))
	case len(w.ids) == 0 && statements.Parsed > 0:
		notes = append(notes,
			"No schema was found, so tables have only the columns that the SQL names; "+schemaRemedy+".")
	}
	if statements.Failed > 0 {
		notes = append(notes, fmt.Sprintf("%d of %d SQL statements did not parse; `cascade overview` lists them.",
			statements.Failed, statements.Parsed+statements.Failed))
	}
	return notes
}
