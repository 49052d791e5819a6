package data_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const editable = `
-- schema.sql --
CREATE TABLE a (id int, x int);
-- shards --
- {file: A.java, tables: [{name: e, line: 1, entity: "symbol:E", columns: [{name: id}]}]}
- {file: B.xml, statements: [{id: "statement:b", sql: ["SELECT * FROM a, e"]}]}
`

func TestAnEditBindsOnlyItsOwnShard(t *testing.T) {
	p := parseProject(t, editable)
	var binder data.Binder
	first, _ := p.bind(t, &binder)

	moved := *p.shards[0]
	moved.Tables = slices.Clone(moved.Tables)
	moved.Tables[0].Line++
	p.shards[0] = &moved
	in := p.input()
	saved := &savedFiles{files: p.files}
	in.Files, in.Source = append(in.Files, data.SchemaFile{Path: "test/new.sql"}), saved
	second, err := binder.Bind(t.Context(), in)
	must(t, err)

	if last := len(first.Parts) - 1; first.Parts[last] != second.Parts[last] {
		t.Error("moving an entity's line bound another file's statements again")
	}
	if saved.opened.Load() != 0 {
		t.Error("an unchanged schema file was read again")
	}
	if slices.Contains(saved.hashed, "test/new.sql") {
		t.Error("a file that its path leaves out was hashed")
	}
}

func TestIncrementalEqualsCold(t *testing.T) {
	schemas := []string{"", "CREATE TABLE a (id int, x int);", "CREATE TABLE A (ID int) ENGINE=InnoDB; CREATE VIEW e AS SELECT id FROM a;"}
	shards := parseProject(t, editable+`- {file: C.xml, statements: [{id: "statement:b", dialect: postgresql, sql: ["UPDATE a SET y = x"]}]}
- {file: D.yml, datasources: [{dialect: postgresql}]}
- {file: E.java, app: other, applications: [{name: other, dir: other}], tables: [{name: e, columns: [{name: z}]}]}
- {file: F.xml, statements: [{id: "statement:f", sql: ["SELECT z, w FROM e"]}]}
`).shards
	rapid.Check(t, func(r *rapid.T) {
		p := parseProject(t, editable)
		var binder data.Binder
		for range 4 {
			p.files["schema.sql"] = []byte(rapid.SampledFrom(schemas).Draw(r, "schema"))
			p.shards = slices.DeleteFunc(slices.Clone(shards), func(*fact.Shard) bool { return rapid.Bool().Draw(r, "gone") })
			warm, warmGraph := p.bind(t, &binder)
			cold, coldGraph := p.bind(t, new(data.Binder))
			if warmGraph.StructureDigest() != coldGraph.StructureDigest() || !bytes.Equal(warm.Section, cold.Section) || !slices.Equal(warm.Notes, cold.Notes) {
				r.Fatal("the incremental result differs from the cold one")
			}
		}
	})
}

func TestUnknownDialect(t *testing.T) {
	if _, err := new(data.Binder).Bind(t.Context(), data.Input{Dialect: "mysq"}); err == nil || !strings.Contains(err.Error(), `"mysq"`) {
		t.Errorf("got %v, want an error that names the dialect", err)
	}
}
