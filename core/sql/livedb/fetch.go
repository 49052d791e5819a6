// Package livedb takes a snapshot of a running database's metadata. Analysis never uses it.
package livedb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
)

// Fetch reads tables, views, columns and keys in one read-only transaction. With
// no schemas given it reads all but the server's own.
func Fetch(ctx context.Context, source *Source, password string, schemas []string) (_ *catalog.Snapshot, err error) {
	db, err := source.open(password)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead})
	if err != nil {
		return nil, fmt.Errorf("cannot connect to %s: %w", source, err)
	}
	defer func() { _ = tx.Rollback() }() // nothing was written, and the connection closes next
	f := &fetch{tx: tx, schemas: schemas, positions: map[catalog.Name]int{}}
	if err := f.read(ctx, source); err != nil {
		return nil, fmt.Errorf("cannot read the metadata of %s: %w", source, err)
	}
	if len(f.snapshot.Tables) == 0 {
		return nil, fmt.Errorf("the user can see no table in %s; check the database, --schema and the user's privileges", source)
	}
	slices.SortFunc(f.snapshot.Tables, func(a, b catalog.SnapshotTable) int { return strings.Compare(a.String(), b.String()) })
	return &f.snapshot, nil
}

type fetch struct {
	tx        *sql.Tx
	schemas   []string
	snapshot  catalog.Snapshot
	positions map[catalog.Name]int
}

func (f *fetch) read(ctx context.Context, source *Source) error {
	queries := postgresQueries
	if source.dialect != dialect.PostgreSQL {
		queries = mysqlQueries
	}
	s := &f.snapshot
	s.Format, s.Version = catalog.SnapshotFormat, catalog.SnapshotVersion
	if err := f.tx.QueryRowContext(ctx, queries.session).Scan(&s.Dialect, &s.Database, &s.DefaultSchema); err != nil {
		return err
	}
	if err := f.each(ctx, queries.tables, f.table); err != nil {
		return err
	}
	if err := f.each(ctx, queries.columns, f.column); err != nil {
		return err
	}
	return f.each(ctx, queries.foreignKeys, f.foreignKey)
}

func (f *fetch) each(ctx context.Context, query string, row func(*sql.Rows) error) error {
	rows, err := f.tx.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	for err == nil && rows.Next() {
		err = row(rows)
	}
	return errors.Join(err, rows.Err(), rows.Close())
}

func (f *fetch) table(row *sql.Rows) error {
	var t catalog.SnapshotTable
	err := row.Scan(&t.Schema, &t.Name.Name, &t.View, &t.Comment, &t.Query)
	if err == nil && (len(f.schemas) == 0 || t.Schema == "" || slices.Contains(f.schemas, t.Schema)) {
		f.positions[t.Name], f.snapshot.Tables = len(f.snapshot.Tables), append(f.snapshot.Tables, t)
	}
	return err
}

func (f *fetch) column(row *sql.Rows) error {
	var table catalog.Name
	var c catalog.SnapshotColumn
	err := row.Scan(&table.Schema, &table.Name, &c.Name, &c.Type, &c.NotNull, &c.HasDefault, &c.Primary, &c.Comment)
	if i, wanted := f.positions[table]; wanted && err == nil {
		f.snapshot.Tables[i].Columns = append(f.snapshot.Tables[i].Columns, c)
	}
	return err
}

// foreignKey reads one pair of columns. Those of one key follow each other.
func (f *fetch) foreignKey(row *sql.Rows) error {
	var table catalog.Name
	var key catalog.ForeignKey
	var column, target string
	err := row.Scan(&table.Schema, &table.Name, &key.Name, &column, &key.Target.Schema, &key.Target.Name, &target)
	i, wanted := f.positions[table]
	if err != nil || !wanted {
		return err
	}
	t := &f.snapshot.Tables[i]
	if n := len(t.ForeignKeys); n == 0 || t.ForeignKeys[n-1].Name != key.Name {
		t.ForeignKeys = append(t.ForeignKeys, key)
	}
	last := &t.ForeignKeys[len(t.ForeignKeys)-1]
	last.Columns, last.TargetColumns = append(last.Columns, column), append(last.TargetColumns, target)
	return nil
}
