package catalog

import (
	"cmp"
	"fmt"
	"slices"
)

// An Obstacle is a reason why a migration would not run, or why what it does cannot be told.
type Obstacle struct {
	Place Place
	Cause string
	// Opaque says that the change is unknown, rather than refused. Digest then tells it from others.
	Opaque bool
	Digest string
	// Misfit says that it names what does not exist, or creates what does.
	Misfit bool
	// Doubt says why the refusal is not certain.
	Doubt string
}

// NoteMisfit records the error that Apply gave for a migration as an Obstacle. Earlier migrations did run, so after
// one that does not fit it is the catalog that may be wrong.
func (c *Catalog) NoteMisfit(change *Change, err error) {
	obstacle := Obstacle{Place: change.Place, Cause: err.Error(), Misfit: true}
	if slices.ContainsFunc(c.Obstacles, func(o Obstacle) bool { return o.Misfit && o.Place.File != change.Place.File }) {
		obstacle.Doubt = "an earlier migration does not fit the schema either"
	}
	c.Obstacles = append(c.Obstacles, obstacle)
}

func (c *Catalog) noteObstacle(change *Change) {
	obstacle := Obstacle{Place: change.Place, Opaque: change.Op >= CallRoutine}
	switch {
	case change.Op == RunUnknown && change.Kind != "":
		obstacle.Cause = "the migration takes away or narrows a part of the schema that is not read: " + string(change.Kind)
		obstacle.Digest = change.Name
	case change.Op == RunUnknown:
		obstacle.Cause, obstacle.Digest = "the migration runs SQL that it puts together at run time", change.Name
	case change.Op == CallRoutine:
		for _, o := range c.Find(change.Object.ObjectName) {
			if o.Code.Alters {
				obstacle.Cause = "the migration calls " + o.String() + ", which may change the schema"
			}
		}
	case c.isPostgres() || c.isMySQL():
		r := refusal{Catalog: c, Change: change}
		obstacle.Cause = r.cause()
		obstacle.Doubt = r.doubt
	}
	if obstacle.Cause != "" {
		c.Obstacles = append(c.Obstacles, obstacle)
	}
}

// A refusal looks for the reason why the server would not make a change. Each method returns one, or nothing.
type refusal struct {
	*Catalog
	*Change
	doubt string
}

func (r *refusal) cause() string {
	t := r.Target(r.Change)
	switch {
	case r.Op >= CreateObject:
		return r.ofObject()
	case r.Op == DropSchema:
		return r.ofDropSchema()
	case r.Op == CreateTable && !r.Definition.View:
		return r.ofNewTable(t)
	case r.Op == CreateTable:
		return r.ofNewView(t)
	case t == nil:
		return r.ofMissingTable()
	case r.misspells(r.Change):
		return fmt.Sprintf("a name in this change to %s differs in case from the one in the schema", t.Name)
	case r.Op == DropTable:
		return blocked("drop "+string(t.kind())+" "+t.Name.String(), r.ofDropTable(t))
	case r.Op == RenameTable:
		return r.ofRename(t)
	case t.View && t.Origin == FromDDL && !r.Optional && r.needsTable(t):
		return blocked("change "+t.Name.String(), "it is a "+string(t.kind()))
	case r.Op == AddColumn:
		return r.ofNewColumn(t)
	case r.Op > AddColumn && r.Op < CommentColumn:
		if column := t.Column(r.Name); column != nil {
			return r.ofColumn(t, column)
		}
		return ""
	}
	return r.ofConstraint(t)
}

func (r *refusal) needsTable(view *Table) bool {
	return r.Op == AddColumn || r.Op == DropColumn || r.Op == SetType || r.Op == AddIndex && !view.Materialized
}

func blocked(action, reason string) string {
	if reason == "" {
		return ""
	}
	return "cannot " + action + ": " + reason
}

func (t *Table) kind() Kind {
	switch {
	case t.Materialized:
		return MaterializedKind
	case t.View:
		return ViewKind
	}
	return TableKind
}

func (r *refusal) ofMissingTable() string {
	if r.Op == DropIndex && r.Change.Table.Name == "" &&
		r.where(func(t *Table) bool { return t.Origin != FromDDL || t.Drifted }) == nil {
		return r.unknownPart("the schema")
	}
	if _, gone := r.Gone[r.Catalog.Key(r.Change.Table)]; gone && !r.ShapesTable() && !r.Optional {
		return fmt.Sprintf("table %s no longer exists", r.Change.Table)
	}
	return ""
}

func (r *refusal) ofDropSchema() string {
	schema := r.Change.Table.Schema
	if tables := r.where(func(t *Table) bool { return r.inSchema(t.Name, schema) }); tables != nil && !r.Cascade {
		return blocked("drop schema "+schema, "it holds "+tables[0].Name.String())
	}
	return ""
}

func (r *refusal) ofNewTable(existing *Table) string {
	t := r.Definition
	if existing != nil && r.Optional {
		return ""
	}
	if r.PrimaryKeys > 1 {
		return blocked("create "+r.Change.Table.String(), "it has more than one primary key")
	}
	for i := range t.Columns {
		if name := t.Columns[i].Name; t.position(name) != i {
			return blocked("create "+r.Change.Table.String(), "it has two columns called "+name)
		}
		if c := &t.Columns[i]; r.isMySQL() && c.Counter && c.Type != "serial" && !t.isIndexed(c) {
			return blocked("create "+r.Change.Table.String(), "the auto-increment column "+c.Name+" is in no key")
		}
	}
	for i := range t.ForeignKeys {
		if target, columns := r.Referenced(t, &t.ForeignKeys[i]); target != nil && target != existing && !r.Unchecked {
			if reason := cmp.Or(r.lacking(target, columns), r.notUnique(target, columns)); reason != "" {
				return reason
			}
		}
	}
	return ""
}

