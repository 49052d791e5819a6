package check

import (
	"slices"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/schema"
)

// reportObstacles reports what keeps the change's own migrations from running, or from being understood. An old
// obstacle is known again by its cause, since its file may have moved.
func reportObstacles(report *Report, before, after []*schema.Database) {
	type identity struct{ cause, digest string }
	old := map[identity]int{}
	for _, d := range before {
		for _, o := range d.Catalog.Obstacles {
			old[identity{o.Cause, o.Digest}]++
		}
	}
	for _, d := range after {
		unknown := d.Unsure
		for _, o := range d.Catalog.Obstacles {
			f := Finding{Kind: RefusedMigration, Cause: o.Cause, Doubt: o.Doubt, File: o.Place.File, Line: o.Place.Line}
			switch {
			case o.Opaque:
				f.Kind, f.Doubt = OpaqueMigration, "what it changes cannot be told"
				unknown = o.Place.File + " makes changes that cannot be told"
			case f.Doubt == "":
				f.Doubt = unknown
			}
			if key := (identity{o.Cause, o.Digest}); old[key] > 0 {
				old[key]--
			} else {
				report.add(fault{Finding: f})
			}
		}
	}
}

// removedObjects returns the routines, sequences and enum values that a change takes away.
func removedObjects(before, after *schema.Layout) []Removal {
	var removed []Removal
	add := func(name string) {
		if !slices.ContainsFunc(removed, func(r Removal) bool { return r.Name == name }) {
			removed = append(removed, Removal{Name: name})
		}
	}
	var names []catalog.ObjectName
	for _, d := range before.Databases {
		for _, o := range d.Catalog.Objects {
			names = append(names, o.ObjectName)
		}
		for _, t := range d.Catalog.Sorted() {
			for _, value := range lostValuesOf(t, d.Catalog, after) {
				add(value)
			}
		}
	}
	for _, d := range after.Databases {
		for _, name := range d.Catalog.Removed {
			if !slices.ContainsFunc(before.Databases, func(old *schema.Database) bool { return old.Catalog.WasRemoved(name) }) {
				names = append(names, name)
			}
		}
	}
	for _, name := range names {
		called := name.Kind == catalog.Function || name.Kind == catalog.Procedure || name.Kind == catalog.Sequence
		if called && !slices.ContainsFunc(after.Databases, func(d *schema.Database) bool { return d.Catalog.Find(name) != nil }) {
			add(name.Name.Name)
		}
	}
	return removed
}

// lostValuesOf returns the values that a table's enums no longer take.
func lostValuesOf(t *catalog.Table, in *catalog.Catalog, after *schema.Layout) (lost []string) {
	for i := range t.Columns {
		values := in.EnumValues(&t.Columns[i])
		if values == nil {
			continue
		}
		if now, d := nearestTable(after, t.Name, t.Place.File); now != nil && now.Column(t.Columns[i].Name) != nil {
			lost = append(lost, lostValues(values, d.Catalog.EnumValues(now.Column(t.Columns[i].Name)))...)
		}
	}
	return lost
}

// lostValues returns the old values of an enum that are not among the new, if it still is one.
func lostValues(old, now []string) []string {
	return slices.DeleteFunc(slices.Clone(old), func(value string) bool { return now == nil || slices.Contains(now, value) })
}
