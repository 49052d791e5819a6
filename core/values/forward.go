package values

import (
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// forward finds where the value goes from a state.
func (s *search) forward(from *state) {
	namesOnly := from.context != nil && from.context.namesOnly
	// The code of a function that is a value runs when it is called, wherever it was written.
	isHanded := from.path.hasCallStep()
	if !namesOnly || isHanded {
		for _, at := range from.body.usesOf(from.slot).reads {
			if from.body.hiddenBefore(from.slot, from.path, at, true) <= from.since {
				s.carry(from, at)
			}
		}
	}
	if from.object != notShared {
		s.toEarlierNames(from)
	}
	switch slot := from.about(); slot.Kind {
	case flow.Argument:
		if from.object == notShared || isHanded {
			s.enter(from, role{kind: flow.Parameter, index: slot.Index}, from.object)
		}
	case flow.Result:
		if from.object != notShared {
			s.enter(from, role{kind: flow.Return}, from.object)
		}
	case flow.Return:
		if !namesOnly {
			s.exit(from)
		}
	case flow.Parameter:
		if from.object != notShared {
			s.exit(from)
		}
	case flow.Shared:
		s.publish(from)
	case flow.Unknown, flow.Local, flow.Object, flow.Constant, flow.Absent, flow.Computed, flow.Lookup, flow.Tested:
	default:
		s.listener.reached(from)
	}
}

// carry takes the value along a flow that reads its slot.
func (s *search) carry(from *state, at int32) {
	f := &from.body.Flows[at]
	fit, fits := s.fit(from.path, f.From.Path)
	to := &from.body.Slots[f.To.Slot]
	if !fits || fit.inside && !mayLookInside(from, f.From.Path) || to.Kind == flow.Lookup {
		return
	}
	rest, ok := fit.rest, true
	if f.Kind != flow.Derive {
		rest, ok = s.convert(f, rest, true)
	} else if rest.isPlain() {
		rest = nil
	} else if ok = false; to.Kind == flow.Unknown {
		s.listener.lost(from, to.Name, f.Line)
	}
	if !ok {
		return
	}
	next := s.moved(from, f, f.To, rest, fit.unsure || to.Kind == flow.Unknown && f.Kind == flow.Derive)
	if next == nil {
		return
	}
	next.since, next.derived = at+1, from.derived || fit.inside || f.Kind == flow.Derive
	if next.object = int8(len(f.To.Path)) - 1; isFieldByField(f) && rest != nil {
		next.object++
	}
	if fit.inside {
		next.grade = min(next.grade, graph.SoundSet)
	}
	// A callee may be what puts the function into the object that it is given.
	if inner := from.object - int8(len(f.From.Path)); to.Kind == flow.Argument && inner > 0 && rest.hasCallStep() {
		next.object = inner
	}
	s.offer(next)
}

// mayLookInside lets code take a part of the value itself. What is only computed from it may be any
// object, such as one that a library found by that key, so of that only the elements count.
func mayLookInside(at *state, steps []flow.Step) bool {
	last := steps[len(steps)-1].Name
	return !at.derived && !isCallStep(last) || last == flow.Element && len(steps) == at.path.length()+1
}

// isFieldByField reports whether a flow stores into the object at its end, rather than replace it.
func isFieldByField(f *flow.Flow) bool { return f.Kind != flow.Copy && f.Kind != flow.Derive }

// toEarlierNames takes a store to the places that the object was copied from.
func (s *search) toEarlierNames(from *state) {
	for _, at := range from.body.usesOf(from.slot).writes {
		f := &from.body.Flows[at]
		// A merge copies the outer object, and shares those inside it.
		inner := int(from.object) - len(f.To.Path)
		if f.Kind != flow.Copy && f.Kind != flow.Merge || inner < 0 || inner == 0 && f.Kind == flow.Merge {
			continue
		}
		fit, fits := s.fit(from.path, f.To.Path)
		if !fits || fit.inside || fit.unsure || !from.body.holdsObjects(f.From.Slot) {
			continue
		}
		rest, ok := s.convert(f, fit.rest, false)
		if !ok {
			continue
		}
		if next := s.moved(from, f, f.From, rest, false); next != nil {
			next.since, next.object = max(from.since, at+1), int8(len(f.From.Path)+inner)
			s.offer(next)
		}
	}
}
