package model

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/index"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

type callersKey struct{ *Method }

// KotlinCallers returns the calls in Kotlin files of m, or of a method that it overrides, each in its original
// frame. The asker depends on all the code that spells the name, so ask only where no copy can answer.
func (m *Method) KotlinCallers() []Call {
	if m.IsLibrary() {
		return nil
	}
	w := m.file.w
	type site struct {
		file *File
		node ir.ID
	}
	sites := Memo(w, callersKey{m}, func() (found []site) {
		targets := append(m.Overridden(), m)
		for _, source := range w.lookup(index.Called.With(m.Name)) {
			file := w.fileOf(source)
			tree := file.Summary()
			for n := range ir.ID(len(tree.Nodes)) {
				if tree.Kind(n) == ir.Call && tree.Text(n) == m.Name &&
					slices.Contains(targets, file.binderAt(n).callee(n).method) {
					found = append(found, site{file, n})
				}
			}
		}
		return found
	})
	calls := make([]Call, len(sites))
	for i, s := range sites {
		calls[i] = Call{s.file.frameAt(s.file.ir.Owner(s.node)).expr(s.node)}
	}
	return calls
}

// Imports reports whether a Kotlin file imports from the library that three parts of a package name stand for.
func (w *World) Imports(library string) bool {
	return len(w.published(index.Importer.With(library))) > 0
}

// ArgFor returns the argument for the parameter at a position, in which an extension's receiver counts.
// It differs from Arg where a call leaves out a default of a library's function.
func (c Call) ArgFor(position int) Expr {
	if k := c.callee().kotlin; k != nil && c.Method() != nil {
		return c.Arg(slices.Index(k.slots, position))
	}
	return c.Arg(position)
}
