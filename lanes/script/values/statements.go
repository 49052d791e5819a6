package values

import (
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

func (w *Writer) statements(block ir.Node) {
	for n := range block.All(ir.Item) {
		w.statement(n)
	}
}

// maybe writes a statement that may not run.
func (w *Writer) maybe(n ir.Node) {
	if n.Exists() {
		w.Enter()
		w.statement(n)
		w.Leave()
	}
}

func (w *Writer) statement(n ir.Node) {
	switch n.Kind() {
	case ir.Var, ir.Default:
		w.declaration(n)
	case ir.Function:
		if n.Declaration() != nil {
			w.shareReceiver(n)
		} else if name := n.Get(ir.Target); name.Exists() {
			w.Add(w.name(name), w.function(n), n.Line())
		}
	case ir.Block, ir.Namespace, ir.Case:
		w.statements(n)
	case ir.Fragment:
		if runsFragments(n.File) {
			w.statements(n)
		}
	case ir.Return:
		if value := n.Get(ir.Value); value.Exists() && len(w.returns) > 0 && eval.Reachable(n, w.env) {
			w.giveBack(value)
		}
	case ir.If:
		w.ifStatement(n)
	case ir.ForEach:
		w.forEach(n)
	case ir.Switch, ir.Other:
		for child := range n.Children() {
			if child.Role() == ir.Test {
				w.condition(child)
			} else {
				w.maybe(child)
			}
		}
	case ir.Import, ir.Alias, ir.Enum, ir.Ident:
	default:
		w.Value(n)
	}
}

func (w *Writer) giveBack(value ir.Node) {
	v := w.Value(value)
	if isTuple(value) {
		for position, item := range w.tuples[v.Slot].items {
			w.Add(v.Argument(position), item, value.Line())
		}
	}
	w.returns[len(w.returns)-1](v, value)
}

// declaration writes a variable, or an export's value.
func (w *Writer) declaration(n ir.Node) {
	value := n.Get(ir.Value)
	if n.Declaration() != nil && n != w.root && hasSummary(n) && Bare(value).Kind() != ir.Function {
		return // the declaration's own summary sets it
	}
	if n.Kind() != ir.Var && Bare(value).Kind() == ir.Ident && n.Declaration() == nil {
		return // an importer follows the name
	}
	if isNamedFunction(n) {
		w.shareReceiver(mainFunction(n))
		return
	}
	binding, _ := n.Get(ir.Target).Binding()
	var v flow.Value
	switch {
	case value.Exists():
		v = w.Value(value)
	case binding.Reassigned:
		v = w.Absent()
	}
	if n.Kind() != ir.Var {
		w.Add(w.Defined(n), v, n.Line())
		return
	}
	w.declare(n, v, value)
	for i := range w.hooks {
		if hook := w.hooks[i].Declared; hook != nil && Bare(value).Kind() == ir.Call {
			hook(w, n, v)
		}
	}
}

func (w *Writer) ifStatement(n ir.Node) {
	w.condition(n.Get(ir.Test))
	for i := range w.hooks {
		if hook := w.hooks[i].If; hook != nil && w.borrower == nil {
			hook(w, n)
		}
	}
	verdict := eval.Decide(n.Get(ir.Test), w.env)
	if verdict != eval.No {
		w.maybe(n.Get(ir.Then))
	}
	if verdict != eval.Yes {
		w.maybe(n.Get(ir.Else))
	}
}

func (w *Writer) forEach(n ir.Node) {
	list, target := w.Value(n.Get(ir.Value)), n.Get(ir.Target)
	element := list.Elements()
	if n.Text() == "in" {
		element = w.Opaque()
	} else if _, isPairs := w.tuples[list.Slot]; !isPairs && w.Static(n.Get(ir.Value)).Is(eval.Global, "Map#") {
		element = w.Tuple(n.Line(), w.Opaque(), list.Field(flow.AnyKey))
	}
	w.Enter()
	if target.Kind() == ir.Var {
		w.declare(target, element, ir.Node{})
	} else {
		w.Store(target, element, false)
	}
	w.statement(n.Get(ir.Body))
	w.Leave()
	w.clearInAll(n.Get(ir.Body), target, element)
}

// clearInAll repeats, for all elements, what a loop's body surely deletes from each or sets to nothing.
func (w *Writer) clearInAll(body, variable ir.Node, element flow.Value) {
	clearField := func(n ir.Node) {
		var member ir.Node
		switch {
		case n.Kind() == ir.Unary && n.Text() == "delete":
			member = n.Get(ir.Value)
		case n.Kind() == ir.Assign && n.Text() == "=" && n.Get(ir.Value).Kind() == ir.Literal:
			member = n.Get(ir.Target)
		}
		if member.Kind() == ir.Member && variable.Exists() && member.Get(ir.Base).Definition() == variable {
			cleared := w.Absent()
			if n.Kind() == ir.Assign {
				cleared = w.Value(n.Get(ir.Value))
			}
			w.Assign(element.Field(member.Text()), cleared, n.Line())
		}
	}
	if body.Kind() != ir.Block {
		clearField(body)
		return
	}
	for n := range body.Children() {
		if n.Kind() == ir.If {
			return // it may skip the rest
		}
		clearField(n)
	}
}
