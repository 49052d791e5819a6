package lineage

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/query"
)

// maxViewDepth ends a cycle of views.
const maxViewDepth = 6

// Apply makes a change to a catalog. It also works out the columns of a view or
// table that a query defines, as the database does at that moment.
func Apply(c *catalog.Catalog, change *catalog.Change) error {
	if change.Op != catalog.CreateTable || change.Definition.Query == "" {
		return c.Apply(change)
	}
	derived := *change
	derived.Definition = change.Definition.Clone()
	derive(c, derived.Definition)
	return c.Apply(&derived)
}

// Finish resolves the views that were defined before what they read.
func Finish(c *catalog.Catalog) {
	for progress := true; progress; {
		progress = false
		for _, t := range c.Sorted() {
			if t.Query != "" {
				derive(c, t)
				progress = progress || t.Query == ""
			}
		}
	}
}

type oneCatalog struct{ catalog *catalog.Catalog }

func (c oneCatalog) Dialect() dialect.Dialect { return c.catalog.Dialect }

func (c oneCatalog) Find(name catalog.Name) ([]*catalog.Table, graph.Grade) {
	if t := c.catalog.Target(&catalog.Change{Op: catalog.LoseTrack, Table: name}); t != nil {
		return []*catalog.Table{t}, graph.Exact
	}
	return nil, graph.Exact
}

func derive(c *catalog.Catalog, t *catalog.Table) {
	parsed := query.Parse(t.Query, c.Dialect)
	if len(parsed.Queries) != 1 {
		t.Open = true
		return
	}
	r := newResolver(oneCatalog{c})
	result, _ := r.query(parsed.Queries[0], nil)
	// Columns without a file were derived on an earlier try; the others were spelled out.
	t.Columns = slices.DeleteFunc(t.Columns, func(c catalog.Column) bool { return c.Place.File == "" })
	spelled := len(t.Columns)
	t.Open = result.open && spelled == 0
	if !t.View {
		addSelectedColumns(t, result.outputs)
		t.Query = ""
		return
	}
	for i, o := range result.outputs {
		if i >= spelled {
			t.Columns = append(t.Columns, catalog.Column{Name: o.name})
		}
		t.Columns[i].Sources, t.Columns[i].Type = declaredRefs(o.origins), typeOf(o)
	}
	t.Open = t.Open || t.Column("") != nil
	t.Columns = slices.DeleteFunc(t.Columns, func(c catalog.Column) bool { return c.Name == "" })
	var reads []Target
	for _, use := range r.uses {
		if use.Rule != ruleSelected && use.Rule != ruleStar {
			reads = addTargets(reads, []Target{use.Target})
		}
	}
	slices.SortFunc(reads, compareTargets)
	if t.Reads = declaredRefs(reads); len(r.problems) == 0 {
		t.Query = ""
	}
}

// addSelectedColumns completes CREATE TABLE … AS. Columns without a type only rename those of the query.
func addSelectedColumns(t *catalog.Table, outputs []output) {
	renaming := len(t.Columns) > 0 && t.Columns[0].Type == ""
	for i, o := range outputs {
		switch {
		case renaming && i < len(t.Columns):
			t.Columns[i].Type = typeOf(o)
		case o.name == "":
			t.Open = true
		case t.Column(o.name) == nil:
			t.Columns = append(t.Columns, catalog.Column{Name: o.name, Type: typeOf(o)})
		}
	}
}

func typeOf(o output) string {
	if len(o.origins) == 1 && catalog.SameName(o.name, o.origins[0].Column) {
		if c := o.origins[0].Table.Column(o.name); c != nil {
			return c.Type
		}
	}
	return ""
}

func declaredRefs(targets []Target) []catalog.Ref {
	var refs []catalog.Ref
	for _, target := range targets {
		if target.Table.Origin != catalog.Undeclared && target.Column != query.Star {
			refs = append(refs, catalog.Ref{Table: target.Table.Name, Column: target.Column})
		}
	}
	return refs
}

// checkView reports what a view, or a view under it, reads and the schema lacks.
func (r *resolver) checkView(used, view *catalog.Table, depth int) {
	for _, ref := range view.Dependencies() {
		tables, _ := r.schema.Find(ref.Table)
		switch {
		case tables == nil:
			r.report(BrokenView, ref.Table.String(), []*catalog.Table{used}, false)
		case ref.Column != "" && !tables[0].Open && tables[0].Column(ref.Column) == nil:
			r.report(BrokenView, ref.Table.String()+"."+ref.Column, []*catalog.Table{used}, false)
		case ref.Column == "" && tables[0].View && depth < maxViewDepth:
			r.checkView(used, tables[0], depth+1)
		}
	}
}

// writeThrough passes a change of a view on to what the view is made of.
func (r *resolver) writeThrough(use Use, depth int) {
	refs := slices.DeleteFunc(slices.Clone(use.Table.Reads), func(ref catalog.Ref) bool { return ref.Column != "" || use.Column != "" })
	if c := use.Table.Column(use.Column); c != nil {
		refs = c.Sources
	}
	if use.Rule = ruleThroughView; len(refs) > 1 {
		use.Grade = min(use.Grade, graph.SoundSet)
	}
	for _, ref := range refs {
		if tables, _ := r.schema.Find(ref.Table); tables != nil {
			use.Target = Target{tables[0], ref.Column}
			if r.uses = append(r.uses, use); tables[0].View && depth < maxViewDepth {
				r.writeThrough(use, depth+1)
			}
		}
	}
}
