package typeorm

import (
	"cmp"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/decorator"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const treeRole = "Tree"

var treeColumns = map[string][]string{"materialized-path": {"mpath"}, "nested-set": {"nsleft", "nsright"}}

// tree adds what TypeORM keeps a tree's shape in: columns that no property declares, or a table.
func (r *entityReader) tree(class ir.Node, d decorator.Decorator) {
	kind := text(d.Arg(r.u, 0))
	for _, name := range treeColumns[kind] {
		r.add(column{property: name, name: name, node: class, role: treeRole, hasDefault: true, hidden: true})
	}
	if kind == "closure-table" {
		r.entity.closure = r.naming.prefix + cmp.Or(text(r.u.Member(d.Arg(r.u, 1), "closureTableName")), r.entity.name) + "_closure"
	}
}

// closureLink returns the keys of a closure table, of which other entities have none.
func closureLink(e *entity) link {
	l := link{to: e, joinTable: e.closure}
	if e.closure != "" {
		for _, end := range []string{"_ancestor", "_descendant"} {
			l.addKeys(e.closure, e, nil, func(key column) string { return key.property + end })
		}
	}
	return l
}

func (r *reader) countRelatives(e *entity, _ *eval.Args) {
	r.visible(e)
	r.implied(e, e.withRole(treeRole), fact.Read, false, "tree")
	r.keys(closureLink(e), fact.Read, true)
}

func (r *reader) findRelatives(e *entity, args *eval.Args) {
	r.findTrees(e, eval.With(r.Unit.Arg(args, 1)))
}

func (r *reader) findTrees(e *entity, args *eval.Args) {
	r.countRelatives(e, args)
	r.find(e, args)
}

func (r *reader) placeInTree(e *entity) {
	r.within(true, func() {
		r.implied(e, e.withRole(treeRole), fact.Write, false, "tree")
		r.keys(closureLink(e), fact.Insert, true)
	})
}
