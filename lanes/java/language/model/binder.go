package model

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// A binder resolves the expressions of one declaration or annotation, each when first asked.
// What it finds is static: the same for every caller.
type binder struct {
	// plainFrom is the node from which on all of root's are this binder's.
	plainFrom ir.ID
	*ir.File
	w     *World
	file  *File
	root  ir.ID
	class *Class

	meanings  []meaning
	reads     map[ir.ID][]ir.ID
	constants map[ir.ID]Value
	// receivers and casts are Kotlin's, and nil until asked for.
	receivers *receiver
	casts     []smartCast
}

type bodyKey struct {
	file *File
	root ir.ID
}

type role uint8

const (
	roleValue role = iota
	roleType
	rolePackage
)

type meaning struct {
	typ    *Type
	field  *Field
	callee *callee
	kotlin *kotlinMeaning
	role   role
	typed  bool
}

// binderAt returns the binder of n. Binders live in the current record, so that whoever
// uses one has been charged with what it read.
func (f *File) binderAt(n ir.ID) *binder {
	r := f.w.current
	if b := r.last; b != nil && b.file == f && b.plainFrom <= n && n < f.ir.Nodes[b.root].End {
		return b
	}
	root := n
	for root != 0 && !isBound(f.ir.Kind(root)) {
		root = f.ir.Parent(root)
	}
	if r.last != nil && r.last.file == f && r.last.root == root {
		return r.last
	}
	b := r.bodies[bodyKey{f, root}]
	if b == nil {
		b = &binder{File: f.ir, w: f.w, file: f, root: root, class: f.classAround(root), meanings: make([]meaning, f.ir.Nodes[root].End-root)}
		b.plainFrom = endOfNested(f.ir, root)
		if f.touch(); f.ir.Kind(root) == ir.Method || f.ir.Kind(root) == ir.Initializer {
			f.code(root)
		}
		if r.bodies == nil {
			r.bodies = map[bodyKey]*binder{}
		}
		r.bodies[bodyKey{f, root}] = b
	}
	r.last = b
	return b
}

// isBound reports whether a node of this kind has a binder of its own.
func isBound(kind ir.Kind) bool { return kind.IsDecl() || kind == ir.Annotation }

// endOfNested returns the node after the last one below root that has another binder.
func endOfNested(f *ir.File, root ir.ID) ir.ID {
	end := root
	for n := root + 1; n < f.Nodes[root].End; n++ {
		if isBound(f.Kind(n)) {
			end = f.Nodes[n].End
			n = end - 1
		}
	}
	return end
}

func (b *binder) meaning(n ir.ID) *meaning {
	m := &b.meanings[n-b.root]
	if !m.typed {
		m.typed = true
		m.typ = b.infer(n, m)
	}
	return m
}

func (b *binder) typeOf(n ir.ID) *Type {
	if n < b.root { // captured from the method around an anonymous class
		return b.file.binderAt(n).typeOf(n)
	}
	return b.meaning(n).typ
}

func (b *binder) infer(n ir.ID, m *meaning) *Type {
	if b.Kotlin {
		return b.inferKotlin(n, m)
	}
	switch b.Kind(n) {
	case ir.Local:
		return b.typeOf(b.Nodes[n].Ref)
	case ir.Var:
		return b.variableType(n)
	case ir.Name:
		return b.name(n, m)
	case ir.Select:
		return b.selection(n, m)
	case ir.Call, ir.New:
		return b.resultOf(n)
	case ir.Lambda, ir.MethodRef:
		return b.target(n)
	case ir.TypeRef:
		m.role = roleType
		return b.file.resolve(n)
	case ir.This:
		return b.enclosingNamed(b.Text(n)).Type()
	case ir.Super:
		return b.superType(n)
	}
	return b.operatorType(n)
}

var literalTypes = [...]uint8{
	ir.LiteralChar: primChar, ir.LiteralBool: primBoolean, ir.LiteralInt: primInt,
	ir.LiteralLong: primLong, ir.LiteralFloat: primFloat, ir.LiteralDouble: primDouble,
}

func (b *binder) operatorType(n ir.ID) *Type {
	builtin := &b.w.builtin
	switch node := &b.Nodes[n]; node.Kind {
	case ir.Literal:
		switch node.Op {
		case ir.LiteralNull:
			return builtin.null
		case ir.LiteralString:
			return builtin.text
		}
		return builtin.primitive[literalTypes[node.Op]]
	case ir.Cast, ir.Assign:
		return b.typeOf(n + 1)
	case ir.Array:
		if node.End > n+1 && b.Kind(n+1) == ir.TypeRef {
			return b.typeOf(n + 1)
		}
		return b.target(n)
	case ir.Index:
		return b.typeOf(n + 1).Element()
	case ir.ClassLit:
		return &Type{Class: b.w.stubClass("java.lang", "Class"), Args: []*Type{b.w.boxed(b.typeOf(n + 1))}}
	case ir.InstanceOf:
		return builtin.primitive[primBoolean]
	case ir.Unary, ir.Binary:
		return b.arithmeticType(n)
	case ir.Cond, ir.Switch:
		return b.choiceType(n, b.typeOf)
	}
	return nil
}

