package model

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// bindings hold what is inferred for the type variables of one call.
type bindings struct {
	variables []*TypeVar
	values    []*Type
}

// signatureOf returns a call's empty bindings and its declared result. A diamond's
// variables are those of the class created.
func (b *binder) signatureOf(n ir.ID, c *callee) (s bindings, result *Type) {
	switch {
	case b.Kind(n) == ir.New && b.Nodes[n+1].Ref == ir.Diamond && c.receiver.Erasure() != nil:
		result = c.receiver.Erasure().Type()
		for _, arg := range result.Args {
			s.variables = append(s.variables, arg.Var)
		}
	case b.Kind(n) == ir.New:
		result = c.receiver
	case c.method != nil:
		s.variables, result = c.method.resolve().variables, c.declared(c.method.Result())
	}
	if len(s.variables) > 0 {
		s.values = make([]*Type, len(s.variables))
		if b.Kind(n) == ir.Call {
			for i, written := range slices.Collect(b.Each(n, ir.TypeRef)) {
				if i < len(s.values) {
					s.values[i] = b.typeOf(written)
				}
			}
		}
	}
	return s, result
}

// declared returns a type from the callee's signature as it reads on this receiver.
func (c *callee) declared(t *Type) *Type {
	if c.static && (c.receiver == nil || c.receiver.Args == nil) {
		return t
	}
	return c.receiver.Member(c.method.Class, t)
}

func (c *callee) parameter(i int) *Type {
	if c.method == nil {
		return nil
	}
	return c.declared(c.method.parameterAt(i, c.spread))
}

func (s bindings) isOpen(v *TypeVar) bool {
	i := slices.Index(s.variables, v)
	return i >= 0 && s.values[i] == nil
}

func (s bindings) apply(t *Type) *Type {
	if len(s.variables) == 0 {
		return t
	}
	return t.replace(func(v *TypeVar) *Type {
		switch i := slices.Index(s.variables, v); {
		case i < 0:
			return &v.plain
		case s.values[i] == nil:
			return v.fallback()
		default:
			return s.values[i]
		}
	})
}

// unify learns from a value of type given going where declared is written. With widen, a
// variable that has a value takes the common type; without, the first value stands.
func (s bindings) unify(w *World, declared, given *Type, widen bool) {
	if declared == nil || given == nil || given == w.builtin.null || given.Dims < declared.Dims || given.primitive() == primVoid {
		return
	}
	if declared.Var != nil {
		if i := slices.Index(s.variables, declared.Var); i >= 0 && (widen || s.values[i] == nil) {
			s.values[i] = w.commonType(s.values[i], w.boxed(given.withDims(given.Dims-declared.Dims)))
		}
		return
	}
	if !declared.isGeneric() {
		return
	}
	if given.isOpaque() {
		for _, arg := range declared.Args {
			s.unify(w, arg, given, false)
		}
		return
	}
	declared, given = declared.withDims(0), given.withDims(0)
	if view := given.AsClass(declared.Class); view != nil {
		given = view
	} else if given.Class != nil {
		declared = declared.AsClass(given.Class)
	}
	for i, arg := range given.Args {
		s.unify(w, declared.Arg(i), arg, false)
	}
}

// shallowType is typeOf without looking at lambdas or at where the value goes, which is
// what overloads are chosen by.
func (b *binder) shallowType(n ir.ID) *Type {
	switch b.Kind(n) {
	case ir.Lambda, ir.MethodRef:
		return nil
	case ir.Cond, ir.Switch:
		return b.choiceType(n, b.shallowType)
	case ir.Call, ir.New:
	default:
		return b.typeOf(n)
	}
	c := b.callee(n)
	if c.shallow == nil {
		s, result := b.signatureOf(n, c)
		for i, arg := range c.args {
			if parameter := c.parameter(i); len(s.variables) > 0 && parameter.isGeneric() {
				s.unify(b.w, parameter, b.shallowType(arg), true)
			}
		}
		c.shallow = b.finish(n, c, s.apply(result), false)
	}
	return c.shallow
}

func (b *binder) resultOf(n ir.ID) *Type {
	c := b.callee(n)
	s, result := b.signatureOf(n, c)
	if len(s.variables) > 0 {
		b.inferFromArguments(c, s, len(c.args))
		if result.mentions(s.isOpen) {
			s.unify(b.w, result, b.target(n), false)
		}
		c.inferred = s
	}
	return b.finish(n, c, s.apply(result), true)
}

// finish covers the results that no signature gives.
func (b *binder) finish(n ir.ID, c *callee, result *Type, full bool) *Type {
	switch {
	case b.Kind(n) == ir.New:
		if body := b.Child(n, ir.Class); body != 0 && b.Nodes[n+1].Ref != ir.Diamond {
			return &b.file.class(body).plain
		}
	case c.receiver.dims() > 0 && b.Text(n) == "clone":
		return c.receiver
	case c.method == nil && (!c.unresolved || c.receiver.isOpaque()):
		return b.opaqueFrom(c, full)
	case c.method != nil && c.method.Name == "getClass" && c.method.arity == 0:
		return &Type{Class: result.Erasure(), Args: []*Type{c.receiver}}
	}
	return result
}

// inferFromArguments reads the arguments before limit in full, and the others shallowly,
// so that no argument waits on one that waits on it.
func (b *binder) inferFromArguments(c *callee, s bindings, limit int) {
	for i, arg := range c.args {
		if parameter := c.parameter(i); i != limit && parameter.isGeneric() && !b.isFunction(arg) {
			if i < limit {
				s.unify(b.w, parameter, b.typeOf(arg), true)
			} else {
				s.unify(b.w, parameter, b.shallowType(arg), true)
			}
		}
	}
	for i, arg := range c.args[:limit] {
		if parameter := c.parameter(i); b.isFunction(arg) && parameter.mentions(s.isOpen) {
			b.inferFromFunction(s, parameter, arg)
		}
	}
}

func (b *binder) isFunction(n ir.ID) bool { return b.Kind(n) == ir.Lambda || b.Kind(n) == ir.MethodRef }

func (b *binder) inferFromFunction(s bindings, parameter *Type, n ir.ID) {
	wanted, function := b.w.descriptor(parameter)
	if function == nil {
		return
	}
	given, result := b.functionSignature(n)
	for i := range min(len(wanted), len(given)) {
		s.unify(b.w, wanted[i], given[i], false)
	}
	s.unify(b.w, parameter.Member(function.Class, function.Result()), result, false)
}

// functionSignature returns what a lambda or method reference takes and gives.
func (b *binder) functionSignature(n ir.ID) (parameters []*Type, result *Type) {
	if b.Kind(n) == ir.MethodRef {
		return b.referenceSignature(n)
	}
	for v := range b.Each(n, ir.Var) {
		parameters = append(parameters, b.typeOf(v))
	}
	for _, value := range b.Results(n) {
		result = b.w.commonType(result, b.typeOf(value))
	}
	return parameters, result
}

func (b *binder) referenceSignature(n ir.ID) (parameters []*Type, result *Type) {
	c := b.callee(n)
	if b.Text(n) == "new" {
		return nil, c.receiver
	}
	if c.method == nil {
		return nil, nil
	}
	s, result := b.signatureOf(n, c)
	given, _ := b.w.descriptor(b.typeOf(n))
	if c.unbound {
		parameters = append(parameters, c.receiver)
	}
	for i := range c.method.arity {
		if len(parameters) < len(given) {
			s.unify(b.w, c.parameter(i), given[len(parameters)], true)
		}
		parameters = append(parameters, s.apply(c.parameter(i)))
	}
	return parameters, s.apply(result)
}
