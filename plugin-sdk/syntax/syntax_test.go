package syntax_test

import (
	"strings"
	"sync"
	"testing"

	treesitter "github.com/tree-sitter/go-tree-sitter"
	grammar "github.com/tree-sitter/tree-sitter-javascript/bindings/go"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

var javascript = syntax.NewLanguage(grammar.Language())

const program = "// a comment\nclass Cart {\n  total(/* none */) { return this.items.map(x => <b>{x}</b>).length }\n}\nlet broken = (1 + ;\nfunction après() {}\n"

func parse(t *testing.T, text string) *syntax.Tree {
	t.Helper()
	tree, err := javascript.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// The flat tree is filled through hand-declared C types, so it is checked
// against the one that the binding itself gives.
func TestTreeEqualsTheBindings(t *testing.T) {
	parser := treesitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(treesitter.NewLanguage(grammar.Language())); err != nil {
		t.Fatal(err)
	}
	text := strings.Repeat(program, 200)
	reference := parser.Parse([]byte(text), nil)
	defer reference.Close()

	var compare func(want *treesitter.Node, field string, got syntax.Node)
	compare = func(want *treesitter.Node, field string, got syntax.Node) {
		if got.Kind() != want.Kind() || got.FieldName() != field || got.Start() != int(want.StartByte()) || got.End() != int(want.EndByte()) ||
			got.IsNamed() != want.IsNamed() || got.HasError() != want.HasError() || got.Line() != int(want.StartPosition().Row)+1 {
			t.Fatalf("got %s %q at %d, want %s %q at %d", got.Kind(), got.FieldName(), got.Start(), want.Kind(), field, want.StartByte())
		}
		child := got.First()
		for i := range want.ChildCount() {
			if wantChild := want.Child(i); wantChild.Kind() != "comment" {
				if child.Parent() != got {
					t.Fatalf("%s at %d has the wrong parent", child.Kind(), child.Start())
				}
				compare(wantChild, want.FieldNameForChild(uint32(i)), child)
				child = child.Next()
			}
		}
		if child.Exists() {
			t.Fatalf("surplus %s at %d", child.Kind(), child.Start())
		}
	}
	compare(reference.RootNode(), "", parse(t, text).Root())
}

func TestLookUpsChainThroughAbsentNodes(t *testing.T) {
	root := parse(t, program).Root()
	name := root.Child("class_declaration").Field("body").FirstNamed().Field("name")
	if want := (fact.Span{Start: 28, End: 33, Line: 3, Column: 3, EndLine: 3, EndColumn: 8}); name.Text() != "total" || name.Span() != want {
		t.Errorf("got %q at %+v", name.Text(), name.Span())
	}
	if none := root.Child("no_such_kind").Field("name").Next().Parent(); none.Exists() || none.Text() != "" || none.Kind() != "" {
		t.Errorf("an absent node led to %q", none.Kind())
	}
}

func TestFirstError(t *testing.T) {
	if line := parse(t, program).FirstError().Line(); line != 5 {
		t.Errorf("the error is on line %d, want 5", line)
	}
	if parse(t, "").FirstError().Exists() {
		t.Error("an empty text has an error")
	}
}

func TestLimits(t *testing.T) {
	for cause, text := range map[string]string{
		"nested deeper": "x = " + strings.Repeat("(", 50_000) + "1" + strings.Repeat(")", 50_000),
		"larger than":   strings.Repeat(" ", syntax.MaxBytes+1),
	} {
		if _, err := javascript.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error that says %q", err, cause)
		}
	}
}

func TestDigestIgnoresOnlyFormatting(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"f('a', [1, 2])", "f(\r\n  \"a\", // why\n  [1, 2,],\n);", true},
		{"x = <p>one two</p>", "x = <p>\n  one\n  two\n</p>", true},
		{"f('a b')", "f('ab')", false},
		{"f(a, -b)", "f(a - b)", false},
		{"[, a] = b", "[a] = b", false},
		{"if (a) { b() } c()", "if (a) { b(); c() }", false},
		{"f(1, ...a)", "f(1, a)", false},
	} {
		if same := parse(t, c.a).Root().Digest(nil) == parse(t, c.b).Root().Digest(nil); same != c.same {
			t.Errorf("%q and %q: same digest is %v", c.a, c.b, same)
		}
	}
	skipMethods := func(n syntax.Node) bool { return n.Kind() == "method_definition" }
	if parse(t, "class A { f() { 1 } }").Root().Digest(skipMethods) != parse(t, "class A { g() { 2 } }").Root().Digest(skipMethods) {
		t.Error("a skipped subtree changed the digest")
	}
}

func TestConcurrentParsesAgree(t *testing.T) {
	text := strings.Repeat(program, 50)
	want := parse(t, text).Root().Digest(nil)
	var parsers sync.WaitGroup
	for range 8 {
		parsers.Go(func() {
			if tree, err := javascript.Parse([]byte(text)); err != nil || tree.Root().Digest(nil) != want {
				t.Errorf("another tree, or %v", err)
			}
		})
	}
	parsers.Wait()
}
