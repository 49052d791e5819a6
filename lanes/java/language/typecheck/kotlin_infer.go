package typecheck

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
)

// kotlinResult returns the type of a call, or of a property or an operator that is one.
func (b *Binder) kotlinResult(n ir.ID, c *Callee) *symbols.Type {
	k := c.Kotlin
	switch {
	case b.Kind(n) == ir.New && b.Child(n, ir.Class) != 0:
		return b.file.ClassAt(b.Child(n, ir.Class)).Raw()
	case k.Creates && (c.Receiver.Erasure() == nil || c.Receiver.Args != nil ||
		c.Receiver.Erasure().Type().Args == nil):
		return c.Receiver
	case k.method == nil && !k.Creates && c.Unresolved && !c.Receiver.IsOpaque():
		return nil
	case k.method == nil && !k.Creates:
		return b.kotlinOpaque(n, c, true)
	case c.Method == nil && !k.Creates && !c.Receiver.IsOpaque():
		return b.kotlinOpaque(n, c, true) // a class's own "map" gives no List
	case slices.ContainsFunc(c.Alternatives,
		func(m *symbols.Method) bool { return !m.Result().Equal(c.Method.Result()) }) &&
		!k.Creates:
		var carried []*symbols.Type
		for _, m := range append(slices.Clip(c.Alternatives), c.Method) {
			carried = symbols.Carry(carried, m.Result())
		}
		return b.w.OpaqueCarrying(carried)
	case !k.Creates && k.method.Name == "getClass" && k.method.Arity() == 0:
		return &symbols.Type{Class: k.method.Result().Erasure(), Args: []*symbols.Type{c.Receiver}}
	}
	result := c.Receiver.Erasure().Type()
	if !k.Creates {
		result = k.declared(k.method.Result())
	}
	s := b.kotlinBindings(n, c, result, 0)
	if result.Mentions(s.IsOpen) && b.Kind(n) == ir.Call && !b.isArgument(n) {
		s.Unify(b.w, result, b.expectedType(n), false)
	}
	if s.Len() > 0 {
		c.inferred = new(s)
	}
	return s.Apply(result)
}

