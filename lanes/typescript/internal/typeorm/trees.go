package typeorm

import (
	"cmp"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/decorator"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

var treeColumns = map[string][]string{"materialized-path": {"mpath"}, "nested-set": {"nsleft", "nsright"}}

// tree returns the columns that TypeORM keeps a tree's shape in. A closure tree has a table instead.
func (r *entityReader) tree(class ir.Node, d decorator.Decorator) (columns []*orm.Attribute) {
	kind := text(d.Arg(r.u, 0))
	for _, name := range treeColumns[kind] {
		columns = append(columns, automaticColumn(class, name, orm.NoSelect))
	}
	r.source.tree = columns
	if kind == "closure-table" {
		name := cmp.Or(text(r.u.Member(d.Arg(r.u, 1), "closureTableName")), r.source.name)
		r.closureTable = r.source.schema + r.naming.prefix + name + "_closure"
	}
	return columns
}

// addClosure adds the table that pairs each row with its descendants, as a relation that has no name.
func (r *entityReader) addClosure(e *orm.Entity) {
	a := &orm.Attribute{
		Kind: orm.ToMany, Table: r.closureTable, Target: e, Traits: orm.Lazy,
		Source: &fieldSource{node: r.source.class},
		Column: fact.Column{NotNull: true, Primary: true, OnDelete: fact.Cascade},
	}
	a.Link.Near, a.Link.Owner = keysTo(e, nil, func(key *orm.Attribute) string { return key.Name + "_ancestor" })
	a.Link.Far, a.Link.Target = keysTo(e, nil, func(key *orm.Attribute) string { return key.Name + "_descendant" })
	e.Attributes, r.source.tree = append(e.Attributes, a), []*orm.Attribute{a}
}

func countRelatives(q ormcall.Query, e *orm.Entity, _ *eval.Args) {
	q.Whole().From(e)
	q.Rule("tree").Whole().Join(orm.Path{Attributes: sourceOf(e).tree})
	q.Rule("tree").Whole().Columns(fact.Read, sourceOf(e).tree...)
}

func findRelatives(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	findTrees(q, e, eval.With(q.Unit().Arg(args, 1)))
}

func findTrees(q ormcall.Query, e *orm.Entity, args *eval.Args) {
	countRelatives(q, e, args)
	find(q, e, args)
}

func placeInTree(q ormcall.Query, e *orm.Entity) {
	q = q.Maybe(true).Rule("tree").Whole()
	for _, a := range sourceOf(e).tree {
		if a.IsLink() {
			q.Link(a, fact.Insert, fact.Insert)
		} else {
			q.Columns(fact.Write, a)
		}
	}
}
