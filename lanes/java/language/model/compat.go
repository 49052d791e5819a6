package model

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// The primitive types, the numeric ones from narrow to wide.
const (
	primBoolean uint8 = iota + 1
	primByte
	primShort
	primChar
	primInt
	primLong
	primFloat
	primDouble
	primVoid
)

var (
	primitiveNames = [...]string{"", "boolean", "byte", "short", "char", "int", "long", "float", "double", "void"}
	boxNames       = [...]string{"", "Boolean", "Byte", "Short", "Character", "Integer", "Long", "Float", "Double", "Void"}
)

type builtins struct {
	primitives   map[string]*Type
	primitive    [len(primitiveNames)]*Type
	box          [len(boxNames)]*Type
	object, text *Type
	null         *Type
	// opaque is the opaque type into which nothing of the project went.
	opaque *Type
}

func newBuiltins(w *World) builtins {
	b := builtins{
		primitives: map[string]*Type{}, null: &w.namedClass("null").plain, opaque: &w.namedClass(opaqueName).plain,
		object: &w.stubClass("java.lang", "Object").plain, text: &w.stubClass("java.lang", "String").plain,
	}
	for code := primBoolean; code <= primVoid; code++ {
		c := w.namedClass(primitiveNames[code])
		c.primitive = code
		b.primitives[c.Name], b.primitive[code], b.box[code] = &c.plain, &c.plain, &w.stubClass("java.lang", boxNames[code]).plain
	}
	return b
}

func (t *Type) primitive() uint8 {
	if t == nil || t.Class == nil || t.Dims > 0 {
		return 0
	}
	return t.Class.primitive
}

func (w *World) boxed(t *Type) *Type {
	if code := t.primitive(); code != 0 {
		return w.builtin.box[code]
	}
	return t
}

// unboxed returns the primitive that t is or wraps, or zero.
func (w *World) unboxed(t *Type) uint8 {
	if code := t.primitive(); code != 0 || t == nil {
		return code
	}
	return uint8(max(0, slices.Index(w.builtin.box[:], &t.Erasure().orObject(w).plain)))
}

func (c *Class) orObject(w *World) *Class {
	if c == nil {
		return w.builtin.object.Class
	}
	return c
}

// A fit says whether a value can be of a type. Library hierarchies are mostly unknown, hence maybe.
type fit uint8

const (
	no fit = iota
	maybe
	yes
)

func fitIf(condition bool) fit {
	if condition {
		return yes
	}
	return no
}

func widens(from, to uint8) bool {
	return from == to || (from > primBoolean && from < to && to != primChar && to != primVoid)
}

// converts reports whether a value of type from can be passed as a to, by erasure.
func (w *World) converts(from, to *Type, boxing bool) fit {
	switch source, target := from.primitive(), to.primitive(); {
	case from == nil || from.isOpaque():
		return w.unknownFits(from, to)
	case from == w.builtin.null:
		return fitIf(target == 0)
	case source != 0 && target != 0:
		return fitIf(widens(source, target))
	case (source != 0 || target != 0) && !boxing:
		return no
	case target != 0:
		return fitIf(w.unboxed(from) != 0 && widens(w.unboxed(from), target))
	}
	return w.isSubtype(w.boxed(from), to)
}

func (w *World) unknownFits(from, to *Type) fit {
	switch c := to.withDims(0).Erasure(); {
	case c == nil || (c == w.builtin.object.Class && to.Dims == 0):
		return yes
	case from.isOpaque() && from.Args == nil && !c.IsLibrary():
		return no
	}
	return maybe
}

func (w *World) isSubtype(from, to *Type) fit {
	target := to.withDims(0).Erasure()
	switch {
	case to == nil:
		return yes
	case from.Dims < to.Dims:
		return no
	case from.Dims > to.Dims:
		return fitIf(target.Named("java.lang.Object", "java.io.Serializable", "java.lang.Cloneable"))
	}
	from = from.withDims(0)
	switch {
	case from.primitive() != 0 || target.primitive != 0:
		return fitIf(from.Class == target)
	case target == w.builtin.object.Class:
		return yes
	}
	if _, found := from.find(target.same); found != nil {
		return yes
	}
	if !target.IsLibrary() || target.flags&ir.Final != 0 {
		return no
	}
	if _, unsure := from.find(func(c *Class) bool { return c.mayExtend(target, from.Erasure()) }); unsure == nil {
		return no
	}
	return maybe
}

// mayExtend reports whether target could be among the supertypes that no stub lists for c,
// an ancestor of sub.
func (c *Class) mayExtend(target, sub *Class) bool {
	switch {
	case !c.IsLibrary() || c.flags&ir.Final != 0 || c == c.w.builtin.object.Class:
		return false
	case c.IsJDK():
		return (target.IsJDK() || target.packages != nil) && (c.file == nil || (target.file == nil && len(c.Methods()) > 0))
	case !sub.IsLibrary() && target.IsJDK() && len(target.Methods()) > 0:
		// The project's class would have to implement all those methods itself.
		return slices.ContainsFunc(sub.Ancestors(), func(t *Type) bool { return t.Class.Superclass().Erasure() == c })
	}
	return true
}

// IsJDK reports whether c is in one of the java.* packages.
func (c *Class) IsJDK() bool { return c != nil && strings.HasPrefix(c.Qualified, "java.") }

// commonType returns a type that holds the values of both a and b.
func (w *World) commonType(a, b *Type) *Type {
	switch {
	case a == nil || a == w.builtin.null || a.isOpaque():
		if b == w.builtin.null {
			return a
		}
		return b
	case b == nil || b == w.builtin.null || b.isOpaque():
		return a
	case a.primitive() != 0 || b.primitive() != 0:
		if x, y := w.unboxed(a), w.unboxed(b); x != 0 && y != 0 {
			return w.builtin.primitive[max(x, y)]
		}
	}
	a, b = w.boxed(a), w.boxed(b)
	if a.Class == b.Class && a.Arg(0) == nil && b.Arg(0) != nil {
		return b
	}
	if w.isSubtype(b, a) == yes {
		return a
	}
	if w.isSubtype(a, b) == yes {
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
	return w.builtin.object
}
