package typecheck

import (
	"cmp"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
)

// Bodies implements symbols.Bodies.
type Bodies struct{}

// Fold implements symbols.Bodies.
func (Bodies) Fold(f *symbols.File, n ir.ID) symbols.Value { return Fold(f, n) }

// TypeOf implements symbols.Bodies.
func (Bodies) TypeOf(f *symbols.File, n ir.ID) *symbols.Type { return At(f, n).TypeOf(n) }

// ResultOf implements symbols.Bodies.
func (Bodies) ResultOf(f *symbols.File, n ir.ID) *symbols.Type { return At(f, n).resultsType(n) }

// FieldAt returns the field or enum constant that the Name or Select at n means, or nil.
func (b *Binder) FieldAt(n ir.ID) *symbols.Field { return b.meaning(n).field }

// IsTypeName reports whether the expression at n names a class, and not a value.
func (b *Binder) IsTypeName(n ir.ID) bool { return b.meaning(n).role == roleType }

// CallsImplicitly reports whether a Kotlin name, assignment or operator calls an accessor or a function.
func (b *Binder) CallsImplicitly(n ir.ID) bool { return b.meaning(n).callee != nil }

// Self returns the class whose instance a "this" is: the This or Super at n, or else the one that n implies.
// For Kotlin's "this", see ImplicitReceiver.
func (b *Binder) Self(n ir.ID) *symbols.Class {
	switch b.Kind(n) {
	case ir.This, ir.Super:
		return cmp.Or(b.enclosingNamed(b.Text(n)), b.class)
	case ir.Call:
		return b.Callee(n).Receiver.Erasure()
	case ir.Name:
		c := b.class
		for c.Outer() != nil && !c.Extends(b.FieldAt(n).Class) {
			c = c.Outer()
		}
		return c
	}
	return b.class
}

// ImplicitReceiver returns what a written or implied "this" at n means in Kotlin, or nil. A member extension
// has two: the instance of its class, and the object that it extends.
func (b *Binder) ImplicitReceiver(n ir.ID, extended bool) *Receiver {
	if kind := b.Kind(n); kind == ir.Call || kind == ir.MethodRef {
		b.Callee(n)
	} else if kind != ir.Delegate {
		b.meaning(n)
	}
	switch k := b.meanings[n-b.root].kotlin; {
	case k == nil:
		return nil
	case extended:
		return k.extension
	default:
		return k.dispatch
	}
}
