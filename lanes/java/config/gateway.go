package config

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// gatewayRoutes reads the routes of Spring Cloud Gateway.
func (e *Env) gatewayRoutes() []fact.Proxy {
	var proxies []fact.Proxy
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
				proxies = append(proxies, Route(pattern, e.Get(key), filters)...)
			}
		}
	}
	return proxies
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

// Route turns a gateway's path pattern and its filters, each a name and its arguments, into a proxy.
// There is none if they do more to a path than replace its start.
func Route(pattern, target string, filters [][]string) []fact.Proxy {
	prefix := pattern
	if wild := strings.IndexAny(pattern, "*{"); wild >= 0 {
		prefix = pattern[:wild]
	}
	prefix = strings.TrimSuffix(prefix, "/")
	// The filters run on a sample path, whose end must come through unchanged.
	const rest = "/\x00"
	sample := prefix + rest
	for _, filter := range filters {
		if len(filter) > 1 {
			sample = applyFilter(sample, filter[0], filter[1:])
		}
	}
	replacement, kept := strings.CutSuffix(sample, rest)
	if !kept || strings.Contains(replacement, rest) {
		return nil
	}
	return []fact.Proxy{{Prefix: cmp.Or(prefix, "/"), Replacement: replacement, Target: origin(target)}}
}

func applyFilter(path, name string, arguments []string) string {
	switch name {
	case "StripPrefix":
		parts, _ := strconv.Atoi(arguments[0])
		segments := strings.Split(strings.TrimPrefix(path, "/"), "/")
		return "/" + strings.Join(segments[min(max(parts, 0), len(segments)-1):], "/")
	case "PrefixPath":
		return arguments[0] + path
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
		for _, proxy := range Route(e.Get(key), cmp.Or(e.Get(route+".url"), "lb://"+service), nil) {
			if e.Get(route+".strip-prefix") != "false" {
				proxy.Replacement = ""
			}
			proxy.Prefix = e.Get("zuul.prefix") + proxy.Prefix
			proxies = append(proxies, proxy)
		}
	}
	return proxies
}
