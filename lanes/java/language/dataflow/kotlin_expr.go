package dataflow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/stubs"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
	"github.com/cascade-graph/cascade/lanes/java/language/typecheck"
)

// kotlinKind returns the kind of the Java that e compiles to. It is None for what leaves no code.
func (e Expr) kotlinKind() ir.Kind {
	tree := e.tree()
	kind := tree.Kind(e.Node())
	if e.node < 0 {
		kind = ir.This
	}
	switch kind {
	case ir.This:
		if r := e.implicitReceiver(); r != nil && r.Variable != 0 {
			return ir.Local
		}
	case ir.Call:
		if e.binder().Callee(e.node).Kotlin.Creates {
			return ir.New
		}
	case ir.Invoked:
		if e.binder().Callee(tree.Parent(e.node)).Kotlin.Object == e.node {
			return ir.Local
		}
		return ir.None
	case ir.Name, ir.Select:
		if tree.IsAssigned(e.node) && tree.Text(e.node-1) == "=" && e.binder().CallsImplicitly(e.node-1) {
			return ir.None // the assignment is the call of the setter
		}
		fallthrough
	case ir.Assign, ir.Binary, ir.Unary:
		if e.binder().CallsImplicitly(e.node) {
			return ir.Call
		}
	}
	return kind
}

// kotlinName gives a call its method's own name, which an alias, a property or an operator does not spell.
func (e Expr) kotlinName() string {
	switch call, isCall := e.Call(); {
	case e.Kind() == ir.Lambda, e.Kind() == ir.New:
		return ""
	case e.tree().Kind(e.node) == ir.This:
		return "this"
	case !isCall || e.Kind() == ir.Delegate:
	case call.callee().Kotlin.Creates:
		return "new"
	case call.Method() != nil:
		return call.Method().Name
	}
	return e.tree().Text(e.node)
}

// implicitReceiver returns what a written or implied "this" means, or nil.
func (e Expr) implicitReceiver() *typecheck.Receiver {
	return e.binder().ImplicitReceiver(e.Node(), e.node < 0 && -e.node&typecheck.ImpliedExtension != 0)
}

func (e Expr) kotlinSelf() *symbols.Class {
	if r := e.implicitReceiver(); r != nil {
		return cmp.Or(r.Class, r.Type.Erasure())
	}
	if field := e.at(e.Node()).Field(); field != nil {
		return field.Class
	}
	return e.Frame.file.ClassAround(e.Node())
}

// ImpliedOwner returns the implicit receiver that a Kotlin name is a property of, or most likely is where a
// library with no stub declares it. It is absent for any other expression.
func (e Expr) ImpliedOwner() Expr {
	if e.Kind() != ir.Name || !e.tree().Kotlin || e.implicitReceiver() == nil {
		return Expr{}
	}
	return Expr{e.Frame, -e.node}
}

// variableNode returns the Var of a Local.
func (e Expr) variableNode() ir.ID {
	switch {
	case !e.tree().Kotlin:
		return e.tree().Nodes[e.node].Ref
	case e.node < 0 || e.tree().Kind(e.node) == ir.This:
		return e.implicitReceiver().Variable
	}
	return e.binder().VariableOf(e.node)
}

// kotlinReads is Reads for Kotlin, where only resolving tells which "it" or "this" a place means.
func (e Expr) kotlinReads() (reads []Expr) {
	tree := e.tree()
	add := func(read Expr) {
		if read.Kind() == ir.Local && read.variableNode() == e.node {
			reads = append(reads, read)
		}
	}
	op := tree.Nodes[e.node].Op
	if op != ir.It && op != ir.Receiver {
		for _, n := range e.binder().ReadsOf(e.node) {
			add(e.Frame.locate(n))
		}
		return reads
	}
	for n := e.node + 1; n < tree.Nodes[tree.Parent(e.node)].End; n++ {
		switch kind := tree.Kind(n); {
		case op == ir.It && tree.Nodes[n].Text == tree.Nodes[e.node].Text, op == ir.Receiver && kind == ir.This:
			add(e.Frame.locate(n))
		case op == ir.Receiver && (kind == ir.Call || kind == ir.Name || kind == ir.Assign || kind == ir.MethodRef):
			if at := e.Frame.locate(n); at.Kind() != ir.None {
				add(Expr{at.Frame, -n})
				add(Expr{at.Frame, -(n | typecheck.ImpliedExtension)})
			}
		}
	}
	return reads
}

