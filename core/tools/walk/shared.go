package walk

import "github.com/cascade-graph/cascade/core/graph"

// A walk goes through shared nodes as they are stored, so that its work stays linear.
// They add nothing to a path's length, and are no hits.

// stepsOverShared returns the steps with each path through shared nodes as one edge.
func (r *Reach) stepsOverShared() []graph.Edge {
	g := r.Graph
	var steps []graph.Edge
	var entering []graph.Ref
	involved := map[graph.Ref][]graph.Edge{}
	for _, e := range r.steps {
		if !g.IsShared(e.From) && !g.IsShared(e.To) {
			steps = append(steps, e)
			continue
		}
		if involved[e.From] == nil && (!g.IsShared(e.From) || r.visits[e.From].seed) {
			entering = append(entering, e.From)
		}
		involved[e.From] = append(involved[e.From], e)
	}
	for _, from := range entering {
		steps = append(steps, g.StepOver(involved[from], func(n graph.Ref) []graph.Edge { return involved[n] })...)
	}
	return steps
}

// joinedAtShared merges the edges of a path that meet at a shared node.
func joinedAtShared(g *graph.Graph, path []graph.Edge) []graph.Edge {
	var joined []graph.Edge
	for _, e := range path {
		if last := len(joined) - 1; last >= 0 && g.IsShared(e.From) {
			joined[last] = g.Join(joined[last], e)
		} else {
			joined = append(joined, e)
		}
	}
	return joined
}
