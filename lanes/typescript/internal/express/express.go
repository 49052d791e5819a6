// Package express reads the routes of Express applications and routers,
// wherever they are mounted.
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
		case name == "listen" && slices.ContainsFunc(routers(u, callee.Get(ir.Base), nil, maxHandings), isApplication):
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
	last := len(slices.Collect(args.Call.All(ir.Arg))) - 1
	receiver, path := callee.Get(ir.Base), args
	if start := routeCall(receiver, args.Env); start != nil {
		receiver, path = start.Call.Get(ir.Callee).Get(ir.Base), start
	} else if last < 1 {
		return
	}
	on := routers(u, receiver, path.Env, maxHandings)
	if on == nil || last < 0 {
		return
	}
	var prefixes []route.Path
	for _, router := range on {
		prefixes = append(prefixes, mountPoints(u, router, nil)...)
	}
	paths := route.Join(prefixes, route.Fold(u, u.Arg(path, 0), path.Node(0)))
	all := u.AllArgs(args)
	handlers := route.Handlers(u, eval.OneOf(all[max(0, len(all)-1):]...), args.Node(last))
	if handlers == nil {
		// The route exists all the same, and needs something to hang from.
		handlers = []string{placeholder(u, args.Call, paths, args.Node(last))}
	}
	for _, method := range methods(u, callee, args.Env) {
		for _, handler := range handlers {
			route.Emit(u.Out, fact.Endpoint{Method: method, Handler: handler, Line: args.Call.Line(), Rule: "express-route"}, paths)
		}
	}
}

// placeholder declares a handler that is a library's, or that could not be followed.
func placeholder(u *script.Unit, call ir.Node, paths []route.Path, written ir.Node) string {
	name := call.Get(ir.Callee).Text() + "(" + strings.Join(route.Patterns(append(paths, route.Path{})[0].Text), ",") + ")"
	id := fmt.Sprintf("%s%s#%s handler", fact.SymbolPrefix, u.File.Path, name)
	if !slices.ContainsFunc(u.Out.Declarations, func(d fact.Declaration) bool { return d.ID == id }) {
		u.Out.Declarations = append(u.Out.Declarations, fact.Declaration{ID: id, Name: name, Kind: "function", Span: fact.Span{Line: call.Line()}, Synthetic: true})
		if u.From = id; u.Eval(written, nil).Kind != eval.External {
			u.Gap(fact.GapCall, call, written.Source(), "the route's handler could not be followed")
		}
		u.From = call.Symbol()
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
