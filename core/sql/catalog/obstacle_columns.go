package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/dialect"
)

// This file holds the refusals of changes to a table's columns.

func (r *refusal) ofNewColumn(t *Table) string {
	switch {
	case t.Partition && r.isPostgres():
		return blocked("add a column to "+t.Name.String(), "it is a partition")
	case r.After != "" && r.After != First:
		return r.lacking(t, []string{r.After})
	}
	return r.ofDefault(&r.Column)
}

func (r *refusal) ofDefault(column *Column) string {
	values := r.EnumValues(column)
	isNumber := strings.Trim(r.Default, "0123456789") == "" // MySQL picks a value by its place
	isAmong := slices.Contains(values, r.Default) || r.isMySQL() && HasName(values, r.Default)
	isPlaceholder := strings.Contains(r.Default, "${")
	if values == nil || isNumber || isAmong || isPlaceholder || strings.HasPrefix(column.Type, "set(") {
		return ""
	}
	return fmt.Sprintf("the default '%s' is not among the values of %s", r.Default, column.Name)
}

func (r *refusal) ofColumn(t *Table, column *Column) string {
	name := "column " + t.Name.String() + "." + column.Name
	switch r.Op {
	case DropColumn:
		if r.isMySQL() && len(t.Columns) == 1 && !t.Open && !r.Replace {
			return blocked("drop "+name, "it is the table's last")
		}
		if r.isMySQL() {
			return blocked("drop "+name, cmp.Or(r.computedFrom(t, column), r.ownKeyOn(t, column), r.mysqlKeyOn(t, column)))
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
		if r.Op == RedefineColumn {
			return cmp.Or(blocked("change the type of "+name, r.ofNewType(t, column)), r.ofDefault(&r.Column))
		}
		return blocked("rename "+name, r.inherited(t, column))
	case SetType:
		return blocked("change the type of "+name, r.ofNewType(t, column))
	case SetDefault:
		if t.Origin == FromDDL {
			return r.ofDefault(column)
		}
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
	if r.isMySQL() {
		return r.ofMySQLNewType(t, column)
	}
	// A changelog is not marked Exact, and its tool adds the conversion.
	if r.Exact && !r.Converts && t.Origin == FromDDL && r.needsConversion(column, &r.Column) {
		return fmt.Sprintf("%s does not become %s without USING", column.Type, r.Column.Type)
	}
	return cmp.Or(r.inherited(t, column), partitionedBy(t, column), r.dependsOn(t, column))
}

// ofMySQLNewType names a foreign key whose two ends would no longer be integers of one size.
func (r *refusal) ofMySQLNewType(t *Table, column *Column) string {
	from, to := canonicalType(column.Type), canonicalType(r.Column.Type)
	if r.Unchecked || from == to || !strings.Contains(from, "int") {
		return ""
	}
	return cmp.Or(r.ownKeyOn(t, column), r.foreignKeyTo(t, including(column)))
}

func (r *refusal) ownKeyOn(t *Table, column *Column) string {
	for _, key := range t.ForeignKeys {
		if HasName(key.Columns, column.Name) {
			r.relyOnKeysOf(t)
			return "foreign key " + key.Name + " needs it"
		}
	}
	return ""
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

// dependsOn names a view, trigger, policy or generated column whose definition PostgreSQL ties to the column.
func (r *refusal) dependsOn(t *Table, column *Column) string {
	for _, member := range r.family(t) {
		if views := r.viewsOn(member, column.Name); views != nil {
			return dependsOnIt(views[0])
		}
	}
	if watchers := r.watchers(t, column.Name); watchers != nil {
		return watchers[0].String() + " depends on it"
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
