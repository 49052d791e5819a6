package typecheck

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
)

// signatureOf returns a call's empty bindings and its declared result. A diamond's
// variables are those of the class created.
func (b *Binder) signatureOf(n ir.ID, c *Callee) (s symbols.Bindings, result *symbols.Type) {
	switch {
	case b.Kind(n) == ir.New && b.Nodes[n+1].Ref == ir.Diamond && c.Receiver.Erasure() != nil:
		s, result = symbols.ClassBindings(c.Receiver.Erasure()), c.Receiver.Erasure().Type()
	case b.Kind(n) == ir.New:
		result = c.Receiver
	case c.Method != nil:
		s, result = symbols.NewBindings(c.Method.TypeVariables()), c.declared(c.Method.Result())
	}
	b.bindWritten(n, s)
	return s, result
}

// bindWritten fills in the type arguments that the call at n spells.
func (b *Binder) bindWritten(n ir.ID, s symbols.Bindings) {
	if s.Len() == 0 || b.Kind(n) != ir.Call {
		return
	}
	for i, written := range slices.Collect(b.Each(n, ir.TypeRef)) {
		if b.Text(written) != "_" {
			s.Set(i, b.TypeOf(written))
		}
	}
}

// declared returns a type from the callee's signature as it reads on this receiver.
func (c *Callee) declared(t *symbols.Type) *symbols.Type {
	if c.Static && (c.Receiver == nil || c.Receiver.Args == nil) {
		return t
	}
	return c.Receiver.Member(c.Method.Class, t)
}

func (c *Callee) parameter(i int) *symbols.Type {
	if c.Method == nil {
		return nil
	}
	return c.declared(c.Method.ParameterAt(i, c.Spread))
}

// shallowType is typeOf without looking at lambdas or at where the value goes, which is
// what overloads are chosen by.
func (b *Binder) shallowType(n ir.ID) *symbols.Type {
	switch b.Kind(n) {
	case ir.Lambda, ir.MethodRef:
		return nil
	case ir.Cond, ir.Switch:
		return b.choiceType(n, b.shallowType)
	case ir.Call, ir.New:
	default:
		return b.TypeOf(n)
	}
	c := b.Callee(n)
	if c.shallow == nil {
		s, result := b.signatureOf(n, c)
		for i, arg := range c.Args {
			if parameter := c.parameter(i); s.Len() > 0 && parameter.IsGeneric() {
				s.Unify(b.w, parameter, b.shallowType(arg), true)
			}
		}
		c.shallow = b.finish(n, c, s.Apply(result), false)
	}
	return c.shallow
}

func (b *Binder) resultOf(n ir.ID) *symbols.Type {
	c := b.Callee(n)
	s, result := b.signatureOf(n, c)
	if s.Len() > 0 {
		b.inferFromArguments(c, s, len(c.Args))
		if result.Mentions(s.IsOpen) {
			s.Unify(b.w, result, b.target(n), false)
		}
		c.inferred = new(s)
	}
	return b.finish(n, c, s.Apply(result), true)
}

// finish covers the results that no signature gives.
func (b *Binder) finish(n ir.ID, c *Callee, result *symbols.Type, full bool) *symbols.Type {
	switch {
	case b.Kind(n) == ir.New:
		if body := b.Child(n, ir.Class); body != 0 && b.Nodes[n+1].Ref != ir.Diamond {
			return b.file.ClassAt(body).Raw()
		}
	case c.Receiver.Dimensions() > 0 && b.Text(n) == "clone":
		return c.Receiver
	case c.Method == nil && (!c.Unresolved || c.Receiver.IsOpaque()):
		return b.opaqueFrom(c, full)
	case c.Method != nil && c.Method.Name == "getClass" && c.Method.Arity() == 0:
		return &symbols.Type{Class: result.Erasure(), Args: []*symbols.Type{c.Receiver}}
	}
	return result
}

// inferFromArguments reads the arguments before limit in full, and the others shallowly,
// so that no argument waits on one that waits on it.
func (b *Binder) inferFromArguments(c *Callee, s symbols.Bindings, limit int) {
	for i, arg := range c.Args {
		if parameter := c.parameter(i); i != limit && parameter.IsGeneric() && !b.isFunction(arg) {
			if i < limit {
				s.Unify(b.w, parameter, b.TypeOf(arg), true)
			} else {
				s.Unify(b.w, parameter, b.shallowType(arg), true)
			}
		}
	}
	for i, arg := range c.Args[:limit] {
		if parameter := c.parameter(i); b.isFunction(arg) && parameter.Mentions(s.IsOpen) {
			b.inferFromFunction(s, parameter, arg)
		}
	}
}

func (b *Binder) isFunction(n ir.ID) bool { return b.Kind(n) == ir.Lambda || b.Kind(n) == ir.MethodRef }

func (b *Binder) inferFromFunction(s symbols.Bindings, parameter *symbols.Type, n ir.ID) {
	wanted, function := b.w.Descriptor(parameter)
	if function == nil {
		return
	}
	given, result := b.functionSignature(n)
	for i := range min(len(wanted), len(given)) {
		s.Unify(b.w, wanted[i], given[i], false)
	}
	s.Unify(b.w, parameter.Member(function.Class, function.Result()), result, false)
}

// functionSignature returns what a lambda or method reference takes and gives.
func (b *Binder) functionSignature(n ir.ID) (parameters []*symbols.Type, result *symbols.Type) {
	if b.Kind(n) == ir.MethodRef {
		return b.referenceSignature(n)
	}
	for v := range b.Each(n, ir.Var) {
		parameters = append(parameters, b.TypeOf(v))
	}
	for _, value := range b.Results(n) {
		result = b.w.CommonType(result, b.TypeOf(value))
	}
	return parameters, result
}

func (b *Binder) referenceSignature(n ir.ID) (parameters []*symbols.Type, result *symbols.Type) {
	c := b.Callee(n)
	if b.Text(n) == "new" {
		return nil, c.Receiver
	}
	if c.Method == nil {
		return nil, nil
	}
	s, result := b.signatureOf(n, c)
	given, _ := b.w.Descriptor(b.TypeOf(n))
	if c.Unbound {
		parameters = append(parameters, c.Receiver)
	}
	for i := range c.Method.Arity() {
		if len(parameters) < len(given) {
			s.Unify(b.w, c.parameter(i), given[len(parameters)], true)
		}
		parameters = append(parameters, s.Apply(c.parameter(i)))
	}
	return parameters, s.Apply(result)
}

// opaqueFrom returns the type of what the library's callee can give, to its caller or to a lambda.
func (b *Binder) opaqueFrom(c *Callee, withFunctions bool) *symbols.Type {
	carried := symbols.CarriedBy(c.Receiver)
	for _, arg := range c.Args {
		switch {
		case !b.isFunction(arg):
			carried = symbols.Carry(carried, b.shallowType(arg))
		case withFunctions:
			_, result := b.functionSignature(arg)
			if result != nil || b.Kind(arg) == ir.Lambda && len(b.Results(arg)) > 0 {
				carried = symbols.Carry(carried, result)
			}
		}
	}
	return b.w.OpaqueCarrying(carried)
}
