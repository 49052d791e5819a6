package web

import (
	"fmt"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// withoutUnmatchedSpellings drops the unmatched spellings of a request that matched
// in another. Branches that never run together make such URLs.
func withoutUnmatchedSpellings(calls []*call) []*call {
	type site struct {
		from           string
		line, position int
	}
	matched := map[site]bool{}
	for _, c := range calls {
		if len(c.hits) > 0 && c.limit > graph.Heuristic {
			matched[site{c.from, c.Line, c.Position}] = true
		}
	}
	return slices.DeleteFunc(calls, func(c *call) bool {
		return len(c.hits) == 0 && c.Grade == fact.SoundSet && !c.attempt.unknown() &&
			matched[site{c.from, c.Line, c.Position}]
	})
}

// targets returns the endpoints hit, each once: applications may share a library's.
func (c *call) targets() []*endpoint {
	var targets []*endpoint
	for _, h := range c.hits {
		for _, e := range h.endpoints {
			if !slices.Contains(targets, e) {
				targets = append(targets, e)
			}
		}
	}
	return targets
}

func (r *router) write(out *output, key caller, c *call) {
	targets := c.targets()
	grade := min(c.limit, oneOf(len(targets)))
	for _, h := range c.hits {
		grade = min(grade, h.grade)
	}
	if c.Method == "" || c.attempt.open && len(c.attempt.servers) == 0 {
		grade = min(grade, graph.SoundSet)
	}
	for _, e := range targets {
		out.link(c.file, graph.Link{
			From: c.from, To: e.id, Type: graph.Requests, Grade: grade, Flags: graph.AtPosition(c.Position),
			File: c.file, Line: c.Line, Rule: c.hits[0].rule,
		})
	}
	if len(targets) == 0 {
		reason, remedy := r.explain(c)
		if len(r.unread) > 0 && !c.foreign() && !c.attempt.unknown() {
			remedy = unreadRemedy(r.unread)
		}
		out.gap(graph.Gap{
			Kind: fact.GapRequest, From: c.from, App: key.app.Name, File: c.file, Line: c.Line,
			Name: strings.TrimSpace(c.Method + " " + c.URL), Reason: reason, Remedy: remedy,
		})
	}
}

func isUnreadServer(gap fact.Gap) bool { return gap.Server }

// unreadServers names the libraries that serve requests and that no lane reads.
func unreadServers(shards []*fact.Shard) (names []string) {
	for _, s := range shards {
		for _, gap := range s.Gaps {
			if isUnreadServer(gap) {
				names = append(names, gap.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// unreadRemedy replaces the advice to add a back end, which is in the project already.
func unreadRemedy(servers []string) string {
	return "look among the routes of " + strings.Join(servers, ", ") + ", which Cascade does not read"
}

// FileRemedy is the advice for a request for a file that no endpoint serves.
const FileRemedy = "if that is no static file, add the service that answers with --extra-root"

// fileExtensions end the paths of what is mostly served from a folder, by no endpoint.
var fileExtensions = strings.Fields(".json .geojson .md .mdx .txt .svg .png .jpg .wasm .css .js .woff2 .ttf")

// explain says why a call matched nothing.
func (r *router) explain(c *call) (reason, remedy string) {
	a := c.attempt
	switch {
	case a.unknown():
		return "its URL is only known at run time", "read the call to see where it goes"
	case c.foreign():
		return a.host + " is outside the project", `if it is not, name it under "clients" in the profile`
	case strings.HasSuffix(a.path, hole) && !strings.HasSuffix(a.path, "/"+hole):
		return "the end of its path is only known at run time", ""
	case c.Method == http.MethodGet && slices.Contains(fileExtensions, path.Ext(a.path)):
		return "it asks for a file", FileRemedy
	case len(r.endpoints) == 0:
		return "the project has no endpoints", "add the back end with --extra-root"
	case c.Service != "" && len(r.apps.called(c.Service)) == 0:
		return "no application is called " + c.Service, "add that service with --extra-root"
	}
	a.ending = anyEnding
	if hits := r.resolve(a); len(hits) > 0 {
		return "it differs from " + hits[0].endpoints[0].path + " in the trailing slash, which that server minds", ""
	}
	a.method = ""
	if hits := r.resolve(a); len(hits) > 0 {
		other := slices.MinFunc(hits[0].endpoints, func(x, y *endpoint) int {
			return strings.Count(x.path, "{") - strings.Count(y.path, "{")
		})
		return fmt.Sprintf("%s takes %s, not %s", other.path, other.method, c.Method), ""
	}
	return "no endpoint has the path " + strings.ReplaceAll(a.path, hole, "{}"), ""
}

// checkClients tells the user of profile rules that name nothing, since they change nothing.
func (r *router) checkClients(out *output, clients []Client, callers []caller) {
	for _, client := range clients {
		if !slices.ContainsFunc(callers, func(c caller) bool { return slices.Contains(c.names(), client.Name) }) {
			var known []string
			for _, c := range callers {
				known = append(known, c.app.Name, c.String())
			}
			known = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(known))), func(name string) bool { return name == "" })
			out.notes = append(out.notes, fmt.Sprintf("the profile's client %q sends no requests; these do: %s", client.Name, strings.Join(known, ", ")))
		}
		if client.Application != "" && len(r.apps.called(client.Application)) == 0 {
			out.notes = append(out.notes, fmt.Sprintf("the profile's client %q names the application %q, which is not in the project", client.Name, client.Application))
		}
	}
}
