package values

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A sink is a place from which a statement takes a column's value.
type sink struct {
	seed
	// ifSet says that an absent value leaves the column alone.
	ifSet bool
	// inserts says that the row is a new one. For an ORM's statement only its accesses can tell.
	inserts, byORM bool
}

// A store is what one statement does to one column.
type store struct {
	statement graph.Ref
	sinks     []sink
	// entities lead to the objects that an upsert is given. A new one gets a row, whatever its fields were copied from.
	entities []sink
	// always says that the column changes whatever the sinks are given, as when the SQL computes it.
	always bool
	// unchanged says that the lane knows the column to be stored as it was loaded.
	unchanged bool
}

// newness is a field that no code has, so following it finds where an object itself comes from.
var newness = step{Step: flow.Step{Name: "(new)"}}

// storesOf returns the statements that write a column. admits may be nil.
func (p *Program) storesOf(n graph.Ref, admits func(graph.Ref) bool) (stores []store) {
	c := p.columnAt(n)
	attributes := p.attributesOf(c)
	for e := range p.g.In(n) {
		s := store{statement: e.From, unchanged: e.Flags.Has(graph.Unchanged)}
		last := len(stores) - 1
		isRepeat := last >= 0 && stores[last].statement == s.statement && stores[last].unchanged == s.unchanged
		if e.Type != graph.Writes || isRepeat || admits != nil && !admits(e.From) {
			continue
		}
		if s.unchanged {
			stores = append(stores, s)
			continue
		}
		var placeholders []place
		for _, id := range p.statementIDs(e.From) {
			for _, at := range p.slotsNaming(id, flow.Placeholder, flow.WrittenColumn, flow.Stored) {
				if at.about().Kind == flow.Placeholder {
					placeholders = append(placeholders, at)
				} else {
					p.addORMSinks(&s, seed{place: at, grade: e.Grade}, attributes)
				}
			}
		}
		if placeholders != nil {
			p.addPlaceholderSinks(&s, placeholders, c, e.Grade)
		}
		stores = append(stores, s)
	}
	return stores
}

func (p *Program) addORMSinks(s *store, at seed, attributes *attributeFinder) {
	slot := at.about()
	if slot.Kind == flow.WrittenColumn {
		for _, at.path = range p.columnPaths(at.place, attributes.column) {
			s.sinks = append(s.sinks, sink{seed: at, ifSet: slot.IfSet, byORM: true})
		}
		return
	}
	for _, attribute := range attributes.from(slot.Detail) {
		s.always = s.always || attribute.Generated && !attribute.related
		if to, ok := p.prefixed(attribute.steps, nil); ok {
			// A related entity that is not there is not saved.
			ifSet := attribute.related || slot.IfSet && !attribute.Always
			at.path = to
			isUpsert := slot.Index == flow.Upsert
			s.sinks = append(s.sinks, sink{seed: at, ifSet: ifSet, byORM: !isUpsert})
			if isUpsert {
				at.path, _ = p.prefixed(attribute.steps[:len(attribute.steps)-1], p.link(newness, nil))
				s.entities = append(s.entities, sink{seed: at, ifSet: ifSet})
			}
		}
	}
}

func (p *Program) addPlaceholderSinks(s *store, placeholders []place, c column, grade graph.Grade) {
	for _, a := range p.sqlOf(p.g.ID(s.statement)).Assignments {
		if columnOfTarget(a.Target) != c {
			continue
		}
		given := false
		for _, name := range a.Names {
			to := p.link(step{Step: flow.Step{Name: name}}, nil)
			for _, at := range placeholders {
				if !p.isGiven(at, to) {
					continue
				}
				given = true
				start := seed{place: at, path: to, grade: grade, derived: !a.Alone}
				next := sink{seed: start, ifSet: at.about().IfSet, inserts: a.Inserts}
				if !slices.Contains(s.sinks, next) {
					s.sinks = append(s.sinks, next)
				}
			}
		}
		s.always = s.always || !given || !a.Alone
	}
}

// isGiven reports whether some flow fills a path at a slot.
func (p *Program) isGiven(at place, to *path) bool {
	return slices.ContainsFunc(at.body.usesOf(at.slot).writes, func(position int32) bool {
		_, fits := p.fit(to, at.body.Flows[position].To.Path)
		return fits
	})
}
