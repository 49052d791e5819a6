package dataflow

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// A Use is a call that an object takes part in.
type Use struct {
	Call
	// Argument is the object's position among the arguments, or -1 when it is the receiver.
	Argument int
}

// Uses returns the calls that e's object is the receiver or an argument of, from its
// origins on: through locals, chains, the project's methods that get it or are called on it,
// and back out of those that return it. Through a field it follows only the frames at hand.
// Calls come in source order, those of a helper in the place where it is called.
func (e Expr) Uses() []Use {
	defer e.BeginWalk().End()
	var back tracer
	defer back.seen.release()
	back.trace(e)
	var w walker
	defer w.seen.release()
	for _, origin := range back.found {
		if origin.Field() == nil {
			w.follow(origin)
		}
	}
	for _, read := range back.fields {
		w.followField(read)
	}
	w.follow(e)
	return w.uses
}

// CallsOn returns the Uses in which e's object is the receiver.
func (e Expr) CallsOn() (calls []Call) {
	for _, use := range e.Uses() {
		if use.Argument < 0 {
			calls = append(calls, use.Call)
		}
	}
	return calls
}

type walker struct {
	seen exprSet
	uses []Use
}

// follow goes on from an expression or Var that holds the object.
func (w *walker) follow(e Expr) {
	if !e.Exists() || !w.seen.add(e) || !e.step() {
		return
	}
	for _, read := range e.Reads() {
		w.follow(read)
	}
	switch parent := e.Parent(); {
	case e.Kind() == ir.Var:
	case parent.Kind() == ir.Var, parent.Kind() == ir.Cast, parent.Kind() == ir.Cond && e.node != parent.node+1:
		w.follow(parent)
	case parent.Kind() == ir.Assign && e.node != parent.node+1:
		w.follow(parent.Child(0).Variable())
		w.followField(parent.Child(0))
		w.follow(parent)
	case parent.Kind() == ir.Yield:
		w.follow(e.at(e.tree().Enclosing(parent.node, ir.Switch)))
	case parent.Kind() == ir.Return:
		if lambda := parent.lambdaLeft(); !lambda.Exists() {
			w.follow(e.Frame.Caller.Expr)
		} else if call, _ := lambda.Parent().Call(); call.functionRun() == lambda {
			w.follow(call.Expr)
		}
	default:
		if call, ok := parent.Call(); ok {
			w.followCall(call, e)
		}
	}
}

func (w *walker) followField(read Expr) {
	field := read.Field()
	if field == nil {
		return
	}
	for other := range read.Frame.Nodes() {
		if other.Name() == field.Name && other.Field() == field {
			w.follow(other)
		}
	}
}

func (w *walker) followCall(call Call, e Expr) {
	i := slices.Index(call.callee().Args, e.node)
	if i < 0 && call.Receiver() != e {
		return
	}
	if parameter := call.scopeParameter(e); parameter.Exists() {
		w.follow(parameter)
	} else {
		w.uses = append(w.uses, Use{call, i})
	}
	for _, callee := range call.Callees() {
		if i < 0 {
			w.followThis(callee)
		} else if parameters, at := callee.Parameters(), call.callee().ParameterOf(i); 0 <= at && at < len(parameters) {
			w.follow(parameters[at])
		}
	}
	if (i < 0 && call.ReturnsReceiver()) || call.ReturnedArgument() == e {
		w.follow(call.Expr)
	}
}

func (w *walker) followThis(frame *Frame) {
	for e := range frame.Nodes() {
		if call, ok := e.Call(); ok && call.callee().Self {
			e = call.Receiver()
		}
		if (e.Kind() == ir.This || e.Kind() == ir.Super) && e.self() == frame.Class {
			w.follow(e)
		}
	}
}
