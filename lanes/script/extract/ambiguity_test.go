package extract

import (
	"fmt"
	"slices"
	"testing"

	treesitter "github.com/tree-sitter/go-tree-sitter"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

// TypeScript's grammar allows several readings of these. The SDK's parser must choose as tree-sitter's does.
func TestAmbiguousCodeIsReadAsTreeSitterReadsIt(t *testing.T) {
	language := syntax.NewLanguage(typescript.LanguageTypescript())
	parser := treesitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(treesitter.NewLanguage(typescript.LanguageTypescript())); err != nil {
		t.Fatal(err)
	}
	for _, code := range []string{
		"const a = ref<List<Item>>(null);",
		"const b = await api.post<{items: Item[]}>('/items', data);",
		"const c = !resolve<boolean>(visible);",
		"const d = async <T>(values: T) => { await save(values) };",
		"const e = <T>(value: any) => ({ [key]: value } as Box<T>);",
		"if (now() - start < 100 && r * 2 + g * 3 < limit) run();",
		"const f = a ? (b) : c => (d) ? [e] : ({ g }) => g;",
	} {
		tree, err := language.Parse([]byte(code))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for n := range tree.Root().Descendants() {
			got = append(got, fmt.Sprintln(n.FieldName(), n.Kind(), n.Start(), n.End()))
		}
		reference := parser.Parse([]byte(code), nil)
		if want := descendants(reference.RootNode()); !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", code, got, want)
		}
		reference.Close()
	}
}

func descendants(n *treesitter.Node) (lines []string) {
	for i := range n.ChildCount() {
		child, field := n.Child(i), n.FieldNameForChild(uint32(i))
		lines = append(lines, fmt.Sprintln(field, child.Kind(), child.StartByte(), child.EndByte()))
		lines = append(lines, descendants(child)...)
	}
	return lines
}
