package contract

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A route is the method and path of an endpoint or a request, whatever its parameters are called.
type route struct {
	method   string
	segments []string
}

// parameter stands for a segment that is not all spelled out.
const parameter = "{}"

func routeOf(name string) route {
	name, _ = fact.CutQualifier(name)
	method, path, hasMethod := strings.Cut(name, " ")
	if !hasMethod {
		method, path = "", name
	}
	r := route{method, strings.FieldsFunc(path, func(c rune) bool { return c == '/' })}
	for i, segment := range r.segments {
		if strings.HasPrefix(segment, "{") || strings.HasPrefix(segment, "${") {
			r.segments[i] = parameter
		}
	}
	return r
}

func (r route) String() string { return r.method + " /" + strings.Join(r.segments, "/") }

// takes reports whether a request is spelled for this route, behind whatever base.
func (r route) takes(request route) bool {
	base := len(request.segments) - len(r.segments)
	fits := func(own, given string) bool { return own == parameter || own == given }
	return (r.method == request.method || r.method == "ANY") && r.lastLiteral() != "" && base >= 0 &&
		slices.EqualFunc(r.segments, request.segments[base:], fits)
}

// swallows reports whether this route has a parameter where another is spelled out.
func (r route) swallows(other route) bool {
	for i, segment := range r.segments[:min(len(r.segments), len(other.segments))] {
		if other.segments[i] != parameter && segment != other.segments[i] {
			return segment == parameter || strings.HasPrefix(segment, "*")
		}
	}
	return false
}

func (r route) lastLiteral() string {
	for _, segment := range slices.Backward(r.segments) {
		if segment != parameter {
			return segment
		}
	}
	return ""
}

func (r route) parameters() int { return strings.Count(strings.Join(r.segments, ""), parameter) }

// counterpart finds an endpoint in the other graph, where its parameters may have other names, or it may be in another
// application. A namesake that another application has in both graphs is not it.
func counterpart(g *graph.Graph, endpoint graph.Ref, other *graph.Graph) (graph.Ref, bool) {
	if n, found := inSameApplication(g, endpoint, other); found {
		return n, true
	}
	for _, n := range withRoute(other, g.Name(endpoint)) {
		if _, isInBoth := inSameApplication(other, n, g); !isInBoth {
			return n, true
		}
	}
	return graph.None, false
}

func inSameApplication(g *graph.Graph, endpoint graph.Ref, other *graph.Graph) (graph.Ref, bool) {
	app := g.Node(endpoint).App
	if n, found := other.Find(g.ID(endpoint)); found && other.Node(n).App == app {
		return n, true
	}
	for _, n := range withRoute(other, g.Name(endpoint)) {
		if other.Node(n).App == app {
			return n, true
		}
	}
	return graph.None, false
}

type routesKey struct{}

func withRoute(g *graph.Graph, name string) []graph.Ref {
	return graph.Derived(g, routesKey{}, func() map[string][]graph.Ref {
		all := map[string][]graph.Ref{}
		for n := range g.OfKind(graph.KindEndpoint) {
			key := routeOf(g.Name(n)).String()
			all[key] = append(all[key], n)
		}
		return all
	})[routeOf(name).String()]
}
