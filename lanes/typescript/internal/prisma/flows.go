package prisma

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/rowflow"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// An argument is a part of a call's argument: its value, and what the evaluator knows of it.
type argument struct {
	value  flow.Value
	static *eval.Value
}

// A mover writes how values enter and leave one call.
type mover struct {
	rowflow.Statement
	client *eval.Value
	// budget ends the reading of an argument that is built by recursion.
	budget int
}

const objectsPerArgument = 200

// describe gives a call its model. Names are those after the model's: the operation, and any fluent relations.
func (r *reader) describe(q ormcall.Query, site *script.Site, e *orm.Entity, names []string) {
	if e == nil {
		return
	}
	q.Describe(site.Node, func(s rowflow.Statement) flow.Value {
		m := &mover{Statement: s, client: r.client, budget: objectsPerArgument}
		args := argument{s.Arg(0), s.Unit.Arg(site.Args, 0)}
		if len(names) > 1 {
			return m.fluent(q, e, names[1:], args)
		}
		m.write(e, names[0], args)
		return m.result(e, names[0], args)
	})
}

func (m *mover) fluent(q ormcall.Query, e *orm.Entity, names []string, args argument) flow.Value {
	many := false
	for _, name := range names {
		a := q.Attribute(e, strings.TrimSuffix(name, "()"))
		if a == nil || a.Target == nil {
			return m.Library()
		}
		e, many = a.Target, many || a.Kind == orm.ToMany
	}
	row := m.Load(e, m.selection(e, args.static))
	if many {
		return m.List(m.Line, row)
	}
	return row
}

func (m *mover) option(args argument, name string) argument {
	return argument{args.value.Field(name), m.Unit.Member(args.static, name)}
}

// each returns the objects of an option that takes one or a list.
func (m *mover) each(v argument) argument {
	var objects []*eval.Value
	for _, alternative := range v.static.Present().Alternatives() {
		if alternative.Kind == eval.List {
			objects = append(objects, m.Unit.Elements(alternative)...)
		} else {
			objects = append(objects, alternative)
		}
	}
	return argument{m.Each(v.value, v.static), eval.OneOf(objects...)}
}

func (m *mover) write(e *orm.Entity, operation string, args argument) {
	switch {
	case strings.HasPrefix(operation, "createMany"):
		m.data(e, m.each(m.option(args, "data")), fact.Insert)
	case operation == "create":
		m.data(e, m.option(args, "data"), fact.Insert)
	case strings.HasPrefix(operation, "update"):
		m.data(e, m.option(args, "data"), fact.Write)
	case operation == "upsert" || operation == "connectOrCreate":
		m.data(e, m.option(args, "create"), fact.Insert)
		m.data(e, m.option(args, "update"), fact.Write)
	}
}

// data stores an object, with the operators on its columns and the writes that are nested in its relations.
func (m *mover) data(e *orm.Entity, data argument, mode fact.Mode) {
	if m.budget--; data.static.Absent() {
		return
	}
	m.Store(e, data.value, mode)
	props, _ := m.Unit.Props(data.static)
	for _, a := range e.Attributes {
		if m.budget < 0 || !slices.ContainsFunc(props, func(p eval.Prop) bool { return p.Name == a.Name }) {
			continue
		}
		given := m.option(data, a.Name)
		operations, _ := m.Unit.Props(given.static)
		for _, operation := range operations {
			inner := m.option(given, operation.Name)
			if a.IsLink() {
				m.nested(a, operation.Name, m.each(inner))
			} else if given.static.Kind == eval.Object && slices.Contains(updateOperators, operation.Name) {
				m.Add(m.WrittenColumn(m.ID, a.Table, a.Column.Name, true), inner.value, m.Line)
			}
		}
	}
}

var updateOperators = strings.Fields("set push increment decrement multiply divide")

func (m *mover) nested(a *orm.Attribute, operation string, args argument) {
	switch operation {
	case "create":
		m.data(a.Target, args, fact.Insert)
	case "update":
		if m.option(args, "data").static.Absent() {
			m.data(a.Target, args, fact.Write)
		}
	case "connect":
		for i, key := range a.Link.Target.Key {
			at := slices.IndexFunc(a.Target.Attributes, func(k *orm.Attribute) bool { return k.Column.Name == key })
			if at >= 0 && i < len(a.Link.Far) {
				m.Add(m.WrittenColumn(m.ID, a.Table, a.Link.Far[i], true),
					args.value.Field(a.Target.Attributes[at].Name), m.Line)
			}
		}
	}
	if operation != "create" {
		m.write(a.Target, operation, args)
	}
}

