package model

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/ir"
)

// A Target is a method that a call may run.
type Target struct {
	// Method is nil for a library's method that no stub has.
	Method *Method
	// Receivers are the types for which it runs, where those say more than the method's class does.
	Receivers []*Type
}

// MaxReceivers is how many subclasses one call makes copies for. Past it, the call is
// about all of them, which is what the original stands for.
const MaxReceivers = 8

// dispatchDistance is where a need for the choice among overrides starts counting. Those
// are everywhere in code built on visitors, so they are carried less far than a framework's.
const dispatchDistance = MaxDistance - 4

func (t *Type) isMethodVariable() bool {
	return t.IsVariable() && t.Var.file.ir.Kind(t.Var.file.ir.Parent(t.Var.node)) == ir.Method
}

// Targets returns the methods that the receiver's type admits, in this context.
func (c Call) Targets() []Target { return c.targets(true) }

func (c Call) targets(forCopies bool) []Target {
	callee := c.callee()
	if !c.isVirtual() {
		return c.fixedTarget(forCopies)
	}
	var targets []Target
	distance := uint8(dispatchDistance)
	if !callee.receiver.IsVariable() && (c.Frame.this == nil || c.Receiver().Kind() != ir.This) {
		if targets = c.targetsOn(callee.receiver, nil); len(targets) < 2 {
			distance = c.neededAt(targets, forCopies)
		}
		if distance == 0 || !c.hasOpenReceiver() {
			return targets
		}
	} else if callee.receiver.Erasure().IsJDK() || callee.receiver.isMethodVariable() {
		return c.targetsOn(callee.receiver, nil) // a copy would tell no more than for a plain parameter
	}
	targets = nil
	for _, t := range c.actualReceivers(distance) {
		targets = c.targetsOn(t, targets)
	}
	return targets
}

// fixedTarget is targets for a call that is not dispatched, whose method may still need its receiver.
func (c Call) fixedTarget(forCopies bool) []Target {
	m := c.Method()
	if m == nil {
		return nil
	}
	targets := []Target{{Method: m}}
	if distance := c.neededAt(targets, forCopies); distance != 0 {
		receivers := []*Type{c.Type()}
		if c.Receiver().Exists() {
			receivers = c.actualReceivers(distance)
		}
		if !slices.ContainsFunc(receivers, func(t *Type) bool { return !t.refines(m.Class) }) {
			targets[0].Receivers = receivers
		}
	}
	return targets
}

// neededAt returns the distance at which the targets need their receiver, seen from the caller.
func (c Call) neededAt(targets []Target, forCopies bool) uint8 {
	if forCopies && len(targets) == 1 && !targets[0].Method.Has(ir.Static) {
		if distance := targets[0].Method.Needs().Receiver(); distance != 0 {
			return distance + 1
		}
	}
	return 0
}

func (c Call) actualReceivers(distance uint8) []*Type {
	w := c.Frame.file.w
	defer func(previous uint8) { w.distance = previous }(w.distance)
	w.distance = distance
	if c.isOnOwnObject() {
		return c.Receiver().Actual()
	}
	return []*Type{c.Frame.Substitute(c.ReceiverType())}
}

func (c Call) isVirtual() bool {
	callee := c.callee()
	return !callee.static && !callee.unresolved && callee.receiver.Erasure() != nil &&
		!callee.method.Has(ir.Static|ir.Private|ir.Constructor) && c.Receiver().Kind() != ir.Super
}

// hasOpenReceiver reports whether a context can say more about the receiver than its type does.
func (c Call) hasOpenReceiver() bool { return c.isOnOwnObject() || c.ReceiverType().isGeneric() }

// isOnOwnObject reports whether the receiver is "this", or something that a subclass
// supplies through an abstract getter or a constructor.
func (c Call) isOnOwnObject() bool {
	receiver := c.Receiver()
	if inner, ok := receiver.Call(); ok {
		return inner.Receiver().Kind() == ir.This && inner.Method().Has(ir.Abstract)
	}
	if f := receiver.Field(); f != nil {
		return f.Class == c.Frame.Class && f.Class.Has(ir.Abstract) && !f.Has(ir.Static) && !f.isSetFromOutside() &&
			!slices.ContainsFunc(f.assignments(), func(n ir.ID) bool { return !f.isInConstructor(n) })
	}
	return receiver.Kind() == ir.This || receiver.Kind() == ir.Super
}

// targetsOn adds to targets what the call runs on a receiver of type t.
func (c Call) targetsOn(t *Type, targets []Target) []Target {
	called := selector{declared: c.Method()}
	if called.declared == nil {
		called = selector{name: c.Name(), arity: len(c.callee().args), above: c.ReceiverType().Erasure()}
		if c.Kind() == ir.MethodRef {
			called.arity = -1
		}
	}
	return t.addTargets(targets, c.Frame.file, called, c.Receiver().isParameter())
}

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

// TargetsOf returns what the call runs if one of its Rivals is the overload meant.
func (c Call) TargetsOf(rival *Method) []Target {
	if !c.isVirtual() || rival.Has(ir.Static|ir.Private) {
		return []Target{{Method: rival}}
	}
	return c.ReceiverType().Targets(rival, c.Frame.file)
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
	for _, sub := range subtypes {
		if from.Reaches(sub.file) && (sub.IsConcrete() || len(sub.Subtypes()) == 0) && (!handedIn || sub.Name != "" || c.flags&ir.Enum != 0) {
			classes = append(classes, sub)
		}
	}
	return classes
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

func (e Expr) isParameter() bool {
	return e.Kind() == ir.Local && e.tree().Kind(e.tree().Parent(e.tree().Nodes[e.node].Ref)) == ir.Method
}
