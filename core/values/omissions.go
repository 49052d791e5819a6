package values

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// This file tells which of an endpoint's clients leave a key out.

// An Omission is a call that leaves a key out of a request, or may.
type Omission struct {
	// Node is the code that has the call. It is None where that is the request itself.
	Node graph.Ref
	Line int
	// Presence is Lacks or MayHave.
	Presence Presence
	// MayGoElsewhere says that what the call gives need not end in this request.
	MayGoElsewhere bool
	// IsGuarded says that a function which is handed the body tests the key before it passes that on. MayGuard lists
	// those that test keys whose names are only known at run time.
	IsGuarded bool
	MayGuard  []graph.Ref
	// Shares says how the body gets to the request, if that is through a variable that others fill too.
	Shares Sharing
}

var wrapperCallers = fact.Cap{Most: 200, Of: "callers that hand a body to one request"}

// Omissions returns who does not send a key with a request. Where a wrapper is handed the body, each caller is asked by
// itself, since one that gives the key says nothing of the others.
func (p *Program) Omissions(request graph.Edge, key string) []Omission {
	defer p.lock()()
	c := &canvass{Program: p, sent: p.clientSlots(request, flow.Sent), key: []flow.Step{{Name: key}}}
	whole := p.probeThrough(nil, c.sent, c.key, false)
	if name, isList := strings.CutSuffix(key, "[]"); isList && whole.found != Has {
		c.key[0].Name = name // jQuery and axios add the brackets themselves
		whole = p.probeThrough(nil, c.sent, c.key, false)
	}
	if whole.found != Lacks && whole.handedIn != nil {
		c.askCallers(whole.handedIn, map[*body]site{}, p.hasOtherTarget(request))
	}
	if wrapperCallers.Exceeded(c.asked) {
		whole.found = MayHave
	}
	if whole.found == Has && c.asked == 0 {
		c.askFeeders(nil)
	}
	if whole.found == Has {
		return c.found
	}
	// The doubt about the request as a whole stands for those about its callers.
	certain := slices.DeleteFunc(c.found, func(o Omission) bool { return o.Presence != Lacks })
	return append(certain, whole.withGuards(Omission{Node: graph.None, Presence: whole.found}))
}

// hasOtherTarget reports whether one call may be a request to several endpoints.
func (p *Program) hasOtherTarget(request graph.Edge) bool {
	return slices.ContainsFunc(p.g.StoredOut(request.From), func(e graph.Edge) bool {
		isSameCall := e.Line == request.Line && e.Flags.Position() == request.Flags.Position()
		return e.Type == graph.Requests && isSameCall && e.To != request.To
	})
}

// A canvass asks the callers of a request's wrappers, one at a time, whether they give a key.
type canvass struct {
	*Program
	sent  []place
	key   []flow.Step
	asked int
	found []Omission
}

// askCallers goes up from a parameter. chosen holds the calls that lead from there to the request.
func (c *canvass) askCallers(parameter *state, chosen map[*body]site, mayGoElsewhere bool) {
	wrapper := parameter.body
	mayGoElsewhere = mayGoElsewhere || c.goesToOtherRequest(parameter)
	defer delete(chosen, wrapper)
	for _, at := range c.sitesOf(wrapper) {
		chosen[wrapper] = at
		if _, isRetry := chosen[at.body]; isRetry || at.body.node() == graph.None || at.body.Binding {
			continue
		}
		if c.asked++; wrapperCallers.Exceeded(c.asked) {
			return
		}
		r := c.probeThrough(chosen, c.sent, c.key, false)
		isUnsure := mayGoElsewhere || c.calleesOf(at).grade != graph.Exact
		switch {
		case r.found != Lacks && r.handedIn != nil && len(c.sitesOf(r.handedIn.body)) > 0:
			c.askCallers(r.handedIn, chosen, isUnsure)
		case r.found == Lacks && r.lacking, r.found == MayHave && !r.uncalled: // or else it only names the wrapper
			line := int(at.body.Calls[at.call].Line)
			o := Omission{Node: at.body.node(), Line: line, Presence: r.found, MayGoElsewhere: isUnsure}
			c.found = append(c.found, r.withGuards(o))
		case r.found == Has:
			c.askFeeders(chosen)
		}
	}
}

// goesToOtherRequest recognises a wrapper that chooses between requests, as between a POST and a PUT.
func (c *canvass) goesToOtherRequest(parameter *state) bool {
	parameter = parameter.atOwnParameter()
	r := &probe{}
	r.search = c.newSearch(true, graph.SoundSet, r)
	r.local, r.within = true, func(*body) bool { return false }
	r.start(parameter.place, parameter.path, graph.Exact, nil)
	r.run()
	return slices.ContainsFunc(r.order, func(s *state) bool {
		return s.about().Kind == flow.Sent && !s.derived && !slices.Contains(c.sent, s.place)
	})
}

// atOwnParameter goes back to where the argument of a returned function enters the body, which is where it is read.
func (s *state) atOwnParameter() *state {
	for s.about().Kind != flow.Parameter && s.previous != nil && s.previous.path.isOfArgument() {
		s = s.previous
	}
	return s
}

// isGivenByCaller reports whether a state is at a parameter other than the receiver, which outlives each call, or at
// the argument of a function that is returned, as by a hook.
func (s *state) isGivenByCaller() bool {
	slot := s.about()
	return slot.Kind == flow.Parameter && slot.Index > 0 || slot.Kind == flow.Return && s.path.isOfArgument()
}

func (s *state) hasPassedSharedVariable() bool {
	for ; s != nil; s = cmp.Or(s.call, s.previous) {
		if s.about().Kind == flow.Shared {
			return true
		}
	}
	return false
}
