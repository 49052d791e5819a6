package mvc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/dataflow"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

var routerDSLs = []string{
	"org.springframework.web.servlet.function.RouterFunctionDsl",
	"org.springframework.web.reactive.function.server.RouterFunctionDsl",
	"org.springframework.web.reactive.function.server.CoRouterFunctionDsl",
}

// linkRouterDSL reads the routes in Kotlin's router { … } and coRouter { … }, and reports whether the frame has any.
func linkRouterDSL(out *link.Out, frame *model.Frame) (found bool) {
	for call := range frame.Calls() {
		if call.Method() == nil || !call.Method().Class.Named(routerDSLs...) || call.Name() == "nest" ||
			len(call.Args()) == 0 {
			continue
		}
		// GET(path, predicate) has no handler, and only makes a predicate.
		handler := call.Arg(len(call.Args()) - 1)
		if !handler.Type().Is("kotlin.Function1") && handler.Kind() != ir.MethodRef {
			continue
		}
		own := selected(call.Receiver())
		if call.Name() != "invoke" {
			own = both([]route.Mapping{{Method: call.Name()}}, selected(call.Args()[:len(call.Args())-1]...))
		}
		var handlers []string
		for _, mapping := range both(nestsAround(call.Expr, nil), own) {
			method := cmp.Or(mapping.Method, route.Any)
			if handlers == nil {
				handlers = route.Handlers(out, handler, method+" "+route.Join("/", mapping.Path))
			}
			for _, id := range handlers {
				route.Add(out, fact.Endpoint{
					Method: method, Path: mapping.Path, Handler: id, Line: call.Line(), Rule: "router-function",
				})
			}
		}
		found = true
	}
	return found
}

// nestsAround returns what the blocks around e select, going on at the callers of an extension of the DSL.
func nestsAround(e model.Expr, entered []*model.Method) []route.Mapping {
	for ; e.Parent().Exists(); e = e.Parent() {
		switch call, _ := e.Parent().Call(); {
		case e.Kind() != ir.Lambda:
		case call.Name() == "nest":
			return both(nestsAround(call.Expr, entered), selected(call.Receiver()))
		case call.Name() == "router" || call.Name() == "coRouter":
			return selected()
		}
	}
	var mappings []route.Mapping
	if m := e.Frame.Method; !slices.Contains(entered, m) && len(entered) < dataflow.MaxDistance {
		for _, caller := range dataflow.KotlinCallers(m) {
			if !caller.Frame.File().Test {
				mappings = append(mappings, nestsAround(caller.Expr, append(entered, m))...)
			}
		}
	}
	if mappings == nil {
		return selected()
	}
	return mappings
}

// selected returns the mappings that fit all of the paths and predicates.
func selected(predicates ...model.Expr) []route.Mapping {
	mappings := []route.Mapping{{}}
	for _, e := range predicates {
		switch call, _ := e.Call(); {
		case e.Type().Is("java.lang.String"):
			mappings = both(mappings, []route.Mapping{{Path: setting.Text(e)}})
		case call.Name() == "and":
			mappings = both(mappings, selected(call.Receiver(), call.Arg(0)))
		case call.Name() == "or":
			mappings = both(mappings, append(selected(call.Receiver()), selected(call.Arg(0))...))
		case call.Name() == "path":
			mappings = both(mappings, selected(call.Arg(0)))
		case call.Name() == "method":
			mappings = both(mappings, []route.Mapping{{Method: strings.ToUpper(call.Arg(0).Name())}})
		case slices.Contains(route.Verbs, call.Name()):
			mappings = both(mappings, both([]route.Mapping{{Method: call.Name()}}, selected(call.Args()...)))
		}
	}
	return mappings
}

func both(outer, inner []route.Mapping) (mappings []route.Mapping) {
	for _, a := range outer {
		for _, b := range inner {
			joined := route.Mapping{Method: cmp.Or(b.Method, a.Method), Path: route.Join(a.Path, b.Path)}
			if !slices.Contains(mappings, joined) {
				mappings = append(mappings, joined)
			}
		}
	}
	return mappings
}
