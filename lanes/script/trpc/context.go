// Package trpc holds what both lanes need of tRPC: the context that a procedure is given, and the calls of procedures.
//
// A procedure is the end of a chain of calls, such as t.procedure.use(auth).input(schema).query(fn), which the
// evaluator keeps whole across files and factories. Its context is the type given to initTRPC, plus what each
// middleware in the chain passes to next(). A client is a proxy, so the names read from it spell the procedure.
package trpc

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// Server is the package that procedures are built with.
const Server = "@trpc/server"

// Protocol is the method of a procedure's endpoint.
const Protocol = "TRPC"

// Framework gives contexts their values, and records the calls of procedures.
var Framework = script.Framework{LibraryMember: contextMember, Call: call}

// MiddlewareOf returns the middleware in a chain, outermost first.
func MiddlewareOf(u *script.Unit, builder *eval.Value) []*eval.Value {
	return middlewareOf(u, builder, nil)
}

// middlewareOf is within the arguments of some calls, which half-written code may make refer to themselves.
func middlewareOf(u *script.Unit, builder *eval.Value, within []ir.Node) (chain []*eval.Value) {
	u.CheckStack()
	if builder == nil || !builder.From(Server) {
		return nil
	}
	chain = middlewareOf(u, builder.Base, within)
	adds := []string{"use", "middleware", "create", "unstable_pipe", "concat", "unstable_concat"}
	if builder.Args == nil || !slices.Contains(adds, builder.Base.Text) || slices.Contains(within, builder.Args.Call) {
		return chain
	}
	for _, added := range u.Arg(builder.Args, 0).Alternatives() {
		switch {
		case added.From(Server):
			chain = append(chain, middlewareOf(u, added, append(within, builder.Args.Call))...)
		case added.Kind == eval.Function || added.Kind == eval.External:
			chain = append(chain, added)
		}
	}
	return chain
}

// contextMember gives the ctx of the options that a procedure or a middleware is called with.
func contextMember(u *script.Unit, options *eval.Value, name string) *eval.Value {
	if name != "ctx" || !options.From(Server) || !strings.HasSuffix(options.Path, "()<0>") {
		return nil
	}
	builder := options.Base.Base.Base
	context := initialContext(u, builder)
	for _, m := range MiddlewareOf(u, builder) {
		if m.Kind == eval.Function {
			context = extended(u, context, m)
		}
	}
	return context
}

// initialContext returns a value of the type in initTRPC.context<Context>().
func initialContext(u *script.Unit, builder *eval.Value) *eval.Value {
	for v := builder; v != nil; v = v.Base {
		if v.Args == nil || len(v.Items) == 0 {
			continue
		}
		context := v.Items[0]
		switch {
		case strings.HasPrefix(v.Path, "experimental_") && v.Base.Path+"()" == v.Path && !strings.Contains(v.Path, "."):
			return u.Member(context, "ctx")
		case v.Base.Text != "context":
			continue
		case context.Is(Server, "inferAsyncReturnType#") && len(context.Items) == 1:
			context = context.Items[0]
		}
		if context.Kind == eval.Function {
			return u.Call(context, nil)
		}
		return context
	}
	return eval.Anything
}

// extended adds to a context what a middleware passes to next({ctx}).
func extended(u *script.Unit, context, middleware *eval.Value) *eval.Value {
	options := eval.Merge(eval.Library(Server, "MiddlewareOptions#"))
	options.Fields = []eval.Prop{eval.NewProp("ctx", context)}
	env := eval.Enter(middleware, eval.With(options))
	var additions []*eval.Value
	for n := range middleware.Node.Find(ir.Call) {
		callee := n.Get(ir.Callee)
		if callee.Text() != "next" && callee.Definition().Text() != "next" || !n.Get(ir.Arg).Exists() {
			continue
		}
		if added := u.Member(u.Eval(n.Get(ir.Arg), env), "ctx"); !added.Absent() {
			additions = append(additions, added)
		}
	}
	if additions == nil {
		return context
	}
	return eval.Merge(context, eval.OneOf(additions...))
}
