package walk

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/values"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A walk of the edges alone takes every caller of an update for a writer, and every handler of a bus for a
// target. ByValue walks again, and asks the flow of values at those two kinds of edge.

// A narrowing is what values say about one walk.
type narrowing struct {
	// effects has, going up, every node that the walk may enter, and going down, the columns that it writes.
	effects map[graph.Ref]values.Effects
	// closed has the dispatches that a downward walk may not take.
	closed map[[2]graph.Ref]bool
	// carriers hold the values of the fields among the starts.
	carriers []values.Carrier
	// capped is the bound that left some writes as the edges alone give them.
	capped *fact.Cap
}

// ByValue returns the walk without the writes and dispatches that no value can bring about. Going up
// from a field, it also reaches the requests, responses and templates that carry the field.
func (r *Reach) ByValue() *Reach {
	switch {
	case r.Graph.ValueSets() == 0:
		return r
	case r.up:
		r = r.narrowedUp()
	default:
		r = r.narrowedDown()
	}
	r.isByValue = true
	return r
}

// Lineage returns that of the fields among the starts of a walk from ByValue, or nil.
func (r *Reach) Lineage() *values.Lineage { return r.lineage }

// WritesCapped returns the bound that kept a walk from ByValue from narrowing all its writes, or nil.
func (r *Reach) WritesCapped() *fact.Cap {
	if r.narrow == nil {
		return nil
	}
	return r.narrow.capped
}

func (r *Reach) again(narrow *narrowing) *Reach {
	next := &Reach{Graph: r.Graph, Floor: r.Floor, up: r.up, local: r.local, around: r.around, access: r.access}
	next.narrow, next.traced, next.tracedAt = narrow, r.traced, r.tracedFrom()
	next.run(r.starts)
	return next
}

func (r *Reach) narrowedUp() *Reach {
	g, program := r.Graph, values.Of(r.Graph)
	// A field that maps a column stands for that column, whose readers and writers are all reached anyway.
	fields := slices.DeleteFunc(slices.Clone(r.starts), func(n graph.Ref) bool {
		return g.Kind(n) != graph.KindSymbol || Callable(g, n) || r.access != AnyAccess ||
			slices.ContainsFunc(g.StoredOut(n), func(e graph.Edge) bool { return e.Type == graph.Maps })
	})
	narrow, seeds := new(narrowing), slices.Clone(r.seeds)
	lineage := program.OfFields(fields, graph.Heuristic)
	if lineage != nil {
		narrow.carriers = program.Carriers(lineage)
	}
	for _, carrier := range narrow.carriers {
		if !isBoundary(g, carrier.Node) {
			seeds = append(seeds, carrier.Node)
		}
	}
	effects, narrowed := program.Above(seeds, r.around)
	if narrow.effects = effects; narrowed || narrow.carriers != nil {
		r = r.again(narrow)
	}
	r.lineage = lineage
	return r
}

// isBoundary recognises a carrier whose callers need not have the value: a page may well call an endpoint for its other keys.
func isBoundary(g *graph.Graph, n graph.Ref) bool {
	return g.Kind(n) == graph.KindEndpoint || g.Kind(n) == graph.KindStatement
}

func (r *Reach) addCarriers() {
	for _, c := range r.narrow.carriers {
		field := c.Field
		if r.visits[field] == nil {
			field = r.starts[0]
		}
		e := graph.Edge{From: c.Node, To: field, Type: graph.Uses, Grade: c.Grade, File: r.Graph.FileOf(c.Node), Line: c.Line}
		if !isBoundary(r.Graph, c.Node) {
			r.seedFrom(field, c.Node, e)
		} else if r.narrow.effects[c.Node] == (values.Effects{}) {
			r.offer(c.Node, visit{via: e, before: field, depth: 1, grade: c.Grade, last: true})
			if c.Grade >= r.Floor {
				r.steps = append(r.steps, e)
			}
		}
	}
}

// narrowedDown starts with every keyed dispatch closed, and opens those that the code reached so far can take.
func (r *Reach) narrowedDown() *Reach {
	program, narrow := values.Of(r.Graph), &narrowing{closed: map[[2]graph.Ref]bool{}}
	dispatches := program.RegisteredDispatches(r.order)
	for _, e := range dispatches {
		narrow.closed[[2]graph.Ref{e.From, e.To}] = true
	}
	isReached := func(n graph.Ref) bool { return r.visits[n] != nil && r.visits[n].grade >= r.Floor }
	descent := program.Below(slices.Concat(r.seeds, r.tracedEndpoints()), isReached)
	for opened := dispatches != nil; opened; {
		r = r.again(narrow)
		before := len(dispatches)
		dispatches = slices.DeleteFunc(dispatches, func(e graph.Edge) bool {
			opens := r.visits[e.From] != nil && descent.Dispatches(e)
			if opens {
				delete(narrow.closed, [2]graph.Ref{e.From, e.To})
			}
			return opens
		})
		opened = len(dispatches) < before
	}
	narrow.effects = map[graph.Ref]values.Effects{}
	for _, hit := range r.Hits() {
		if r.Graph.Kind(hit.Node) == graph.KindColumn && hit.Access&Write != 0 {
			narrow.effects[hit.Node] = descent.Column(hit.Node)
		}
	}
	if narrow.capped = descent.Capped; len(narrow.effects) == 0 {
		return r
	}
	return r.again(narrow)
}

// allows returns the best grade at which values let a walk take an edge to next.
func (r *Reach) allows(e graph.Edge, next graph.Ref) graph.Grade {
	if r.narrow == nil || r.Graph.IsShared(next) {
		return graph.Exact
	}
	effects, known := r.narrow.effects[next]
	switch {
	case !r.up && e.Type == graph.Dispatches && r.narrow.closed[[2]graph.Ref{e.From, e.To}]:
		return graph.Ungraded
	case !r.up && (e.Type != graph.Writes || !known), r.up && e.Type == graph.Writes:
		return graph.Exact
	case r.up && e.Type == graph.Executes && r.Graph.IsShared(e.To):
		return graph.Exact // a statement does whatever its shared parts do
	}
	grade := effects[values.Runs]
	for effect, access := range accessOfEffect {
		if r.access&access != 0 {
			grade = max(grade, effects[effect])
		}
	}
	return grade
}

var accessOfEffect = [...]Access{values.Touches: Read | Delete, values.Writes: Write, values.Rewrites: Rewrite}

// narrowed returns what is left, for a node, of what the statements below it do.
func (r *Reach) narrowed(n graph.Ref, access Access) Access {
	if r.narrow == nil || access&(Write|Rewrite) == 0 || r.Graph.Kind(n) == graph.KindStatement || r.Graph.IsShared(n) {
		return access
	}
	effects, known := r.narrow.effects[n]
	if !known && !r.up {
		return access
	}
	access &^= Write | Rewrite
	for _, effect := range []values.Effect{values.Writes, values.Rewrites} {
		if effects[effect] >= min(r.Floor, graph.SoundSet) {
			access |= accessOfEffect[effect]
		}
	}
	return access
}
