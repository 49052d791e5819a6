package values

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// Effects grades each way in which a node leads to what a walk is about. Ungraded stands for not at all.
type Effects [effectKinds]graph.Grade

// An Effect is one of those ways.
type Effect uint8

// The effects.
const (
	Runs     Effect = iota // it runs the code
	Touches                // it reads the data, or deletes it
	Writes                 // it can give the column a value
	Rewrites               // it stores the value that it has loaded
	effectKinds
)

func (e *Effects) add(more Effects) (grew bool) {
	for i, grade := range more {
		grew, e[i] = grew || grade > e[i], max(e[i], grade)
	}
	return grew
}

func only(effect Effect, grade graph.Grade) (e Effects) {
	e[effect] = grade
	return e
}

// An outcome hears what a write or a dispatch means for the nodes above it.
type outcome interface {
	// decided is told that a node has these effects whoever calls it.
	decided(n graph.Ref, effects Effects)
	// onTheWay is told that a node has them for some callers, of which it hears too.
	onTheWay(n graph.Ref, effects Effects)
	// has reports whether a node is of interest, and starts whether its callers are beyond what is asked.
	has(n graph.Ref) bool
	starts(n graph.Ref) bool
}

// sinkRules is what makes sinks alike, so that one search serves them all.
type sinkRules struct {
	ifSet, inserts bool
	// byORM is the statement, where only its accesses can tell whether it inserts.
	byORM graph.Ref
}

// findWriters tells out who can write a column, and returns how many places it searched.
func (p *Program) findWriters(n graph.Ref, out outcome) (searched int) {
	var order []sinkRules
	seeds := map[sinkRules][]seed{}
	var climbs []func(map[sinkRules]*writeClimb)
	for _, s := range p.storesOf(n, out.has) {
		if s.unchanged {
			out.decided(s.statement, only(Rewrites, graph.Exact))
			continue
		}
		if s.always || s.sinks == nil || out.starts(p.g.Original(s.statement)) {
			out.decided(s.statement, only(Writes, graph.Exact))
			continue
		}
		s.sinks = append(s.sinks, s.entities...)
		rulesOf := func(at sink) sinkRules {
			if at.byORM {
				return sinkRules{at.ifSet, false, p.g.Original(s.statement)}
			}
			return sinkRules{at.ifSet, at.inserts, graph.None}
		}
		var bodies []*body
		for _, at := range s.sinks {
			if rules := rulesOf(at); p.isOfInterest(at.body, out) {
				if seeds[rules] == nil {
					order = append(order, rules)
				}
				seeds[rules], bodies = append(seeds[rules], at.seed), append(bodies, at.body)
			}
		}
		climbs = append(climbs, func(byRules map[sinkRules]*writeClimb) {
			var effects Effects
			for _, at := range s.sinks {
				if slices.Contains(bodies, at.body) {
					effects.add(byRules[rulesOf(at)].from(at.body))
				}
			}
			p.bridge(s.statement, bodies, effects, out)
		})
	}
	c, byRules := p.columnAt(n), map[sinkRules]*writeClimb{}
	for _, rules := range order {
		t := p.newTrail(func(s *state) origins { return origins{kinds: p.writeOrigin(s, c)} })
		t.within = func(b *body) bool { return p.isOfInterest(b, out) }
		searched += t.follow(seeds[rules])
		byRules[rules] = &writeClimb{p, t, rules, out, map[*body]Effects{}}
	}
	for _, climb := range climbs {
		climb(byRules)
	}
	return searched
}

func (p *Program) isOfInterest(b *body, out outcome) bool {
	return b.node() == graph.None || slices.ContainsFunc(p.nodesOf(b), out.has)
}

// bridge deals with what lies between a statement and the bodies that have its sinks.
func (p *Program) bridge(statement graph.Ref, bodies []*body, effects Effects, out outcome) {
	if slices.ContainsFunc(bodies, func(b *body) bool { return b.node() == p.g.Original(statement) || b.node() == statement }) {
		return
	}
	above := p.account([]graph.Ref{statement}, bodies)
	for _, n := range above.unaccounted {
		out.decided(n, only(Writes, graph.SoundSet))
		effects.add(only(Writes, graph.SoundSet))
	}
	for _, n := range above.between {
		out.onTheWay(n, effects)
		if out.starts(n) {
			out.decided(n, only(Writes, graph.SoundSet))
		}
	}
}

