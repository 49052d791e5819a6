package mention

import (
	"fmt"
	"slices"
	"testing"
)

func TestLines(t *testing.T) {
	nickname := Name{Table: "app_users", Name: "nick_name"}
	status := Name{Table: "orders", Name: "status", Namesakes: []string{"tickets"}, Spliced: true}
	table := Name{Name: "order_items"}
	for _, c := range []struct {
		about   string
		name    Name
		reading Reading
		text    string
		want    []int
	}{
		{"usual spellings", nickname, Code, "u.nick_name\nu.nickName\nU.NICK_NAME\n(:nick-name u)\nu.nickname", []int{1, 2, 3, 4, 5}},
		{"accessors and finders", nickname, Code, "getNickName()\nfindByAgeAndNickNameLike\nnick_name__in=x", []int{1, 2, 3}},
		{"longer names", nickname, Code, "nick_name_old\noldNickName\nfindByNickNameHash", nil},
		{"comments", nickname, Code, "// nick_name\n# nick_name\n * nick_name\n/* a */ nick_name", []int{4}},
		{"old Macintosh line ends", nickname, Code, "# a\rnick_name\r", []int{2}},
		{"a shared name, by its table", status, Code, "class OrderDao\n  o.status", []int{2}},
		{"a shared name, by another table", status, Code, "select status from tickets", nil},
		{"a shared name alone", status, Code, "response.status", nil},
		{"SQL in a data file", nickname, Embedded, "q: |\n  select nick_name\n  from public.\"app_users\"", []int{2}},
		{"a mapping", nickname, Embedded, "<class table=\"app_users\">\n<p column=\"nick_name\"/>", []int{2}},
		{"an API description", nickname, Embedded, "app_users:\n  nick_name: string", nil},
		{"pieces of SQL", status, Fragments, "Order o;\nby(\"id, status desc\")\nw = \" and o.status = ?\"\nsort = 'status'\nput(\"status\", 1)", []int{2, 3, 4}},
		{"nothing splices them in", nickname, Fragments, "User u; by(\"nick_name desc\")", nil},
		{"a table", table, Code, "orderItems\nOrderItem.all\norderItem = 1\nORDER_ITEMS", []int{1, 2, 4}},
		{"a table in a data file", table, Embedded, "order_items: 1\nq: select 1 from order_items", []int{2}},
	} {
		if got := NewFile("a", c.text).Lines(Compile(c.name), c.reading); !slices.Equal(got, c.want) {
			t.Errorf("%s: got lines %v, want %v", c.about, got, c.want)
		}
	}
}

func TestReadingOf(t *testing.T) {
	for want, files := range map[Reading][]string{
		Code:     {"jobs/report.rb", "bin/export", "queries/users.sql", "src/migration/Importer.kt", "app/docs/page.svelte", "Latest.kt"},
		Embedded: {"dashboards/sales.json", "User.hbm.xml"},
		Ignored:  {"README.md", "LICENSE", "db/migrate/20240101_add.rb", "alembic/versions/ae10_add.py", "a_test.go", "tests/a.py", "UserTest.kt"},
	} {
		for _, file := range files {
			if got := ReadingOf(file); got != want {
				t.Errorf("%s: got reading %d, want %d", file, got, want)
			}
		}
	}
}

func TestDrops(t *testing.T) {
	for text, want := range map[string]string{
		"exports.up = k => k.schema.alterTable('users', t => {\n t.dropColumn('bio');\n t.renameColumn('a', 'b') })": "[{users bio 2} {users a 3}]",
		"exports.up = k => k.schema.createTable('a');\nexports.down = k => k.schema.dropTable('a')":                  "[]",
		"async down(q) { q.dropTable('a') }\nasync up(q) { q.removeColumn(\n'users',\n'bio') }":                      "[{users bio 2}]",
		"def change\n remove_column :users, :bio\n drop_table :tags\n # drop_table :posts\nend":                      "[{users bio 2} { tags 3}]",
		"migrations.RemoveField(model_name='user', name='bio')":                                                      "[{user bio 1}]",
		"q(`ALTER TABLE \"users\" DROP COLUMN \"bio\"`)\nq('ALTER TABLE users DROP CONSTRAINT c')":                   "[{users bio 1}]",
		"q('ALTER TABLE users DROP COLUMN bio')\nq('ALTER TABLE users ADD bio text')":                                "[]",
		"q('ALTER TABLE users RENAME TO people')":                                                                    "[{ users 1}]",
	} {
		if got := fmt.Sprint(Drops(text)); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
