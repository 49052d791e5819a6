package model

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// kotlinResult returns the type of a call, or of a property or an operator that is one.
func (b *binder) kotlinResult(n ir.ID, c *callee) *Type {
	k := c.kotlin
	switch {
	case b.Kind(n) == ir.New && b.Child(n, ir.Class) != 0:
		return &b.file.class(b.Child(n, ir.Class)).plain
	case k.creates && (c.receiver.Erasure() == nil || c.receiver.Args != nil ||
		c.receiver.Erasure().Type().Args == nil):
		return c.receiver
	case k.method == nil && !k.creates && c.unresolved && !c.receiver.isOpaque():
		return nil
	case k.method == nil && !k.creates:
		return b.kotlinOpaque(n, c, true)
	case c.method == nil && !k.creates && !c.receiver.isOpaque():
		return b.kotlinOpaque(n, c, true) // a class's own "map" gives no List
	case slices.ContainsFunc(c.alternatives, func(m *Method) bool { return !m.Result().equal(c.method.Result()) }) &&
		!k.creates:
		var carried []*Type
		for _, m := range append(slices.Clip(c.alternatives), c.method) {
			carried = carry(carried, m.Result())
		}
		return b.w.opaqueCarrying(carried)
	case !k.creates && k.method.Name == "getClass" && k.method.arity == 0:
		return &Type{Class: k.method.Result().Erasure(), Args: []*Type{c.receiver}}
	}
	result := c.receiver.Erasure().Type()
	if !k.creates {
		result = k.declared(k.method.Result())
	}
	s := b.kotlinBindings(n, c, result, 0)
	if result.mentions(s.isOpen) && b.Kind(n) == ir.Call && !b.isArgument(n) {
		s.unify(b.w, result, b.expectedType(n), false)
	}
	c.inferred = s
	return s.apply(result)
}

func (b *binder) isArgument(n ir.ID) bool {
	switch parent := b.Parent(n); b.Kind(parent) {
	case ir.Call, ir.New, ir.Delegate:
		return true
	case ir.Cond:
		return b.isArgument(parent)
	}
	return false
}

// kotlinBindings infers as much as wanted needs. It reads the results of the lambdas before the one
// at limit, or of all at zero, since a lambda's body depends on what is known of its parameters.
func (b *binder) kotlinBindings(n ir.ID, c *callee, wanted *Type, limit ir.ID) (s bindings) {
	k := c.kotlin
	switch {
	case k.creates && c.receiver.Erasure() != nil:
		for _, arg := range c.receiver.Erasure().Type().Args {
			s.variables = append(s.variables, arg.Var)
		}
	case k.method != nil:
		s.variables = k.method.resolve().variables
	}
	if len(s.variables) == 0 {
		return s
	}
	s.values = make([]*Type, len(s.variables))
	if b.Kind(n) == ir.Call {
		for i, written := range slices.Collect(b.Each(n, ir.TypeRef)) {
			if i < len(s.values) && b.Text(written) != "_" {
				s.values[i] = b.typeOf(written)
			}
		}
	}
	if k.extension.exists() {
		s.unify(b.w, k.declared(k.method.parameterAt(0, false)), k.extension.typ, false)
	}
	fixed := slices.Clone(s.values)
	for i, parameter := range k.parameters {
		if arg := k.written[i]; arg.node == 0 {
			s.unify(b.w, parameter, arg.typ, true)
		} else if parameter.isGeneric() && !b.isFunction(arg.node) {
			s.unify(b.w, parameter, b.typeOf(arg.node), true)
		}
	}
	for i, value := range fixed {
		s.values[i] = cmp.Or(value, s.values[i])
	}
	for i, parameter := range k.parameters {
		arg := k.written[i].node
		if b.isFunction(arg) && (limit == 0 || arg < limit) && s.learnsFrom(parameter, wanted) {
			s.unify(b.w, resultOfFunction(parameter), b.functionResult(arg), false)
		}
	}
	return s
}

