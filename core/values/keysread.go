package values

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// StepsRead returns the steps that the senders of some requests take from one place in the response.
func (p *Program) StepsRead(requests []graph.Edge, from []flow.Step) (steps []flow.Step) {
	defer p.lock()()
	// The search follows a key of any name, and notes the name by which a flow takes it.
	takesKey := func(s *state) bool {
		if s.via == nil || s.via.From.Slot != s.previous.slot || s.previous.path == nil {
			return false
		}
		last := s.previous.path.length() - 1
		if last >= len(s.via.From.Path) {
			return false
		}
		step := flow.Step{Name: s.via.From.Path[last].Name}
		if step.Name == flow.AnyKey { // a loop that could also run over an object
			step.Name = flow.Element
		}
		if !isCallStep(step.Name) && !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
		return true
	}
	start := starts{stays: true, halts: func(s *state) bool { return takesKey(s) || s.derived }}
	anyKey := append(slices.Clip(from), flow.Step{Name: flow.AnyKey})
	for _, request := range requests {
		start.forwards = append(start.forwards, p.seedsAt(p.clientSlots(request, flow.Received), anyKey)...)
	}
	p.lineage(start, graph.SoundSet)
	return steps
}
