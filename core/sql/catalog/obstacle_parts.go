package catalog

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cascade-graph/cascade/core/sql/dialect"
)

// This file holds the refusals of changes to a table's columns and constraints.

func (r *refusal) ofColumn(t *Table, column *Column) string {
	name := "column " + t.Name.String() + "." + column.Name
	switch r.Op {
	case DropColumn:
		if r.isMySQL() {
			return blocked("drop "+name, cmp.Or(r.computedFrom(t, column), r.mysqlKeyOn(t, column)))
		}
		reason := cmp.Or(r.inherited(t, column), partitionedBy(t, column))
		if reason == "" && !r.Cascade {
			reason = cmp.Or(r.dependsOn(t, column), r.foreignKeyTo(t, including(column)))
		}
		return blocked("drop "+name, reason)
	case RenameColumn, RedefineColumn:
		if other := t.clash(r.Column.Name, r.Exact); other != nil && other != column && !r.Optional && t.Origin == FromDDL {
			return blocked("rename "+name, "the table already has a column "+other.Name)
		}
		return blocked("rename "+name, r.inherited(t, column))
	case SetType:
		return blocked("change the type of "+name, r.ofNewType(t, column))
	case SetNotNull:
		if r.isPostgres() && column.Primary && !r.Column.NotNull && !t.Drifted {
			return blocked("let "+name+" be NULL", "it is in the primary key")
		}
	default:
	}
	return ""
}

func including(column *Column) func([]string) bool {
	return func(columns []string) bool { return HasName(columns, column.Name) }
}

func (r *refusal) ofNewType(t *Table, column *Column) string {
	if !r.isPostgres() {
		return ""
	}
	// A changelog is not marked Exact, and its tool adds the conversion.
	if r.Exact && !r.Converts && t.Origin == FromDDL && r.needsConversion(column, &r.Column) {
		return fmt.Sprintf("%s does not become %s without USING", column.Type, r.Column.Type)
	}
	return cmp.Or(r.inherited(t, column), partitionedBy(t, column), r.dependsOn(t, column))
}

func (r *refusal) inherited(t *Table, column *Column) string {
	for _, name := range t.Parents {
		if parent := r.Catalog.Table(name); parent != nil && parent.Column(column.Name) != nil {
			return "it is inherited from " + parent.Name.String()
		}
	}
	return ""
}

func partitionedBy(t *Table, column *Column) string {
	if HasName(t.PartitionKey, column.Name) {
		return "the table is partitioned by it"
	}
	return ""
}

// dependsOn names a view, trigger or generated column whose definition PostgreSQL ties to the column.
func (r *refusal) dependsOn(t *Table, column *Column) string {
	for _, member := range r.family(t) {
		if views := r.viewsOn(member, column.Name); views != nil {
			return dependsOnIt(views[0])
		}
	}
	for _, trigger := range r.Triggers(t) {
		if trigger.watches(column.Name) {
			return trigger.String() + " depends on it"
		}
	}
	return r.computedFrom(t, column)
}

func (r *refusal) computedFrom(t *Table, column *Column) string {
	for _, other := range t.Columns {
		if HasName(other.Inputs, column.Name) && !HasName(r.Together, other.Name) {
			return "column " + other.Name + " is generated from it"
		}
	}
	return ""
}

// mysqlKeyOn names a key or check that MySQL does not drop with its column.
func (r *refusal) mysqlKeyOn(t *Table, column *Column) string {
	for _, key := range t.ForeignKeys {
		if HasName(key.Columns, column.Name) {
			r.relyOnKeysOf(t)
			return "foreign key " + key.Name + " needs it"
		}
	}
	outlives := func(columns []string) bool {
		return HasName(columns, column.Name) && len(columns) > 1 && !Covers(r.Together, columns)
	}
	for _, key := range t.UniqueKeys() {
		if outlives(key.Columns) && r.Dialect == dialect.MariaDB {
			r.relyOnKeysOf(t)
			return "it is part of a unique key"
		}
	}
	for _, check := range t.Checks {
		if outlives(check.Columns) {
			r.relyOnKeysOf(t)
			return "check " + check.Name + " needs it"
		}
	}
	return cmp.Or(partitionedBy(t, column), r.foreignKeyTo(t, including(column)))
}

