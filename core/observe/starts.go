package observe

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/analysis/web"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/observe/capture"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A start is what the spans that begin a run of the same work have in common.
type start struct {
	service string
	// sources are the endpoints or entries that fit. Only one of them ran, unless isBatch is set.
	sources []graph.Ref
	isBatch bool
	// prefix is what had to be taken off the path for them to fit.
	prefix string
	// route is the method and the server's own pattern, if it gave one and that is not the sources' own.
	route string
}

// A startTable numbers the starts.
type startTable struct {
	all       []start
	positions map[string]int32
	// patterns counts those that only their route tells apart.
	patterns int
}

// unknownRoutes bounds the routes that the graph lacks. A server that gives paths for patterns has no end of them.
var unknownRoutes = fact.Cap{Most: 1000, Of: "routes that the graph lacks"}

func (t *startTable) add(s start) int32 {
	if t.positions == nil {
		t.positions = map[string]int32{}
	}
	if _, isKnown := t.positions[fmt.Sprint(s)]; !isKnown && (s.sources == nil || s.prefix != "") {
		if t.patterns++; t.patterns > unknownRoutes.Most {
			s = start{}
		}
	}
	key := fmt.Sprint(s)
	position, isKnown := t.positions[key]
	if !isKnown {
		position = int32(len(t.all))
		t.positions[key], t.all = position, append(t.all, s)
	}
	return position
}

func (s *Session) startOf(span *capture.Span) (found start, isStart bool) {
	isRoot := span.Parent == [8]byte{}
	switch {
	case span.Procedure != "" && span.Role != capture.Sends:
		found.sources = s.nodes(s.routes.Operation(trpc, span.Procedure))
	case span.Field != "":
		found.sources = s.names.resolvers(span)
	case span.Role == capture.Serves:
		found = s.requestStart(span)
	case span.Role == capture.Consumes || isRoot:
		found.sources = s.names.entries(span)
	}
	found.service = span.Service
	return found, found.sources != nil || span.Role == capture.Serves || span.Role == capture.Consumes
}

const trpc = "TRPC"

func (s *Session) requestStart(span *capture.Span) start {
	if span.Method == "" && span.Route == "" && span.Path == "" {
		return start{sources: s.names.entries(span)}
	}
	if procedures := s.procedures(span.Path); procedures != nil {
		return start{sources: procedures, isBatch: true}
	}
	found := s.routes.Serving(web.Served{
		Service: span.Service, Method: span.Method, Route: span.Route, Path: span.Path, Port: span.Port,
	})
	served := start{sources: s.nodes(found.IDs), prefix: found.Prefix}
	if found.Route != "" && span.Method != "" && (served.sources == nil || served.prefix != "") {
		served.route = span.Method + " " + found.Route
	}
	return served
}

// procedures returns those that a tRPC client names at the end of a path, with commas between.
func (s *Session) procedures(requested string) (found []graph.Ref) {
	folder, names := path.Split(strings.ReplaceAll(requested, "%2C", ","))
	if !strings.ContainsAny(names, ".,") && !strings.Contains(strings.ToUpper(folder), trpc) {
		return nil
	}
	for name := range strings.SplitSeq(names, ",") {
		found = append(found, s.nodes(s.routes.Operation(trpc, name))...)
	}
	return sorted(found)
}

// settled returns the starts without the sources that are not believed. isNamed knows the project's own services.
func (t *startTable) settled(isNamed func(service string) bool) []start {
	all := t.withoutOddPrefixes()
	// A trace may pass through services of other projects, which have a few routes by the same names. Such a service
	// has as many that the graph lacks, beside one that has fewer.
	surplus := map[string]int{}
	for _, s := range all {
		if s.sources != nil {
			surplus[s.service]++
		} else if s.route != "" {
			surplus[s.service]--
		}
	}
	hasOwn := slices.ContainsFunc(all, func(s start) bool { return surplus[s.service] > 0 })
	for i, s := range all {
		if hasOwn && surplus[s.service] <= 0 && !isNamed(s.service) {
			all[i].sources = nil
		}
	}
	return all
}

// withoutOddPrefixes goes by this: a deployment puts its prefix before all of a service's routes, so that prefix fits
// several, and more than fit without it.
func (t *startTable) withoutOddPrefixes() []start {
	fitting := map[[2]string]int{}
	for _, s := range t.all {
		if s.sources != nil {
			fitting[[2]string{s.service, s.prefix}]++
		}
	}
	all := make([]start, len(t.all))
	for i, s := range t.all {
		if s.prefix != "" && fitting[[2]string{s.service, s.prefix}] <= max(1, fitting[[2]string{s.service, ""}]) {
			s.sources = nil
		}
		all[i] = s
	}
	return all
}
