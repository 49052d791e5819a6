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
	author := Name{Table: "posts", Name: "author_id"}
	sort := Name{Table: "orders", Name: "sort", Spliced: true}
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
		{"a relation", author, Code, "author = ForeignKey(User)\nbelongs_to :author\nauthor = 1", []int{1, 2}},
		{"an importer's own names", nickname, Importer,
			"void f(@Param(\"nick_name\") String nickName) {\n g(nickName);\n}\ntype T = {\n nickName: string;\n}", nil},
		{"what an importer hands over", nickname, Importer,
			"db.by(users.nickName)\nset({ id,\n nickName })\npluck('nick_name')", []int{1, 3, 4}},
		{"SQL in strings", nickname, Literals, "run(`select nick_name\n from app_users`)\nlet nick_name", []int{1}},
		{"an update in strings", nickname, Literals, "q(\"update app_users \" +\n \"set nick_name = ?\")", []int{2}},
		{"prose in strings", nickname, Literals, "doc(\"update app_users\"); ask(\"nick_name\")", nil},
		{"an import", nickname, Literals, "import a from 'app_users'\nask('nick_name')", nil},
		{"a mapped class", nickname, Literals, "@Table(\"app_users\")\nrecord U(String nickName) {}", []int{2}},
		{"a query builder", nickname, Literals, "db.from('app_users')\n .insert({ nick_name })", []int{2}},
		{"parameters beside a sort order", status, Fragments,
			"Order list(@P(\"sortType\") int a, @P(\"status\") int b, int sort)", nil},
		{"a default sort order", status, Fragments, "Order list(@P(value = \"status\") String sort)", []int{1}},
		{"a column that is called sort", sort, Fragments, "Order move(@P(\"sort\") int sort)", nil},
		{"a table in a data file", table, Embedded, "order_items: 1\nq: select 1 from order_items", []int{2}},
	} {
		if got := NewFile("a", c.text).Lines(Compile(c.name), c.reading); !slices.Equal(got, c.want) {
			t.Errorf("%s: got lines %v, want %v", c.about, got, c.want)
		}
	}
}

func TestLinesBeside(t *testing.T) {
	p := Compile(Name{Table: "users", Name: "nick_name"})
	file := NewFile("a", "known(\"select id from teams\");\nunknown(\"select nick_name from users\")")
	if got := file.LinesBeside(p, []string{"select id from teams"}); !slices.Equal(got, []int{2}) {
		t.Errorf("got lines %v, want the second", got)
	}
	if got := file.LinesBeside(p, []string{"select nick_name from users"}); got != nil {
		t.Errorf("got lines %v for SQL that is known", got)
	}
}

func TestReadingOf(t *testing.T) {
	for want, files := range map[Reading][]string{
		Code: {"jobs/report.rb", "bin/export", "queries/users.sql", "src/migration/Importer.kt", "app/docs/page.svelte", "Latest.kt",
			"app/vendor/models.py", "src/main/scala/lab/test/LabTest.scala"},
		Embedded: {"dashboards/sales.json", "User.hbm.xml", "infra/main.tf", "Dockerfile.dev", ".env.example", "api.proto",
			"src/main/resources/query.txt"},
		Ignored: {"README.md", "LICENSE", "db/migrate/20240101_add.rb", "alembic/versions/ae10_add.py", "a_test.go", "tests/a.py", "UserTest.kt",
			"api/vendor/acme/orm/Model.php"},
	} {
		for _, file := range files {
			if got := ReadingOf(file); got != want {
				t.Errorf("%s: got reading %d, want %d", file, got, want)
			}
		}
	}
}

func TestDropsOfOtherTools(t *testing.T) {
	for _, c := range [][2]string{
		{"q(`ALTER TABLE users\n ADD x int,\n DROP COLUMN bio`)\n// drop old rows", "[{users bio 1}]"},
		{"run(\"ALTER TABLE users \" +\n \"CHANGE bio about text, CHANGE age age int\")", "[{users bio 1}]"},
		{"b.DropColumn(\n name: \"Bio\",\n table: \"Users\");", "[{Users Bio 1}]"},
		{"Schema::table('users', function ($t) { $t->dropColumn(['a', 'b']); });", "[{users a 1} {users b 1}]"},
		{"Schema::dropIfExists('tags');", "[{ tags 1}]"},
		{"change_table :tags do |t|\n t.remove :a\nend\nremove_column :users, :bio", "[{tags a 2} {users bio 4}]"},
		{"remove_reference :posts, :author", "[{posts author_id 1}]"},
		{"alter table(:users) do\n remove :bio\nend\nrename table(:tags), :a, to: :b", "[{users bio 2} {tags a 4}]"},
		{"op.alter_column('users', 'a', type_=sa.Text(), new_column_name='b')", "[{users a 1}]"},
		{"op.alter_column('users', 'a', nullable=True)", "[]"},
		{"RenameField(model_name='user', old_name='a', new_name='b')", "[{user a 1}]"},
		{"cache.remove('users', 'bio')", "[]"},
	} {
		if got := fmt.Sprint(Drops(c[0])); got != c[1] {
			t.Errorf("%q: got %s, want %s", c[0], got, c[1])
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
