//go:build unix

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/witness/testdb"
)

// The example gains a view, and statements of the shapes on which the two servers differ.
const (
	extraSchema = `
CREATE TABLE coupons (code VARCHAR(9), rate INTEGER);
CREATE VIEW cheap AS SELECT title FROM products WHERE stock > 0;
`
	extraMapper = `package shop;
import org.apache.ibatis.annotations.*;
@Mapper
interface Extra {
    @Select("SELECT title FROM cheap") String view();
    @Insert("INSERT INTO coupons VALUES ('A', 1)") void positional();
    @Select("SELECT * FROM coupons UNION SELECT name, 0 FROM customers") String union();
    @Select("SELECT c.rate FROM (SELECT * FROM coupons) c") int derived();
    @Select("SELECT title FROM products WHERE EXISTS (SELECT 1 FROM order_items WHERE product_id = id)") String correlated();
}`
)

// migrations run on both servers, unless they start with the name of one.
var migrations = []string{
	"ALTER TABLE orders DROP COLUMN note",
	"ALTER TABLE orders RENAME COLUMN total TO amount",
	"ALTER TABLE orders DROP COLUMN placed_at, ADD COLUMN placed DATE",
	"ALTER TABLE orders RENAME COLUMN note TO memo; ALTER TABLE orders ADD COLUMN note TEXT",
	"ALTER TABLE orders ADD COLUMN channel VARCHAR(9) NOT NULL",
	"ALTER TABLE orders ADD COLUMN channel VARCHAR(9) NOT NULL DEFAULT 'web'",
	"ALTER TABLE orders ALTER COLUMN status DROP DEFAULT",
	"ALTER TABLE orders ADD COLUMN name VARCHAR(9)",
	"ALTER TABLE orders ADD COLUMN id2 BIGINT; CREATE INDEX by_id2 ON orders (id2)",
	"ALTER TABLE customers ADD COLUMN status VARCHAR(9)",
	"ALTER TABLE customers ADD COLUMN placed_at DATE",
	"ALTER TABLE customers DROP COLUMN email",
	"ALTER TABLE customers RENAME TO clients",
	"ALTER TABLE products DROP COLUMN price",
	"ALTER TABLE products RENAME COLUMN stock TO on_hand",
	"ALTER TABLE products RENAME TO goods",
	"ALTER TABLE order_items ADD COLUMN id BIGINT",
	"ALTER TABLE coupons ADD COLUMN until DATE",
	"ALTER TABLE coupons DROP COLUMN rate",
	"ALTER TABLE coupons RENAME COLUMN rate TO share",
	"DROP TABLE order_items",
	"DROP VIEW cheap",
	"postgresql ALTER TABLE products DROP COLUMN stock CASCADE",
	"postgresql ALTER TABLE orders ALTER COLUMN total TYPE NUMERIC(14, 2)",
	"postgresql ALTER TABLE orders ADD COLUMN number SERIAL NOT NULL",
	"postgresql ALTER TABLE orders ALTER COLUMN placed_at DROP DEFAULT",
	"mariadb ALTER TABLE products DROP COLUMN stock",
	"mariadb ALTER TABLE orders CHANGE note remark TEXT",
	"mariadb ALTER TABLE orders MODIFY status VARCHAR(30) NOT NULL",
	"mariadb ALTER TABLE orders ADD kind ENUM('a', 'b') NOT NULL",
}

func TestRealDatabases(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*testing.T) *testdb.Server{"postgresql": testdb.StartPostgres, "mariadb": testdb.StartMariaDB} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			root, schema := shopFor(t, s)
			t.Run("check predicts what fails", func(t *testing.T) { testPredictions(t, s, root, schema) })
			t.Run("a snapshot stands for the DDL", func(t *testing.T) { testSnapshot(t, s, root, schema) })
			t.Run("migrations end as their cases say", func(t *testing.T) { testMigrationOutcomes(t, s) })
		})
	}
}

func shopFor(t *testing.T, s *testdb.Server) (root, schema string) {
	root = newShop(t)
	must(t, os.RemoveAll(filepath.Join(root, "shipping"))) // it has a database of its own
	rewrite := func(path, old, replacement, extra string) string {
		text, err := os.ReadFile(filepath.Join(root, path))
		must(t, err)
		if s.Dialect == "postgresql" {
			text = []byte(strings.ReplaceAll(string(text), old, replacement))
		}
		writeFile(t, root, path, string(text)+extra)
		return string(text) + extra
	}
	rewrite("orders/src/main/resources/application.yml", "jdbc:mariadb", "jdbc:postgresql", "")
	writeFile(t, root, "orders/src/main/java/shop/Extra.java", extraMapper)
	schema = rewrite("db/schema.sql", "BIGINT PRIMARY KEY AUTO_INCREMENT", "BIGSERIAL PRIMARY KEY", extraSchema)
	cascade(t, root, "analyze")
	return root, schema
}

