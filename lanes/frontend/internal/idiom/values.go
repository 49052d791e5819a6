package idiom

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// Dynamic is a value whose members and result are computed. Either may be nil.
type Dynamic struct {
	Get  func(e *eval.Evaluator, name string) *eval.Value
	Give func(e *eval.Evaluator, args *eval.Args) *eval.Value
}

// Member implements eval.Behaviour.
func (d Dynamic) Member(e *eval.Evaluator, name string) *eval.Value {
	if d.Get == nil {
		return nil
	}
	return d.Get(e, name)
}

// Call implements eval.Behaviour.
func (d Dynamic) Call(e *eval.Evaluator, args *eval.Args) *eval.Value {
	if d.Give == nil {
		return nil
	}
	return d.Give(e, args)
}

// Custom returns a value with a framework's own behaviour.
func Custom(behaviour eval.Behaviour) *eval.Value {
	return &eval.Value{Kind: eval.Custom, Behaviour: behaviour}
}

// Returning gives a function that returns v.
func Returning(v *eval.Value) *eval.Value {
	return Custom(Dynamic{Give: func(*eval.Evaluator, *eval.Args) *eval.Value { return v }})
}

// Record returns an object with one property.
func Record(name string, v *eval.Value) *eval.Value {
	return &eval.Value{Kind: eval.Object, Fields: []eval.Prop{eval.NewProp(name, v)}}
}

// Known reports whether a look-up found anything.
func Known(v *eval.Value) bool { return v != nil && v.Kind != eval.Unknown && !v.Absent() }

// Own returns a property that an object is known to have, or nil.
func Own(e *eval.Evaluator, object *eval.Value, name string) *eval.Value {
	if object.Kind == eval.Unknown || object.Kind == eval.External || object.Absent() {
		return nil
	}
	// A spread of something unknown would offer any name.
	found := Select(e.Member(object, name), func(v *eval.Value) bool {
		return Known(v) && (v.Kind != eval.External || v.Text != name)
	})
	if len(found) == 0 {
		return nil
	}
	return eval.OneOf(found...)
}

// Select returns the alternatives of v that keep accepts.
func Select(v *eval.Value, keep func(*eval.Value) bool) (kept []*eval.Value) {
	for _, alternative := range v.Alternatives() {
		if keep(alternative) {
			kept = append(kept, alternative)
		}
	}
	return kept
}

// Functions returns the alternatives of v that are the project's functions.
func Functions(v *eval.Value) []*eval.Value {
	return Select(v, func(v *eval.Value) bool { return v.Kind == eval.Function })
}

// Resolved calls v if it is a function, for options that take a value or a way to get one.
func Resolved(e *eval.Evaluator, v *eval.Value) *eval.Value {
	if v.Kind == eval.Function {
		return e.Call(v, nil)
	}
	return v
}

// Bound returns a function with its receiver set.
func Bound(fn, receiver *eval.Value) *eval.Value {
	if fn.Kind != eval.Function || fn.Node.Has(ir.Arrow) {
		return fn
	}
	bound := *fn
	bound.This = receiver
	return &bound
}

// Made returns the name of the function whose result or instance v is, if that
// function comes from one of the packages.
func Made(v *eval.Value, packages ...string) string {
	if v.Kind != eval.External || v.Args == nil || !slices.ContainsFunc(packages, v.From) {
		return ""
	}
	return strings.TrimSuffix(strings.TrimSuffix(v.Path, "()"), "#")
}

// Root returns the earliest call in the chain that reached a library's value, or nil.
func Root(v *eval.Value) (root *eval.Value) {
	for ; v != nil && v.Kind == eval.External; v = v.Base {
		if v.Args != nil {
			root = v
		}
	}
	return root
}

// State returns what may be assumed of a component's state that starts as v.
// Text is kept only if it is an address: an id or a filter soon changes, often
// through a template where no analysis sees it.
func State(v *eval.Value) *eval.Value {
	var values []*eval.Value
	for _, alternative := range v.Alternatives() {
		switch {
		case alternative.Kind == eval.Literal, alternative.Kind == eval.String && !strings.Contains(alternative.Text, "/"):
			alternative = eval.Anything
		case alternative.Kind == eval.Object:
			alternative = &eval.Value{Kind: eval.Custom, Behaviour: Mutable{alternative}, Open: alternative.Open}
		}
		values = append(values, alternative)
	}
	return eval.OneOf(values...)
}

// Mutable is an object that is part of a component's state.
type Mutable struct{ Initial *eval.Value }

// Member implements eval.Behaviour. A reference to the object is not told apart from the object.
func (m Mutable) Member(e *eval.Evaluator, name string) *eval.Value {
	member := e.Member(m.Initial, name)
	if member.Absent() && (name == "value" || name == "current") {
		return Custom(m)
	}
	return State(member)
}

// Call implements eval.Behaviour.
func (Mutable) Call(*eval.Evaluator, *eval.Args) *eval.Value { return nil }
