package extract

import (
	"fmt"
	"slices"
	"testing"

	grammar "github.com/tree-sitter/tree-sitter-java/bindings/go"

	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

func outline(t *testing.T, language *syntax.Language, text string) (nodes []string) {
	t.Helper()
	tree, err := language.Parse([]byte(text))
	if err != nil || tree.Root().HasError() {
		t.Fatalf("the text does not parse: %v", err)
	}
	var visit func(syntax.Node)
	visit = func(n syntax.Node) {
		for child := range n.Children() {
			nodes = append(nodes, fmt.Sprint(child.Kind(), child.Start(), child.End()))
			visit(child)
		}
	}
	visit(tree.Root())
	return nodes
}

func TestAbridgingKeepsEveryNodeInItsPlace(t *testing.T) {
	const text = `/** It's "open. */
	non-sealed class Order/**/extends Base { // a ' and a /*
		String url = "http://shop/*" + '"' + '\'' + "a\\" + "B  \" //", naïveName, é1A;
		String block = """
			"Quoted" // and \""" /* kept
			""";
		double $all = 0xFFL + 1.E5 + 0x1.Fp3 + .5F + 1_000L / /* half */ 2;
		int twoWords(int a_b) { return a_b
			/ 2; }
	} // to the end`
	plain := syntax.NewLanguage(grammar.Language())
	got, want := outline(t, plain.Abridged(abridge), text), outline(t, plain, text)
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
