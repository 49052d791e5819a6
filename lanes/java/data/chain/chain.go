// Package chain reads the two ways in which Java code builds a query out of objects.
//
// A builder is an object that collects a query as methods are called on it: a wrapper, an Example,
// a Sort. The calls may be chained, spread over statements and helpers, or made inside a callback.
// A [Reader] finds them all, and hands each to the library's adapter, which says what it adds.
//
// A path is an expression that names an attribute a step at a time, such as
// root.join("customer").get("name"). [Paths] takes it apart, through the variables on the way.
//
// Neither knows a library. Both ignore the order of statements and take every branch to run, so the
// result covers all that the query can be.
package chain

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
)

// A Reader reads the builders of one query. It visits each call once, however often it is asked.
type Reader struct {
	// Types are the library's builder classes. IsBuilder, if set, recognises them instead.
	Types     []string
	IsBuilder func(*model.Type) bool
	// Immutable says that a call returns a new builder and leaves its receiver as it was.
	Immutable bool

	// Start gets each constructor or factory call that may have made the builder. It may be nil.
	Start func(model.Call)
	// Step gets each call on the builder. It reports whether the result is more of the same query
	// that the model cannot see to be so, as when the method has no stub.
	Step func(model.Call) (continues bool)
	// Unknown gets each place that a builder comes from whose making cannot be seen. It may be nil.
	Unknown func(origin model.Expr)

	steps, traced map[model.Expr]bool
}

func (r *Reader) isBuilder(t *model.Type) bool {
	if r.IsBuilder != nil {
		return r.IsBuilder(t)
	}
	return t.Is(r.Types...)
}

// Holds reports whether an expression is a builder. A method without a stub ends the types of
// a chain, and not the chain.
func (r *Reader) Holds(e model.Expr) bool {
	for e.Exists() && !r.isBuilder(e.Type()) {
		call, _ := e.Call()
		if call.Method() != nil {
			return false
		}
		e = call.Receiver()
	}
	return e.Exists()
}

// Read reads how a builder is made and all that is called on it. It returns in how many ways it can be made.
func (r *Reader) Read(builder model.Expr) (ways int) {
	for _, origin := range builder.Origins() {
		ways += r.readOrigin(origin)
	}
	if !r.Immutable {
		r.ReadSteps(builder)
	}
	return ways
}

func (r *Reader) readOrigin(origin model.Expr) (ways int) {
	if !mark(&r.traced, origin) {
		return 0
	}
	call, isCall := origin.Call()
	switch inLibrary := isCall && call.Method().IsLibrary(); {
	case inLibrary && (call.Method() == nil || r.Immutable) && r.Holds(call.Receiver()):
		ways = r.Read(call.Receiver())
		r.step(call)
		return ways
	case origin.Kind() == ir.New || inLibrary && call.Method() != nil && r.isBuilder(call.Method().Result()):
		if r.Start != nil {
			r.Start(call)
		}
		r.readInitializers(call)
	case r.Unknown != nil:
		r.Unknown(origin)
	}
	return 1
}

// readInitializers reads the calls that an anonymous subclass makes, as in new Builder() {{ where(…); }}.
func (r *Reader) readInitializers(creation model.Call) {
	for _, child := range creation.Children() {
		for _, frame := range creation.Frame.Inner(child.Class()) {
			for call := range frame.Calls() {
				r.readReceiverFirst(call)
			}
		}
	}
}

func (r *Reader) readReceiverFirst(call model.Call) {
	if call.Exists() && r.isBuilder(call.ReceiverType()) {
		before, _ := call.Receiver().Call()
		r.readReceiverFirst(before)
		r.step(call)
	}
}

// ReadSteps reads the calls on a builder, and not how it is made.
func (r *Reader) ReadSteps(builder model.Expr) {
	for _, call := range builder.CallsOn() {
		r.step(call)
	}
}

func (r *Reader) step(call model.Call) {
	// What follows a call that is known to return its receiver is among the builder's calls already.
	if mark(&r.steps, call.Expr) && r.Step(call) && !r.Immutable && !call.ReturnsReceiver() {
		r.ReadSteps(call.Expr)
	}
}

// ReadCallback reads the calls that a lambda or a method makes on the builder that it is given.
// It reports whether all the code that the function can be was found.
func (r *Reader) ReadCallback(function model.Expr) (complete bool) {
	complete = true
	for _, origin := range function.Origins() {
		parameters := origin.Parameters()
		if reference, _ := origin.Call(); origin.Kind() == ir.MethodRef {
			for _, frame := range reference.Callees() {
				parameters = append(parameters, frame.Parameters()...)
			}
		}
		complete = complete && len(parameters) > 0
		for _, parameter := range parameters {
			r.ReadSteps(parameter)
		}
	}
	return complete
}

// mark adds e to a set, and reports whether it is new there.
func mark(set *map[model.Expr]bool, e model.Expr) bool {
	if *set == nil {
		*set = map[model.Expr]bool{}
	}
	isNew := !(*set)[e]
	(*set)[e] = true
	return isNew
}

// Precedes reports whether a call on a builder is certain to have run when the statement does.
func Precedes(step, statement model.Call) bool {
	around := map[model.Expr]bool{}
	for e := statement.Expr; e.Exists(); e = outer(e) {
		around[e] = true
	}
	for e := step.Expr; e.Exists() && !around[e]; e = outer(e) {
		switch e.Kind() {
		case ir.If, ir.Cond, ir.Case, ir.Lambda, ir.Loop, ir.ForEach, ir.Catch:
			return false
		case ir.Block:
			if around[e.Parent()] && e.Parent().Kind() == ir.If {
				return false
			}
		}
		if parent := e.Parent(); around[parent] && parent.Kind() == ir.Block {
			children := parent.Children()
			return slices.Index(children, e) < slices.IndexFunc(children, func(child model.Expr) bool {
				return around[child]
			})
		}
	}
	return true
}

func outer(e model.Expr) model.Expr {
	if parent := e.Parent(); parent.Exists() {
		return parent
	}
	return e.Frame.Caller.Expr
}
