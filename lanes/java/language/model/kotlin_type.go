package model

import (
	"cmp"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// kotlinPackages are those of the stubs that every Kotlin file imports.
var kotlinPackages = []string{"kotlin", "kotlin.collections", "kotlin.sequences", "kotlin.text"}

func (w *World) kotlinDefaultClass(name string) *Class {
	for _, pkg := range kotlinPackages {
		if c := w.stubClass(pkg, name); c != nil {
			return c
		}
	}
	return w.stubClass("java.lang", name)
}

func (c *Class) isKotlin() bool { return c != nil && c.file != nil && c.file.ir.Kotlin }

// kotlinType gives arguments to the class that the TypeRef at n names. Kotlin's own names for
// Java's classes, such as Int and MutableList, are type aliases in the stubs.
func (f *File) kotlinType(named *Type, n ir.ID) *Type {
	node, t := &f.ir.Nodes[n], named
	if node.End > n+1 {
		t = &Type{Class: named.Class, Var: named.Var}
		for argument := range f.ir.Children(n) {
			t.Args = append(t.Args, f.resolve(argument))
		}
	}
	switch {
	case node.Ref&ir.WithReceiver != 0 && t.Class.isFunction():
		t.Class = f.w.stubClass("kotlin", "Receiver"+t.Class.Name)
	case t.Class.Named("kotlin.Array"):
		element := cmp.Or(t.Arg(0), f.w.builtin.object)
		t = element.withDims(element.Dims + 1)
	case t.Class.Named("kotlin.Nothing"):
		t = f.w.builtin.null // it fits every type, and adds nothing to a choice
	default:
		t = t.unaliased()
	}
	return t.withDims(t.dims() + int(node.Op))
}

// unaliased returns what a type alias stands for, and any other type as it is.
func (t *Type) unaliased() *Type {
	if t == nil || t.Class == nil || t.Class.flags&ir.Alias == 0 {
		return t
	}
	alias := t.Class
	alias.touch()
	if alias.resolving {
		alias.w.cyclic = true
		return alias.w.builtin.opaque
	}
	alias.resolving = true
	target := cmp.Or(alias.file.resolve(alias.file.ir.Child(alias.node, ir.Extends)+1), alias.w.builtin.opaque)
	alias.resolving = false
	if t.Args == nil && target.isGeneric() && target.Class != nil {
		return target.Class.plain.withDims(target.Dims)
	}
	return t.apply(target)
}

// isFunction reports whether c is what a Kotlin function type compiles to.
func (c *Class) isFunction() bool {
	return c != nil && c.file != nil && c.IsLibrary() && strings.HasPrefix(c.Qualified, "kotlin.") &&
		strings.Contains(c.Name, "Function")
}

func (c *Class) isReceiverFunction() bool {
	return c.isFunction() && strings.HasPrefix(c.Name, "Receiver")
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
		return m.file.binderAt(m.node).resultsType(m.node)
	})
}

// resultsType returns the type of all that a function or a lambda returns.
func (b *binder) resultsType(n ir.ID) *Type {
	results := b.Results(n)
	if len(results) == 0 {
		return b.w.builtin.primitive[primVoid]
	}
	common := b.w.builtin.null
	for _, value := range results {
		common = b.w.commonType(common, b.typeOf(value))
	}
	return b.w.valueType(common)
}

// valueType is the type that Kotlin infers from a value, which is never a primitive.
func (w *World) valueType(t *Type) *Type {
	if t.primitive() == primVoid {
		return t
	}
	return w.boxed(t)
}

// inferredType returns the type of a Kotlin property's value, delegate or getter.
func (f *Field) inferredType() *Type {
	return Memo(f.file.w, inferredKey{f.file, f.node}, func() *Type {
		value := f.file.code(f.node).Value(f.node)
		if value == 0 {
			if getter := f.writtenAccessor(false); getter != nil {
				return getter.Result()
			}
			return nil
		}
		t := f.file.binderAt(value).typeOf(value)
		if f.flags&ir.Delegated != 0 {
			return f.file.w.delegatedType(t)
		}
		return f.file.w.valueType(t)
	})
}

// delegatedType returns the type of a property whose delegate has type t.
func (w *World) delegatedType(t *Type) *Type {
	for _, m := range t.Erasure().MethodsNamed("getValue") {
		return t.Member(m.Class, m.Result())
	}
	return w.opaqueCarrying(carriedBy(t))
}

// elementType returns what a for loop gets from a value of type t.
func (w *World) elementType(t *Type) *Type {
	if element := t.Element(); element != nil {
		return w.boxed(element)
	}
	if entries := t.As("java.util.Map"); entries != nil {
		return &Type{Class: entries.Class.Nested("Entry"), Args: entries.Args}
	}
	if iterator := t.As("java.util.Iterator", "java.util.stream.Stream", "java.util.Enumeration"); iterator != nil {
		return iterator.Arg(0)
	}
	if t.Erasure().isOpen() {
		return w.opaqueCarrying(carriedBy(t))
	}
	return nil
}
