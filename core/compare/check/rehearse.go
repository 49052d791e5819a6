package check

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/ddl"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/lineage"
	"github.com/cascade-graph/cascade/core/sql/schema"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

func isQuery(change catalog.Change) bool { return change.Op == catalog.RunQuery }

// rehearse runs the batches on the base, and returns the refusals that the statements on rows among them meet.
// Building a schema reads few of those, since dumps are full of them.
func (p *plan) rehearse() (refusals []Finding) {
	for _, after := range p.head.Databases {
		own := slices.DeleteFunc(slices.Clone(p.batches), func(b *batch) bool { return b.database != after })
		before := earlierState(p.base, p.head, after)
		if before == nil || !hasDeclaredTables(before) || !slices.ContainsFunc(own, (*batch).hasSQL) {
			continue
		}
		r := &rehearsal{
			plan: p, own: own, now: asMigrated(before), end: asMigrated(after), doubt: doubtOfRows(p.base, before),
			mayLackSteps: len(p.rewritten) > 0 || slices.ContainsFunc(after.Replayed, IsChangelog),
		}
		if isWhole(p.base) {
			r.dangling = newDanglingSearch(p.changes(), p.base, p.head)
		}
		r.forgetUndone()
		r.run()
		refusals = append(refusals, r.refusals...)
	}
	return refusals
}

// A rehearsal runs the batches of one database.
type rehearsal struct {
	*plan
	own []*batch
	// now is the schema as far as the batches have come, and end the one at head.
	now, end *catalog.Catalog
	doubt    string
	// mayLackSteps says that end can show the work of steps which are in no batch.
	mayLackSteps bool
	dangling     *danglingSearch
	refusals     []Finding
}

// earlierState returns the base's version of a database of head's, or nil.
func earlierState(base, head *schema.Layout, after *schema.Database) *schema.Database {
	if len(base.Databases) == 1 && len(head.Databases) == 1 {
		return base.Databases[0]
	}
	for _, before := range base.Databases {
		if len(before.Replayed) > 0 && slices.Contains(after.Replayed, before.Replayed[0]) {
			return before
		}
	}
	return nil
}

// doubtOfRows says why a statement on rows that does not fit a database's catalog may still run, if it may.
func doubtOfRows(base *schema.Layout, d *schema.Database) string {
	switch family := d.Catalog.Dialect.Family(); {
	case family == "":
		return "nothing says which database it is for"
	case family != dialect.PostgreSQL && family != dialect.MySQL:
		return "there is no parser for " + string(d.Catalog.Dialect) + " here"
	}
	return cmp.Or(unknownSteps(base), d.Partial)
}

// forgetUndone takes out of the base what was made by steps that the branch deletes.
func (r *rehearsal) forgetUndone() {
	var removed []string
	for _, change := range r.changes() {
		if removesColumn(&change) {
			removed = append(removed, change.Name)
		} else if change.Op == catalog.DropTable || change.Op == catalog.RenameTable {
			removed = append(removed, change.Table.Name)
		}
	}
	forget := func(made catalog.Place, name string, drop catalog.Change) {
		if r.rewritten[made.File] && !catalog.HasName(removed, name) {
			_ = r.now.Apply(&drop) // it was just found
		}
	}
	for _, t := range r.now.Sorted() {
		switch final := r.end.Table(t.Name); {
		case t.View || catalog.HasName(removed, t.Name.Name):
		case final == nil:
			forget(t.Place, t.Name.Name, catalog.Change{Op: catalog.DropTable, Table: t.Name})
		default:
			for _, c := range slices.Clone(t.Columns) {
				if final.Column(c.Name) == nil {
					forget(c.Place, c.Name, catalog.Change{Op: catalog.DropColumn, Table: t.Name, Name: c.Name})
				}
			}
		}
	}
}

func (r *rehearsal) run() {
	for at, b := range r.own {
		runs, doubt := r.outlook(b)
		if !runs {
			continue
		}
		isJudged := b.set == nil || !b.set.MayFail()
		if isJudged {
			r.verify(b, doubt)
		}
		for i := range b.changes {
			for _, o := range obstaclesTo(&b.changes[i], r.now) {
				if o.Opaque {
					return // head's own replay has reported that
				}
				if isJudged && isQuery(b.changes[i]) && !r.isExcused(at, i, o.Cause) {
					r.refuse(Finding{Kind: RefusedMigration, Cause: o.Cause, File: o.Place.File, Line: o.Place.Line},
						cmp.Or(o.Doubt, doubt, r.doubt))
				}
			}
		}
	}
}

