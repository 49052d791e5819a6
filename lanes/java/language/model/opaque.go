package model

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// An opaque type is what a library returns when no stub says what. Its arguments are the
// project's types that went into the call, nil for an unknown one: a library cannot name the
// project's classes, so those are the only ones that can come out.
const opaqueName = "?"

func (t *Type) isOpaque() bool { return t != nil && t.Class != nil && t.Class.Name == opaqueName }

// Carried returns the project's types that a value from a library with no stub may be of; nil for any other type.
func (t *Type) Carried() []*Type {
	if !t.isOpaque() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(t.Args), func(carried *Type) bool { return carried == nil })
}

// opaqueFrom returns the type of what the library's callee can give, to its caller or to a lambda.
func (b *binder) opaqueFrom(c *callee, withFunctions bool) *Type {
	carried := carriedBy(c.receiver)
	for _, arg := range c.args {
		switch {
		case !b.isFunction(arg):
			carried = carry(carried, b.shallowType(arg))
		case withFunctions:
			_, result := b.functionSignature(arg)
			if result != nil || b.Kind(arg) == ir.Lambda && len(b.Results(arg)) > 0 {
				carried = carry(carried, result)
			}
		}
	}
	return b.w.opaqueCarrying(carried)
}

func (w *World) opaqueCarrying(carried []*Type) *Type {
	if carried == nil {
		return w.builtin.opaque
	}
	return &Type{Class: w.builtin.opaque.Class, Args: carried}
}

// carriedBy returns the project's types that a library's method can get from its receiver.
func carriedBy(receiver *Type) (carried []*Type) {
	if class := receiver.Erasure(); !class.IsLibrary() {
		for _, ancestor := range class.Ancestors() {
			if ancestor.Class.IsLibrary() {
				carried = carry(carried, receiver.AsClass(ancestor.Class))
			}
		}
	} else if receiver != nil {
		carried = carry(carried, receiver)
	}
	return carried
}

func carry(carried []*Type, t *Type) []*Type {
	const maxCarried = 8
	own := t
	if t != nil && len(carried) < maxCarried {
		for _, arg := range t.Args {
			if arg != nil || t.isOpaque() {
				carried = carry(carried, arg)
			}
		}
		class := t.withDims(0).Erasure()
		if class.IsLibrary() {
			return carried
		}
		own = &class.plain
	} else if t != nil {
		own = nil
	}
	if slices.Contains(carried, own) {
		return carried
	}
	return append(carried, own)
}

// mayHave reports whether a value of the opaque type t can be a project's object with that method.
func (t *Type) mayHave(method string) bool {
	return slices.ContainsFunc(t.Args, func(carried *Type) bool {
		return carried == nil || slices.ContainsFunc(carried.Class.MethodsNamed(method), func(m *Method) bool { return !m.IsLibrary() && !m.implied })
	})
}
