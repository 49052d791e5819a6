package config

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Route is a gateway's path pattern with its filters, each a name and its arguments.
type Route struct {
	Pattern, Target string
	Filters         [][]string
}

// GatewayRoutes reads the routes of Spring Cloud Gateway.
func (e *Env) GatewayRoutes() (routes []Route) {
	for _, key := range e.Keys("spring.cloud.gateway.") {
		route, ok := strings.CutSuffix(key, "].uri")
		if !ok {
			continue
		}
		route += "]"
		filters := e.routeSteps(route + ".filters")
		for _, predicate := range e.routeSteps(route + ".predicates") {
			if predicate[0] != "Path" {
				continue
			}
			for _, pattern := range predicate[1:] {
				routes = append(routes, Route{pattern, e.Get(key), filters})
			}
		}
	}
	return routes
}

// routeSteps returns each predicate or filter as its name followed by its arguments.
func (e *Env) routeSteps(list string) [][]string {
	var steps [][]string
	for {
		item := list + "[" + strconv.Itoa(len(steps)) + "]"
		// Raw values, because ${segment} in a rewrite is no placeholder.
		if short, ok := e.raw(item); ok {
			name, arguments, _ := strings.Cut(short, "=")
			if name != "RewritePath" {
				arguments, _ = e.Resolve(arguments)
			}
			steps = append(steps, append([]string{name}, strings.Split(strings.ReplaceAll(arguments, " ", ""), ",")...))
			continue
		}
		name := e.Get(item + ".name")
		if name == "" {
			return steps
		}
		step := []string{name}
		for _, key := range e.Keys(item + ".args.") {
			value, _ := e.raw(key)
			step = append(step, value)
		}
		steps = append(steps, step)
	}
}

// rest stands for the end of a path, which the filters must leave as it is.
const rest = "/\x00"

// Proxy returns what the route does to a path, unless that is more than to replace its start.
func (r Route) Proxy() (proxy fact.Proxy, ok bool) {
	prefix, variable := r.Pattern, ""
	if wild := strings.IndexAny(r.Pattern, "*{"); wild >= 0 {
		prefix, variable = r.Pattern[:wild], r.Pattern[wild:]
	}
	prefix = strings.TrimSuffix(prefix, "/")
	end := rest
	if variable == "" && slices.ContainsFunc(r.Filters, func(filter []string) bool { return filter[0] == "SetPath" }) {
		end = ""
	}
	sample := prefix + end
	for _, filter := range r.Filters {
		if len(filter) > 1 {
			sample = applyFilter(sample, variable, filter[0], filter[1:])
		}
	}
	replacement, kept := strings.CutSuffix(sample, end)
	return fact.Proxy{Prefix: cmp.Or(prefix, "/"), Replacement: replacement, Target: origin(r.Target)}, kept && !strings.Contains(replacement, rest)
}

// applyFilter runs a filter on a sample path, whose end the pattern calls variable.
func applyFilter(path, variable, name string, arguments []string) string {
	switch name {
	case "StripPrefix":
		parts, _ := strconv.Atoi(arguments[0])
		segments := strings.Split(strings.TrimPrefix(path, "/"), "/")
		return "/" + strings.Join(segments[min(max(parts, 0), len(segments)-1):], "/")
	case "PrefixPath":
		return arguments[0] + path
	case "SetPath":
		if variable == "" {
			return arguments[0]
		}
		return strings.Replace(arguments[0], "/"+strings.Replace(variable, "{*", "{", 1), rest, 1)
	case "RewritePath":
		if expression, err := regexp.Compile(arguments[0]); err == nil && len(arguments) > 1 {
			return expression.ReplaceAllString(path, strings.ReplaceAll(arguments[1], `$\`, "$"))
		}
	}
	return path
}

func (e *Env) zuulRoutes() []fact.Proxy {
	var proxies []fact.Proxy
	for _, key := range e.Keys("zuul.routes.") {
		route, detailed := strings.CutSuffix(key, ".path")
		if !detailed && strings.Count(key, ".") > 2 {
			continue
		}
		service := cmp.Or(e.Get(route+".service-id"), route[strings.LastIndexByte(route, '.')+1:])
		proxy, _ := Route{Pattern: e.Get(key), Target: cmp.Or(e.Get(route+".url"), "lb://"+service)}.Proxy()
		if e.Get(route+".strip-prefix") != "false" {
			proxy.Replacement = ""
		}
		proxy.Prefix = e.Get("zuul.prefix") + proxy.Prefix
		proxies = append(proxies, proxy)
	}
	return proxies
}
