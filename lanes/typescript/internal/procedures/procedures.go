// Package procedures lists the procedures of tRPC routers as endpoints.
//
// A procedure's name is the keys that lead to it from the outermost router. The survey marks each router that another
// holds, and the file of one that is not marked walks the whole tree.
package procedures

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/middleware"
	"github.com/cascade-graph/cascade/lanes/script/trpc"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/binding"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/dto"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/route"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// Framework is the server's side of tRPC.
var Framework = script.Framework{Survey: survey, File: file}

const nestedKey = "trpc nested:"

func keyOf(router *eval.Value) string {
	return nestedKey + router.Node.File.Path + ":" + strconv.Itoa(int(router.Node.At))
}

func madeBy(v *eval.Value, methods ...string) bool {
	return v.From(trpc.Server) && v.Args != nil && slices.Contains(methods, v.Base.Text)
}

func isRouter(v *eval.Value) bool { return madeBy(v, "router", "mergeRouters") }

// routersIn returns the routers that the unit's file makes.
func routersIn(u *script.Unit) (routers []*eval.Value) {
	if u.Out.Test {
		return nil
	}
	depends := u.Package.Has(trpc.Server)
	for call := range u.File.Root().Find(ir.Call) {
		// A project may give the function any name, so only the calls that cannot be it are spared evaluation.
		atTop := depends && call.Get(ir.Arg).Kind() == ir.Object && !call.Enclosing(ir.Function).Exists()
		if !atTop && !strings.Contains(strings.ToLower(call.Get(ir.Callee).Text()), "router") {
			continue
		}
		if u.Eval(call.Get(ir.Callee), nil).From(trpc.Server) {
			if v := u.Eval(call, nil); isRouter(v) {
				routers = append(routers, v)
			}
		}
	}
	return routers
}

func survey(u *script.Unit) {
	publishAdapters(u)
	for _, root := range routersIn(u) {
		w := walker{u: u, nested: func(router *eval.Value) { u.Publish(keyOf(router), ir.Node{}) }}
		w.members(root, "", root.Node, nil)
	}
}

func file(u *script.Unit) {
	for _, root := range routersIn(u) {
		switch {
		case root.Path == "router()": // the builder of version 9
			row := library.Row{Kind: library.Server, Name: "tRPC 9"}
			u.Out.Gaps = append(u.Out.Gaps, row.Gap("", root.Node.Line()))
		case !u.IsPublished(keyOf(root)):
			w := walker{u: u, prefixes: prefixesOf(u, root)}
			w.members(root, "", root.Node, nil)
		}
	}
	u.From = u.File.ID()
}

type walker struct {
	u *script.Unit
	// nested, if set, is told of each router inside the first, and the walk stops there.
	nested func(router *eval.Value)
	// prefixes are the paths under which the router is served as a REST API too.
	prefixes []route.Path
}

// members walks what a router or a record of procedures holds. At is where it is named, and inside lists those above.
func (w walker) members(v *eval.Value, prefix string, at ir.Node, inside []ir.Node) {
	u := w.u
	if v.Node.Exists() && slices.Contains(inside, v.Node) {
		return
	}
	inside = append(slices.Clip(inside), v.Node)
	if madeBy(v, "mergeRouters") {
		for _, part := range u.AllArgs(v.Args) {
			w.member(part, strings.TrimSuffix(prefix, "."), v.Node, inside)
		}
		return
	}
	if isRouter(v) {
		v, at = u.Arg(v.Args, 0), v.Node
	}
	props, rest := u.Props(v)
	for _, prop := range props {
		place := at
		if prop.Node.Exists() {
			place = prop.Node
		}
		w.member(u.Value(prop), prefix+prop.Name, place, inside)
	}
	for _, part := range rest {
		if part.Text == "procedures" || part.Text == "record" { // ...router._def.procedures
			part = part.Base.Base
		}
		w.member(part, strings.TrimSuffix(prefix, "."), at, inside)
	}
}

func (w walker) member(value *eval.Value, name string, at ir.Node, inside []ir.Node) {
	w.u.CheckStack()
	prefix := strings.TrimPrefix(name+".", ".")
	for _, v := range value.Present().Alternatives() {
		switch {
		case v.Absent():
		case madeBy(v, "lazy", "experimental_lazy"):
			w.member(w.loaded(v), name, at, inside)
		case isRouter(v) && w.nested != nil:
			w.nested(v)
		case isRouter(v), v.Kind == eval.Object && v.Base == nil, v.Kind == eval.Module:
			w.members(v, prefix, at, inside)
		case w.nested != nil:
		case madeBy(v, "query", "mutation", "subscription"):
			w.procedure(v, name)
		default:
			out := w.shardOf(at)
			out.Gaps = append(out.Gaps, fact.Gap{
				Kind: fact.GapRoute, Name: trpc.Protocol + " " + name, Line: at.Line(),
				Reason: "what the router holds there could not be followed",
			})
		}
	}
}

// loaded returns the router of lazy(() => import("./orders")), which may be the module's only export.
func (w walker) loaded(lazy *eval.Value) *eval.Value {
	v := w.u.Call(w.u.Arg(lazy.Args, 0), eval.With())
	if v.Kind == eval.Module {
		if exports, _ := w.u.Props(v); len(exports) == 1 {
			return w.u.Value(exports[0])
		}
		return eval.Anything
	}
	return v
}

func (w walker) procedure(v *eval.Value, name string) {
	u := w.u
	endpoint := fact.Endpoint{Method: trpc.Protocol, Operation: name, Line: v.Node.Line(), Rule: "trpc-procedure"}
	if holder := v.Node.Parent(); holder.Kind() == ir.Property || holder.Kind() == ir.Var {
		endpoint.Line = holder.Line()
	}
	for _, m := range trpc.MiddlewareOf(u, v) {
		endpoint.Around = middleware.Add(endpoint.Around, "middleware", fact.Exact, middleware.IDs(u, m, ir.Node{})...)
	}
	u.From = u.File.ID() + " " + name
	resolver := u.Arg(v.Args, 0)
	handlers := route.Handlers(u, resolver, v.Args.Node(0))
	if handlers == nil {
		handlers = []string{route.Placeholder(u, name, 0, resolver, v.Args.Node(0))}
	}
	out := w.shardOf(v.Node)
	for _, endpoint.Handler = range handlers {
		out.Endpoints = append(out.Endpoints, endpoint)
	}
	operations := out.Endpoints[len(out.Endpoints)-len(handlers):]
	plain := slices.Clone(operations) // a route may take the required keys from its path
	binding.Require(u, operations, requiredKeys(u, v))
	w.serveOpenAPI(v, plain)
}

// requiredKeys returns the keys that the calls of input(schema) in a procedure's chain demand.
func requiredKeys(u *script.Unit, procedure *eval.Value) (needs dto.Needs) {
	u.Ignoring(^eval.LimitAllowance, func() {
		for v := procedure; v != nil; v = v.Base {
			if madeBy(v, "input") {
				needs = needs.With(dto.NeedsOf(u, u.Arg(v.Args, 0)))
			}
		}
	})
	return needs
}

// shardOf returns the shard for what is written at n, which may be in any file.
func (w walker) shardOf(n ir.Node) *fact.Shard {
	u, path := w.u, n.File.Path
	if path == u.File.Path {
		return u.Out
	}
	return u.Shard("procedures of "+u.File.Path+" in "+path, path, u.PackageOf(path).App)
}
