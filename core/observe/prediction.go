package observe

import (
	"slices"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools/walk"
)

// A prediction is what `flow` says of one source, with its default mode.
type prediction struct {
	// reaches holds tables, columns, endpoints and entries, by id.
	reaches map[string]walk.Access
	arounds []graph.Ref
}

func (s *Session) predictionOf(source graph.Ref) *prediction {
	if known := s.predictions[source]; known != nil {
		return known
	}
	g := s.graph
	reach := walk.Down(g, []graph.Ref{source}, graph.SoundSet).ByValue()
	p := &prediction{reaches: map[string]walk.Access{}}
	for _, hit := range reach.Hits() {
		if kind := g.Kind(hit.Node); kind == graph.KindTable || kind == graph.KindColumn || kind == graph.KindEndpoint {
			p.reaches[g.ID(hit.Node)] = hit.Access
		}
	}
	for entry := range g.OfKind(graph.KindEntry) {
		if slices.ContainsFunc(handlersOf(g, entry), reach.Admits) {
			p.reaches[g.ID(entry)] = 0
		}
	}
	for _, around := range reach.Arounds() {
		p.arounds = append(p.arounds, around.Node)
	}
	s.predictions[source] = p
	return p
}

// explains returns the access under which a touch was predicted, or none. Any access explains a read: an update
// that names a column in its condition is no news about a column that it was known to store.
func (p *prediction) explains(touch data.Touch) walk.Access {
	predicted, isReached := p.reaches[touch.ID]
	seen := walk.AccessOf(graph.Edge{Type: touch.Type})
	switch {
	case isReached && (seen == walk.Read || predicted&seen != 0):
		return seen
	case seen == walk.Write:
		return predicted & walk.Rewrite
	}
	return 0
}

func (p *prediction) explainsAll(touches []data.Touch) bool {
	isLacking := func(touch data.Touch) bool { return p.explains(touch) == 0 && !touch.Incidental }
	return !slices.ContainsFunc(touches, isLacking)
}

// likeness counts the touches that were predicted. Code that changes none of what a query changes is nothing like it.
func (p *prediction) likeness(touches []data.Touch) (count int) {
	changes, explainsChange := false, false
	for _, touch := range touches {
		isExplained, isChange := p.explains(touch) != 0, touch.Type != graph.Reads
		changes, explainsChange = changes || isChange, explainsChange || isChange && isExplained
		if isExplained {
			count++
		}
	}
	if changes && !explainsChange {
		return 0
	}
	return count
}

func (p *prediction) has(id string) bool {
	_, isReached := p.reaches[id]
	return isReached
}
