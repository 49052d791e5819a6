package values

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// This file tells whether a client's wrapper looks at a key before it sends, and so may never send a body without it.

// withGuards completes an omission from the search that found it.
func (r *probe) withGuards(o Omission) Omission {
	if r.search == nil || o.Presence != Lacks {
		return o
	}
	passedOn := map[*body]int32{}
	for _, s := range r.order {
		if s.via != nil && s.object == notShared {
			passedOn[s.body] = max(passedOn[s.body], s.via.Line)
		}
	}
	for _, s := range r.order {
		if s.isGivenByCaller() && s.body.node() != graph.None {
			byName, byAnyKey := r.testsBefore(s.atOwnParameter(), passedOn[s.body])
			if o.IsGuarded = o.IsGuarded || byName; byAnyKey {
				o.MayGuard = append(o.MayGuard, s.body.node())
			}
		}
	}
	return o
}

// testsBefore reports whether a wrapper, or a function that it calls, has tested the key by some line.
func (p *Program) testsBefore(parameter *state, line int32) (byName, byAnyKey bool) {
	r := &guardSearch{wrapper: parameter.body, line: line}
	r.search = p.newSearch(true, graph.SoundSet, r)
	r.within = func(*body) bool { return false }
	r.halts = func(s *state) bool {
		return s.about().Kind == flow.Shared || s.body == r.wrapper && s.via != nil && s.via.Line > line
	}
	r.start(parameter.place, parameter.path, graph.Exact, nil)
	r.run()
	for _, s := range r.order {
		if s.about().Kind == flow.Tested && !r.halts(s) {
			byName, byAnyKey = byName || !s.cameByAnyKey(), byAnyKey || s.cameByAnyKey()
		}
	}
	return byName || r.isValidated, byAnyKey
}

func (s *state) cameByAnyKey() bool {
	isAnyKey := func(step flow.Step) bool { return step.Name == flow.AnyKey }
	for ; s != nil; s = s.previous {
		if s.via != nil && slices.ContainsFunc(s.via.From.Path, isAnyKey) {
			return true
		}
		if s.previous == nil && s.context != nil {
			return s.grade != graph.Exact
		}
	}
	return false
}

// A guardSearch hears where the whole body goes into a library.
type guardSearch struct {
	probe
	wrapper *body
	line    int32
	// isValidated says that the wrapper tests the result, as in: if (!schema.safeParse(note).success) return.
	isValidated bool
}

func (r *guardSearch) lost(s *state, name string, line int32) {
	if s.body != r.wrapper || line > r.line {
		return
	}
	for _, f := range s.body.Flows {
		from := s.body.Slots[f.From.Slot]
		isResult := from.Kind == flow.Unknown && from.Name == name && from.Line == line
		r.isValidated = r.isValidated || isResult && s.body.Slots[f.To.Slot].Kind == flow.Tested && f.Line <= r.line
	}
}
