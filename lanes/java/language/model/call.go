package model

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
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

var noCallee callee

func (c Call) callee() *callee {
	if !c.Exists() {
		return &noCallee
	}
	return c.binder().callee(c.node)
}

// Method returns the statically declared target, in the project or a stub; otherwise nil.
func (c Call) Method() *Method { return c.callee().method }

// OtherOverloads returns the overloads that may be meant instead of Method, for want of an argument's type.
func (c Call) OtherOverloads() []*Method { return c.callee().alternatives }

// Unresolved reports whether the call has no Method, and is not known to go into a library.
func (c Call) Unresolved() bool { return c.callee().unresolved }

// ReceiverType returns the static type of the object called, "this" included. For a static
// call, a creation or Type::name it is the class named.
func (c Call) ReceiverType() *Type { return c.callee().receiver }

// On reports whether ReceiverType is, or extends, a class with one of the qualified names.
func (c Call) On(qualified ...string) bool { return c.ReceiverType().Is(qualified...) }

// Receiver returns the object called; of kind This where that is implied. It is absent for
// a static call, a creation and Type::name.
func (c Call) Receiver() Expr {
	switch callee := c.callee(); {
	case callee.kotlin != nil:
		return c.at(callee.kotlin.object)
	case callee.self || c.Kind() == ir.Delegate:
		return Expr{c.Frame, -c.node}
	case callee.static || !c.Exists() || c.binder().meaning(c.node+1).role == roleType:
		return Expr{}
	}
	return c.at(c.node + 1)
}

// Args returns the arguments. A method reference has none.
func (c Call) Args() []Expr { return c.all(c.callee().args) }

// Arg returns argument i, if there is one.
func (c Call) Arg(i int) Expr {
	if args := c.callee().args; i >= 0 && i < len(args) {
		return c.at(args[i])
	}
	return Expr{}
}

// ParameterType returns the declared type of what argument i is passed as, or nil.
func (c Call) ParameterType(i int) *Type {
	switch callee := c.callee(); {
	case callee.method == nil:
		return nil
	case callee.kotlin != nil:
		return callee.kotlin.parameterType(i)
	default:
		return callee.method.parameterAt(i, callee.spread)
	}
}

// created returns the type of the object that a New or Delegate constructs.
func (c Call) created() *Type {
	if c.Kind() == ir.Delegate {
		return c.Frame.This()
	}
	return c.Frame.Substitute(c.Type())
}

// Enter returns the frame in which m runs for this call, or nil if m has no body.
// The receiver's type may be nil, and is then taken from the call when it is needed.
func (c Call) Enter(m *Method, receiver *Type) *Frame {
	for _, f := range c.Frame.entered[c.node] {
		if f.Method == m && f.this.equal(receiver) {
			return f
		}
	}
	f := m.FrameOn(receiver)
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
			c.Frame.file.w.limits.reach(calleeCap)
			return nil
		}
		var receiver *Type
		if len(target.Receivers) == 1 && !target.Receivers[0].isGeneric() && !c.hasOpenReceiver() {
			receiver = target.Receivers[0]
		} else if len(target.Receivers) == 1 && !c.ReceiverType().Erasure().Extends(target.Method.Class) {
			receiver = target.Receivers[0]
		}
		frames = append(frames, c.Enter(target.Method, receiver))
	}
	return frames
}

// returnsReceiver reports whether the call gives back the object that it is made on.
func (c Call) returnsReceiver() bool {
	m := c.Method()
	return m != nil && c.Kind() == ir.Call && (m.fluent || (m.IsLibrary() && m.file.marksIdentity(m.node)))
}

// ReturnedArgument returns the argument that a stub says is given back, if any.
func (c Call) ReturnedArgument() Expr {
	if m := c.Method(); m != nil && m.IsLibrary() && c.Kind() == ir.Call {
		return c.Arg(slices.IndexFunc(m.parameterNodes(), m.file.marksIdentity))
	}
	return Expr{}
}

func (f *File) marksIdentity(n ir.ID) bool {
	return f.marks(n, "Identity")
}

// marks reports whether a declaration in a stub has one of the annotations that NewLibrary describes.
func (f *File) marks(n ir.ID, mark string) bool {
	for a := range f.ir.Each(n, ir.Annotation) {
		if f.ir.Text(a) == mark {
			return true
		}
	}
	return false
}
