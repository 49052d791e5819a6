package values

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/values/shape"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A summary is being written, by the walker of its frame and by those of the helpers that are walked in place.
type summary struct {
	*flow.Builder
	*lane
	out *link.Out
	// changing holds the slots of the variables that are assigned again.
	changing map[int32]bool
	// made holds the class of each slot that is a new object.
	made  map[int32]*model.Class
	atEnd []func()
}

// A walker walks the code of one frame.
type walker struct {
	*summary
	class *model.Class
	frame *model.Frame
	this  flow.Value
	// returns and yields are where the results of the method or lambda, and of the switch, go.
	returns, yields flow.Value
	// exits counts the return statements so far.
	exits int
	// deciding counts the conditions around the current expression.
	deciding   int
	variables  map[ir.ID]version
	hidden     []hidden
	blocks     int
	reassigned []ir.ID
	// pass is the innermost one that is being walked, if there is one.
	pass *pass
	// visiting is the call, such as forEach, whose function is the body of that pass.
	visiting model.Expr

	// notes are nil, and caller is set, in a helper that is walked in place.
	notes    *notes
	observed map[model.Expr]flow.Value
	caller   *caller
}

func (l *lane) newWalker(out *link.Out, id string, class *model.Class) *walker {
	b := flow.NewBuilder(id)
	return &walker{
		summary: &summary{Builder: b, lane: l, out: out}, class: class, this: b.Receiver(), returns: b.Return(),
	}
}

func (w *walker) line(e model.Expr) int {
	if w.caller != nil {
		return w.caller.line
	}
	return e.Line()
}

func (w *walker) start(frame *model.Frame) {
	w.frame, w.variables = frame, map[ir.ID]version{}
	for e := range frame.Nodes() {
		if e.Kind() == ir.Assign && e.Child(0).Kind() == ir.Local {
			w.reassigned = append(w.reassigned, e.Child(0).Variable().Node())
		}
	}
}

// declaration walks a method, a field's value or an initializer block, and reports whether that needs a summary.
func (w *walker) declaration(frame *model.Frame) bool {
	declaration := frame.Declaration()
	if declaration.Kind() == ir.Field {
		return w.fieldValue(frame)
	}
	w.start(frame)
	for i, parameter := range frame.Parameters() {
		w.declare(parameter, w.Parameter(i))
	}
	body := declaration.LastChild()
	if frame.Method.Has(ir.Constructor) && !slices.ContainsFunc(body.Children(), isDelegation) {
		w.initialiseParent(frame.Method.Line())
		w.initialise(frame.Method.Line())
	}
	w.body(body)
	return true
}

func isDelegation(e model.Expr) bool { return e.Kind() == ir.Delegate }

// body walks the block or the one expression of a method or lambda.
func (w *walker) body(body model.Expr) {
	if body.Kind().IsExpr() {
		w.Add(w.returns, w.evaluate(body), w.line(body))
	} else {
		w.statement(body)
	}
}

func (w *walker) fieldValue(frame *model.Frame) bool {
	field, value := frame.Class.Field(frame.Declaration().Name()), frame.Declaration().LastChild()
	if field == nil || field.Has(ir.EnumConstant) || field.Has(ir.Static) && isConstant(field) ||
		!field.Has(ir.Static) && !isState(field) && isSimple(value) {
		return false
	}
	w.start(frame)
	w.store(w.place(w.this, frame.Class, field), w.evaluate(value), value.Line())
	return true
}

// store puts a value in a place, and replaces what was there unless the place is one of many.
func (w *walker) store(to, from flow.Value, line int) {
	if slices.ContainsFunc(to.Path, func(s flow.Step) bool { return s.Name == flow.Element || s.Name == flow.AnyKey }) {
		w.Add(to, from, line)
		return
	}
	w.assign(to, from, line)
}

