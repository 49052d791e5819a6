package model

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// target returns the type that the place of an expression asks for, or nil.
func (b *binder) target(n ir.ID) *Type {
	parent := b.Parent(n)
	switch b.Kind(parent) {
	case ir.Var, ir.Field, ir.Cast:
		return b.file.resolve(b.Child(parent, ir.TypeRef))
	case ir.Assign:
		if n != parent+1 {
			return b.typeOf(parent + 1)
		}
	case ir.Cond:
		return b.target(parent)
	case ir.Yield:
		if choice := b.Enclosing(parent, ir.Switch); choice > b.root {
			return b.target(choice)
		}
	case ir.Array:
		return b.typeOf(parent).Element()
	case ir.Lambda, ir.Return:
		return b.returnTarget(parent)
	case ir.Call, ir.New, ir.Delegate:
		if n >= b.Nodes[parent].Ref {
			return b.argumentTarget(parent, n)
		}
	}
	return nil
}

func (b *binder) returnTarget(n ir.ID) *Type {
	for n != b.root && b.Kind(n) != ir.Lambda {
		n = b.Parent(n)
	}
	if n == b.root {
		return b.file.resolve(b.Child(n, ir.TypeRef))
	}
	t := b.typeOf(n)
	if function := t.Erasure().functionalMethod(); function != nil {
		return t.Member(function.Class, function.Result())
	}
	return nil
}

func (b *binder) argumentTarget(call, n ir.ID) *Type {
	c := b.callee(call)
	if c.method == nil && b.isFunction(n) && (!c.unresolved || c.receiver.isOpaque()) {
		return b.opaqueFrom(c, false)
	}
	i, _ := slices.BinarySearch(c.args, n)
	parameter := c.parameter(i)
	s, result := b.signatureOf(call, c)
	if parameter.mentions(s.isOpen) {
		b.inferFromArguments(c, s, i)
	}
	if parameter.mentions(s.isOpen) {
		s.unify(b.w, result, b.target(call), false)
	}
	return s.apply(parameter)
}

// descriptor returns what a lambda of type t takes, and the method that it implements.
func (w *World) descriptor(t *Type) (parameters []*Type, function *Method) {
	if function = t.Erasure().functionalMethod(); function == nil {
		return nil, nil
	}
	for _, parameter := range function.resolve().parameters {
		parameters = append(parameters, t.Member(function.Class, parameter))
	}
	return parameters, function
}

// functionalMethod returns the method that a lambda of this interface implements.
func (c *Class) functionalMethod() (function *Method) {
	if c == nil || !c.Has(ir.Interface) {
		return nil
	}
	for _, t := range c.Ancestors() {
		for _, m := range t.Class.Methods() {
			switch {
			case m.flags&ir.Abstract == 0 || m.Name == "equals" || m.Name == "toString" || c.Implementation(m) != m:
			case c.IsLibrary():
				return m
			case function != nil && function.Name != m.Name && !m.IsLibrary():
				return nil
			case function == nil:
				function = m
			}
		}
	}
	return function
}
