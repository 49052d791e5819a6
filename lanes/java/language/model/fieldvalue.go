package model

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/index"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

type assignmentsKey struct{ *Field }

// assignments returns the Assign nodes of the field's own file that set it.
func (f *Field) assignments() []ir.ID {
	return Memo(f.file.w, assignmentsKey{f}, func() (found []ir.ID) {
		f.file.w.read(f.file.key.And(index.Assigned).With(f.Name))
		tree := f.file.code(f.node)
		for n := ir.ID(2); int(n) < len(tree.Nodes); n++ {
			node := &tree.Nodes[n]
			if node.Text != tree.Nodes[f.node].Text || tree.Kind(n-1) != ir.Assign {
				continue
			}
			f.file.code(n)
			if (node.Kind == ir.Name || node.Kind == ir.Select) && f.file.binderAt(n).meaning(n).field == f {
				found = append(found, n-1)
			}
		}
		return found
	})
}

// isSetFromOutside reports whether a setter or a framework can give the field a value.
func (f *Field) isSetFromOutside() bool {
	if f.IsLibrary() || f.Has(ir.Final) {
		return f.IsLibrary()
	}
	return len(f.Annotations()) > 0 || (f.flags&(ir.Private|ir.Protected|ir.Static) == 0 && !f.Initializer().Exists()) || slices.ContainsFunc(f.assignments(), f.isInSetter) ||
		f.hasImpliedSetter()
}

func (f *Field) hasImpliedSetter() bool {
	f.Class.membersNamed("set" + capitalise(f.Name)) // one that is written takes its place
	return slices.ContainsFunc(f.Class.membersNamed(f.Name).methods, func(m *Method) bool { return m.property == f && m.arity == 1 })
}

func (f *Field) isInSetter(n ir.ID) bool {
	return !f.isInConstructor(n) && f.file.ir.Child(f.file.ir.Owner(n), ir.Var) != 0
}

func (f *Field) isInConstructor(n ir.ID) bool {
	return f.file.ir.Decl(f.file.ir.Owner(n)).Flags&ir.Constructor != 0
}

// values returns what the field's class puts in it, and whether it may hold something else.
func (f *Field) values(object Expr) (values []Expr, unknown bool) {
	if f.IsLibrary() || f.Has(ir.EnumConstant) {
		return nil, true
	}
	if f.Has(ir.Delegated) {
		return f.Initializer().delegatedValues()
	}
	if initial := f.Initializer(); initial.Exists() {
		if values = append(values, initial); f.Has(ir.Final) {
			return values, false
		}
	}
	constructed := slices.ContainsFunc(f.Class.Constructors(), func(m *Method) bool { return slices.Contains(m.takes, f) })
	for _, n := range f.assignments() {
		switch {
		case f.isInConstructor(n) && !f.Has(ir.Static):
			constructed = true
		case !f.isInSetter(n):
			values = append(values, f.file.walkFrameAt(f.file.ir.Owner(n)).expr(n))
		}
	}
	unknown = f.isSetFromOutside()
	if constructed && (!unknown || object.Kind() == ir.This) {
		given := f.constructorValues(object)
		values, unknown = append(values, given...), unknown || len(given) == 0
	}
	return values, unknown || len(values) == 0
}

// constructorValues follows the constructors of the object, or of its class, to where they set f.
func (f *Field) constructorValues(object Expr) (values []Expr) {
	// A subclass that hands a value to super(…) is told apart by type, without asking the caller.
	if object.Kind() == ir.This && (!object.Frame.Caller.Exists() || object.Frame.this != nil) {
		return f.valuesIn(object.Frame.thisOf(object.self()).Erasure())
	}
	if object.isParameter() && !object.Variable().Frame.Caller.Exists() {
		return nil // not worth a copy for every caller
	}
	for _, origin := range object.Origins() {
		if constant := origin.Field(); constant.Has(ir.EnumConstant) {
			origin = constant.Initializer()
		}
		switch origin.Kind() {
		case ir.New:
			values = append(values, f.valuesThrough(Call{origin})...)
		case ir.This:
			values = append(values, f.valuesIn(origin.ownType().Erasure())...)
		default:
			return nil
		}
	}
	return values
}

func (f *Field) valuesIn(class *Class) (values []Expr) {
	for _, constructor := range class.Constructors() {
		if frame := constructor.Frame(); frame != nil {
			values = append(values, f.valuesInConstructor(frame)...)
		}
	}
	if len(values) == 0 && class != f.Class && class.Extends(f.Class) {
		return f.valuesIn(f.Class)
	}
	return values
}

func (f *Field) valuesThrough(creation Call) []Expr {
	constructor := creation.Method()
	if constructor == nil || creation.Frame.Within(constructor) {
		return nil
	}
	if i := slices.Index(constructor.takes, f); i >= 0 {
		return []Expr{creation.Arg(i)}
	}
	if frame := creation.Enter(constructor, nil); frame != nil {
		return f.valuesInConstructor(frame)
	}
	return nil
}

func (f *Field) valuesInConstructor(frame *Frame) (values []Expr) {
	tree := frame.file.code(frame.node)
	if delegate := tree.Child(tree.Child(frame.node, ir.Block), ir.Delegate); delegate != 0 {
		values = f.valuesThrough(Call{frame.expr(delegate)})
	}
	for _, n := range f.assignments() {
		if frame.file == f.file && tree.Owner(n) == frame.node {
			values = append(values, frame.expr(n))
		}
	}
	return values
}
