package symbols

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// The primitive types, the numeric ones from narrow to wide.
const (
	Boolean uint8 = iota + 1
	Byte
	Short
	Char
	Int
	Long
	Float
	Double
	Void
)

var (
	primitiveNames = [...]string{"", "boolean", "byte", "short", "char", "int", "long", "float", "double", "void"}
	boxNames       = [...]string{
		"", "Boolean", "Byte", "Short", "Character", "Integer", "Long", "Float", "Double", "Void",
	}
)

// Builtins are the types that the language itself speaks of.
type Builtins struct {
	primitives     map[string]*Type
	Primitive      [len(primitiveNames)]*Type
	box            [len(boxNames)]*Type
	Object, String *Type
	Null           *Type
	// opaque is the opaque type into which nothing of the project went.
	Opaque *Type
}

func newBuiltins(w *World) Builtins {
	b := Builtins{
		primitives: map[string]*Type{}, Null: &w.namedClass("null").plain, Opaque: &w.namedClass(opaqueName).plain,
		Object: &w.StubClass("java.lang", "Object").plain, String: &w.StubClass("java.lang", "String").plain,
	}
	for code := Boolean; code <= Void; code++ {
		c := w.namedClass(primitiveNames[code])
		c.primitive = code
		b.primitives[c.Name], b.Primitive[code] = &c.plain, &c.plain
		b.box[code] = &w.StubClass("java.lang", boxNames[code]).plain
	}
	return b
}

// Primitive returns the primitive type that t is, or zero.
func (t *Type) Primitive() uint8 {
	if t == nil || t.Class == nil || t.Dims > 0 {
		return 0
	}
	return t.Class.primitive
}

// Boxed returns the class that wraps a primitive type, and any other type as it is.
func (w *World) Boxed(t *Type) *Type {
	if code := t.Primitive(); code != 0 {
		return w.Builtin.box[code]
	}
	return t
}

// Unboxed returns the primitive that t is or wraps, or zero.
func (w *World) Unboxed(t *Type) uint8 {
	if code := t.Primitive(); code != 0 || t == nil {
		return code
	}
	return uint8(max(0, slices.Index(w.Builtin.box[:], &t.Erasure().orObject(w).plain)))
}

func (c *Class) orObject(w *World) *Class {
	if c == nil {
		return w.Builtin.Object.Class
	}
	return c
}

// A Fit says whether a value can be of a type. Library hierarchies are mostly unknown, hence maybe.
type Fit uint8

const (
	No Fit = iota
	Maybe
	Yes
)

// FitIf returns Yes or No.
func FitIf(condition bool) Fit {
	if condition {
		return Yes
	}
	return No
}

func widens(from, to uint8) bool {
	return from == to || (from > Boolean && from < to && to != Char && to != Void)
}

// Converts reports whether a value of type from can be passed as a to, by erasure.
func (w *World) Converts(from, to *Type, boxing bool) Fit {
	switch source, target := from.Primitive(), to.Primitive(); {
	case from == nil || from.IsOpaque():
		return w.unknownFits(from, to)
	case from == w.Builtin.Null:
		return FitIf(target == 0)
	case source != 0 && target != 0:
		return FitIf(widens(source, target))
	case (source != 0 || target != 0) && !boxing:
		return No
	case target != 0:
		return FitIf(w.Unboxed(from) != 0 && widens(w.Unboxed(from), target))
	}
	return w.IsSubtype(w.Boxed(from), to)
}

func (w *World) unknownFits(from, to *Type) Fit {
	switch c := to.withDims(0).Erasure(); {
	case c == nil || (c == w.Builtin.Object.Class && to.Dims == 0):
		return Yes
	case from.IsOpaque() && from.Args == nil && !c.IsLibrary():
		return No
	}
	return Maybe
}

// IsSubtype compares two reference types by erasure.
func (w *World) IsSubtype(from, to *Type) Fit {
	target := to.withDims(0).Erasure()
	switch {
	case to == nil:
		return Yes
	case from.Dims < to.Dims:
		return No
	case from.Dims > to.Dims:
		return FitIf(target.Named("java.lang.Object", "java.io.Serializable", "java.lang.Cloneable"))
	}
	from = from.withDims(0)
	switch {
	case from.Primitive() != 0 || target.primitive != 0:
		return FitIf(from.Class == target)
	case target == w.Builtin.Object.Class:
		return Yes
	}
	if _, found := from.find(target.same); found != nil {
		return Yes
	}
	if !target.IsLibrary() || target.flags&ir.Final != 0 {
		return No
	}
	if _, unsure := from.find(func(c *Class) bool { return c.mayExtend(target, from.Erasure()) }); unsure == nil {
		return No
	}
	return Maybe
}

// mayExtend reports whether target could be among the supertypes that no stub lists for c,
// an ancestor of sub.
func (c *Class) mayExtend(target, sub *Class) bool {
	switch {
	case !c.IsLibrary() || c.flags&ir.Final != 0 || c == c.w.Builtin.Object.Class:
		return false
	case c.IsJDK():
		return (target.IsJDK() || target.packages != nil) &&
			(c.file == nil || (target.file == nil && len(c.Methods()) > 0))
	case !sub.IsLibrary() && target.IsJDK() && len(target.Methods()) > 0:
		// The project's class would have to implement all those methods itself.
		return slices.ContainsFunc(sub.Ancestors(), func(t *Type) bool { return t.Class.Superclass().Erasure() == c })
	}
	return true
}

// IsJDK reports whether c is in one of the java.* packages.
func (c *Class) IsJDK() bool { return c != nil && strings.HasPrefix(c.Qualified, "java.") }

// CommonType returns a type that holds the values of both a and b.
func (w *World) CommonType(a, b *Type) *Type {
	switch {
	case a == nil || a == w.Builtin.Null || a.IsOpaque():
		if b == w.Builtin.Null {
			return a
		}
		return b
	case b == nil || b == w.Builtin.Null || b.IsOpaque():
		return a
	case a.Primitive() != 0 || b.Primitive() != 0:
		if x, y := w.Unboxed(a), w.Unboxed(b); x != 0 && y != 0 {
			return w.Builtin.Primitive[max(x, y)]
		}
	}
	a, b = w.Boxed(a), w.Boxed(b)
	if a.Class == b.Class && a.Arg(0) == nil && b.Arg(0) != nil {
		return b
	}
	if w.IsSubtype(b, a) == Yes {
		return a
	}
	if w.IsSubtype(a, b) == Yes {
		return b
	}
	if from, found := a.find(func(c *Class) bool { return b.AsClass(c) != nil }); found != nil {
		return from.view(found)
	}
	unstubbed := func(c *Class) bool { return c.file == nil }
	_, x := a.find(unstubbed)
	if _, y := b.find(unstubbed); x != nil || y != nil {
		return nil
	}
	return w.Builtin.Object
}

// Related reports whether two type arguments can be the same. Either may be a wildcard's bound.
func (w *World) Related(a, b *Type) bool {
	isOpen := func(t *Type) bool { return t == nil || t.IsOpaque() || t == w.Builtin.Null || t.Var != nil }
	return isOpen(a) || isOpen(b) || w.IsSubtype(a, b) != No || w.IsSubtype(b, a) != No
}
