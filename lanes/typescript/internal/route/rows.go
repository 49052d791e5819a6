package route

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/libraries"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// Framework reads the routes that library rows describe, and offers a row for a call that looks like one. It goes after
// the frameworks that read routes in code.
var Framework = script.Framework{File: file}

func file(u *script.Unit) {
	if u.Out.Test {
		return
	}
	hasRows := len(u.Libraries().All(library.Route)) > 0
	for call := range u.File.Root().Find(ir.Call) {
		if !hasRows && !LooksLikeRoute(call) {
			continue
		}
		u.From = call.Symbol()
		for _, env := range u.Iterations(call, nil) {
			for _, callee := range u.Eval(call.Get(ir.Callee), env).Present().Alternatives() {
				site := &script.Site{Node: call, Callee: callee, Args: &eval.Args{Call: call, Env: env}}
				if row := libraries.ForCall(u, library.Route, site); row != nil {
					declare(u, site, row)
				} else if LooksLikeRoute(call) {
					offerRow(u, site)
				}
			}
		}
	}
	u.From = u.File.ID()
}

func declare(u *script.Unit, site *script.Site, row *library.Model) {
	url, handler := libraries.At(u, site, row.URL, libraries.NoFunction), libraries.At(u, site, row.Handler, nil)
	if url.Absent() || handler.Absent() || libraries.Described(u, library.Route, site, row.URL) {
		return
	}
	handlers := Handlers(u, handler.Value, handler.Written)
	if handlers == nil {
		u.Gap(fact.GapRoute, site.Node, site.Node.Source(), "the route's handler could not be followed")
	}
	base := libraries.At(u, site, row.Base, nil)
	paths := Join(Fold(u, base.Value, base.Written), Fold(u, url.Value, url.Written))
	methods := libraries.Method(u, site, row.Method).Constants()
	if methods == nil {
		methods = []string{"ANY"}
	}
	for _, method := range methods {
		method = strings.Replace(strings.ToUpper(method), "ALL", "ANY", 1)
		for _, id := range handlers {
			Emit(u.Out, fact.Endpoint{Method: method, Handler: id, Line: site.Node.Line(), Rule: "library-row"}, paths)
		}
	}
}

// LooksLikeRoute recognises the form x.get("/path", …, handler).
func LooksLikeRoute(call ir.Node) bool {
	path := call.Get(ir.Arg)
	return path.Kind() == ir.String && strings.HasPrefix(path.Text(), "/") && call.Nth(ir.Arg, 1).Exists() &&
		slices.Contains(library.Methods, strings.ToUpper(call.Get(ir.Callee).Text()))
}

func offerRow(u *script.Unit, site *script.Site) {
	line := site.Node.Line()
	isRead := func(e fact.Endpoint) bool { return e.Line == line || e.Rule == "next-file-route" }
	if site.Callee.Kind != eval.External || site.Callee.Package == eval.Global || site.Callee.From("express") ||
		slices.ContainsFunc(u.Out.Endpoints, isRead) {
		return
	}
	// In a front end's file, the same form is more often a request with a callback.
	if !u.Owned && libraries.ForPackage(u, library.Unread, site.Callee.Package) == nil {
		return
	}
	handler := Unwrapped(u, libraries.At(u, site, "last", nil).Value)
	if handler.Kind != eval.Function || !handler.Node.Get(ir.Param).Exists() {
		return
	}
	row, ok := libraries.Address(u, site)
	if !ok || libraries.ForCall(u, library.Request, site) != nil {
		return
	}
	row.Path = strings.TrimSuffix(row.Path, site.Callee.Text) + "{get,post,put,patch,delete}"
	if !slices.Contains([]string{"get", "post", "put", "patch", "delete"}, site.Callee.Text) {
		row.Path = site.Callee.Path
	}
	row.Role, row.Method, row.URL, row.Handler = library.Route, "name", "arg0", "last"
	u.Out.Gaps = append(u.Out.Gaps, fact.Gap{
		Kind: fact.GapRoute, Name: site.Node.Get(ir.Arg).Text(), Line: line, Remedy: row.Remedy("it is a route"),
		Reason: "it is given to " + row.Library + " with a function, as a route would be",
	})
}
