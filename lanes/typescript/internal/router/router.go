package router

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/servers"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/route"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Framework reads routers.
var Framework = script.Framework{Survey: survey, File: file, Given: pluginRouter, LibraryMember: decoration}

// What surveys publish.
const (
	// setupKey lists the calls that may mount a router or add middleware.
	setupKey = "router setup"
	// handedKey lists, for a parameter, the arguments that may hand it a router.
	handedKey = "router handed:"
	// wrapperKey marks a function whose callers give it the path of a route.
	wrapperKey    = "router wrapper:"
	pluginKey     = "fastify plugin:"
	decorationKey = "fastify decoration:"
)

func mayUse(u *script.Unit) bool {
	if u.Out.Test {
		return false
	}
	return u.Package.Has(Packages...) || usesFastify(u.Package) || len(u.Package.Dependencies) == 0 ||
		slices.ContainsFunc(u.File.Strings, func(text string) bool { return slices.Contains(Packages, text) })
}

func survey(u *script.Unit) {
	if !mayUse(u) {
		return
	}
	publishStored(u)
	servers.Survey(u, servers.Maker{Library: "fastify", Kind: ir.Call, Paths: []string{"()", "fastify()"}})
	for call := range u.File.Root().Find(ir.New) {
		publishHandings(u, call)
	}
	for n := range u.File.Root().Find(ir.Call) {
		name, wraps := n.Get(ir.Callee).Text(), false
		isSetup := slices.Contains(setupMethods, name) && n.Get(ir.Callee).Get(ir.Base).Text() != "Promise"
		if looksLikeWrapper(n) {
			r := reader{u: u, wanted: chainMethods, visit: func(c call) {
				isSetup = isSetup || len(c.trail) > 1 && slices.ContainsFunc(setupMethods, c.is)
			}, entered: func(fn ir.Node) {
				wraps = true
				u.Publish(wrapperKey+nodeKey(fn), ir.Node{})
			}}
			r.follow(n, nil, nil)
		}
		if isSetup || wraps && !slices.Contains(verbs, name) && n.Get(ir.Arg).Kind() != ir.Object {
			u.Publish(setupKey, n)
		}
		if usesFastify(u.Package) {
			publishPlugins(u, n)
		}
		if name != "use" {
			publishHandings(u, n)
		}
	}
}

func file(u *script.Unit) {
	if !mayUse(u) {
		return
	}
	for n := range u.File.Root().Find(ir.Call) {
		u.From = n.Symbol()
		found := false
		r := reader{u: u, wanted: routeMethods, visit: func(c call) {
			found = true
			if d, ok := declarationOf(u, c); ok {
				emit(u, c, d)
			} else {
				reportUnknownRoutes(u, c)
			}
		}}
		r.read(n)
		if !found {
			reportUnknownRouter(u, n)
		}
		serve(u, n)
	}
}

// reportUnknownRouter leaves a gap at x.get("/path", handler) where nothing is known of x.
func reportUnknownRouter(u *script.Unit, n ir.Node) {
	if !route.LooksLikeRoute(n) || !u.Package.Has(Packages...) {
		return
	}
	args := u.AllArgs(&eval.Args{Call: n})
	handler := route.Unwrapped(u, args[len(args)-1])
	if u.Eval(n.Get(ir.Callee), nil).Kind == eval.Unknown && handler.Kind == eval.Function &&
		handler.Node.Get(ir.Param).Exists() {
		u.Out.Gaps = append(u.Out.Gaps, fact.Gap{
			Kind: fact.GapRoute, Name: n.Get(ir.Arg).Text(), Line: n.Line(),
			Reason: "it looks like a route, but " + n.Get(ir.Callee).Get(ir.Base).Source() +
				" could not be traced to a router",
		})
	}
}

// reportUnknownRoutes leaves a gap where Fastify is given a route, or Hono a router, of which nothing is known.
func reportUnknownRoutes(u *script.Unit, c call) {
	if !c.is("route") || c.on.server != fastify && c.on.server != hono {
		return
	}
	position := 0
	if c.on.server == hono {
		position = 1
	}
	given := u.Arg(c.Args, position)
	if (given.Kind == eval.Unknown || given.Kind == eval.External) && given.Open == 0 && routersAmong(u, given) == nil {
		u.Out.Gaps = append(u.Out.Gaps, fact.Gap{
			Kind: fact.GapRoute, Name: c.Node(position).Source(), Line: c.trail[0].Line(),
			Reason: "what is added to the router there could not be followed",
		})
	}
}

// serve notes the port that an application listens on.
func serve(u *script.Unit, n ir.Node) {
	callee := n.Get(ir.Callee)
	switch callee.Text() {
	case "listen":
		if !slices.ContainsFunc(routers(u, callee.Get(ir.Base), nil), func(r router) bool { return r.application }) {
			return
		}
	case "serve":
		if !u.Eval(callee, nil).From("@hono/node-server") {
			return
		}
	default:
		return
	}
	port := u.Eval(n.Get(ir.Arg), nil)
	if port.Kind == eval.Object {
		port = u.Member(port, "port")
	}
	route.Serve(u, route.Ports(port))
}
