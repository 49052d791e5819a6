package livedb

import (
	"database/sql"
	"slices"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

// Each method here reads one row of the query of its name. The rows of one key, index or type follow each other.

func (f *fetch) wants(schema string) bool {
	return len(f.schemas) == 0 || schema == "" || slices.Contains(f.schemas, schema)
}

// tableOf returns a table that has been read, or nil if it is not wanted.
func (f *fetch) tableOf(name catalog.Name) *catalog.SnapshotTable {
	if i, wanted := f.positions[name]; wanted {
		return &f.snapshot.Tables[i]
	}
	return nil
}

func (f *fetch) table(row *sql.Rows) error {
	var t catalog.SnapshotTable
	err := row.Scan(&t.Schema, &t.Name.Name, &t.View, &t.Materialized, &t.Partition, &t.Comment, &t.Query)
	if err == nil && f.wants(t.Schema) {
		f.positions[t.Name], f.snapshot.Tables = len(f.snapshot.Tables), append(f.snapshot.Tables, t)
	}
	return err
}

func (f *fetch) column(row *sql.Rows) error {
	var table catalog.Name
	var c catalog.SnapshotColumn
	var expression, sequence string
	err := row.Scan(&table.Schema, &table.Name, &c.Name, &c.Type, &c.NotNull, &c.HasDefault, &c.Primary, &c.Comment,
		&c.Counter, &c.Always, &expression, &sequence, &c.Invisible)
	if t := f.tableOf(table); t != nil && err == nil {
		c.Generated, c.Inputs = expression != "", f.namesIn(expression)
		if sequence != "" {
			c.Sequence = new(catalog.ParseName(sequence))
		}
		t.Columns = append(t.Columns, c)
	}
	return err
}

// namesIn keeps of an expression only the words that may be columns, and so none of its values.
func (f *fetch) namesIn(expression string) (names []string) {
	tokens := sqlscan.Scan(expression, f.snapshot.Dialect, 1)
	for i, t := range tokens {
		if t.IsName() && !tokens.At(i+1).Is("(") && !tokens.At(i-1).Is("::") {
			names = append(names, t.Value())
		}
	}
	return names
}

func (f *fetch) foreignKey(row *sql.Rows) error {
	var table catalog.Name
	var key catalog.ForeignKey
	var column, target, onDelete, onUpdate string
	err := row.Scan(&table.Schema, &table.Name, &key.Name, &column, &key.Target.Schema, &key.Target.Name, &target,
		&onDelete, &onUpdate)
	t := f.tableOf(table)
	if err != nil || t == nil {
		return err
	}
	if n := len(t.ForeignKeys); n == 0 || t.ForeignKeys[n-1].Name != key.Name {
		key.OnDelete, key.OnUpdate = catalog.ParseAction(onDelete), catalog.ParseAction(onUpdate)
		t.ForeignKeys = append(t.ForeignKeys, key)
	}
	last := &t.ForeignKeys[len(t.ForeignKeys)-1]
	last.Columns, last.TargetColumns = append(last.Columns, column), append(last.TargetColumns, target)
	return nil
}

func (f *fetch) index(row *sql.Rows) error {
	var table catalog.Name
	var index catalog.Index
	var primary, included bool
	var key string
	err := row.Scan(&table.Schema, &table.Name, &index.Name, &primary, &index.Unique, &index.FullText, &index.Constraint,
		&index.Partial, &index.Expression, &included, &key)
	t := f.tableOf(table)
	if err != nil || t == nil {
		return err
	}
	if primary {
		t.PrimaryName = index.Name
		return nil
	}
	if n := len(t.Indexes); n == 0 || t.Indexes[n-1].Name != index.Name {
		t.Indexes = append(t.Indexes, index)
	}
	columns := []string{key}
	if f.snapshot.Dialect == dialect.PostgreSQL { // it gives the key as SQL
		columns = f.namesIn(key)
	}
	last := &t.Indexes[len(t.Indexes)-1]
	if included {
		last.Others = append(last.Others, columns...)
		return nil
	}
	last.Columns, last.Expression = append(last.Columns, columns...), last.Expression || index.Expression
	return nil
}

func (f *fetch) parent(row *sql.Rows) error {
	var table, parent catalog.Name
	err := row.Scan(&table.Schema, &table.Name, &parent.Schema, &parent.Name)
	if t := f.tableOf(table); t != nil && err == nil {
		t.Parents = append(t.Parents, parent)
	}
	return err
}

func (f *fetch) object(row *sql.Rows) error {
	var o catalog.SnapshotObject
	var value sql.NullString
	if err := row.Scan(&o.Kind, &o.Schema, &o.Name.Name, &value, &o.Table, &o.Column); err != nil || !f.wants(o.Schema) {
		return err
	}
	s := &f.snapshot
	if n := len(s.Objects); n == 0 || s.Objects[n-1].Name != o.Name || s.Objects[n-1].Kind != o.Kind {
		s.Objects = append(s.Objects, o)
	}
	if last := &s.Objects[len(s.Objects)-1]; value.Valid {
		last.Values = append(last.Values, value.String)
	}
	return nil
}
