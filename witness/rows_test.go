//go:build unix

package witness

import (
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/witness/testdb"
)

type table struct {
	name    string
	columns []column
}

type column struct {
	name string
	key  bool
	// The database itself may fill the column of a new row, or of a changed one.
	filledOnInsert, filledOnUpdate bool
}

// columnQueries list each column's table, its name, and the three flags of a column.
var columnQueries = map[string]string{
	"postgresql": `
		SELECT c.relname, a.attname, COALESCE(a.attnum = ANY (k.conkey), false), a.atthasdef OR a.attidentity <> '', false
		FROM pg_class c
		JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
		LEFT JOIN pg_constraint k ON k.conrelid = c.oid AND k.contype = 'p'
		WHERE c.relkind = 'r' AND c.relnamespace = 'public'::regnamespace
		ORDER BY c.relname, a.attnum`,
	"mariadb": `
		SELECT table_name, column_name, column_key = 'PRI',
			COALESCE(column_default, 'NULL') <> 'NULL' OR extra <> '', extra LIKE '%on update%'
		FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
		WHERE table_schema = DATABASE() AND table_type = 'BASE TABLE'
		ORDER BY table_name, ordinal_position`,
}

func readTables(t *testing.T, db *testdb.Server) []table {
	result, err := db.DB.QueryContext(t.Context(), columnQueries[db.Dialect])
	must(t, err)
	var tables []table
	for result.Next() {
		var name string
		var c column
		must(t, result.Scan(&name, &c.name, &c.key, &c.filledOnInsert, &c.filledOnUpdate))
		if len(tables) == 0 || tables[len(tables)-1].name != name {
			tables = append(tables, table{name: name})
		}
		last := &tables[len(tables)-1]
		last.columns = append(last.columns, c)
	}
	must(t, result.Err())
	return tables
}

type row []sql.NullString

// rows has the rows of each table by their primary key, or by all their values where the table has none.
type rows map[string]map[string]row

func readRows(t *testing.T, db *testdb.Server, tables []table) rows {
	quote := map[string]string{"postgresql": `"`, "mariadb": "`"}[db.Dialect]
	all := rows{}
	for _, table := range tables {
		var names []string
		for _, c := range table.columns {
			names = append(names, quote+c.name+quote)
		}
		query := "SELECT " + strings.Join(names, ", ") + " FROM " + quote + table.name + quote
		result, err := db.DB.QueryContext(t.Context(), query)
		must(t, err)
		all[table.name] = map[string]row{}
		for result.Next() {
			values := make(row, len(table.columns))
			var into []any
			for i := range values {
				into = append(into, &values[i])
			}
			must(t, result.Scan(into...))
			all[table.name][table.keyOf(values)] = values
		}
		must(t, result.Err())
	}
	return all
}

func (t table) keyOf(values row) string {
	var key row
	for i, c := range t.columns {
		if c.key {
			key = append(key, values[i])
		}
	}
	if len(key) == 0 {
		key = values
	}
	return fmt.Sprintf("%#v", key)
}

// A change is something that a request did to the rows of a table or to the values of a column.
type change struct {
	target string
	// access is write or delete.
	access string
	// uncertain marks what the database may have done by itself, and the empty columns of a new row.
	uncertain bool
}

func (c change) String() string {
	if c.uncertain {
		return c.access + "? " + c.target
	}
	return c.access + " " + c.target
}

func compareRows(tables []table, before, after rows) []change {
	found := map[change]bool{}
	for _, table := range tables {
		tableID := "table:" + table.name
		for key := range before[table.name] {
			if after[table.name][key] == nil {
				found[change{target: tableID, access: "delete"}] = true
			}
		}
		for key, now := range after[table.name] {
			old := before[table.name][key]
			for i, c := range table.columns {
				if old != nil && old[i] == now[i] {
					continue
				}
				uncertain := c.filledOnUpdate
				if old == nil {
					uncertain = c.filledOnInsert || !now[i].Valid
				}
				found[change{target: tableID, access: "write"}] = true
				found[change{target: "column:" + table.name + "." + c.name, access: "write", uncertain: uncertain}] = true
			}
		}
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b change) int { return strings.Compare(a.String(), b.String()) })
}
