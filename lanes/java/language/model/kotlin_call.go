package model

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// A kotlinCall is what a callee in Kotlin has besides.
type kotlinCall struct {
	// match types the call. Its method is the callee's or a guide, and nil if there is neither.
	match
	// written are the arguments in the order of the source.
	written []argument
	// object is the node of Call.Receiver, and slots holds the parameter of each of callee.args.
	object ir.ID
	slots  []int
	// creates marks a creation, and invoked is a property whose value is what is called.
	creates bool
	invoked *Field
}

// impliedExtension is set in the node of an Expr that is the implied receiver of an extension. A member
// extension has two implied receivers, and the plain negated node is the instance of its class.
const impliedExtension = 1 << 30

func (b *binder) kotlinCallee(n ir.ID, m *meaning) *callee {
	kind := b.Kind(n)
	if kind != ir.Call && kind != ir.New && kind != ir.Delegate && kind != ir.MethodRef {
		return cmp.Or(b.meaning(n).callee, &noCallee)
	}
	c := &callee{kotlin: &kotlinCall{}}
	m.callee = c
	if kind == ir.MethodRef {
		b.resolveKotlinReference(n, c)
		return c
	}
	c.kotlin.written, c.args = b.kotlinArguments(n), b.Args(n)
	s := &search{b: b, node: n, name: b.Text(n), args: c.kotlin.written}
	switch {
	case kind == ir.New:
		s.create(c, b.typeOf(n+1))
	case kind == ir.Delegate && s.name == "super":
		s.create(c, cmp.Or(b.class.Superclass(), b.w.builtin.object))
	case kind == ir.Delegate:
		s.create(c, b.class.Type())
	case b.Nodes[n].Op == ir.Qualified:
		s.call(c, n+1)
	default:
		s.call(c, 0)
	}
	if kind == ir.Delegate {
		c.kotlin.object = -n
	}
	return c
}