// resultOfFunction returns what a function of type t gives, or nil if t is no function.
func resultOfFunction(t *Type) *Type {
	if function := t.Erasure().functionalMethod(); function != nil {
		return t.Member(function.Class, function.Result())
	}
	return nil
}

// learnsFrom reports whether the result of a function of that type settles a variable in wanted.
func (s bindings) learnsFrom(function, wanted *Type) bool {
	return resultOfFunction(function).mentions(func(v *TypeVar) bool {
		return s.isOpen(v) && wanted.mentions(func(other *TypeVar) bool { return other == v })
	})
}

// kotlinOpaque returns the type of what a library's function with no stub can give, to its caller or to a lambda.
func (b *binder) kotlinOpaque(n ir.ID, c *callee, withFunctions bool) *Type {
	carried := carriedBy(c.receiver)
	for written := range b.Each(n, ir.TypeRef) {
		carried = carry(carried, b.typeOf(written))
	}
	for _, arg := range c.kotlin.written {
		if !b.isFunction(arg.node) {
			carried = carry(carried, b.typeOf(arg.node))
		} else if withFunctions {
			carried = carry(carried, b.functionResult(arg.node))
		}
	}
	return b.w.opaqueCarrying(carried)
}

// functionResult returns the type of what a lambda or a reference gives.
func (b *binder) functionResult(n ir.ID) *Type {
	if b.Kind(n) == ir.Lambda {
		if declared := b.Child(n, ir.TypeRef); declared != 0 {
			return b.typeOf(declared)
		}
		return b.resultsType(n)
	}
	switch c := b.callee(n); {
	case c.kotlin.invoked != nil:
		return c.kotlin.invoked.Type()
	case c.method == nil && !c.kotlin.creates:
		return b.w.builtin.opaque
	default:
		return b.kotlinResult(n, c)
	}
}

// expectedType returns the type that the place of a Kotlin expression asks for, or nil.
func (b *binder) expectedType(n ir.ID) *Type {
	switch parent := b.Parent(n); b.Kind(parent) {
	case ir.Var, ir.Field, ir.Cast:
		if b.Nodes[parent].Op == ir.DelegatedVar ||
			b.Kind(parent) == ir.Field && b.Decl(parent).Flags&ir.Delegated != 0 {
			return nil
		}
		return b.file.resolve(b.Child(parent, ir.TypeRef))
	case ir.Assign:
		if n != parent+1 && b.Text(parent) == "=" {
			return b.typeOf(parent + 1)
		}
	case ir.Cond:
		return b.expectedType(parent)
	case ir.Yield:
		if choice := b.Enclosing(parent, ir.Switch); !b.isArgument(choice) {
			return b.expectedType(choice)
		}
	case ir.Return:
		return b.expectedResult(b.Nodes[parent].Ref)
	case ir.Call, ir.New, ir.Delegate:
		if n >= b.Nodes[parent].Ref {
			return b.expectedArgument(parent, n)
		}
	}
	return nil
}

func (b *binder) expectedResult(function ir.ID) *Type {
	if declared := b.Child(function, ir.TypeRef); declared != 0 || b.Kind(function) != ir.Lambda {
		return b.file.resolve(declared)
	}
	return resultOfFunction(b.lambda(function).expected)
}

func (b *binder) expectedArgument(call, n ir.ID) *Type {
	c := b.callee(call)
	k := c.kotlin
	i := slices.IndexFunc(k.written, func(arg argument) bool { return arg.node == n })
	switch {
	case k.creates && k.method == nil && c.receiver.Erasure().Has(ir.Interface) && c.receiver.Args == nil:
		own := c.receiver.Erasure().Type() // as in "RowMapper { rs, _ -> … }"
		return &Type{Class: own.Class, Args: make([]*Type, len(own.Args))}
	case k.creates && k.method == nil && c.receiver.Erasure().Has(ir.Interface):
		return c.receiver
	case i < 0 || i >= len(k.parameters):
		return b.kotlinOpaque(call, c, false)
	}
	s := b.kotlinBindings(call, c, k.parameters[i], n)
	// As in "sortedWith(compareBy { it.name })". Choosing the outer call must not have needed this lambda.
	if result := k.declared(k.method.Result()); k.parameters[i].mentions(s.isOpen) &&
		!slices.ContainsFunc(k.parameters, func(parameter *Type) bool { return s.learnsFrom(parameter, result) }) {
		s.unify(b.w, result, b.expectedType(call), false)
	}
	return s.apply(k.parameters[i])
}

