package values

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/data/bean"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/values/shape"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

func (w *walker) evaluate(e model.Expr) flow.Value {
	v := w.valueOf(e)
	if _, wanted := w.observed[e]; wanted {
		w.observed[e] = v
	}
	return v
}

func (w *walker) valueOf(e model.Expr) flow.Value {
	if w.notes != nil && w.notes.supplied[e] != nil {
		return w.notes.supplied[e](w.Builder)
	}
	switch e.Kind() {
	case ir.None:
		return flow.Value{}
	case ir.Literal:
		if e.IsNull() {
			return w.Absent()
		}
		return w.Constant(e.Name())
	case ir.Local:
		return w.variable(e.Variable())
	case ir.Name, ir.Select:
		return w.name(e)
	case ir.This, ir.Super:
		if e.IsOwnThis() {
			return w.this
		}
		return flow.Value{}
	case ir.Call, ir.New, ir.Delegate:
		call, _ := e.Call()
		return w.call(call)
	case ir.Lambda, ir.MethodRef:
		return w.function(e)
	case ir.Cast:
		return w.evaluate(e.LastChild())
	case ir.ClassLit:
		return w.Opaque()
	case ir.Return, ir.Throw: // an expression in Kotlin
		w.branch(e)
		return w.Absent()
	}
	return w.operator(e)
}

func (w *walker) operator(e model.Expr) flow.Value {
	switch e.Kind() {
	case ir.Assign:
		return w.assignment(e)
	case ir.Binary, ir.Unary:
		return w.arithmetic(e)
	case ir.Cond:
		return w.conditional(e)
	case ir.Switch:
		return w.choose(e)
	case ir.InstanceOf:
		w.match(e.Child(1), w.evaluate(e.Child(0)))
		return w.Opaque()
	case ir.Index:
		array := w.evaluate(e.Child(0))
		w.evaluate(e.Child(1))
		return array.Elements()
	case ir.Array:
		array := w.Object()
		for _, item := range e.Children() {
			if item.Kind().IsExpr() && !e.IsSized() {
				w.Add(array.Elements(), w.evaluate(item), w.line(item))
			}
		}
		return array
	}
	for _, part := range e.Children() {
		w.branch(part)
	}
	return w.Unknown("code that could not be read", w.line(e))
}

func (w *walker) assignment(e model.Expr) flow.Value {
	target, line := w.evaluate(e.Child(0)), w.line(e)
	value := w.evaluate(e.Child(1))
	if e.Name() != "=" {
		value = w.joined(line, target, value)
	}
	if !w.reassign(e.Child(0).Variable(), value, line) {
		w.store(target, value, line)
	}
	return value
}

func (w *walker) arithmetic(e model.Expr) flow.Value {
	operator := e.Name()
	var operands []flow.Value
	for i, operand := range e.Children() {
		switch {
		case i > 0 && (operator == "&&" || operator == "||"):
			w.mayLeaveOut()
			w.Enter()
			w.condition(operand)
			w.Leave()
		case isTest(operator):
			w.condition(operand)
		default:
			operands = append(operands, w.evaluate(operand))
		}
	}
	switch {
	case isTest(operator):
		return w.Opaque()
	case operator == "++":
		// A counter in a variable is what it was, but a field of an entity has been given a new value.
		if len(operands[0].Path) > 0 {
			w.store(operands[0], w.joined(w.line(e), operands[0]), w.line(e))
		}
		return operands[0]
	}
	if !slices.ContainsFunc(operands, func(v flow.Value) bool { return !w.isFixed(v) }) {
		if folded := e.Const(); folded.IsScalar() {
			return w.Constant(folded.Text)
		}
	}
	return w.joined(w.line(e), operands...)
}

// joined is Computed for a result that is there even if its inputs are null.
func (w *walker) joined(line int, inputs ...flow.Value) flow.Value {
	return w.Computed(line, append(inputs, w.Opaque())...)
}

// isFixed reports whether a value is a constant or null.
func (w *walker) isFixed(v flow.Value) bool { return v.Slot != 0 && !w.Varies(v) }

func (w *walker) conditional(e model.Expr) flow.Value {
	w.condition(e.Child(0))
	result := w.Local()
	w.mayLeaveOut()
	for _, option := range e.Results() {
		w.Enter()
		w.Add(result, w.evaluate(option), w.line(option))
		w.Leave()
	}
	return result
}

func (w *walker) name(e model.Expr) flow.Value {
	field := e.Field()
	if field == nil {
		if e.Const().Kind == model.Symbol || e.Name() == "length" {
			return w.Opaque()
		}
		if object := e.Child(0); object.Kind() == ir.Local || object.Kind() == ir.Call {
			return w.Unknown(e.String(), w.line(e), w.evaluate(object))
		}
		return flow.Value{}
	}
	if field.Has(ir.Static | ir.EnumConstant) {
		return w.place(flow.Value{}, nil, field)
	}
	owner := e.Owner()
	if isState(field) && owner.Kind() == ir.This {
		return w.place(flow.Value{}, nil, field)
	}
	return w.place(w.evaluate(owner), w.typeOf(owner).Erasure(), field)
}

// place returns where a field of an object is kept.
func (w *walker) place(object flow.Value, class *model.Class, field *model.Field) flow.Value {
	switch static := field.Has(ir.Static | ir.EnumConstant); {
	case static && (field.IsLibrary() || field.Class.Has(ir.Enum) && field.Has(ir.EnumConstant) || isConstant(field)):
		return w.Constant(field.Const().Text)
	case static && field.Has(ir.Final) && shape.IsPlain(field.Type()):
		return w.Opaque()
	case static, isState(field) && model.InitializerOf(field).Exists():
		return w.Shared(field.ID())
	case isState(field):
		return flow.Value{} // the container fills it
	case field.Class.Has(ir.Enum):
		// It stands for its constant, which is how a handler is found by an enum's code.
		return object
	}
	return shape.Member(object, class, field)
}

func isConstant(field *model.Field) bool {
	value := field.Const()
	return value.IsScalar() || value.Kind == model.Symbol
}

var beanAnnotations = append(
	meta.EE("enterprise.context.ApplicationScoped", "inject.Singleton", "ejb.Stateless", "ws.rs.Path"),
	"org.springframework.stereotype.Component",
)

type (
	beanKey  struct{ *model.Class }
	stateKey struct{ *model.Field }
)

func isBean(class *model.Class) bool {
	return !class.IsLibrary() && model.Memo(class.File().World(), beanKey{class}, func() bool {
		return class.Annotations().Find(beanAnnotations...) != nil
	})
}

// isState reports whether a field belongs to a singleton, so that all requests share it.
func isState(field *model.Field) bool {
	return isBean(field.Class) && model.Memo(field.File().World(), stateKey{field}, func() bool {
		return bean.Getter(field.Class, field.Name) == nil
	})
}

// keyOf returns the step for a key: its text if that is constant, and otherwise any key.
func (w *walker) keyOf(e model.Expr) string {
	if text, given := w.caller.textOf(e); given {
		return text
	}
	switch key := e.Const(); {
	case key.IsScalar() && key.Text != "", key.Kind == model.Symbol && e.Field().Has(ir.EnumConstant):
		return key.Text
	}
	return flow.AnyKey
}
