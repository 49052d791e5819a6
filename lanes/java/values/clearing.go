package values

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A store inside a loop or a branch is certain only there. Yet a loop that clears a field of each element has cleared
// it in all of them, and one that runs only if its object is there leaves no object with the field. This file keeps
// such stores certain, since they are how code hides a secret.

// A pass is code that runs for every object that a place holds.
type pass struct {
	object flow.Value
	// certain holds until the first branch, in which the code may skip the rest of itself.
	certain bool
	cleared []clearing
}

type clearing struct {
	path  []flow.Step
	value flow.Value
	line  int
}

// assign replaces what a place holds.
func (w *walker) assign(to, from flow.Value, line int) {
	w.Assign(to, from, line)
	if p := w.pass; p != nil && p.certain && to.Slot == p.object.Slot && len(to.Path) > 0 && w.isFixed(from) {
		p.cleared = append(p.cleared, clearing{to.Path, from, line})
	}
}

// over walks body, which knows the objects at a place by the name object.
func (w *walker) over(place, object flow.Value, body func()) {
	outer, own := w.pass, &pass{object: object, certain: true}
	w.pass = own
	w.Enter()
	body()
	w.Leave()
	w.pass = outer
	for _, c := range own.cleared {
		w.assign(flow.Value{Slot: place.Slot, Path: slices.Concat(place.Path, c.path)}, c.value, c.line)
	}
}

// overAll walks the body of a loop over all the elements.
func (w *walker) overAll(elements flow.Value, line int, body func(element flow.Value)) {
	element := w.Local()
	w.over(elements, element, func() {
		w.Assign(element, elements, line)
		body(element)
	})
}

// presenceTested returns the variable of a test that fails only if that is null or empty.
func presenceTested(test model.Expr) model.Expr {
	left, right := test.Child(0), test.Child(1)
	switch operator := test.Name(); {
	case test.Kind() == ir.Binary && operator == "&&":
		variable := presenceTested(left)
		if !slices.ContainsFunc(test.Children(), func(e model.Expr) bool { return presenceTested(e) != variable }) {
			return variable
		}
	case test.Kind() == ir.Binary && operator == "!=" && right.IsNull():
		return left.Variable()
	case test.Kind() == ir.Binary && (operator == ">" || operator == "!=") && right.Const().Text == "0":
		return subjectOf(left, "size")
	case test.Kind() == ir.Unary && operator == "!":
		return subjectOf(left, "isEmpty", "isNull")
	}
	return subjectOf(test, "isNotEmpty", "nonNull", "isNotNull")
}

// subjectOf returns the variable that a call of one of the methods asks about.
func subjectOf(e model.Expr, methods ...string) model.Expr {
	call, _ := e.Call()
	switch {
	case !slices.Contains(methods, call.Name()):
		return model.Expr{}
	case len(call.Args()) == 1:
		return call.Arg(0).Variable()
	}
	return call.Receiver().Variable()
}

// visitsAll reports whether the call runs its function on everything that its receiver's source holds.
func visitsAll(call model.Call) bool {
	if call.Name() == "ifPresent" {
		return true
	}
	source, _ := call.Receiver().Call()
	return slices.Contains([]string{"forEach", "peek", "onEach"}, call.Name()) &&
		(call.On("java.lang.Iterable") || source.Name() == "stream")
}
