package drizzle

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script/chain"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/rowflow"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// Values hands a query's rows on through the steps of its builder.
var Values = rowflow.Passes(func(c *values.Call) rowflow.Shape {
	isStep := slices.Contains(clauses, c.Name) || isSource(chain.Step{Name: c.Name}) || slices.Contains(passive, c.Name)
	switch {
	case !IsFrom(c.Callee) && c.Callee.Kind != eval.Unknown || c.Callee.Kind == eval.Unknown && !followsQuery(c):
	case isStep:
		return rowflow.Same
	case c.Name == "get":
		return rowflow.FirstRow
	}
	return rowflow.Other
})

var passive = []string{"limit", "offset", "for", "$dynamic", "$withCache", "execute", "all", "returning",
	"onConflictDoNothing"}

// followsQuery reports whether a call is a later step in the expression of a query whose client was not traced.
func followsQuery(c *values.Call) bool {
	for call := c.Node.Get(ir.Callee).Get(ir.Base); call.Kind() == ir.Call; call = call.Get(ir.Callee).Get(ir.Base) {
		if name := call.Get(ir.Callee).Text(); slices.Contains(selects, name) || slices.Contains(changes, name) {
			return c.Trace(call).Notes != nil
		}
	}
	return false
}

// describe has a builder stand for its rows, and each step that gives values store them.
func (r reader) describe(c chain.Chain) {
	u, first := r.Unit(), c.First()
	fields, sources := eval.Undefined, r.tablesOf(subjectOf(u, c))
	if slices.Contains(selects, first.Name) {
		if fields = u.Arg(first.Args, 0); first.Name == "selectDistinctOn" {
			fields = u.Arg(first.Args, 1)
		}
	} else if returning := c.Steps.Last("returning"); returning.Args != nil {
		fields = u.Arg(returning.Args, 0)
	}
	var joined []*orm.Entity
	var stores chain.Steps
	for _, s := range c.Steps {
		if isSource(s) && s.Name != "from" && slices.Contains(selects, first.Name) {
			joined = append(joined, append(r.tablesOf(u.Arg(s.Args, 0)), nil)[0])
		}
		if slices.Contains([]string{"values", "set", "onConflictDoUpdate", "onDuplicateKeyUpdate"}, s.Name) {
			stores = append(stores, s)
		}
	}
	r.Describe(c.Start, func(s rowflow.Statement) flow.Value {
		return s.List(s.Line, r.row(s, fields, sources, joined))
	})
	// A column's value is known only if every step that may give it one is in this function.
	if len(sources) != 1 || slices.ContainsFunc(stores,
		func(s chain.Step) bool { return s.Args.Call.Owner() != c.Start.Owner() }) {
		return
	}
	for _, step := range stores {
		r.Describe(step.Args.Call, func(s rowflow.Statement) flow.Value {
			switch step.Name {
			case "values":
				s.Store(sources[0], s.Each(s.Arg(0), u.Arg(step.Args, 0)), fact.Insert)
			case "set":
				s.Store(sources[0], s.Arg(0), fact.Write)
			default:
				s.Store(sources[0], s.Arg(0).Field("set"), fact.Write)
			}
			return s.On
		})
	}
}

// row returns one row of a query. Without fields that is its table's, or one for each table if it has joins.
func (r reader) row(s rowflow.Statement, fields *eval.Value, sources, joined []*orm.Entity) flow.Value {
	switch {
	case !fields.Absent():
		return r.field(s, fields, maxNesting)
	case len(sources) != 1 || slices.Contains(joined, nil):
		return s.Unknown("the rows of a subquery", s.Line)
	case joined == nil:
		return s.Load(sources[0], &rowflow.Selection{})
	}
	row := s.Object()
	for _, e := range append(joined, sources[0]) {
		s.Add(row.Field(e.Primary.Table), s.Load(e, &rowflow.Selection{}), s.Line)
	}
	return row
}

// field returns what a selected column, table, expression or object of those gives.
func (r reader) field(s rowflow.Statement, v *eval.Value, depth int) flow.Value {
	u := s.Unit
	if _, a := columnOf(u, v); a != nil {
		return s.ReadColumn(s.ID, a.Table, a.Column.Name)
	}
	if tables := r.tablesOf(v); len(tables) == 1 {
		return s.Load(tables[0], &rowflow.Selection{})
	}
	props, rest := u.Props(v)
	if v.Kind != eval.Object || rest != nil || depth == 0 {
		var inputs []flow.Value
		for member := range v.Node.Find(ir.Member) {
			if v.Args == nil {
				break
			}
			if _, a := columnOf(u, u.Briefly(member, v.Args.Env)); a != nil {
				inputs = append(inputs, s.ReadColumn(s.ID, a.Table, a.Column.Name))
			}
		}
		if inputs == nil {
			return s.Unknown("an expression", s.Line)
		}
		return s.Computed(s.Line, inputs...)
	}
	object := s.Object()
	for _, p := range props {
		s.Add(object.Field(p.Name), r.field(s, u.Value(p), depth-1), s.Line)
	}
	return object
}

// found returns one row of a relational query, with its relations.
func (r reader) found(s rowflow.Statement, e *orm.Entity, options *eval.Value, depth int) flow.Value {
	u, selection := s.Unit, &rowflow.Selection{}
	columns, rest := u.Props(r.Option(options, "columns"))
	for _, p := range columns {
		if ormcall.Off(u.Value(p)) {
			selection.Omit = append(selection.Omit, p.Name)
		} else {
			selection.Only, selection.Partial = append(selection.Only, p.Name), rest == nil
		}
	}
	row := s.Load(e, selection)
	extras, _ := u.Props(r.Option(options, "extras"))
	for _, p := range extras {
		s.Add(row.Field(p.Name), r.field(s, u.Value(p), 0), s.Line)
	}
	key, _ := e.Source.(tableKey)
	for _, rel := range relationsOf(u, key) {
		given := r.Option(r.Option(options, "with"), rel.name)
		place := row.Field(rel.name)
		if rel.isMany {
			place = place.Elements()
		}
		switch tables := r.tablesOf(rel.target); {
		case ormcall.Off(given) || rel.name == "":
		case tables == nil || depth == 0 || given.Kind == eval.Unknown:
			s.Add(place, s.Unknown(rel.name, s.Line), s.Line)
		default:
			s.Add(place, r.found(s, tables[0], given, depth-1), s.Line)
		}
	}
	return row
}
