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

// Fetch reads tables, views, columns, keys, indexes, enums and sequences in one read-only transaction. With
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
		return nil, fmt.Errorf("the user can see no table in %s; check the database, --schema and the user's privileges",
			source)
	}
	slices.SortFunc(f.snapshot.Tables, func(a, b catalog.SnapshotTable) int {
		return strings.Compare(a.String(), b.String())
	})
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
	s.Format, s.Version, s.Indexed = catalog.SnapshotFormat, catalog.SnapshotVersion, true
	if err := f.tx.QueryRowContext(ctx, queries.session).Scan(&s.Dialect, &s.Database, &s.DefaultSchema); err != nil {
		return err
	}
	for _, step := range []struct {
		query string
		row   func(*sql.Rows) error
	}{
		{queries.tables, f.table}, {queries.columns, f.column}, {queries.foreignKeys, f.foreignKey},
		{queries.indexes, f.index}, {queries.parents, f.parent}, {queries.objects, f.object},
	} {
		if err := f.each(ctx, step.query, step.row); err != nil {
			return err
		}
	}
	return nil
}

func (f *fetch) each(ctx context.Context, query string, row func(*sql.Rows) error) error {
	if query == "" { // this server has no such thing
		return nil
	}
	rows, err := f.tx.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	for err == nil && rows.Next() {
		err = row(rows)
	}
	return errors.Join(err, rows.Err(), rows.Close())
}
