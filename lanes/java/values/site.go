package values

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/values/shape"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A Site is a call whose operands have been evaluated, with the builder of the summary that it is in.
type Site struct {
	*flow.Builder
	Call model.Call
	Line int

	walker   *walker
	receiver operand
	args     []operand
}

// An operand is the receiver or an argument. One of a method reference has a value and no expression.
type operand struct {
	expr  model.Expr
	value flow.Value
	// deferred marks a function that is walked where it is called, and used says that it has been.
	deferred, used bool
}

func (w *walker) siteOf(call model.Call) *Site {
	s := &Site{Builder: w.Builder, Call: call, Line: w.line(call.Expr), walker: w}
	if receiver := call.Receiver(); receiver.Exists() {
		s.receiver = operand{expr: receiver, value: w.evaluate(receiver)}
	}
	if args := call.Args(); len(args) > 0 {
		s.args = make([]operand, len(args))
		for i, arg := range args {
			s.args[i] = operand{expr: arg, deferred: isFunction(arg)}
			if !s.args[i].deferred {
				s.args[i].value = w.evaluate(arg)
			}
		}
	}
	return s
}

// Receiver returns the object that the call is made on.
func (s *Site) Receiver() flow.Value { return s.receiver.value }

// ReceiverType returns the static type of that object.
func (s *Site) ReceiverType() *model.Type {
	if s.walker.caller != nil && s.receiver.expr.Exists() {
		return s.walker.typeOf(s.receiver.expr)
	}
	return s.Call.ReceiverType()
}

// Count returns the number of arguments. For a method reference, that is how many it is called with.
func (s *Site) Count() int { return len(s.args) }

// Arg returns argument i, which is unknown if the call has none there.
func (s *Site) Arg(i int) flow.Value {
	if i < 0 || i >= len(s.args) {
		return flow.Value{}
	}
	return s.valueOf(&s.args[i])
}

func (s *Site) valueOf(o *operand) flow.Value {
	if o.deferred {
		o.value, o.deferred = s.walker.evaluate(o.expr), false
	}
	return o.value
}

// ArgType returns the static type of argument i, or else that of its parameter.
func (s *Site) ArgType(i int) *model.Type {
	if i < 0 || i >= len(s.args) {
		return nil
	}
	return cmp.Or(s.walker.typeOf(s.args[i].expr), s.Call.ParameterType(i))
}

// Content returns what argument i holds if it is a collection, a page or an optional, and otherwise the argument.
func (s *Site) Content(i int) flow.Value {
	content, _ := shape.Content(s.Arg(i), s.ArgType(i))
	return content
}

// ResultType returns the static type of the call's result.
func (s *Site) ResultType() *model.Type {
	if m := s.Call.Method(); s.Call.Kind() == ir.MethodRef && m != nil {
		return s.Call.ReceiverType().Member(m.Class, m.Result())
	}
	return s.walker.typeOf(s.Call.Expr)
}

// Holding returns a result that holds content, in whatever collection, page or optional the call returns.
func (s *Site) Holding(content flow.Value) flow.Value {
	return shape.Holding(s.Builder, s.Line, s.ResultType(), content)
}

// classTokens are the types whose argument is the class that a call is to make.
var classTokens = []string{
	"java.lang.Class", "com.fasterxml.jackson.core.type.TypeReference", "com.google.gson.reflect.TypeToken",
	"org.springframework.core.ParameterizedTypeReference", "com.alibaba.fastjson.TypeReference",
	"com.alibaba.fastjson2.TypeReference", "cn.hutool.core.lang.TypeReference", "tools.jackson.core.type.TypeReference",
}

// WantedType returns the type that the call is told to make, or else that of its result.
func (s *Site) WantedType() *model.Type {
	for i := range s.args {
		if token := s.walker.typeOf(s.args[i].expr).As(classTokens...); token != nil {
			return token.Arg(0)
		}
	}
	return s.ResultType()
}

// Encoded returns a value of static type t as JSON.
func (s *Site) Encoded(v flow.Value, t *model.Type) flow.Value {
	if shape.IsPlain(t) {
		return v
	}
	json := s.Local()
	s.Encode(json, v, s.Line, shape.Of(t), shape.Groups(nil)...)
	return json
}

// Decoded returns JSON bound to the WantedType.
func (s *Site) Decoded(json flow.Value) flow.Value {
	return Decode(s.Builder, json, s.WantedType(), s.Line)
}