func (p *Program) writeOrigin(s *state, written column) originKinds {
	if s.path.innermost() == newness.Step {
		return p.entityOrigin(s)
	}
	switch s.about().Kind {
	case flow.Absent:
		if s.path != nil {
			return 0 // an object that is not there is not saved
		}
		return absent
	case flow.Object:
		if s.path.isPlain() {
			return p.sureness(s)
		}
		return absent
	case flow.Constant, flow.Computed:
		if s.path != nil && isCallStep(s.path.Name) {
			return absent // a literal has nothing that a lane keeps beside a value
		}
		if !s.path.isPlain() {
			return unknown
		}
		return p.sureness(s)
	case flow.Row, flow.ReadColumn, flow.Loaded:
		return p.loadOrigin(s, written)
	case flow.Placeholder, flow.WrittenColumn, flow.Stored, flow.Response, flow.Sent:
		return 0 // the search starts there
	default:
		return p.sureness(s)
	}
}

// entityOrigin is for an entity that an upsert gets. The objects around it, such as its list, may well be new.
func (p *Program) entityOrigin(s *state) originKinds {
	if s.about().Kind == flow.Object && s.path.rest == nil {
		return p.sureness(s)
	}
	return 0
}

func (p *Program) sureness(s *state) originKinds {
	if s.grade == graph.Exact {
		return given
	}
	return unknown
}

func (p *Program) loadOrigin(s *state, written column) (kinds originKinds) {
	cells, known := p.cellsAt(s)
	for _, c := range cells {
		if c.column == written && !c.computed && !s.derived {
			kinds |= loaded
		} else {
			kinds |= p.sureness(s)
		}
	}
	switch {
	case kinds != 0:
		return kinds
	case known:
		return absent
	}
	return unknown
}

// A writeClimb goes up a trail, and says what each body on it does to the column.
type writeClimb struct {
	*Program
	trail *trail
	rules sinkRules
	out   outcome
	seen  map[*body]Effects
}

// from returns what a body does for any of its callers.
func (c *writeClimb) from(b *body) Effects {
	effects, seen := c.seen[b]
	stop := c.trail.stops[b]
	if seen || stop == nil {
		return effects
	}
	c.seen[b], effects = effects, c.effectsOf(stop.kinds)
	nodes := c.nodesOf(b)
	if stop.fromCallers && slices.ContainsFunc(nodes, c.out.starts) {
		effects.add(only(Writes, graph.Exact))
	}
	for _, n := range nodes {
		c.out.decided(n, effects)
	}
	if stop.fromCallers {
		effects.add(c.above(c.callersOf(b)))
	}
	for _, n := range nodes {
		c.out.onTheWay(n, effects)
	}
	c.seen[b] = effects
	return effects
}

func (c *writeClimb) above(callers *callers) (effects Effects) {
	for _, caller := range callers.bodies {
		effects.add(c.from(caller))
	}
	for _, n := range slices.Concat(callers.unaccounted, slices.DeleteFunc(slices.Clone(callers.between), c.goesOn)) {
		c.out.decided(n, only(Writes, graph.SoundSet))
		effects.add(only(Writes, graph.SoundSet))
	}
	for _, n := range callers.between {
		c.out.onTheWay(n, effects)
	}
	return effects
}

func (c *writeClimb) goesOn(n graph.Ref) bool { return !c.out.starts(n) }

func (c *writeClimb) effectsOf(kinds originKinds) Effects {
	inserts := func() bool {
		return c.rules.inserts || c.rules.byORM != graph.None && !c.mayUpdate(c.rules.byORM)
	}
	// An object is new, and so without the field, before a loaded value is copied into it.
	writesNull := kinds&(absent|loaded) == absent && !c.rules.ifSet
	switch {
	case kinds&given != 0, writesNull, kinds&loaded != 0 && inserts():
		return only(Writes, graph.Exact)
	case kinds&unknown != 0:
		return only(Writes, graph.SoundSet)
	case kinds&loaded != 0:
		return only(Rewrites, graph.Exact)
	}
	return Effects{}
}

func (p *Program) mayUpdate(statement graph.Ref) bool {
	return slices.ContainsFunc(append([]graph.Ref{statement}, p.g.Copies(statement)...), func(n graph.Ref) bool {
		return p.allStatements().MayUpdate(p.g.ID(n))
	})
}
