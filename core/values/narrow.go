package values

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Above returns what each node above the seeds can do to them, and whether values had any say in that.
// around says to go on from a filter or aspect to what it runs with.
func (p *Program) Above(seeds []graph.Ref, around bool) (effects map[graph.Ref]Effects, narrowed bool) {
	defer p.lock()()
	return p.above(seeds, around)
}

func (p *Program) above(seeds []graph.Ref, around bool) (effects map[graph.Ref]Effects, narrowed bool) {
	a := &ascent{
		Program: p, around: around, effects: map[graph.Ref]Effects{}, decisions: map[graph.Ref]Effects{},
		seeds: map[graph.Ref]bool{}, columns: map[graph.Ref]bool{},
	}
	for _, n := range seeds {
		a.seeds[n] = true
		a.decided(n, only(Runs, graph.Exact))
	}
	for len(a.queue) > 0 {
		n := a.queue[0]
		a.queue = a.queue[1:]
		a.climb(n)
	}
	return a.effects, a.narrowed
}

// An ascent spreads effects against the edges of the graph.
type ascent struct {
	*Program
	// decisions are the effects that a node passes to all of its callers.
	effects, decisions map[graph.Ref]Effects
	seeds, columns     map[graph.Ref]bool
	queue              []graph.Ref
	around, narrowed   bool
}

func (a *ascent) has(graph.Ref) bool    { return true }
func (a *ascent) starts(graph.Ref) bool { return false }

func (a *ascent) onTheWay(n graph.Ref, effects Effects) {
	if known := a.effects[n]; known.add(effects) {
		a.effects[n] = known
	}
}

func (a *ascent) decided(n graph.Ref, effects Effects) {
	if known := a.decisions[n]; known.add(effects) {
		a.decisions[n], a.queue = known, append(a.queue, n)
		a.onTheWay(n, effects)
	}
}

func (a *ascent) climb(n graph.Ref) {
	effects := a.decisions[n]
	keys, isRegistered := []int32(nil), false
	if a.g.Kind(n) == graph.KindSymbol && !a.g.IsShared(n) && a.isDispatchedTo(n) {
		keys, isRegistered = a.keysOf(n)
	}
	for e := range a.g.StoredIn(n) {
		switch {
		case e.Type == graph.Around && a.around:
			a.decided(e.From, effects)
		case !e.Type.Graded() || e.Type == graph.Around, e.Flags.Has(graph.Superseded) && !a.seeds[n]:
		case e.Type == graph.Writes && a.g.Kind(n) == graph.KindColumn:
			if !a.columns[n] {
				a.columns[n], a.narrowed = true, true
				a.findWriters(n, a)
			}
		case e.Type == graph.Writes:
			a.decided(e.From, only(Writes, graph.Exact))
		case e.Type == graph.Reads || e.Type == graph.Deletes:
			a.decided(e.From, only(Touches, graph.Exact))
		case e.Type == graph.Dispatches && isRegistered:
			for _, caller := range a.g.Users(e.From) {
				a.dispatch(caller, n, keys, effects)
			}
		case e.Grade > graph.Heuristic:
			a.decided(e.From, effects)
		default:
			a.decided(e.From, effects.atMost(graph.Heuristic))
		}
	}
}

func (e Effects) atMost(grade graph.Grade) Effects {
	for i := range e {
		e[i] = min(e[i], grade)
	}
	return e
}

func (p *Program) isDispatchedTo(n graph.Ref) bool {
	for e := range p.g.StoredIn(n) {
		if e.Type == graph.Dispatches {
			return true
		}
	}
	return false
}

func (a *ascent) dispatch(caller, target graph.Ref, keys []int32, effects Effects) {
	calls := a.keyedCallsOf(caller, target)
	if calls == nil {
		a.decided(caller, effects)
	}
	for _, call := range calls {
		a.narrowed = true
		a.findDispatchers(call, keys, effects, a)
	}
}

// A Descent tells a walk down from some starts which writes and dispatches those can bring about.
type Descent struct {
	program *Program
	seeds   []graph.Ref
	reached func(graph.Ref) bool
	found   Effects
	// searched counts the places that the searches for its columns have passed.
	searched int
	// Capped is the bound that left some columns unsearched, if one did.
	Capped *fact.Cap
}

var descentStates = fact.Cap{Most: 300_000, Of: "places passed by the values that one target writes"}

// Below starts a descent. reached says what the walk has come to so far.
func (p *Program) Below(seeds []graph.Ref, reached func(graph.Ref) bool) *Descent {
	return &Descent{program: p, seeds: seeds, reached: reached}
}

func (d *Descent) has(n graph.Ref) bool        { return d.reached(n) }
func (d *Descent) starts(n graph.Ref) bool     { return slices.Contains(d.seeds, n) }
func (d *Descent) onTheWay(graph.Ref, Effects) {}

// decided needs no climb, since all that the walk has reached lies below its starts.
func (d *Descent) decided(n graph.Ref, effects Effects) {
	if d.reached(n) {
		d.found.add(effects)
	}
}

// Column returns what the starts can do to a column that the walk's statements write.
func (d *Descent) Column(n graph.Ref) Effects {
	defer d.program.lock()()
	if descentStates.Exceeded(d.searched) {
		d.Capped = &descentStates
		return only(Writes, graph.SoundSet)
	}
	d.found = Effects{}
	d.searched += d.program.findWriters(n, d)
	return d.found
}

// RegisteredDispatches returns the edges by which some nodes dispatch to a function that has keys.
func (p *Program) RegisteredDispatches(nodes []graph.Ref) (edges []graph.Edge) {
	defer p.lock()()
	for _, n := range nodes {
		for _, e := range p.g.StoredOut(n) {
			if e.Type != graph.Dispatches || p.g.IsShared(e.To) {
				continue
			}
			if _, isRegistered := p.keysOf(e.To); isRegistered {
				edges = append(edges, e)
			}
		}
	}
	return edges
}

// Dispatches reports whether the starts can make a call take one of those edges, as far as the walk has come.
func (d *Descent) Dispatches(e graph.Edge) bool {
	p := d.program
	defer p.lock()()
	keys, _ := p.keysOf(e.To)
	return slices.ContainsFunc(p.g.Users(e.From), func(caller graph.Ref) bool {
		if !d.reached(caller) {
			return false
		}
		calls := p.keyedCallsOf(caller, e.To)
		return calls == nil || slices.ContainsFunc(calls, func(call *keyedCall) bool {
			return p.findDispatchers(call, keys, Effects{}, d)
		})
	})
}
