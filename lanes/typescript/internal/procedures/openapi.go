package procedures

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/route"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// The adapters of trpc-to-openapi and trpc-openapi serve a procedure at the path that its meta({ openapi }) names.

const adapterKey = "trpc openapi adapter"

// publishAdapters marks the options of each adapter. Projects also copy an adapter to change it, so it need not be the
// library's own: what counts is that it is given the router.
func publishAdapters(u *script.Unit) {
	if u.Out.Test || !slices.Contains(u.File.Strings, "router") || !slices.ContainsFunc(u.File.Strings, isAdapter) {
		return
	}
	for call := range u.File.Root().Find(ir.Call) {
		options := call.Get(ir.Arg)
		if options.Text() == "fastifyTRPCOpenApiPlugin" {
			options = call.Nth(ir.Arg, 1)
		} else if !isAdapter(call.Get(ir.Callee).Text()) {
			continue
		}
		if options.Kind() == ir.Object {
			u.Publish(adapterKey, options)
		}
	}
}

func isAdapter(name string) bool {
	return name == "fastifyTRPCOpenApiPlugin" || strings.HasPrefix(name, "createOpenApi") &&
		(strings.HasSuffix(name, "Handler") || strings.HasSuffix(name, "Middleware"))
}

// prefixesOf returns the paths under which the adapters serve a router.
func prefixesOf(u *script.Unit, router *eval.Value) (prefixes []route.Path) {
	for _, written := range u.Lookup(adapterKey) {
		options := u.Eval(written, nil)
		if u.Member(options, "router").Node == router.Node {
			prefixes = append(prefixes, prefixOf(u, written, options)...)
		}
	}
	return prefixes
}

func prefixOf(u *script.Unit, written ir.Node, options *eval.Value) []route.Path {
	option := func(name string) []route.Path { return route.Fold(u, u.Member(options, name), written) }
	switch {
	case written.Position() > 0: // the options of Fastify's register
		return route.Join(route.Join(prefixAround(u, written.Parent()), option("prefix")), option("basePath"))
	case !u.Member(options, "endpoint").Absent():
		return option("endpoint")
	}
	// A catch-all file of Next.js or Nuxt gives the adapter the rest of the path.
	inside := strings.TrimPrefix(u.PackageOf(written.File.Path).Relative(written.File.Path), "src/")
	for _, folder := range []string{"pages/", "server/routes/", "server/"} {
		if file, isInside := strings.CutPrefix(inside, folder); isInside && strings.Contains(file, "[...") {
			return []route.Path{{Text: "/" + path.Dir(file)}}
		}
	}
	adapter := written.Parent()
	uses := []ir.Node{adapter}
	if holder := adapter.Parent(); holder.Kind() == ir.Var {
		uses = slices.Collect(holder.Uses())
	}
	var prefixes []route.Path
	for _, use := range uses {
		if use.Role() == ir.Arg {
			prefixes = append(prefixes, mountOf(u, use)...)
		}
	}
	if prefixes == nil {
		return unknownPrefix(u)
	}
	return prefixes
}

// mountOf returns the path at which a call mounts the adapter that is its argument.
func mountOf(u *script.Unit, adapter ir.Node) []route.Path {
	mount, paths := adapter.Parent(), route.Root
	if adapter.Position() > 0 {
		paths = route.Fold(u, u.Eval(mount.Get(ir.Arg), nil), mount.Get(ir.Arg))
	}
	return route.Join(prefixAround(u, mount), paths)
}

// prefixAround is unknown where a call mounts something on a router or a plugin, which may have a prefix of its own.
func prefixAround(u *script.Unit, mount ir.Node) []route.Path {
	host := mount.Get(ir.Callee).Get(ir.Base)
	v := u.Eval(host, nil)
	isPlugin := mount.Get(ir.Callee).Text() == "register" && host.Definition().Kind() == ir.Parameter
	if isPlugin || v.Is("express", "Router()", "Router#") || v.Is("@koa/router", "#") || v.Is("koa-router", "#") {
		return unknownPrefix(u)
	}
	return route.Root
}

func unknownPrefix(u *script.Unit) []route.Path {
	return route.Prefix(u, u.Out.App, []route.Path{{Unknown: "where the OpenAPI adapter is mounted"}})
}

// serveOpenAPI adds the routes of a procedure, if it has any.
func (w walker) serveOpenAPI(procedure *eval.Value, operations []fact.Endpoint) {
	u := w.u
	if w.prefixes == nil || madeBy(procedure, "subscription") {
		return
	}
	for v := procedure; v != nil; v = v.Base {
		if !madeBy(v, "meta") {
			continue
		}
		described := u.Member(u.Arg(v.Args, 0), "openapi")
		if described.Absent() {
			continue
		}
		if u.Member(described, "enabled").Text == "false" {
			return
		}
		out := w.shardOf(procedure.Node)
		method, isKnown := u.Member(described, "method").Constant()
		if !isKnown {
			out.Gaps = append(out.Gaps, fact.Gap{
				Kind: fact.GapRoute, From: operations[0].Handler, Name: operations[0].Operation,
				Line: operations[0].Line, Reason: "the method of its OpenAPI route is known only at run time",
			})
			return
		}
		paths := route.Fold(u, u.Member(described, "path"), v.Args.Node(0))
		for i := range paths {
			paths[i].Text = parameter.ReplaceAllString(paths[i].Text, "$1:$2")
		}
		for _, endpoint := range operations {
			endpoint.Method, endpoint.Operation, endpoint.Rule = method, "", "trpc-openapi"
			route.Emit(out, endpoint, route.Join(w.prefixes, paths))
		}
		return // the last call of meta wins
	}
}

// parameter matches {id}, but not the hole ${id}.
var parameter = regexp.MustCompile(`([^$])\{(\w+)\}`)
