package typecheck

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
)

// A KotlinCall is what a callee in Kotlin has besides.
type KotlinCall struct {
	// match types the call. Its method is the callee's or a guide, and nil if there is neither.
	match
	// written are the arguments in the order of the source.
	written []argument
	// Object is the node of Call.Receiver, and Slots holds the parameter of each of Callee.Args.
	Object ir.ID
	Slots  []int
	// Creates marks a creation, and Invoked is a property whose value is what is called.
	Creates bool
	Invoked *symbols.Field
}

// ImpliedExtension is set in the node of an Expr that is the implied receiver of an extension. A member
// extension has two implied receivers, and the plain negated node is the instance of its class.
const ImpliedExtension = 1 << 30

func (b *Binder) kotlinCallee(n ir.ID, m *meaning) *Callee {
	kind := b.Kind(n)
	if kind != ir.Call && kind != ir.New && kind != ir.Delegate && kind != ir.MethodRef {
		return cmp.Or(b.meaning(n).callee, NoCallee)
	}
	c := &Callee{Kotlin: &KotlinCall{}}
	m.callee = c
	if kind == ir.MethodRef {
		b.resolveKotlinReference(n, c)
		return c
	}
	c.Kotlin.written, c.Args = b.kotlinArguments(n), b.Args(n)
	s := &search{b: b, node: n, name: b.Text(n), args: c.Kotlin.written}
	switch {
	case kind == ir.New:
		s.create(c, b.TypeOf(n+1))
	case kind == ir.Delegate && s.name == "super":
		s.create(c, cmp.Or(b.class.Superclass(), b.w.Builtin.Object))
	case kind == ir.Delegate:
		s.create(c, b.class.Type())
	case b.Nodes[n].Op == ir.Qualified:
		s.call(c, n+1)
	default:
		s.call(c, 0)
	}
	if kind == ir.Delegate {
		c.Kotlin.Object = -n
	}
	return c
}

// call resolves a call on the expression at qualifier, or with no qualifier at zero.
func (s *search) call(c *Callee, qualifier ir.ID) {
	class := s.className(qualifier)
	for _, s.lenient = range [...]bool{false, true} {
		switch {
		case !s.lenient && qualifier == 0 && s.invokeLocal(c, 0):
			return
		case isConstructible(class.Erasure()) &&
			s.try(class.Class.Constructors(), object{typ: class}, object{}, false):
			s.settleCreation(c, class)
			return
		case qualifier == 0 && s.unqualified(), qualifier != 0 && s.qualified(qualifier):
			s.settle(c)
			return
		case !s.lenient && (qualifier != 0 && s.invokeLocal(c, qualifier) || s.invokeProperty(c, qualifier) ||
			s.invokeObject(c, class)):
			return
		case class == nil && s.settleDoubt():
			s.settle(c)
			return
		}
	}
	if class == nil && qualifier == 0 && looksLikeClass(s.name) {
		class = s.b.file.UndeclaredClass(s.name).Raw()
	}
	if class != nil {
		s.found = nil
		s.settleCreation(c, class)
	} else {
		s.settleUnknown(c, qualifier)
	}
}

func isConstructible(c *symbols.Class) bool {
	return c != nil && c.Source() != nil && !c.Has(ir.Interface|ir.Object)
}

// className returns the class that the called name can mean, or nil.
func (s *search) className(qualifier ir.ID) *symbols.Type {
	b := s.b
	if qualifier == 0 {
		return b.kotlinClassNamed(s.name, s.node)
	}
	if !ir.IsCapitalised(s.name) {
		return nil
	}
	switch left := b.meaning(qualifier); {
	case left.role == rolePackage:
		return b.w.QualifiedClass(b.dotted(qualifier)+"."+s.name, b.file).Raw().Unaliased()
	case left.typ.Erasure().Nested(s.name) != nil:
		return left.typ.Erasure().Nested(s.name).Raw()
	case left.role == roleType && left.typ.Erasure().IsLibrary() && left.typ.Erasure() != nil && looksLikeClass(s.name):
		return left.typ.Erasure().NestedPath(s.name).Raw()
	}
	return nil
}

