package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// repeated returns a text for each number below count.
func repeated(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// A loadCase is a new migration, and the verdict on it.
type loadCase struct {
	script string
	code   int
	says   string
}

func judgeLoads(p *toy, cases []loadCase) {
	p.git("git init -q -b main; git add -A; git commit -qm first")
	for _, c := range cases {
		p.write("db/V2__load.sql", c.script)
		p.exits(c.code, "check --base HEAD", c.says)
	}
}

func TestALoadOfDataIsJudgedAtAnySize(t *testing.T) {
	t.Parallel()
	p := newToy(t, `
-- db/V1__start.sql --
CREATE TYPE state AS ENUM ('new', 'paid');
CREATE TABLE orders (id serial PRIMARY KEY, total int, note text, state state);
-- orders.toy --
func load
  sql SELECT total FROM orders
`)
	const insert = "INSERT INTO orders (id, total, note, state) VALUES "
	statements := repeated(insert+"(%[1]d, -1, 'order %[1]d', 'new');\n", 20_000)
	rows := insert + repeated("(%[1]d, -1, 'order %[1]d', 'new'),\n", 120_000)
	judgeLoads(p, []loadCase{
		{statements, 0, "not V2__load"},
		{rows + "(0, 0, '', 'paid');", 0, "not V2__load"},
		{statements + "UPDATE orders SET totl = 0;", 4, "V2__load.sql:20001"},
		{rows + "(0, 0, '', 'payed');", 4, "payed"},
		{rows + "(0, 0, '');", 4, "V2__load.sql:1"},
		{repeated("UPDATE orders AS o%[1]d SET total = 0"+strings.Repeat(" ", 1000)+";\n", 9000), 5, "more than 8 MiB"},
	})
}

func TestALoadIsHeldToALargeEnum(t *testing.T) {
	t.Parallel()
	p := newToy(t, "-- db/V1__start.sql --\nCREATE TYPE code AS ENUM ("+repeated("'c%d', ", 300)+"'last');\n"+
		"CREATE TABLE places (id serial PRIMARY KEY, note text, code code);\n")
	inserts := strings.Repeat(repeated("INSERT INTO places (id, code) VALUES (%[1]d, 'c%[1]d');\n", 300), 30)
	copied := "COPY places (note, code) FROM stdin;\n" + strings.Repeat(repeated("\tc%d\n", 300), 30)
	judgeLoads(p, []loadCase{
		{inserts, 0, "not V2__load"},
		{inserts + "INSERT INTO places (id, code) VALUES (0, 'c300');", 4, "'c300' is not among"},
		{copied + "a\t\\N\n\\.\n", 0, "not V2__load"},
		{copied + "\tc300\n\\.\n", 4, "'c300' is not among"},
		{copied + "short\n\\.\n", 4, "gives 1 values"},
		{"COPY places (id, cod) FROM stdin WITH (FORMAT csv);\n1,c1\n\\.\n", 4, "no column cod"},
		{"COPY places (id, cod) FROM '/places.txt';", 4, "no column cod"},
		{"UPDATE places SET id = 0" + strings.Repeat("+1", 4000) + ";", 5, "was not judged"},
	})
}

func TestTheQueriesInALargeDumpAreSearched(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop+"-- drop.ddl --\nALTER TABLE orders DROP COLUMN legacy;\n")
	schema := "CREATE TABLE orders (id INT PRIMARY KEY, total INT, note VARCHAR(20), legacy INT);\n" +
		repeated("INSERT INTO orders (id, legacy) VALUES (%d, 1);\n", 30_000)
	p.write("schema.sql", schema)
	p.run("check --ddl drop.ddl")
	p.write("schema.sql", schema+"UPDATE orders SET legacy = :legacy;\n")
	p.exits(5, "check --ddl drop.ddl", "schema.sql:30002")
}