func (t *Table) isIndexed(c *Column) bool {
	return c.Primary || slices.ContainsFunc(t.Indexes, func(index Index) bool { return HasName(index.Columns, c.Name) })
}

func (r *refusal) ofNewView(existing *Table) string {
	view := r.Definition
	if existing == nil || r.Optional && !r.Replace || r.Exact && existing.Name.Name != r.Change.Table.Name {
		return ""
	}
	if !existing.View || !r.Replace && r.Kind != "" {
		return fmt.Sprintf("%s %s already exists", existing.kind(), existing.Name)
	}
	for i, column := range existing.Columns {
		kept := i < len(view.Columns) && SameName(view.Columns[i].Name, column.Name)
		if !kept && r.Exact && !view.Open && !existing.Open {
			return blocked("replace view "+existing.Name.String(),
				"its column "+column.Name+" would be dropped, moved or renamed")
		}
	}
	return ""
}

func (r *refusal) ofRename(t *Table) string {
	other := r.Catalog.Table(Name{Schema: cmp.Or(r.To.Schema, t.Name.Schema), Name: r.To.Name})
	if other == nil || other == t || r.Optional || other.Origin == FromEntity || r.Exact && other.Name.Name != r.To.Name {
		return ""
	}
	return blocked("rename "+t.Name.String(), other.Name.String()+" already exists")
}

func (r *refusal) ofDropTable(t *Table) string {
	known := t.Origin == FromDDL && (r.isPostgres() || !r.Optional)
	if r.Kind != "" && r.Kind != t.kind() && known {
		return "the statement calls it a " + string(r.Kind)
	}
	if r.isPostgres() && r.Cascade {
		return ""
	}
	if r.isPostgres() {
		for _, other := range slices.Concat(r.viewsOn(t, ""), r.Children(t)) {
			if !other.Partition && !HasName(r.Together, other.Name.Name) {
				return dependsOnIt(other)
			}
		}
	}
	return r.foreignKeyTo(t, func([]string) bool { return true })
}

func dependsOnIt(t *Table) string { return fmt.Sprintf("%s %s depends on it", t.kind(), t.Name) }

// foreignKeyTo names a key that leads to columns of t which match, and that would outlive the change.
func (r *refusal) foreignKeyTo(t *Table, match func(columns []string) bool) string {
	holders := r.where(func(other *Table) bool {
		if other.Origin == FromEntity || other.Origin == FromLane && other.Drifted {
			return false // what code says of a key does not show that the database still has it
		}
		if r.Unchecked || r.Op == DropTable && (other == t || HasName(r.Together, other.Name.Name)) {
			return false
		}
		return slices.ContainsFunc(other.ForeignKeys, func(key ForeignKey) bool {
			goesToo := other == t && r.Op == DropColumn && Covers(r.Together, key.Columns)
			return !goesToo && r.leadsTo(other, &key, t, match)
		})
	})
	if holders == nil {
		return ""
	}
	r.relyOnKeysOf(holders[0])
	return "a foreign key of " + holders[0].Name.String() + " refers to it"
}

func (r *refusal) relyOnKeysOf(t *Table) {
	if t.Drifted || t.Origin != FromDDL {
		r.doubt = "the constraints of " + t.Name.String() + " are not all known"
	}
}

func (r *refusal) ofObject() string {
	if r.Op >= SetSearchPath {
		return ""
	}
	o := r.Existing(r.Change)
	switch {
	case o == nil:
	case r.Op == CreateObject && !r.Replace && !r.Optional:
		return o.String() + " already exists"
	case r.Op == CreateObject && r.Replace && r.isPostgres() && o.Code != nil:
		if from, to := o.Code.Result, r.Object.Code.Result; from != "" && to != "" && !SameType(from, to) {
			return blocked("replace "+o.String(), "what it returns would change, so it must be dropped first")
		}
		for i, name := range o.Code.Parameters[:min(len(o.Code.Parameters), len(r.Object.Code.Parameters))] {
			if name != "" && !SameName(name, r.Object.Code.Parameters[i]) {
				return blocked("replace "+o.String(), "its parameter "+name+" would be renamed, so it must be dropped first")
			}
		}
	case r.Op == AddValue && !r.Optional && slices.Contains(o.Values, r.Name):
		return fmt.Sprintf("%s already has the value '%s'", o, r.Name)
	case r.Op == RenameValue && !r.Optional && !slices.Contains(o.Values, r.Name):
		return fmt.Sprintf("%s has no value '%s'", o, r.Name)
	case r.Op == DropObject && r.isPostgres() && !r.Cascade:
		return blocked("drop "+o.String(), r.dependentsOf(o).first())
	}
	return ""
}

func (d dependents) first() string {
	switch {
	case d.columns != nil:
		return fmt.Sprintf("column %s.%s depends on it", d.columns[0].Table, d.columns[0].Column)
	case d.views != nil:
		return dependsOnIt(d.views[0])
	case d.triggers != nil:
		return d.triggers[0].String() + " depends on it"
	}
	return ""
}
