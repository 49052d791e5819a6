package walk

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Members returns n and what it stands for as a target: all that a file
// declares, or all that lies in a class. A function stands for itself.
func Members(g *graph.Graph, n graph.Ref) []graph.Ref {
	if g.Kind(n) == graph.KindFile {
		return append([]graph.Ref{n}, InFile(g, n)...)
	}
	members := []graph.Ref{n}
	if g.Kind(n) != graph.KindSymbol || Callable(g, n) {
		return members
	}
	seen := map[graph.Ref]bool{n: true}
	for i := 0; i < len(members); i++ {
		for _, e := range g.StoredOut(members[i]) {
			if e.Type == graph.Contains && !seen[e.To] {
				seen[e.To] = true
				members = append(members, e.To)
			}
		}
	}
	return members
}

// InFile returns the nodes that a file declares, without copies. Routes and
// statements hang from no declaration, so this looks at every node's file.
func InFile(g *graph.Graph, file graph.Ref) []graph.Ref {
	var nodes []graph.Ref
	for n := range graph.Ref(g.Len()) {
		if g.FileOf(n) == file && n != file && g.Original(n) == n && !g.IsShared(n) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// Callable reports whether n is a function of some sort.
func Callable(g *graph.Graph, n graph.Ref) bool {
	subkind := g.Node(n).Subkind
	return subkind == "method" || subkind == "function" || subkind == "constructor"
}

// Overrides returns what a call to a method may run instead: what its calls
// dispatch to, and the same member of each subtype, for a method that nobody calls.
func Overrides(g *graph.Graph, method graph.Ref) []graph.Ref {
	if g.Node(method).Subkind != "method" {
		return nil
	}
	overrides := slices.Concat(dispatched(g, method), Redeclared(g, method))
	slices.Sort(overrides)
	return slices.DeleteFunc(slices.Compact(overrides), func(n graph.Ref) bool {
		return n == method || g.Flags(n).Has(graph.Test) && !g.Flags(method).Has(graph.Test)
	})
}

// Dispatch returns the edge that stands for a method's being overridden.
func Dispatch(g *graph.Graph, method, override graph.Ref) graph.Edge {
	return graph.Edge{
		From: method, To: override, Type: graph.Dispatches, Grade: graph.SoundSet,
		File: g.FileOf(override), Line: int32(g.Node(override).Span.Line),
	}
}

func dispatched(g *graph.Graph, method graph.Ref) []graph.Ref {
	var targets []graph.Ref
	seen := map[graph.Ref]bool{}
	for call := range g.StoredIn(method) {
		if call.Type != graph.Calls {
			continue
		}
		beside := func(e graph.Edge) bool { return e.Line == call.Line && g.Name(e.To) == g.Name(method) }
		out := g.StoredOut(call.From)
		if slices.ContainsFunc(out, func(e graph.Edge) bool { return e.Type == graph.Calls && e.To != method && beside(e) }) {
			continue // two methods of one name on one line: the dispatches may be the other's
		}
		for _, e := range out {
			if e.Type != graph.Dispatches || e.Grade < graph.SoundSet || !beside(e) || seen[e.To] {
				continue
			}
			seen[e.To] = true
			for _, reached := range g.StepOver([]graph.Edge{e}, g.StoredOut) {
				targets = append(targets, g.Original(reached.To))
			}
		}
	}
	return targets
}

// Redeclared returns a method and those that override it.
func Redeclared(g *graph.Graph, method graph.Ref) []graph.Ref {
	owner := g.Parent(method)
	if owner == graph.None {
		return nil
	}
	var found []graph.Ref
	types, want := []graph.Ref{owner}, memberName(g, owner, method)
	for i := 0; i < len(types); i++ {
		for e := range g.In(types[i]) {
			if (e.Type == graph.Extends || e.Type == graph.Implements) && !slices.Contains(types, e.From) {
				types = append(types, e.From)
			}
		}
		for _, e := range g.Out(types[i]) {
			if e.Type == graph.Contains && memberName(g, types[i], e.To) == want {
				found = append(found, e.To)
			}
		}
	}
	return found
}

// memberName returns what a member's id adds to its owner's, which tells overloads apart.
func memberName(g *graph.Graph, owner, member graph.Ref) string {
	return fact.MemberSuffix(g.ID(owner), g.ID(member))
}

func (r *Reach) seed(n graph.Ref, way visit) {
	way.seed = true
	for _, same := range append([]graph.Ref{n}, r.Graph.Copies(n)...) {
		if r.visits[same] == nil && r.offer(same, way) {
			r.seeds = append(r.seeds, same)
		}
	}
}

// growSeeds follows the ungraded edges that make other nodes stand for the starts.
func (r *Reach) growSeeds() {
	g := r.Graph
	for i := 0; i < len(r.seeds); i++ {
		n := r.seeds[i]
		for _, e := range g.StoredOut(n) {
			if e.Type == graph.Maps {
				r.seedFrom(n, e.To, e)
			}
		}
		if r.up {
			r.seedUsers(n)
		} else if r.visits[n].before == graph.None {
			for _, override := range Overrides(g, n) {
				r.seedFrom(n, override, Dispatch(g, n, override))
			}
		}
	}
}

func (r *Reach) seedUsers(n graph.Ref) {
	g := r.Graph
	for e := range g.StoredIn(n) {
		if e.Type != graph.Uses {
			continue
		}
		r.seedFrom(n, e.From, e)
		if g.Node(e.From).Subkind != "class" {
			continue
		}
		// A constant in a class's own annotations, such as its route, bears on each member.
		for _, member := range Members(g, e.From)[1:] {
			r.seedFrom(e.From, member, graph.Edge{From: e.From, To: member, Type: graph.Contains, File: g.FileOf(member)})
		}
	}
}

func (r *Reach) seedFrom(here, next graph.Ref, e graph.Edge) {
	if e.Grade == graph.Ungraded {
		e.Grade = graph.Exact
	}
	from := r.visits[here]
	way := visit{via: e, before: here, depth: from.depth + 1, grade: min(from.grade, e.Grade)}
	if way.grade >= r.Floor {
		r.steps = append(r.steps, e)
	}
	r.seed(next, way)
}
