package web

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A call is one request with where it goes.
type call struct {
	*fact.Request
	from, file string
	attempt    attempt
	hits       []hit
	// limit is the best grade that its edges can have.
	limit graph.Grade
}

// A caller is a client instance with one base address: its requests go the same way.
type caller struct {
	app          *application
	client, host string
	port         int
}

// names returns what a profile may call it, the most specific first.
func (c caller) names() []string { return []string{c.client, c.host, c.app.Name} }

func (c caller) String() string { return cmp.Or(c.client, c.host, c.app.Name, "the project") }

// addRequests writes a requests edge, or a gap, for every request.
func addRequests(out *output, shards []*fact.Shard, r *router, shown pages, clients []Client) {
	var callers []caller
	calls := map[caller][]*call{}
	for _, s := range shards {
		if len(s.Requests) == 0 {
			continue
		}
		app := r.apps.of(s)
		for i := range s.Requests {
			request := &s.Requests[i]
			if request.Operation != "" {
				continue
			}
			to := parseAddress(request.URL)
			if to.open && hasPublicSpelling(s.Requests, i, to) {
				continue
			}
			if to.relative && to.path == "/" {
				to.path += hole // it is the address of whichever page sends it
			}
			key := caller{app, request.Client, cmp.Or(request.Service, to.host), to.port}
			if calls[key] == nil {
				callers = append(callers, key)
			}
			calls[key] = append(calls[key], r.callsOf(s, app, request, to, shown[s.File])...)
		}
	}
	r.checkClients(out, clients, callers)
	for _, key := range callers {
		r.route(out, key, calls[key], clients)
	}
	doubtOtherBases(out, shards, callers, calls)
	for _, key := range callers {
		for _, c := range withoutUnmatchedSpellings(calls[key]) {
			r.write(out, key, c)
		}
	}
}

// hasPublicSpelling recognises a host that is a setting with a public one for its default, as in
// `${custom || "https://git.example.com"}/oauth/token`. The default says whose server that is.
func hasPublicSpelling(requests []fact.Request, at int, to address) bool {
	own := &requests[at]
	return own.Grade == fact.SoundSet && slices.ContainsFunc(requests, func(other fact.Request) bool {
		if other.Line != own.Line || other.Position != own.Position || other.From != own.From {
			return false
		}
		spelled := parseAddress(other.URL)
		return !spelled.local() && spelled.path == to.path
	})
}

// callsOf makes one call of a request, unless it is relative to a page: then
// each address that shows the page makes its own.
func (r *router) callsOf(s *fact.Shard, app *application, request *fact.Request, to address, visits []visit) []*call {
	grade := graph.GradeOf(request.Grade)
	if !to.relative || len(visits) == 0 {
		a := r.start(app, request, to)
		if len(a.servers) == 0 && to.host == "" && len(visits) > 0 {
			a.servers = visits[0].endpoint.hosts
		}
		return []*call{{Request: request, from: request.From, file: s.File, attempt: a, limit: grade}}
	}
	var calls []*call
	for _, v := range visits {
		target := v.endpoint.path
		if reference, _, _ := strings.Cut(markHoles(request.URL), "?"); reference != "" {
			target = path.Join(path.Dir(target), reference)
		}
		a := attempt{method: request.Method, servers: v.endpoint.hosts, rule: "page-relative"}
		a.address = address{path: markHoles(target), relative: true}
		calls = append(calls, &call{Request: request, from: v.screen.node.ID, file: s.File, attempt: a, limit: grade})
	}
	return calls
}

// route finds the hits of one caller's calls.
func (r *router) route(out *output, key caller, calls []*call, clients []Client) {
	stated, overridden := clientFor(key, clients)
	for _, c := range calls {
		if overridden {
			c.attempt = r.stated(stated, c)
		}
		if !c.attempt.unknown() {
			c.hits = r.resolve(c.attempt)
		}
	}
	if !overridden {
		r.inferPrefix(out, key, calls)
		doubtForeignHosts(calls)
	}
	preferUsualServer(calls)
	for _, c := range calls {
		if len(c.hits) == 0 && !c.attempt.unknown() && !c.foreign() {
			r.guess(c)
		}
	}
}

// clientFor prefers a rule for the client instance to one for its whole application.
func clientFor(key caller, clients []Client) (Client, bool) {
	for _, name := range key.names() {
		if i := slices.IndexFunc(clients, func(c Client) bool { return c.Name == name }); i >= 0 && name != "" {
			return clients[i], true
		}
	}
	return Client{}, false
}