func (b *Binder) isArgument(n ir.ID) bool {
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
func (b *Binder) kotlinBindings(n ir.ID, c *Callee, wanted *symbols.Type, limit ir.ID) (s symbols.Bindings) {
	k := c.Kotlin
	switch {
	case k.Creates && c.Receiver.Erasure() != nil:
		s = symbols.ClassBindings(c.Receiver.Erasure())
	case k.method != nil:
		s = symbols.NewBindings(k.method.TypeVariables())
	}
	if s.Len() == 0 {
		return s
	}
	b.bindWritten(n, s)
	if k.extension.exists() {
		s.Unify(b.w, k.declared(k.method.ParameterAt(0, false)), k.extension.typ, false)
	}
	fixed := make([]*symbols.Type, s.Len())
	for i := range fixed {
		fixed[i] = s.At(i)
	}
	for i, parameter := range k.parameters {
		if arg := k.written[i]; arg.node == 0 {
			s.Unify(b.w, parameter, arg.typ, true)
		} else if parameter.IsGeneric() && !b.isFunction(arg.node) {
			s.Unify(b.w, parameter, b.TypeOf(arg.node), true)
		}
	}
	for i, value := range fixed {
		s.Set(i, cmp.Or(value, s.At(i)))
	}
	for i, parameter := range k.parameters {
		arg := k.written[i].node
		if b.isFunction(arg) && (limit == 0 || arg < limit) && learnsFrom(s, parameter, wanted) {
			s.Unify(b.w, symbols.ResultOfFunction(parameter), b.functionResult(arg), false)
		}
	}
	return s
}

// learnsFrom reports whether the result of a function of that type settles a variable in wanted.
func learnsFrom(s symbols.Bindings, function, wanted *symbols.Type) bool {
	return symbols.ResultOfFunction(function).Mentions(func(v *symbols.TypeVar) bool {
		return s.IsOpen(v) && wanted.Mentions(func(other *symbols.TypeVar) bool { return other == v })
	})
}

// kotlinOpaque returns the type of what a library's function with no stub can give, to its caller or to a lambda.
func (b *Binder) kotlinOpaque(n ir.ID, c *Callee, withFunctions bool) *symbols.Type {
	carried := symbols.CarriedBy(c.Receiver)
	for written := range b.Each(n, ir.TypeRef) {
		carried = symbols.Carry(carried, b.TypeOf(written))
	}
	for _, arg := range c.Kotlin.written {
		if !b.isFunction(arg.node) {
			carried = symbols.Carry(carried, b.TypeOf(arg.node))
		} else if withFunctions {
			carried = symbols.Carry(carried, b.functionResult(arg.node))
		}
	}
	return b.w.OpaqueCarrying(carried)
}

// functionResult returns the type of what a lambda or a reference gives.
func (b *Binder) functionResult(n ir.ID) *symbols.Type {
	if b.Kind(n) == ir.Lambda {
		if declared := b.Child(n, ir.TypeRef); declared != 0 {
			return b.TypeOf(declared)
		}
		return b.resultsType(n)
	}
	switch c := b.Callee(n); {
	case c.Kotlin.Invoked != nil:
		return c.Kotlin.Invoked.Type()
	case c.Method == nil && !c.Kotlin.Creates:
		return b.w.Builtin.Opaque
	default:
		return b.kotlinResult(n, c)
	}
}

// expectedType returns the type that the place of a Kotlin expression asks for, or nil.
func (b *Binder) expectedType(n ir.ID) *symbols.Type {
	switch parent := b.Parent(n); b.Kind(parent) {
	case ir.Var, ir.Field, ir.Cast:
		if b.Nodes[parent].Op == ir.DelegatedVar ||
			b.Kind(parent) == ir.Field && b.Decl(parent).Flags&ir.Delegated != 0 {
			return nil
		}
		return b.file.Resolve(b.Child(parent, ir.TypeRef))
	case ir.Assign:
		if n != parent+1 && b.Text(parent) == "=" {
			return b.TypeOf(parent + 1)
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

func (b *Binder) expectedResult(function ir.ID) *symbols.Type {
	if declared := b.Child(function, ir.TypeRef); declared != 0 || b.Kind(function) != ir.Lambda {
		return b.file.Resolve(declared)
	}
	return symbols.ResultOfFunction(b.lambda(function).expected)
}

func (b *Binder) expectedArgument(call, n ir.ID) *symbols.Type {
	c := b.Callee(call)
	k := c.Kotlin
	i := slices.IndexFunc(k.written, func(arg argument) bool { return arg.node == n })
	switch {
	case k.Creates && k.method == nil && c.Receiver.Erasure().Has(ir.Interface) && c.Receiver.Args == nil:
		own := c.Receiver.Erasure().Type() // as in "RowMapper { rs, _ -> … }"
		return &symbols.Type{Class: own.Class, Args: make([]*symbols.Type, len(own.Args))}
	case k.Creates && k.method == nil && c.Receiver.Erasure().Has(ir.Interface):
		return c.Receiver
	case i < 0 || i >= len(k.parameters):
		return b.kotlinOpaque(call, c, false)
	}
	s := b.kotlinBindings(call, c, k.parameters[i], n)
	// As in "sortedWith(compareBy { it.name })". Choosing the outer call must not have needed this lambda.
	if result := k.declared(k.method.Result()); k.parameters[i].Mentions(s.IsOpen) &&
		!slices.ContainsFunc(k.parameters, func(parameter *symbols.Type) bool {
			return learnsFrom(s, parameter, result)
		}) {
		s.Unify(b.w, result, b.expectedType(call), false)
	}
	return s.Apply(k.parameters[i])
}

// A lambda is what the place of a Kotlin lambda says about it.
type lambda struct {
	expected *symbols.Type
	// known says that its place tells what it takes, and parameters are then those besides the receiver.
	known      bool
	parameters []*symbols.Type
	// own is its receiver, or nil. receivers are all that are in scope in its body.
	own, receivers *Receiver
}

func (b *Binder) lambda(n ir.ID) *lambda {
	k := b.kotlinMeaning(n)
	if k.lambda != nil {
		return k.lambda
	}
	l := &lambda{known: true}
	k.lambda = l
	l.receivers = b.receiversAt(n)
	l.expected = b.expectedType(n)
	variable, class := n+1, l.expected.Erasure()
	parameters, function := b.w.Descriptor(l.expected)
	own := &Receiver{Variable: variable, label: b.Text(n), outer: l.receivers}
	switch declared := b.Child(variable, ir.TypeRef); {
	case declared != 0:
		own.Type = b.TypeOf(declared)
	case function != nil && takesReceiver(class, function):
		own.Type, parameters = b.w.ValueType(parameters[0]), parameters[1:]
	case function == nil && class != nil && class.Source() == nil:
		own.Type, own.supposed, l.known = b.w.OpaqueCarrying(symbols.Carry(nil, l.expected)), true, false
	default:
		own = nil
	}
	if l.parameters, l.own = parameters, own; own != nil {
		l.receivers = own
	}
	return l
}

func (b *Binder) lambdaParameterType(n, variable ir.ID) *symbols.Type {
	l, position := b.lambda(n), b.position(variable)-1
	switch {
	case l.own != nil && (position < 0 || l.own.supposed):
		return l.own.Type
	case position >= 0 && position < len(l.parameters):
		return b.w.ValueType(l.parameters[position])
	}
	return nil
}

// LambdaParameters returns the Vars that a lambda really has, its receiver first.
func (b *Binder) LambdaParameters(n ir.ID) (variables []ir.ID) {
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

// VariableOf returns the Var that a Local names. In Kotlin, "it" skips the lambdas that take nothing.
func (b *Binder) VariableOf(n ir.ID) ir.ID {
	variable := b.Nodes[n].Ref
	for b.Kotlin && b.Nodes[variable].Op == ir.It && b.Nodes[variable].Ref != 0 {
		if l := At(b.file, variable).lambda(b.Parent(variable)); !l.known || len(l.parameters) > 0 {
			break
		}
		variable = b.Nodes[variable].Ref
	}
	return variable
}

// functionType returns the type of a lambda or a reference: the one expected, or else its own.
func (b *Binder) functionType(n ir.ID) *symbols.Type {
	var args []*symbols.Type
	name := "Function"
	if b.Kind(n) == ir.MethodRef {
		if expected := b.expectedType(n); expected != nil {
			return expected
		}
	} else {
		l := b.lambda(n)
		if !l.known || l.expected.Erasure().FunctionalMethod() != nil {
			return l.expected
		}
		if l.own != nil {
			name = "ReceiverFunction"
		}
		for _, variable := range b.LambdaParameters(n) {
			args = append(args, b.TypeOf(variable))
		}
	}
	class := b.w.StubClass("kotlin", name+strconv.Itoa(len(args)))
	if class == nil {
		return b.w.Builtin.Opaque
	}
	return &symbols.Type{Class: class, Args: append(args, b.functionResult(n))}
}

// resultsType returns the type of all that a function or a lambda returns.
func (b *Binder) resultsType(n ir.ID) *symbols.Type {
	results := b.Results(n)
	if len(results) == 0 {
		return b.w.Builtin.Primitive[symbols.Void]
	}
	common := b.w.Builtin.Null
	for _, value := range results {
		common = b.w.CommonType(common, b.TypeOf(value))
	}
	return b.w.ValueType(common)
}

// elementType returns what a for loop gets from a value of type t.
func elementType(w *symbols.World, t *symbols.Type) *symbols.Type {
	if element := t.Element(); element != nil {
		return w.Boxed(element)
	}
	if entries := t.As("java.util.Map"); entries != nil {
		return &symbols.Type{Class: entries.Class.Nested("Entry"), Args: entries.Args}
	}
	if iterator := t.As("java.util.Iterator", "java.util.stream.Stream", "java.util.Enumeration"); iterator != nil {
		return iterator.Arg(0)
	}
	if t.Erasure().IsOpen() {
		return w.OpaqueCarrying(symbols.CarriedBy(t))
	}
	return nil
}
