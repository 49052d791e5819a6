package values

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/dispatch"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/values/shape"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

func (w *walker) call(call model.Call) flow.Value {
	s := w.siteOf(call)
	result := s.run()
	s.finish()
	s.testOperands()
	switch {
	case call.Kind() == ir.Delegate && call.Name() == "super":
		w.initialise(s.Line)
	case call.Kind() == ir.New && call.Expr.LastChild().Kind() == ir.Class:
		return w.anonymous(call.LastChild(), result)
	}
	return result
}

func (s *Site) run() flow.Value {
	w, call, m := s.walker, s.Call, s.Call.Method()
	class := call.ReceiverType().Erasure()
	if w.notes != nil && w.notes.descriptions[call] != nil {
		return s.described(w.notes.descriptions[call])
	}
	switch {
	case w.isInert(w.out.World, class):
		return s.Opaque()
	case call.Kind() == ir.New || call.Kind() == ir.Delegate || call.Name() == "new":
		return s.construct(class)
	case isObjectMethod(call.Name(), len(s.args)) && call.Name() != "toString":
		return s.Opaque()
	case isObjectMethod(call.Name(), len(s.args)) && !class.IsLibrary():
		return w.Computed(s.Line, s.Receiver())
	case call.RunsBlock():
		return s.Apply(len(s.args)-1, s.Opaque())
	case m.IsLibrary():
		return s.withOverrides(s.library())
	}
	return s.project(m)
}

func (s *Site) described(descriptions []func(*Site) flow.Value) flow.Value {
	var results []flow.Value
	for _, describe := range descriptions {
		results = append(results, describe(s))
	}
	return s.withOverrides(s.either(results))
}

func (s *Site) either(values []flow.Value) flow.Value {
	if len(values) == 1 {
		return values[0]
	}
	return s.Either(s.Line, values...)
}

// withOverrides adds the project's code that may run in place of a library's, or because of it.
func (s *Site) withOverrides(result flow.Value) flow.Value {
	targets := slices.DeleteFunc(s.targets(), func(id string) bool { return id == s.Call.Method().ID() })
	if len(targets) == 0 {
		return result
	}
	return s.Either(s.Line, result, s.callTargets(s.Receiver(), targets, true))
}

func (s *Site) construct(class *model.Class) flow.Value {
	switch {
	case class.Is("java.lang.Throwable") && s.Call.Kind() == ir.New:
		return s.Opaque()
	case class.Has(ir.Interface):
		return s.Object()
	case !class.IsLibrary():
		return s.create(class)
	case s.Call.Kind() != ir.Delegate:
		return s.library()
	case len(s.args) > 0 && !class.Is("java.lang.Throwable"):
		s.Merge(s.Receiver(), s.library(), s.Line, "")
	}
	return s.Receiver()
}

// project describes a call of a method that the project declares.
func (s *Site) project(m *model.Method) flow.Value {
	targets := s.targets()
	others := slices.DeleteFunc(slices.Clone(targets), func(id string) bool { return id == m.ID() })
	var own flow.Value
	switch a := accessorOf(m); {
	case m.IsImplied():
		own = s.implied(m)
	case a.field != nil:
		own = s.access(a, len(others) == 0)
	case len(others) == 0 && isProjected(m):
		return s.Receiver().Member(shape.ID(m.Class), shape.PropertyOf(m))
	case m.Class.Has(ir.AnnotationType):
		return s.Opaque()
	case len(others) == 0 && s.decidesCallee(m):
		return s.walkInPlace(m)
	default:
		return s.callDeclared(m, targets)
	}
	if len(others) == 0 {
		return own
	}
	return s.Either(s.Line, own, s.callTargets(s.Receiver(), others, true))
}

// isProjected reports whether m is a getter of an interface that only a framework implements, for rows that it reads.
func isProjected(m *model.Method) bool {
	if m.Arity() > 0 || m.HasBody() || !m.Class.Has(ir.Interface) || shape.PropertyOf(m) == "" {
		return false
	}
	return !slices.ContainsFunc(m.Class.Methods(), func(other *model.Method) bool {
		content := shape.ContentType(other.Result())
		return !other.HasBody() &&
			(other.Arity() > 0 || !shape.IsPlain(content) && !content.Erasure().Has(ir.Interface))
	}) && len(m.Class.Annotations()) == 0
}

func (s *Site) callDeclared(m *model.Method, targets []string) flow.Value {
	if len(targets) == 0 {
		return s.mayChange(s.Unfollowed())
	}
	// A lambda is no target, so an interface with one method is called both ways.
	if m.HasBody() || s.receiver.expr.Kind() == ir.This || s.Receiver().Slot == 0 || m.Class.FunctionalMethod() != m {
		return s.callTargets(s.Receiver(), targets, false)
	}
	invoked := s.Invoke(s.Receiver(), s.Line, s.arguments()...)
	if slices.Equal(targets, []string{m.ID()}) && len(m.Class.Annotations())+len(m.Annotations()) == 0 {
		return invoked
	}
	return s.Either(s.Line, invoked, s.callTargets(s.Receiver(), targets, false))
}

