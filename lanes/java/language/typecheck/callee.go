package typecheck

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
)

// A Callee is what a Call, New, Delegate or MethodRef resolves to.
type Callee struct {
	// method is nil for a library's method that no stub has, and when unresolved.
	Method *symbols.Method
	// alternatives are overloads that the arguments' types, not all known, do not rule out.
	Alternatives []*symbols.Method
	// receiver is the static type of the object, or the class named, created or searched.
	Receiver *symbols.Type
	Args     []ir.ID
	// self marks an implied "this", spread arguments gathered into an array, and unbound
	// a method reference whose first argument is the receiver.
	Self, Spread, Unbound, Static bool
	Unresolved                    bool

	shallow  *symbols.Type
	inferred *symbols.Bindings
	Kotlin   *KotlinCall
}

// NoCallee is the Callee of what is no call. It must not be changed.
var NoCallee = &Callee{}

// Callee resolves the call at n.
func (b *Binder) Callee(n ir.ID) *Callee {
	b.w.WatchStack()
	m := &b.meanings[n-b.root]
	if m.callee == nil && b.Kotlin {
		return b.kotlinCallee(n, m)
	}
	if m.callee == nil {
		m.callee = &Callee{Args: b.Args(n)}
		switch c := m.callee; b.Kind(n) {
		case ir.Call:
			b.resolveCall(n, c)
		case ir.New:
			c.Receiver = b.createdType(n)
			b.resolveConstructor(c, b.arguments(c))
		case ir.Delegate:
			if c.Receiver = b.class.Type(); b.Text(n) == "super" {
				c.Receiver = b.class.Superclass()
			}
			b.resolveConstructor(c, b.arguments(c))
		default:
			b.resolveReference(n, c)
		}
	}
	return m.callee
}

func (b *Binder) createdType(n ir.ID) *symbols.Type {
	if b.Nodes[n].Op == ir.Qualified {
		if inner := b.TypeOf(b.Nth(n, 1)).Erasure().Nested(b.Text(n + 1)); inner != nil {
			return inner.Raw()
		}
	}
	return b.TypeOf(n + 1)
}

func (b *Binder) resolveConstructor(c *Callee, args arguments) {
	class := c.Receiver.Erasure()
	c.Static = true
	if !b.choose(c, class.Constructors(), args) {
		c.Unresolved = class != nil && !class.IsLibrary() && !class.Has(ir.Interface)
	}
}

func (b *Binder) resolveCall(n ir.ID, c *Callee) {
	name, args := b.Text(n), b.arguments(c)
	if b.Nodes[n].Op == ir.Qualified {
		object := b.meaning(n + 1)
		c.Receiver, c.Static = object.typ, object.role == roleType
		if companion := c.Receiver.Erasure().Companion(); c.Static && companion.MethodsNamed(name) != nil {
			c.Receiver = companion.Type()
		}
		b.resolveMember(c, name, args)
		return
	}
	var open *symbols.Class
	for class := b.class; class != nil; class = class.Outer() {
		if c.Receiver = class.Type(); b.choose(c, b.candidates(c.Receiver, name), args) {
			c.Static = c.Method.Has(ir.Static)
			c.Self = !c.Static
			return
		}
		if open == nil && class.IsOpen() {
			open = class
		}
	}
	b.resolveImported(c, name, args, open)
}

// resolveImported tries static imports, and then a library supertype of the class open.
func (b *Binder) resolveImported(c *Callee, name string, args arguments, open *symbols.Class) {
	owners, named := b.file.StaticOwners(name)
	var candidates []*symbols.Method
	for _, owner := range owners {
		for _, m := range owner.MethodsNamed(name) {
			if m.Has(ir.Static) && !slices.Contains(candidates, m) {
				candidates = append(candidates, m)
			}
		}
	}
	owners = slices.DeleteFunc(owners, func(owner *symbols.Class) bool { return !owner.IsOpen() })
	switch c.Receiver = nil; {
	case b.choose(c, candidates, args):
		c.Receiver, c.Static = c.Method.Class.Raw(), true
	case open != nil && !named:
		c.Receiver, c.Self = open.Type(), true
	case len(owners) == 1:
		c.Receiver, c.Static = owners[0].Raw(), true
	default:
		c.Static, c.Unresolved = true, len(owners) == 0
	}
}

