package mvc

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

var routerFunctions = []string{
	"org.springframework.web.servlet.function.RouterFunction", "org.springframework.web.reactive.function.server.RouterFunction",
}

// linkRoutes reads the routes that a method builds in code.
func linkRoutes(out *link.Out, frame *model.Frame) {
	if out.File.Test || out.InCopy() {
		return
	}
	if out.File.IsKotlin() && linkRouterDSL(out, frame) || frame.Method == nil {
		return
	}
	views := frame.Method.Name == "addViewControllers"
	if !views && !frame.Method.Result().Erasure().Named(routerFunctions...) {
		return
	}
	for call := range frame.Calls() {
		if views {
			linkViewController(out, call)
		} else if args := call.Args(); len(args) > 0 {
			linkRoute(out, call, args[len(args)-1])
		}
	}
}

func linkViewController(out *link.Out, call model.Call) {
	added, ok := call.Receiver().Call()
	if call.Name() != "setViewName" || !ok || added.Name() != "addViewController" {
		return
	}
	path := setting.Text(added.Arg(0))
	handler := route.DeclareHandler(out, "GET "+path, added.Line(), call.Line())
	route.Add(out, fact.Endpoint{Method: "GET", Path: path, Handler: handler, Line: added.Line(), Rule: "view-controller"})
	addView(out, fact.View{Handler: handler, Name: setting.Text(call.Arg(0)), Line: call.Line()})
}

func linkRoute(out *link.Out, call model.Call, handler model.Expr) {
	name, args := call.Name(), call.Args()
	mapping := route.Mapping{Method: route.Any}
	switch {
	case slices.Contains(route.Verbs, name) && !handler.Type().Is("java.lang.String"):
		mapping.Method = name
	case (name != "route" && name != "andRoute") || len(args) != 2:
		return
	}
	for _, arg := range args[:len(args)-1] {
		narrow(&mapping, arg)
	}
	for inner, outer := call.Expr, call.Parent(); outer.Exists(); inner, outer = outer, outer.Parent() {
		if nest, ok := outer.Call(); ok && nest.Arg(1) == inner && slices.Contains([]string{"nest", "andNest", "path"}, nest.Name()) {
			narrow(&mapping, nest.Arg(0))
		}
	}
	for _, id := range route.Handlers(out, handler, mapping.Method+" "+mapping.Path) {
		route.Add(out, fact.Endpoint{Method: mapping.Method, Path: mapping.Path, Handler: id, Line: call.Line(), Rule: "router-function"})
	}
}

// narrow puts what a path or a request predicate says in front of the mapping.
func narrow(mapping *route.Mapping, e model.Expr) {
	if e.Type().Is("java.lang.String") {
		mapping.Path = route.Join(setting.Text(e), mapping.Path)
		return
	}
	call, ok := e.Call()
	switch name := call.Name(); {
	case !ok:
	case name == "and":
		narrow(mapping, call.Arg(0))
		narrow(mapping, call.Receiver())
	case name == "method":
		mapping.Method = strings.ToUpper(call.Arg(0).Name())
	case slices.Contains(route.Verbs, name):
		mapping.Method = name
		fallthrough
	case name == "path":
		mapping.Path = route.Join(setting.Text(call.Arg(0)), mapping.Path)
	}
}
