package data

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools/target"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

type route struct {
	endpoint graph.Ref
	app      string
	segments []string
}

// endpointGroups groups endpoints by the path that those of one file share,
// which is a controller's or router's own. A file whose endpoints share nothing
// but a prefix like /api/v1 is split by the segment after it.
func endpointGroups(g *graph.Graph) map[string][]graph.Ref {
	byFile := map[graph.Ref][]route{}
	apps := map[string]bool{}
	for n := range g.OfKind(graph.KindEndpoint) {
		node := g.Node(n)
		_, path := target.SplitRoute(node.Name)
		if !strings.HasPrefix(path, "/") { // an operation has no path, so its file stands for its resource
			path = strings.TrimSuffix(node.File, filepath.Ext(node.File))
		}
		segments := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
		byFile[g.FileOf(n)] = append(byFile[g.FileOf(n)], route{n, node.App, segments})
		apps[node.App] = true
	}
	groups := map[string][]graph.Ref{}
	for _, routes := range byFile {
		shared := sharedSegments(routes)
		for _, r := range routes {
			name := groupPath(r.segments, shared)
			if len(apps) > 1 {
				name = fact.Qualify(name, r.app)
			}
			groups[name] = append(groups[name], r.endpoint)
		}
	}
	for _, endpoints := range groups {
		slices.Sort(endpoints)
	}
	return groups
}

func sharedSegments(routes []route) int {
	first := routes[0].segments
	shared := len(first)
	for _, r := range routes {
		same := 0
		for same < min(shared, len(r.segments)) && r.segments[same] == first[same] {
			same++
		}
		shared = same
	}
	return shared
}

func groupPath(segments []string, shared int) string {
	for shared > 0 && !telling(segments[shared-1]) {
		shared--
	}
	if shared == 0 {
		shared = slices.IndexFunc(segments, telling) + 1
	}
	return "/" + strings.Join(segments[:shared], "/")
}

// telling reports whether a segment names a resource: it is no parameter, "api" or version.
func telling(segment string) bool {
	version := len(segment) > 1 && segment[0] == 'v' && strings.Trim(segment[1:], "0123456789.") == ""
	return !version && segment != "api" && !strings.ContainsAny(segment, "{*")
}
