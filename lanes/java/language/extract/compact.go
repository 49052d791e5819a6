package extract

import (
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

// isCompact recognises a compact source file: methods and fields with no class around
// them. It needs a main method, which tells it from a class that was closed too early.
func isCompact(root syntax.Node) bool {
	for n := range root.NamedChildren() {
		if n.Kind() == "method_declaration" && n.Field("name").Text() == "main" {
			return !root.Child("package_declaration").Exists()
		}
	}
	return false
}

// compactClass declares the class that a compact source file implies.
func (b *builder) compactClass(root syntax.Node, name string) {
	n := root.FirstNamed()
	for ; n.Kind() == "import_declaration"; n = n.NextNamed() {
		b.importDeclaration(n)
	}
	b.declare(ir.Class, name, n, root, ir.Final, "final class "+name)
	for ; n.Exists(); n = n.NextNamed() {
		b.member(n)
	}
	b.close()
}
