// Package rowflow says how values enter and leave a database call, for any library.
//
// An adapter calls Describe where it has emitted a statement. The model that it gives runs later, when the code around
// the call is summarised: it stores the call's arguments with Store or Bind, and returns what Load or Rows makes.
// A statement with no model stays a writer of every column that it may write, and returns an unknown value.
package rowflow

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A Statement is a call that runs one, while its values are written.
type Statement struct {
	*values.Call
	ID string
	// Resolve completes deferred relations, and Shape gives the declaration that holds an attribute. Either may be nil.
	Resolve orm.Resolver
	Shape   func(*orm.Attribute) string
}

// Describe gives a model to a call that runs the statement with this id.
func Describe(u *script.Unit, call ir.Node, id string, model func(s Statement) flow.Value) {
	values.Describe(u, call, func(c *values.Call) flow.Value { return model(Statement{Call: c, ID: id}) })
}

// A Selection says what a query returns of an entity. The zero value is every column and the eager relations.
type Selection struct {
	// Only lists the columns' attributes if Partial is set, and Omit those that are left out.
	Only, Omit []string
	Partial    bool
	// NoEager leaves out the relations that Related does not name.
	NoEager bool
	Related []Related
}

// A Related is a relation that is returned with its owner.
type Related struct {
	Name string
	*Selection
}

// With returns the selection of the relation at the end of the names, which it adds if need be.
func (s *Selection) With(names ...string) *Selection {
	for _, name := range names {
		at := slices.IndexFunc(s.Related, func(r Related) bool { return r.Name == name })
		if at < 0 {
			at, s.Related = len(s.Related), append(s.Related, Related{name, &Selection{NoEager: s.NoEager}})
		}
		s = s.Related[at].Selection
	}
	return s
}

// deepest bounds an argument that holds itself.
const deepest = 8

// Include adds the relations that an argument names, as a list of dotted paths or as nested flags.
func (s *Selection) Include(u *script.Unit, v *eval.Value) { s.include(u, v, deepest) }

func (s *Selection) include(u *script.Unit, v *eval.Value, depth int) {
	for _, alternative := range v.Alternatives() {
		if alternative.Kind == eval.List {
			alternative = eval.OneOf(u.Elements(alternative)...)
		}
		for _, dotted := range alternative.Constants() {
			s.With(strings.Split(dotted, ".")...)
		}
		props, _ := u.Props(alternative)
		for _, p := range props {
			if inner := u.Value(p); depth > 0 && !IsOff(inner) {
				s.With(p.Name).include(u, inner, depth-1)
			}
		}
	}
}

// IsOff reports whether a flag is surely false or left out.
func IsOff(v *eval.Value) bool { return v.Absent() || v.Kind == eval.Literal && v.Text == "false" }

// Load returns one instance of an entity as the statement reads it.
func (s Statement) Load(e *orm.Entity, selection *Selection) flow.Value {
	return s.load(e, selection, nil)
}

func (s Statement) load(e *orm.Entity, selection *Selection, above []*orm.Entity) flow.Value {
	object, omitted := s.Object(), slices.Clone(selection.Omit)
	for _, a := range e.Attributes {
		at := slices.IndexFunc(selection.Related, func(r Related) bool { return r.Name == a.Name })
		isNamed := slices.Contains(selection.Only, a.Name)
		switch {
		case !a.IsLink() && (selection.Partial || a.Is(orm.NoSelect)) && isNamed:
			for _, attribute := range s.columns([]*orm.Attribute{a}, nil) {
				s.Add(follow(object, attribute.Path), s.ReadColumn(s.ID, attribute.Table, attribute.Column), s.Line)
			}
		case !a.IsLink() && a.Is(orm.NoSelect):
			omitted = append(omitted, a.Name)
		case !a.IsLink():
		case at >= 0:
			s.loadRelation(object, a, selection.Related[at].Selection, append(above, e))
		case !a.Is(orm.Lazy) && !selection.NoEager && !slices.Contains(above, e):
			s.loadRelation(object, a, &Selection{}, append(above, e))
		}
	}
	if !selection.Partial {
		loaded := s.Loaded(s.ID, s.mapping(e, fact.Read))
		s.Merge(object, loaded, s.Line, "", omitted...)
	}
	return object
}

func (s Statement) loadRelation(owner flow.Value, a *orm.Attribute, selection *Selection, above []*orm.Entity) {
	place := follow(owner, s.path(nil, a))
	if a = s.resolved(a); a.Kind == orm.ToMany {
		place = place.Elements()
	}
	if a.Target == nil || len(above) > deepest {
		s.Add(place, s.Unknown(a.Name, s.Line), s.Line)
		return
	}
	s.Add(place, s.load(a.Target, selection, above), s.Line)
}

func follow(v flow.Value, path []flow.Step) flow.Value {
	for _, step := range path {
		v = v.Member(step.Shape, step.Name)
	}
	return v
}

func (s Statement) resolved(a *orm.Attribute) *orm.Attribute {
	if a.Is(orm.Deferred) && s.Resolve != nil {
		return s.Resolve(a)
	}
	return a
}

// Store writes one object to an entity's own row, and to the columns that tie it to the relations that the object
// has. A field that is undefined is left alone. Mode is Insert or Write.
func (s Statement) Store(e *orm.Entity, object flow.Value, mode fact.Mode) {
	s.Add(s.Stored(s.ID, s.mapping(e, mode), true), object, s.Line)
	s.link(e, object)
}

