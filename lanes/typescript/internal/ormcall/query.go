package ormcall

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A Style says how one library treats its arguments.
type Style struct {
	// Sharing names the statements that load whole entities, and completes Deferred relations.
	orm.Sharing
	// EntityOf returns the entity that a class declares, if the library has such classes.
	EntityOf func(class ir.Node) *orm.Entity
	// Groups are the keys of a filter that hold more conditions on the same entity, such as AND.
	Groups []string
	// Condition sees each key of a filter first, and reports whether it has dealt with it. The attribute may be nil.
	Condition func(q Query, e *orm.Entity, a *orm.Attribute, p eval.Prop) bool
	// Value sees each value that is compared with a column or stored in one.
	Value func(q Query, a *orm.Attribute, p eval.Prop)
	// Doubt says why an entity may have a name that was not found among its attributes.
	Doubt func(e *orm.Entity, name string) string
	// Keys returns the properties of an argument that only a type of the library describes, such as Insertable<User>.
	Keys func(q Query, v *eval.Value) (props []eval.Prop, ok bool)
	// SkipsUndefined says that a key whose value is undefined is not looked at.
	SkipsUndefined bool
	// WholeTables says that an entity always has all the columns of its table.
	WholeTables bool
}

// A Query gathers what one call touches.
type Query struct {
	orm.Plan
	*call
	// doubt says why a name that is missing here is not a certain fault.
	doubt string
	// tolerant is set where the library ignores the names that it does not know.
	tolerant bool
}

type call struct {
	builder statement.Builder
	style   *Style
	// inside lists the properties whose values are being read, and visited counts the objects so far.
	inside  []ir.Node
	visited int
	// supplied lists the columns that get a value which no argument of the call holds.
	supplied []fact.ColumnName
}

// New starts the query of a statement.
func New(b statement.Builder, style *Style, rule string) Query {
	return Query{Plan: style.NewPlan(rule), call: &call{builder: b, style: style}}
}

// SharedID returns the id of the statement for an operation on a whole entity, given the entity's symbol.
func SharedID(symbol, operation string) string {
	return fact.StatementPrefix + strings.TrimPrefix(symbol, fact.SymbolPrefix) + ":" + operation + " entity"
}

// Unit returns the unit that links the call.
func (q Query) Unit() *script.Unit { return q.builder.Unit }

// Node returns the call.
func (q Query) Node() ir.Node { return q.builder.Call }

// Emit adds the statement under a name such as "user.findMany".
func (q Query) Emit(name string) {
	q.builder.Name = name
	q.Fill(&q.builder.Statement)
	q.builder.Emit()
	for _, edge := range q.Runs(q.builder.ID) {
		q.Unit().Edge(edge)
	}
}

// Combine says that the statement's SQL holds clauses that may never run together, if the condition holds.
func (q Query) Combine(condition bool) { q.builder.Combined = q.builder.Combined || condition }

// Certainly gives the statement's SQL without its conditional parts.
func (q Query) Certainly(sql ...string) { q.builder.Certain = append(q.builder.Certain, sql...) }

// Trial returns a new query for the same call, which adds no gap and is not to be emitted.
func (q Query) Trial() Query {
	return New(statement.Builder{Unit: q.Unit(), Call: q.Node(), Trial: true}, q.style, "")
}

// Maybe returns the query for what happens only in some cases, if the condition holds.
func (q Query) Maybe(condition bool) Query {
	q.Plan = q.Plan.Maybe(condition)
	return q
}

// Rule returns the query with another rule.
func (q Query) Rule(rule string) Query {
	q.Plan = q.At(fact.Exact, rule)
	return q
}

// Whole returns the query for columns that the code does not name.
func (q Query) Whole() Query {
	q.Plan = q.Plan.Whole()
	return q
}

// Doubting returns the query whose faults are uncertain, if there is a reason.
func (q Query) Doubting(reason string) Query {
	q.doubt = cmp.Or(q.doubt, reason)
	return q
}

