package typecheck

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
)

// target returns the type that the place of an expression asks for, or nil.
func (b *Binder) target(n ir.ID) *symbols.Type {
	parent := b.Parent(n)
	switch b.Kind(parent) {
	case ir.Var, ir.Field, ir.Cast:
		return b.file.Resolve(b.Child(parent, ir.TypeRef))
	case ir.Assign:
		if n != parent+1 {
			return b.TypeOf(parent + 1)
		}
	case ir.Cond:
		return b.target(parent)
	case ir.Yield:
		if choice := b.Enclosing(parent, ir.Switch); choice > b.root {
			return b.target(choice)
		}
	case ir.Array:
		return b.TypeOf(parent).Element()
	case ir.Lambda, ir.Return:
		return b.returnTarget(parent)
	case ir.Call, ir.New, ir.Delegate:
		if n >= b.Nodes[parent].Ref {
			return b.argumentTarget(parent, n)
		}
	}
	return nil
}

func (b *Binder) returnTarget(n ir.ID) *symbols.Type {
	for n != b.root && b.Kind(n) != ir.Lambda {
		n = b.Parent(n)
	}
	if n == b.root {
		return b.file.Resolve(b.Child(n, ir.TypeRef))
	}
	t := b.TypeOf(n)
	if function := t.Erasure().FunctionalMethod(); function != nil {
		return t.Member(function.Class, function.Result())
	}
	return nil
}

func (b *Binder) argumentTarget(call, n ir.ID) *symbols.Type {
	c := b.Callee(call)
	if c.Method == nil && b.isFunction(n) && (!c.Unresolved || c.Receiver.IsOpaque()) {
		return b.opaqueFrom(c, false)
	}
	i, _ := slices.BinarySearch(c.Args, n)
	parameter := c.parameter(i)
	s, result := b.signatureOf(call, c)
	if parameter.Mentions(s.IsOpen) {
		b.inferFromArguments(c, s, i)
	}
	if parameter.Mentions(s.IsOpen) {
		s.Unify(b.w, result, b.target(call), false)
	}
	return s.Apply(parameter)
}
