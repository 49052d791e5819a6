package values

import (
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// shapeOf returns the id of the Shape of a class or interface, which is empty if it is no declaration.
func (f *File) shapeOf(class ir.Node) string {
	if class.Kind() != ir.Class || class.Declaration() == nil {
		return ""
	}
	return class.Symbol()
}

// ShapeOf returns the id of the Shape of a type's values, or of their elements if they are lists.
func (f *File) ShapeOf(typ *eval.Value) (id string, many bool) {
	if typ = typ.Present(); typ.Kind == eval.List {
		typ, many = eval.OneOf(typ.Items...).Present(), true
	}
	if typ.Kind == eval.Instance {
		id = f.shapeOf(typ.Node)
	}
	return id, many
}

func (f *File) addShape(class ir.Node) {
	shape := flow.Shape{ID: f.shapeOf(class), Open: class.Has(ir.Interface)}
	for clause := range class.All(ir.Extends) {
		base, _ := f.ShapeOf(f.Unit.Type(clause, nil))
		if base == "" || shape.Extends != "" {
			shape.Open = true
		} else {
			shape.Extends = base
		}
	}
	for _, member := range class.Fields() {
		if member.Declaration() == nil {
			shape.Open = true // an index signature
		} else if member.Declaration().Kind == "field" {
			shape.Fields = append(shape.Fields, flow.Field{Name: member.Text(), ID: member.Symbol()})
		}
	}
	for i := range f.hooks {
		if hook := f.hooks[i].Shape; hook != nil {
			hook(f, class, &shape)
		}
	}
	if shape.Fields != nil || shape.Extends != "" || shape.Open {
		f.Set.Shapes = append(f.Set.Shapes, shape)
	}
}

// literalShape returns the interface that an object literal is written to fit, if the source names one there.
// A class would be wrong, since a serializer hides no field of a literal.
func (w *Writer) literalShape(literal ir.Node) string {
	holder := literal.Parent()
	if holder.Kind() == ir.Return {
		holder = holder.Enclosing(ir.Function)
	}
	typ := holder.Get(ir.Type)
	if typ.Kind() != ir.TypeRef || w.Names != nil {
		return ""
	}
	if declared := w.Unit.Type(typ, nil).Present(); declared.Kind == eval.Instance && declared.Node.Has(ir.Interface) {
		return w.shapeOf(declared.Node)
	}
	return ""
}

func isOfClass(v *eval.Value) bool {
	return v.Kind == eval.Instance && v.Node.Kind() == ir.Class && !v.Node.Has(ir.Interface)
}

// Convert copies every field of an object into an instance of a class, whose own fields they then are.
func (w *Writer) Convert(to, from flow.Value, class ir.Node, line int) {
	var own []string
	for _, field := range w.FieldsOf(class) {
		own = append(own, field.Text())
		w.Add(w.FieldOf(to, field), from.Field(field.Text()), line)
	}
	w.Merge(to, from, line, "", own...)
}

// FieldsOf returns the fields of a class's instances, inherited ones too.
func (f *File) FieldsOf(class ir.Node) (fields []ir.Node) {
	if class.Kind() != ir.Class {
		return nil
	}
	props, _ := f.Unit.Props(&eval.Value{Kind: eval.Instance, Node: class})
	for _, p := range props {
		if p.Node.Kind() == ir.Field || p.Node.Kind() == ir.Parameter {
			fields = append(fields, p.Node)
		}
	}
	return fields
}

// FieldOf returns the place of a declared field in an object.
func (f *File) FieldOf(object flow.Value, field ir.Node) flow.Value {
	return object.Member(f.shapeOf(field.Enclosing(ir.Class)), field.Text())
}