func (s *search) create(c *Callee, class *symbols.Type) {
	for _, s.lenient = range [...]bool{false, true} {
		if s.try(class.Erasure().Constructors(), object{typ: class}, object{}, false) {
			break
		}
	}
	s.settleCreation(c, class)
}

func (s *search) settleCreation(c *Callee, class *symbols.Type) {
	if s.found != nil {
		s.settle(c)
	}
	c.Kotlin.Creates, c.Kotlin.Object = true, 0
	c.Receiver, c.Static = class, true
	created := class.Erasure()
	c.Unresolved = c.Method == nil && !created.IsLibrary() && !created.Has(ir.Interface)
	if written := slices.Collect(s.b.Each(s.node, ir.TypeRef)); s.b.Kind(s.node) == ir.Call && written != nil &&
		created != nil {
		c.Receiver = &symbols.Type{Class: created}
		for _, argument := range written {
			c.Receiver.Args = append(c.Receiver.Args, s.b.TypeOf(argument))
		}
	}
}

// settle fills in a callee as Java would have it, from the matches found.
func (s *search) settle(c *Callee) {
	k, m := c.Kotlin, s.found[0]
	k.match, k.written, c.Method, c.Spread = m, s.args, m.method, m.Gathers && m.method.IsVariadic()
	for _, other := range s.found[1:] {
		c.Alternatives = append(c.Alternatives, other.method)
	}
	meaning := s.b.kotlinMeaning(s.node)
	meaning.dispatch, meaning.extension = m.dispatch.via, m.extension.via
	k.Object, c.Receiver = m.dispatch.expression(s.node), cmp.Or(m.dispatch.typ, m.method.Class.Raw())
	c.Static = k.Object == 0 || m.method.Has(ir.Static)
	c.Args, k.Slots = nil, nil
	first, extended := 0, m.extension.expression(s.node|ImpliedExtension)
	switch {
	case m.extension.exists() && m.method.IsLibrary():
		first, k.Object, c.Receiver, c.Static = 1, extended, m.extension.typ, true
	case m.extension.exists():
		first, c.Args, k.Slots = 1, []ir.ID{extended}, []int{0}
	case m.method.Has(ir.Abstract) && c.Receiver.Erasure().Has(ir.Delegated):
		c.Receiver = c.Receiver.AsClass(m.method.Class) // any implementation may be its delegate
	}
	c.Self = k.Object < 0
	for at := first; at < m.method.Arity(); at++ {
		filled := at == m.method.VariadicAt()
		for i, position := range m.positions {
			if position == at {
				c.Args, k.Slots, filled = append(c.Args, s.args[i].node), append(k.Slots, at), true
			}
		}
		if !filled && !m.method.IsLibrary() {
			c.Args, k.Slots = append(c.Args, 0), append(k.Slots, at)
		}
	}
	for len(c.Args) > 0 && c.Args[len(c.Args)-1] == 0 {
		c.Args = c.Args[:len(c.Args)-1]
	}
}

// expression returns the node of the Expr for o, which is the negated one given where o is implied.
func (o object) expression(implied ir.ID) ir.ID {
	if o.via != nil {
		return -implied
	}
	return o.node
}

