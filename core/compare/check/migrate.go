package check

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/ddl"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/lineage"
	"github.com/cascade-graph/cascade/core/sql/schema"
)

// A migration is the schema that a branch's scripts leave behind.
//
// The schema at head need not show their effect: it may come from a dump or from
// an ORM's own file, which nobody updated. Nor can they simply be run on it, since
// it may show their effect already, and "drop a; rename b to a" is ruinous twice.
// So they are run on the base, and head is then brought in line with the result.
type migration struct {
	base, layout *schema.Layout
	// renamed maps "table.column" in lower case to the column's new name.
	renamed map[string]string
	// removed holds what the scripts take from tables that the schema does not describe.
	removed        []Removal
	unread, review []Finding
	// refusals are those that the scripts meet on the base.
	refusals []Finding
	// shapes says that the branch brings a migration of tables.
	shapes bool
}

func migrate(base, head *schema.Layout, edits Edits) *migration {
	m := &migration{base: base, layout: head, renamed: map[string]string{}}
	planned := newPlan(base, head, edits)
	groups, unread := readScripts(planned.scripts, head)
	m.refusals = append(planned.rehearse(), planned.repeat()...)
	if groups == nil && base == head {
		return m
	}
	m.layout, m.unread = head.Clone(), slices.Concat(planned.unread, unread)
	for _, steps := range groups {
		m.shapes = m.shapes || ddl.ShapesTables(steps.changes)
		m.removed = append(m.removed, unknownRemovals(steps.changes, base)...)
		ran := base.Clone()
		var unshown []*catalog.Change
		replayed := slices.DeleteFunc(slices.Clone(steps.changes), func(change catalog.Change) bool {
			return head.Running(change.Place.File) == nil // a loose script may be for another database
		})
		ofSeries := &newSteps{dialect: steps.dialect, changes: replayed, whole: steps.whole}
		m.refusals = append(m.refusals, danglingSteps(ofSeries, planned.changes(), base, head)...)
		steps.changes = slices.DeleteFunc(steps.changes, isQuery)
		for i := range steps.changes {
			change := &steps.changes[i]
			m.noteRename(change)
			if !m.isShown(change) {
				m.refusals = append(m.refusals, applyLoose(ran, change, steps.dialect)...)
				unshown = append(unshown, change)
			}
		}
		for _, change := range unshown {
			m.catchUp(ran, change, steps.dialect)
		}
		m.dropWhatWent(ran)
	}
	m.dropUnmigrated()
	for i, d := range m.layout.Databases {
		// A step that is repeated meets obstacles that the real one did not.
		d.Catalog.Obstacles = head.Databases[i].Catalog.Obstacles
		lineage.Finish(d.Catalog)
	}
	return m
}

// apply makes a change as far as it fits.
func apply(layout *schema.Layout, change *catalog.Change) {
	t, d := nearestTable(layout, change.Table, change.Place.File)
	if t != nil && change.Op == catalog.CreateTable && !change.Replace {
		return
	}
	if d == nil {
		d = largest(layout.Databases)
	}
	if d != nil {
		_ = lineage.Apply(d.Catalog, change) // a loose script may be for a state that the base is not in
	}
}

