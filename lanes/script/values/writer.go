package values

import (
	"sync"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/hashmap"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A Writer writes one summary.
type Writer struct {
	*flow.Builder
	*File
	// Names is set for a template, whose expressions are no part of a file. It resolves their free names.
	Names func(name string) (flow.Value, *eval.Value)

	copyID string
	env    *eval.Env
	// root is the code that is summarised, and main the function whose parameters are the summary's.
	root, main ir.Node
	// borrower is the call for which root is written into the summary of other code, if it is.
	borrower *Call
	// entered is set once main has been given those parameters.
	entered bool

	*tables
	scope   []binding
	returns []func(flow.Value, ir.Node)
	// line is that of the name which was read last.
	line int
	// displaying counts the elements around the current expression.
	displaying int
	// deciding counts the conditions around it.
	deciding int
}

// tables are what a Writer knows of the code so far. Their memory serves one summary after another.
type tables struct {
	variables hashmap.Map[ir.Node, flow.Value]
	// done holds the arguments, and the parts of them, that a model has had evaluated.
	done hashmap.Map[ir.Node, flow.Value]
	// results holds what the functions among them returned.
	results hashmap.Map[ir.Node, flow.Value]
	// entries holds, for a variable that has the key of an entry, the object that the entry is of.
	entries hashmap.Map[ir.Node, flow.Value]
	tuples  map[int32]tuple
}

func newTables() *tables { return &tables{tuples: map[int32]tuple{}} }

var spareTables = sync.Pool{New: func() any { return newTables() }}

func (t *tables) release() {
	t.variables.Clear()
	t.done.Clear()
	t.results.Clear()
	t.entries.Clear()
	if len(t.tuples) > 0 {
		t.tuples = map[int32]tuple{}
	}
	spareTables.Put(t)
}

// NewWriter returns a Writer for a summary that the caller adds to the Set.
func (f *File) NewWriter(b *flow.Builder) *Writer {
	return &Writer{Builder: b, File: f, tables: newTables()}
}

// Env returns the context of the code, which is nil outside a copy.
func (w *Writer) Env() *eval.Env { return w.env }

// Trace returns what linking found at a node. It is never nil.
func (w *Writer) Trace(n ir.Node) *script.Trace {
	if t := w.Unit.TraceOf(w.copyID, n); t != nil {
		return t
	}
	return &noTrace
}

var noTrace script.Trace

// Static returns what the evaluator knows of an expression.
func (w *Writer) Static(n ir.Node) *eval.Value {
	if w.Names == nil {
		// As in linking, only the receiver's own members are looked up in a copy's context.
		if n.Kind() == ir.This {
			return w.Unit.Briefly(n, w.env)
		}
		return w.Unit.Briefly(n, nil)
	}
	switch n.Kind() {
	case ir.Ident:
		if _, local := w.bound(n.Text()); !local {
			_, static := w.Names(n.Text())
			return static
		}
	case ir.String:
		return eval.Text(n.Text())
	case ir.Member:
		if base := w.Static(n.Get(ir.Base)); base.Kind != eval.Unknown {
			return w.Unit.Member(base, n.Text())
		}
	case ir.Call:
		if callee := w.Static(n.Get(ir.Callee)); callee.Kind == eval.External {
			return w.Unit.Call(callee, nil)
		}
	default:
	}
	return eval.Anything
}

func (w *Writer) summarise() {
	root := w.root
	w.main = mainFunction(root)
	switch {
	case root.Kind() == ir.Program:
		w.statements(root)
	case root.Kind() == ir.Class:
		w.initialiseFields(root)
	case w.main == root || w.main.Exists() && w.main == Bare(root.Get(ir.Value)):
		w.enterMain(w.main)
	case root.Kind() == ir.Field:
		w.initialiseField(root)
	default:
		w.declaration(root)
		if !w.entered {
			w.Add(w.Return(), flow.Value{}, root.Line())
		}
	}
}

// enterMain writes the function whose parameters and result are the summary's own.
func (w *Writer) enterMain(fn ir.Node) {
	w.entered = true
	var arguments []flow.Value
	for param := range fn.All(ir.Param) {
		arguments = append(arguments, w.Parameter(len(arguments)))
		for extra := 1; param.Has(ir.Rest) && extra < restArguments; extra++ {
			arguments = append(arguments, w.Parameter(len(arguments)))
		}
	}
	w.body(fn, arguments, w.Return())
}

// restArguments is how many positions a rest parameter reads. A caller joins any further arguments to the last.
const restArguments = 3

// body writes a function's code with these arguments, and adds what it returns to result.
func (w *Writer) body(fn ir.Node, arguments []flow.Value, result flow.Value) {
	w.Unit.CheckStack()
	role, scope := w.role(fn), len(w.scope)
	w.parameters(fn, arguments, role.Arguments)
	if fn.Has(ir.Constructor) {
		w.initialiseFields(fn.Parent())
	}
	w.returns = append(w.returns, func(v flow.Value, written ir.Node) {
		if role.Returned != nil {
			role.Returned(v, written)
		} else {
			w.Add(result, v, written.Line())
		}
	})
	if code := fn.Get(ir.Body); code.Kind() == ir.Block {
		w.statements(code)
	} else {
		w.giveBack(code)
	}
	w.returns, w.scope = w.returns[:len(w.returns)-1], w.scope[:scope]
}

func (w *Writer) role(fn ir.Node) Role {
	for i := range w.hooks {
		if hook := w.hooks[i].Role; hook != nil && w.Names == nil {
			if role := hook(w, fn); role != nil {
				return *role
			}
		}
	}
	return Role{}
}

// parameters binds a function's parameters to its arguments, and to those that a framework gives it.
func (w *Writer) parameters(fn ir.Node, arguments, given []flow.Value) {
	position := 0
	for param := range fn.All(ir.Param) {
		line, v := param.Line(), w.Absent()
		switch {
		case param.Has(ir.Rest):
			v = w.List(line, arguments[min(position, len(arguments)):]...)
		case fn.Has(ir.Constructor) && w.singleClass(fn.Parent()) != "":
			v = w.injected(param)
		case position < len(given) && position < len(arguments):
			v = w.Either(line, given[position], arguments[position])
		case position < len(given):
			v = given[position]
		case position < len(arguments):
			v = arguments[position]
		}
		v = w.withDefault(v, param)
		w.declare(param, v, ir.Node{})
		if param.Has(ir.Promoted) {
			class := fn.Parent()
			w.Add(w.instance(class).Member(w.shapeOf(class), param.Text()), v, line)
		}
		position++
	}
}

func (w *Writer) injected(n ir.Node) flow.Value {
	for i := range w.hooks {
		if hook := w.hooks[i].Injected; hook != nil {
			if v, ok := hook(w, n); ok {
				return v
			}
		}
	}
	return flow.Value{}
}

func (w *Writer) initialiseFields(class ir.Node) {
	for field := range class.All(ir.Item) {
		if field.Kind() == ir.Field && !field.Has(ir.Static) && !w.standsAlone(field) {
			w.initialiseField(field)
		}
	}
}

// standsAlone reports whether a field's initialiser has a summary of its own, as it has its own calls in the graph.
// That needs an instance which is known without a constructor's call.
func (f *File) standsAlone(field ir.Node) bool {
	return field.Kind() == ir.Field && field.Declaration() != nil && !field.Has(ir.Static) && !hasSummary(field) &&
		holds(field, ir.Call) && f.singleClass(field.Parent()) != ""
}

func (w *Writer) initialiseField(field ir.Node) {
	class, line := field.Parent(), field.Line()
	place := func() flow.Value {
		if field.Has(ir.Static) {
			return w.statics(class).Field(field.Text())
		}
		return w.instance(class).Member(w.shapeOf(class), field.Text())
	}
	switch value := field.Get(ir.Value); {
	case value.Exists():
		w.Add(place(), w.Value(value), line)
	case field.Get(ir.Decorator).Exists() && w.singleClass(class) != "":
		w.Add(place(), w.injected(field), line)
	}
}

// List returns a new array of the values.
func (w *Writer) List(line int, elements ...flow.Value) flow.Value {
	list := w.Object()
	for _, element := range elements {
		w.Add(list.Elements(), element, line)
	}
	return list
}

// Record returns a new object with one field.
func (w *Writer) Record(line int, name string, v flow.Value) flow.Value {
	object := w.Object()
	w.Add(object.Field(name), v, line)
	return object
}

// Display evaluates an expression that a page shows. What it is chosen by counts as shown too.
func (w *Writer) Display(n ir.Node) flow.Value {
	w.displaying++
	v := w.Once(n)
	w.displaying--
	return v
}

// RunShown is Run for a function whose result a page shows.
func (w *Writer) RunShown(n ir.Node, arguments ...flow.Value) flow.Value {
	w.displaying++
	v := w.Run(n, arguments...)
	w.displaying--
	return v
}

// Remember returns the value that was made for a node the first time that it was asked for.
func (w *Writer) Remember(n ir.Node, create func() flow.Value) flow.Value {
	if _, known := w.done.Get(n); !known {
		w.done.Set(n, create())
	}
	return w.done.Value(n)
}
