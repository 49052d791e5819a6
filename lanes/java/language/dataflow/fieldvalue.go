package dataflow

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/index"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
	"github.com/cascade-graph/cascade/lanes/java/language/typecheck"
)

type assignmentsKey struct{ *symbols.Field }

// assignmentsTo returns the Assign nodes of the field's own file that set it.
func assignmentsTo(f *symbols.Field) []ir.ID {
	return symbols.Memo(f.Source().World(), assignmentsKey{f}, func() (found []ir.ID) {
		f.Source().Read(index.Assigned, f.Name)
		tree := f.Source().Code(f.Node())
		for n := ir.ID(2); int(n) < len(tree.Nodes); n++ {
			node := &tree.Nodes[n]
			if node.Text != tree.Nodes[f.Node()].Text || tree.Kind(n-1) != ir.Assign {
				continue
			}
			f.Source().Code(n)
			if (node.Kind == ir.Name || node.Kind == ir.Select) && typecheck.At(f.Source(), n).FieldAt(n) == f {
				found = append(found, n-1)
			}
		}
		return found
	})
}

// isSetFromOutside reports whether a setter or a framework can give the field a value.
func isSetFromOutside(f *symbols.Field) bool {
	if f.IsLibrary() || f.Has(ir.Final) {
		return f.IsLibrary()
	}
	inSetter := func(n ir.ID) bool { return isInSetter(f, n) }
	return len(f.Annotations()) > 0 || !f.Has(ir.Private|ir.Protected|ir.Static) && !InitializerOf(f).Exists() ||
		slices.ContainsFunc(assignmentsTo(f), inSetter) || f.HasImpliedSetter()
}

func isInSetter(f *symbols.Field, n ir.ID) bool {
	return !isInConstructor(f, n) && f.Source().Tree().Child(f.Source().Tree().Owner(n), ir.Var) != 0
}

func isInConstructor(f *symbols.Field, n ir.ID) bool {
	return f.Source().Tree().Decl(f.Source().Tree().Owner(n)).Flags&ir.Constructor != 0
}

// fieldValues returns what the field's class puts in it, and whether it may hold something else.
func fieldValues(f *symbols.Field, object Expr) (values []Expr, unknown bool) {
	if f.IsLibrary() || f.Has(ir.EnumConstant) {
		return nil, true
	}
	if f.Has(ir.Delegated) {
		return InitializerOf(f).delegatedValues()
	}
	if initial := InitializerOf(f); initial.Exists() {
		if values = append(values, initial); f.Has(ir.Final) {
			return values, false
		}
	}
	constructed := slices.ContainsFunc(f.Class.Constructors(), func(m *symbols.Method) bool {
		return slices.Contains(m.Takes(), f)
	})
	for _, n := range assignmentsTo(f) {
		switch {
		case isInConstructor(f, n) && !f.Has(ir.Static):
			constructed = true
		case !isInSetter(f, n):
			values = append(values, walkFrameAt(f.Source(), f.Source().Tree().Owner(n)).expr(n))
		}
	}
	unknown = isSetFromOutside(f)
	if constructed && (!unknown || object.Kind() == ir.This) {
		given := constructorValues(f, object)
		values, unknown = append(values, given...), unknown || len(given) == 0
	}
	return values, unknown || len(values) == 0
}

// constructorValues follows the constructors of the object, or of its class, to where they set f.
func constructorValues(f *symbols.Field, object Expr) (values []Expr) {
	// A subclass that hands a value to super(…) is told apart by type, without asking the caller.
	if object.Kind() == ir.This && (!object.Frame.Caller.Exists() || object.Frame.this != nil) {
		return valuesIn(f, object.Frame.thisOf(object.self()).Erasure())
	}
	if object.isParameter() && !object.Variable().Frame.Caller.Exists() {
		return nil // not worth a copy for every caller
	}
	for _, origin := range object.Origins() {
		if constant := origin.Field(); constant.Has(ir.EnumConstant) {
			origin = InitializerOf(constant)
		}
		switch origin.Kind() {
		case ir.New:
			values = append(values, valuesThrough(f, Call{origin})...)
		case ir.This:
			values = append(values, valuesIn(f, origin.ownType().Erasure())...)
		default:
			return nil
		}
	}
	return values
}

func valuesIn(f *symbols.Field, class *symbols.Class) (values []Expr) {
	for _, constructor := range class.Constructors() {
		if frame := FrameOf(constructor); frame != nil {
			values = append(values, valuesInConstructor(f, frame)...)
		}
	}
	if len(values) == 0 && class != f.Class && class.Extends(f.Class) {
		return valuesIn(f, f.Class)
	}
	return values
}

func valuesThrough(f *symbols.Field, creation Call) []Expr {
	constructor := creation.Method()
	if constructor == nil || creation.Frame.Within(constructor) {
		return nil
	}
	if i := slices.Index(constructor.Takes(), f); i >= 0 {
		return []Expr{creation.Arg(i)}
	}
	if frame := creation.Enter(constructor, nil); frame != nil {
		return valuesInConstructor(f, frame)
	}
	return nil
}

func valuesInConstructor(f *symbols.Field, frame *Frame) (values []Expr) {
	tree := frame.file.Code(frame.node)
	if delegate := tree.Child(tree.Child(frame.node, ir.Block), ir.Delegate); delegate != 0 {
		values = valuesThrough(f, Call{frame.expr(delegate)})
	}
	for _, n := range assignmentsTo(f) {
		if frame.file == f.Source() && tree.Owner(n) == frame.node {
			values = append(values, frame.expr(n))
		}
	}
	return values
}

// FieldReturnedBy returns the field that m returns and does nothing else with, or nil.
func FieldReturnedBy(m *symbols.Method) *symbols.Field {
	if m == nil || m.Arity() > 0 {
		return nil
	}
	frame := FrameOf(m)
	if frame == nil {
		return m.Property()
	}
	if results := frame.Results(); len(results) == 1 {
		return results[0].Field()
	}
	return nil
}
