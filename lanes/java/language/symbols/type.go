package symbols

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// A Type is a class or a type variable, or an array of one. Nil is the unknown type.
// A wildcard reads as its bound. Types are shared, and must not be changed.
type Type struct {
	Class *Class // nil for a type variable
	Args  []*Type
	Var   *TypeVar
	Dims  int
}

// A TypeVar is a type parameter of a class or method.
type TypeVar struct {
	Name string

	file   *File
	node   ir.ID
	plain  Type
	bounds []*Type
}

func (f *File) typeVar(n ir.ID) *TypeVar {
	v := f.variables[n]
	if v == nil {
		v = &TypeVar{Name: f.ir.Text(n), file: f, node: n}
		v.plain.Var = v
		if f.variables == nil {
			f.variables = map[ir.ID]*TypeVar{}
		}
		f.variables[n] = v
	}
	return v
}

func (f *File) typeVarsOf(n ir.ID) (variables []*TypeVar) {
	for parameter := range f.ir.Each(n, ir.TypeParam) {
		variables = append(variables, f.typeVar(parameter))
	}
	return variables
}

// Type returns v as a type.
func (v *TypeVar) Type() *Type { return &v.plain }

// Owner returns the place of the class or method that declares v.
func (v *TypeVar) Owner() (*File, ir.ID) { return v.file, v.file.ir.Parent(v.node) }

// UpperBounds returns the classes that bound v, looking through other variables.
func (v *TypeVar) UpperBounds() []*Type {
	v.file.Touch()
	var seen []*TypeVar // ends "<A extends B, B extends A>"
	for from := v; v.bounds == nil; {
		seen = append(seen, from)
		var bounds []*Type
		for n := range from.file.ir.Children(from.node) {
			if t := from.file.Resolve(n); t != nil {
				bounds = append(bounds, t)
			}
		}
		if len(bounds) > 0 && bounds[0].Var != nil && !slices.Contains(seen, bounds[0].Var) {
			from = bounds[0].Var
			continue
		}
		if v.bounds = slices.DeleteFunc(bounds, func(t *Type) bool { return t.Class == nil }); len(v.bounds) == 0 {
			v.bounds = []*Type{v.file.w.Builtin.Object}
		}
	}
	return v.bounds
}

// Erasure returns the class of t, or of a variable's bound; nil if t is unknown or an array.
func (t *Type) Erasure() *Class {
	switch {
	case t == nil || t.Dims > 0:
		return nil
	case t.Var != nil:
		return t.Var.UpperBounds()[0].Class
	}
	return t.Class
}

// IsVariable reports whether t is a type variable, which no context has filled in.
func (t *Type) IsVariable() bool { return t != nil && t.Var != nil }

// Arg returns type argument i, or nil.
func (t *Type) Arg(i int) *Type {
	if t == nil || i >= len(t.Args) {
		return nil
	}
	return t.Args[i]
}

// Is reports whether t or one of its supertypes has one of the qualified names.
func (t *Type) Is(qualified ...string) bool {
	_, found := t.find(func(c *Class) bool { return c.Named(qualified...) })
	return found != nil
}

// As returns the supertype of t with one of the qualified names, with the arguments that t
// gives it: userMapper.As("….BaseMapper").Arg(0) is the entity. It is nil if there is none.
func (t *Type) As(qualified ...string) *Type {
	from, found := t.find(func(c *Class) bool { return c.Named(qualified...) })
	return from.view(found)
}

// AsClass is As for a class at hand.
func (t *Type) AsClass(c *Class) *Type {
	from, found := t.find(c.same)
	return from.view(found)
}

func (t *Type) find(wanted func(*Class) bool) (from, found *Type) {
	if t == nil || t.Dims > 0 {
		return nil, nil
	}
	if t.Var != nil {
		for _, bound := range t.Var.UpperBounds() {
			if from, found = bound.find(wanted); found != nil {
				break
			}
		}
		return from, found
	}
	if wanted(t.Class) {
		return t, t
	}
	for _, ancestor := range t.Class.Ancestors()[1:] {
		if wanted(ancestor.Class) {
			return t, ancestor
		}
	}
	return nil, nil
}

func (t *Type) view(ancestor *Type) *Type {
	if t == ancestor {
		return t
	}
	return t.apply(ancestor)
}

// Member returns a type written in the class owner as it reads on a receiver of type t.
func (t *Type) Member(owner *Class, declared *Type) *Type {
	if !declared.IsGeneric() {
		return declared
	}
	return t.AsClass(owner).apply(declared)
}