func (r *refusal) ofConstraint(t *Table) string {
	switch r.Op {
	case DropPrimaryKey:
		return blocked("drop the primary key of "+t.Name.String(), r.ofDropIndex(t, t.Index("primary")))
	case DropIndex, DropConstraint:
		isKey := func(key ForeignKey) bool { return SameName(key.Name, r.Name) }
		if r.Op == DropIndex || !slices.ContainsFunc(t.ForeignKeys, isKey) {
			return blocked("drop "+r.Name+" of "+t.Name.String(), r.ofDropIndex(t, t.Index(r.Name)))
		}
	case AddPrimaryKey:
		if t.PrimaryKey() != nil && !r.Optional && t.Origin == FromDDL {
			r.relyOnKeysOf(t)
			return fmt.Sprintf("table %s already has a primary key", t.Name)
		}
		return r.lacking(t, r.Change.Key.Columns)
	case AddForeignKey:
		if target, columns := r.Referenced(t, &r.Change.Key); target != nil && !r.Unchecked {
			return cmp.Or(r.lacking(t, r.Change.Key.Columns), r.lacking(target, columns))
		}
		return r.lacking(t, r.Change.Key.Columns)
	case AddIndex:
		if r.Index.Name != "" && r.Name == "" && !r.Optional && t.Index(r.Index.Name) != nil {
			r.relyOnKeysOf(t)
			return fmt.Sprintf("table %s already has an index %s", t.Name, r.Index.Name)
		}
		if !r.Index.Expression {
			return r.lacking(t, r.Index.Columns)
		}
	default:
	}
	return ""
}

func (r *refusal) lacking(t *Table, columns []string) string {
	for _, name := range columns {
		if t.Column(name) == nil && !t.Open && !r.Optional {
			return fmt.Sprintf("table %s has no column %s", t.Name, name)
		}
	}
	return ""
}

func (r *refusal) ofDropIndex(t *Table, index *Index) string {
	switch {
	case index == nil || r.Unchecked:
		return ""
	case r.isMySQL():
		return r.ofMySQLDropIndex(t, index)
	case r.Op == DropIndex && index.Constraint:
		return "it belongs to a constraint, which DROP CONSTRAINT drops"
	case r.Cascade || !index.Unique || index.Partial:
		return ""
	}
	same := slices.DeleteFunc(t.UniqueKeys(), func(key Index) bool { return !SameNames(key.Columns, index.Columns) })
	if len(same) > 1 && same[0].Name != index.Name { // a foreign key is tied to the oldest
		return ""
	}
	return r.foreignKeyTo(t, func(columns []string) bool { return SameNames(columns, index.Columns) })
}

// ofMySQLDropIndex names what needs an index that starts with its columns, and has only this one.
func (r *refusal) ofMySQLDropIndex(t *Table, index *Index) string {
	needs := func(columns []string) bool {
		serves := func(other Index) bool {
			return len(columns) > 0 && len(other.Columns) >= len(columns) && SameNames(other.Columns[:len(columns)], columns)
		}
		return serves(*index) && !slices.ContainsFunc(slices.Concat(t.Indexes, t.UniqueKeys()), func(other Index) bool {
			return other.Name != index.Name && serves(other)
		})
	}
	for _, column := range t.Columns {
		if column.Counter && needs([]string{column.Name}) {
			return "the auto-increment column " + column.Name + " needs it"
		}
	}
	for _, key := range t.ForeignKeys {
		if needs(key.Columns) {
			r.relyOnKeysOf(t)
			return "foreign key " + key.Name + " needs it"
		}
	}
	return r.foreignKeyTo(t, needs)
}