// link writes the columns that a relation sets by being there at all.
func (s Statement) link(e *orm.Entity, object flow.Value) {
	for _, a := range e.Attributes {
		if !a.IsLink() {
			continue
		}
		relation, present := s.resolved(a), s.Computed(s.Line, object.Field(a.Name))
		for _, column := range slices.Concat(relation.Link.Near, relation.Link.Far) {
			s.Add(s.WrittenColumn(s.ID, relation.Table, column, true), present, s.Line)
		}
	}
}

// Each returns the objects of an argument that is one object or a list, of which the evaluator knows static.
func (s Statement) Each(v flow.Value, static *eval.Value) flow.Value {
	isList := func(v *eval.Value) bool { return v.Kind == eval.List }
	isObject := func(v *eval.Value) bool { return v.Kind == eval.Object || v.Kind == eval.Instance }
	alternatives := static.Present().Alternatives()
	switch lists := slices.ContainsFunc(alternatives, isList); {
	case !slices.ContainsFunc(alternatives, func(v *eval.Value) bool { return !isList(v) }):
		return v.Elements()
	case !lists && slices.ContainsFunc(alternatives, isObject):
		return v
	}
	return s.Either(s.Line, v, v.Elements())
}

// mapping returns the id of an entity's columns for a mode. It belongs to the unit's file, so no other need
// be linked for it.
func (s Statement) mapping(e *orm.Entity, mode fact.Mode) string {
	id := s.Unit.Out.Key + " " + string(mode) + " " + e.Name + " " + e.Primary.Table
	if !s.First(id) {
		return id
	}
	attributes := s.columns(e.Attributes, nil)
	if mode != fact.Read {
		attributes = append(attributes, s.foreignKeys(e)...)
		automatic := orm.SetOnUpdate | orm.Version | orm.SetOnInsert.If(mode == fact.Insert)
		for _, a := range e.With(automatic) {
			attributes = append(attributes, flow.Attribute{
				Path: s.path(nil, a), Table: a.Table, Column: a.Column.Name, Generated: true,
			})
		}
	}
	s.Set.Mappings = append(s.Set.Mappings, flow.Mapping{ID: id, Attributes: attributes})
	return id
}

func (s Statement) path(outer []flow.Step, a *orm.Attribute) []flow.Step {
	step := flow.Step{Name: a.Name}
	if s.Shape != nil {
		step.Shape = s.Shape(a)
	}
	return append(slices.Clip(outer), step)
}

func (s Statement) columns(attributes []*orm.Attribute, outer []flow.Step) (columns []flow.Attribute) {
	for _, a := range attributes {
		switch {
		case a.Name == "" || a.IsLink():
		case a.Kind == orm.Embedded:
			columns = append(columns, s.columns(a.Parts, s.path(outer, a))...)
		case a.Column.Name != "":
			columns = append(columns, flow.Attribute{Path: s.path(outer, a), Table: a.Table, Column: a.Column.Name})
		}
	}
	return columns
}

// foreignKeys returns the columns that take the key of a related object, as in owner.id.
func (s Statement) foreignKeys(e *orm.Entity) (columns []flow.Attribute) {
	for _, a := range e.Attributes {
		if !a.IsLink() {
			continue
		}
		path, relation := s.path(nil, a), s.resolved(a)
		if relation.InRow() && len(relation.Link.Far) == 1 && relation.Target != nil {
			for _, key := range relation.Target.With(orm.Key) {
				column := flow.Attribute{Path: s.path(path, key), Table: relation.Table, Column: relation.Link.Far[0]}
				columns = append(columns, column)
			}
		}
	}
	return columns
}

// Rows returns the list of the rows that the statement's SQL gives.
func (s Statement) Rows() flow.Value { return s.List(s.Line, s.RowObject(s.ID)) }

// Bind gives the statement's SQL its parameters, in order.
func (s Statement) Bind(parameters ...flow.Value) {
	for i, v := range parameters {
		s.Add(s.Placeholders(s.ID, false).Field(strconv.Itoa(i+1)), v, s.Line)
	}
}

// BindWritten gives the SQL the parameters that an expression lists or names.
func (s Statement) BindWritten(n ir.Node) {
	written := values.Bare(n)
	if definition := written.Definition(); definition.Has(ir.Const) && !isChanged(definition) {
		written = cmp.Or(values.Bare(definition.Get(ir.Value)), written)
	}
	switch {
	case written.Kind() == ir.Array && !slices.ContainsFunc(slices.Collect(written.Children()), isSpread):
		s.Bind(s.Items(s.Once(n))...)
	case written.Kind() == ir.Object:
		s.Merge(s.Placeholders(s.ID, false), s.Once(n), s.Line, "")
	case n.Exists() && written.Kind() != ir.Function:
		s.Add(s.Placeholders(s.ID, false), s.Unknown("the query's parameters", s.Line, s.Once(n)), s.Line)
	}
}

func isSpread(n ir.Node) bool { return n.Kind() == ir.Spread }

func isChanged(variable ir.Node) bool {
	for use := range variable.Uses() {
		if use.Role() == ir.Base {
			return true
		}
	}
	return false
}
