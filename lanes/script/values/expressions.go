package values

import (
	"slices"
	"strconv"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// Value writes an expression, and returns its value.
func (w *Writer) Value(n ir.Node) flow.Value {
	switch n.Kind() {
	case ir.None:
		return w.Absent()
	case ir.Ident:
		return w.name(n)
	case ir.This, ir.Super:
		return w.self(n)
	case ir.String:
		if holdsQuery(n.Text()) {
			return w.text(n, []ir.Node{n})
		}
		return w.Opaque()
	case ir.Literal:
		if n.Text() == "undefined" {
			return w.Absent()
		}
		return w.Opaque()
	case ir.Template:
		return w.text(n, slices.Collect(n.Children()))
	case ir.Member, ir.Index:
		return w.read(n)
	case ir.Call, ir.New:
		return w.call(n)
	case ir.Element:
		return w.element(n)
	case ir.Object:
		return w.object(n)
	case ir.Array:
		return w.array(n)
	case ir.Function:
		return w.function(n)
	case ir.Cast, ir.Spread:
		return w.Once(n.Get(ir.Value))
	default:
		return w.operation(n)
	}
}

// Once is Value for an argument or a part of one, which several readers may ask for.
func (w *Writer) Once(n ir.Node) flow.Value {
	switch n.Kind() {
	case ir.Ident, ir.String, ir.Literal, ir.This, ir.None:
		return w.Value(n)
	default:
	}
	v, known := w.done.Get(n)
	if !known {
		v = w.Value(n)
		w.done.Set(n, v)
	}
	return v
}

func (w *Writer) operation(n ir.Node) flow.Value {
	switch n.Kind() {
	case ir.Binary:
		return w.binary(n)
	case ir.Unary:
		return w.unary(n)
	case ir.Conditional:
		return w.conditional(n)
	case ir.Assign:
		return w.assignment(n)
	case ir.Class:
		for member := range n.All(ir.Item) {
			if member.Kind() == ir.Field && member.Has(ir.Static) {
				w.initialiseField(member)
			} else if member.Kind() == ir.Block {
				w.statements(member)
			}
		}
		return w.statics(n)
	case ir.Other:
		w.statement(n)
	default:
	}
	return flow.Value{}
}

// branch evaluates an expression that may be skipped.
func (w *Writer) branch(n ir.Node) flow.Value {
	w.Enter()
	v := w.Value(n)
	w.Leave()
	return v
}

func (w *Writer) conditional(n ir.Node) flow.Value {
	test := w.condition(n.Get(ir.Test))
	switch eval.Decide(n.Get(ir.Test), w.env) {
	case eval.Yes:
		return w.Value(n.Get(ir.Then))
	case eval.No:
		return w.Value(n.Get(ir.Else))
	default:
	}
	v := w.Either(n.Line(), w.branch(n.Get(ir.Then)), w.branch(n.Get(ir.Else)))
	if w.displaying > 0 {
		w.Add(v, w.Computed(n.Line(), test), n.Line())
	}
	return v
}

func (w *Writer) binary(n ir.Node) flow.Value {
	line := n.Line()
	switch n.Text() {
	case "+":
		var parts []ir.Node
		for ; n.Kind() == ir.Binary && n.Text() == "+"; n = n.Get(ir.Left) {
			parts = append(parts, n.Get(ir.Right))
		}
		parts = append(parts, n)
		slices.Reverse(parts)
		return w.text(n, parts)
	case ",":
		var v flow.Value
		for operand := range n.Children() {
			v = w.Value(operand)
		}
		return v
	case "&&":
		left, right := w.condition(n.Get(ir.Left)), w.branch(n.Get(ir.Right))
		if w.displaying > 0 {
			return w.Either(line, w.Computed(line, left), right)
		}
		return right
	case "||", "??":
		return w.Either(line, w.Value(n.Get(ir.Left)), w.branch(n.Get(ir.Right)))
	case "in":
		key, object := w.Value(n.Get(ir.Left)), w.Value(n.Get(ir.Right))
		w.testKey(object, n.Get(ir.Left))
		return w.verdict(line, key, object)
	case "==", "===", "!=", "!==", "<", ">", "<=", ">=", "instanceof":
		return w.verdict(line, w.condition(n.Get(ir.Left)), w.condition(n.Get(ir.Right)))
	}
	return w.Computed(line, w.Value(n.Get(ir.Left)), w.Value(n.Get(ir.Right)))
}

// verdict returns the result of a test, which carries its operands only to the eye.
func (w *Writer) verdict(line int, operands ...flow.Value) flow.Value {
	if w.displaying > 0 {
		return w.Computed(line, operands...)
	}
	return w.Opaque()
}

func (w *Writer) unary(n ir.Node) flow.Value {
	operand := n.Get(ir.Value)
	switch n.Text() {
	case "await":
		return w.Value(operand)
	case "yield":
		v := w.Value(operand)
		if len(w.returns) > 0 {
			w.returns[len(w.returns)-1](w.List(n.Line(), v), n)
		}
		return w.Either(n.Line(), v, w.Unknown("yield", n.Line()))
	case "delete":
		w.Store(operand, w.Absent(), true)
		return w.Opaque()
	case "void":
		w.Value(operand)
		return w.Absent()
	case "!", "typeof":
		return w.verdict(n.Line(), w.condition(operand))
	}
	return w.Computed(n.Line(), w.Value(operand))
}

func (w *Writer) assignment(n ir.Node) flow.Value {
	target, value, line := n.Get(ir.Target), n.Get(ir.Value), n.Line()
	if n.Declaration() != nil || isModuleExports(n) {
		w.declaration(n)
		return w.Defined(n)
	}
	switch n.Text() {
	case "=":
		if sources := w.sameKey(target.Get(ir.Key), value); sources != nil {
			w.mergeAll(w.Value(target.Get(ir.Base)), sources, line)
			return flow.Value{}
		}
		v := w.Value(value)
		w.Store(target, v, true)
		return v
	case "||=", "??=", "&&=":
		w.Store(target, w.branch(value), false)
		return w.Value(target)
	}
	v := w.text(n, []ir.Node{target, value})
	w.Store(target, v, false)
	return v
}

func isModuleExports(assignment ir.Node) bool {
	return assignment.Parent().Kind() == ir.Program &&
		slices.ContainsFunc(assignment.File.Exports, func(e ir.Export) bool { return e.Node == assignment.At })
}

func (w *Writer) object(n ir.Node) flow.Value {
	object := w.Object()
	for i := range w.hooks {
		if hook := w.hooks[i].Object; hook != nil && hook(w, n, object) {
			return object
		}
	}
	if isBulk(n) {
		return w.Unknown("a large constant", n.Line())
	}
	w.Fill(object, n)
	return object
}

// Fill gives an object the properties of a literal.
func (w *Writer) Fill(object flow.Value, literal ir.Node) {
	shape := w.literalShape(literal)
	for entry := range literal.Children() {
		line, value := entry.Line(), entry.Get(ir.Value)
		switch key := entry.Get(ir.Key); {
		case entry.Kind() == ir.Spread:
			w.Merge(object, w.Once(value), line, "", keysAfter(entry)...)
		case entry.Kind() != ir.Property || value.Has(ir.Setter):
		case key.Exists():
			if sources := w.sameKey(key, value); sources != nil {
				w.mergeAll(object, sources, line)
			} else {
				w.Add(object.Field(w.key(key)), w.Once(value), line)
			}
		case value.Has(ir.Getter):
			w.Add(object.Field(entry.Text()), w.Run(value), line)
		case !value.Exists(): // an attribute with no value is true
			w.Add(object.Field(entry.Text()), w.Opaque(), line)
		default:
			w.Add(object.Member(shape, entry.Text()), w.Once(value), line)
		}
	}
}

// keysAfter returns the names that a literal spells out after a spread, and that replace the spread's.
func keysAfter(spread ir.Node) (names []string) {
	for entry := range spread.Parent().Children() {
		if entry.At > spread.At && entry.Kind() == ir.Property && entry.Text() != "" {
			names = append(names, entry.Text())
		}
	}
	return names
}

// isBulk recognises a table of constants, such as translations, which is not worth a flow for each entry.
func isBulk(literal ir.Node) bool {
	const bulkCells = 120
	cells := literal.File.Cells[literal.At:literal.File.Cells[literal.At].End]
	return len(cells) > bulkCells && !slices.ContainsFunc(cells, func(c ir.Cell) bool {
		return c.Kind != ir.Object && c.Kind != ir.Property && c.Kind != ir.String && c.Kind != ir.Literal
	})
}

func (w *Writer) array(n ir.Node) flow.Value {
	list, isPositional := w.Object(), true
	var items []flow.Value
	for item := range n.Children() {
		v := w.Once(item)
		if item.Kind() == ir.Spread {
			v, isPositional = v.Elements(), false
		}
		// One constant says as much as many.
		if kind := item.Kind(); len(items) == 0 || kind != ir.String && kind != ir.Literal || v.Slot != items[len(items)-1].Slot {
			w.Add(list.Elements(), v, item.Line())
		}
		items = append(items, v)
	}
	if isPositional {
		w.tuples[list.Slot] = tuple{items: items}
	}
	return list
}

// key returns the step for a computed key.
func (w *Writer) key(n ir.Node) string {
	if n.Kind() == ir.Literal || isCounter(n) {
		return flow.Element
	}
	if kind := n.Kind(); kind == ir.String || kind == ir.Member || kind == ir.Ident && isConstant(n) {
		// A member of an object may have been assigned where the evaluator does not look.
		if name, ok := w.Static(n).Constant(); ok && (kind != ir.Member || isConstant(n.Get(ir.Base))) {
			return name
		}
	}
	w.Value(n)
	return flow.AnyKey
}

// isCounter reports whether a name is a variable that starts as a number, or the position that a list gives a callback.
func isCounter(name ir.Node) bool {
	definition := name.Definition()
	if definition.Kind() == ir.Var {
		_, isNumber := position(definition.Get(ir.Value))
		return isNumber
	}
	callee := definition.Parent().Parent().Get(ir.Callee)
	return definition.Kind() == ir.Parameter && definition.Position() == 1 && callee.Text() == "map" &&
		definition.Parent().Position() == 0
}

func isConstant(name ir.Node) bool {
	definition := name.Definition()
	return definition.Has(ir.Const) || definition.Kind() == ir.Specifier || definition.Kind() == ir.Enum
}

func (w *Writer) element(n ir.Node) flow.Value {
	for i := range w.hooks {
		if hook := w.hooks[i].Element; hook != nil {
			if v, ok := hook(w, n); ok {
				return v
			}
		}
	}
	parts := []flow.Value{w.Value(n.Get(ir.Arg))}
	for child := range n.All(ir.Item) {
		parts = append(parts, w.Value(child))
	}
	return w.Unknown("JSX", n.Line(), parts...)
}

func position(n ir.Node) (int, bool) {
	number, err := strconv.Atoi(n.Text())
	return number, n.Kind() == ir.Literal && err == nil
}
