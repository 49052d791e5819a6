package link

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Defer, called from a Call hook, says that the call leaves the task in one of its arguments to a queue or another
// thread. The edges from the task's code, and to the methods of a task object, are then asynchronous.
func (o *Out) Defer(call model.Call, task model.Expr) {
	a := o.current
	a.deferring = append(a.deferring, call.Expr)
	switch task.Kind() {
	case ir.Lambda, ir.MethodRef:
		a.deferred = append(a.deferred, task)
	case ir.New:
		if body := task.LastChild(); body.Kind() == ir.Class {
			a.deferred = append(a.deferred, body)
		}
	}
}

// IsDeferred reports whether an expression of the frame being linked lies in a task that was given to Defer.
func (o *Out) IsDeferred(at model.Expr) bool {
	if o.current == nil || len(o.current.deferred) == 0 {
		return false
	}
	for e := at; e.Exists(); e = e.Parent() {
		// What a method reference is taken from is evaluated at once.
		if slices.Contains(o.current.deferred, e) && (e == at || e.Kind() != ir.MethodRef) {
			return true
		}
	}
	return false
}

func (o *Out) isAsync(at model.Expr, kind fact.EdgeType) bool {
	return kind.Graded() && (o.IsDeferred(at) || kind == fact.Passes && slices.Contains(o.current.deferring, at))
}
