package dataflow

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
	"github.com/cascade-graph/cascade/lanes/java/language/typecheck"
)

type callersKey struct{ *symbols.Method }

// KotlinCallers returns the calls in Kotlin files of m, or of a method that it overrides, each in its original
// frame. The asker depends on all the code that spells the name, so ask only where no copy can answer.
func KotlinCallers(m *symbols.Method) []Call {
	if m.IsLibrary() {
		return nil
	}
	w := m.Source().World()
	type site struct {
		file *symbols.File
		node ir.ID
	}
	sites := symbols.Memo(w, callersKey{m}, func() (found []site) {
		targets := append(m.Overridden(), m)
		for _, file := range w.KotlinFilesCalling(m.Name) {
			tree := file.Summary()
			for n := range ir.ID(len(tree.Nodes)) {
				if tree.Kind(n) == ir.Call && tree.Text(n) == m.Name &&
					slices.Contains(targets, typecheck.At(file, n).Callee(n).Method) {
					found = append(found, site{file, n})
				}
			}
		}
		return found
	})
	calls := make([]Call, len(sites))
	for i, s := range sites {
		calls[i] = Call{frameAt(s.file, s.file.Tree().Owner(s.node)).expr(s.node)}
	}
	return calls
}

// ArgFor returns the argument for the parameter at a position, in which an extension's receiver counts.
// It differs from Arg where a call leaves out a default of a library's function.
func (c Call) ArgFor(position int) Expr {
	if k := c.callee().Kotlin; k != nil && c.Method() != nil {
		return c.Arg(slices.Index(k.Slots, position))
	}
	return c.Arg(position)
}
