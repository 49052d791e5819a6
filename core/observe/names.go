package observe

import (
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/observe/capture"
)

// A nameIndex finds nodes by the names that spans give them.
type nameIndex struct {
	graph *graph.Graph
	// Entries are found by their handler, their topic or their remote method.
	byHandler, byTopic, byMethod map[string][]graph.Ref
	arounds, resolversOfField    map[string][]graph.Ref
	allArounds                   []graph.Ref
}

func newNameIndex(g *graph.Graph) *nameIndex {
	x := &nameIndex{
		graph: g, byHandler: map[string][]graph.Ref{}, byTopic: map[string][]graph.Ref{},
		byMethod: map[string][]graph.Ref{}, arounds: map[string][]graph.Ref{}, resolversOfField: map[string][]graph.Ref{},
	}
	add := func(index map[string][]graph.Ref, name string, n graph.Ref) {
		if name != "" && !slices.Contains(index[name], n) {
			index[name] = append(index[name], n)
		}
	}
	for entry := range g.OfKind(graph.KindEntry) {
		for topic := range strings.SplitSeq(g.Name(entry), ", ") {
			add(x.byTopic, topic, entry)
		}
		if strings.HasPrefix(g.ID(entry), grpcPrefix) {
			add(x.byMethod, methodKey(g.Name(entry)), entry)
		}
		for _, handler := range handlersOf(g, entry) {
			add(x.byHandler, x.functionName(handler), entry)
		}
	}
	for n := range g.WithPrefix(graphQLPrefix) {
		add(x.resolversOfField, strings.TrimPrefix(path.Ext(g.Name(n)), "."), n)
	}
	for _, e := range g.Edges() {
		if e.Type == graph.Around && !g.IsShared(e.To) {
			add(x.arounds, x.functionName(e.To), g.Original(e.To))
			x.allArounds = append(x.allArounds, g.Original(e.To))
		}
	}
	x.allArounds = sorted(x.allArounds)
	return x
}

const (
	graphQLPrefix = "endpoint:GRAPHQL "
	grpcPrefix    = "entry:grpc "
)

// methodKey is the same for a remote method and for the function that is generated from it.
func methodKey(name string) string {
	return strings.ToLower(strings.ReplaceAll(shortName(name), "_", ""))
}

func handlersOf(g *graph.Graph, entry graph.Ref) (handlers []graph.Ref) {
	for _, e := range g.Out(entry) {
		if e.Type == graph.HandledBy {
			handlers = append(handlers, g.Original(e.To))
		}
	}
	return handlers
}

// functionName gives a function's name after that of its class, which is all that the languages have in common.
func (x *nameIndex) functionName(n graph.Ref) string {
	if parent := x.graph.Parent(n); parent != graph.None && x.graph.Kind(parent) == graph.KindSymbol {
		return x.graph.Name(parent) + "." + x.graph.Name(n)
	}
	return x.graph.Name(n)
}

// shortName does to a span's name for a function what functionName does to a node's.
func shortName(function string) string {
	owner, name := path.Split(strings.ReplaceAll(function, ".", "/"))
	if owner == "" {
		return name
	}
	owner, _, _ = strings.Cut(path.Base(owner), "$$") // a proxy's class
	return owner[strings.LastIndexByte(owner, '$')+1:] + "." + name
}

func (x *nameIndex) entries(span *capture.Span) []graph.Ref {
	if span.RemoteMethod != "" {
		return x.byMethod[methodKey(span.RemoteMethod)]
	}
	if found := x.byHandler[shortName(span.Function)]; found != nil || span.Role != capture.Consumes {
		return found
	}
	return x.byTopic[span.Destination]
}

func (x *nameIndex) around(function string) (graph.Ref, bool) {
	if found := x.arounds[shortName(function)]; len(found) == 1 {
		return found[0], true
	}
	return graph.None, false
}

// resolvers returns the GraphQL endpoints that a span may have run.
func (x *nameIndex) resolvers(span *capture.Span) (found []graph.Ref) {
	isAtRoot := !strings.ContainsAny(strings.TrimPrefix(span.FieldPath, "/"), "./")
	for _, n := range x.resolversOfField[span.Field] {
		owner, _, _ := strings.Cut(strings.TrimPrefix(x.graph.ID(n), graphQLPrefix), ".")
		isRoot := owner == "Query" || owner == "Mutation" || owner == "Subscription"
		if owner == span.Owner || span.Owner == "" && (span.FieldPath == "" || isRoot == isAtRoot) {
			found = append(found, n)
		}
	}
	return found
}

func sorted(nodes []graph.Ref) []graph.Ref {
	slices.Sort(nodes)
	return slices.Compact(nodes)
}
