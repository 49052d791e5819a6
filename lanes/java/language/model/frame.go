package model

import (
	"iter"
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// A Frame is the code of one method, field initializer or initializer block, in some context.
// Lambdas are part of the frame around them; an anonymous class's methods have their own.
type Frame struct {
	Class *Class
	// Method is nil outside methods and constructors.
	Method *Method
	// Caller is the call that supplies the arguments. An original has none.
	Caller Call

	file    *File
	node    ir.ID
	this    *Type
	outer   *Frame
	entered map[ir.ID][]*Frame
	need    Need
	// consulted says that some answer came from Caller.
	consulted, asking bool
}

// Needs returns what linking has found m to need of its callers.
func (m *Method) Needs() Need {
	if !m.HasBody() {
		return Need{}
	}
	return m.file.w.needOf(m.ID())
}

func (f *File) frameAt(n ir.ID) *Frame {
	frame := &Frame{Class: f.classAround(n), file: f, node: n}
	if f.ir.Kind(n) == ir.Method {
		frame.Method = f.method(n)
	}
	return frame
}

// Frame returns the original frame of m, or nil if m has no body.
func (m *Method) Frame() *Frame { return m.FrameOn(nil) }

// FrameOn returns a frame in which m runs on a receiver of the given type.
func (m *Method) FrameOn(receiver *Type) *Frame {
	if !m.HasBody() {
		return nil
	}
	m.file.code(m.node)
	return &Frame{Class: m.Class, Method: m, file: m.file, node: m.node, this: receiver}
}

// Initializer returns the expression that the field's declaration gives it, if any.
func (f *Field) Initializer() Expr {
	if f.IsLibrary() {
		return Expr{}
	}
	f.touch()
	return f.file.walkFrameAt(f.node).expr(f.file.ir.Value(f.node))
}

// Frames returns the original frames of the members that hold code, in source order.
func (c *Class) Frames() []*Frame { return c.framesIn(nil) }

func (c *Class) framesIn(outer *Frame) (frames []*Frame) {
	if c.IsLibrary() || c.generated {
		return nil
	}
	tree := c.file.code(c.node)
	if !c.IsLocal() { // its members are regions of their own
		tree = c.file.Summary()
	}
	for n := range tree.Children(c.node) {
		if kind := tree.Kind(n); kind != ir.Class && kind.IsDecl() && holdsCode(tree, n) {
			if outer != nil {
				frames = append(frames, outer.inner(n))
			} else {
				frames = append(frames, c.file.frameAt(n))
			}
		}
	}
	return frames
}

// holdsCode counts the defaults of a Kotlin function's parameters, which even an abstract one has.
func holdsCode(tree *ir.File, member ir.ID) bool {
	for parameter := range tree.Each(member, ir.Var) {
		if value := tree.Value(parameter); value != 0 && tree.Kind(value) != ir.Literal {
			return true
		}
	}
	return tree.Child(member, ir.Block) != 0 || tree.Value(member) != 0
}

// Inner returns the frames of a class that f's code declares. They see f's context.
func (f *Frame) Inner(c *Class) []*Frame { return c.framesIn(f) }

func (f *Frame) inner(n ir.ID) *Frame {
	if f.entered[n] == nil {
		inner := f.file.frameAt(n)
		inner.outer = f
		f.remember(n, inner)
	}
	return f.entered[n][0]
}

func (f *Frame) remember(n ir.ID, entered *Frame) {
	if f.entered == nil {
		f.entered = map[ir.ID][]*Frame{}
	}
	f.entered[n] = append(f.entered[n], entered)
}

// around returns the frame of the code that declares f's class, or nil for a member class.
func (f *Frame) around() *Frame {
	if f.outer == nil {
		if member := memberAround(f.file.ir, f.node); member != 0 {
			f.outer = f.file.frameAt(member)
		}
	}
	return f.outer
}

func memberAround(tree *ir.File, n ir.ID) ir.ID {
	for n = tree.Owner(n); n != 0 && tree.Kind(n) == ir.Class; n = tree.Owner(n) {
	}
	return n
}

// locate returns node n in the frame that it belongs to, going out of or into anonymous classes.
func (f *Frame) locate(n ir.ID) Expr {
	tree := f.file.ir
	for !tree.Contains(f.node, n) {
		switch outer := f.around(); {
		case outer != nil:
			f = outer
		case tree.Kotlin: // an initializer reads the primary constructor's parameters
			return f.file.walkFrameAt(tree.Owner(n)).expr(n)
		default:
			return Expr{}
		}
	}
	if member := memberAround(tree, n); member > f.node {
		return f.locate(member).Frame.inner(member).expr(n)
	}
	return f.expr(n)
}

func (f *Frame) expr(n ir.ID) Expr {
	if n == 0 {
		return Expr{}
	}
	return Expr{f, n}
}

// File returns the file that holds the frame's code.
func (f *Frame) File() *File { return f.file }

// Original returns the id of the declaration whose code this is.
func (f *Frame) Original() string { return f.file.IDOf(f.node) }

// Receiver returns the type that f was entered with, if it was given one.
func (f *Frame) Receiver() *Type { return f.this }

// Nodes yields the frame's statements and expressions in source order, a call before its
// receiver. A class declared inside is yielded without its members.
func (f *Frame) Nodes() iter.Seq[Expr] {
	return func(yield func(Expr) bool) {
		nodes := f.file.code(f.node).Nodes
		for n := f.node + 1; n < nodes[f.node].End && yield(Expr{f, n}); n++ {
			if nodes[n].Kind == ir.Class {
				n = nodes[n].End - 1
			}
		}
	}
}

// Calls yields the frame's calls, creations and method references, in the order of Nodes.
func (f *Frame) Calls() iter.Seq[Call] {
	return func(yield func(Call) bool) {
		for e := range f.Nodes() {
			if call, ok := e.Call(); ok && !yield(call) {
				return
			}
		}
	}
}

// Parameters returns the declarations of the method's parameters.
func (f *Frame) Parameters() []Expr { return Expr{f, f.node}.Parameters() }

// Results returns the expressions that the method returns.
func (f *Frame) Results() []Expr { return Expr{f, f.node}.Results() }

// This returns the most exact type known for the receiver.
func (f *Frame) This() *Type {
	own := f.Class.Type()
	switch {
	case f.this != nil:
		return f.this
	case own == nil || (own.Args == nil && len(f.Class.Subtypes()) == 0):
		return own
	case !f.Caller.Exists():
		f.require(0)
		return own
	}
	if f.asking { // "x = x.with()" makes the receiver's origin this very frame
		return own
	}
	f.consulted, f.asking = true, true
	defer func() { f.asking = false }()
	given := f.Caller.Receiver().Actual()
	if f.Method.Has(ir.Constructor) {
		given = []*Type{f.Caller.created()}
	}
	if len(given) == 1 && given[0].AsClass(f.Class) != nil {
		return given[0]
	}
	return own
}

// thisOf returns the type of "c.this" for f's class or one around it.
func (f *Frame) thisOf(c *Class) *Type {
	for frame := f; frame != nil; frame = frame.around() {
		if frame.Class == c {
			return frame.This()
		}
	}
	return c.Type()
}

// Substitute fills in the type variables of the frame's class and method, as far as the context does.
func (f *Frame) Substitute(t *Type) *Type {
	return t.replace(func(v *TypeVar) *Type {
		owner := v.file.ir.Parent(v.node)
		for frame := f; frame != nil && v.file == f.file; frame = frame.around() {
			var value *Type
			switch {
			case frame.node == owner:
				value = frame.methodVariable(v)
			case frame.Class != nil && frame.Class.node == owner:
				value = frame.This().AsClass(frame.Class).Arg(slices.Index(frame.Class.Type().Args, &v.plain))
			}
			if value != nil && value.Erasure() != v.upperBounds()[0].Class || value.Arg(0) != nil {
				return value
			}
		}
		return &v.plain
	})
}

func (f *Frame) methodVariable(v *TypeVar) *Type {
	if !f.Caller.Exists() {
		for i, parameter := range f.Method.resolve().parameters {
			if parameter.mentions(func(other *TypeVar) bool { return other == v }) {
				f.require(1 + i)
			}
		}
		return nil
	}
	f.consulted = true
	f.Caller.Type()
	if values, i := f.Caller.callee().inferred.values, slices.Index(f.Method.resolve().variables, v); i < len(values) {
		return f.Caller.Frame.Substitute(values[i])
	}
	return nil
}

// Within reports whether f is m's frame or was entered from it.
func (f *Frame) Within(m *Method) bool {
	for ; f != nil; f = f.parent() {
		if f.Method == m {
			return true
		}
	}
	return false
}

// Depth counts the calls between f and the original that it was entered from.
func (f *Frame) Depth() (depth int) {
	for f = f.parent(); f != nil; f = f.parent() {
		depth++
	}
	return depth
}

func (f *Frame) parent() *Frame {
	if f.Caller.Exists() {
		return f.Caller.Frame
	}
	return f.outer
}

// RunsOnCreation reports whether f is an instance block, or the value of an instance field that holds no function.
func (f *Frame) RunsOnCreation() bool {
	tree := f.file.code(f.node)
	if tree.Decl(f.node).Flags&(ir.Static|ir.EnumConstant) != 0 || f.Class.Has(ir.Interface) {
		return false
	}
	return tree.Kind(f.node) == ir.Initializer || (tree.Kind(f.node) == ir.Field && !f.Class.Field(tree.Text(f.node)).HoldsCode())
}
