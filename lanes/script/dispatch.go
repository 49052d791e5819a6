package script

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const subtypeKey = "subtype:"

// publishSubtypes files each class, and each object written with a type, under its supertypes.
func (u *Unit) publishSubtypes() {
	for typ := range u.File.Root().Find(ir.TypeRef) {
		holder := typ.Parent()
		typedObject := holder.Kind() == ir.Var && holder.Declaration() != nil && holder.Get(ir.Value).Kind() == ir.Object
		if typ.Role() != ir.Extends && typ.Role() != ir.Implements && !typedObject {
			continue
		}
		if base := u.supertype(typ); base.Exists() {
			u.Publish(subtypeKey+base.Symbol(), holder)
		}
	}
}

// Subtypes returns the classes, interfaces and typed objects below a class or
// interface, among the files that the lane visits. Test code is left out, unless
// the unit visits a test.
func (u *Unit) Subtypes(class ir.Node) []ir.Node {
	found, seen := []ir.Node{class}, map[ir.Node]bool{class: true}
	for i := 0; i < len(found); i++ {
		if found[i].Kind() != ir.Class {
			continue
		}
		for _, sub := range u.Lookup(subtypeKey + found[i].Symbol()) {
			if !seen[sub] && (u.Out.Test || !u.IsTest(sub.File.Path)) {
				found, seen[sub] = append(found, sub), true
			}
		}
	}
	return found[1:]
}

// Overrides returns the other methods that a call of fn may run, given its receiver.
func (u *Unit) Overrides(fn *eval.Value) (methods []*eval.Value) {
	receiver, name := fn.This, fn.Node.Text()
	if fn.Node.Role() == ir.Type {
		name = fn.Node.Parent().Text()
		if fn.Env != nil {
			receiver = fn.Env.This
		}
	}
	if receiver == nil || receiver.Kind != eval.Instance || receiver.Exact || name == "" {
		return nil
	}
	seen := map[ir.Node]bool{}
	for _, object := range u.implementations(receiver) {
		for _, method := range u.Member(object, name).Alternatives() {
			if method.Kind == eval.Function && method.Node.Get(ir.Body).Exists() && method.Node != fn.Node &&
				(!seen[method.Node] || u.dependsOnReceiver(method)) {
				methods, seen[method.Node] = append(methods, method), true
			}
		}
	}
	return methods
}

// A supertype is a class or interface, as tests or as other code see it.
type supertype struct {
	ir.Node
	inTest bool
}

// implementers are the objects below a supertype, with the caps that finding them ran into.
type implementers struct {
	objects []*eval.Value
	limits  eval.Limits
}

func (u *Unit) implementations(receiver *eval.Value) []*eval.Value {
	key := supertype{receiver.Node, u.Out.Test}
	if known, isKnown := u.implementers.Get(key); isKnown {
		u.AddLimits(known.limits)
		return known.objects
	}
	var objects []*eval.Value
	earlier := u.TakeLimits()
	for _, sub := range u.Subtypes(receiver.Node) {
		switch {
		case sub.Kind() == ir.Var:
			objects = append(objects, u.Eval(sub.Get(ir.Value), nil))
		case !sub.Has(ir.Interface):
			objects = append(objects, u.InstanceOf(u.Eval(sub, nil)))
		}
	}
	limits := u.TakeLimits()
	u.AddLimits(earlier | limits)
	// Within a question, evaluation may have been cut short.
	if !slices.Contains(objects, eval.Anything) {
		u.implementers.Set(key, implementers{objects, limits})
	}
	return objects
}

// reachOverride is reach, and also links another lane's call to an override in
// this lane's files, which that lane may never see.
func (u *Unit) reachOverride(edge fact.Edge, override *eval.Value, args *eval.Args, force bool) string {
	id := u.reach(edge, override, args, force)
	if !u.Owned && !u.InCopy() && !u.summarising && u.owns(override.Node.File.Path) {
		edge.To = override.Node.Symbol()
		u.Edge(edge)
	}
	return id
}

func (u *Unit) owns(file string) bool {
	u.keys = append(u.keys, fileKey(file))
	selected, _ := u.linker.run.File(file)
	return selected.Owned
}