// call resolves a call on the expression at qualifier, or with no qualifier at zero.
func (s *search) call(c *callee, qualifier ir.ID) {
	class := s.className(qualifier)
	for _, s.lenient = range [...]bool{false, true} {
		switch {
		case !s.lenient && qualifier == 0 && s.invokeLocal(c, 0):
			return
		case class.Erasure().isConstructible() &&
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
		class = &s.b.file.undeclaredClass(s.name).plain
	}
	if class != nil {
		s.found = nil
		s.settleCreation(c, class)
	} else {
		s.settleUnknown(c, qualifier)
	}
}

func (c *Class) isConstructible() bool {
	return c != nil && c.file != nil && !c.Has(ir.Interface|ir.Object)
}

// className returns the class that the called name can mean, or nil.
func (s *search) className(qualifier ir.ID) *Type {
	b := s.b
	if qualifier == 0 {
		return b.kotlinClassNamed(s.name, s.node)
	}
	if !isCapitalised(s.name) {
		return nil
	}
	switch left := b.meaning(qualifier); {
	case left.role == rolePackage:
		return b.w.qualifiedClass(b.dotted(qualifier)+"."+s.name, b.file).plain.unaliased()
	case left.typ.Erasure().Nested(s.name) != nil:
		return &left.typ.Erasure().Nested(s.name).plain
	case left.role == roleType && left.typ.Erasure().IsLibrary() && left.typ.Erasure() != nil && looksLikeClass(s.name):
		return &left.typ.Erasure().nestedPath(s.name).plain
	}
	return nil
}

func (s *search) create(c *callee, class *Type) {
	for _, s.lenient = range [...]bool{false, true} {
		if s.try(class.Erasure().Constructors(), object{typ: class}, object{}, false) {
			break
		}
	}
	s.settleCreation(c, class)
}

func (s *search) settleCreation(c *callee, class *Type) {
	if s.found != nil {
		s.settle(c)
	}
	c.kotlin.creates, c.kotlin.object = true, 0
	c.receiver, c.static = class, true
	created := class.Erasure()
	c.unresolved = c.method == nil && !created.IsLibrary() && !created.Has(ir.Interface)
	if written := slices.Collect(s.b.Each(s.node, ir.TypeRef)); s.b.Kind(s.node) == ir.Call && written != nil &&
		created != nil {
		c.receiver = &Type{Class: created}
		for _, argument := range written {
			c.receiver.Args = append(c.receiver.Args, s.b.typeOf(argument))
		}
	}
}

// settle fills in a callee as Java would have it, from the matches found.
func (s *search) settle(c *callee) {
	k, m := c.kotlin, s.found[0]
	k.match, k.written, c.method, c.spread = m, s.args, m.method, m.gathers && m.method.variadic
	for _, other := range s.found[1:] {
		c.alternatives = append(c.alternatives, other.method)
	}
	meaning := s.b.kotlinMeaning(s.node)
	meaning.dispatch, meaning.extension = m.dispatch.via, m.extension.via
	k.object, c.receiver = m.dispatch.expression(s.node), cmp.Or(m.dispatch.typ, &m.method.Class.plain)
	c.static = k.object == 0 || m.method.Has(ir.Static)
	c.args, k.slots = nil, nil
	first, extended := 0, m.extension.expression(s.node|impliedExtension)
	switch {
	case m.extension.exists() && m.method.IsLibrary():
		first, k.object, c.receiver, c.static = 1, extended, m.extension.typ, true
	case m.extension.exists():
		first, c.args, k.slots = 1, []ir.ID{extended}, []int{0}
	case m.method.Has(ir.Abstract) && c.receiver.Erasure().Has(ir.Delegated):
		c.receiver = c.receiver.AsClass(m.method.Class) // any implementation may be its delegate
	}
	c.self = k.object < 0
	for at := first; at < m.method.arity; at++ {
		filled := at == m.method.variadicAt()
		for i, position := range m.positions {
			if position == at {
				c.args, k.slots, filled = append(c.args, s.args[i].node), append(k.slots, at), true
			}
		}
		if !filled && !m.method.IsLibrary() {
			c.args, k.slots = append(c.args, 0), append(k.slots, at)
		}
	}
	for len(c.args) > 0 && c.args[len(c.args)-1] == 0 {
		c.args = c.args[:len(c.args)-1]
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
func (s *search) settleUnknown(c *callee, qualifier ir.ID) {
	b, k := s.b, c.kotlin
	if guide := s.guide(); guide != nil {
		k.match = *guide
	}
	levels := b.file.importLevels(s.name)
	imported := levels[0].explicit
	if qualifier != 0 {
		left := b.meaning(qualifier)
		c.receiver, c.static = b.w.valueType(left.typ), left.role != roleValue
		if !c.static {
			k.object = qualifier
		}
		// Any class can have a library's extension, which takes an import.
		closed := c.receiver == nil || c.receiver.Dims == 0 && !c.receiver.Erasure().isOpen()
		declared := closed && c.receiver != nil && len(c.receiver.Erasure().MethodsNamed(s.name)) > 0
		c.unresolved = declared || closed && !imported && b.w.DeclaresMethod(s.name) || c.receiver == nil ||
			c.receiver.isOpaque() && c.receiver.mayHave(s.name)
		return
	}
	open := b.openReceiverAt(s.node)
	switch owners := b.libraryOwners(levels); {
	case b.Child(s.node, ir.Invoked) != 0 && !imported:
		k.object = b.Child(s.node, ir.Invoked)
		c.receiver = cmp.Or(b.typeOf(k.object), b.w.builtin.opaque)
	case len(owners) == 1 && (imported || open == nil):
		c.receiver, c.static = &owners[0].plain, true
	case open != nil:
		b.kotlinMeaning(s.node).dispatch = open
		c.receiver, c.self, k.object = open.typ, true, -s.node
		c.unresolved = !imported && (open.typ == nil || open.typ.isOpaque() && open.typ.mayHave(s.name))
	default:
		c.static = true
		c.unresolved = !imported && len(owners) == 0 && b.w.DeclaresMethod(s.name)
	}
}

// libraryOwners returns the classes whose static members are imported, and may include one that no stub lists.
func (b *binder) libraryOwners(levels []importLevel) (owners []*Class) {
	for _, level := range levels {
		for _, owner := range level.owners {
			if !owner.Has(ir.Facade) && owner.isOpen() {
				owners = append(owners, owner)
			}
		}
		if level.explicit {
			break
		}
	}
	return owners
}

// invokeLocal resolves a call of the function in a local variable. With a qualifier, that is its receiver.
func (s *search) invokeLocal(c *callee, qualifier ir.ID) bool {
	n := s.b.Child(s.node, ir.Invoked)
	if n == 0 {
		return false
	}
	t := s.b.typeOf(n)
	if qualifier != 0 && !t.Erasure().isReceiverFunction() {
		return false
	}
	return s.invoke(c, object{typ: t, node: n}, qualifier)
}

func (s *search) invokeProperty(c *callee, qualifier ir.ID) bool {
	holder := &search{b: s.b, node: s.node, name: s.name, property: true}
	if qualifier == 0 && !holder.unqualified() || qualifier != 0 && !holder.qualified(qualifier) ||
		holder.field == nil {
		return false
	}
	if !s.invoke(c, object{typ: holder.owner.typ.Member(holder.field.Class, holder.field.Type())}, 0) {
		return false
	}
	c.kotlin.invoked, c.static = holder.field, false
	return true
}

// invokeObject resolves "Name(…)" where that is an object, or a class with a companion, that can be called.
func (s *search) invokeObject(c *callee, class *Type) bool {
	called := class.Erasure()
	if !called.Has(ir.Object) {
		called = called.companion()
	}
	return called != nil && s.invoke(c, object{typ: called.Type()}, 0)
}

// invoke resolves the call of a value. A local function can have defaults, which its type does not show.
func (s *search) invoke(c *callee, value object, qualifier ir.ID) bool {
	class, call := value.typ.Erasure(), *s
	call.name, call.doubtful = "invoke", nil
	if class.isFunction() {
		m := match{method: class.functionalMethod(), dispatch: value, fit: yes}
		for i := range s.args {
			at := i
			if class.isReceiverFunction() && len(s.args) < m.method.arity {
				at++
			}
			m.positions = append(m.positions, at)
			m.parameters = append(m.parameters, m.declared(m.method.parameterAt(at, false)))
		}
		call.found = []match{m}
	} else if class == nil || !call.on(value) {
		return false
	}
	call.settle(c)
	if class.isReceiverFunction() && len(s.args) < c.method.arity {
		s.passReceiver(c, value.typ.Arg(0), qualifier)
	}
	return true
}

// passReceiver makes the receiver that a function is called on its first argument.
func (s *search) passReceiver(c *callee, wanted *Type, qualifier ir.ID) {
	for r := s.b.receiversAt(s.node); r != nil && qualifier == 0; r = r.outer {
		if !r.supposed && !r.staticOnly && s.b.w.converts(r.typ, wanted, true) != no {
			s.b.kotlinMeaning(s.node).extension, qualifier = r, -(s.node | impliedExtension)
		}
	}
	c.args, c.kotlin.slots = slices.Insert(c.args, 0, qualifier), slices.Insert(c.kotlin.slots, 0, 0)
}

// resolveKotlinReference resolves "::name", "object::name" and "Type::name", each of a function or a property.
func (b *binder) resolveKotlinReference(n ir.ID, c *callee) {
	parameters, function := b.w.descriptor(b.expectedType(n))
	qualifier, left := n+1, b.meaning(n+1)
	if b.Kind(qualifier) == ir.Unknown {
		qualifier = 0
	}
	unbound := left.role == roleType && !left.typ.Erasure().Has(ir.Object)
	for _, s := range []*search{{anyArguments: function == nil}, {property: true}, {anyArguments: true}} {
		s.b, s.node, s.name = b, n, b.Text(n)
		given := func(types []*Type) *search {
			s.args = nil
			for i := 0; i < len(types) && !s.property && !s.anyArguments; i++ {
				s.args = append(s.args, argument{typ: types[i]})
			}
			return s
		}
		switch class := given(parameters).className(qualifier); {
		case class != nil:
			s.create(c, class)
			c.args = nil
			return
		case qualifier == 0 && s.unqualified(), qualifier != 0 && s.qualified(qualifier):
		case unbound && given(parameters[min(1, len(parameters)):]).on(object{typ: unboundType(left.typ, parameters)}):
			c.unbound = true
		default:
			continue
		}
		s.settleReference(c)
		return
	}
	c.receiver, c.static = left.typ, left.role != roleValue || qualifier == 0
	c.unresolved = b.w.DeclaresMethod(b.Text(n)) && (c.receiver == nil || !c.receiver.Erasure().isOpen())
	if !c.static {
		c.kotlin.object = qualifier
	}
}

// unboundType gives the class in "Type::name" the arguments of the receiver that it will get.
func unboundType(named *Type, parameters []*Type) *Type {
	if len(parameters) > 0 && named.Erasure() != nil && named.Args == nil {
		return cmp.Or(parameters[0].AsClass(named.Erasure()), named)
	}
	return named
}

// settleReference takes a reference to a property for one to its getter.
func (s *search) settleReference(c *callee) {
	if s.found == nil {
		getter, _ := ir.AccessorNames(s.field.Name)
		s.try(s.owner.typ.Erasure().MethodsNamed(getter), s.owner, object{}, s.field.Has(ir.Static))
	}
	if s.found == nil {
		c.kotlin.invoked, c.receiver, c.static = s.field, s.owner.typ, true
		return
	}
	s.settle(c)
	c.args, c.static = nil, c.method.Has(ir.Static) || c.static && !c.unbound
}

func (k *kotlinCall) parameterType(i int) *Type {
	if i < 0 || i >= len(k.slots) {
		return nil
	}
	declared := k.method.parameterAt(k.slots[i], false)
	if k.gathers && k.slots[i] == k.method.variadicAt() {
		return declared.Element()
	}
	return declared
}
