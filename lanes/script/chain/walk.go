package chain

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// A walker follows one builder forwards, from each expression that holds it to the next.
type walker struct {
	*Library
	u *script.Unit
	// source is where the builder appears in the code being linked. What that code's callers add is theirs to report.
	source ir.Node
	seen   map[visit]bool
	lost   []ir.Node
}

type visit struct {
	node ir.Node
	env  *eval.Env
}

// A frame is one function that the builder passes through.
type frame struct {
	env *eval.Env
	// entry is where the builder comes into the function.
	entry ir.Node
	// optional is set when only some paths enter the function.
	optional bool
	// caller is the frame that handed the builder in, if any.
	caller *frame
	steps  *Steps
}

func (w *walker) isNew(n ir.Node, f frame) bool {
	if !n.Exists() || w.seen[visit{n, f.env}] {
		return false
	}
	w.seen[visit{n, f.env}] = true
	return true
}

func (w *walker) follow(n ir.Node, f frame) {
	if !w.isNew(n, f) {
		return
	}
	switch parent := n.Parent(); {
	case n.Role() == ir.Base && parent.Role() == ir.Callee:
		w.step(parent.Text(), parent.Parent(), f)
	case n.Role() == ir.Arg:
		w.argument(n, f)
	case parent.Kind() == ir.Return || n.Role() == ir.Body && parent.Kind() == ir.Function:
		w.result(n.Enclosing(ir.Function), f)
	case n.Role() == ir.Test:
	case parent.Kind() == ir.Cast, parent.Kind() == ir.Conditional, parent.Kind() == ir.Unary, parent.Kind() == ir.Binary:
		w.follow(parent, f)
	case n.Role() == ir.Value && parent.Get(ir.Target).Kind() == ir.Ident:
		w.uses(parent, f)
	case n.Role() == ir.Value && parent.Kind() != ir.Default || parent.Kind() == ir.Array:
		w.lost = append(w.lost, n)
	}
}

func (w *walker) uses(variable ir.Node, f frame) {
	if !w.isNew(variable.Get(ir.Target).Definition(), f) {
		return
	}
	for use := range variable.Uses() {
		if use.Role() != ir.Target && eval.Reachable(use, f.env) {
			w.follow(use, f)
		}
	}
}

// isOptional reports whether a condition, a loop or a callback lies between the frame's entry and n.
func (f frame) isOptional(n ir.Node) bool {
	for ; n.Exists() && !n.Contains(f.entry); n = n.Parent() {
		switch {
		case n.Role() == ir.Then, n.Role() == ir.Else, n.Kind() == ir.Case, n.Kind() == ir.ForEach, n.Kind() == ir.Function,
			n.Role() == ir.Right && slices.Contains([]string{"&&", "||", "??"}, n.Parent().Text()):
			return true
		}
	}
	return f.optional
}

// enter returns the frame of a function that is given the builder. It reports false for recursion.
func (w *walker) enter(fn *eval.Value, args *eval.Args, from frame) (frame, bool) {
	for outer := &from; outer != nil; outer = outer.caller {
		if outer.entry == fn.Node {
			return frame{}, false
		}
	}
	return frame{env: eval.Enter(fn, args), entry: fn.Node, caller: &from, steps: from.steps}, !w.u.Exhausted()
}

// argument follows a builder into the function that it is given to. A library's function adds no steps.
func (w *walker) argument(arg ir.Node, f frame) {
	args := &eval.Args{Call: arg.Parent(), Env: f.env}
	helpers := w.u.Eval(args.Call.Get(ir.Callee), f.env).Present().Alternatives()
	for _, helper := range helpers {
		switch {
		case helper.Kind == eval.Function && helper.Node.Get(ir.Body).Exists():
			if inside, ok := w.enter(helper, args, f); ok {
				inside.optional = len(helpers) > 1 || f.isOptional(arg)
				w.uses(helper.Node.Nth(ir.Param, arg.Position()), inside)
			}
		case helper.Absent():
		case helper.Kind != eval.External || helper.Base != nil && helper.Base.Kind == eval.Unknown:
			w.u.Need(helper)
			w.lost = append(w.lost, arg)
		}
	}
}

// result follows a builder that a function returns, to the call that the function was entered from.
func (w *walker) result(fn ir.Node, f frame) {
	env := f.env
	for env != nil && env.Node != fn {
		env = env.Parent
	}
	switch {
	case env == nil || env.Args == nil || env.Args.Call == w.source:
	case f.caller != nil && f.entry == fn:
		w.follow(env.Args.Call, *f.caller)
	case !fn.Contains(w.source):
		w.follow(env.Args.Call, frame{env: env.Args.Env, entry: env.Args.Call, steps: f.steps})
	}
}

func (w *walker) step(name string, call ir.Node, f frame) {
	s := Step{Name: name, Args: &eval.Args{Call: call, Env: f.env}, Optional: f.isOptional(call)}
	if w.Ends(name) {
		*f.steps = append(*f.steps, s)
		return
	}
	inner := f
	inner.steps = &s.Inner
	for _, arg := range w.u.AllArgs(s.Args) {
		w.callbacks(arg.Present(), inner)
	}
	if slices.Contains(w.Forks, name) {
		inner.entry, inner.optional, inner.caller = call, false, nil
		w.follow(call, inner)
		*f.steps = append(*f.steps, s)
		return
	}
	*f.steps = append(*f.steps, s)
	w.follow(call, f)
}

// callbacks follows the builder that a library gives to a function, as its first parameter or as
// "this". The function may be wrapped in an object of the library, as in new Brackets(qb => …).
func (w *walker) callbacks(arg *eval.Value, f frame) {
	for _, fn := range arg.Alternatives() {
		if fn.Kind == eval.External && fn.Args != nil && fn.Args.Call.Kind() == ir.New {
			fn = w.u.Arg(fn.Args, 0)
		}
		if fn.Kind != eval.Function {
			continue
		}
		inside, ok := w.enter(fn, nil, f)
		if !ok {
			continue
		}
		inside.optional = arg.Kind == eval.Union
		w.uses(fn.Node.Get(ir.Param), inside)
		if !fn.Node.Has(ir.Arrow | ir.Method) {
			for this := range fn.Node.Own(ir.This) {
				w.follow(this, inside)
			}
		}
	}
}
