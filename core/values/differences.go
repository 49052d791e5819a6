package values

import (
	"bytes"
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// Differing returns the code whose values move otherwise than in an earlier program, wherever its lines now are. That
// may be code that was not edited, such as a handler whose schema was.
func (p *Program) Differing(earlier *Program) (nodes []graph.Ref) {
	// The two are never locked at once, since another question may have them the other way round.
	bodies := p.bodiesIn(earlier.lackedSets(p.g))
	defer earlier.lock()()
	for _, b := range bodies {
		isAlike := func(was *body) bool { return isAlike(was.Summary, b.Summary) }
		if !slices.ContainsFunc(earlier.summaries(b.ID, b.Binding), isAlike) {
			nodes = append(nodes, b.ref)
		}
	}
	return nodes
}

// bodiesIn returns the bodies in some sets that belong to a node.
func (p *Program) bodiesIn(positions []int) (bodies []*body) {
	defer p.lock()()
	for _, s := range p.unpacked(positions) {
		bodies = append(bodies, s.bodies...)
	}
	return slices.DeleteFunc(bodies, func(b *body) bool { return b.node() == graph.None })
}

// lackedSets returns the positions of another graph's sets that are not among the program's own.
func (p *Program) lackedSets(other *graph.Graph) (positions []int) {
	defer p.lock()()
	for position := range other.ValueSets() {
		if !p.hasSet(other, position) {
			positions = append(positions, position)
		}
	}
	return positions
}

func (p *Program) hasSet(other *graph.Graph, position int) bool {
	wanted := other.ValueSet(position)
	return wanted.Defined == 0 || slices.ContainsFunc(p.index.Defining(wanted.Strings[0]), func(at int) bool {
		own := p.g.ValueSet(at)
		return bytes.Equal(own.Code, wanted.Code) && slices.Equal(own.Strings, wanted.Strings)
	})
}

func isAlike(a, b *flow.Summary) bool {
	isSameValue := func(x, y flow.Value) bool { return x.Slot == y.Slot && slices.Equal(x.Path, y.Path) }
	isSameFlow := func(x, y flow.Flow) bool {
		return x.Kind == y.Kind && isSameValue(x.From, y.From) && isSameValue(x.To, y.To)
	}
	isSameSlot := func(x, y flow.Slot) bool {
		x.Line = y.Line
		return x == y
	}
	isSameCall := func(x, y flow.Call) bool { return slices.Equal(x.Targets, y.Targets) }
	return slices.EqualFunc(a.Flows, b.Flows, isSameFlow) && slices.EqualFunc(a.Slots, b.Slots, isSameSlot) &&
		slices.EqualFunc(a.Calls, b.Calls, isSameCall)
}
