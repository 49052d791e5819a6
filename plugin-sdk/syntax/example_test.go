package syntax_test

import (
	"fmt"

	grammar "github.com/tree-sitter/tree-sitter-javascript/bindings/go"

	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

func Example() {
	tree, err := syntax.NewLanguage(grammar.Language()).Parse([]byte("function pay() {}\nfunction ship() {}"))
	if err != nil {
		panic(err)
	}
	for function := range tree.Root().NamedChildren() {
		fmt.Println(function.Field("name").Text(), "on line", function.Line())
	}
	// Output:
	// pay on line 1
	// ship on line 2
}
