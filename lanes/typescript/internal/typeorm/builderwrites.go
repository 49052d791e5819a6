package typeorm

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script/chain"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// change reads the steps that make a builder an INSERT, an UPDATE or a DELETE.
func (b *builder) change(q ormcall.Query, s chain.Step, first *eval.Value) {
	switch s.Name {
	case "set", "update":
		if first.Kind != eval.Class && first.Kind != eval.String && !b.steps.Has("relation") {
			assign(q, b.Main, first)
		}
	case "values":
		b.insert(q, first)
	case "orUpdate":
		if first.Kind == eval.Object { // the form of 0.2
			first = q.Option(first, "overwrite")
		}
		q.Fragment(ormcall.Scope{Main: b.Main}, first, fact.Write)
	case "delete":
		deleteBy(q, b.Main, eval.With())
	case "softDelete", "restore":
		operations[s.Name](q, b.Main, eval.With())
	default:
		return
	}
	b.writes = true
}

// insert lists every column, unless into(…) names some.
func (b *builder) insert(q ormcall.Query, rows *eval.Value) {
	columns := eval.Undefined
	if at := slices.IndexFunc(b.steps, func(s chain.Step) bool { return s.Name == "into" }); at >= 0 {
		columns = q.Unit().Arg(b.steps[at].Args, 1)
	}
	if columns.Absent() {
		insert(q, b.Main, eval.With(rows))
		return
	}
	q.Tolerant().Names(b.Main, columns, fact.Insert)
	q.Whole().Use(q.Root(b.Main))
}

// relate reads relation(…), whose later steps may load, add or remove.
func (b *builder) relate(q ormcall.Query, name *eval.Value) {
	b.writes = true
	unknown := q.Spelled(name, func(q ormcall.Query, name string) {
		switch a := q.Attribute(b.Main, name); {
		case a == nil || !a.IsLink():
			q.Lacks(b.Main, "relation", name)
		case b.steps.Has("loadOne", "loadMany"):
			q.Select(a.Path())
		case !a.OwnsTable() || b.steps.Has("add", "addAndRemove"):
			q.Link(a, fact.Write, fact.Write)
		}
		if a := q.Attribute(b.Main, name); a != nil && a.OwnsTable() && b.steps.Has("remove", "addAndRemove") {
			q.Touch(fact.Delete, a.Table)
			q.Touch(fact.Read, a.Table, slices.Concat(a.Link.Near, a.Link.Far)...)
		}
	})
	for _, v := range unknown {
		q.Gap(v, "the relation is not known here")
	}
}
