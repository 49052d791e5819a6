package ormcall

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// Filter reads conditions, an order, or any other object whose keys are attributes to look at.
func (q Query) Filter(e *orm.Entity, v *eval.Value) {
	q.Each(e, v, fact.Read, func(q Query, p eval.Prop) {
		a := q.Attribute(e, p.Name)
		if q.style.Condition != nil && q.style.Condition(q, e, a, p) {
			return
		}
		switch {
		case a == nil && slices.Contains(q.style.Groups, p.Name):
			q.Filter(e, q.Unit().Value(p))
		case a == nil:
			q.LacksKey(e, "field", p)
		case a.Kind == orm.Embedded:
			q.Filter(Parts(e, a.Name, a.Parts), q.Unit().Value(p))
		case !a.IsLink():
			q.Use(a.Path())
			q.value(a, p)
		case !IsUndefined(q.Unit().Value(p)):
			if to := q.Follow(a); to != nil {
				q.Filter(to, q.Unit().Value(p))
			}
		}
	})
}

func (q Query) value(a *orm.Attribute, p eval.Prop) {
	if q.style.Value != nil {
		q.style.Value(q, a, p)
	}
}

// Names touches the attributes that a string or a list of strings names.
func (q Query) Names(e *orm.Entity, v *eval.Value, mode fact.Mode) {
	unknown := q.Spelled(v, func(q Query, name string) {
		switch a := q.Attribute(e, name); {
		case a == nil:
			q.Lacks(e, "field", name)
		case mode == fact.Read:
			q.Use(a.Path())
		default:
			q.Columns(mode, a)
		}
	})
	q.AnyColumn(e, mode, unknown...)
}

// A Selector gives meaning to the keys of a selection that are not columns. The attribute is
// a relation, or nil for a key that the entity lacks. The value is nil if the key is switched off.
type Selector func(q Query, e *orm.Entity, a *orm.Attribute, p eval.Prop, value *eval.Value)

// Flags reads a selection such as { id: true, posts: { … } }.
func (q Query) Flags(e *orm.Entity, v *eval.Value, other Selector) {
	q.Each(e, v, fact.Read, func(q Query, p eval.Prop) {
		q, value := q.Switched(p)
		switch a := q.Attribute(e, p.Name); {
		case a == nil || a.IsLink():
			other(q, e, a, p, value)
		case value == nil:
		case a.Kind == orm.Embedded && value.Kind == eval.Object:
			q.Flags(Parts(e, a.Name, a.Parts), value, other)
		default:
			q.Use(a.Path())
		}
	})
}

// Values writes the columns that an object gives values to, and those that the library sets itself.
// Related sees each relation among its keys.
func (q Query) Values(e *orm.Entity, v *eval.Value, mode fact.Mode, related func(Query, *orm.Attribute, eval.Prop)) {
	q.Stamp(e, mode)
	q.Given(e, v, mode, related)
}

// Stamp inserts or updates a row, with only the columns that the library sets itself.
func (q Query) Stamp(e *orm.Entity, mode fact.Mode) {
	q.Touch(mode, e.Primary.Table)
	automatic := orm.SetOnUpdate | orm.SetOnInsert.If(mode == fact.Insert)
	q.Rule("automatic-column").Whole().Columns(mode, e.With(automatic)...)
}

// Given is Values without Stamp.
func (q Query) Given(e *orm.Entity, v *eval.Value, mode fact.Mode, related func(Query, *orm.Attribute, eval.Prop)) {
	q.Rule("value").values(e, v, mode, related)
}

func (q Query) values(e *orm.Entity, v *eval.Value, mode fact.Mode, related func(Query, *orm.Attribute, eval.Prop)) {
	q.Each(e, v, mode, func(q Query, p eval.Prop) {
		a, isRow := q.Attribute(e, p.Name), q.IsRow(p.Owner())
		if isRow {
			q = q.Maybe(true).Rule("whole-entity").Whole()
		}
		switch {
		case a == nil && !isRow:
			q.LacksKey(e, "field", p)
		case a == nil || a.Is(excluded[mode]&^orm.Key.If(!isRow)):
		case a.IsLink():
			related(q, a, p)
		case a.Kind == orm.Embedded && isRow:
			q.Columns(mode, q.Stored(Parts(e, a.Name, a.Parts), mode)...)
		case a.Kind == orm.Embedded:
			q.values(Parts(e, a.Name, a.Parts), q.Unit().Value(p), mode, related)
		default:
			q.Columns(mode, a)
			q.value(a, p)
		}
	})
}

// IsRow reports whether a value is an instance of an entity's class, which may have any of its attributes set.
func (q Query) IsRow(v *eval.Value) bool {
	return v.Kind == eval.Instance && q.style.EntityOf != nil && q.style.EntityOf(v.Node) != nil
}
