package values

import (
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Two kinds of state multiply without telling much. They have bounds of their own, so as not to crowd out the rest.
var (
	// An engine's context object is handed to everything, with all that it holds. A tree has no end of paths to a field.
	deepStates = fact.Cap{Most: 4000, Of: "places passed by objects that hold the value deep inside"}
	// A form that is built from a description, or a bus, may hand any value to any of its parts.
	unsureStates = fact.Cap{Most: 25_000, Of: "places that one value may or may not pass"}
)

// A path is deep if its depth is above shallow. Those from deepest on are all alike.
const shallow, deepest = 3, 8

// A queue gives its states by depth, and then by grade. So the first way to a position is the best one, unless a
// better one is far longer. Guesses wait for all the rest, or one could hide a position from the default mode.
type queue struct {
	waiting [deepest - shallow + 1][graph.Exact + 1][]*state
}

func (q *queue) add(s *state) {
	states := &q.waiting[min(max(s.path.depth(), shallow), deepest)-shallow][s.grade]
	*states = append(*states, s)
}

func (q *queue) take() *state {
	if sure := q.takeBetween(graph.Exact, graph.SoundSet); sure != nil {
		return sure
	}
	return q.takeBetween(graph.Heuristic, graph.Heuristic)
}

func (q *queue) takeBetween(best, worst graph.Grade) *state {
	for depth := range q.waiting {
		for grade := best; grade >= worst; grade-- {
			if states := q.waiting[depth][grade]; len(states) > 0 {
				q.waiting[depth][grade] = states[1:]
				return states[0]
			}
		}
	}
	return nil
}
