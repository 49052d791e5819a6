package prisma

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A reader turns the argument of one call into accesses.
type reader struct {
	statement.Builder
	schema *schema
	// maybe is set while reading a part that is there only in some cases.
	maybe bool
	depth int
}

// maxDepth ends an argument that is built by recursion.
const maxDepth = 24

var operations = map[string]func(*reader, *model, *eval.Value){
	"findMany": (*reader).find, "findFirst": (*reader).find, "findFirstOrThrow": (*reader).find,
	"findUnique": (*reader).find, "findUniqueOrThrow": (*reader).find,
	"count": (*reader).aggregate, "aggregate": (*reader).aggregate, "groupBy": (*reader).aggregate,
	"create": returning((*reader).create), "createMany": (*reader).create, "createManyAndReturn": returning((*reader).create),
	"update": returning((*reader).update), "updateMany": (*reader).update, "updateManyAndReturn": returning((*reader).update),
	"delete": returning((*reader).delete), "deleteMany": (*reader).delete, "upsert": returning((*reader).upsert),
}

func returning(write func(*reader, *model, *eval.Value)) func(*reader, *model, *eval.Value) {
	return func(r *reader, m *model, args *eval.Value) {
		write(r, m, args)
		r.selection(m, args)
	}
}

func (r *reader) touch(m *model, column string, mode fact.Mode, rule string) {
	r.Add(fact.Access{Table: m.table(), Column: column, Mode: mode, Grade: statement.Grade(r.maybe), Implicit: column == fact.AllColumns, Rule: rule})
}

func (r *reader) anyColumn(m *model, mode fact.Mode, unknown []*eval.Value) {
	for _, v := range unknown {
		r.Add(fact.Access{Table: m.table(), Column: fact.AllColumns, Mode: mode, Grade: fact.SoundSet, Implicit: true, Rule: "unfollowed-argument"})
		r.Unfollowed(v)
	}
}

// each visits the properties of an argument. What cannot be followed may be any column.
func (r *reader) each(m *model, v *eval.Value, mode fact.Mode, visit func(eval.Prop)) {
	if r.depth == maxDepth {
		return
	}
	r.depth++
	outer := r.maybe
	unknown := r.Entries(v, outer, func(p eval.Prop) {
		r.maybe = p.Maybe
		visit(p)
	})
	r.maybe = outer
	r.depth--
	r.anyColumn(m, mode, unknown)
}

func (r *reader) option(args *eval.Value, name string) *eval.Value {
	return statement.Option(r.Unit, args, name)
}

func (r *reader) join(m *model, f *field) *model {
	relation := r.schema.relation(m, f)
	r.touch(relation.to, "", fact.Read, "relation")
	for i := range min(len(relation.keys), len(relation.references)) {
		r.Join(relation.keys[i], relation.references[i], statement.Grade(r.maybe))
	}
	return relation.to
}

func (r *reader) find(m *model, args *eval.Value) {
	r.criteria(m, args)
	r.selection(m, args)
}

func (r *reader) criteria(m *model, args *eval.Value) {
	r.touch(m, "", fact.Read, "prisma-model")
	for _, name := range []string{"where", "cursor", "orderBy"} {
		r.filter(m, r.option(args, name), name)
	}
	r.named(m, r.option(args, "distinct"), "distinct")
}

// named reads the fields that a string or a list of strings names.
func (r *reader) named(m *model, v *eval.Value, what string) {
	for _, alternative := range v.Alternatives() {
		names := []*eval.Value{alternative}
		if alternative.Kind == eval.List {
			names = r.Unit.Elements(alternative)
		}
		for _, name := range eval.OneOf(names...).Alternatives() {
			if f := m.field(name.Text); f != nil && name.Kind != eval.Unknown {
				r.touch(m, f.Column, fact.Read, what)
			} else if !name.Absent() {
				r.anyColumn(m, fact.Read, []*eval.Value{name})
			}
		}
	}
}

// combinators hold more conditions on the same model, or on a relation's.
var combinators = []string{"AND", "OR", "NOT", "some", "every", "none", "is", "isNot", "_sum", "_avg", "_min", "_max", "_count"}

