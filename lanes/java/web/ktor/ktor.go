// Package ktor reads the routes that Ktor's routing DSL declares.
//
// A route's path is that of its own call behind those of the blocks around it. Routes are mostly kept in
// extensions of Route, so the blocks around one are found by going up to the places that call its function.
// An endpoint thus stays in the file that holds its handler.
package ktor

import (
	"cmp"
	_ "embed"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

//go:embed library.stub
var stubs string

const routeClass = "io.ktor.server.routing.Route"

// Framework returns the hooks. A handler takes over the edges that the other frameworks have added, so it goes
// after them.
func Framework() link.Framework {
	return link.Framework{Stubs: stubs, Call: describeCall, Body: linkRoutes}
}

// methods are the calls that take a handler. An empty method is that of the blocks around the call.
var methods = map[string]string{
	"get": "GET", "post": "POST", "put": "PUT", "patch": "PATCH", "delete": "DELETE", "head": "HEAD",
	"options":   "OPTIONS",
	"webSocket": "GET", "webSocketRaw": "GET", "sse": "GET", "handle": "",
}

func linkRoutes(out *link.Out, frame *model.Frame) {
	if !out.File.IsKotlin() || out.File.Test || out.InCopy() {
		return
	}
	for call := range frame.Calls() {
		declareProvider(out, call)
		method, takesHandler := methods[call.Name()]
		handler := call.Arg(len(call.Args()) - 1)
		if !takesHandler || !call.Method().IsLibrary() || !isFunction(handler) || !isOnRoute(call) {
			continue
		}
		finder := &finder{}
		var handlers []string
		mappings := finder.below(call)
		around := guards(out.File, finder.providers, len(mappings) == 1)
		for _, mapping := range mappings {
			mapping.Method = cmp.Or(method, mapping.Method, route.Any)
			for _, path := range spellings(mapping.Path) {
				if handlers == nil {
					handlers = route.Handlers(out, handler, mapping.Method+" "+route.Join("/", path))
					bind(out, handler, handlers[0])
				}
				for _, id := range handlers {
					route.Add(out, fact.Endpoint{Method: mapping.Method, Path: path, Handler: id, Line: call.Line(),
						Around: around, Rule: "ktor"})
				}
			}
		}
		if finder.unmounted {
			out.Shard.Gaps = append(out.Shard.Gaps, fact.Gap{
				Kind: fact.GapRoute, From: handlers[0], Name: call.String(), Line: call.Line(),
				Reason: "where this route is mounted is not known, so its path may lack a prefix",
			})
		}
	}
}

func isFunction(e model.Expr) bool {
	return e.Kind() == ir.Lambda || e.Kind() == ir.MethodRef || e.Type().Is("kotlin.Function1", "kotlin.Function2")
}

// isOnRoute also holds inside install(Routing), whose lambda no stub can type.
func isOnRoute(call model.Call) bool {
	if call.On(routeClass) {
		return true
	}
	block, _ := call.Receiver().Variable().Parent().Parent().Call()
	return block.Name() == "install" && block.Arg(0).Type().Is(routeClass)
}

var (
	tailcard = regexp.MustCompile(`\{(\w*)\.\.\.\}`)
	optional = regexp.MustCompile(`/?\{(\w+)\?\}$`)
)

// spellings returns a path as endpoints spell it, with and without an optional last parameter.
func spellings(path string) []string {
	path = tailcard.ReplaceAllStringFunc(path, func(found string) string {
		return "{*" + cmp.Or(strings.Trim(found, "{.}"), "path") + "}"
	})
	return slices.Compact([]string{strings.ReplaceAll(path, "?}", "}"),
		strings.ReplaceAll(optional.ReplaceAllString(path, ""), "?}", "}")})
}
