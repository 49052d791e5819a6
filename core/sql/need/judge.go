package need

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
)

// A judge holds a need against the table that it is about.
type judge struct {
	*Need
	catalog *catalog.Catalog
	table   *catalog.Table
	mysql   bool
}

func (j judge) ofColumn() Verdict {
	t, column := j.table, j.table.Column(j.Column)
	if j.Kind == Spells {
		return j.ofSpelling(column)
	}
	if column == nil {
		return Verdict{}
	}
	if base := j.base(); base != nil && len(column.Sources) == 1 && j.Kind != Compares {
		under := *j.Need
		under.Column = column.Sources[0].Column
		return judge{&under, j.catalog, base, j.mysql}.ofColumn()
	}
	name := t.Name.String() + "." + column.Name
	switch j.Kind {
	case Compares, Stores:
		return j.ofValue(name, column)
	case StoresNull:
		// MySQL fills some columns itself when given NULL, and so may a trigger.
		if t.Required(column) && (!j.mysql || !column.HasDefault) && !j.catalog.FilledByTrigger(t, column.Name) {
			return verdict(Absent, "it stores NULL in %s, which does not take it", name)
		}
	default:
		if column.Generated || column.Always && j.Kind == Assigns {
			return verdict(Contradicted, "it gives a value to %s, which the database generates", name)
		}
	}
	return Verdict{}
}

func (j judge) ofSpelling(column *catalog.Column) Verdict {
	const advice = `%s is spelled "%s" in the schema, and case matters there`
	switch t := j.table; {
	case j.Column == "" && t.Exact && t.Name.Name != j.Table.Name:
		return verdict(Contradicted, "table "+advice, j.Table, t.Name.Name)
	case column != nil && column.Exact && column.Name != j.Column:
		return verdict(Contradicted, "column "+advice, j.Column, column.Name)
	}
	return Verdict{}
}

func (j judge) ofValue(name string, column *catalog.Column) Verdict {
	among := func(values []string) bool {
		if strings.HasPrefix(column.Type, "set(") && catalog.Covers(values, strings.FieldsFunc(j.Name, isComma)) {
			return true
		}
		if j.mysql { // there a number picks a value by its place
			return catalog.HasName(values, j.Name) || j.Name != "" && strings.Trim(j.Name, "0123456789") == ""
		}
		return slices.Contains(values, j.Name)
	}
	var v Verdict
	if values := j.catalog.EnumValues(column); values != nil && !among(values) {
		v = verdict(Contradicted, "'%s' is not among the values of %s", j.Name, name)
		v.Runs = j.mysql && j.Kind == Compares
		return v
	}
	for _, check := range j.table.Checks {
		if check.Values != nil && catalog.SameNames(check.Columns, []string{column.Name}) && !among(check.Values) {
			// The check is only Absent evidence, since a migration may have dropped it by another name.
			v = verdict(Absent, "check %s does not allow '%s' in %s", check.Name, j.Name, name)
			v.Runs = j.Kind == Compares
		}
	}
	return v
}

func isComma(r rune) bool { return r == ',' }

// base returns the one table that a view passes its changes on to, or nil.
func (j judge) base() *catalog.Table {
	if base := j.table.Base(); base != nil {
		if t := j.catalog.Table(*base); t != nil && !t.View {
			return t
		}
	}
	return nil
}

func (j judge) ofTable() Verdict {
	t := j.table
	keyed := t
	if base := j.base(); base != nil && (j.Kind == Conflict || j.Kind == Constraint) {
		keyed = base
	}
	keys, columns := keyed.UniqueKeys(), strings.Join(j.Columns, ", ")
	isWhole := func(key catalog.Index) bool { return !key.Partial && !key.Expression }
	switch j.Kind {
	case Changes:
		if t.Materialized || t.ReadOnly && j.catalog.Triggers(t) == nil {
			return verdict(Absent, "it changes rows of %s, a view that cannot be written to", t.Name)
		}
	case Conflict:
		if !slices.ContainsFunc(keys, j.arbitrates) {
			return verdict(Absent, "ON CONFLICT needs a unique key on %s (%s)", t.Name, columns)
		}
	case Constraint:
		if index := keyed.Index(j.Name); index == nil || !index.Constraint {
			return verdict(j.missingIndex(), "table %s has no constraint %s", t.Name, j.Name)
		}
	case Hint:
		if !j.hasHintedIndex() {
			return verdict(j.missingIndex(), "table %s has no index %s", t.Name, j.Name)
		}
	case FullText:
		serves := func(index catalog.Index) bool { return index.FullText && catalog.SameNames(index.Columns, j.Columns) }
		if !slices.ContainsFunc(t.Indexes, serves) {
			return verdict(Absent, "MATCH needs a full-text index on %s (%s)", t.Name, columns)
		}
	case Groups:
		if primary := t.PrimaryKey(); primary == nil || !catalog.Covers(j.Columns, primary) {
			return verdict(Absent, "it selects %s.%s, and groups neither by that nor by the table's primary key", t.Name,
				j.Column)
		}
	case Truncates:
		for _, other := range j.catalog.Sorted() {
			refers := func(key catalog.ForeignKey) bool {
				target, _ := j.catalog.Referenced(other, &key)
				return target == t
			}
			if !catalog.HasName(j.Columns, other.Name.Name) && slices.ContainsFunc(other.ForeignKeys, refers) {
				return verdict(Absent, "it truncates %s, to which a foreign key of %s refers", t.Name, other.Name)
			}
		}
	case Refreshes:
		if !slices.ContainsFunc(keys, isWhole) {
			return verdict(Absent, "REFRESH … CONCURRENTLY needs a unique index on %s", t.Name)
		}
	default:
	}
	return Verdict{}
}

func (j judge) arbitrates(key catalog.Index) bool {
	columns := slices.Clone(j.Columns)
	for i, name := range columns {
		if c := j.table.Column(name); c != nil && len(c.Sources) == 1 && j.base() != nil {
			columns[i] = c.Sources[0].Column
		}
	}
	isAlike := (j.Partial || !key.Partial) && key.Expression == j.Expression
	return catalog.SameNames(key.Columns, columns) && isAlike && !key.Deferrable
}

// hasHintedIndex also accepts the index that MySQL makes for a foreign key.
func (j judge) hasHintedIndex() bool {
	if index := j.table.Index(j.Name); index != nil {
		return !index.Hidden
	}
	isKey := func(key catalog.ForeignKey) bool { return catalog.SameName(key.Name, j.Name) }
	return j.missingIndex() == Absent && slices.ContainsFunc(j.table.ForeignKeys, isKey)
}

func (j judge) missingIndex() Status {
	if j.catalog.WasRemoved(j.table.IndexName(j.Name)) {
		return Removed
	}
	return Absent
}
