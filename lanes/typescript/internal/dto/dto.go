// Package dto says what validators and serializers do to the objects that enter and leave a server:
// class-transformer's decorators and functions, and the schemas of Zod.
//
// It also says which keys a request must have, and how surely. A schema gives each key a flow.Need, which is then
// lowered by whatever lies between the request and its refusal: a branch, a catch, or code that fills the key in.
package dto

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/decorator"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

const transformer = "class-transformer"

// Values are the hooks.
var Values = values.Hooks{Adds: validates, If: demandByGuard, Shape: decorate, Call: call}

func decorate(f *values.File, class ir.Node, shape *flow.Shape) {
	if class.Has(ir.Interface) {
		return
	}
	u := f.Unit
	declared := class.Fields()
	// A mapped type, such as PartialType(CreateUser), lends its fields.
	if base := u.Type(class.Get(ir.Extends), nil); base.Kind == eval.Object {
		props, rest := u.Props(base)
		shape.Open = rest != nil
		for _, p := range props {
			if !slices.ContainsFunc(declared, func(n ir.Node) bool { return n.Text() == p.Name }) {
				declared, shape.Fields = append(declared, p.Node), append(shape.Fields, flow.Field{Name: p.Name, ID: p.Node.Symbol()})
			}
		}
	}
	_, hidesAll := decorator.Of(u, class, nil).Find(transformer, "Exclude")
	for i := range shape.Fields {
		at := slices.IndexFunc(declared, func(n ir.Node) bool { return n.Text() == shape.Fields[i].Name })
		if at >= 0 && declared[at].Kind() == ir.Field {
			decorateField(f, declared[at], &shape.Fields[i], hidesAll)
		}
	}
}

func decorateField(f *values.File, n ir.Node, field *flow.Field, hidesAll bool) {
	u := f.Unit
	// Only a pipe that strips unknown keys decodes, and it takes a field with no validator for one.
	if !n.Get(ir.Decorator).Exists() {
		field.Traits |= flow.NotIn
	}
	decorators := decorator.Of(u, n, nil)
	expose, isExposed := decorators.Find(transformer, "Expose")
	if hidesAll && !isExposed {
		field.Traits |= flow.NotOut | flow.NotIn
	}
	if exclude, ok := decorators.Find(transformer, "Exclude"); ok {
		if u.Member(exclude.Options(u), "toClassOnly").Text != "true" {
			field.Traits |= flow.NotOut
		}
		if u.Member(exclude.Options(u), "toPlainOnly").Text != "true" {
			field.Traits |= flow.NotIn
		}
	}
	if options := expose.Options(u); isExposed && !options.Absent() {
		field.Out, _ = u.Member(options, "name").Constant()
		field.In = field.Out
		field.Groups = eval.OneOf(u.Elements(u.Member(options, "groups"))...).Constants()
	}
	if _, isNested := decorators.Find(transformer, "Type"); isNested {
		var many bool
		if field.Shape, many = f.ShapeOf(u.Type(n.Get(ir.Type), nil)); many {
			field.Traits |= flow.Many
		}
	}
}

func call(c *values.Call) (flow.Value, bool) {
	if isSchema(c.Callee) {
		demand(c)
	} else {
		demandByOtherLibrary(c)
	}
	switch callee := c.Callee; {
	case callee.Is(transformer, "plainToInstance", "plainToClass"):
		return instantiate(c), true
	case callee.Is(transformer, "instanceToPlain", "classToPlain"):
		plain := c.Local()
		shape, _ := c.ShapeOf(c.Static(c.Written(0)))
		c.Encode(plain, c.Arg(0), c.Line, shape, Groups(c.File, c.Static(c.Written(1)))...)
		return plain, true
	case callee.From("zod"):
		return parse(c)
	}
	return flow.Value{}, false
}

// Groups returns those that a serializer's options show.
func Groups(f *values.File, options *eval.Value) []string {
	if options.Absent() {
		return nil
	}
	return eval.OneOf(f.Unit.Elements(f.Unit.Member(options, "groups"))...).Constants()
}

func instantiate(c *values.Call) flow.Value {
	u, class := c.Unit, c.Static(c.Written(0)).Node
	options, from, instance := c.Static(c.Written(2)), c.Arg(1), c.Object()
	_, hidesAll := decorator.Of(u, class, nil).Find(transformer, "Exclude")
	onlyExposed := hidesAll || u.Member(options, "excludeExtraneousValues").Text == "true" ||
		u.Member(options, "strategy").Text == "excludeAll"
	if mentions(c.Node.Enclosing(ir.Function), "validate", "validateSync", "validateOrReject") {
		RequireFields(c.Writer, from, class, flow.Likely, c.Line)
	}
	result := instance
	switch given := c.Static(c.Written(1)).Present(); given.Kind {
	case eval.List:
		from, result = from.Elements(), c.List(c.Line, instance)
	case eval.Object, eval.Instance:
	default: // one or many
		from, result = c.Either(c.Line, from, from.Elements()), c.Either(c.Line, instance, c.List(c.Line, instance))
	}
	var declared []string
	for _, field := range c.FieldsOf(class) {
		decorators := decorator.Of(u, field, nil)
		expose, isExposed := decorators.Find(transformer, "Expose")
		exclude, isExcluded := decorators.Find(transformer, "Exclude")
		isExcluded = isExcluded && u.Member(exclude.Options(u), "toPlainOnly").Text != "true"
		key := field.Text()
		if name, renamed := u.Member(expose.Options(u), "name").Constant(); renamed {
			key = name
		}
		if declared = append(declared, key); (isExposed || !onlyExposed) && !isExcluded {
			c.Add(c.FieldOf(instance, field), from.Field(key), c.Line)
		}
		if _, isTransformed := decorators.Find(transformer, "Transform"); isTransformed {
			c.Add(c.FieldOf(instance, field), c.Unknown("@Transform", c.Line), c.Line)
		}
	}
	if !onlyExposed {
		c.Merge(instance, from, c.Line, "", declared...)
	}
	return result
}