// catchUp repeats a step on head, unless head shows it already or a later step undoes it.
func (m *migration) catchUp(ran *schema.Layout, change *catalog.Change, written dialect.Dialect) {
	now, d := nearestTable(m.layout, change.Table, change.Place.File)
	result, _ := nearestTable(ran, change.Table, change.Place.File)
	if d == nil {
		d = largest(m.layout.Databases)
	}
	if d == nil {
		return
	}
	sameDialect := written.Family() == d.Catalog.Dialect.Family()
	has := func(t *catalog.Table, column string) bool { return t != nil && t.Column(column) != nil }
	due := false
	switch {
	case change.Op == catalog.RenameTable:
		target, _ := nearestTable(m.layout, change.To, change.Place.File)
		due = result == nil && target == nil
	case change.Op == catalog.CreateTable:
		due = now == nil && result != nil || sameDialect && change.Replace
	case change.Op == catalog.AddColumn:
		due = sameDialect && !has(now, change.Column.Name) && has(result, change.Column.Name)
	case removesColumn(change) && change.Op != catalog.DropColumn:
		due = !has(result, change.Name) && !has(now, change.Column.Name)
	case change.Op == catalog.DropTable, change.Op == catalog.DropColumn, change.Op == catalog.DropSchema:
		// dropWhatWent sees to these, and to all that goes with them.
	case change.Op == catalog.LoseTrack, change.Op >= catalog.CallRoutine:
	default:
		// An ORM's file has types of its own, and defaults that the database knows nothing of.
		isOwn := now != nil && now.Origin == catalog.FromLane
		due = sameDialect && (!isOwn || change.Op == catalog.SetNotNull || !change.ShapesTable())
	}
	if due {
		repeated := *change
		repeated.Cascade = false
		apply(m.layout, &repeated)
	}
}

func (m *migration) noteRename(change *catalog.Change) {
	if removesColumn(change) && change.Op != catalog.DropColumn {
		m.renamed[strings.ToLower(change.Table.Name+"."+change.Name)] = change.Column.Name
	}
}

// isShown reports whether head was built by running this step, and keeps its result.
func (m *migration) isShown(change *catalog.Change) bool {
	t, _ := nearestTable(m.layout, change.Table, change.Place.File)
	return isReplayed(m.layout, change.Place.File) && (t == nil || t.Origin != catalog.FromLane)
}

// dropWhatWent takes from head the tables and columns that the scripts took from the base.
func (m *migration) dropWhatWent(ran *schema.Layout) {
	for i, d := range m.base.Databases {
		for _, old := range d.Catalog.Sorted() {
			result := ran.Databases[i].Catalog.Table(old.Name)
			if result == nil {
				m.drop(old, catalog.DropTable, "")
				continue
			}
			for _, c := range old.Columns {
				if result.Column(c.Name) == nil {
					m.drop(old, catalog.DropColumn, c.Name)
				}
			}
		}
	}
}

func (m *migration) drop(from *catalog.Table, op catalog.Op, column string) {
	if t, d := nearestTable(m.layout, from.Name, from.Place.File); t != nil && (column == "" || t.Column(column) != nil) {
		_ = d.Catalog.Apply(&catalog.Change{Op: op, Table: t.Name, Name: column}) // it was just found
	}
}

// dropUnmigrated takes out what an ORM's schema file has gained and no migration
// creates. A branch with no migration at all may not be finished, so that is only for review.
func (m *migration) dropUnmigrated() {
	for _, d := range m.layout.Databases {
		for _, t := range d.Catalog.Sorted() {
			if t.Origin != catalog.FromLane || t.View || len(d.Outranked) == 0 || d.Unsure != "" {
				continue
			}
			old := counterpart(m.base, t)
			at := slices.IndexFunc(d.Outranked, func(scripted *catalog.Table) bool { return scripted.Name == t.Name })
			if at < 0 && old == nil {
				m.unmigrated(t, catalog.DropTable, catalog.Column{Place: t.Place})
			}
			for _, c := range slices.Clone(t.Columns) {
				isNew := old == nil || old.Column(c.Name) == nil
				if at >= 0 && isNew && !d.Outranked[at].Open && d.Outranked[at].Column(c.Name) == nil {
					m.unmigrated(t, catalog.DropColumn, c)
				}
			}
		}
	}
}

func (m *migration) unmigrated(t *catalog.Table, op catalog.Op, c catalog.Column) {
	if m.shapes {
		m.drop(t, op, c.Name)
		return
	}
	name := strings.TrimSuffix(t.Name.String()+"."+c.Name, ".")
	m.review = append(m.review, Finding{
		Kind: NoMigration, File: c.Place.File, Line: c.Place.Line, Cause: "no migration creates " + name,
	})
}