func testPredictions(t *testing.T, s *testdb.Server, root, schema string) {
	statements := statementsOf(t, root)
	s.Run(t, s.Reset, schema)
	if failed := failing(t, s, statements); len(failed) > 0 || len(statements) < 15 {
		t.Fatalf("of %d statements, these fail before any migration: %v", len(statements), failed)
	}
	for _, migration := range migrations {
		if migration = strings.TrimPrefix(migration, s.Dialect+" "); migration[0] >= 'a' {
			continue
		}
		s.Run(t, s.Reset, schema, migration)
		if diff := cmp.Diff(failing(t, s, statements), predicted(t, root, migration)); diff != "" {
			t.Errorf("%s (-failed +predicted)\n%s", migration, diff)
		}
	}
}

func statementsOf(t *testing.T, root string) []fact.Statement {
	p, err := project.Open(project.Options{Root: root, NoWatch: true})
	must(t, err)
	defer func() { must(t, p.Close()) }()
	snapshot, err := p.Snapshot(t.Context(), nil)
	must(t, err)
	model, err := data.Open(snapshot.Graph)
	must(t, err)
	var statements []fact.Statement
	for _, source := range model.Sources {
		statements = append(statements, source.Statements...)
	}
	return statements
}

// failing runs the statements on empty tables. Keys are checked after all that a
// schema check can know, so a statement that gets that far has passed.
func failing(t *testing.T, s *testdb.Server, statements []fact.Statement) []string {
	var failed []string
	for _, statement := range statements {
		for _, text := range statement.SQL {
			value := "NULL"
			if strings.HasPrefix(strings.TrimSpace(text), "INSERT") {
				value = "'1'"
			}
			tx, err := s.DB.BeginTx(t.Context(), nil)
			must(t, err)
			_, err = tx.ExecContext(t.Context(), strings.ReplaceAll(text, "?", value))
			if err != nil && !strings.Contains(err.Error(), "foreign key") && !strings.Contains(strings.ToLower(err.Error()), "duplicate") {
				failed = append(failed, statement.ID)
			}
			must(t, tx.Rollback())
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(failed)))
}

func predicted(t *testing.T, root, migration string) []string {
	file := filepath.Join(t.TempDir(), "migration.sql")
	must(t, os.WriteFile(file, []byte(migration), 0o644))
	got := tryCascade(t, root, "check", "--ddl", file, "--json", "--no-watch")
	var response any
	must(t, json.Unmarshal([]byte(got.stdout), &response))
	ids := pick(response, "answer.breaks.rows.statement")
	if want := min(len(ids), 1) * 4; got.code != want {
		t.Errorf("%s: exit code %d, want %d\n%s", migration, got.code, want, got.stdout)
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

func testSnapshot(t *testing.T, s *testdb.Server, root, schema string) {
	s.Run(t, s.Reset, schema)
	fetch := func(password string, args ...string) (string, error) {
		cmd := cascadeCommand(t, root, append([]string{"catalog", "fetch", s.ReaderURL()}, args...)...)
		cmd.Env = append(os.Environ(), "CASCADE_DB_PASSWORD="+password)
		output, err := cmd.CombinedOutput()
		snapshot, _ := os.ReadFile(filepath.Join(root, "cascade-catalog.json"))
		if strings.Contains(string(output)+string(snapshot), password) {
			t.Errorf("the password was printed or stored:\n%s", output)
		}
		return string(output), err
	}
	if output, err := fetch("wr0ng"); err == nil || !strings.Contains(output, "cannot connect") {
		t.Errorf("a wrong password gave %v: %s", err, output)
	}
	if output, err := fetch(testdb.ReaderPassword, "--out", "README.md"); err == nil || !strings.Contains(output, "is no snapshot") {
		t.Errorf("writing over another file gave %v: %s", err, output)
	}
	if output, err := fetch(testdb.ReaderPassword); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	const migration = "ALTER TABLE orders ADD COLUMN channel VARCHAR(9) NOT NULL, DROP COLUMN placed_at"
	edges, breaks := dataEdges(t, root), predicted(t, root, migration)
	must(t, os.RemoveAll(filepath.Join(root, "db")))
	cascade(t, root, "analyze", "--ddl", "cascade-catalog.json", "--accept-baseline")
	if diff := cmp.Diff(slices.Concat(edges, breaks), slices.Concat(dataEdges(t, root), predicted(t, root, migration))); diff != "" {
		t.Errorf("(-from DDL +from the snapshot)\n%s", diff)
	}
}

// dataEdges lists the edges that end at a column.
func dataEdges(t *testing.T, root string) []string {
	var edges []string
	for line := range strings.Lines(cascade(t, root, "export")) {
		var e struct{ From, To, Type string }
		must(t, json.Unmarshal([]byte(line), &e))
		if strings.HasPrefix(e.To, "column:") {
			edges = append(edges, e.From+" "+e.Type+" "+e.To)
		}
	}
	return edges
}
