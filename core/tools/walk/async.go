package walk

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
)

func leavesThread(g *graph.Graph, e graph.Edge) bool { return e.Type == graph.Requests || g.IsAsync(e) }

// markAsync marks the hits that the starts do not reach without an asynchronous step.
func (r *Reach) markAsync() {
	if !slices.ContainsFunc(r.steps, r.Graph.IsAsync) {
		return
	}
	next := map[graph.Ref][]graph.Ref{}
	for _, e := range r.steps {
		switch {
		case r.Graph.IsAsync(e):
		case r.up:
			next[e.To] = append(next[e.To], e.From)
		default:
			next[e.From] = append(next[e.From], e.To)
		}
	}
	for i := range r.Hits() {
		r.hits[i].Async = true
	}
	for queue := slices.Clone(r.seeds); len(queue) > 0; queue = queue[1:] {
		if i, isHit := r.index[r.Graph.Original(queue[0])]; isHit {
			r.hits[i].Async = false
		}
		queue = append(queue, next[queue[0]]...)
		delete(next, queue[0])
	}
}
