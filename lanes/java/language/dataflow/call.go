package dataflow

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/stubs"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
	"github.com/cascade-graph/cascade/lanes/java/language/typecheck"
)

// A Call is an Expr of kind Call, New, Delegate or MethodRef.
type Call struct{ Expr }

// Call returns e as a call, if it is one.
func (e Expr) Call() (Call, bool) {
	switch e.Kind() {
	case ir.Call, ir.New, ir.Delegate, ir.MethodRef:
		return Call{e}, true
	}
	return Call{}, false
}

func (c Call) callee() *typecheck.Callee {
	if !c.Exists() {
		return typecheck.NoCallee
	}
	return c.binder().Callee(c.node)
}

// Method returns the statically declared target, in the project or a stub; otherwise nil.
func (c Call) Method() *symbols.Method { return c.callee().Method }

// OtherOverloads returns the overloads that may be meant instead of Method, for want of an argument's type.
func (c Call) OtherOverloads() []*symbols.Method { return c.callee().Alternatives }

// Unresolved reports whether the call has no Method, and is not known to go into a library.
func (c Call) Unresolved() bool { return c.callee().Unresolved }

// ReceiverType returns the static type of the object called, "this" included. For a static
// call, a creation or Type::name it is the class named.
func (c Call) ReceiverType() *symbols.Type { return c.callee().Receiver }

// On reports whether ReceiverType is, or extends, a class with one of the qualified names.
func (c Call) On(qualified ...string) bool { return c.ReceiverType().Is(qualified...) }

// Receiver returns the object called; of kind This where that is implied. It is absent for
// a static call, a creation and Type::name.
func (c Call) Receiver() Expr {
	switch callee := c.callee(); {
	case callee.Kotlin != nil:
		return c.at(callee.Kotlin.Object)
	case callee.Self || c.Kind() == ir.Delegate:
		return Expr{c.Frame, -c.node}
	case callee.Static || !c.Exists() || c.binder().IsTypeName(c.node+1):
		return Expr{}
	}
	return c.at(c.node + 1)
}

// Args returns the arguments. A method reference has none.
func (c Call) Args() []Expr { return c.appendArgs(make([]Expr, 0, fewExprs)) }

func (c Call) appendArgs(args []Expr) []Expr {
	for _, n := range c.callee().Args {
		args = append(args, c.at(n))
	}
	return args
}

// Arg returns argument i, if there is one.
func (c Call) Arg(i int) Expr {
	if args := c.callee().Args; i >= 0 && i < len(args) {
		return c.at(args[i])
	}
	return Expr{}
}

// ParameterType returns the declared type of what argument i is passed as, or nil.
func (c Call) ParameterType(i int) *symbols.Type { return c.callee().ParameterType(i) }

// created returns the type of the object that a New or Delegate constructs.
func (c Call) created() *symbols.Type {
	if c.Kind() == ir.Delegate {
		return c.Frame.This()
	}
	return c.Frame.Substitute(c.Type())
}

// Enter returns the frame in which m runs for this call, or nil if m has no body.
// The receiver's type may be nil, and is then taken from the call when it is needed.
func (c Call) Enter(m *symbols.Method, receiver *symbols.Type) *Frame {
	for _, f := range c.Frame.entered[c.node] {
		if f.Method == m && f.this.Equal(receiver) {
			return f
		}
	}
	f := FrameOn(m, receiver)
	if f != nil {
		f.Caller = c
		c.Frame.remember(c.node, f)
	}
	return f
}

// Callees returns the frames of the project's code that the call may run. To keep a walk
// finite it leaves out recursion and what lies too deep.
func (c Call) Callees() (frames []*Frame) {
	if !c.Exists() {
		return nil
	}
	for _, target := range c.targets(false) {
		if !target.Method.HasBody() || c.Frame.Within(target.Method) {
			continue
		}
		if calleeCap.Exceeded(c.Frame.Depth() + 1) {
			c.Frame.file.World().Reach(calleeCap)
			return nil
		}
		var receiver *symbols.Type
		if len(target.Receivers) == 1 && !target.Receivers[0].IsGeneric() && !c.hasOpenReceiver() {
			receiver = target.Receivers[0]
		} else if len(target.Receivers) == 1 && !c.ReceiverType().Erasure().Extends(target.Method.Class) {
			receiver = target.Receivers[0]
		}
		frames = append(frames, c.Enter(target.Method, receiver))
	}
	return frames
}

// ReturnsReceiver reports whether a stub or Lombok says that the call gives back the object that it is made on.
func (c Call) ReturnsReceiver() bool {
	m := c.Method()
	return m != nil && c.Kind() == ir.Call &&
		(m.Conduct() == symbols.Sets || (m.IsLibrary() && stubs.Marks(m.Source().Tree(), m.Node(), "Identity")))
}

// ReturnedArgument returns the argument that a stub says is given back, if any.
func (c Call) ReturnedArgument() Expr {
	if m := c.Method(); m != nil && m.IsLibrary() && c.Kind() == ir.Call {
		returned := func(n ir.ID) bool { return stubs.Marks(m.Source().Tree(), n, "Identity") }
		return c.Arg(slices.IndexFunc(m.ParameterNodes(), returned))
	}
	return Expr{}
}

// Spreads reports whether the last arguments are gathered into the array of a variadic parameter.
func (c Call) Spreads() bool { return c.callee().Spread }

// IsUnbound reports whether a method reference takes its receiver as its first argument.
func (c Call) IsUnbound() bool {
	callee := c.callee()
	return callee.Unbound || callee.Method == nil && !callee.Static && !c.Receiver().Exists()
}