// kotlinArguments is arguments where the caller or the method is Kotlin. e is parameter i.
func (e Expr) kotlinArguments(i int) (args []Expr, spread bool) {
	caller := e.Frame.Caller
	callee := caller.callee()
	if callee.Method.IsLibrary() && caller.Name() != e.Frame.Method.Name {
		return nil, false
	}
	spread = e.tree().Nodes[e.node].Op == ir.Variadic &&
		(callee.Spread || callee.Kotlin != nil && callee.Kotlin.Gathers)
	for at, arg := range caller.Args() {
		switch {
		case callee.Kotlin != nil && at < len(callee.Kotlin.Slots):
			at = callee.Kotlin.Slots[at]
		case spread:
			at = min(at, i)
		}
		if at == i && arg.Exists() {
			args = append(args, arg)
		}
	}
	if value := e.tree().Value(e.node); args == nil && value != 0 && caller.Kind() != ir.MethodRef {
		return []Expr{e.at(value)}, false
	}
	return args, spread
}

// Unsure reports whether Method is an extension in scope whose receiver's type is not known to fit.
func (c Call) Unsure() bool { return c.callee().Kotlin != nil && c.callee().Kotlin.Unsure }

// ImpliedCalls returns those that a Kotlin loop, operator or delegated local makes without spelling them.
func (e Expr) ImpliedCalls() []typecheck.ImpliedCall {
	tree := e.tree()
	if !tree.Kotlin {
		return nil
	}
	switch tree.Kind(e.Node()) {
	case ir.Assign, ir.ForEach, ir.Binary, ir.Label:
		return e.binder().ImpliedCalls(e.Node())
	case ir.Var:
		if tree.Nodes[e.Node()].Op == ir.DelegatedVar {
			return e.binder().ProviderCalls(e.Node())
		}
	case ir.Local:
		if variable := e.variableNode(); tree.Nodes[variable].Op == ir.DelegatedVar {
			reads, writes := e.Access()
			return typecheck.DelegateCalls(e.Frame.file, variable, reads, writes)
		}
	}
	return nil
}

// ProviderCalls returns the provideDelegate that is called where the frame is a delegated property's, and that place.
func (f *Frame) ProviderCalls() (at Expr, calls []typecheck.ImpliedCall) {
	at = Expr{f, f.node}
	if tree := at.tree(); tree.Kind(f.node) == ir.Field && tree.Decl(f.node).Flags&ir.Delegated != 0 {
		calls = at.binder().ProviderCalls(f.node)
	}
	return at, calls
}

// Access reports whether the variable that e names is read there, and whether it is assigned to.
func (e Expr) Access() (reads, writes bool) {
	tree := e.tree()
	parent := tree.Parent(e.Node())
	writes = tree.Kind(parent) == ir.Assign && parent+1 == e.Node()
	return !writes || tree.Text(parent) != "=", writes
}

// InvokedProperty returns the Kotlin property whose value is called, or that a reference names; or nil.
func (c Call) InvokedProperty() *symbols.Field {
	if k := c.callee().Kotlin; k != nil {
		return k.Invoked
	}
	return nil
}

// TypeArguments returns the types that a call spells in angle brackets.
func (c Call) TypeArguments() (types []*symbols.Type) {
	if c.node <= 0 || c.tree().Kind(c.node) != ir.Call {
		return nil
	}
	for n := range c.tree().Each(c.node, ir.TypeRef) {
		types = append(types, c.binder().TypeOf(n))
	}
	return types
}

func (c Call) isMarked(mark string) bool {
	m := c.Method()
	return m.IsKotlinStub() && stubs.Marks(m.Source().Tree(), m.Node(), mark)
}

// PassesOn reports whether a library's call gives a value that the code itself made, which Sources then has.
func (c Call) PassesOn() bool {
	return c.ReturnedArgument().Exists() || c.functionRun().Exists() || c.Method().IsKotlinStub() && c.ReturnsReceiver()
}

// lastLambda returns the last argument if it is a lambda.
func (c Call) lastLambda() Expr {
	if last := c.Arg(len(c.callee().Args) - 1); last.Kind() == ir.Lambda {
		return last
	}
	return Expr{}
}