// Decode returns JSON bound to a type.
func Decode(b *flow.Builder, json flow.Value, t *model.Type, line int) flow.Value {
	id := shape.Of(t)
	if id == "" {
		return json
	}
	class := shape.ContentType(t).Erasure()
	if !class.IsConcrete() {
		return json // it has the fields of whichever subclass is chosen
	}
	object := b.Object()
	if !shape.IsCollection(t) {
		runDefaultConstructor(b, object, class, line)
	}
	b.Decode(object, json, line, id)
	return object
}

// Apply calls argument i, which is a function, and returns its result.
func (s *Site) Apply(i int, arguments ...flow.Value) flow.Value {
	if i < 0 || i >= len(s.args) {
		return flow.Value{}
	}
	return s.apply(&s.args[i], arguments)
}

// Key returns the step for the key that argument i gives: its text if that is constant, and otherwise any key.
func (s *Site) Key(i int) string { return s.walker.keyOf(s.Call.Arg(i)) }

// ValueOf evaluates a part of an argument by itself.
func (s *Site) ValueOf(e model.Expr) flow.Value { return s.walker.evaluate(e) }

// Statements returns the ids of the statements that linking has had the call run.
func (s *Site) Statements() []string {
	return s.linked(func(l link.Link) bool { return l.Type == fact.Executes })
}

// TargetsByRule returns the ids of the code that the edges of one rule lead the call to.
func (s *Site) TargetsByRule(rule string) []string {
	return s.linked(func(l link.Link) bool { return l.Rule == rule })
}

func (s *Site) linked(wanted func(link.Link) bool) (ids []string) {
	for _, l := range s.walker.out.LinksAt(s.Call.Expr) {
		if wanted(l) && !slices.Contains(ids, l.To) {
			ids = append(ids, l.To)
		}
	}
	return ids
}

// AtEnd has finish add to the summary when all of the frame has been walked.
func (s *Site) AtEnd(finish func()) { s.walker.atEnd = append(s.walker.atEnd, finish) }

// name is what answers call the callee.
func (s *Site) name() string {
	class, name := libraryClassOf(s.Call), s.Call.Name()
	switch {
	case class == nil || class.Name == "" || class.Name == "?":
		return name
	case s.Call.Kind() == ir.New:
		return "new " + class.Name
	}
	return class.Name + "." + name
}

// inputs returns the receiver and the arguments, less the functions.
func (s *Site) inputs() []flow.Value {
	inputs := make([]flow.Value, 0, 1+len(s.args))
	add := func(o *operand) {
		// A servlet's request holds the whole model, which a library that is given it does not look for.
		if o.value.Slot != 0 && (o.expr.Kind() != ir.Local || !o.expr.Type().Is(shape.ServletRequests...)) {
			inputs = append(inputs, o.value)
		}
	}
	add(&s.receiver)
	for i := range s.args {
		add(&s.args[i])
	}
	return inputs
}

func (s *Site) unknown() flow.Value { return s.Unknown(s.name(), s.Line, s.inputs()...) }

// Unfollowed returns the result of a call of which nothing is known. Its functions are called with unknown values.
func (s *Site) Unfollowed() flow.Value {
	given := flow.Value{}
	if slices.ContainsFunc(s.args, s.isCallback) {
		given = s.unknown()
	}
	inputs := s.inputs()
	for i := range s.args {
		if arg := &s.args[i]; s.isCallback(*arg) {
			inputs = append(inputs, s.apply(arg, slices.Repeat([]flow.Value{given}, s.walker.arityOf(arg.expr))))
		}
	}
	return s.Unknown(s.name(), s.Line, inputs...)
}

func (s *Site) isCallback(o operand) bool {
	if o.deferred || o.expr.Kind() != ir.Local {
		return o.deferred && !o.used
	}
	class := o.expr.Type().Erasure()
	return class.IsJDK() && (class.IsUnder("java.util.function.") || class.Named("java.util.concurrent.Callable"))
}

// finish walks the functions that nothing has called, for the calls inside them.
func (s *Site) finish() {
	for i := range s.args {
		if arg := &s.args[i]; arg.deferred && !arg.used {
			s.apply(arg, make([]flow.Value, s.walker.arityOf(arg.expr)))
		}
	}
}
