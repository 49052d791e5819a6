package crud

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// Match adds the conditions of an entity that serves as an example: one for each field that is not null.
func (q *Query) Match(entity *Entity, record model.Expr) {
	columns, known := entity.filled(record)
	if !known {
		q.Terms = append(q.Terms, Term{Clause: Where})
	}
	for _, name := range columns {
		q.Terms = append(q.Terms, Term{Clause: Where, Column: name})
	}
}

// Assign adds what an update takes from an entity: the fields that are not null. Only an
// entity made on the spot tells which those are.
func (q *Query) Assign(entity *Entity, record model.Expr) {
	if record.Kind() == ir.Literal || !record.Exists() {
		return
	}
	q.WithRecord = true
	if !isMadeHere(record) {
		return
	}
	if columns, known := entity.filled(record); known {
		q.Assigned, q.OnlyAssigned = columns, true
	}
}

// isMadeHere looks no further than the method, since following every entity to its callers would copy most of
// a project.
func isMadeHere(e model.Expr) bool {
	for e.Exists() {
		call, _ := e.Call()
		switch {
		case e.Kind() == ir.New || e.Name() == "builder" && !call.Receiver().Exists():
			return true
		case e.Kind() == ir.Call:
			e = call.Receiver()
		default:
			e = chain.Declared(e)
		}
	}
	return false
}

// filled returns the columns that an object's fields can hold a value for, if all that happens to it can be seen.
func (e *Entity) filled(record model.Expr) (columns []string, known bool) {
	if e == nil {
		return nil, false
	}
	uses := record.Uses()
	for _, origin := range record.Origins() {
		call, _ := origin.Call()
		switch {
		case origin.Kind() == ir.New && len(call.Args()) == 0 && leavesFields(call.Method()) &&
			origin.Type().Erasure() == e.Class && len(origin.Children()) == 1:
		case call.Name() == "build" && call.Method().IsImplied() && isMadeHere(origin):
			uses = append(uses, call.Receiver().Uses()...)
		default:
			return nil, false
		}
	}
	set := map[*orm.Attribute]bool{}
	for _, use := range uses {
		if column, plain := e.setBy(use); plain {
			set[column] = true
		} else {
			return nil, false
		}
	}
	for _, a := range e.Attributes {
		f := fieldOf(a)
		// A field that is not private can be assigned without any call.
		if set[a] || model.InitializerOf(f).Exists() || !f.Has(ir.Private) || isPrimitive(f.Type()) {
			columns = append(columns, a.Column.Name)
		}
	}
	return columns, !escapes(record)
}

// setBy returns the column that a use of the object sets, if any, and whether that is all it can do to it.
func (e *Entity) setBy(use model.Use) (column *orm.Attribute, plain bool) {
	m := use.Method()
	if use.Argument >= 0 {
		// Uses goes into the project's methods. Of the libraries, only the one that stores the object is harmless.
		owner := use.ReceiverType().Erasure()
		return nil, len(use.Callees()) > 0 && use.Kind() != ir.New && !isVariadic(m) ||
			owner != nil && slices.ContainsFunc(owner.Ancestors(), func(t *model.Type) bool {
				return isPersistence(t.Class)
			})
	}
	switch {
	case len(use.Args()) == 0 && m != nil && (!m.HasBody() || assignments(m) == 0):
		return nil, true
	case m.Property() != nil:
		return e.Property(m.Property().Name), true
	case m.HasBody() && strings.HasPrefix(m.Name, "set") && assignments(m) == 1:
		column = e.Accessor(m.Name)
		return column, column != nil
	}
	return nil, false
}

func isPersistence(class *model.Class) bool {
	return slices.ContainsFunc([]string{"com.baomidou.", "tk.mybatis.", "com.mybatisflex."}, func(library string) bool {
		return strings.HasPrefix(class.Qualified, library)
	})
}

func isVariadic(m *model.Method) bool {
	parameters := m.Parameters()
	return len(parameters) > 0 && parameters[len(parameters)-1].Type != nil &&
		parameters[len(parameters)-1].Type.Dims > 0
}

func isPrimitive(t *model.Type) bool {
	return t.Erasure().Named("boolean", "byte", "char", "short", "int", "long", "float", "double")
}

// leavesFields reports whether a constructor leaves the fields as they are declared.
func leavesFields(constructor *model.Method) bool {
	if constructor == nil {
		return false
	}
	for _, t := range constructor.Class.Ancestors() {
		for _, frame := range model.FramesOf(t.Class) {
			if frame.Method.Has(ir.Constructor) && len(frame.Parameters()) == 0 &&
				slices.ContainsFunc(slices.Collect(frame.Nodes()), isEffect) {
				return false
			}
		}
	}
	return true
}

func isEffect(e model.Expr) bool {
	call, _ := e.Call()
	return e.Kind() == ir.Assign || e.Kind() == ir.Call || e.Kind() == ir.Delegate && len(call.Args()) > 0
}

func assignments(m *model.Method) (count int) {
	for e := range model.FrameOf(m).Nodes() {
		if e.Kind() == ir.Assign {
			count++
		}
	}
	return count
}

// escapes reports whether the variable that holds the object is put where Uses does not follow it.
func escapes(record model.Expr) bool {
	return slices.ContainsFunc(record.Variable().Reads(), func(read model.Expr) bool {
		parent := read.Parent()
		return parent.Kind() == ir.Array || parent.Kind() == ir.Lambda ||
			parent.Kind() == ir.Assign && parent.Child(0).Kind() != ir.Local
	})
}
