package migration

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

var callsPerMigration = fact.Cap{Most: 20_000, Of: "calls in one migration"}

// Visit walks a callback that the library runs, and shows each of its calls to see in place of the library's adapter.
func (w *Writer) Visit(fn *eval.Value, args *eval.Args, see func(callee *eval.Value, args *eval.Args) bool) {
	if fn.Kind != eval.Function {
		w.Unread("its callback could not be followed")
		return
	}
	outer := w.library.Call
	w.library.Call = func(_ *Writer, callee *eval.Value, args *eval.Args) bool { return see(callee, args) }
	w.enter(fn, args)
	w.library.Call = outer
}

func (w *Writer) enter(fn *eval.Value, args *eval.Args) {
	if slices.Contains(w.entered, fn.Node) {
		return
	}
	conditional := w.conditional
	w.entered = append(w.entered, fn.Node)
	w.walk(fn.Node.Get(ir.Body), eval.Enter(fn, args))
	w.entered, w.conditional = w.entered[:len(w.entered)-1], conditional
}

func (w *Writer) walk(n ir.Node, env *eval.Env) {
	switch {
	case !n.Exists() || n.Kind() == ir.Function || n.Kind() == ir.Class:
	case n.Kind() == ir.ForEach:
		w.walk(n.Get(ir.Value), env)
		for _, element := range w.turns(n, env) {
			w.walk(n.Get(ir.Body), &eval.Env{Node: n, Parent: env, Args: eval.With(element)})
		}
	default:
		for child := range n.Children() {
			w.child(child, env)
		}
		if n.Kind() == ir.Call {
			w.call(&eval.Args{Call: n, Env: env})
		}
	}
}

func (w *Writer) turns(loop ir.Node, env *eval.Env) []*eval.Value {
	subject := w.Eval(loop.Get(ir.Value), env)
	if loop.Text() == "in" {
		subject = w.Call(eval.Library(eval.Global, "Object.keys"), eval.With(subject))
	}
	return w.Elements(subject)
}

// child walks a part of some code, which may run only under a condition.
func (w *Writer) child(n ir.Node, env *eval.Env) {
	parent := n.Parent()
	isBranch := n.Role() == ir.Then || n.Role() == ir.Else || n.Kind() == ir.Case
	isRight := n.Role() == ir.Right && slices.Contains([]string{"&&", "||", "??"}, parent.Text())
	if isBranch && !eval.Reachable(n, env) {
		return
	}
	before := w.conditional
	// A block among statements is that of a try, a catch or a loop.
	w.conditional = before || isBranch || isRight ||
		n.Kind() == ir.Block && parent.Kind() == ir.Other && !rethrows(parent)
	w.walk(n, env)
	w.conditional = before || n.Kind() == ir.If && returns(n)
}

// rethrows reports whether a try statement ends its transaction on failure, as opposed to going on without the step.
func rethrows(statement ir.Node) bool {
	for member := range statement.Own(ir.Member) {
		if member.Text() == "rollback" {
			return true
		}
	}
	return false
}

func returns(statement ir.Node) bool {
	for range statement.Own(ir.Return) {
		return true
	}
	return false
}

func (w *Writer) call(args *eval.Args) {
	w.calls++
	if callsPerMigration.Exceeded(w.calls) {
		w.Unread("it has " + callsPerMigration.String())
		return
	}
	if args.Call.File == w.File {
		w.line = args.Call.Line()
	}
	callee := w.Eval(args.Call.Get(ir.Callee), args.Env).Present()
	for _, alternative := range callee.Alternatives() {
		fn, given := w.Unwrap(alternative, args)
		switch {
		case fn.Kind == eval.Function && fn.Node.Get(ir.Body).Exists():
			w.enter(fn, given)
		case fn.Kind == eval.External && w.library.Call(w, fn, given):
		default:
			w.outside(fn, given)
		}
		if fn.Kind == eval.External {
			return // the other alternatives are the same client, reached another way
		}
	}
}

// outside walks the callbacks of a function that is not the project's.
func (w *Writer) outside(callee *eval.Value, args *eval.Args) {
	name := args.Call.Get(ir.Callee)
	for _, arg := range w.AllArgs(args) {
		switch {
		case arg.Kind == eval.Function && slices.Contains([]string{"forEach", "map", "flatMap"}, name.Text()):
			for _, element := range w.Elements(w.Eval(name.Get(ir.Base), args.Env)) {
				w.enter(arg, eval.With(element))
			}
		case arg.Kind == eval.Function && name.Text() != "catch":
			w.enter(arg, nil)
		case arg.Kind == eval.List && callee.From("async"):
			w.outside(callee, eval.With(w.Elements(arg)...))
		case w.library.IsClient(arg) && mayChangeSchema(callee, arg):
			w.Unread("the database is handed to " + name.Source() + ", which could not be followed")
		}
	}
}

// harmless lists the packages that take a client only to run its methods, or queries on rows.
var harmless = []string{eval.Global, "util", "node:util", "async", "bluebird", "lodash", "objection"}

// mayChangeSchema reports whether a function that cannot be followed may do so with a client that it is given.
func mayChangeSchema(callee, client *eval.Value) bool {
	return callee.Kind != eval.External || !callee.From(client.Package) && !slices.Contains(harmless, callee.Package)
}
