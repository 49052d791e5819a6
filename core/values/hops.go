package values

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A Hop is a place on the way to a finding.
type Hop struct {
	// Node is the code that it is in, or None.
	Node graph.Ref
	Line int32
	// Holder says what has the value there, such as "argument 1 of save", and Path where in that it is.
	Holder, Path string
	Grade        graph.Grade
}

// Hops returns the way of the value between the target and a finding, in the order in which the value takes it.
func (p *Program) Hops(f *Finding) []Hop {
	defer p.lock()()
	var hops []Hop
	for _, s := range f.state.way(true, nil) {
		hop := Hop{Node: s.body.node(), Line: s.line(), Holder: p.holder(s), Path: s.path.String(), Grade: s.grade}
		last := len(hops) - 1
		// A variable that passes the same path on tells nothing new.
		if last < 0 || hop.Holder != "" || hops[last].Path != hop.Path || hops[last].Node != hop.Node {
			hops = append(hops, hop)
		}
	}
	if f.Upstream {
		slices.Reverse(hops)
	}
	return hops
}

// Endpoint returns the endpoint whose request or response lies on the way to a finding and nearest to it, or None.
func (p *Program) Endpoint(f *Finding) graph.Ref {
	defer p.lock()()
	for _, s := range slices.Backward(f.state.way(true, nil)) {
		if kind := s.about().Kind; kind == flow.Request || kind == flow.Response {
			if endpoints := p.nodesOf(s.body); len(endpoints) > 0 {
				return endpoints[0]
			}
		}
	}
	return graph.None
}

// way appends the states that lead to s. Unless whole is set, it starts where s's context was entered.
func (s *state) way(whole bool, states []*state) []*state {
	switch {
	case s.call != nil:
		states = s.previous.way(false, s.call.way(whole, states))
	case s.previous != nil:
		states = s.previous.way(whole, states)
	case s.context != nil && whole:
		states = s.context.callers[0].way(true, states)
	}
	return append(states, s)
}

func (s *state) line() int32 {
	switch slot := s.about(); {
	case slot.Kind == flow.Argument || slot.Kind == flow.Result:
		return s.body.Calls[slot.Call].Line
	case s.via != nil && s.via.Line != 0:
		return s.via.Line
	case slot.Line != 0 || s.body.node() == graph.None:
		return slot.Line
	}
	return int32(s.body.g.Node(s.body.node()).Span.Line)
}

// holder is empty for a plain variable.
func (p *Program) holder(s *state) string {
	switch slot := s.about(); slot.Kind {
	case flow.Local, flow.Object:
		return ""
	case flow.Argument, flow.Result:
		callee := "a call"
		if targets := s.body.Calls[slot.Call].Targets; len(targets) > 0 {
			callee = p.label(targets[0])
		}
		return slot.Kind.String() + " of " + callee
	case flow.Row, flow.Placeholder, flow.ReadColumn, flow.WrittenColumn, flow.Loaded, flow.Stored:
		return slot.Kind.String() + " by " + p.label(slot.Name)
	case flow.Unknown, flow.Output:
		if slot.Name != "" {
			return slot.Name
		}
	default:
	}
	return s.about().Kind.String()
}
