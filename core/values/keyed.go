package values

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// mostKeys bounds the keys of one lookup that are followed. Any further ones narrow nothing.
const mostKeys = 4

// A keyedCall has a receiver that was looked up. It has a trail for each key that some registration fits.
type keyedCall struct {
	site
	keys []*trail
}

// keysOf returns the constants by which a function, or its class, is registered.
func (p *Program) keysOf(n graph.Ref) (keys []int32, registered bool) {
	for _, owner := range []graph.Ref{p.g.Original(n), p.g.Parent(n)} {
		if owner == graph.None {
			continue
		}
		for _, s := range p.defining(p.g.ID(owner)) {
			for _, r := range s.Registrations {
				if r.ID == p.g.ID(owner) {
					keys, registered = append(keys, r.Keys...), true
				}
			}
		}
	}
	return keys, registered
}

func (p *Program) keyedCallAt(at site) *keyedCall {
	if p.keyedCalls[at] != nil {
		return p.keyedCalls[at]
	}
	call := &keyedCall{site: at}
	p.keyedCalls[at] = call
	receiver, has := at.body.slot(role{kind: flow.Argument, call: at.call})
	if !has || len(p.calleesOf(at).bodies) < 2 {
		return call
	}
	registered := map[int32]bool{}
	for _, callee := range p.calleesOf(at).bodies {
		if n := callee.node(); n != graph.None {
			keys, _ := p.keysOf(n)
			for _, key := range keys {
				registered[key] = true
			}
		}
	}
	for key, count := int32(0), int32(1); key < min(count, mostKeys); key++ {
		fits := false
		t := p.newTrail(func(s *state) origins {
			switch slot := s.about(); {
			case slot.Kind == flow.Lookup:
				count = max(count, slot.Index)
				return origins{}
			case slot.Kind == flow.Absent, slot.Kind == flow.Object && s.path != nil:
				return origins{}
			case slot.Kind == flow.Constant && s.derived && s.path == nil && slot.Index != 0:
				fits = fits || registered[slot.Index]
				return origins{constants: []int32{slot.Index}}
			}
			return origins{kinds: unknown}
		})
		t.key = key
		t.follow([]seed{{place: place{at.body, receiver}, grade: graph.Exact}})
		// Constants that no handler has are of another kind than those that the lane registered.
		if fits {
			call.keys = append(call.keys, t)
		}
	}
	return call
}

// keyedCallsOf returns the calls by which a caller dispatches to a registered target, or nil if any is not keyed.
func (p *Program) keyedCallsOf(caller, target graph.Ref) (calls []*keyedCall) {
	targets := p.bodiesOf(target)
	if targets == nil {
		return nil
	}
	for _, b := range p.bodiesOf(caller) {
		for i := range b.Calls {
			at := site{b, int32(i)}
			if !slices.Contains(p.calleesOf(at).bodies, targets[0]) {
				continue
			}
			call := p.keyedCallAt(at)
			if call.keys == nil {
				return nil
			}
			calls = append(calls, call)
		}
	}
	return calls
}

// A keyClimb goes up a keyed call's trails, for as long as some key is still open and every key can fit.
type keyClimb struct {
	*Program
	call    *keyedCall
	keys    []int32
	effects Effects
	out     outcome
	seen    map[keyState]bool
}

// A keyState is a body, with a bit for each key that its callers decide.
type keyState struct {
	body *body
	open uint8
}

// findDispatchers tells out which callers of a keyed call can give it these keys, and reports whether any can.
func (p *Program) findDispatchers(call *keyedCall, keys []int32, effects Effects, out outcome) bool {
	c := keyClimb{p, call, keys, effects, out, map[keyState]bool{}}
	return c.from(keyState{call.body, 1<<len(call.keys) - 1})
}

func (c *keyClimb) from(at keyState) bool {
	if fits, seen := c.seen[at]; seen {
		return fits
	}
	c.seen[at] = false
	open := at.open
	for i, t := range c.call.keys {
		switch stop := t.stops[at.body]; {
		case open&(1<<i) == 0:
		case stop == nil:
			return false
		case stop.kinds&unknown != 0, slices.ContainsFunc(stop.constants, c.isKey):
			open &^= 1 << i
		case !stop.fromCallers:
			return false
		}
	}
	nodes := c.nodesOf(at.body)
	if nodes != nil && !slices.ContainsFunc(nodes, c.out.has) {
		return false
	}
	isDecided := open == 0 || slices.ContainsFunc(nodes, c.out.starts)
	if !isDecided && !c.above(c.callersOf(at.body), open) {
		return false
	}
	for _, n := range nodes {
		if c.out.onTheWay(n, c.effects); isDecided {
			c.out.decided(n, c.effects)
		}
	}
	c.seen[at] = true
	return true
}

func (c *keyClimb) isKey(constant int32) bool { return slices.Contains(c.keys, constant) }

func (c *keyClimb) above(callers *callers, open uint8) (fits bool) {
	for _, caller := range callers.bodies {
		fits = c.from(keyState{caller, open}) || fits
	}
	for _, n := range callers.unaccounted {
		if c.out.has(n) {
			fits = true
			c.out.decided(n, c.effects)
		}
	}
	fits = fits || slices.ContainsFunc(callers.between, c.out.starts)
	for _, n := range callers.between {
		if fits {
			c.out.onTheWay(n, c.effects)
		}
	}
	return fits
}

// passesKeys reports whether a search may leave a body for a call. Of the callers of one that chose the body by
// a key, most give other keys. A trail therefore ends there, and leaves it to the keys to say who runs the body.
func (s *search) passesKeys(from *state, at site) bool {
	if s.key >= 0 || len(s.calleesOf(at).bodies) < 2 || from.body.node() == graph.None {
		return true
	}
	if _, isRegistered := s.keysOf(from.body.node()); !isRegistered || s.keyedCallAt(at).keys == nil {
		return true
	}
	if s.local {
		s.listener.lost(from, "", 0)
	} else if !slices.Contains(s.handlers, from.body) {
		s.handlers = append(s.handlers, from.body)
	}
	return !s.local
}

// dropOtherKeys removes what a lineage has found past a keyed call, in code that cannot give its handlers' keys.
func (t *tracer) dropOtherKeys() {
	if t.handlers == nil {
		return
	}
	var nodes []graph.Ref
	for _, handler := range t.handlers {
		nodes = append(nodes, t.nodesOf(handler)...)
	}
	callers, _ := t.above(nodes, false)
	isCaller := func(n graph.Ref) bool { return callers[n] != Effects{} }
	t.Findings = slices.DeleteFunc(t.Findings, func(f *Finding) bool {
		isPast, isOther := false, false
		for _, s := range f.state.way(true, nil) {
			isPast = isPast || s.context == nil && slices.Contains(t.handlers, s.body)
			isOther = isOther || isPast && s.body.Binding && !slices.ContainsFunc(t.nodesOf(s.body), isCaller)
		}
		if isOther {
			delete(t.found, f.Spot)
		}
		return isOther
	})
}
