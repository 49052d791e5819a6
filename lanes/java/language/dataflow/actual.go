package dataflow

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
)

// Actual returns the most exact types known for e's value in this context: type variables
// are filled in, and a value declared as Object or an interface has the types of its origins.
// A type is still a variable, or nil, where no context settles it.
func (e Expr) Actual() []*symbols.Type {
	static := e.Type()
	switch {
	case !e.Exists():
		return nil
	case e.Kind() == ir.This || e.Kind() == ir.Super:
		return []*symbols.Type{e.Frame.thisOf(e.self())}
	}
	defer e.BeginWalk().End()
	if !e.step() {
		return []*symbols.Type{static}
	}
	declared := e.Frame.Substitute(static)
	class := declared.Erasure()
	if (class.Has(ir.Final) || !class.IsLibrary() && len(class.Subtypes()) == 0) && !declared.IsVariable() &&
		len(declared.Args) == len(class.Type().Args) && !slices.Contains(declared.Args, nil) {
		return []*symbols.Type{declared}
	}
	var types []*symbols.Type
	for _, origin := range e.Origins() {
		t := declared
		if own := origin.ownType(); own != nil && (declared == nil || improves(own, declared)) {
			t = own
		}
		if !slices.ContainsFunc(types, t.Equal) {
			types = append(types, t)
		}
	}
	if len(types) == 0 {
		return []*symbols.Type{declared}
	}
	return types
}

func (e Expr) ownType() *symbols.Type {
	if e.Kind() == ir.This || e.Kind() == ir.Super {
		return e.Frame.thisOf(e.self())
	}
	return e.Frame.Substitute(e.Type())
}

func improves(t *symbols.Type, declared *symbols.Type) bool {
	class := declared.Erasure()
	switch {
	case class == nil || t.Var != nil || t.IsOpaque() || class.World().IsSubtype(t, declared) != symbols.Yes:
		return false
	case t.Class == declared.Class:
		return t.Arg(0) != nil && !t.IsGeneric()
	}
	// A raw or diamond creation must not lose the arguments that the declaration has.
	return declared.Arg(0) == nil || t.AsClass(class).Arg(0) != nil
}
