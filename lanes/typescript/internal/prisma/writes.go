package prisma

import (
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

func (r *reader) create(m *model, args *eval.Value) { r.data(m, r.option(args, "data"), fact.Insert) }

func (r *reader) update(m *model, args *eval.Value) {
	r.filter(m, r.option(args, "where"), "where")
	r.data(m, r.option(args, "data"), fact.Write)
}

func (r *reader) upsert(m *model, args *eval.Value) {
	r.filter(m, r.option(args, "where"), "where")
	r.data(m, r.option(args, "create"), fact.Insert)
	r.data(m, r.option(args, "update"), fact.Write)
}

func (r *reader) delete(m *model, args *eval.Value) {
	r.filter(m, r.option(args, "where"), "where")
	r.touch(m, "", fact.Delete, "prisma-model")
}

// data reads the values of a create or an update, and the columns that the client fills itself.
func (r *reader) data(m *model, v *eval.Value, mode fact.Mode) {
	r.touch(m, "", mode, "prisma-model")
	r.each(m, v, mode, func(p eval.Prop) {
		switch f := m.field(p.Name); {
		case f == nil:
		case r.schema.target(f) == nil:
			r.touch(m, f.Column, mode, "data")
		default:
			r.nested(r.schema.relation(m, f), r.Unit.Value(p), mode)
		}
	})
	for _, f := range m.Fields {
		if f.Stamps || f.ClientDefault && mode == fact.Insert {
			r.Add(fact.Access{Table: m.table(), Column: f.Column, Mode: mode, Grade: statement.Grade(r.maybe), Implicit: true, Rule: "client-default"})
		}
	}
}

// nested reads the writes to a relation. Mode is that of the row that they hang from.
func (r *reader) nested(rel relation, writes *eval.Value, mode fact.Mode) {
	if r.depth == maxDepth {
		return
	}
	r.depth++
	outer := r.maybe
	unknown := r.Entries(writes, outer, func(p eval.Prop) {
		if v := r.Unit.Value(p); !statement.Off(v) {
			r.maybe = p.Maybe
			r.nestedWrite(rel, p.Name, v, mode)
		}
	})
	if len(unknown) > 0 {
		r.maybe = true
		r.link(rel, mode, fact.Write)
		r.anyColumn(rel.to, fact.Write, unknown)
	}
	r.maybe = outer
	r.depth--
}

func (r *reader) nestedWrite(rel relation, operation string, v *eval.Value, mode fact.Mode) {
	to := rel.to
	if operation == "createMany" {
		operation, v = "create", r.option(v, "data")
	}
	switch operation {
	case "create":
		r.data(to, v, fact.Insert)
		r.link(rel, mode, fact.Insert)
	case "connect", "set", "disconnect":
		r.touch(to, "", fact.Read, "relation")
		r.filter(to, v, operation)
		r.relink(rel, operation, mode)
	case "connectOrCreate", "upsert":
		args := r.anyOf(v)
		r.touch(to, "", fact.Read, "relation")
		r.filter(to, r.option(args, "where"), "where")
		r.data(to, r.option(args, "create"), fact.Insert)
		if r.link(rel, mode, fact.Insert); operation == "upsert" {
			r.data(to, r.option(args, "update"), fact.Write)
		}
	case "update", "updateMany":
		r.follow(rel)
		if args := r.anyOf(v); r.option(args, "data").Absent() || to.field("data") != nil && r.option(args, "where").Absent() {
			r.data(to, args, fact.Write)
		} else {
			r.update(to, args)
		}
	case "delete", "deleteMany":
		r.follow(rel)
		r.filter(to, v, "where")
		r.touch(to, "", fact.Delete, "nested-write")
	}
}

// anyOf returns one argument, or any of a list of them.
func (r *reader) anyOf(v *eval.Value) *eval.Value {
	var all []*eval.Value
	for _, alternative := range v.Present().Alternatives() {
		if alternative.Kind == eval.List {
			all = append(all, r.Unit.Elements(alternative)...)
		} else {
			all = append(all, alternative)
		}
	}
	return eval.OneOf(all...)
}

func (r *reader) follow(rel relation) {
	for i := range min(len(rel.keys), len(rel.references)) {
		r.Join(rel.keys[i], rel.references[i], statement.Grade(r.maybe))
	}
}

func (r *reader) relink(rel relation, operation string, mode fact.Mode) {
	if rel.joinTable != "" && operation != "connect" {
		r.follow(rel)
		r.Add(fact.Access{Table: rel.joinTable, Mode: fact.Delete, Grade: statement.Grade(r.maybe), Rule: "nested-write"})
	}
	if rel.joinTable == "" || operation != "disconnect" {
		r.link(rel, mode, fact.Write)
	}
}

// link writes a relation's keys, in the mode of whichever row holds them.
func (r *reader) link(rel relation, own, other fact.Mode) {
	mode := other
	switch {
	case rel.joinTable != "":
		mode = fact.Insert
	case rel.inline:
		mode = own
	}
	for _, key := range rel.keys {
		r.Add(fact.Access{Table: key.Table, Column: key.Column, Mode: mode, Grade: statement.Grade(r.maybe), Rule: "nested-write"})
	}
}
