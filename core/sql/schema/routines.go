package schema

import (
	"slices"

	"github.com/cascade-graph/cascade/core/sql/catalog"
)

// routinesOf replays the routines in a database's files, then those of the files that hold nothing else.
func (l *load) routinesOf(d *draft) []catalog.Routine {
	var routines []catalog.Routine
	replay := func(e *entry, onlyAdds bool) {
		if e.script == nil {
			return
		}
		for _, r := range e.script.Routines {
			if r.Database == "" || d.Name == "" || databaseName(r.Database) == d.Name {
				routines = withRoutine(routines, r, onlyAdds)
			}
		}
	}
	for _, u := range d.units {
		for _, s := range u.steps {
			for _, e := range append([]*entry{s.entry}, s.included...) {
				if e.used || u.role == managed || u.role == numbered {
					replay(e, u.role == upgrade)
				}
			}
		}
	}
	for _, e := range l.entries {
		if l.servesWithRoutines(e, d) {
			replay(e, false)
		}
	}
	for _, r := range routines {
		l.byPath[r.Place.File].used = true
	}
	return routines
}

func withRoutine(routines []catalog.Routine, r catalog.Routine, onlyAdds bool) []catalog.Routine {
	at := slices.IndexFunc(routines, func(other catalog.Routine) bool {
		sameTable := r.Table.Name == "" || catalog.SameName(other.Table.Name, r.Table.Name)
		return other.Kind == r.Kind && catalog.SameName(other.Name, r.Name) && sameTable
	})
	if at >= 0 {
		if onlyAdds && routines[at].Place.File != r.Place.File {
			return routines
		}
		routines = slices.Delete(routines, at, at+1)
	}
	if r.Dropped {
		return routines
	}
	return append(routines, r)
}

// servesWithRoutines reports whether a file that changes no table is a loose script for this database.
func (l *load) servesWithRoutines(e *entry, d *draft) bool {
	if e.leftOut != "" || e.content == nil || e.script == nil || len(e.script.Changes) > 0 || len(e.script.Routines) == 0 {
		return false
	}
	role, _ := roleOf(e)
	name := l.databaseOf(e, "")
	return role == dump && (name == "" || name == d.Name) && (e.dialect == "" || d.Catalog.Dialect == "" || e.dialect.Family() == d.Catalog.Dialect.Family()) &&
		slices.ContainsFunc(d.Owners, func(owner string) bool { return l.related(owner, e.owner) })
}
