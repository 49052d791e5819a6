package express

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/route"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Framework is Express.
var Framework = script.Framework{Survey: survey, File: file}

var verbs = []string{"get", "post", "put", "patch", "delete", "head", "options", "all"}

func file(u *script.Unit) {
	if u.Out.Test || !mayUse(u) {
		return
	}
	for call := range u.File.Root().Find(ir.Call) {
		callee := call.Get(ir.Callee)
		u.From = call.Symbol()
		switch name := callee.Text(); {
		case callee.Kind() == ir.Index, callee.Kind() == ir.Member && slices.Contains(verbs, name):
			for _, env := range u.Iterations(call, nil) {
				declare(u, &eval.Args{Call: call, Env: env})
			}
		case callee.Kind() == ir.Member && name == "use":
			for _, env := range u.Iterations(call, nil) {
				declareMounted(u, &eval.Args{Call: call, Env: env})
			}
		case name == "listen" && slices.ContainsFunc(routers(u, callee.Get(ir.Base), nil), isApplication):
			route.Serve(u, route.Ports(u.Eval(call.Get(ir.Arg), nil)))
		}
	}
}

func mayUse(u *script.Unit) bool {
	if u.Package.Has("express") || len(u.Package.Dependencies) == 0 {
		return true
	}
	return slices.Contains(u.File.Strings, "express")
}

// declare reads router.get(path, …, handler) and router.route(path).get(…, handler).
func declare(u *script.Unit, args *eval.Args) {
	callee := args.Call.Get(ir.Callee)
	path, first := args, 1
	if start := routeCall(callee.Get(ir.Base), args.Env); start != nil {
		path, first = start, 0
	}
	if !args.Node(first).Exists() {
		return
	}
	on := routers(u, path.Call.Get(ir.Callee).Get(ir.Base), path.Env)
	if on == nil {
		return
	}
	h, ok := lastHandler(u, args, first)
	// In route(path).all(check).get(…), a check that is a library's is middleware too.
	leads := first == 0 && !h.code.Exists() && slices.Contains(verbs, args.Call.Parent().Text())
	if !ok || callee.Text() == "all" && (leads || h.isMiddleware()) {
		return
	}
	routing := fact.Routing{Order: []fact.Step{stepOf(path.Call), stepOf(args.Call)}, PassesOn: h.mayPassOn()}
	emit(u, on, path, h, methods(u, callee, args.Env), routing, args.Call)
}

// declareMounted reads router.use(path, handler), where the handler answers every request at the path and below.
func declareMounted(u *script.Unit, args *eval.Args) {
	if !args.Node(1).Exists() || u.Arg(args, 0).Constants() == nil {
		return
	}
	on := routers(u, args.Call.Get(ir.Callee).Get(ir.Base), args.Env)
	if on == nil || mounted(u, args) != nil {
		return
	}
	// What a library makes of a function, such as a rate limiter of its callback, need not be a handler.
	h, ok := lastHandler(u, args, 1)
	if ok && h.value.Kind == eval.Function && !h.mayPassOn() && len(h.usesOf(1)) > 0 {
		routing := fact.Routing{Order: []fact.Step{stepOf(args.Call)}, Subtree: !h.mayRefuseUnknownPaths()}
		emit(u, on, args, h, []string{"ANY"}, routing, args.Call)
	}
}

// emit adds a route's endpoints at each place where its routers are mounted.
func emit(u *script.Unit, on []router, path *eval.Args, h handler, methods []string, routing fact.Routing, call ir.Node) {
	own := route.Fold(u, u.Arg(path, 0), path.Node(0))
	handlers := route.Handlers(u, h.value, h.written)
	for _, r := range on {
		for _, m := range mountPoints(u, r, nil) {
			paths := route.Join(m.paths, own)
			if handlers == nil {
				// The route exists all the same, and needs something to hang from.
				handlers = []string{placeholder(u, call, paths, h)}
			}
			placed := routing
			placed.Order = slices.Concat(m.order, routing.Order)
			placed.PassesOn = routing.PassesOn || m.conditional || isConditional(call)
			placed.IgnoresCase = !r.has(u, "caseSensitive", "case sensitive routing")
			placed.StrictSlash = !routing.Subtree && !slices.Contains(own, route.Path{Text: "/"}) &&
				r.has(u, "strict", "strict routing")
			endpoint := fact.Endpoint{Line: call.Line(), Rule: "express-route", Routing: &placed}
			for _, endpoint.Method = range methods {
				for _, endpoint.Handler = range handlers {
					route.Emit(u.Out, endpoint, paths)
				}
			}
		}
	}
}

// placeholder declares a handler that is a library's, or that could not be followed.
func placeholder(u *script.Unit, call ir.Node, paths []route.Path, h handler) string {
	name := call.Get(ir.Callee).Text() + "(" + strings.Join(route.Patterns(append(paths, route.Path{})[0].Text), ",") + ")"
	id := fmt.Sprintf("%s%s#%s handler", fact.SymbolPrefix, u.File.Path, name)
	if !slices.ContainsFunc(u.Out.Declarations, func(d fact.Declaration) bool { return d.ID == id }) {
		u.Out.Declarations = append(u.Out.Declarations, fact.Declaration{ID: id, Name: name, Kind: "function", Span: fact.Span{Line: call.Line()}, Synthetic: true})
		if h.value.Kind != eval.External {
			u.Out.Gaps = append(u.Out.Gaps, fact.Gap{
				Kind: fact.GapCall, From: id, Name: h.written.Source(), Line: call.Line(),
				Reason: "the route's handler could not be followed",
			})
		}
	}
	return id
}

func methods(u *script.Unit, callee ir.Node, env *eval.Env) (methods []string) {
	names := []string{callee.Text()}
	if callee.Kind() == ir.Index {
		names = u.Eval(callee.Get(ir.Key), env).Constants()
	}
	for _, name := range names {
		if slices.Contains(verbs, name) {
			methods = append(methods, strings.Replace(strings.ToUpper(name), "ALL", "ANY", 1))
		}
	}
	if names == nil {
		return []string{"ANY"}
	}
	return methods
}

// routeCall returns the arguments of the route(path) call that a chain of verbs starts from.
func routeCall(n ir.Node, env *eval.Env) *eval.Args {
	if definition := n.Definition(); definition.Kind() == ir.Var {
		n = definition.Get(ir.Value)
	}
	for ; n.Kind() == ir.Call; n = n.Get(ir.Callee).Get(ir.Base) {
		if name := n.Get(ir.Callee).Text(); name == "route" {
			return &eval.Args{Call: n, Env: env}
		} else if !slices.Contains(verbs, name) {
			break
		}
	}
	return nil
}