// A lambda is what the place of a Kotlin lambda says about it.
type lambda struct {
	expected *Type
	// known says that its place tells what it takes, and parameters are then those besides the receiver.
	known      bool
	parameters []*Type
	// own is its receiver, or nil. receivers are all that are in scope in its body.
	own, receivers *receiver
}

func (b *binder) lambda(n ir.ID) *lambda {
	k := b.kotlinMeaning(n)
	if k.lambda != nil {
		return k.lambda
	}
	l := &lambda{known: true}
	k.lambda = l
	l.receivers = b.receiversAt(n)
	l.expected = b.expectedType(n)
	variable, class := n+1, l.expected.Erasure()
	parameters, function := b.w.descriptor(l.expected)
	own := &receiver{variable: variable, label: b.Text(n), outer: l.receivers}
	switch declared := b.Child(variable, ir.TypeRef); {
	case declared != 0:
		own.typ = b.typeOf(declared)
	case function != nil && takesReceiver(class, function):
		own.typ, parameters = b.w.valueType(parameters[0]), parameters[1:]
	case function == nil && class != nil && class.file == nil:
		own.typ, own.supposed, l.known = b.w.opaqueCarrying(carry(nil, l.expected)), true, false
	default:
		own = nil
	}
	if l.parameters, l.own = parameters, own; own != nil {
		l.receivers = own
	}
	return l
}

func (b *binder) lambdaParameterType(n, variable ir.ID) *Type {
	l, position := b.lambda(n), b.position(variable)-1
	switch {
	case l.own != nil && (position < 0 || l.own.supposed):
		return l.own.typ
	case position >= 0 && position < len(l.parameters):
		return b.w.valueType(l.parameters[position])
	}
	return nil
}

// lambdaParameters returns the Vars that a lambda really has, its receiver first.
func (b *binder) lambdaParameters(n ir.ID) (variables []ir.ID) {
	l := b.lambda(n)
	for variable := range b.Each(n, ir.Var) {
		switch op := b.Nodes[variable].Op; {
		case op == ir.Receiver && (l.own == nil || l.own.supposed):
		case op == ir.It && l.known && len(l.parameters) == 0:
		default:
			variables = append(variables, variable)
		}
	}
	return variables
}

// variableOf returns the Var that a Local names. In Kotlin, "it" skips the lambdas that take nothing.
func (b *binder) variableOf(n ir.ID) ir.ID {
	variable := b.Nodes[n].Ref
	for b.Kotlin && b.Nodes[variable].Op == ir.It && b.Nodes[variable].Ref != 0 {
		if l := b.file.binderAt(variable).lambda(b.Parent(variable)); !l.known || len(l.parameters) > 0 {
			break
		}
		variable = b.Nodes[variable].Ref
	}
	return variable
}

// functionType returns the type of a lambda or a reference: the one expected, or else its own.
func (b *binder) functionType(n ir.ID) *Type {
	var args []*Type
	name := "Function"
	if b.Kind(n) == ir.MethodRef {
		if expected := b.expectedType(n); expected != nil {
			return expected
		}
	} else {
		l := b.lambda(n)
		if !l.known || l.expected.Erasure().functionalMethod() != nil {
			return l.expected
		}
		if l.own != nil {
			name = "ReceiverFunction"
		}
		for _, variable := range b.lambdaParameters(n) {
			args = append(args, b.typeOf(variable))
		}
	}
	class := b.w.stubClass("kotlin", name+strconv.Itoa(len(args)))
	if class == nil {
		return b.w.builtin.opaque
	}
	return &Type{Class: class, Args: append(args, b.functionResult(n))}
}
