package walk

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
)

const (
	// funnelRows is how many rows must depend on one function for it to be worth naming.
	funnelRows = 15
	// busTargets is how many functions a call must dispatch to for it to count as a bus.
	busTargets = 8
)

// A Funnel is one function that is on every path to many rows, such as a look-up of the current user or a command bus.
type Funnel struct {
	Node graph.Ref
	Rows []graph.Ref
	// Dispatches says that it chooses among many handlers.
	Dispatches bool
}

// Funnels groups the hits of one kind by the farthest node that many of them depend on. Going down, only a bus counts.
func (r *Reach) Funnels(kind graph.Kind) (funnels []Funnel) {
	var rows []graph.Ref
	for _, n := range r.Visited() {
		if r.Graph.Kind(n) == kind && r.Graph.Original(n) == n && !r.Graph.IsShared(n) {
			rows = append(rows, n)
		}
	}
	if len(rows) < funnelRows {
		return nil
	}
	dominators, counts := r.dominators(), map[graph.Ref]int{}
	for _, row := range rows {
		for n := dominators[row]; n != graph.None; n = dominators[n] {
			counts[n]++
		}
	}
	for _, row := range rows {
		n := dominators[row]
		for n != graph.None && (counts[n] < funnelRows || !r.up && !r.isBus(n)) {
			n = dominators[n]
		}
		if n == graph.None || r.visits[n].seed || r.Graph.Kind(n) != graph.KindSymbol {
			continue
		}
		at := slices.IndexFunc(funnels, func(f Funnel) bool { return f.Node == n })
		if at < 0 {
			at, funnels = len(funnels), append(funnels, Funnel{Node: n})
		}
		funnels[at].Rows = append(funnels[at].Rows, row)
	}
	funnels = slices.DeleteFunc(funnels, func(f Funnel) bool { return len(f.Rows) < funnelRows })
	for i := range funnels {
		for n := funnels[i].Node; n != graph.None && !funnels[i].Dispatches; n = dominators[n] {
			funnels[i].Dispatches = r.isBus(n)
		}
	}
	return funnels
}

func (r *Reach) isBus(n graph.Ref) bool {
	byName := map[string]int{}
	for _, e := range r.Graph.StoredOut(n) {
		if e.Type == graph.Dispatches && r.Graph.Original(e.To) == e.To {
			if byName[r.Graph.Name(e.To)]++; byName[r.Graph.Name(e.To)] >= busTargets {
				return true
			}
		}
	}
	return false
}

// dominators gives each node the last one that is on all paths to it from the starts, or None.
// It is the iterative algorithm of Cooper, Harvey and Kennedy, with nodes numbered as they were settled.
func (r *Reach) dominators() map[graph.Ref]graph.Ref {
	const root = -1
	nodes, numbers := r.Visited(), map[graph.Ref]int{}
	for i, n := range nodes {
		numbers[n] = i
	}
	parents, before := make([]int, len(nodes)), make([][]int, len(nodes))
	for i, n := range nodes {
		if parents[i] = root; !r.visits[n].seed && r.visits[n].before != graph.None {
			parents[i] = numbers[r.visits[n].before]
		}
	}
	for _, e := range r.steps {
		from, hasFrom := numbers[e.From]
		to, hasTo := numbers[e.To]
		if r.up {
			from, to = to, from
		}
		if hasFrom && hasTo {
			before[to] = append(before[to], from)
		}
	}
	for changed := true; changed; {
		changed = false
		for i := range nodes {
			for _, other := range before[i] {
				for other != parents[i] {
					if other > parents[i] {
						other = parents[other]
					} else {
						parents[i], changed = parents[parents[i]], true
					}
				}
			}
		}
	}
	dominators := make(map[graph.Ref]graph.Ref, len(nodes))
	for i, n := range nodes {
		if dominators[n] = graph.None; parents[i] != root {
			dominators[n] = nodes[parents[i]]
		}
	}
	return dominators
}
