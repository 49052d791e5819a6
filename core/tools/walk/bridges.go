package walk

import "github.com/cascade-graph/cascade/core/graph"

// Bridges returns the walk with only some originals kept: an edge from each kept node
// to each next one. Where other nodes lie between the two, the edge has the type of
// its path's last step and the grade of its weakest, and no place. Paths are
// followed through copies, so two callers of shared code never swap destinations.
func (r *Reach) Bridges(keeps func(original graph.Ref) bool) []graph.Edge {
	out := map[graph.Ref][]graph.Edge{}
	for _, e := range r.stepsOverShared() {
		out[e.From] = append(out[e.From], e)
	}
	var bridges []graph.Edge
	for _, start := range r.Visited() {
		if len(out[start]) == 0 || !keeps(r.Graph.Original(start)) {
			continue
		}
		best := map[graph.Ref]graph.Grade{start: graph.Exact}
		for queue := []graph.Ref{start}; len(queue) > 0; queue = queue[1:] {
			for _, e := range out[queue[0]] {
				grade := min(best[e.From], e.Grade)
				switch kept := keeps(r.Graph.Original(e.To)); {
				case kept && e.From == start:
					bridges = append(bridges, e)
				case kept:
					bridges = append(bridges, graph.Edge{From: start, To: e.To, File: graph.None, Type: e.Type, Grade: grade})
				case grade > best[e.To]:
					best[e.To] = grade
					queue = append(queue, e.To)
				}
			}
		}
	}
	return r.folded(bridges)
}
