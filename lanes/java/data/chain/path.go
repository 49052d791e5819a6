package chain

import "github.com/cascade-graph/cascade/lanes/java/language/model"

// Paths takes path expressions apart. T is what the adapter makes of a path, such as a place among its entities.
type Paths[T any] struct {
	// Sources returns the expressions that e's value may come from: its origins, or just e.
	Sources func(e model.Expr) []model.Expr
	// Before returns the path that e goes one step further from. It is absent where a path starts.
	Before func(e model.Expr) model.Expr
	// Start returns what the start of a path stands for.
	Start func(e model.Expr) []T
	// Step takes the step e from each place that the path before it can be. Those are not
	// all if looped is set, which it is when a variable is assigned a path through itself.
	Step func(e model.Expr, from []T, looped bool) []T
}

// Of returns the places that an expression can stand for.
func (p Paths[T]) Of(e model.Expr) []T {
	w := pathWalk[T]{Paths: p, found: map[model.Expr][]T{}, open: map[model.Expr]bool{}}
	return w.places(e)
}

type pathWalk[T any] struct {
	Paths[T]
	found  map[model.Expr][]T
	open   map[model.Expr]bool
	looped bool
}

func (w *pathWalk[T]) places(e model.Expr) (all []T) {
	for _, source := range w.Sources(e) {
		if w.open[source] {
			w.looped = true
			continue
		}
		if _, known := w.found[source]; !known {
			w.open[source] = true
			w.found[source] = w.evaluate(source)
			w.open[source] = false
		}
		all = append(all, w.found[source]...)
	}
	return all
}

func (w *pathWalk[T]) evaluate(e model.Expr) []T {
	before := w.Before(e)
	if !before.Exists() {
		return w.Start(e)
	}
	from := w.places(before)
	return w.Step(e, from, w.looped)
}

// Declared returns what a local variable is declared with, if anything.
func Declared(local model.Expr) model.Expr {
	variable := local.Variable()
	children := variable.Children()
	if len(children) == 0 || !children[len(children)-1].Kind().IsExpr() {
		return model.Expr{}
	}
	// Half-written code can declare a variable with itself.
	for around := local; around.Exists(); around = around.Parent() {
		if around == variable {
			return model.Expr{}
		}
	}
	return children[len(children)-1]
}