func (r *router) stated(client Client, c *call) attempt {
	a := attempt{method: c.Method, servers: r.apps.called(client.Application), rule: "profile"}
	a.address = address{path: parseAddress(c.URL).path, relative: true}
	return shift{cleanPath(client.Strip), client.Prefix}.apply(a)
}

// distinct returns one attempt for each method and path that is known, and how many of them matched.
func distinct(calls []*call) (attempts []attempt, matched int) {
	seen := map[[2]string]bool{}
	for _, c := range calls {
		if key := [2]string{c.Method, c.attempt.path}; !seen[key] && !c.attempt.unknown() {
			seen[key] = true
			attempts = append(attempts, c.attempt)
			matched += min(len(c.hits), 1)
		}
	}
	return attempts, matched
}

func (r *router) inferPrefix(out *output, key caller, calls []*call) {
	// Any API has paths that end like some of ours, so a shift says nothing about a host that is not ours.
	calls = slices.DeleteFunc(slices.Clone(calls), (*call).foreign)
	attempts, matched := distinct(calls)
	if matched*2 >= len(attempts) {
		return
	}
	best, votes := r.infer(attempts)
	grade := evidence(votes, len(attempts))
	if votes <= matched || grade == graph.Ungraded || best == (shift{}) {
		return
	}
	if grade == graph.Heuristic && key.port != 0 && len(calls[0].attempt.servers) == 0 {
		return // a port that is none of ours needs more than a guess
	}
	for _, c := range calls {
		a := best.apply(c.attempt)
		a.rule, a.servers = InferredRule, nil
		if hits := r.resolve(a); !a.unknown() && (len(hits) > 0 || len(c.hits) == 0) {
			c.attempt, c.hits, c.limit = a, hits, min(c.limit, grade)
		}
	}
	reason := fmt.Sprintf("inferred: %d of %d requests of %s match %s", votes, len(attempts), key, best)
	if grade == graph.Heuristic {
		reason += "; that is too few to be sure, so they are followed in heuristic mode only"
	}
	out.notes = append(out.notes, reason)
	out.gap(graph.Gap{
		Kind: GapInferredPrefix, App: key.app.Name, Name: key.String(), Reason: reason,
		Remedy: fmt.Sprintf(`to confirm or correct it, add {"name": %q, "strip": %q, "prefix": %q} to "clients" in the profile`, key.String(), best.strip, best.prefix),
	})
}

// foreign reports whether the call names a public host that no application answers to.
func (c *call) foreign() bool { return !c.attempt.local() && len(c.attempt.servers) == 0 }

// doubtForeignHosts keeps the matches of a public host only when nearly all of
// its requests match, which makes it a deployment of this project.
func doubtForeignHosts(calls []*call) {
	foreign := slices.DeleteFunc(slices.Clone(calls), func(c *call) bool { return !c.foreign() })
	attempts, matched := distinct(foreign)
	grade := evidence(matched, len(attempts))
	if matched < minEvidence {
		grade = graph.Ungraded // many servers have paths such as /oauth/token and /oauth/revoke
	}
	for _, c := range foreign {
		if c.limit = min(c.limit, grade); grade == graph.Ungraded {
			c.hits = nil
		}
	}
}

// preferUsualServer settles a path that several applications serve in favour of
// the one that serves most of this caller's requests.
func preferUsualServer(calls []*call) {
	served := map[*application]int{}
	for _, c := range calls {
		for _, h := range c.hits {
			served[h.app]++
		}
	}
	for _, c := range calls {
		most, before := 0, len(c.targets())
		for _, h := range c.hits {
			most = max(most, served[h.app])
		}
		c.hits = slices.DeleteFunc(c.hits, func(h hit) bool { return served[h.app] < most })
		if len(c.targets()) < before {
			c.limit = min(c.limit, graph.SoundSet)
		}
	}
}

// guess looks for endpoints that the call might reach: in applications that its
// address does not name, or with unknown segments standing for literal ones.
func (r *router) guess(c *call) {
	a := c.attempt
	a.servers = nil
	if c.hits = r.resolve(a); len(c.hits) == 0 && strings.Contains(a.path, hole) {
		a.guess, a.servers = true, c.attempt.servers
		c.hits = r.resolve(a)
	}
	c.limit = graph.Heuristic
}