func (b *Binder) resolveMember(c *Callee, name string, args arguments) {
	if c.Receiver == nil {
		c.Unresolved = true
	} else if !b.choose(c, b.candidates(c.Receiver, name), args) {
		c.Unresolved = c.Receiver.Dims == 0 &&
			(!c.Receiver.Erasure().IsOpen() || c.Receiver.IsOpaque() && c.Receiver.MayHave(name))
	}
}

func (b *Binder) candidates(receiver *symbols.Type, name string) []*symbols.Method {
	found := receiver.Erasure().MethodsNamed(name)
	if receiver.IsVariable() {
		for _, bound := range receiver.Var.UpperBounds()[1:] {
			found = append(slices.Clip(found), bound.Class.MethodsNamed(name)...)
		}
	}
	for _, m := range b.w.Builtin.Object.Class.OwnMethodsNamed(name) {
		if !slices.ContainsFunc(found,
			func(other *symbols.Method) bool { return other.Class.SameSignature(other, m) }) {
			found = append(slices.Clip(found), m)
		}
	}
	return found
}

func (b *Binder) resolveReference(n ir.ID, c *Callee) {
	name, left := b.Text(n), b.meaning(n+1)
	parameters, function := b.w.Descriptor(b.TypeOf(n))
	args := arguments{types: parameters, anyCount: function == nil}
	c.Receiver = left.typ
	switch {
	case name == "new":
		b.resolveConstructor(c, args)
	case left.role != roleType:
		b.resolveMember(c, name, args)
	default:
		b.resolveTypeReference(c, name, args)
	}
}

// resolveTypeReference resolves Type::name, which is a static method or takes its receiver first.
func (b *Binder) resolveTypeReference(c *Callee, name string, args arguments) {
	candidates := b.candidates(c.Receiver, name)
	static := slices.DeleteFunc(slices.Clone(candidates), func(m *symbols.Method) bool { return !m.Has(ir.Static) })
	instance := slices.DeleteFunc(slices.Clone(candidates), func(m *symbols.Method) bool { return m.Has(ir.Static) })
	rest := args
	if len(args.types) > 0 {
		rest.types = args.types[1:]
	}
	if args.anyCount && slices.ContainsFunc(instance, func(m *symbols.Method) bool { return m.Arity() == 0 }) {
		rest.anyCount = false // nearly always a getter handed to a library
	}
	if len(static) > 0 && !args.anyCount && b.choose(c, static, args) {
		c.Static = true
		return
	}
	if c.Unbound = b.choose(c, instance, rest); !c.Unbound {
		c.Static = b.choose(c, static, args)
		c.Unresolved = !c.Static && c.Receiver != nil && !c.Receiver.Erasure().IsOpen()
	}
	if len(args.types) > 0 && !c.Static && c.Receiver != nil && c.Receiver.Args == nil && c.Receiver.Class != nil {
		if given := args.types[0].AsClass(c.Receiver.Class); given != nil {
			c.Receiver = given
		}
	}
}

// ParameterType returns the declared type of what argument i is passed as, or nil.
func (c *Callee) ParameterType(i int) *symbols.Type {
	switch {
	case c.Method == nil:
		return nil
	case c.Kotlin != nil:
		return c.Kotlin.parameterType(i)
	}
	return c.Method.ParameterAt(i, c.Spread)
}

// ParameterOf returns the position of the parameter that argument i is, or -1 if it is one of its elements.
func (c *Callee) ParameterOf(i int) int {
	switch k := c.Kotlin; {
	case k != nil && i < len(k.Slots) && (!k.Gathers || k.Slots[i] != c.Method.VariadicAt()):
		return k.Slots[i]
	case k != nil && k.Slots != nil, c.Spread && i >= c.Method.Arity()-1:
		return -1
	}
	return i
}

// TypeArgument returns what was inferred for the type variable at a position, once the call has been typed; or nil.
func (c *Callee) TypeArgument(position int) *symbols.Type {
	if c.inferred == nil {
		return nil
	}
	return c.inferred.At(position)
}
