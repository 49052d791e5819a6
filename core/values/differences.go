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
	defer p.lock()()
	defer earlier.lock()()
	for position := range p.g.ValueSets() {
		if earlier.hasSet(p.g, position) {
			continue
		}
		for _, b := range p.unpacked([]int{position})[0].bodies {
			isAlike := func(was *body) bool { return isAlike(was.Summary, b.Summary) }
			if b.node() != graph.None && !slices.ContainsFunc(earlier.summaries(b.ID, b.Binding), isAlike) {
				nodes = append(nodes, b.node())
			}
		}
	}
	return nodes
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
