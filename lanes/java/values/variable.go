package values

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A slot holds all that ever flows into it. So a variable that is assigned again gets a new slot, which stands for
// it until the block ends. The slots that it has in the blocks around get the new value as well.

// A version is the slot of a variable, with the depth of the block in which it got that.
type version struct {
	value flow.Value
	depth int
}

// A hidden version is the one that a variable has again when the block at depth until ends.
type hidden struct {
	version
	variable ir.ID
	until    int
}

// Enter starts a block that may not run.
func (w *walker) Enter() {
	w.Builder.Enter()
	w.blocks++
}

// Leave ends the block, and the versions that were made in it.
func (w *walker) Leave() {
	w.Builder.Leave()
	for last := len(w.hidden) - 1; last >= 0 && w.hidden[last].until == w.blocks; last-- {
		w.variables[w.hidden[last].variable], w.hidden = w.hidden[last].version, w.hidden[:last]
	}
	w.blocks--
}

// declare gives a variable its first value. Most variables are just another name for that, and need no slot.
func (w *walker) declare(variable model.Expr, v flow.Value) {
	reassigned := slices.Contains(w.reassigned, variable.Node())
	if reassigned || len(v.Path) > 0 || w.changing[v.Slot] {
		local := w.Local()
		w.Assign(local, v, w.line(variable))
		v = local
	}
	w.bind(variable, v, reassigned)
}

func (w *walker) bind(variable model.Expr, v flow.Value, changes bool) {
	if changes {
		if w.changing == nil {
			w.changing = map[int32]bool{}
		}
		w.changing[v.Slot] = true
	}
	w.variables[variable.Node()] = version{v, w.blocks}
}

// reassign gives a variable a new value, and reports whether it is one of the frame's own.
func (w *walker) reassign(variable model.Expr, v flow.Value, line int) bool {
	current, declared := w.variables[variable.Node()]
	if !declared {
		return false
	}
	if current.depth < w.blocks {
		w.hidden = append(w.hidden, hidden{current, variable.Node(), w.blocks})
	}
	local := w.Local()
	w.Assign(local, v, line)
	for _, outer := range w.hidden {
		if outer.variable == variable.Node() {
			w.Add(outer.value, local, line)
		}
	}
	w.bind(variable, local, true)
	return true
}

func (w *walker) variable(variable model.Expr) flow.Value {
	if v, declared := w.variables[variable.Node()]; declared || !variable.Exists() {
		return v.value
	}
	if variable.Frame != w.frame && w.class.IsLocal() {
		return w.captured(variable)
	}
	return flow.Value{}
}

// captured returns the place through which a class inside code sees a variable of that code.
func (w *walker) captured(variable model.Expr) flow.Value {
	return w.Shared(variable.Frame.Original() + "/" + variable.Name())
}
