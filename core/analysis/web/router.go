package web

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// maxHops bounds a chain of proxies, which may loop.
const maxHops = 4

// A router follows a request through proxies and context paths to endpoints.
type router struct {
	apps      *applications
	endpoints []*endpoint
	routes    map[*application]*trie
	directory *directory
	// tails indexes the endpoints without their first segments, for inference.
	tails []*trie
}

func newRouter(apps *applications, endpoints []*endpoint) *router {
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

// A journey is a request on its way.
type journey struct {
	search
	address
	// servers are the applications that it is known to go to; empty when any may serve it.
	servers []*application
	rule    string
	hops    int
}

// A hit is where a journey ends in one application.
type hit struct {
	match
	app  *application
	rule string
}

// depart starts a request's journey from the application that sends it.
func (r *router) depart(from *application, request *fact.Request, to address) journey {
	j := journey{search: search{method: request.Method}, address: to, rule: "path"}
	if named := r.apps.called(request.Service); len(named) > 0 {
		// Code that names a service leaves the context path to its configuration.
		j.servers, j.rule, j.open = named, "service-name", true
		return j
	}
	if to.host == "" && to.port == 0 {
		if forwarded, ok := r.forward(from, j); ok {
			return forwarded
		}
	}
	j.servers = r.serversAt(to)
	return j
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
func (r *router) forward(app *application, j journey) (journey, bool) {
	var best *fact.Proxy
	for i := range app.Proxies {
		proxy := &app.Proxies[i]
		if strings.HasPrefix(j.path+"/", proxy.Prefix) && (best == nil || len(proxy.Prefix) > len(best.Prefix)) {
			best = proxy
		}
	}
	if best == nil || j.hops == maxHops {
		return j, false
	}
	target := parseAddress(best.Target)
	if target.unknown() {
		target.path = ""
	}
	target.path = cleanPath(target.path + "/" + best.Replacement + (j.path + "/")[len(best.Prefix):])
	return journey{search: j.search, address: target, servers: r.serversAt(target), rule: "proxy", hops: j.hops + 1}, true
}

// arrive returns the journey's best match in each application that may serve it.
func (r *router) arrive(j journey) []hit {
	servers := j.servers
	if len(servers) == 0 {
		servers = r.directory.candidates(j)
	}
	var hits []hit
	for _, app := range servers {
		m := r.serve(app, j)
		// A route of parameters alone would take every stray request.
		if m.found() && (m.literals > 0 || j.path == "/" || j.rule == "service-name") {
			hits = append(hits, hit{m, app, j.rule})
		} else if next, ok := r.forward(app, j); ok && (len(j.servers) > 0 || len(next.servers) > 0) {
			hits = append(hits, r.arrive(next)...)
		}
	}
	return bestHits(hits)
}

// serve matches a journey inside one application, under each of its context paths.
func (r *router) serve(app *application, j journey) match {
	routes := r.routes[app]
	if routes == nil {
		return match{}
	}
	for _, context := range app.ContextPaths {
		if inner, ok := cutFolder(j.path, context); ok && context != "" {
			if m := j.find(routes, segments(inner)); m.found() {
				return m
			}
		}
	}
	m := j.find(routes, segments(j.path))
	if len(app.ContextPaths) > 0 && !slices.Contains(app.ContextPaths, "") && !j.open && !j.relative {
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
