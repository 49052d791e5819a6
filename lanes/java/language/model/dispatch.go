package model

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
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
		if targets = c.targetsOn(callee.receiver, nil, forCopies); len(targets) < 2 {
			distance = c.neededAt(targets, forCopies)
		}
		if distance == 0 || !c.hasOpenReceiver() {
			return targets
		}
	} else if callee.receiver.Erasure().IsJDK() || callee.receiver.isMethodVariable() {
		return c.targetsOn(callee.receiver, nil, forCopies) // a copy would tell no more than for a plain parameter
	}
	targets = nil
	for _, t := range c.actualReceivers(distance) {
		targets = c.targetsOn(t, targets, forCopies)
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
func (c Call) targetsOn(t *Type, targets []Target, forCopies bool) []Target {
	called := selector{declared: c.Method()}
	if called.declared == nil {
		called = selector{name: c.Name(), arity: len(c.callee().args), above: c.ReceiverType().Erasure()}
		if c.Kind() == ir.MethodRef {
			called.arity = -1
		}
	}
	targets = mergeTargets(targets, t.targets(c.Frame.file, called, c.Receiver().isParameter()))
	if !forCopies || len(targets) > MaxReceivers {
		return targets
	}
	targets = slices.Clone(targets)
	for i := range targets {
		if each := t.eachSubclass(targets[i], c.Frame.file); each != nil {
			targets[i].Receivers = each
		}
	}
	return targets
}

// TargetsOf returns what the call runs if one of its OtherOverloads is the overload meant.
func (c Call) TargetsOf(overload *Method) []Target {
	if !c.isVirtual() || overload.Has(ir.Static|ir.Private) {
		return []Target{{Method: overload}}
	}
	return c.ReceiverType().Targets(overload, c.Frame.file)
}

func (e Expr) isParameter() bool {
	return e.Kind() == ir.Local && e.tree().Kind(e.tree().Parent(e.variableNode())) == ir.Method
}