func (s *Site) callTargets(receiver flow.Value, targets []string, unsure bool) flow.Value {
	return s.Builder.Call(flow.Call{Targets: targets, Unsure: unsure, Line: int32(s.Line)}, receiver, s.arguments()...)
}

// arguments returns a value for each parameter of the callee.
func (s *Site) arguments() []flow.Value {
	arguments := make([]flow.Value, len(s.args))
	for i := range arguments {
		arguments[i] = s.Arg(i)
	}
	m := s.Call.Method()
	if m == nil || !s.Call.Spreads() || m.Arity()-1 > len(arguments) {
		return arguments
	}
	rest := s.Object()
	for _, argument := range arguments[m.Arity()-1:] {
		s.Add(rest.Elements(), argument, s.Line)
	}
	return append(arguments[:m.Arity()-1], rest)
}

// declaredRules are the rules of the edges to the method that a call names.
var declaredRules = []string{"declared-type", "overload-set", "extension-in-scope", "method-reference"}

// argumentRules are the rules of the edges that hand a call's own arguments to their target.
var argumentRules = []string{"override", "copy-for-call", "repository-fragment", "dubbo", "event-listener"}

// targets returns the project's code that gets the call's arguments.
func (s *Site) targets() []string {
	if s.walker.caller != nil {
		return staticTargets(s.Call)
	}
	var declared, dispatched []string
	for _, l := range s.walker.out.LinksAt(s.Call.Expr) {
		switch {
		case l.Type == fact.Executes || l.Superseded:
		case slices.Contains(declaredRules, l.Rule):
			declared = append(declared, l.To)
		case slices.Contains(argumentRules, l.Rule) && !slices.Contains(dispatched, l.To):
			dispatched = append(dispatched, l.To)
		}
	}
	if m := s.Call.Method(); len(dispatched) > 0 && m != nil && !m.HasBody() && !m.IsImplied() {
		declared = slices.DeleteFunc(declared, func(id string) bool { return id == m.ID() })
	}
	return append(declared, dispatched...)
}

// staticTargets is for code that is walked in place, and so has not been linked for this caller.
func staticTargets(call model.Call) (ids []string) {
	m := call.Method()
	if m.IsLibrary() {
		return nil
	}
	if !call.IsVirtual() {
		return []string{m.ID()}
	}
	for _, target := range dispatch.Targets(call.ReceiverType(), m, call.Frame.File()) {
		if id := target.Method.ID(); id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}

// mayChange lets an unknown call set any field of its arguments, if it is made for its effect and not for its result.
func (s *Site) mayChange(result flow.Value) flow.Value {
	parent := s.Call.Parent()
	if kind := parent.Kind(); kind != ir.Block && (kind != ir.Lambda || !returnsNothing(parent)) {
		return result
	}
	changeable := s.args
	if startsWithVerb(s.Call.Name(), keepers) {
		// Only a static one has the object that it stores into as an argument.
		changeable = changeable[:min(len(changeable), 1)]
		if s.receiver.expr.Exists() {
			changeable = nil
		}
	}
	for i, arg := range changeable {
		if !arg.deferred && isChangeable(s.ArgType(i)) {
			s.Add(arg.value.Field(flow.AnyKey), result, s.Line)
		}
	}
	switch t := s.ReceiverType(); {
	case len(s.args) == 0:
	case t.Is("java.util.Collection", "java.util.Map"), s.Call.Method() == nil && mayBeOwnMethod(s.Call):
		s.Add(s.Receiver().Field(flow.AnyKey), result, s.Line)
	case s.receiver.expr.Kind() == ir.Local && t.Is(absorbers...):
		s.Add(s.Receiver(), result, s.Line)
	}
	return result
}

// mayBeOwnMethod reports whether a call that was not resolved may run code of its receiver's that the project has.
func mayBeOwnMethod(call model.Call) bool {
	return slices.ContainsFunc(call.ReceiverType().Erasure().MethodsNamed(call.Name()), (*model.Method).HasBody)
}

// absorbers later give out what is computed from all that they have been given.
var absorbers = []string{
	"java.security.MessageDigest", "javax.crypto.Cipher", "javax.crypto.Mac",
	"java.util.Calendar", "java.io.StringWriter",
	"java.util.StringJoiner",
}

// keepers start the names of the methods that keep or pass on their arguments as they are.
var keepers = []string{"put", "add", "set", "send", "write", "print", "publish", "register", "notify", "log"}

func returnsNothing(lambda model.Expr) bool {
	function := lambda.Type().Erasure().FunctionalMethod()
	return function == nil || function.Result().Erasure().Named("void")
}

func isChangeable(t *model.Type) bool {
	class := t.Erasure()
	return !shape.IsPlain(t) &&
		(class == nil || !class.IsLibrary() && !isBean(class) || class.Named("java.lang.Object") ||
			t.Is("java.util.Collection", "java.util.Map"))
}
