package model

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/ir"
)

// A selector picks a class's implementation of a method. Where that is a library's and has no
// stub, an override in a class below the receiver's is known by name and arity.
type selector struct {
	declared *Method
	name     string
	arity    int
	above    *Class
}

func (s selector) in(class *Class) *Method {
	if s.declared != nil {
		return class.Implementation(s.declared)
	}
	for _, m := range class.MethodsNamed(s.name) {
		if !m.IsLibrary() && !m.Has(ir.Static|ir.Private) && !s.above.Extends(m.Class) && (m.arity == s.arity || s.arity < 0) {
			return m
		}
	}
	return nil
}

type overriddenKey struct {
	*Class
	selector
}

// isOverridden reports whether some subtype of c has another implementation than c.
func (c *Class) isOverridden(s selector) bool {
	return Memo(c.w, overriddenKey{c, s}, func() bool {
		own := s.in(c)
		return slices.ContainsFunc(c.Subtypes(), func(sub *Class) bool { return s.in(sub) != own })
	})
}

// Targets returns what a call of m runs on a receiver of type t, for a caller in the given file.
func (t *Type) Targets(m *Method, from *File) []Target {
	return t.addTargets(nil, from, selector{declared: m}, false)
}

// addTargets leaves out anonymous classes when the receiver was handed in: their creators
// pass their methods on, and a shared helper must not reach all of them.
func (t *Type) addTargets(targets []Target, from *File, called selector, handedIn bool) []Target {
	class := t.Erasure()
	if class == nil {
		return targets
	}
	if t.Var != nil {
		t = t.Var.upperBounds()[0]
	}
	var methods []*Method
	runs := map[*Method][]*Class{}
	narrowed := false
	for _, sub := range class.instantiable(from, called, handedIn) {
		if !t.admits(sub) {
			narrowed = true
		} else if m := called.in(sub); m != called.declared || !m.Has(ir.Abstract) || sub.IsConcrete() {
			if runs[m] == nil {
				methods = append(methods, m)
			}
			runs[m] = append(runs[m], sub)
		}
	}
	if len(methods) == 0 {
		methods = append(methods, called.in(class))
	}
	for _, m := range methods {
		at := slices.IndexFunc(targets, func(other Target) bool { return other.Method == m })
		receivers := t.receiversOf(m, runs[m], narrowed)
		switch {
		case at < 0:
			targets = append(targets, Target{m, receivers})
		case receivers == nil || targets[at].Receivers == nil:
			targets[at].Receivers = nil
		default:
			targets[at].Receivers = append(targets[at].Receivers, receivers...)
		}
	}
	return targets
}

// instantiable returns c and its subtypes that can have instances: concrete classes, and
// leaves that a framework implements. It is empty where they cannot differ from c, and for
// a JDK type, or every Runnable would run all.
func (c *Class) instantiable(from *File, called selector, handedIn bool) (classes []*Class) {
	if c.IsJDK() || c.Has(ir.Final) {
		return nil
	}
	subtypes := c.Subtypes()
	if len(subtypes) == 0 || (len(subtypes) > MaxReceivers && !c.isOverridden(called)) {
		return nil
	}
	if c.IsConcrete() && !called.in(c).Has(ir.Abstract) {
		classes = append(classes, c)
	}
	for _, sub := range c.instantiableSubtypes(from) {
		if !handedIn || sub.Name != "" || c.flags&ir.Enum != 0 {
			classes = append(classes, sub)
		}
	}
	return classes
}

func (c *Class) instantiableSubtypes(from *File) []*Class {
	return slices.DeleteFunc(slices.Clone(c.Subtypes()), func(sub *Class) bool {
		return !from.Reaches(sub.file) || (!sub.IsConcrete() && len(sub.Subtypes()) > 0)
	})
}

// admits reports whether an instance of sub can have t's type arguments.
func (t *Type) admits(sub *Class) bool {
	if t.Args == nil {
		return true
	}
	view := sub.Type().AsClass(t.Class)
	for i, arg := range t.Args {
		if !sub.w.related(view.Arg(i), arg) {
			return false
		}
	}
	return true
}

func (t *Type) receiversOf(m *Method, classes []*Class, narrowed bool) (receivers []*Type) {
	switch {
	case !m.HasBody():
		return nil
	case t.Class.Extends(m.Class) && (len(classes) != 1 || classes[0] == t.Class):
		if t.refines(m.Class) {
			return []*Type{t}
		}
		return nil
	case len(classes) > MaxReceivers || (len(classes) > 1 && !narrowed && m.Class.Extends(t.Class)):
		return nil
	}
	for _, class := range classes {
		own := class.Type()
		s := bindings{variables: class.file.typeVarsOf(class.node), values: make([]*Type, len(own.Args))}
		s.unify(class.w, own, t, false)
		receiver := s.apply(own)
		if !receiver.refines(m.Class) {
			return nil
		}
		receivers = append(receivers, receiver)
	}
	return receivers
}

// refines reports whether t says more about an object than that it is of class c.
func (t *Type) refines(c *Class) bool {
	return t.Erasure().Extends(c) && (t.Erasure() != c || slices.ContainsFunc(t.Args, func(arg *Type) bool { return arg != nil && arg.Var == nil }))
}

// eachSubclass returns all the receivers of a generic class's method that t leaves open, if a
// framework needs its type arguments: the original cannot stand for them, as it names no entity.
func (t *Type) eachSubclass(target Target, from *File) (receivers []*Type) {
	const maxSubclasses = 64
	m, class := target.Method, t.Erasure()
	if !m.HasBody() || m.Class.Type().Args == nil || t.isGeneric() || (target.Receivers != nil && !slices.Contains(target.Receivers, t)) ||
		(class.Type().Args == nil && class.Extends(m.Class)) {
		return nil
	}
	if distance := m.Needs().Receiver(); distance == 0 || distance >= dispatchDistance || class.IsConcrete() && t.Arg(0) != nil {
		return nil
	}
	for _, sub := range class.instantiableSubtypes(from) {
		if t.admits(sub) && sub.Implementation(m) == m && sub.Extends(m.Class) {
			receivers = append(receivers, sub.Type())
		}
	}
	if len(receivers) > maxSubclasses {
		return nil
	}
	return receivers
}
