package model

import (
	"iter"
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/project/layout"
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
// The list is shared, and must not be changed.
func (t *Type) Targets(m *Method, from *File) []Target {
	return t.targets(from, selector{declared: m}, false)
}

type targetsKey struct {
	*Class
	selector
	arguments         string
	module            *layout.Module
	test, isParameter bool
}

// targets works a long list out once for all callers in a module, so that a call's cost
// does not grow with the number of subtypes.
func (t *Type) targets(from *File, called selector, isParameter bool) []Target {
	class := t.Erasure()
	if class == nil || class.IsJDK() || t.isGeneric() || len(class.Subtypes()) <= MaxReceivers {
		return t.findTargets(from, called, isParameter)
	}
	key := targetsKey{Class: class, selector: called, module: from.Module, test: from.Test, isParameter: isParameter}
	if t.Args != nil {
		key.arguments = t.String()
	}
	return Memo(class.w, key, func() []Target { return t.findTargets(from, called, isParameter) })
}

// findTargets leaves out anonymous classes when the receiver was handed in: their creators
// pass their methods on, and a shared helper must not reach all of them.
func (t *Type) findTargets(from *File, called selector, isParameter bool) (targets []Target) {
	class := t.Erasure()
	if class == nil {
		return nil
	}
	if t.Var != nil {
		t = t.Var.upperBounds()[0]
	}
	var methods []*Method
	runs := map[*Method][]*Class{}
	for _, sub := range t.instantiable(from, called, isParameter) {
		if m := called.in(sub); m != called.declared || !m.Has(ir.Abstract) || sub.IsConcrete() {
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
		targets = append(targets, Target{m, t.receiversOf(m, runs[m])})
	}
	return targets
}

// mergeTargets returns the targets of both lists, and changes neither.
func mergeTargets(earlier, more []Target) []Target {
	if len(earlier) == 0 {
		return more
	}
	merged := slices.Clone(earlier)
	for _, target := range more {
		switch at := slices.IndexFunc(earlier, func(other Target) bool { return other.Method == target.Method }); {
		case at < 0:
			merged = append(merged, target)
		case target.Receivers == nil || merged[at].Receivers == nil:
			merged[at].Receivers = nil
		default:
			merged[at].Receivers = slices.Concat(merged[at].Receivers, target.Receivers)
		}
	}
	return merged
}

// instantiable returns the classes of which a t can be an instance: concrete classes, and
// leaves that a framework implements. It is empty where they cannot differ from t, and for
// a JDK type, or every Runnable would run all.
func (t *Type) instantiable(from *File, called selector, isParameter bool) (classes []*Class) {
	c := t.Class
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
	for sub := range t.instantiableSubtypes(from) {
		if !isParameter || sub.Name != "" || c.flags&ir.Enum != 0 {
			classes = append(classes, sub)
		}
	}
	return classes
}

func (t *Type) instantiableSubtypes(from *File) iter.Seq[*Class] {
	return func(yield func(*Class) bool) {
		for _, sub := range t.likelySubtypes() {
			if from.Reaches(sub.file) && t.admits(sub) && sub.isInstantiable() && !yield(sub) {
				return
			}
		}
	}
}

func (c *Class) isInstantiable() bool { return c.IsConcrete() || len(c.Subtypes()) == 0 }

type argumentKey struct {
	*Class
	position int
}

// An argumentIndex files a generic class's subtypes, by position, under one type argument.
type argumentIndex struct {
	exactly, below map[*Class][]int
	// open holds those whose argument is none of the project's classes.
	open []int
}

// likelySubtypes returns at least the subtypes that t admits, without looking at the thousands
// that a base service may have for other entities.
func (t *Type) likelySubtypes() (likely []*Class) {
	all := t.Class.Subtypes()
	position := slices.IndexFunc(t.Args, (*Type).isProjectClass)
	if position < 0 || len(all) <= MaxReceivers {
		return all
	}
	index, wanted := t.Class.subtypesByArgument(position), t.Args[position].Class
	found := slices.Concat(index.open, index.below[wanted])
	for _, ancestor := range wanted.Ancestors()[1:] {
		found = append(found, index.exactly[ancestor.Class]...)
	}
	slices.Sort(found)
	for _, i := range slices.Compact(found) {
		likely = append(likely, all[i])
	}
	return likely
}

func (t *Type) isProjectClass() bool { return t != nil && t.Dims == 0 && !t.Class.IsLibrary() }

func (c *Class) subtypesByArgument(position int) argumentIndex {
	return Memo(c.w, argumentKey{c, position}, func() argumentIndex {
		index := argumentIndex{exactly: map[*Class][]int{}, below: map[*Class][]int{}}
		for i, sub := range c.Subtypes() {
			arg := sub.Type().AsClass(c).Arg(position)
			if !arg.isProjectClass() {
				index.open = append(index.open, i)
				continue
			}
			index.exactly[arg.Class] = append(index.exactly[arg.Class], i)
			for _, ancestor := range arg.Class.Ancestors() {
				index.below[ancestor.Class] = append(index.below[ancestor.Class], i)
			}
		}
		return index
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

func (t *Type) receiversOf(m *Method, classes []*Class) (receivers []*Type) {
	switch {
	case !m.HasBody():
		return nil
	case t.Class.Extends(m.Class) && (len(classes) != 1 || classes[0] == t.Class):
		if t.refines(m.Class) {
			return []*Type{t}
		}
		return nil
	case len(classes) > MaxReceivers || (len(classes) > 1 && !t.refines(t.Class) && m.Class.Extends(t.Class)):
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
	m, class := target.Method, t.Erasure()
	if !m.HasBody() || m.Class.Type().Args == nil || t.isGeneric() || (target.Receivers != nil && !slices.ContainsFunc(target.Receivers, t.equal)) ||
		(class.Type().Args == nil && class.Extends(m.Class)) {
		return nil
	}
	if distance := m.Needs().Receiver(); distance == 0 || distance >= dispatchDistance || class.IsConcrete() && t.Arg(0) != nil {
		return nil
	}
	for sub := range t.instantiableSubtypes(from) {
		if sub.Implementation(m) == m && sub.Extends(m.Class) {
			receivers = append(receivers, sub.Type())
		}
		if subclassCap.Exceeded(len(receivers)) {
			class.w.limits.reach(subclassCap)
			return nil
		}
	}
	return receivers
}
