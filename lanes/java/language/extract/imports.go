package extract

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

// modulePackages lists the commonly used packages that the platform's modules export.
// Any other module is taken to export the package of its own name, as is the convention.
var modulePackages = map[string]string{
	"java.base": "java.io java.lang.annotation java.lang.invoke java.lang.ref java.lang.reflect java.math java.net " +
		"java.nio java.nio.channels java.nio.charset java.nio.file java.security java.text java.time java.time.format " +
		"java.time.temporal java.util java.util.concurrent java.util.concurrent.atomic java.util.concurrent.locks " +
		"java.util.function java.util.regex java.util.stream java.util.zip javax.crypto",
	"java.sql":     "java.sql javax.sql java.util.logging",
	"java.logging": "java.util.logging",
}

func (b *builder) importDeclaration(n syntax.Node) {
	keyword := n.Child("static")
	if keyword.Text() == "module" {
		b.importModule(dotted(n), n)
		return
	}
	node := b.leaf(ir.Import, dotted(n), n)
	if keyword.Exists() {
		node.Op |= ir.ImportStatic
	}
	if n.Child("asterisk").Exists() {
		node.Op |= ir.ImportAll
	}
}

// importModule imports each of a module's packages on demand.
func (b *builder) importModule(module string, n syntax.Node) {
	if module == "java.se" {
		b.importModule("java.base", n)
		module = "java.sql"
	}
	packages, known := modulePackages[module]
	if !known {
		packages = module
	}
	for name := range strings.FieldsSeq(packages) {
		b.leaf(ir.Import, name, n).Op = ir.ImportAll
	}
}