// IsDoubted reports whether what is being read may not be in the argument at all.
func (q Query) IsDoubted() bool { return q.doubt != "" }

// Tolerant returns the query for an argument whose unknown keys the library drops in silence.
func (q Query) Tolerant() Query {
	q.tolerant = true
	return q
}

// OneOfSeveral returns the query of a call that may be on another entity instead, if the condition holds.
func (q Query) OneOfSeveral(condition bool) Query {
	if !condition {
		return q
	}
	return q.Maybe(true).Doubting("the call may be on another model")
}

// Gap says that part of the call could not be followed. Callers may know the value.
func (q Query) Gap(v *eval.Value, reason string) {
	if !q.builder.Trial {
		q.Unit().Need(v)
		q.Unit().Gap(fact.GapStatement, q.Node(), statement.Spelling(q.Node()), reason)
	}
}

// AnyColumn records that any column of the entity may be meant by values that could not be followed.
func (q Query) AnyColumn(e *orm.Entity, mode fact.Mode, unknown ...*eval.Value) {
	for _, v := range unknown {
		q.Gap(v, "an argument could not be followed, so any column of the model may be meant")
	}
	switch guess := q.Maybe(true).Rule("unfollowed-argument").Whole(); {
	case len(unknown) == 0:
	case q.style.WholeTables:
		guess.Touch(mode, e.Primary.Table, fact.AllColumns)
	default:
		guess.Columns(mode, q.Stored(e, mode)...)
	}
}

// Stored returns the attributes that are columns of the entity's own row, and that the mode can touch.
func (q Query) Stored(e *orm.Entity, mode fact.Mode) (stored []*orm.Attribute) {
	for _, a := range e.Without(excluded[mode]) {
		if a = q.Resolved(a); a.Formula == "" && (!a.IsLink() || a.InRow()) {
			stored = append(stored, a)
		}
	}
	return stored
}

var excluded = map[fact.Mode]orm.Traits{fact.Insert: orm.NoInsert, fact.Write: orm.NoUpdate | orm.Key}

// Resolved returns a relation with its target and link, and any other attribute as it is.
func (q Query) Resolved(a *orm.Attribute) *orm.Attribute {
	if a.Is(orm.Deferred) {
		return q.style.Resolve(a)
	}
	return a
}

// Attribute returns the entity's attribute of that name, which is dotted inside an embedded one, or nil.
func (q Query) Attribute(e *orm.Entity, name string) *orm.Attribute {
	first, rest, dotted := strings.Cut(name, ".")
	found := q.Root(e).Child(first).Attributes
	switch {
	case first == "" || found == nil:
		return nil
	case dotted && found[0].Kind == orm.Embedded:
		return q.Attribute(Parts(e, found[0].Name, found[0].Parts), rest)
	}
	return found[0]
}

// Parts returns an entity that stands for a named group of e's attributes, so that the readers can look inside it.
func Parts(e *orm.Entity, name string, parts []*orm.Attribute) *orm.Entity {
	return &orm.Entity{Name: e.Name + "." + name, Primary: e.Primary, Attributes: parts, Open: e.Open, Source: e.Source}
}

// Follow joins a relation and returns the entity at its other end, which is nil if that is not known.
func (q Query) Follow(a *orm.Attribute) *orm.Entity {
	if a = q.Resolved(a); a.Target == nil {
		q.Gap(eval.Anything, "the entity at the other end of "+a.Name+" is not known")
		return nil
	}
	q.Rule("relation").Whole().From(a.Target)
	q.Rule("relation").Join(a.Path())
	return a.Target
}

// Link writes the columns that tie a relation's two ends: a row of its join table, or else a foreign
// key, in the mode of whichever row holds it.
func (q Query) Link(a *orm.Attribute, own, other fact.Mode) {
	mode := other
	switch {
	case a.OwnsTable():
		mode = fact.Insert
	case a.InRow():
		mode = own
	}
	q.Touch(mode, a.Table, slices.Concat(a.Link.Near, a.Link.Far)...)
}