// branches returns the expressions that a Cond or Switch chooses from.
func (b *binder) branches(n ir.ID) []ir.ID {
	if b.Kind(n) == ir.Cond {
		leaves := func(branch ir.ID) bool { return !b.Kind(branch).IsExpr() } // as in Kotlin's "a ?: return"
		return slices.DeleteFunc([]ir.ID{b.Nth(n, 1), b.Nth(n, 2)}, leaves)
	}
	return b.Results(n)
}

func (b *binder) choiceType(n ir.ID, typeOf func(ir.ID) *Type) *Type {
	common := b.w.builtin.null
	for _, branch := range b.branches(n) {
		common = b.w.commonType(common, typeOf(branch))
	}
	return common
}

func (b *binder) arithmeticType(n ir.ID) *Type {
	builtin, operator := &b.w.builtin, b.Text(n)
	switch operator {
	case "!", "==", "!=", "<", ">", "<=", ">=", "&&", "||":
		return builtin.primitive[primBoolean]
	case "++":
		return b.typeOf(n + 1)
	}
	widest, known := primInt, true
	for operand := range b.Children(n) {
		t := b.typeOf(operand)
		code := b.w.unboxed(t)
		switch {
		case operator == "+" && t.Erasure() == builtin.text.Class:
			return builtin.text
		case code == primBoolean && operator != "+":
			return builtin.primitive[primBoolean]
		}
		widest, known = max(widest, code), known && code != 0
		if operator == "<<" || operator == ">>" || operator == ">>>" {
			break
		}
	}
	if !known {
		return builtin.opaque
	}
	return builtin.primitive[widest]
}

func (b *binder) variableType(n ir.ID) *Type {
	parent := b.Parent(n)
	if b.Kind(parent) == ir.Catch {
		var common *Type
		for alternative := range b.Children(n) {
			if t := b.typeOf(alternative); alternative == n+1 {
				common = t
			} else if common = b.w.commonType(common, t); !common.Is("java.lang.Throwable") {
				return &b.w.stubClass("java.lang", "Throwable").plain
			}
		}
		return common
	}
	if declared := b.Child(n, ir.TypeRef); declared != 0 {
		return b.typeOf(declared)
	}
	switch b.Kind(parent) {
	case ir.Lambda:
		parameters, _ := b.w.descriptor(b.typeOf(parent))
		if i := b.position(n); i < len(parameters) {
			return parameters[i]
		}
		// The interface is a library's, and can give only what went into it.
		if t := b.typeOf(parent); t != nil && t.Erasure().IsLibrary() {
			return &Type{Class: b.w.builtin.opaque.Class, Args: carry(nil, t)}
		}
		return nil
	case ir.ForEach:
		return b.typeOf(parent + 1).Element()
	case ir.Pattern:
		record := b.typeOf(parent + 1)
		if fields, i := record.Erasure().Fields(), b.position(n)-1; i < len(fields) {
			return record.Member(fields[i].Class, fields[i].Type())
		}
	}
	if value := b.Value(n); value != 0 {
		return b.typeOf(value)
	}
	return nil
}

// position counts the siblings before n.
func (b *binder) position(n ir.ID) (count int) {
	for sibling := b.Parent(n) + 1; sibling < n; sibling = b.Nodes[sibling].End {
		count++
	}
	return count
}

// enclosingNamed returns the class that "name.this" means, or the nearest for no name.
func (b *binder) enclosingNamed(name string) *Class {
	c := b.class
	for name != "" && c != nil && c.Name != simpleName(name) {
		c = c.outer
	}
	return c
}

func (b *binder) superType(n ir.ID) *Type {
	name := b.Text(n)
	if c := b.enclosingNamed(name); c != nil {
		if superclass := c.Superclass(); superclass != nil {
			return superclass
		}
		return b.w.builtin.object
	}
	for _, t := range b.class.Supertypes() {
		if t.Class.Name == simpleName(name) {
			return t
		}
	}
	return nil
}

// readsOf returns the places that name a local variable, in source order.
func (b *binder) readsOf(variable ir.ID) []ir.ID {
	if b.reads == nil {
		b.reads = map[ir.ID][]ir.ID{}
		for n := b.root; n < b.Nodes[b.root].End; n++ {
			if node := &b.Nodes[n]; node.Kind == ir.Local || node.Kind == ir.Invoked {
				b.reads[node.Ref] = append(b.reads[node.Ref], n)
			}
		}
	}
	return b.reads[variable]
}

// assignments returns the operations that change a local variable.
func (b *binder) assignments(variable ir.ID) (changes []ir.ID) {
	for _, n := range b.readsOf(variable) {
		if isAssigned(b.File, n) {
			changes = append(changes, n-1)
		}
	}
	return changes
}

func isAssigned(tree *ir.File, n ir.ID) bool {
	return tree.Parent(n) == n-1 && (tree.Kind(n-1) == ir.Assign || (tree.Kind(n-1) == ir.Unary && tree.Text(n-1) == "++"))
}
