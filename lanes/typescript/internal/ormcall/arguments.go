package ormcall

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

var objectsPerCall = fact.Cap{Most: 2000, Of: "objects in the arguments of one query"}

// Entries calls visit for each property of an argument that is an object, a
// list of objects or one of several. It returns the parts that are not known.
// An object known only by its type is read by that type, and callers may know more.
func (q Query) Entries(v *eval.Value, visit func(q Query, p eval.Prop)) (unknown []*eval.Value) {
	u := q.Unit()
	q.visited++
	if objectsPerCall.Exceeded(q.visited) {
		u.Exceed(objectsPerCall, q.Node().Line())
		return []*eval.Value{eval.Anything}
	}
	q = q.Maybe(v.Kind == eval.Union)
	for _, object := range q.Elements(v) {
		props, rest := u.Props(object)
		for _, part := range rest {
			described, ok := validatedProps(u, part)
			if !ok && q.style.Keys != nil {
				described, ok = q.style.Keys(q, part)
			}
			if ok {
				u.Need(part)
				props = append(props, described...)
			} else {
				unknown = append(unknown, part)
			}
		}
		for _, p := range props {
			if p.Node.Kind() == ir.Field {
				u.Need(p.Owner())
			}
			if p.Node.Exists() && slices.Contains(q.inside, p.Node) {
				continue // an argument that is built by recursion holds itself
			}
			if p.Name == "undefined" && isComputed(p) {
				continue // code tests such a key before it uses it
			}
			q.inside = append(q.inside, p.Node)
			visit(q.Maybe(p.Maybe).Doubting(q.doubtOf(p)), p)
			q.inside = q.inside[:len(q.inside)-1]
		}
	}
	return unknown
}

// Each is Entries for an argument about an entity: what is not known may be any of its columns.
func (q Query) Each(e *orm.Entity, v *eval.Value, mode fact.Mode, visit func(q Query, p eval.Prop)) {
	q.AnyColumn(e, mode, q.Entries(v, visit)...)
}

// Elements returns the elements of the lists that a value may be,
// and then the other things that it may be as one value.
func (q Query) Elements(v *eval.Value) (elements []*eval.Value) {
	var single []*eval.Value
	for _, alternative := range v.Alternatives() {
		if alternative.Kind == eval.List {
			elements = append(elements, q.Unit().Elements(alternative)...)
		} else {
			single = append(single, alternative)
		}
	}
	if single != nil {
		elements = append(elements, eval.OneOf(single...))
	}
	return elements
}

// Option returns a member of a call's argument, which is not known if the argument is not.
func (q Query) Option(args *eval.Value, name string) *eval.Value {
	u := q.Unit()
	var values []*eval.Value
	for _, v := range args.Alternatives() {
		option := u.Member(v, name)
		if v.Kind == eval.Instance {
			u.Need(v)
			if member, _ := u.Holder(v, name); !member.Exists() {
				option = eval.Undefined
			}
		}
		if v.Kind == eval.Literal {
			option = eval.Undefined
		}
		values = append(values, option)
	}
	return eval.OneOf(values...)
}

// Text returns the first constant string that a value may be, or nothing.
func Text(v *eval.Value) string { return append(v.Constants(), "")[0] }

// On reports whether an option is true in every case.
func On(v *eval.Value) bool { return v.Kind == eval.Literal && v.Text == "true" }

// IsTyped reports whether only a type or a schema says that an object has the property.
func IsTyped(p eval.Prop) bool { return !p.Node.Exists() || p.Node.Kind() == ir.Field }

// Off reports whether an option is switched off or left out.
func Off(v *eval.Value) bool { return v.Absent() || v.Kind == eval.Literal && v.Text == "false" }

// Switched reads a property that is true, false or an argument of its own. It returns the query
// for the cases in which the property is on, and its value then, which is nil if it never is.
func (q Query) Switched(p eval.Prop) (Query, *eval.Value) {
	var on []*eval.Value
	for _, v := range q.Unit().Value(p).Alternatives() {
		switch {
		case Off(v):
			q = q.Maybe(true)
		case v.Kind == eval.Object, v.Kind == eval.List, v.Kind == eval.Literal,
			v.Kind == eval.External && v.Package != eval.Global:
			on = append(on, v)
		default: // a flag that run time sets
			q, on = q.Maybe(true), append(on, eval.Undefined)
		}
	}
	if on == nil {
		return q, nil
	}
	return q, eval.OneOf(on...)
}
