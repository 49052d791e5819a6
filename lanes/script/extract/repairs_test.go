package extract

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

func summaryOf(t *testing.T, name, text string) *ir.Summary {
	t.Helper()
	summary, err := File([]byte(text), Split(name, []byte(text)))
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

func TestEveryReleaseParses(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/releases.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, release := range archive.Files {
		for text := range strings.SplitSeq(string(release.Data), "\n\n") {
			if summaryOf(t, release.Name, text).Status != fact.Parsed {
				t.Errorf("%s: a syntax error in %s", release.Name, text)
			}
		}
	}
}

func TestRepairedCodeKeepsItsMeaning(t *testing.T) {
	for _, c := range []struct {
		text string
		kind ir.Kind
		want string
	}{
		{"r = await sql<Row>`a`", ir.Binary, ""},
		{"r = await sql<{ a: Row }[]>`a${b}`", ir.Ident, "r sql Row b"},
		{"r = a<b && c>`d`", ir.Binary, "&& < >"},
		{"r = load<typeof import('m')>(a)", ir.Binary, ""},
		{"await using db = open(); for (using row of db) {}", ir.Var, "db row"},
		{"r = <a href='/b?c=1&d=2'>R&D {e && f}</a>", ir.String, "/b?c=1&d=2"},
		{"r = <p>R&D {e && f} {g & h}</p>", ir.Binary, "&& &"},
		{"interface I {\n  a: 1\n  in_stock: 2\n}", ir.Field, "a in_stock"},
	} {
		summary := summaryOf(t, "a.tsx", c.text)
		var got []string
		for _, cell := range summary.Cells {
			if cell.Kind == c.kind {
				got = append(got, summary.Strings[cell.Text])
			}
		}
		if !slices.Equal(got, strings.Fields(c.want)) || summary.Status != fact.Parsed {
			t.Errorf("%s: got %q (%v), want %s", c.text, got, summary.Status, c.want)
		}
	}
}

func TestBlankedCodeCountsAsAChange(t *testing.T) {
	digest := func(text string) uint64 { return summaryOf(t, "a.ts", text).Declarations[0].Digest }
	if digest("function f() { sql<A>`a` }") == digest("function f() { sql<B>`a` }") {
		t.Error("another type argument left the digest as it was")
	}
	if digest("function f() { sql<A|B>`a` }") != digest("function f() {\n  sql<A | B>`a`\n}") {
		t.Error("formatting changed the digest")
	}
}

func TestAQueryIsNoCredential(t *testing.T) {
	const sql = "UPDATE account SET hash = $1 WHERE id = $2"
	kept := summaryOf(t, "a.js", "const setPassword = '"+sql+"', dbPassword = 'x9!'").Strings
	if !slices.Contains(kept, sql) || slices.Contains(kept, "x9!") {
		t.Errorf("kept %q", kept)
	}
}
