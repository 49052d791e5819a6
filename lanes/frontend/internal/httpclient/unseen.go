package httpclient

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/libraries"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// offerRows reports the calls of the form client.get("/path") into a package that no row describes. With a function
// after the path, the form is more likely a route's.
func offerRows(u *script.Unit) {
	if u.Out.Test {
		return
	}
	for call := range u.File.Root().Find(ir.Call) {
		method := strings.ToUpper(call.Get(ir.Callee).Text())
		if !slices.Contains(library.Methods, method) || call.Role() == ir.Decorator ||
			slices.ContainsFunc(u.Out.Requests, func(r fact.Request) bool { return r.Line == call.Line() }) {
			continue
		}
		site := &script.Site{Node: call, Callee: u.Eval(call.Get(ir.Callee), nil), Args: &eval.Args{Call: call}}
		if site.Callee.Kind != eval.External || site.Callee.Package == eval.Global {
			continue
		}
		url, last := u.Arg(site.Args, 0), libraries.At(u, site, "last", nil)
		row, ok := libraries.Address(u, site)
		if !ok || url.Kind != eval.String || !strings.HasPrefix(url.Text, "/") || last.Kind == eval.Function ||
			last.Kind == eval.External || libraries.ForCall(u, library.Request, site) != nil {
			continue
		}
		row.Role, row.Method, row.URL = library.Request, "name", "arg0"
		u.Out.Gaps = append(u.Out.Gaps, fact.Gap{
			Kind: fact.GapRequest, From: call.Symbol(), Name: method + " " + idiom.Public(url.Text), Line: call.Line(),
			Reason: row.Library + " is not known to send requests", Remedy: row.Remedy("it does"),
		})
	}
}
