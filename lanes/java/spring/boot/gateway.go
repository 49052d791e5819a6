package boot

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/config"
	"github.com/cascade-graph/cascade/lanes/java/layout"
	"github.com/cascade-graph/cascade/lanes/java/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// gatewayRoutes reads the routes that a module builds in code: route(r -> r.path(…).filters(…).uri(…)).
func gatewayRoutes(w *model.World, m *layout.Module) (proxies []fact.Proxy) {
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
			for call := range method.Frame().Calls() {
				if call.Name() == "uri" {
					proxies = append(proxies, routeEndingIn(call)...)
				}
			}
		}
	}
	return proxies
}

func routeEndingIn(uri model.Call) (proxies []fact.Proxy) {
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
		proxies = append(proxies, config.Route(pattern, setting.Text(uri.Arg(0)), filters)...)
	}
	return proxies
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
