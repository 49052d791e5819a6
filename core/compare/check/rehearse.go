package check

import (
	"path"
	"slices"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/lineage"
	"github.com/cascade-graph/cascade/core/sql/schema"
)

func isQuery(change catalog.Change) bool { return change.Op == catalog.RunQuery }

// rehearse runs the steps on the base, and returns the refusals that the statements on rows among them meet.
// Building a schema reads few of those, since dumps are full of them.
func rehearse(changes []catalog.Change, base, head *schema.Layout) (refusals []Finding) {
	if len(base.Databases) != 1 || len(head.Databases) != 1 || !isWhole(base) || !slices.ContainsFunc(changes, isQuery) {
		return nil
	}
	start, end, doubt := asMigrated(base.Databases[0]), asMigrated(head.Databases[0]), unknownSteps(base)
	// The steps of a changelog in another format are not among the changes, and may come before any of them.
	lacksSteps := slices.ContainsFunc(head.Databases[0].Replayed, isChangelog)
	for _, change := range changes {
		for _, o := range obstaclesTo(&change, start) {
			if o.Opaque {
				return refusals
			}
			if isQuery(change) && (!lacksSteps || len(obstaclesTo(&change, end)) > 0) {
				f := Finding{Kind: RefusedMigration, Cause: o.Cause, Doubt: doubt, File: o.Place.File, Line: o.Place.Line}
				refusals = append(refusals, f)
			}
		}
	}
	return refusals
}

// asMigrated returns the catalog as the migrations leave it. An ORM's own file may leave out columns that are there.
func asMigrated(d *schema.Database) *catalog.Catalog {
	c := d.Catalog.Clone()
	for _, t := range d.Outranked {
		c.Put(t.Clone())
	}
	return c
}

func isChangelog(file string) bool {
	return slices.Contains([]string{".xml", ".yaml", ".yml", ".json"}, lower(path.Ext(file)))
}

// obstaclesTo makes a change, and returns the obstacles that it meets.
func obstaclesTo(change *catalog.Change, c *catalog.Catalog) []catalog.Obstacle {
	known := len(c.Obstacles)
	_ = lineage.Apply(c, change) // head's own replay has reported that
	return c.Obstacles[known:]
}
