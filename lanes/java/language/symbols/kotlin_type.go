package symbols

import (
	"cmp"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// kotlinPackages are those of the stubs that every Kotlin file imports.
var kotlinPackages = []string{"kotlin", "kotlin.collections", "kotlin.sequences", "kotlin.text"}

func (w *World) kotlinDefaultClass(name string) *Class {
	for _, pkg := range kotlinPackages {
		if c := w.StubClass(pkg, name); c != nil {
			return c
		}
	}
	return w.StubClass("java.lang", name)
}

// IsKotlin reports whether c is written in Kotlin.
func (c *Class) IsKotlin() bool { return c != nil && c.file != nil && c.file.ir.Kotlin }

// kotlinType gives arguments to the class that the TypeRef at n names. Kotlin's own names for
// Java's classes, such as Int and MutableList, are type aliases in the stubs.
func (f *File) kotlinType(named *Type, n ir.ID) *Type {
	node, t := &f.ir.Nodes[n], named
	if node.End > n+1 {
		t = &Type{Class: named.Class, Var: named.Var}
		for argument := range f.ir.Children(n) {
			t.Args = append(t.Args, f.Resolve(argument))
		}
	}
	switch {
	case node.Ref&ir.WithReceiver != 0 && t.Class.IsFunction():
		t.Class = f.w.StubClass("kotlin", "Receiver"+t.Class.Name)
	case t.Class.Named("kotlin.Array"):
		element := cmp.Or(t.Arg(0), f.w.Builtin.Object)
		t = element.withDims(element.Dims + 1)
	case t.Class.Named("kotlin.Nothing"):
		t = f.w.Builtin.Null // it fits every type, and adds nothing to a choice
	default:
		t = t.Unaliased()
	}
	return t.withDims(t.Dimensions() + int(node.Op))
}

// Unaliased returns what a type alias stands for, and any other type as it is.
func (t *Type) Unaliased() *Type {
	if t == nil || t.Class == nil || t.Class.flags&ir.Alias == 0 {
		return t
	}
	alias := t.Class
	alias.Touch()
	if alias.resolving {
		alias.w.Distrust()
		return alias.w.Builtin.Opaque
	}
	alias.resolving = true
	target := cmp.Or(alias.file.Resolve(alias.file.ir.Child(alias.node, ir.Extends)+1), alias.w.Builtin.Opaque)
	alias.resolving = false
	if t.Args == nil && target.IsGeneric() && target.Class != nil {
		return target.Class.plain.withDims(target.Dims)
	}
	return t.apply(target)
}

// IsFunction reports whether c is what a Kotlin function type compiles to.
func (c *Class) IsFunction() bool {
	return c != nil && c.file != nil && c.IsLibrary() && strings.HasPrefix(c.Qualified, "kotlin.") &&
		strings.Contains(c.Name, "Function")
}

// IsReceiverFunction reports whether c is a Kotlin function type with a receiver, as in "A.() -> B".
func (c *Class) IsReceiverFunction() bool {
	return c.IsFunction() && strings.HasPrefix(c.Name, "Receiver")
}

func isNullable(tree *ir.File, declaration ir.ID) bool {
	declared := tree.Child(declaration, ir.TypeRef)
	return declared != 0 && tree.Nodes[declared].Ref&ir.Nullable != 0
}

type inferredKey struct {
	file *File
	node ir.ID
}

// inferredResult returns the type of the expression that is a Kotlin function's body.
func (m *Method) inferredResult() *Type {
	if m.implied || m.flags&ir.Constructor != 0 {
		return m.property.Type()
	}
	return Memo(m.file.w, inferredKey{m.file, m.node}, func() *Type {
		return m.file.w.bodies.ResultOf(m.file, m.node)
	})
}

// ValueType is the type that Kotlin infers from a value, which is never a primitive.
func (w *World) ValueType(t *Type) *Type {
	if t.Primitive() == Void {
		return t
	}
	return w.Boxed(t)
}

// inferredType returns the type of a Kotlin property's value, delegate or getter.
func (f *Field) inferredType() *Type {
	return Memo(f.file.w, inferredKey{f.file, f.node}, func() *Type {
		value := f.file.Code(f.node).Value(f.node)
		if value == 0 {
			if getter := f.WrittenAccessor(false); getter != nil {
				return getter.Result()
			}
			return nil
		}
		t := f.file.w.bodies.TypeOf(f.file, value)
		if f.flags&ir.Delegated != 0 {
			return f.file.w.DelegatedType(t)
		}
		return f.file.w.ValueType(t)
	})
}

// DelegatedType returns the type of a property whose delegate has type t.
func (w *World) DelegatedType(t *Type) *Type {
	for _, m := range t.Erasure().MethodsNamed("getValue") {
		return t.Member(m.Class, m.Result())
	}
	return w.OpaqueCarrying(CarriedBy(t))
}
