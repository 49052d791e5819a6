package values

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// origins says what a backward search found in a body, and in the calls that it entered from there.
type origins struct {
	kinds originKinds
	// constants are flow.Key values, in order.
	constants []int32
}

type originKinds uint8

const (
	given   originKinds = 1 << iota // by a request, a constant, a computation or another column
	unknown                         // by something that was not followed
	loaded                          // by a read of the very column that is written
	absent                          // by nothing
)

func (o *origins) add(more origins) (grew bool) {
	grew, o.kinds = more.kinds&^o.kinds != 0, o.kinds|more.kinds
	for _, constant := range more.constants {
		if at, has := slices.BinarySearch(o.constants, constant); !has {
			o.constants, grew = slices.Insert(o.constants, at, constant), true
		}
	}
	return grew
}

// A trail tells, for each body above the start of a backward search, which origins lie in it and whether
// the value also comes from its callers.
type trail struct {
	*search
	stops map[*body]*stop
	// classify says what kind of origin a state is.
	classify func(*state) origins
}

type stop struct {
	origins
	fromCallers bool
}

func (p *Program) newTrail(classify func(*state) origins) *trail {
	t := &trail{stops: map[*body]*stop{}, classify: classify}
	t.search = p.newSearch(false, graph.Heuristic, t)
	t.local = true
	return t
}

func (t *trail) at(b *body) *stop {
	if t.stops[b] == nil {
		t.stops[b] = &stop{}
	}
	return t.stops[b]
}

func (t *trail) note(s *state, found origins) (grew bool) {
	if s.context != nil {
		return s.context.origins.add(found)
	}
	return t.at(s.body).add(found)
}

func (t *trail) reached(s *state)                 { t.note(s, t.classify(s)) }
func (t *trail) lost(s *state, _ string, _ int32) { t.note(s, origins{kinds: unknown}) }
func (t *trail) absent(s *state)                  { t.note(s, origins{kinds: absent}) }
func (t *trail) leaves(s *state)                  { t.at(s.body).fromCallers = true }

// follow runs the search, and hands what each call found to the bodies that entered it. It returns the number of states.
func (t *trail) follow(seeds []seed) (searched int) {
	t.startAt(seeds)
	t.run()
	var changed []*context
	for _, entered := range t.contexts {
		changed = append(changed, entered)
	}
	for len(changed) > 0 {
		entered := changed[len(changed)-1]
		changed = changed[:len(changed)-1]
		for _, caller := range entered.callers {
			if t.note(caller, entered.origins) && caller.context != nil {
				changed = append(changed, caller.context)
			}
		}
	}
	if t.capped != nil {
		for _, at := range seeds {
			t.at(at.body).kinds |= unknown
		}
	}
	// The states are by far the larger part, and a trail may be kept.
	searched, t.search = len(t.order), nil
	return searched
}

// The callers of some nodes are those that the graph has, sorted by whether a summary accounts for them.
type callers struct {
	// bodies hold the calls or statements in question.
	bodies []*body
	// between are the nodes without a summary that lie below those, such as callbacks that were written inline.
	between []graph.Ref
	// unaccounted are the callers that give values which no summary tells.
	unaccounted []graph.Ref
}

func (p *Program) callersOf(b *body) *callers {
	if b.callers == nil {
		var bodies []*body
		for _, at := range p.sitesOf(b) {
			if len(bodies) == 0 || bodies[len(bodies)-1] != at.body {
				bodies = append(bodies, at.body)
			}
		}
		b.callers = p.account(p.nodesOf(b), bodies)
	}
	return b.callers
}

// account walks up from some nodes, through those that have no summary, and holds what it meets against bodies.
func (p *Program) account(below []graph.Ref, bodies []*body) *callers {
	found := &callers{bodies: bodies}
	seen, expected := map[graph.Ref]bool{}, map[*body]bool{}
	for _, n := range below {
		seen[n] = true
	}
	for _, b := range bodies {
		expected[b] = true
	}
	var accounted []graph.Ref
	for queue := slices.Clone(below); len(queue) > 0; queue = queue[1:] {
		isCalled := false
		for e := range p.g.StoredIn(queue[0]) {
			isCalled = isCalled || e.Type.Graded()
			// A superseded call runs a copy, and is accounted for there.
			if !e.Type.Graded() || e.Flags.Has(graph.Superseded) || seen[e.From] {
				continue
			}
			seen[e.From] = true
			own := p.bodiesOf(e.From)
			if p.g.Kind(e.From) == graph.KindEndpoint {
				own = p.bindingsOf(e.From)
			}
			switch {
			case slices.ContainsFunc(own, func(b *body) bool { return expected[b] }):
				accounted = append(accounted, e.From)
			case own == nil && isCode(p.g.Kind(e.From)):
				found.between, queue = append(found.between, e.From), append(queue, e.From)
			default:
				found.unaccounted = append(found.unaccounted, e.From)
			}
		}
		if !isCalled && !p.g.IsShared(queue[0]) {
			found.unaccounted = append(found.unaccounted, queue[0])
		}
	}
	// A function that is called by name was not written inline, so what it does on the way is not known.
	for _, n := range accounted {
		if p.callsAny(n, found.between) {
			found.unaccounted = append(found.unaccounted, n)
		}
	}
	return found
}

func isCode(kind graph.Kind) bool {
	return kind == graph.KindSymbol || kind == graph.KindFile || kind == graph.KindStatement
}

func (p *Program) callsAny(caller graph.Ref, nodes []graph.Ref) bool {
	if len(nodes) == 0 {
		return false
	}
	isAmong := func(id string) bool {
		return slices.ContainsFunc(nodes, func(n graph.Ref) bool { return !p.g.IsShared(n) && p.g.ID(n) == id })
	}
	return slices.ContainsFunc(p.bodiesOf(caller), func(b *body) bool {
		return slices.ContainsFunc(b.Calls, func(call flow.Call) bool { return slices.ContainsFunc(call.Targets, isAmong) })
	})
}