// ScopeFunction returns the lambda of a call such as let, apply or with, and the object that it is run on.
func (c Call) ScopeFunction() (lambda, subject Expr) {
	if !c.isMarked("Scope") {
		return Expr{}, Expr{}
	}
	return c.lastLambda(), cmp.Or(c.Receiver(), c.Arg(0))
}

// RunsBlock reports whether a library's call only runs its lambda and returns the result, as a transaction does.
func (c Call) RunsBlock() bool {
	return c.isMarked("Yields") && !c.isMarked("Scope") && c.Name() != "lazy" && c.lastLambda().Exists()
}

// scopeParameter returns the Var under which a scope function's lambda gets the object e, if it does.
func (c Call) scopeParameter(e Expr) Expr {
	if lambda, subject := c.ScopeFunction(); subject == e && len(lambda.Parameters()) > 0 {
		return lambda.Parameters()[0]
	}
	return Expr{}
}

// scopeSubject is the reverse of scopeParameter, for the lambda e.
func (e Expr) scopeSubject(parameter Expr) Expr {
	call, _ := e.Parent().Call()
	if _, subject := call.ScopeFunction(); subject.Exists() && call.scopeParameter(subject) == parameter {
		return subject
	}
	return Expr{}
}

// functionRun returns the lambda whose result the call gives: that of let or run, or a local function.
func (c Call) functionRun() Expr {
	if c.isMarked("Yields") {
		return c.lastLambda()
	}
	if k := c.callee().Kotlin; k != nil && k.Object > 0 && c.tree().Kind(k.Object) == ir.Invoked {
		variable := c.Receiver().Variable()
		if value := variable.at(c.tree().Value(variable.node)); value.Kind() == ir.Lambda &&
			!c.tree().IsParameter(variable.node) {
			return value
		}
	}
	return Expr{}
}

// delegatedValues returns what a property has whose delegate is e. Only that of "lazy" is known.
func (e Expr) delegatedValues() (values []Expr, unknown bool) {
	call, _ := e.Call()
	values = call.functionRun().Results()
	return values, len(values) == 0
}

// lambdaLeft returns the lambda that a Return leaves. It is absent if that is the method.
func (e Expr) lambdaLeft() Expr {
	left := e.tree().Enclosing(e.node, ir.Lambda)
	if e.tree().Kotlin {
		left = e.tree().Nodes[e.node].Ref
	}
	if left <= e.Frame.node {
		return Expr{}
	}
	return e.at(left)
}

// items returns the elements of a call such as listOf, with those that are added to its result.
func (c Call) items() (elements []Expr, complete bool) {
	if !c.callee().Kotlin.Gathers && len(c.Args()) > 0 {
		if len(c.Args()) > 1 || !c.step() {
			return nil, false
		}
		return c.Arg(0).Elements()
	}
	elements, complete = c.Args(), true
	for _, change := range c.CallsOn() {
		if change.Name() == "add" && len(change.Args()) == 1 {
			elements = append(elements, change.Arg(0))
		} else if slices.Contains([]string{"add", "addAll", "set"}, change.Name()) {
			complete = false
		}
	}
	return elements, complete
}

// overridablePropertyValues is Sources for the getter of an open or abstract property.
func (c Call) overridablePropertyValues() (sources []Expr, origin bool) {
	for _, target := range c.targets(false) {
		if field := target.Method.Property(); field != nil {
			values, unknown := fieldValues(field, c.Receiver())
			sources, origin = append(sources, values...), origin || unknown
		}
	}
	for _, callee := range c.Callees() {
		sources = append(sources, callee.Results()...)
	}
	return sources, origin || len(sources) == 0
}

// spellKotlinCall spells a call as the source does.
func (e Expr) spellKotlinCall(text *strings.Builder, depth int) {
	node := &e.tree().Nodes[e.node]
	switch node.Kind {
	case ir.New:
		text.WriteString(e.Child(0).Name() + "()")
	case ir.Name, ir.Select, ir.Call:
		if node.Kind == ir.Select || node.Kind == ir.Call && node.Op == ir.Qualified {
			e.Child(0).spell(text, depth-1)
			text.WriteByte('.')
		}
		if text.WriteString(e.tree().Text(e.node)); node.Kind == ir.Call {
			text.WriteString("()")
		}
	default:
		text.WriteString("…")
	}
}
