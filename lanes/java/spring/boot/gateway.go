package boot

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/project/config"
	"github.com/cascade-graph/cascade/lanes/java/project/layout"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// forwarding returns what a module's gateway routes do to paths, and a gap for each of which that cannot be said.
func forwarding(w *model.World, m *layout.Module) (proxies []fact.Proxy, gaps []fact.Gap) {
	var routes []config.Route
	for _, env := range w.Config.Alone(m).Variants() {
		routes = append(routes, env.GatewayRoutes()...)
	}
	for _, route := range append(routes, routesInCode(w, m)...) {
		gap := fact.Gap{Kind: fact.GapRoute, Name: route.Pattern, Reason: "the gateway rewrites more than the start of this path, so its requests are not followed"}
		if proxy, ok := route.Proxy(); ok && !slices.Contains(proxies, proxy) {
			proxies = append(proxies, proxy)
		} else if !ok && !slices.Contains(gaps, gap) {
			gaps = append(gaps, gap)
		}
	}
	return proxies, gaps
}

// routesInCode reads route(r -> r.path(…).filters(…).uri(…)).
func routesInCode(w *model.World, m *layout.Module) (routes []config.Route) {
	if !m.HasLibrary("gateway") {
		return nil
	}
	for _, class := range w.Annotated("org.springframework.context.annotation.Bean") {
		if class.File().Test || class.File().Module != m {
			continue
		}
		for _, method := range class.Methods() {
			if !method.HasBody() || !method.Result().Is("org.springframework.cloud.gateway.route.RouteLocator") {
				continue
			}
			for call := range model.FrameOf(method).Calls() {
				if call.Name() == "uri" {
					routes = append(routes, routeEndingIn(call)...)
				}
			}
		}
	}
	return routes
}

func routeEndingIn(uri model.Call) (routes []config.Route) {
	var patterns []string
	var filters [][]string
	for _, step := range steps(uri.Receiver()) {
		switch step.Name() {
		case "path":
			patterns = append(patterns, arguments(step)...)
		case "filters":
			for _, result := range step.Arg(0).Results() {
				for _, filter := range steps(result) {
					name := strings.ToUpper(filter.Name()[:1]) + filter.Name()[1:]
					filters = append(filters, append([]string{name}, arguments(filter)...))
				}
			}
		}
	}
	for _, pattern := range patterns {
		routes = append(routes, config.Route{Pattern: pattern, Target: setting.Text(uri.Arg(0)), Filters: filters})
	}
	return routes
}

// steps returns the calls of a chain in the order in which they run.
func steps(e model.Expr) []model.Call {
	call, ok := e.Call()
	if !ok || call.Name() == "" {
		return nil
	}
	return append(steps(call.Receiver()), call)
}

func arguments(call model.Call) (texts []string) {
	for _, arg := range call.Args() {
		texts = append(texts, setting.Text(arg))
	}
	return texts
}