func (m *mover) result(e *orm.Entity, operation string, args argument) flow.Value {
	switch operation {
	case "count":
		return m.Opaque()
	case "createMany", "updateMany", "deleteMany":
		return m.Record(m.Line, "count", m.Opaque())
	case "aggregate":
		return m.aggregates(e, args.static)
	case "groupBy":
		return m.List(m.Line, m.aggregates(e, args.static))
	}
	row := m.Load(e, m.selection(e, args.static))
	m.Add(row.Field("_count"), m.Opaque(), m.Line)
	if strings.Contains(operation, "Many") {
		return m.List(m.Line, row)
	}
	return row
}

func (m *mover) aggregates(e *orm.Entity, args *eval.Value) flow.Value {
	u := m.Unit
	by := u.Member(args, "by")
	row := m.Load(e, &rowflow.Selection{Partial: true, Only: eval.OneOf(append(u.Elements(by), by)...).Constants()})
	m.Add(row.Field("_count"), m.Opaque(), m.Line)
	for _, name := range aggregates {
		fields, _ := u.Props(u.Member(args, name))
		for _, a := range e.Attributes {
			if name != "_count" && slices.ContainsFunc(fields, func(p eval.Prop) bool { return p.Name == a.Name }) {
				m.Add(row.Field(name).Field(a.Name), m.Computed(m.Line, m.ReadColumn(m.ID, a.Table, a.Column.Name)),
					m.Line)
			}
		}
	}
	return row
}

// selection reads select, include and omit. What cannot be followed may be any column, or any relation's.
func (m *mover) selection(e *orm.Entity, args *eval.Value) *rowflow.Selection {
	u, s := m.Unit, &rowflow.Selection{}
	if m.budget--; m.budget < 0 {
		return s
	}
	option := func(name string) *eval.Value {
		if args.Kind == eval.Literal {
			return eval.Undefined
		}
		return u.Member(args, name)
	}
	selected, unknownFields := u.Props(option("select"))
	included, unknownRelations := u.Props(option("include"))
	s.Partial = selected != nil && unknownFields == nil &&
		!slices.ContainsFunc(option("select").Alternatives(), (*eval.Value).Absent)
	for _, a := range e.Attributes {
		var given []*eval.Value
		for _, p := range slices.Concat(selected, included) {
			if p.Name == a.Name && !rowflow.IsOff(u.Value(p)) {
				given = append(given, u.Value(p))
			}
		}
		switch {
		case !a.IsLink() && given != nil:
			s.Only = append(s.Only, a.Name)
		case given != nil:
			s.Related = append(s.Related, rowflow.Related{Name: a.Name,
				Selection: m.selection(a.Target, flagged(given))})
		case a.IsLink() && unknownRelations != nil && args.Kind == eval.Object:
			s.With(a.Name)
		case !a.IsLink() && m.isOmitted(e, option("omit"), a.Name):
			s.Omit = append(s.Omit, a.Name)
		}
	}
	return s
}

// flagged returns the arguments among a relation's values. A flag that run time sets is as good as true.
func flagged(given []*eval.Value) *eval.Value {
	var arguments []*eval.Value
	for _, v := range eval.OneOf(given...).Alternatives() {
		if v.Kind == eval.Object {
			arguments = append(arguments, v)
		} else if !rowflow.IsOff(v) {
			arguments = append(arguments, eval.Merge())
		}
	}
	return eval.OneOf(arguments...)
}

func (m *mover) isOmitted(e *orm.Entity, omit *eval.Value, name string) bool {
	flag := m.Unit.Member(omit, name)
	if flag.Absent() && m.client.Args != nil {
		flag = m.Unit.Path(m.Unit.Arg(m.client.Args, 0), "omit", accessor(e.Name), name)
	}
	return flag.Kind == eval.Literal && flag.Text == "true"
}
