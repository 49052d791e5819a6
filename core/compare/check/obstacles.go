package check

import (
	"slices"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/schema"
)

const (
	makesUnknownChanges = " makes changes that cannot be told"
	changesCannotBeTold = "what it changes cannot be told"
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
				f.Kind, f.Doubt = OpaqueMigration, changesCannotBeTold
				unknown = o.Place.File + makesUnknownChanges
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

// applyLoose makes a step of a script that the schema is not built from, and returns the refusals that it is sure to
// meet. The schema may be ahead of such a script, so only what depends on a table or column counts.
func applyLoose(layout *schema.Layout, change *catalog.Change, written dialect.Dialect) (refusals []Finding) {
	_, d := nearestTable(layout, change.Table, change.Place.File)
	takesAway := change.Op == catalog.DropTable || change.Op == catalog.DropColumn || change.Op == catalog.SetType
	if d == nil || !takesAway || d.Unsure != "" || written.Family() != d.Catalog.Dialect.Family() {
		apply(layout, change)
		return nil
	}
	known := len(d.Catalog.Obstacles)
	apply(layout, change)
	for _, o := range d.Catalog.Obstacles[known:] {
		// A step that could not be read may have made way for it.
		if o.Doubt == "" && !slices.ContainsFunc(d.Catalog.Obstacles, isOpaque) {
			refusals = append(refusals, Finding{Kind: RefusedMigration, Cause: o.Cause, File: o.Place.File, Line: o.Place.Line})
		}
	}
	return refusals
}

func isOpaque(o catalog.Obstacle) bool { return o.Opaque }

// removedObjects returns the routines, sequences and enum values that a change takes away.
func removedObjects(before, after *schema.Layout) []Removal {
	var removed []Removal
	add := func(name string) {
		if !slices.ContainsFunc(removed, func(r Removal) bool { return r.Name == name }) {
			removed = append(removed, Removal{Name: name, IsObject: true})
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
		if called && !slices.ContainsFunc(after.Databases,
			func(d *schema.Database) bool { return d.Catalog.Find(name) != nil }) {
			add(name.Name.Name)
		}
	}
	return removed
}

// lostValuesOf returns the values that a table's enums no longer take.
func lostValuesOf(t *catalog.Table, in *catalog.Catalog, after *schema.Layout) (lost []string) {
	for i := range t.Columns {
		values := in.ElementValues(&t.Columns[i])
		if values == nil {
			continue
		}
		if now, d := nearestTable(after, t.Name, t.Place.File); now != nil && now.Column(t.Columns[i].Name) != nil {
			lost = append(lost, lostValues(values, d.Catalog.ElementValues(now.Column(t.Columns[i].Name)))...)
		}
	}
	return lost
}

// lostValues returns the old values of an enum that are not among the new, if it still is one.
func lostValues(old, now []string) []string {
	return slices.DeleteFunc(slices.Clone(old), func(value string) bool {
		return now == nil || slices.Contains(now, value)
	})
}