// apply replaces the variables of t's class by t's arguments.
func (t *Type) apply(to *Type) *Type {
	if t == nil || t.Class == nil || !to.IsGeneric() {
		return to
	}
	own := t.Class.Type().Args
	return to.Replace(func(v *TypeVar) *Type {
		switch i := slices.Index(own, &v.plain); {
		case i < 0:
			return &v.plain
		case len(t.Args) == 0:
			return &v.UpperBounds()[0].Class.plain
		case t.Arg(i) == nil:
			return v.fallback()
		default:
			return t.Args[i]
		}
	})
}

// fallback is what is known of a variable that nothing fills in.
func (v *TypeVar) fallback() *Type {
	if bound := v.UpperBounds()[0].Class; bound != v.file.w.Builtin.Object.Class {
		return &bound.plain
	}
	return nil
}

// IsGeneric reports whether t mentions a type variable.
func (t *Type) IsGeneric() bool { return t.Mentions(func(*TypeVar) bool { return true }) }

// Mentions reports whether t is, or has among its arguments at any depth, a wanted variable.
func (t *Type) Mentions(wanted func(*TypeVar) bool) bool {
	if t == nil {
		return false
	}
	if t.Var != nil {
		return wanted(t.Var)
	}
	for _, arg := range t.Args {
		if arg.Mentions(wanted) {
			return true
		}
	}
	return false
}

// maxTypeSize stops a type that doubles with each call in a chain.
const maxTypeSize = 64

// Replace returns t with a value in the place of each type variable.
func (t *Type) Replace(value func(*TypeVar) *Type) *Type {
	if !t.IsGeneric() {
		return t
	}
	if t.Var != nil {
		replacement := value(t.Var)
		return replacement.withDims(replacement.Dimensions() + t.Dims)
	}
	replaced := &Type{Class: t.Class, Dims: t.Dims, Args: make([]*Type, len(t.Args))}
	for i, arg := range t.Args {
		if arg = arg.Replace(value); arg.size() < maxTypeSize {
			replaced.Args[i] = arg
		}
	}
	return replaced
}

func (t *Type) size() int {
	size := 1
	for i := 0; t != nil && i < len(t.Args); i++ {
		size += t.Args[i].size()
	}
	return size
}

// Dimensions is Dims, and zero for the unknown type.
func (t *Type) Dimensions() int {
	if t == nil {
		return 0
	}
	return t.Dims
}

func (t *Type) withDims(dims int) *Type {
	if t == nil || t.Dims == dims {
		return t
	}
	return &Type{Class: t.Class, Args: t.Args, Var: t.Var, Dims: dims}
}

// Element returns what an array or an Iterable holds, or nil.
func (t *Type) Element() *Type {
	if t.Dimensions() > 0 {
		return t.withDims(t.Dims - 1)
	}
	if t.IsOpaque() {
		return t
	}
	return t.As("java.lang.Iterable").Arg(0)
}

// String spells t with qualified names, so equal strings mean equal types.
func (t *Type) String() string {
	if t == nil {
		return "?"
	}
	if t.Var != nil {
		return t.Var.Name + strings.Repeat("[]", t.Dims)
	}
	text := t.Class.Qualified
	if len(t.Args) > 0 {
		args := make([]string, len(t.Args))
		for i, arg := range t.Args {
			args[i] = "*" // an opaque type is spelt "?" too
			if arg != nil {
				args[i] = arg.String()
			}
		}
		text += "<" + strings.Join(args, ",") + ">"
	}
	return text + strings.Repeat("[]", t.Dims)
}

// Equal reports whether two types have the same class or variable, arguments and dimensions.
func (t *Type) Equal(other *Type) bool {
	return t == other || (t != nil && other != nil && t.Class == other.Class && t.Var == other.Var &&
		t.Dims == other.Dims && slices.EqualFunc(t.Args, other.Args, (*Type).Equal))
}

// SameErasure reports whether two types are one at run time. The unknown type counts as Object.
func (w *World) SameErasure(a, b *Type) bool {
	erase := func(t *Type) *Class {
		if t == nil {
			return w.Builtin.Object.Class
		}
		return t.withDims(0).Erasure()
	}
	return a.Dimensions() == b.Dimensions() && erase(a).same(erase(b))
}

// IsMethodVariable reports whether t is a type variable of a method.
func (t *Type) IsMethodVariable() bool {
	return t.IsVariable() && t.Var.file.ir.Kind(t.Var.file.ir.Parent(t.Var.node)) == ir.Method
}
