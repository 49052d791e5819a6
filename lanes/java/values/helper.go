package values

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A summary cannot say "the field that my caller names" or "the fields of the class that my caller names". So a
// helper such as json.text("name") or copy(order, OrderView.class) is walked in place, with what its caller knows.

// A helper that is deeper or larger than this is called like any other method, which is safe but less exact.
const (
	maxHelperDepth = 5
	maxHelperNodes = 300
)

// A caller is what the call of a helper says about its parameters.
type caller struct {
	line, depth int
	texts       map[ir.ID]string
	types       map[ir.ID]*model.Type
	variables   map[*model.TypeVar]*model.Type
}

func (c *caller) textOf(e model.Expr) (text string, given bool) {
	if c != nil && e.Kind() == ir.Local {
		text, given = c.texts[e.Variable().Node()]
	}
	return text, given
}

// typeOf returns the static type of an expression, with what the caller of a helper adds to it.
func (w *walker) typeOf(e model.Expr) *model.Type {
	if w.caller == nil || !e.Exists() {
		return e.Type()
	}
	if t := w.caller.types[e.Variable().Node()]; t != nil {
		return t
	}
	return w.caller.substitute(e.Type())
}

func (c *caller) substitute(t *model.Type) *model.Type {
	switch {
	case t == nil || t.Dims > 0:
	case t.IsVariable() && c.variables[t.Var] != nil:
		return c.variables[t.Var]
	case len(t.Args) > 0:
		filled := &model.Type{Class: t.Class}
		for _, arg := range t.Args {
			filled.Args = append(filled.Args, c.substitute(arg))
		}
		return filled
	}
	return t
}

// learn notes what the type variables in declared stand for, if given is put there.
func (c *caller) learn(declared, given *model.Type) {
	switch {
	case declared == nil || given == nil || declared.Dims > 0:
	case declared.IsVariable():
		if c.variables[declared.Var] == nil {
			c.variables[declared.Var] = given
		}
	default:
		for i, arg := range declared.Args {
			c.learn(arg, given.AsClass(declared.Class).Arg(i))
		}
	}
}

func (w *walker) depth() int {
	if w.caller == nil {
		return 0
	}
	return w.caller.depth
}

// decidesCallee reports whether the call gives m a key or a class that decides what m does with values.
func (s *Site) decidesCallee(m *model.Method) bool {
	if len(s.args) == 0 || !m.HasBody() || s.walker.depth() >= maxHelperDepth || m.Result().Erasure().Named("boolean") {
		return false
	}
	l := s.walker.lane
	for i, arg := range s.args[:min(len(s.args), m.Arity())] {
		if isText(s.Call.ParameterType(i)) && isKey(s.walker.keyOf(arg.expr)) && l.takesKey(m, i, maxHelperDepth) {
			return true
		}
	}
	return l.converts(m, maxHelperDepth)
}

func isText(t *model.Type) bool { return t.Erasure().Named("java.lang.String") }

// isKey tells a name from a message, so that the code of every method that gets a message need not be read.
func isKey(text string) bool {
	for _, c := range []byte(text) {
		if c != '_' && c != '-' && (c < '0' || c > '9') && (c|0x20 < 'a' || c|0x20 > 'z') {
			return false
		}
	}
	return true
}

type helperKey struct {
	*model.Method
	// position is that of the key, or negative for a conversion.
	position, depth int
}

// isHelper reports whether m is small, and leaves the project's services and its data alone. Their calls must stay in
// the method's own summary, where the graph has them.
func (l *lane) isHelper(m *model.Method) bool {
	frame, nodes := model.FrameOf(m), 0
	for range frame.Nodes() {
		nodes++
	}
	if nodes > maxHelperNodes {
		return false
	}
	for call := range frame.Calls() {
		class, field := call.ReceiverType().Erasure(), call.Receiver().Field()
		if !class.IsLibrary() && class.Has(ir.Interface|ir.Abstract) &&
			!call.Method().HasBody() && !call.Method().IsImplied() ||
			class.IsLibrary() && field != nil && isState(field) && l.movesOf(call) == nil {
			return false
		}
	}
	return true
}

// takesKey reports whether m uses a parameter as the key of a map or of JSON, itself or in another helper.
func (l *lane) takesKey(m *model.Method, position, depth int) bool {
	if depth == 0 || !m.HasBody() || position >= m.Arity() {
		return false
	}
	return model.Memo(m.File().World(), helperKey{m, position, depth}, func() bool {
		usedAsKey := func(read model.Expr) bool {
			call, _ := read.Parent().Call()
			at := slices.Index(call.Args(), read)
			if at >= 0 && call.Method().IsLibrary() {
				return l.movesOf(call).hasKey(at)
			}
			return at >= 0 && l.takesKey(call.Method(), at, depth-1)
		}
		return slices.ContainsFunc(model.FrameOf(m).Parameters()[position].Reads(), usedAsKey) && l.isHelper(m)
	})
}

// converts reports whether m copies or binds objects whose class only its caller knows.
func (l *lane) converts(m *model.Method, depth int) bool {
	if depth == 0 || !m.HasBody() || m.Has(ir.Constructor) || isBean(m.Class) && !m.Has(ir.Static|ir.Private) {
		return false
	}
	return model.Memo(m.File().World(), helperKey{m, -1, depth}, func() bool {
		if !slices.ContainsFunc(m.Parameters(), isOpenParameter) || !l.isHelper(m) {
			return false
		}
		for call := range model.FrameOf(m).Calls() {
			if call.Method().IsLibrary() && l.movesOf(call).converts() || l.converts(call.Method(), depth-1) {
				return true
			}
		}
		return false
	})
}

func isOpenParameter(p model.Parameter) bool {
	return p.Type.IsVariable() || p.Type.Erasure().Named("java.lang.Object", "java.util.function.Supplier") ||
		p.Type.Erasure().Named(classTokens...)
}

func (s *Site) walkInPlace(m *model.Method) flow.Value {
	outer := s.walker
	c := &caller{
		line: s.Line, depth: outer.depth() + 1,
		texts: map[ir.ID]string{}, types: map[ir.ID]*model.Type{}, variables: map[*model.TypeVar]*model.Type{},
	}
	w := &walker{summary: outer.summary, class: m.Class, this: s.Receiver(), returns: s.Local(), caller: c}
	arguments := s.arguments()
	w.start(model.FrameOf(m))
	for i, parameter := range w.frame.Parameters() {
		if i >= len(arguments) {
			break
		}
		w.declare(parameter, arguments[i])
		if i >= len(s.args) || slices.Contains(w.reassigned, parameter.Node()) {
			continue
		}
		if key := outer.keyOf(s.args[i].expr); key != flow.AnyKey {
			c.texts[parameter.Node()] = key
		}
		given := outer.typeOf(s.args[i].expr)
		c.learn(parameter.Type(), given)
		if parameter.Type().Erasure().Named("java.lang.Object") || parameter.Type().Is(classTokens...) {
			c.types[parameter.Node()] = given
		}
	}
	c.learn(m.Result(), s.ResultType())
	// A chain goes on with the very receiver, so that its stores stay certain.
	results := w.frame.Results()
	w.body(w.frame.Declaration().LastChild())
	if len(results) == 1 && results[0].Kind() == ir.This {
		return s.Receiver()
	}
	return w.returns
}
