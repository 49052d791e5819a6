package check

import (
	"slices"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/schema"
)

// danglingSteps reports the indexes and keys that are put on, or lead to, a table that never exists. The catalog
// lets them pass, since it does not know the tables that an ORM creates.
func danglingSteps(changes []catalog.Change, before, after *schema.Layout) []Finding {
	if !isWhole(before) {
		return nil
	}
	passing := map[string]bool{}
	for i := range changes {
		if changes[i].Op == catalog.CreateTable {
			passing[changes[i].Table.Name] = true
		}
		passing[changes[i].To.Name] = true
	}
	var findings []Finding
	for i := range changes {
		for _, name := range requiredTables(&changes[i]) {
			was, _ := nearestTable(before, name, "")
			is, _ := nearestTable(after, name, "")
			if was == nil && is == nil && name.Schema == "" && !passing[name.Name] {
				findings = append(findings, Finding{
					Kind: RefusedMigration, Cause: "table " + name.Name + " does not exist",
					File: changes[i].Place.File, Line: changes[i].Place.Line,
				})
			}
		}
	}
	return findings
}

// isWhole reports whether a table that the schema lacks is sure to stop a migration.
func isWhole(layout *schema.Layout) bool {
	return len(layout.Databases) > 0 && !slices.ContainsFunc(layout.Databases, func(d *schema.Database) bool {
		family := d.Catalog.Dialect.Family()
		isStrict := family == dialect.PostgreSQL || family == dialect.MySQL
		return !isStrict || d.Partial != "" || d.Unsure != "" || !hasDeclaredTables(d)
	})
}

func requiredTables(change *catalog.Change) (names []catalog.Name) {
	switch {
	case change.Optional && change.Op != catalog.CreateTable:
	case change.Op == catalog.AddIndex, change.Op == catalog.AddCheck:
		names = append(names, change.Table)
	case change.Unchecked:
	case change.Op == catalog.AddForeignKey:
		names = append(names, change.Key.Target)
	case change.Op == catalog.CreateTable:
		for _, key := range change.Definition.ForeignKeys {
			names = append(names, key.Target)
		}
	}
	return names
}