func (r *rehearsal) refuse(f Finding, doubt string) {
	f.Doubt = cmp.Or(f.Doubt, doubt)
	r.refusals = append(r.refusals, f)
}

const mayBeSkipped = "its preconditions may keep it from running"

// outlook reports whether a batch may run at this point, and says why what does not fit in it may do no harm.
func (r *rehearsal) outlook(b *batch) (runs bool, doubt string) {
	if b.isRevised {
		doubt = "it is in an older migration, and the schema may have been another then"
	}
	if b.set == nil {
		return true, doubt
	}
	may, must := b.set.RunsOn(r.now)
	if !must {
		doubt = mayBeSkipped
	}
	if b.isOpaque {
		doubt = "its change set has a part that is not read"
	}
	mayLater, _ := b.set.RunsOn(r.end)
	return may || mayLater, doubt
}

// isExcused reports whether a statement that does not fit now may fit when it really runs.
func (r *rehearsal) isExcused(at, step int, cause string) bool {
	b, words := r.own[at], strings.Fields(cause)
	isAbout := func(name string) bool { return catalog.SameName(name, words[len(words)-1]) }
	adds := func(change catalog.Change) bool {
		return (change.Op == catalog.AddColumn || removesColumn(&change)) && isAbout(change.Column.Name)
	}
	if !b.isRevised && slices.ContainsFunc(b.changes[step:], adds) {
		return false
	}
	for _, later := range r.own[at+1:] {
		if !b.isRevised && !later.isRevised && slices.ContainsFunc(later.changes, adds) {
			return r.isOrderOpen && later.file != b.file
		}
	}
	return slices.ContainsFunc(b.passing, isAbout) || r.mayLackSteps && len(obstaclesTo(&b.changes[step], r.end)) == 0
}

// verify gives a batch's SQL to the real grammar, and looks for names in it that never exist.
// Of an older migration only the new statements on rows count.
func (r *rehearsal) verify(b *batch, doubt string) {
	counts := func(at catalog.Place) bool {
		isThere := func(change catalog.Change) bool { return isQuery(change) && change.Place == at }
		return !b.isRevised || slices.ContainsFunc(b.changes, isThere)
	}
	for _, fault := range b.faults {
		r.refuse(uninterpreted(fault.File, fault.Line, fault.Message), "")
	}
	for _, text := range b.texts {
		place := func(line int) catalog.Place { return catalog.Place{File: text.File, Line: text.Line + line - 1} }
		for _, fault := range ddl.Verify(text.SQL, r.now.Dialect) {
			if at := place(fault.Line); counts(at) && !fact.HasHole(text.SQL) {
				r.refuse(uninterpreted(at.File, at.Line, fault.Message), "")
			}
		}
		if r.dangling == nil {
			continue
		}
		r.dangling.findings = nil
		for _, reference := range ddl.References(text.SQL, r.now.Dialect) {
			r.dangling.statement(reference, place(reference.Line), r.now.Dialect)
		}
		for _, f := range r.dangling.findings {
			if counts(catalog.Place{File: f.File, Line: f.Line}) {
				r.refuse(f, doubt)
			}
		}
	}
}

// asMigrated returns the catalog as the migrations leave it. An ORM's own file may leave out columns that are there.
func asMigrated(d *schema.Database) *catalog.Catalog {
	c := d.Catalog.Clone()
	for _, t := range d.Outranked {
		c.Put(t.Clone())
	}
	return c
}

// IsChangelog reports whether a schema file has one of the formats of a Liquibase changelog other than SQL.
func IsChangelog(file string) bool {
	return slices.Contains([]string{".xml", ".yaml", ".yml", ".json"}, lower(path.Ext(file)))
}

// obstaclesTo makes a change, and returns the obstacles that it meets.
func obstaclesTo(change *catalog.Change, c *catalog.Catalog) []catalog.Obstacle {
	known := len(c.Obstacles)
	_ = lineage.Apply(c, change) // head's own replay has reported that
	return c.Obstacles[known:]
}
