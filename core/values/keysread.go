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

// StepsServed returns the steps that an endpoint's code puts at one place in its response. isAll is false if Serves may
// be sure of others too, as of the columns of a row.
func (p *Program) StepsServed(endpoint graph.Ref, at []flow.Step) (steps []flow.Step, isAll bool) {
	defer p.lock()()
	r := &stepSearch{}
	r.search = p.newSearch(false, graph.SoundSet, r)
	r.halts = func(s *state) bool {
		if s.path.endsInAnyKey() {
			return false
		}
		if step, isNamed := p.stepStored(s); step.Name == flow.AnyKey {
			r.isOpen = true
		} else if isNamed && !slices.Contains(steps, step) {
			steps = append(steps, step)
		}
		return true
	}
	r.startAt(p.seedsAt(p.boundSlots(endpoint, flow.Response), append(slices.Clip(at), flow.Step{Name: flow.AnyKey})))
	r.run()
	return steps, !r.isOpen && r.capped == nil
}

// stepStored returns the name under which the flow that a backward search has just passed stores a key of any name.
func (p *Program) stepStored(s *state) (step flow.Step, isNamed bool) {
	if s.via == nil || s.via.To.Slot != s.previous.slot || s.previous.path.length() > len(s.via.To.Path) {
		return step, false
	}
	stored := s.via.To.Path[s.previous.path.length()-1]
	if field := p.shape(stored.Shape).field(stored.Name); field != nil {
		stored.Name = keyOf(field, writtenKey)
	}
	return flow.Step{Name: stored.Name}, stored.Name != "" && !isCallStep(stored.Name)
}

// A stepSearch hears of the sources whose keys are known, although no flow names them.
type stepSearch struct {
	probe
	isOpen bool
}

func (r *stepSearch) leaves(*state)              {}
func (r *stepSearch) lost(*state, string, int32) {}

func (r *stepSearch) reached(s *state) {
	kind := s.about().Kind
	r.isOpen = r.isOpen || kind == flow.Row || kind == flow.ReadColumn || kind == flow.Loaded
}

// Lists reports whether all the keys at one place in a response are known, so that any other is known to be missing.
func (p *Program) Lists(endpoint graph.Ref, at []flow.Step) bool {
	steps := append(slices.Clip(at), flow.Step{Name: unspelledKey})
	return p.Serves(endpoint, Key{InResponse: true, Steps: steps}) == Lacks
}
