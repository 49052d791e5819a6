package web

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// maxHops bounds a chain of proxies, which may loop. A request that needs more is reported as unmatched.
const maxHops = 4

// A router follows a request through proxies and context paths to endpoints.
type router struct {
	apps      *applications
	endpoints []*endpoint
	routes    map[*application]*trie
	directory *directory
	// tails indexes the endpoints without their first segments, for inference.
	tails []*trie
	// unread names the server libraries whose endpoints no lane has listed.
	unread []string
}

func newRouter(apps *applications, endpoints []*endpoint) *router {
	endpoints = slices.DeleteFunc(slices.Clone(endpoints), func(e *endpoint) bool { return e.named })
	r := &router{apps: apps, endpoints: endpoints, routes: map[*application]*trie{}, directory: newDirectory(apps.servers, endpoints)}
	for _, e := range endpoints {
		for _, host := range e.hosts {
			if r.routes[host] == nil {
				r.routes[host] = &trie{}
			}
			r.routes[host].insert(segments(e.path), e)
		}
	}
	return r
}

// An attempt is a request as far as it has been routed: proxies and inferred prefixes make new ones.
type attempt struct {
	method string
	address
	// guess lets an unknown segment stand for a literal one.
	guess bool
	// servers are the applications that it is known to go to; empty when any may serve it.
	servers []*application
	rule    string
	hops    int
}

// A hit is what an attempt matches in one application.
type hit struct {
	match
	app  *application
	rule string
}

// start makes the first attempt for a request, from the application that sends it.
func (r *router) start(from *application, request *fact.Request, to address) attempt {
	a := attempt{method: request.Method, address: to, rule: "path"}
	if named := r.apps.called(request.Service); len(named) > 0 {
		// Code that names a service leaves the context path to its configuration.
		a.servers, a.rule, a.open = named, "service-name", true
		return a
	}
	if to.host == "" && to.port == 0 {
		if forwarded, ok := r.forward(from, a); ok {
			return forwarded
		}
	}
	a.servers = r.serversAt(to)
	return a
}

func (r *router) serversAt(a address) []*application {
	// A cluster's DNS puts the service's name first.
	name := a.host
	if strings.Contains(name, ".svc") {
		name, _, _ = strings.Cut(name, ".")
	}
	if named := r.apps.called(name); len(named) > 0 || a.port == 0 || !a.local() {
		return named
	}
	return r.apps.listening(a.port)
}

// forward applies the application's proxy rule with the longest fitting prefix.
func (r *router) forward(app *application, a attempt) (attempt, bool) {
	var best *fact.Proxy
	for i := range app.Proxies {
		proxy := &app.Proxies[i]
		if strings.HasPrefix(a.path+"/", proxy.Prefix) && (best == nil || len(proxy.Prefix) > len(best.Prefix)) {
			best = proxy
		}
	}
	if best == nil || a.hops == maxHops {
		return a, false
	}
	target := parseAddress(best.Target)
	if target.unknown() {
		target.path = ""
	}
	target.path = cleanPath(target.path + "/" + best.Replacement + (a.path + "/")[len(best.Prefix):])
	target.ending = a.ending
	a.address, a.servers, a.rule, a.hops = target, r.serversAt(target), "proxy", a.hops+1
	return a, true
}

// resolve returns the attempt's best match in each application that may serve it.
func (r *router) resolve(a attempt) []hit {
	servers := a.servers
	if len(servers) == 0 {
		servers = r.directory.candidates(a)
	}
	var hits []hit
	for _, app := range servers {
		m := r.serve(app, a)
		// A route of parameters alone would take every stray request.
		if m.found() && (m.literals > 0 || a.path == "/" || a.rule == "service-name") {
			hits = append(hits, hit{m, app, a.rule})
		} else if next, ok := r.forward(app, a); ok && (len(a.servers) > 0 || len(next.servers) > 0) {
			hits = append(hits, r.resolve(next)...)
		}
	}
	return bestHits(hits)
}

// serve matches an attempt inside one application, under each of its context paths.
func (r *router) serve(app *application, a attempt) match {
	routes := r.routes[app]
	if routes == nil {
		return match{}
	}
	for _, context := range app.ContextPaths {
		if inner, ok := cutFolder(a.path, context); ok && context != "" {
			if m := a.find(routes, segments(inner)); m.found() {
				return m
			}
		}
	}
	m := a.find(routes, segments(a.path))
	if len(app.ContextPaths) > 0 && !slices.Contains(app.ContextPaths, "") && !a.open && !a.relative {
		// The deployment must supply the context path that the URL lacks.
		m.grade = min(m.grade, graph.SoundSet)
	}
	return m
}

// bestHits drops the applications whose routes spell out less of the path than another's.
func bestHits(hits []hit) []hit {
	most := 0
	for _, h := range hits {
		most = max(most, h.literals)
	}
	return slices.DeleteFunc(hits, func(h hit) bool { return h.literals < most })
}
