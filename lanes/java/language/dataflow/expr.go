package dataflow

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
	"github.com/cascade-graph/cascade/lanes/java/language/typecheck"
)

// IsNull reports whether e is the literal null.
func (e Expr) IsNull() bool {
	return e.Kind() == ir.Literal && e.tree().Nodes[e.node].Op == ir.LiteralNull
}

// IsSized reports whether e makes an array by its size, and so has no elements among its children.
func (e Expr) IsSized() bool { return e.Kind() == ir.Array && e.tree().Nodes[e.node].Op == ir.Sized }

// IsOwnThis reports whether a This or Super is the frame's own object, and not that of a class around it.
func (e Expr) IsOwnThis() bool { return e.Frame.Class.Outer() == nil || e.self() == e.Frame.Class }

// Captured returns the variables of the code around it that a class inside code uses.
func (e Expr) Captured() (variables []Expr) {
	nodes := e.tree().Nodes
	for _, node := range nodes[e.node:nodes[e.node].End] {
		if node.Kind == ir.Local && node.Ref < e.node {
			if variable := e.Frame.locate(node.Ref); !slices.Contains(variables, variable) {
				variables = append(variables, variable)
			}
		}
	}
	return variables
}

// Const folds literals, final fields, locals that are assigned once, and sums of those.
// It does not look at the context.
func (e Expr) Const() symbols.Value {
	if !e.Exists() {
		return symbols.Value{}
	}
	if e.node < 0 {
		return symbols.Value{Kind: symbols.NotConstant}
	}
	return typecheck.Fold(e.Frame.file, e.node)
}

// An Expr is a node of a frame: mostly an expression, sometimes a statement or a Var.
// Exprs can be compared. The zero Expr is absent, and every method accepts it.
type Expr struct {
	Frame *Frame
	// node is negated for the "this" that the call or name at that node implies. See also impliedExtension.
	node ir.ID
}

// Exists reports whether e is an expression at all.
func (e Expr) Exists() bool { return e.Frame != nil }

func (e Expr) tree() *ir.File { return e.Frame.file.Tree() }

func (e Expr) binder() *typecheck.Binder {
	e.Frame.file.World().WatchStack()
	return typecheck.At(e.Frame.file, e.Node())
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
func (e Expr) Node() ir.ID { return max(e.node, -e.node) &^ typecheck.ImpliedExtension }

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
	return e.Frame.file.LineAt(e.Node())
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
func (e Expr) Children() []Expr { return e.appendChildren(make([]Expr, 0, fewExprs)) }

// fewExprs is the room that a list starts with. The methods that make it are inlined, so it is mostly on the stack.
const fewExprs = 4

func (e Expr) appendChildren(children []Expr) []Expr {
	if e.node > 0 {
		for n := range e.tree().Children(e.node) {
			children = append(children, Expr{e.Frame, n})
		}
	}
	return children
}

// LastChild returns the last child of e.
func (e Expr) LastChild() Expr {
	if e.node <= 0 {
		return Expr{}
	}
	return e.at(e.tree().Last(e.node))
}

// Parameters returns the declarations of a lambda's parameters.
func (e Expr) Parameters() []Expr {
	if e.node > 0 && e.tree().Kotlin && e.tree().Kind(e.node) == ir.Lambda {
		return e.all(e.binder().LambdaParameters(e.node))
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
	return e.all(e.binder().Branches(e.node))
}

// Type returns the static type of an expression, a Var or a TypeRef; nil if it is unknown.
// What a library call without a stub returns may be a class that has no usable name.
func (e Expr) Type() *symbols.Type {
	switch {
	case e.node == 0:
		return nil
	case e.node < 0 && e.Kind() == ir.Local:
		return e.implicitReceiver().Type
	case e.node < 0:
		return e.self().Type()
	}
	return e.binder().TypeOf(e.node)
}

// IsPrimitive reports whether e's type is a primitive or its box.
func (e Expr) IsPrimitive() bool { return e.Exists() && e.Frame.file.World().Unboxed(e.Type()) != 0 }

// self returns the class whose instance a This or Super is.
func (e Expr) self() *symbols.Class {
	if tree := e.tree(); tree.Kotlin && tree.Kind(e.Node()) != ir.Super {
		return e.kotlinSelf()
	}
	return e.binder().Self(e.Node())
}

// Field returns the field or enum constant that e names, or nil.
func (e Expr) Field() *symbols.Field {
	if kind := e.Kind(); kind != ir.Name && kind != ir.Select {
		return nil
	}
	return e.binder().FieldAt(e.node)
}

// Class returns the class that a Class node declares, or nil.
func (e Expr) Class() *symbols.Class {
	if e.Kind() != ir.Class {
		return nil
	}
	return e.Frame.file.ClassAt(e.node)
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
	nodes := e.binder().ReadsOf(e.node)
	reads = slices.Grow(reads, len(nodes))
	for _, n := range nodes {
		reads = append(reads, e.Frame.locate(n))
	}
	return reads
}

// Annotations returns those of the field, parameter or local that e names or declares.
func (e Expr) Annotations() symbols.Annotations {
	switch e.Kind() {
	case ir.Local:
		return e.Variable().Annotations()
	case ir.Var:
		return e.Frame.file.AnnotationsAt(e.node)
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

// Owner returns the object whose field e names; of kind This where that is implied.
func (e Expr) Owner() Expr {
	if e.Field() == nil {
		return Expr{}
	}
	return e.owner()
}
