package model

import (
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// An Expr is a node of a frame: mostly an expression, sometimes a statement or a Var.
// Exprs can be compared. The zero Expr is absent, and every method accepts it.
type Expr struct {
	Frame *Frame
	// node is negated for the "this" that the call or name at that node implies. See also impliedExtension.
	node ir.ID
}

// Exists reports whether e is an expression at all.
func (e Expr) Exists() bool { return e.Frame != nil }

func (e Expr) tree() *ir.File { return e.Frame.file.ir }

func (e Expr) binder() *binder {
	e.Frame.file.w.watchStack()
	return e.Frame.file.binderAt(e.Node())
}

func (e Expr) at(n ir.ID) Expr { return e.Frame.expr(n) }

func (e Expr) all(nodes []ir.ID) []Expr {
	exprs := make([]Expr, len(nodes))
	for i, n := range nodes {
		exprs[i] = e.at(n)
	}
	return exprs
}

// Node returns e's place in its file's summary. Places follow source order.
func (e Expr) Node() ir.ID { return max(e.node, -e.node) &^ impliedExtension }

// Kind says what e is; package ir lists the children of each kind. Kotlin has the kind
// of the Java that it compiles to, so reading a property can be a Call, and "this" a Local.
func (e Expr) Kind() ir.Kind {
	switch {
	case e.node == 0:
		return ir.None
	case e.tree().Kotlin:
		return e.kotlinKind()
	case e.node < 0:
		return ir.This
	}
	return e.tree().Kind(e.node)
}

// Name returns the name of a variable, field or called method, or an operator.
func (e Expr) Name() string {
	if e.node <= 0 {
		return ""
	}
	if e.tree().Kotlin {
		return e.kotlinName()
	}
	return e.tree().Text(e.node)
}

// Line returns e's line; for a call, that of the called name.
func (e Expr) Line() int {
	if !e.Exists() {
		return 0
	}
	return e.Frame.file.line(e.Node())
}

// Parent returns the node that holds e. It is absent at the top of a frame.
func (e Expr) Parent() Expr {
	if e.node < 0 {
		return e.at(e.Node())
	}
	if !e.Exists() || e.tree().Parent(e.node) <= e.Frame.node {
		return Expr{}
	}
	parent := e.at(e.tree().Parent(e.node))
	if e.tree().Kotlin && e.tree().Kind(parent.node) == ir.Select && parent.Kind() == ir.None {
		return parent.Parent() // the call of the property's setter
	}
	return parent
}

// Child returns child i of e.
func (e Expr) Child(i int) Expr {
	if e.node <= 0 {
		return Expr{}
	}
	return e.at(e.tree().Nth(e.node, i))
}

// Children returns the children of e.
func (e Expr) Children() []Expr { return e.childrenWhere(func(ir.Kind) bool { return true }) }

// Parameters returns the declarations of a lambda's parameters.
func (e Expr) Parameters() []Expr {
	if e.node > 0 && e.tree().Kotlin && e.tree().Kind(e.node) == ir.Lambda {
		return e.all(e.binder().lambdaParameters(e.node))
	}
	return e.childrenWhere(func(k ir.Kind) bool { return k == ir.Var })
}

func (e Expr) childrenWhere(wanted func(ir.Kind) bool) (children []Expr) {
	if e.node <= 0 {
		return nil
	}
	for n := range e.tree().Children(e.node) {
		if wanted(e.tree().Kind(n)) {
			children = append(children, e.at(n))
		}
	}
	return children
}

// Results returns the expressions whose value a lambda, switch or conditional gives.
func (e Expr) Results() []Expr {
	if e.node <= 0 {
		return nil
	}
	return e.all(e.binder().branches(e.node))
}

// Type returns the static type of an expression, a Var or a TypeRef; nil if it is unknown.
// What a library call without a stub returns may be a class that has no usable name.
func (e Expr) Type() *Type {
	switch {
	case e.node == 0:
		return nil
	case e.node < 0 && e.Kind() == ir.Local:
		return e.implicitReceiver().typ
	case e.node < 0:
		return e.self().Type()
	}
	return e.binder().typeOf(e.node)
}

// IsPrimitive reports whether e's type is a primitive or its box.
func (e Expr) IsPrimitive() bool { return e.Exists() && e.Frame.file.w.unboxed(e.Type()) != 0 }

// self returns the class whose instance a This or Super is.
func (e Expr) self() *Class {
	b := e.binder()
	switch {
	case b.Kotlin && b.Kind(e.Node()) != ir.Super:
		return e.kotlinSelf()
	case e.node > 0 && b.enclosingNamed(b.Text(e.node)) != nil:
		return b.enclosingNamed(b.Text(e.node))
	case e.node > 0 || b.Kind(-e.node) == ir.Delegate:
		return b.class
	case b.Kind(-e.node) == ir.Call:
		return b.callee(-e.node).receiver.Erasure()
	}
	c := b.class
	for c.Outer() != nil && !c.Extends(b.meaning(-e.node).field.Class) {
		c = c.outer
	}
	return c
}

// Field returns the field or enum constant that e names, or nil.
func (e Expr) Field() *Field {
	if kind := e.Kind(); kind != ir.Name && kind != ir.Select {
		return nil
	}
	return e.binder().meaning(e.node).field
}

// Class returns the class that a Class node declares, or nil.
func (e Expr) Class() *Class {
	if e.Kind() != ir.Class {
		return nil
	}
	return e.Frame.file.class(e.node)
}

// Variable returns the Var that a Local names.
func (e Expr) Variable() Expr {
	if e.Kind() != ir.Local {
		return Expr{}
	}
	return e.Frame.locate(e.variableNode())
}

// Reads returns the places that name a Var, in source order. Those whose Parent is an
// Assign with them as first child change it.
func (e Expr) Reads() (reads []Expr) {
	if e.Kind() != ir.Var {
		return nil
	}
	if e.tree().Kotlin {
		return e.kotlinReads()
	}
	for _, n := range e.binder().readsOf(e.node) {
		reads = append(reads, e.Frame.locate(n))
	}
	return reads
}

// Annotations returns those of the field, parameter or local that e names or declares.
func (e Expr) Annotations() Annotations {
	switch e.Kind() {
	case ir.Local:
		return e.Variable().Annotations()
	case ir.Var:
		return e.Frame.file.annotationsOf(e.node)
	}
	return e.Field().Annotations()
}

// String spells e briefly, for messages and holes. Arguments and long operands are left out.
func (e Expr) String() string {
	var text strings.Builder
	e.spell(&text, 4)
	return text.String()
}

func (e Expr) spell(text *strings.Builder, depth int) {
	switch kind := e.Kind(); {
	case kind == ir.This, e.node < 0:
		text.WriteString("this")
	case kind == ir.Name, kind == ir.Local, kind == ir.Var, kind == ir.TypeRef:
		text.WriteString(e.Name())
	case kind == ir.Literal && len(e.Name()) < 20:
		text.WriteString(strconv.Quote(e.Name()))
	case depth == 0:
		text.WriteString("…")
	case e.Exists() && e.tree().Kotlin && (kind == ir.Call || kind == ir.New):
		e.spellKotlinCall(text, depth)
	case kind == ir.Select, kind == ir.Call:
		if kind == ir.Select || e.tree().Nodes[e.node].Op == ir.Qualified {
			e.Child(0).spell(text, depth-1)
			text.WriteByte('.')
		}
		if text.WriteString(e.Name()); kind == ir.Call {
			text.WriteString("()")
		}
	case kind == ir.New:
		text.WriteString("new " + e.Child(0).Name() + "()")
	case kind == ir.Cast:
		e.Child(1).spell(text, depth)
	default:
		text.WriteString("…")
	}
}