func (w *walker) statement(s model.Expr) {
	switch s.Kind() {
	case ir.None, ir.TypeRef, ir.Annotation:
	case ir.Block:
		w.block(s)
	case ir.Var:
		w.localVariable(s)
	case ir.If:
		w.ifStatement(s)
	case ir.ForEach:
		w.forEach(s)
	case ir.Return:
		w.exits++
		if value := s.Child(0); value.Exists() {
			w.Add(w.returns, w.evaluate(value), w.line(s))
		}
	case ir.Yield:
		w.Add(w.yields, w.evaluate(s.Child(0)), w.line(s))
	case ir.Catch:
		w.bind(s.Child(0), w.Opaque(), false)
		w.branch(s.Child(1))
	case ir.Class:
		w.share(s)
	case ir.Loop, ir.Try, ir.Throw:
		for _, part := range s.Children() {
			w.branch(part)
		}
	default:
		w.evaluate(s)
	}
}

// branch walks a statement that may not run, or not to its end.
func (w *walker) branch(s model.Expr) {
	w.mayLeaveOut()
	w.Enter()
	w.statement(s)
	w.Leave()
}

// mayLeaveOut says that the code from here on may not run for every object of the pass.
func (w *walker) mayLeaveOut() {
	if w.pass != nil {
		w.pass.certain = false
	}
}

func (w *walker) block(block model.Expr) {
	opened := 0
	for _, s := range block.Children() {
		exits := w.exits
		w.statement(s)
		// What follows an early return may not have happened when the method ends.
		if w.exits > exits && s.Kind() != ir.Return {
			w.Enter()
			opened++
		}
	}
	for range opened {
		w.Leave()
	}
}

func (w *walker) localVariable(variable model.Expr) {
	if value := variable.LastChild(); value.Kind().IsExpr() {
		w.declare(variable, w.evaluate(value))
	} else {
		w.bind(variable, w.Local(), true)
	}
}

func (w *walker) ifStatement(s model.Expr) {
	parts, exits := s.Children(), w.exits
	w.condition(parts[0])
	w.checkByGuard(s)
	if object := w.variable(presenceTested(parts[0])); len(parts) == 2 && object.Slot != 0 {
		w.over(object, object, func() { w.statement(parts[1]) })
		w.mayLeaveOut()
		return
	}
	for _, part := range parts[1:] {
		w.branch(part)
	}
	// A method that leaves at once for a null argument has done all that it can to that.
	if len(parts) == 2 && len(w.frame.Parameters()) == 1 && isNullTest(parts[0], w.frame.Parameters()[0]) {
		w.exits = exits
	}
}

func isNullTest(test, variable model.Expr) bool {
	return test.Kind() == ir.Binary && test.Name() == "==" &&
		test.Child(0).Variable() == variable && test.Child(1).IsNull()
}

func (w *walker) forEach(loop model.Expr) {
	collection := loop.Child(0)
	elements := shape.Elements(w.evaluate(collection), w.typeOf(collection))
	w.overAll(elements, w.line(loop), func(element flow.Value) {
		w.declare(loop.Child(1), element)
		w.statement(loop.Child(2))
	})
}

func (w *walker) choose(s model.Expr) flow.Value {
	parts, outer := s.Children(), w.yields
	selector := w.condition(parts[0])
	w.yields = w.Local()
	for _, option := range parts[1:] {
		for _, part := range option.Children() {
			switch test := part.Child(0); {
			case part.Kind() != ir.Label:
				w.branch(part)
			case test.Kind().IsExpr() && test.Const().Kind == model.NotConstant: // in Kotlin a label can be any code
				w.branch(test)
			default:
				w.match(test, selector)
			}
		}
	}
	result := w.yields
	w.yields = outer
	return result
}

// match binds the variables of a pattern.
func (w *walker) match(pattern model.Expr, v flow.Value) {
	switch pattern.Kind() {
	case ir.Var:
		w.declare(pattern, v)
	case ir.Pattern:
		parts := pattern.Children()
		record := parts[0].Type().Erasure()
		for i, field := range record.Fields() {
			if i+1 < len(parts) {
				w.match(parts[i+1], shape.Member(v, record, field))
			}
		}
	default:
	}
}
