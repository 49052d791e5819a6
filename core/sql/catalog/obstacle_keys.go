package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// This file holds the refusals of changes to a table's indexes and constraints.

func (r *refusal) ofConstraint(t *Table) string {
	switch r.Op {
	case RenameIndex:
		if !r.knowsPart(t) {
			return r.unknownPart(t.Name.String())
		}
	case DropPrimaryKey:
		if t.PrimaryKey() == nil && t.Origin == FromDDL && !t.Open && !t.Drifted && !r.Optional {
			r.doubt = "the database may have one that no schema file shows"
			return fmt.Sprintf("table %s has no primary key", t.Name)
		}
		return blocked("drop the primary key of "+t.Name.String(), r.ofDropIndex(t, t.Index("primary")))
	case DropIndex, DropConstraint, DropForeignKey:
		isKey := func(key ForeignKey) bool { return SameName(key.Name, r.Name) }
		if !r.knowsPart(t) {
			return r.unknownPart(t.Name.String())
		}
		if r.Op == DropIndex || !slices.ContainsFunc(t.ForeignKeys, isKey) {
			return blocked("drop "+r.Name+" of "+t.Name.String(), r.ofDropIndex(t, t.Index(r.Name)))
		}
	case AddPrimaryKey:
		if t.PrimaryKey() != nil && !r.Optional && t.Origin == FromDDL {
			r.relyOnKeysOf(t)
			return fmt.Sprintf("table %s already has a primary key", t.Name)
		}
		return cmp.Or(r.lacking(t, r.Change.Key.Columns), r.acrossPartitions(t, r.Change.Key.Columns))
	case AddForeignKey:
		if target, columns := r.Referenced(t, &r.Change.Key); target != nil && !r.Unchecked {
			return cmp.Or(r.lacking(t, r.Change.Key.Columns), r.lacking(target, columns), r.notUnique(target, columns))
		}
		return r.lacking(t, r.Change.Key.Columns)
	case AddIndex:
		if r.Index.Name != "" && r.Name == "" && !r.Optional && t.Index(r.Index.Name) != nil {
			r.relyOnKeysOf(t)
			return fmt.Sprintf("table %s already has an index %s", t.Name, r.Index.Name)
		}
		if other := r.indexed(Name{Schema: t.Name.Schema, Name: r.Index.Name}); r.Exact && r.Index.Name != "" &&
			r.Name == "" && !r.Optional && other != nil && other.Name.Schema == t.Name.Schema {
			r.relyOnKeysOf(other)
			return fmt.Sprintf("table %s already has an index %s, and names are shared in a schema", other.Name, r.Index.Name)
		}
		if !r.Index.Expression && r.Index.Unique {
			return cmp.Or(r.lacking(t, r.Index.Columns), r.acrossPartitions(t, r.Index.Columns))
		}
		if !r.Index.Expression {
			return r.lacking(t, r.Index.Columns)
		}
	default:
	}
	return ""
}

// acrossPartitions refuses a unique key that lacks a column by which the table is partitioned.
func (r *refusal) acrossPartitions(t *Table, columns []string) string {
	if r.isPostgres() && len(columns) > 0 && !Covers(columns, t.columnsAmong(t.PartitionKey)) {
		return fmt.Sprintf("a unique key of %s must hold the columns that it is partitioned by", t.Name)
	}
	return ""
}

// knowsPart reports whether the table has the index or constraint that is dropped or renamed. MySQL names an index
// that it makes for a foreign key after the key or its column.
func (r *refusal) knowsPart(t *Table) bool {
	if t.Origin != FromDDL || t.Open || t.Drifted {
		return true // its list is known to be short
	}
	return t.isPrimary(r.Name) || slices.ContainsFunc(t.constraintNames(),
		func(name *string) bool { return SameName(*name, r.Name) }) ||
		r.isMySQL() && (r.Op == DropIndex || r.Op == RenameIndex) && (t.Column(r.Name) != nil ||
			r.WasRemoved(ObjectName{foreignKeyKind, t.IndexName(r.Name).Name}))
}

func (r *refusal) unknownPart(owner string) string {
	if r.Optional {
		return ""
	}
	r.doubt = "the database may have made it, or named it, in a way that no schema file shows"
	return fmt.Sprintf("%s has no index or constraint %s", owner, r.Name)
}

func (r *refusal) notUnique(t *Table, columns []string) string {
	fits := func(key Index) bool { return SameNames(key.Columns, columns) }
	if !t.Exact || t.Open || t.Partition || slices.ContainsFunc(t.UniqueKeys(), fits) {
		return ""
	}
	r.relyOnKeysOf(t)
	return fmt.Sprintf("a foreign key needs a unique key on %s (%s)", t.Name, strings.Join(columns, ", "))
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
