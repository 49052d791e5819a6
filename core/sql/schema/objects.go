package schema

import (
	"slices"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/ddl"
)

// This file replays what is no table: routines, triggers, types, sequences and indexes.

// addLooseObjects applies the scripts for this database that shape no table.
func (r *replay) addLooseObjects(d *draft) {
	for _, e := range r.entries {
		if !r.servesWithObjects(e, d) {
			continue
		}
		for i := range e.script.Changes {
			change := &e.script.Changes[i]
			switch {
			case change.Database != "" && d.Name != "" && databaseName(change.Database) != d.Name:
			case r.explicit:
				r.apply(step{entry: e}, change)
			case isOfRoutine(change):
				r.replayRoutine(step{entry: e}, change)
			default:
				r.addObject(step{entry: e}, change)
			}
		}
	}
}

func (l *load) servesWithObjects(e *entry, d *draft) bool {
	if e.leftOut != "" || e.content == nil || e.script == nil || ddl.ShapesTables(e.script.Changes) {
		return false
	}
	isStep := func(u *unit) bool {
		return slices.ContainsFunc(u.steps, func(s step) bool { return s.entry == e || slices.Contains(s.included, e) })
	}
	if len(e.script.Changes) == 0 || slices.ContainsFunc(d.units, isStep) {
		return false
	}
	role, _ := roleOf(e)
	name, own := l.databaseOf(e, ""), d.Catalog.Dialect
	sameDialect := e.dialect == "" || own == "" || e.dialect.Family() == own.Family()
	return (role == dump || l.explicit) && (name == "" || name == d.Name) && sameDialect &&
		slices.ContainsFunc(d.Owners, func(owner string) bool { return l.related(owner, e.owner) })
}

func isOfRoutine(change *catalog.Change) bool {
	definesOrDrops := change.Op == catalog.CreateObject || change.Op == catalog.DropObject
	return definesOrDrops && change.Object.Kind != catalog.Type && change.Object.Kind != catalog.Sequence
}

// applyDumped applies a dump's change to something that belongs to no table, unless another dump supersedes it.
func (r *replay) applyDumped(s step, change *catalog.Change, contributes bool) {
	isOwn := change.Object == nil || r.Catalog.Existing(change) == nil ||
		r.Catalog.Existing(change).Place.File == change.Place.File
	switch {
	case !contributes:
	case isOfRoutine(change):
		r.replayRoutine(s, change)
	case isOwn:
		r.apply(s, change)
	}
}

// replayRoutine applies a definition or a drop out of its order, so the drop must take nothing else along.
func (r *replay) replayRoutine(s step, change *catalog.Change) {
	alone := *change
	alone.Cascade = false
	if change.Op == catalog.CreateObject || r.Catalog.Existing(change) != nil {
		r.apply(s, &alone)
	}
}

// addObject applies a change only as far as it adds something, or replaces what its own file defined.
func (r *replay) addObject(s step, change *catalog.Change) {
	switch change.Op {
	case catalog.CreateObject, catalog.DropObject:
		existing := r.Catalog.Existing(change)
		if existing == nil || existing.Place.File == change.Place.File {
			r.replayRoutine(s, change)
		}
	case catalog.AddValue, catalog.OwnSequence:
		if r.Catalog.Existing(change) != nil {
			r.apply(s, change)
		}
	case catalog.AddIndex, catalog.Attach:
		if r.Catalog.Target(change) != nil {
			r.apply(s, change)
		}
	default:
	}
}

// replayRoutines applies the routines of steps that a dump already reflects, since dumps often leave routines out.
func (r *replay) replayRoutines(steps []step) {
	for _, s := range steps {
		for i := range s.changes {
			if isOfRoutine(&s.changes[i]) {
				r.replayRoutine(s, &s.changes[i])
			}
		}
	}
}
