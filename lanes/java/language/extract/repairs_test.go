package extract

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

func summarise(t *testing.T, text string) *ir.File {
	t.Helper()
	file, err := FileAt("tools/Greet.java", fact.Text([]byte(text)))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestEveryReleaseParses(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/releases.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, release := range archive.Files {
		for text := range strings.SplitSeq(string(release.Data), "\n\n") {
			if summarise(t, text).ErrorLine != 0 {
				t.Errorf("Java %s: a syntax error in %s", release.Name, text)
			}
		}
	}
}

func TestRepairedCodeKeepsItsMeaning(t *testing.T) {
	in := func(body string) string { return "class A { A(Object o) { " + body + " } }" }
	for _, c := range []struct {
		text string
		kind ir.Kind
		want string
	}{
		{in("if (o instanceof p.Pair(final B b, p.Box<C>(D d))) {}"), ir.TypeRef, "Object p.Pair B p.Box C D"},
		{in("switch (o) { case p.Pair(B b, var c) -> b.run(); }"), ir.Local, "o b"},
		{in("switch (o) { case p.B _, C(_, D _) -> {} case p.E() -> {} }"), ir.TypeRef, "Object p.B C p.E"},
		{in("switch (o) { case p.E() -> run(); }"), ir.Call, "run"},
		{in("check(o); super(o);"), ir.Delegate, "super"},
		{in(`f(1__000, 0_17, "\uuu0041");`), ir.Literal, "1000 15 A"},
		{"import module java.sql; import module a.b; class A {}", ir.Import, "java.sql javax.sql java.util.logging a.b"},
		{"int count; void main() {} class B {}", ir.Class, "Greet B"},
		{"int count; void main() {}", ir.Field, "count"},
		{"// old line ends\rclass A { void m() {} }\r", ir.Method, "m"},
	} {
		file := summarise(t, c.text)
		var got []string
		for id, node := range file.Nodes[1:] {
			if node.Kind == c.kind {
				got = append(got, file.Text(ir.ID(id+1)))
			}
		}
		if !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%s: got %q, want %s", c.text, got, c.want)
		}
	}
}

func TestARealErrorIsStillReported(t *testing.T) {
	text := "class A {\n  boolean a(Object o) { return o instanceof p.B(int x); }\n  void b() { int y = ; }\n}"
	if line := summarise(t, text).ErrorLine; line != 3 {
		t.Errorf("the error is on line %d, want 3", line)
	}
}