// filter reads a where, an orderBy or anything else shaped like them.
func (r *reader) filter(m *model, v *eval.Value, what string) {
	r.each(m, v, fact.Read, func(p eval.Prop) {
		switch f := m.field(p.Name); {
		case f != nil && r.schema.target(f) == nil:
			r.touch(m, f.Column, fact.Read, what)
		case f != nil:
			if condition := r.Unit.Value(p); condition.Kind != eval.Literal || condition.Text == "null" {
				r.filter(r.join(m, f), condition, what)
			}
		case slices.Contains(combinators, p.Name):
			if inner := r.Unit.Value(p); p.Name[0] != '_' || inner.Kind == eval.Object {
				r.filter(m, inner, what)
			}
		case p.Name == "_relevance":
			r.named(m, r.Unit.Member(r.Unit.Value(p), "fields"), what)
		default:
			r.compoundKey(m, p.Name, what)
		}
	})
}

func (r *reader) compoundKey(m *model, name, what string) {
	for _, k := range m.Keys {
		if k.Name == name {
			for _, column := range m.columns(k.Fields) {
				r.touch(m, column.Column, fact.Read, what)
			}
		}
	}
}

// selection reads what a call returns: select, or else every column but those omitted, and include.
func (r *reader) selection(m *model, args *eval.Value) {
	selected := r.option(args, "select")
	if slices.ContainsFunc(selected.Alternatives(), (*eval.Value).Absent) {
		r.wholeRow(m, r.option(args, "omit"), !selected.Absent())
	}
	r.fields(m, selected, "select")
	r.fields(m, r.option(args, "include"), "include")
}

func (r *reader) wholeRow(m *model, omit *eval.Value, maybe bool) {
	var omitted []string
	r.Entries(omit, false, func(p eval.Prop) {
		if !p.Maybe && r.Unit.Value(p).Text == "true" {
			omitted = append(omitted, p.Name)
		}
	})
	for _, f := range m.Fields {
		if r.schema.target(f) == nil && !f.Ignored && !slices.Contains(omitted, f.Definition.Name) {
			r.Add(fact.Access{Table: m.table(), Column: f.Column, Mode: fact.Read, Grade: statement.Grade(r.maybe || maybe), Implicit: true, Rule: "whole-model"})
		}
	}
}

func (r *reader) fields(m *model, v *eval.Value, what string) {
	r.each(m, v, fact.Read, func(p eval.Prop) {
		value := r.switched(p)
		switch f := m.field(p.Name); {
		case value == nil:
		case p.Name == "_count":
			r.counts(m, value)
		case f == nil:
		case r.schema.target(f) == nil:
			r.touch(m, f.Column, fact.Read, what)
		default:
			r.find(r.join(m, f), value)
		}
	})
}

// switched returns the value of an option that is true, false or an argument; nil when it is off.
func (r *reader) switched(p eval.Prop) *eval.Value {
	var on []*eval.Value
	for _, v := range r.Unit.Value(p).Alternatives() {
		switch {
		case statement.Off(v):
			r.maybe = true
		case v.Kind == eval.Object || v.Kind == eval.Literal:
			on = append(on, v)
		case v.Kind == eval.External && v.Package != eval.Global:
			on = append(on, v)
		default: // a flag that run time sets
			r.maybe = true
			on = append(on, eval.Undefined)
		}
	}
	if on == nil {
		return nil
	}
	return eval.OneOf(on...)
}

// counts reads _count, which joins relations without returning their columns.
func (r *reader) counts(m *model, v *eval.Value) {
	selected := r.option(v, "select")
	if selected.Absent() {
		for _, f := range m.Fields {
			if f.List && r.schema.target(f) != nil {
				r.join(m, f)
			}
		}
	}
	r.each(m, selected, fact.Read, func(p eval.Prop) {
		if f, value := m.field(p.Name), r.switched(p); f != nil && value != nil && r.schema.target(f) != nil {
			r.filter(r.join(m, f), r.option(value, "where"), "where")
		}
	})
}

func (r *reader) aggregate(m *model, args *eval.Value) {
	r.criteria(m, args)
	r.named(m, r.option(args, "by"), "by")
	for _, name := range []string{"having", "select", "_sum", "_avg", "_min", "_max", "_count"} {
		r.filter(m, r.option(args, name), name)
	}
}

// fluent reads findUnique(…).posts(args). It reports whether the names are relations.
func (r *reader) fluent(m *model, names []string, args *eval.Value) bool {
	for _, name := range names {
		f := m.field(strings.TrimSuffix(name, "()"))
		if f == nil || r.schema.target(f) == nil {
			return false
		}
		m = r.join(m, f)
	}
	r.find(m, args)
	return true
}
