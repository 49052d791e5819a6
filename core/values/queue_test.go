package values

import (
	"testing"

	"github.com/cascade-graph/cascade/core/graph"
)

func TestTheQueueGivesShallowStatesFirstAndGuessesLast(t *testing.T) {
	deep := position{path: &path{weight: deepest}}
	order := []*state{
		{grade: graph.Exact}, {grade: graph.SoundSet}, {position: deep, grade: graph.Exact}, {grade: graph.Heuristic},
	}
	var q queue
	for i := range order {
		q.add(order[len(order)-1-i])
	}
	for i, want := range append(order, nil) {
		if got := q.take(); got != want {
			t.Fatalf("state %d is %+v, want %+v", i, got, want)
		}
	}
}