// settleUnknown fills in the callee of a function that neither the project nor a stub declares.
func (s *search) settleUnknown(c *Callee, qualifier ir.ID) {
	b, k := s.b, c.Kotlin
	if guide := s.guide(); guide != nil {
		k.match = *guide
	}
	levels := b.file.ImportLevels(s.name)
	imported := levels[0].Explicit
	if qualifier != 0 {
		left := b.meaning(qualifier)
		c.Receiver, c.Static = b.w.ValueType(left.typ), left.role != roleValue
		if !c.Static {
			k.Object = qualifier
		}
		// Any class can have a library's extension, which takes an import.
		closed := c.Receiver == nil || c.Receiver.Dims == 0 && !c.Receiver.Erasure().IsOpen()
		declared := closed && c.Receiver != nil && len(c.Receiver.Erasure().MethodsNamed(s.name)) > 0
		c.Unresolved = declared || closed && !imported && b.w.DeclaresMethod(s.name) || c.Receiver == nil ||
			c.Receiver.IsOpaque() && c.Receiver.MayHave(s.name)
		return
	}
	open := b.openReceiverAt(s.node)
	switch owners := b.libraryOwners(levels); {
	case b.Child(s.node, ir.Invoked) != 0 && !imported:
		k.Object = b.Child(s.node, ir.Invoked)
		c.Receiver = cmp.Or(b.TypeOf(k.Object), b.w.Builtin.Opaque)
	case len(owners) == 1 && (imported || open == nil):
		c.Receiver, c.Static = owners[0].Raw(), true
	case open != nil:
		b.kotlinMeaning(s.node).dispatch = open
		c.Receiver, c.Self, k.Object = open.Type, true, -s.node
		c.Unresolved = !imported && (open.Type == nil || open.Type.IsOpaque() && open.Type.MayHave(s.name))
	default:
		c.Static = true
		c.Unresolved = !imported && len(owners) == 0 && b.w.DeclaresMethod(s.name)
	}
}

// libraryOwners returns the classes whose static members are imported, and may include one that no stub lists.
func (b *Binder) libraryOwners(levels []symbols.ImportLevel) (owners []*symbols.Class) {
	for _, level := range levels {
		for _, owner := range level.Owners {
			if !owner.Has(ir.Facade) && owner.IsOpen() {
				owners = append(owners, owner)
			}
		}
		if level.Explicit {
			break
		}
	}
	return owners
}

// invokeLocal resolves a call of the function in a local variable. With a qualifier, that is its receiver.
func (s *search) invokeLocal(c *Callee, qualifier ir.ID) bool {
	n := s.b.Child(s.node, ir.Invoked)
	if n == 0 {
		return false
	}
	t := s.b.TypeOf(n)
	if qualifier != 0 && !t.Erasure().IsReceiverFunction() {
		return false
	}
	return s.invoke(c, object{typ: t, node: n}, qualifier)
}

func (s *search) invokeProperty(c *Callee, qualifier ir.ID) bool {
	holder := &search{b: s.b, node: s.node, name: s.name, property: true}
	if qualifier == 0 && !holder.unqualified() || qualifier != 0 && !holder.qualified(qualifier) ||
		holder.field == nil {
		return false
	}
	if !s.invoke(c, object{typ: holder.owner.typ.Member(holder.field.Class, holder.field.Type())}, 0) {
		return false
	}
	c.Kotlin.Invoked, c.Static = holder.field, false
	return true
}

// invokeObject resolves "Name(…)" where that is an object, or a class with a companion, that can be called.
func (s *search) invokeObject(c *Callee, class *symbols.Type) bool {
	called := class.Erasure()
	if !called.Has(ir.Object) {
		called = called.Companion()
	}
	return called != nil && s.invoke(c, object{typ: called.Type()}, 0)
}

// invoke resolves the call of a value. A local function can have defaults, which its type does not show.
func (s *search) invoke(c *Callee, value object, qualifier ir.ID) bool {
	class, call := value.typ.Erasure(), *s
	call.name, call.doubtful = "invoke", nil
	if class.IsFunction() {
		m := match{method: class.FunctionalMethod(), dispatch: value, fit: symbols.Yes}
		for i := range s.args {
			at := i
			if class.IsReceiverFunction() && len(s.args) < m.method.Arity() {
				at++
			}
			m.positions = append(m.positions, at)
			m.parameters = append(m.parameters, m.declared(m.method.ParameterAt(at, false)))
		}
		call.found = []match{m}
	} else if class == nil || !call.on(value) {
		return false
	}
	call.settle(c)
	if class.IsReceiverFunction() && len(s.args) < c.Method.Arity() {
		s.passReceiver(c, value.typ.Arg(0), qualifier)
	}
	return true
}

