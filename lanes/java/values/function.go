package values

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/libraries"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// isFunction reports whether an argument is a lambda, a method reference or a stream's collector.
func isFunction(e model.Expr) bool {
	return e.Kind() == ir.Lambda || e.Kind() == ir.MethodRef || isCollector(e)
}

func isCollector(e model.Expr) bool {
	call, _ := e.Call()
	return e.Kind() == ir.Call && call.ReceiverType().Erasure().Named("java.util.stream.Collectors")
}

// arityOf returns the number of arguments that a function takes.
func (w *walker) arityOf(function model.Expr) int {
	if function.Kind() == ir.Lambda {
		return len(function.Parameters())
	}
	if m := function.Type().Erasure().FunctionalMethod(); m != nil {
		return m.Arity()
	}
	reference, _ := function.Call()
	switch m := reference.Method(); {
	case function.Kind() != ir.MethodRef || m == nil:
		return 1
	case reference.IsUnbound():
		return m.Arity() + 1
	default:
		return m.Arity()
	}
}

// function returns a lambda or method reference as a value, for Builder.Invoke.
func (w *walker) function(e model.Expr) flow.Value {
	function, line := w.Object(), w.line(e)
	// A function that is returned or kept may be called by a framework.
	kind := e.Parent().Kind()
	escapes := kind != ir.Call && kind != ir.Var
	arguments := make([]flow.Value, w.arityOf(e))
	for i := range arguments {
		arguments[i] = function.Argument(i)
		if escapes {
			w.Add(arguments[i], flow.Value{}, line)
		}
	}
	w.Add(function.Result(), w.walkFunction(e, arguments), line)
	return function
}

// apply calls an operand that is a function.
func (s *Site) apply(o *operand, arguments []flow.Value) flow.Value {
	w := s.walker
	if o.deferred {
		o.used = true
		return w.walkFunction(o.expr, arguments)
	}
	if call, _ := o.expr.Call(); call.Name() == "identity" &&
		call.On("java.util.function.Function") && len(arguments) > 0 {
		return arguments[0]
	}
	if targets := namedImplementations(o.expr); len(targets) > 0 {
		return w.Call(flow.Call{Targets: targets, Line: int32(s.Line)}, o.value, arguments...)
	}
	return w.Invoke(o.value, s.Line, arguments...)
}

// callbackMethods are what libraries call on the objects of the interfaces that have no stub.
var callbackMethods = []string{"mapRow", "extractData", "processRow", "setValues"}

// namedImplementations returns the code that runs when an object of a named class is called as a function.
func namedImplementations(e model.Expr) (ids []string) {
	class := e.Type().Erasure()
	if class.IsLibrary() || class.Name == "" || class.Has(ir.Interface) {
		return nil
	}
	names := callbackMethods
	for _, t := range class.Ancestors() {
		if function := t.Class.FunctionalMethod(); function != nil {
			names = []string{function.Name}
		}
	}
	for _, name := range names {
		for _, m := range libraries.MethodsOf(e, name) {
			ids = append(ids, m.ID())
		}
	}
	return ids
}

// walkFunction walks a function where it is called, and returns its result.
func (w *walker) walkFunction(function model.Expr, arguments []flow.Value) flow.Value {
	if function.Parent() != w.visiting {
		w.mayLeaveOut()
	}
	w.Enter()
	defer w.Leave()
	if function.Kind() == ir.Lambda {
		return w.lambda(function, arguments)
	}
	call, _ := function.Call()
	s := w.siteOf(call)
	defer s.finish()
	switch {
	case function.Kind() == ir.Call: // a collector, whose row has the stream as its receiver
		s.receiver.value = slices.Concat(arguments, []flow.Value{{}})[0]
		return s.library()
	case call.IsUnbound() && len(arguments) > 0:
		s.receiver.value, arguments = arguments[0], arguments[1:]
	}
	for _, argument := range arguments {
		s.args = append(s.args, operand{value: argument})
	}
	return s.run()
}

func (w *walker) lambda(lambda model.Expr, arguments []flow.Value) flow.Value {
	for i, parameter := range lambda.Parameters() {
		var argument flow.Value
		if i < len(arguments) {
			argument = arguments[i]
		}
		w.declare(parameter, argument)
	}
	body := lambda.LastChild()
	if body.Kind().IsExpr() {
		return w.evaluate(body)
	}
	returns, exits := w.returns, w.exits
	result := w.Local()
	w.returns = result
	w.statement(body)
	w.returns, w.exits = returns, exits
	return result
}

// share hands the variables that a class inside code uses to its methods, which have summaries of their own.
func (w *walker) share(class model.Expr) {
	for _, variable := range class.Captured() {
		if variable.Frame == w.frame {
			w.Add(w.captured(variable), w.variable(variable), w.line(class))
		}
	}
}

// anonymous finishes an object of an anonymous class. One with a single method is a function too.
func (w *walker) anonymous(body model.Expr, object flow.Value) flow.Value {
	class, line := body.Class(), w.line(body)
	if w.caller != nil || w.isFixed(object) {
		return flow.Value{}
	}
	w.share(body)
	var methods []*model.Method
	initialises := false
	for _, frame := range w.frame.Inner(class) {
		if frame.Method == nil {
			initialises = true
		} else if !frame.Method.Has(ir.Private) {
			methods = append(methods, frame.Method)
		}
	}
	if initialises {
		w.Call(flow.Call{Targets: []string{class.ID()}, Line: int32(line)}, object)
	}
	if len(methods) != 1 || !isFunctionType(class.Superclass().Erasure(), methods[0]) {
		return object
	}
	// In a copy, the method has a copy too. It is declared after the initializers.
	target := methods[0].ID()
	if links := w.out.LinksAt(body); len(links) == 1 {
		target = links[0].To
	}
	function := w.Object()
	arguments := make([]flow.Value, methods[0].Arity())
	for i := range arguments {
		arguments[i] = function.Argument(i)
		if body.Parent().Parent().Kind() != ir.Call {
			w.Add(arguments[i], flow.Value{}, line)
		}
	}
	result := w.Call(flow.Call{Targets: []string{target}, Line: int32(line)}, object, arguments...)
	w.Add(function.Result(), result, line)
	return function
}

func isFunctionType(class *model.Class, only *model.Method) bool {
	return class.FunctionalMethod() != nil || class.IsLibrary() && slices.Contains(callbackMethods, only.Name)
}

// scope describes one of Kotlin's functions that run a lambda once on an object, such as let and apply.
func (s *Site) scope(lambda, subject model.Expr) flow.Value {
	object := s.Receiver()
	if subject != s.receiver.expr {
		object = s.Arg(0)
	}
	s.args[len(s.args)-1].used = true
	result := s.walker.lambda(lambda, []flow.Value{object})
	if s.Call.ReturnsReceiver() {
		return object
	}
	return result
}
