package jpa

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A method that changes an entity which it is given is taken to have it flushed, since that is what
// most callers get. Only a caller for which that is untrue has the method linked again: one that hands
// over an object which the provider has not loaded, or whose transaction writes nothing.

// copyForCaller asks for a copy of the call's target if this caller changes what the target flushes.
func copyForCaller(out *link.Out, call model.Call) {
	entities := entityArguments(out.World, call)
	if len(entities) == 0 {
		return
	}
	if !slices.ContainsFunc(entities, isDetached) && flushGrade(out.World, call.Expr) == fact.SoundSet {
		return
	}
	if slices.ContainsFunc(targetsOf(call), func(m *model.Method) bool { return changesGiven(out.World, m) }) {
		out.CopyTargets(call)
	}
}

// entityArguments returns the entities, and collections of them, that a call hands to the project's code.
func entityArguments(w *model.World, call model.Call) []model.Expr {
	if m := call.Method(); m.IsLibrary() || m.IsImplied() || roleOf(w, m.Class.Type()) == repository {
		return nil
	}
	return slices.DeleteFunc(call.Args(), func(arg model.Expr) bool { return roleOf(w, contentOf(arg.Type())) != mapped })
}

func targetsOf(call model.Call) (methods []*model.Method) {
	if m := call.Method(); m.Has(ir.Static | ir.Private | ir.Constructor) {
		return []*model.Method{m}
	}
	for _, target := range call.ReceiverType().Targets(call.Method(), call.Frame.File()) {
		methods = append(methods, target.Method)
	}
	return methods
}

// A parameterUse says what a method does with the entities that it is given.
type parameterUse struct {
	changes  bool
	passesTo []*model.Method
}

type (
	parameterUseKey struct{ *model.Method }
	changesGivenKey struct{ *model.Method }
)

// changesGiven reports whether a method changes an entity that it is given, itself or in a method that it hands it to.
func changesGiven(w *model.World, m *model.Method) bool {
	return model.Memo(w, changesGivenKey{m}, func() bool {
		seen := map[*model.Method]bool{m: true}
		for queue := []*model.Method{m}; len(queue) > 0; queue = queue[1:] {
			use := parameterUseOf(w, queue[0])
			if use.changes {
				return true
			}
			for _, next := range use.passesTo {
				if !seen[next] {
					seen[next], queue = true, append(queue, next)
				}
			}
		}
		return false
	})
}

func parameterUseOf(w *model.World, m *model.Method) parameterUse {
	if !m.HasBody() {
		return parameterUse{}
	}
	return model.Memo(w, parameterUseKey{m}, func() (use parameterUse) {
		frame := m.Frame()
		finder := effectFinder{w: w}
		finder.search(frame)
		use.changes = slices.ContainsFunc(finder.found, func(e effect) bool { return e.changes && isGiven(e.object) })
		for call := range frame.Calls() {
			use.changes = use.changes || isGiven(targetOf(call))
			if slices.ContainsFunc(entityArguments(w, call), isGiven) {
				use.passesTo = append(use.passesTo, targetsOf(call)...)
			}
		}
		return use
	})
}

// isGiven reports whether an expression is a parameter, or is reached from one by getters and loops.
func isGiven(e model.Expr) bool {
	for e.Exists() {
		call, _ := e.Call()
		switch variable := e.Variable(); {
		case slices.Contains(e.Frame.Parameters(), variable):
			return true
		case variable.Parent().Kind() == ir.ForEach:
			e = variable.Parent().Child(0)
		case e.Kind() == ir.Local:
			e = chain.Declared(e)
		case e.Kind() == ir.Cast:
			e = e.Child(1)
		default:
			e = call.Receiver()
		}
	}
	return false
}
