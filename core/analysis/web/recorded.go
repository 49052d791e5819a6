package web

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Routes finds the nodes of a graph that took requests which a trace or a browser recorded.
type Routes struct {
	router     *router
	operations map[string][]*endpoint
	// screens holds each screen as if it were an endpoint.
	screens trie
}

// OpenRoutes reads the routing that is stored with a graph.
func OpenRoutes(g *graph.Graph) (*Routes, error) {
	shards, err := decodeRouting(g)
	if err != nil {
		return nil, err
	}
	apps := newApplications(shards)
	endpoints := addEndpoints(&output{parts: map[string]*graph.Part{}}, shards, apps)
	r := &Routes{router: newRouter(apps, endpoints), operations: map[string][]*endpoint{}}
	for _, e := range endpoints {
		if e.named {
			r.operations[e.method+" "+e.path] = append(r.operations[e.method+" "+e.path], e)
		}
	}
	for n := range g.OfKind(graph.KindScreen) {
		if route := g.Name(n); strings.HasPrefix(route, "/") {
			screen := &endpoint{id: g.ID(n), method: anyMethod, path: route, pattern: segments(route), rules: []*rule{{}}}
			r.screens.insert(screen.pattern, screen)
		}
	}
	return r, nil
}

// A Served is a request as its server saw it. Any part but the method may be missing.
type Served struct {
	Service, Method string
	// Route is the server's own pattern for Path, in its own notation.
	Route, Path string
	Port        int
}

// A Found holds the ids of the nodes that fit equally well.
type Found struct {
	IDs []string
	// Prefix had to be taken off the path first, which is a guess.
	Prefix string
	// Route is the server's pattern in the graph's notation, if it covers the whole path.
	Route string
}

// Serving returns the endpoints that fit a request.
func (r *Routes) Serving(request Served) Found {
	if request.Path == "" && valueSegment.MatchString(request.Route) {
		request.Path = request.Route
	}
	if named := r.router.apps.called(request.Service); named != nil {
		return r.servingAt(named, request)
	}
	// Ports vary with deployment, so one only chooses among the applications that have the route.
	if listening := r.router.apps.listening(request.Port); listening != nil {
		if found := r.servingAt(listening, request); found.IDs != nil {
			return found
		}
	}
	return r.servingAt(nil, request)
}

// Names reports whether a service has the name of an application.
func (r *Routes) Names(service string) bool { return r.router.apps.called(service) != nil }

func (r *Routes) servingAt(servers []*application, request Served) Found {
	a := attempt{method: request.Method, servers: servers, rule: "service-name"}
	route := wholeRoute(request.Route, request.Path)
	// A pattern that the graph lacks must not pass for a looser one that it has, as /users/me would for /users/{id}.
	hasShape := func(e *endpoint) bool { return route == "" || endsInShape(segments(route), e) }
	for _, target := range []string{route, request.Path} {
		if target == "" {
			continue
		}
		a.address = parseAddress(target)
		if found := r.withPrefixes(a, hasShape); found.IDs != nil {
			found.Route = route
			return found
		}
	}
	return Found{Route: route}
}

// Requested returns the endpoints for a request that the named front end sent.
func (r *Routes) Requested(app, method string, target *url.URL) Found {
	from := r.router.apps.byName[app]
	if from == nil {
		from = &application{}
	}
	to := parseAddress(target.Scheme + "://" + target.Host + target.Path)
	direct := attempt{method: method, address: to, servers: r.router.serversAt(to)}
	if forwarded, ok := r.router.forward(from, direct); ok {
		if ids := r.resolve(forwarded, nil); ids != nil {
			return Found{IDs: ids}
		}
	}
	return r.withPrefixes(direct, nil)
}

func (r *Routes) withPrefixes(a attempt, wanted func(*endpoint) bool) Found {
	const mostSegments = 2
	all := segments(a.path)
	for dropped := 0; dropped <= mostSegments && (dropped == 0 || dropped < len(all)); dropped++ {
		a.path = "/" + strings.Join(all[dropped:], "/")
		if ids := r.resolve(a, wanted); ids != nil {
			return Found{IDs: ids, Prefix: strings.Join(all[:dropped], "/")}
		}
	}
	return Found{}
}

// resolve asks all servers if those that the attempt names have no routes, as a gateway has none.
func (r *Routes) resolve(a attempt, wanted func(*endpoint) bool) (ids []string) {
	for _, h := range r.router.resolve(a) {
		for _, e := range h.endpoints {
			if (wanted == nil || wanted(e)) && !slices.Contains(ids, e.id) {
				ids = append(ids, e.id)
			}
		}
	}
	serves := func(app *application) bool { return r.router.routes[app] != nil }
	if ids == nil && a.servers != nil && !slices.ContainsFunc(a.servers, serves) {
		a.servers = nil
		return r.resolve(a, wanted)
	}
	return ids
}

// Operation returns the endpoints that clients ask for by this name.
func (r *Routes) Operation(protocol, name string) (ids []string) {
	for _, e := range r.operations[protocol+" "+name] {
		ids = append(ids, e.id)
	}
	return ids
}

// Screens returns those that show at a path.
func (r *Routes) Screens(at string) (ids []string) {
	for _, e := range (attempt{}).find(&r.screens, segments(cleanPath(at))).endpoints {
		ids = append(ids, e.id)
	}
	return ids
}

// routeParameter matches {id}, {id:[0-9]+}, :id, [id] and <id>, and captures the name.
var routeParameter = regexp.MustCompile(`\{(\w+)(?::(?:[^{}]|\{[^{}]*\})*)?\}|:([A-Za-z_]\w*)|\[(\w+)\]|<(\w+)>`)

// valueSegment matches a number, an address, escaped text or a generated key, of which no pattern is made.
var valueSegment = regexp.MustCompile(`/\d+(/|$)|[^/]@|%|\d{4}|[0-9a-fA-F]{16}|(\d+[A-Za-z_-]+){3}`)

// wholeRoute respells a server's pattern. It returns nothing for one that says less than the path does: that of a
// servlet, of a router's mount point or of a wildcard. Nor does it for a path that is given as the pattern.
func wholeRoute(route, requested string) string {
	route = routeParameter.ReplaceAllString(route, "{$1$2$3$4}")
	if route == "" || strings.ContainsAny(route, "*+?()[]^$") || valueSegment.MatchString(route) {
		return ""
	}
	route = cleanPath(route)
	if requested != "" && len(segments(route)) != len(segments(path.Clean(requested))) {
		return ""
	}
	return route
}

// endsInShape reports whether a route has its parameters where the endpoint has them, a context path aside.
func endsInShape(route []string, e *endpoint) bool {
	if slices.ContainsFunc(e.rules, func(r *rule) bool { return r.Subtree }) {
		return true
	}
	if rest := slices.IndexFunc(e.pattern, isRest); rest >= 0 {
		// The route has no wildcard, so it is another's unless it stops where this one starts.
		return len(route) == rest || rest > 0 && len(route) > rest && route[len(route)-1] == e.pattern[rest-1]
	}
	extra := len(route) - len(e.pattern)
	return extra >= 0 && slices.EqualFunc(route[extra:], e.pattern, func(served, declared string) bool {
		isParameter := strings.ContainsAny(declared, "{*")
		return fact.HasHole(declared) || strings.Contains(served, "{") == isParameter
	})
}