// passReceiver makes the receiver that a function is called on its first argument.
func (s *search) passReceiver(c *Callee, wanted *symbols.Type, qualifier ir.ID) {
	for r := s.b.receiversAt(s.node); r != nil && qualifier == 0; r = r.outer {
		if !r.supposed && !r.staticOnly && s.b.w.Converts(r.Type, wanted, true) != symbols.No {
			s.b.kotlinMeaning(s.node).extension, qualifier = r, -(s.node | ImpliedExtension)
		}
	}
	c.Args, c.Kotlin.Slots = slices.Insert(c.Args, 0, qualifier), slices.Insert(c.Kotlin.Slots, 0, 0)
}

// resolveKotlinReference resolves "::name", "object::name" and "Type::name", each of a function or a property.
func (b *Binder) resolveKotlinReference(n ir.ID, c *Callee) {
	parameters, function := b.w.Descriptor(b.expectedType(n))
	qualifier, left := n+1, b.meaning(n+1)
	if b.Kind(qualifier) == ir.Unknown {
		qualifier = 0
	}
	unbound := left.role == roleType && !left.typ.Erasure().Has(ir.Object)
	for _, s := range []*search{{anyArguments: function == nil}, {property: true}, {anyArguments: true}} {
		s.b, s.node, s.name = b, n, b.Text(n)
		given := func(types []*symbols.Type) *search {
			s.args = nil
			for i := 0; i < len(types) && !s.property && !s.anyArguments; i++ {
				s.args = append(s.args, argument{typ: types[i]})
			}
			return s
		}
		switch class := given(parameters).className(qualifier); {
		case class != nil:
			s.create(c, class)
			c.Args = nil
			return
		case qualifier == 0 && s.unqualified(), qualifier != 0 && s.qualified(qualifier):
		case unbound && given(parameters[min(1, len(parameters)):]).on(object{typ: unboundType(left.typ, parameters)}):
			c.Unbound = true
		default:
			continue
		}
		s.settleReference(c)
		return
	}
	c.Receiver, c.Static = left.typ, left.role != roleValue || qualifier == 0
	c.Unresolved = b.w.DeclaresMethod(b.Text(n)) && (c.Receiver == nil || !c.Receiver.Erasure().IsOpen())
	if !c.Static {
		c.Kotlin.Object = qualifier
	}
}

// unboundType gives the class in "Type::name" the arguments of the receiver that it will get.
func unboundType(named *symbols.Type, parameters []*symbols.Type) *symbols.Type {
	if len(parameters) > 0 && named.Erasure() != nil && named.Args == nil {
		return cmp.Or(parameters[0].AsClass(named.Erasure()), named)
	}
	return named
}

// settleReference takes a reference to a property for one to its getter.
func (s *search) settleReference(c *Callee) {
	if s.found == nil {
		getter, _ := ir.AccessorNames(s.field.Name)
		s.try(s.owner.typ.Erasure().MethodsNamed(getter), s.owner, object{}, s.field.Has(ir.Static))
	}
	if s.found == nil {
		c.Kotlin.Invoked, c.Receiver, c.Static = s.field, s.owner.typ, true
		return
	}
	s.settle(c)
	c.Args, c.Static = nil, c.Method.Has(ir.Static) || c.Static && !c.Unbound
}

func (k *KotlinCall) parameterType(i int) *symbols.Type {
	if i < 0 || i >= len(k.Slots) {
		return nil
	}
	declared := k.method.ParameterAt(k.Slots[i], false)
	if k.Gathers && k.Slots[i] == k.method.VariadicAt() {
		return declared.Element()
	}
	return declared
}
