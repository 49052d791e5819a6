package model

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// A callee is what a Call, New, Delegate or MethodRef resolves to.
type callee struct {
	// method is nil for a library's method that no stub has, and when unresolved.
	method *Method
	// alternatives are overloads that the arguments' types, not all known, do not rule out.
	alternatives []*Method
	// receiver is the static type of the object, or the class named, created or searched.
	receiver *Type
	args     []ir.ID
	// self marks an implied "this", spread arguments gathered into an array, and unbound
	// a method reference whose first argument is the receiver.
	self, spread, unbound, static bool
	unresolved                    bool

	shallow  *Type
	inferred bindings
	kotlin   *kotlinCall
}

func (b *binder) callee(n ir.ID) *callee {
	b.w.watchStack()
	m := &b.meanings[n-b.root]
	if m.callee == nil && b.Kotlin {
		return b.kotlinCallee(n, m)
	}
	if m.callee == nil {
		m.callee = &callee{args: b.Args(n)}
		switch c := m.callee; b.Kind(n) {
		case ir.Call:
			b.resolveCall(n, c)
		case ir.New:
			c.receiver = b.createdType(n)
			b.resolveConstructor(c, b.arguments(c))
		case ir.Delegate:
			if c.receiver = b.class.Type(); b.Text(n) == "super" {
				c.receiver = b.class.Superclass()
			}
			b.resolveConstructor(c, b.arguments(c))
		default:
			b.resolveReference(n, c)
		}
	}
	return m.callee
}

func (b *binder) createdType(n ir.ID) *Type {
	if b.Nodes[n].Op == ir.Qualified {
		if inner := b.typeOf(b.Nth(n, 1)).Erasure().Nested(b.Text(n + 1)); inner != nil {
			return &inner.plain
		}
	}
	return b.typeOf(n + 1)
}

func (b *binder) resolveConstructor(c *callee, args arguments) {
	class := c.receiver.Erasure()
	c.static = true
	if !b.choose(c, class.Constructors(), args) {
		c.unresolved = class != nil && !class.IsLibrary() && !class.Has(ir.Interface)
	}
}

func (b *binder) resolveCall(n ir.ID, c *callee) {
	name, args := b.Text(n), b.arguments(c)
	if b.Nodes[n].Op == ir.Qualified {
		object := b.meaning(n + 1)
		c.receiver, c.static = object.typ, object.role == roleType
		if companion := c.receiver.Erasure().companion(); c.static && companion.MethodsNamed(name) != nil {
			c.receiver = companion.Type()
		}
		b.resolveMember(c, name, args)
		return
	}
	var open *Class
	for class := b.class; class != nil; class = class.outer {
		if c.receiver = class.Type(); b.choose(c, b.candidates(c.receiver, name), args) {
			c.static = c.method.flags&ir.Static != 0
			c.self = !c.static
			return
		}
		if open == nil && class.isOpen() {
			open = class
		}
	}
	b.resolveImported(c, name, args, open)
}

// resolveImported tries static imports, and then a library supertype of the class open.
func (b *binder) resolveImported(c *callee, name string, args arguments, open *Class) {
	owners, named := b.file.staticOwners(name)
	var candidates []*Method
	for _, owner := range owners {
		for _, m := range owner.MethodsNamed(name) {
			if m.flags&ir.Static != 0 && !slices.Contains(candidates, m) {
				candidates = append(candidates, m)
			}
		}
	}
	owners = slices.DeleteFunc(owners, func(owner *Class) bool { return !owner.isOpen() })
	switch c.receiver = nil; {
	case b.choose(c, candidates, args):
		c.receiver, c.static = &c.method.Class.plain, true
	case open != nil && !named:
		c.receiver, c.self = open.Type(), true
	case len(owners) == 1:
		c.receiver, c.static = &owners[0].plain, true
	default:
		c.static, c.unresolved = true, len(owners) == 0
	}
}

func (b *binder) resolveMember(c *callee, name string, args arguments) {
	if c.receiver == nil {
		c.unresolved = true
	} else if !b.choose(c, b.candidates(c.receiver, name), args) {
		c.unresolved = c.receiver.Dims == 0 && (!c.receiver.Erasure().isOpen() || c.receiver.isOpaque() && c.receiver.mayHave(name))
	}
}

func (b *binder) candidates(receiver *Type, name string) []*Method {
	found := receiver.Erasure().MethodsNamed(name)
	if receiver.IsVariable() {
		for _, bound := range receiver.Var.upperBounds()[1:] {
			found = append(slices.Clip(found), bound.Class.MethodsNamed(name)...)
		}
	}
	for _, m := range b.w.builtin.object.Class.members().methodsByName[name] {
		if !slices.ContainsFunc(found, func(other *Method) bool { return other.Class.sameSignature(other, m) }) {
			found = append(slices.Clip(found), m)
		}
	}
	return found
}

func (b *binder) resolveReference(n ir.ID, c *callee) {
	name, left := b.Text(n), b.meaning(n+1)
	parameters, function := b.w.descriptor(b.typeOf(n))
	args := arguments{types: parameters, anyCount: function == nil}
	c.receiver = left.typ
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
func (b *binder) resolveTypeReference(c *callee, name string, args arguments) {
	candidates := b.candidates(c.receiver, name)
	static := slices.DeleteFunc(slices.Clone(candidates), func(m *Method) bool { return m.flags&ir.Static == 0 })
	instance := slices.DeleteFunc(slices.Clone(candidates), func(m *Method) bool { return m.flags&ir.Static != 0 })
	rest := args
	if len(args.types) > 0 {
		rest.types = args.types[1:]
	}
	if args.anyCount && slices.ContainsFunc(instance, func(m *Method) bool { return m.arity == 0 }) {
		rest.anyCount = false // nearly always a getter handed to a library
	}
	if len(static) > 0 && !args.anyCount && b.choose(c, static, args) {
		c.static = true
		return
	}
	if c.unbound = b.choose(c, instance, rest); !c.unbound {
		c.static = b.choose(c, static, args)
		c.unresolved = !c.static && c.receiver != nil && !c.receiver.Erasure().isOpen()
	}
	if len(args.types) > 0 && !c.static && c.receiver != nil && c.receiver.Args == nil && c.receiver.Class != nil {
		if given := args.types[0].AsClass(c.receiver.Class); given != nil {
			c.receiver = given
		}
	}
}
