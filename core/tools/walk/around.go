package walk

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
)

// An Around is a filter, interceptor, guard, middleware or aspect that a walk met.
type Around struct {
	Hit
	Kind string
	// Endpoints counts all that it runs with, whether the walk reached them or not.
	Endpoints int
}

// Arounds returns those that an upward walk reached, or that run with what a downward one did.
func (r *Reach) Arounds() []Around {
	var found []Around
	at := map[graph.Ref]int{}
	meet := func(e graph.Edge, grade graph.Grade) {
		code := r.Graph.Original(e.To)
		if _, known := at[code]; !known {
			at[code], found = len(found), append(found, Around{Hit: Hit{Node: code}, Kind: r.Graph.Rule(e)})
		}
		found[at[code]].Grade = max(found[at[code]].Grade, grade)
	}
	if r.up {
		r.aroundsReached(meet)
	} else {
		r.aroundsBeside(meet)
	}
	if len(found) == 0 {
		return nil
	}
	accesses := r
	if !r.up {
		var all []graph.Ref
		for _, around := range found {
			all = append(all, around.Node)
		}
		accesses = Down(r.Graph, all, r.Floor)
	}
	for i := range found {
		hit, _ := accesses.Hit(found[i].Node)
		found[i].Access, found[i].Async = hit.Access, hit.Async
		if found[i].Observed = hit.Observed; !r.up {
			found[i].Observed = r.observedAround(found[i].Node)
		}
		found[i].Endpoints = endpointsWith(r.Graph, found[i].Node, r.Floor)
	}
	return found
}

func (r *Reach) aroundsReached(meet func(graph.Edge, graph.Grade)) {
	for _, n := range r.Visited() {
		for e := range r.Graph.StoredIn(n) {
			if e.Type == graph.Around && e.Grade >= r.Floor && !r.Graph.IsShared(n) {
				meet(e, min(r.visits[n].grade, e.Grade))
			}
		}
	}
}

// aroundsBeside takes each shared list once, since the surest of its users comes first.
func (r *Reach) aroundsBeside(meet func(graph.Edge, graph.Grade)) {
	seen := map[graph.Ref]bool{}
	for _, n := range r.Visited() {
		for queue := []graph.Ref{n}; len(queue) > 0; queue = queue[1:] {
			for _, e := range r.Graph.StoredOut(queue[0]) {
				switch {
				case e.Type != graph.Around || e.Grade < r.Floor || seen[e.To]:
				case r.Graph.IsShared(e.To):
					seen[e.To], queue = true, append(queue, e.To)
				default:
					meet(e, min(r.visits[n].grade, e.Grade))
				}
			}
		}
	}
}

// endpointsWith counts the endpoints that code runs around, or whose own work calls a function that it runs around.
func endpointsWith(g *graph.Graph, code graph.Ref, floor graph.Grade) (count int) {
	starts := append([]graph.Ref{code}, g.Copies(code)...)
	seen := map[graph.Ref]bool{}
	for i, queue := 0, slices.Clone(starts); i < len(queue); i++ {
		if g.Kind(queue[i]) == graph.KindEndpoint {
			count++
		}
		for e := range g.StoredIn(queue[i]) {
			followed := e.Type == graph.Around || i >= len(starts) && e.Walked() && !leavesThread(g, e)
			if followed && e.Grade >= floor && !seen[e.From] {
				seen[e.From], queue = true, append(queue, e.From)
			}
		}
	}
	return count
}
