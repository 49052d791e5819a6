package sqlsite

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
)

// IsConstantName reports whether a name is spelled as generators spell their constants.
func IsConstantName(name string) bool {
	return name != "" && name == strings.ToUpper(name) && name != strings.ToLower(name)
}

// GeneratedNames returns the full names that a constant can have whose class is not in the project, because the
// build generates it. There are several when the file has wildcard imports.
func GeneratedNames(e model.Expr) (names []string) {
	if e.Field() != nil || !IsConstantName(e.Name()) {
		return nil
	}
	var parts []string
	for ; e.Kind() == ir.Select; e = e.Child(0) {
		parts = slices.Insert(parts, 0, e.Name())
	}
	if e.Kind() != ir.Name || e.Field() != nil {
		return nil
	}
	file, dotted := e.Frame.File(), strings.Join(slices.Insert(parts, 0, e.Name()), ".")
	for _, i := range file.Imports() {
		if i.Wildcard {
			names = append(names, i.Name+"."+dotted)
		} else if owner, imported := strings.CutSuffix(i.Name, "."+e.Name()); imported {
			return []string{owner + "." + dotted}
		}
	}
	return append(names, dotted, file.Package()+"."+dotted)
}

// Imports reports whether a file imports anything whose name starts with prefix.
func Imports(file *model.File, prefix string) bool {
	return slices.ContainsFunc(file.Imports(), func(i model.Import) bool { return strings.HasPrefix(i.Name, prefix) })
}

// Qualifier returns what stands before a call's dot. Unlike Receiver it includes a generated constant, which the model
// cannot tell from the name of a class.
func Qualifier(call model.Call) model.Expr {
	first := call.Child(0)
	if !call.Receiver().Exists() && call.Kind() == ir.Call && IsConstantName(first.Name()) && first != call.Arg(0) {
		return first
	}
	return call.Receiver()
}
