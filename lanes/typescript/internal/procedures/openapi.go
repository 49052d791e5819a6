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
	for _, name := range []string{"endpoint", "basePath"} {
		if given := u.Member(options, name); !given.Absent() {
			return route.Fold(u, given, written)
		}
	}
	adapter := written.Parent()
	if mount := adapter.Parent(); adapter.Role() == ir.Arg && adapter.Position() > 0 {
		return route.Fold(u, u.Eval(mount.Get(ir.Arg), nil), mount.Get(ir.Arg))
	}
	// A catch-all page of Next.js gives the adapter the rest of the path.
	inside := strings.TrimPrefix(u.PackageOf(written.File.Path).Relative(written.File.Path), "src/")
	if page, isPage := strings.CutPrefix(inside, "pages/"); isPage {
		return []route.Path{{Text: "/" + path.Dir(page)}}
	}
	return route.Root
}

// serveOpenAPI adds the routes of a procedure, if it has any.
func (w walker) serveOpenAPI(procedure *eval.Value, operations []fact.Endpoint) {
	u := w.u
	if w.prefixes == nil {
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
		method, isKnown := u.Member(described, "method").Constant()
		if !isKnown || u.Member(described, "enabled").Text == "false" {
			return
		}
		paths := route.Fold(u, u.Member(described, "path"), v.Args.Node(0))
		for i := range paths {
			paths[i].Text = parameter.ReplaceAllString(paths[i].Text, "/:$1")
		}
		for _, endpoint := range operations {
			endpoint.Method, endpoint.Operation, endpoint.Rule = method, "", "trpc-openapi"
			route.Emit(w.shardOf(procedure.Node), endpoint, route.Join(w.prefixes, paths))
		}
		return // the last call of meta wins
	}
}

var parameter = regexp.MustCompile(`/\{(\w+)\}`)
