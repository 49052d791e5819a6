package schema

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/core/sql/catalog"
)

// joinLocations makes one series of the Flyway folders that can share a history,
// since Flyway orders the files of all its locations together.
func joinLocations(units []*unit) []*unit {
	var joined []*unit
	for _, u := range units {
		at := slices.IndexFunc(joined, func(other *unit) bool {
			sameDatabase := other.database == u.database || u.database == ""
			return isFlyway(u) && isFlyway(other) && other.owner == u.owner && sameDatabase && !clash(u, other)
		})
		if at < 0 {
			joined = append(joined, u)
			continue
		}
		series := joined[at]
		series.steps, series.dialect = append(series.steps, u.steps...), cmp.Or(series.dialect, u.dialect)
	}
	return joined
}

func isFlyway(u *unit) bool {
	kind, _ := flywayVersion(u.steps[0].entry.Path)
	return kind != 0 && u.steps[0].entry.changelog == nil
}

// clash reports whether Flyway would fail on both series together: they have a version in common, or create one
// table twice.
func clash(a, b *unit) bool {
	versions, created := map[string]*unit{}, map[catalog.Name]*unit{}
	twice, removed := map[catalog.Name]bool{}, map[catalog.Name]bool{}
	for _, u := range []*unit{a, b} {
		for _, s := range u.steps {
			if kind, version := flywayVersion(s.entry.Path); kind == 'V' {
				if versions[version] == a && u == b {
					return true
				}
				versions[version] = u
			}
		}
		for change := range u.all {
			switch name := change.Table; {
			case change.Op == catalog.DropTable, change.Op == catalog.RenameTable:
				removed[name] = true
			case change.Op == catalog.CreateTable && !change.Optional && !change.Definition.View:
				twice[name] = twice[name] || created[name] == a && u == b
				created[name] = u
			}
		}
	}
	for name, isTwice := range twice {
		if isTwice && !removed[name] {
			return true
		}
	}
	return false
}
