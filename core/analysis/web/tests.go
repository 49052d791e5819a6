package web

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// addTestRequests links tests to the endpoints that they call by URL. Tests also ask for what must not be there, so
// one that matches nothing leaves no gap. They are routed apart from clients, whose prefixes they must not sway.
func addTestRequests(out *output, tests []*fact.Shard, r *router, clients []Client) {
	var callers []caller
	calls := map[caller][]*call{}
	for _, s := range tests {
		app := cmp.Or(r.apps.of(s), &application{})
		for i := range s.Requests {
			request := &s.Requests[i]
			if request.Operation != "" {
				continue
			}
			to := parseAddress(request.URL)
			key := caller{app, request.Client, cmp.Or(request.Service, to.host), to.port}
			if calls[key] == nil {
				callers = append(callers, key)
			}
			c := r.callsOf(s, app, request, to, nil)[0]
			r.preferOwnServer(c, app)
			calls[key] = append(calls[key], c)
		}
	}
	unreported := &output{parts: map[string]*graph.Part{}}
	for _, key := range callers {
		r.route(unreported, key, calls[key], clients)
		for _, c := range slices.DeleteFunc(calls[key], func(c *call) bool { return len(c.hits) == 0 }) {
			r.write(out, key, c)
		}
	}
}

// preferOwnServer sends a test's request to the application that it tests, which it enters below any context path.
func (r *router) preferOwnServer(c *call, app *application) {
	own := c.attempt
	own.servers, own.open = app.hosts(), true
	if len(c.attempt.servers) == 0 && own.local() && !own.unknown() && len(r.resolve(own)) > 0 {
		c.attempt = own
	}
}
