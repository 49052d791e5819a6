package check

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/ddl"
	"github.com/cascade-graph/cascade/core/sql/liquibase"
	"github.com/cascade-graph/cascade/core/sql/schema"
)

// Some old migrations run after the branch's new ones: Flyway's repeatable scripts, and the change sets that
// Liquibase repeats. So the branch can break them without touching them.

var repeatMark = regexp.MustCompile(`(?i)runAlways|alwaysRun|runOnChange`)

// repeat returns the refusals that those migrations meet now, and did not meet on the base.
func (p *plan) repeat() (refusals []Finding) {
	for _, after := range p.head.Databases {
		before := earlierState(p.base, p.head, after)
		isOwn := func(b *batch) bool { return b.database == after }
		isMigrated := len(p.rewritten) > 0 || slices.ContainsFunc(p.batches, isOwn)
		if before == nil || !hasDeclaredTables(before) || !isMigrated {
			continue
		}
		for _, b := range p.repeated(after) {
			now, doubt := p.schemaFor(b, before), doubtOfRows(p.base, before)
			if b.set != nil {
				may, must := b.set.RunsOn(now)
				if !may || b.set.MayFail() {
					continue
				} else if !must {
					doubt = mayBeSkipped
				}
			}
			old := b.obstaclesOn(asMigrated(before))
			for _, o := range b.obstaclesOn(now) {
				if !slices.Contains(old, o) {
					refusals = append(refusals, Finding{
						Kind: RefusedMigration, File: o.Place.File, Line: o.Place.Line,
						Cause: o.Cause, Doubt: cmp.Or(o.Doubt, doubt),
					})
				}
			}
		}
	}
	return refusals
}

// repeated returns the migrations of a database that may run again, as head has them.
func (p *plan) repeated(d *schema.Database) (batches []*batch) {
	if p.open == nil {
		return nil
	}
	for _, file := range d.Replayed {
		text, _ := p.open(file) // the schema was just made from it
		if schema.IsRepeatable(file) && !isChangelog(file, text) {
			changes := readSteps(file, ddl.Thin(text, d.Catalog), d)
			batches = append(batches, &batch{file: file, database: d, changes: changes})
		}
		if !isChangelog(file, text) || !repeatMark.MatchString(text) {
			continue
		}
		for _, set := range liquibase.ReadChangelog(file, text, d.Catalog.Dialect, p.replayOf(file, d)).Sets {
			if set.RunsAlways() || set.RunsOnChange() {
				changes := set.Steps(d.Catalog, p.read).Changes
				batches = append(batches, &batch{file: file, database: d, set: set, changes: changes})
			}
		}
	}
	return batches
}

// schemaFor returns the schema that a repeated migration meets. A change set that runs only when it changes
// is not run again on an existing database, and on a new one meets just the steps that stand before it.
func (p *plan) schemaFor(repeated *batch, before *schema.Database) *catalog.Catalog {
	if repeated.set == nil || repeated.set.RunsAlways() || repeated.set.RunsLast() {
		return asMigrated(repeated.database)
	}
	now, whole := asMigrated(before), p.replayOf(repeated.file, repeated.database)
	for _, b := range p.batches {
		if b.database == repeated.database && whole.Precedes(b.file, b.set, repeated.set) {
			b.obstaclesOn(now)
		}
	}
	return now
}

// obstaclesOn runs a batch on a schema, as far as it can be followed, and returns what its steps meet.
func (b *batch) obstaclesOn(c *catalog.Catalog) (obstacles []catalog.Obstacle) {
	for i := range b.changes {
		met := obstaclesTo(&b.changes[i], c)
		if slices.ContainsFunc(met, isOpaque) {
			break
		}
		if isQuery(b.changes[i]) || b.set != nil && b.set.RunsAlways() { // head's own replay has judged the others
			obstacles = append(obstacles, met...)
		}
	}
	return obstacles
}
