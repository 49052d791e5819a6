package extract

import (
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

func (b *builder) optional(n syntax.Node) {
	if n.Exists() {
		b.expression(n)
	}
}

// expression adds exactly one node, so that operands keep their places in broken code.
func (b *builder) expression(n syntax.Node) {
	switch n.Kind() {
	case "identifier", "type_identifier":
		b.name(n)
	case "method_invocation":
		b.call(n)
	case "field_access":
		b.fieldAccess(n)
	case "scoped_type_identifier":
		b.operands(ir.Select, lastNamed(n).Text(), lastNamed(n), n.FirstNamed())
	case "parenthesized_expression":
		b.expression(n.FirstNamed())
	case "object_creation_expression":
		b.creation(n)
	case "this":
		b.leaf(ir.This, "", n)
	case "super":
		b.leaf(ir.Super, "", n)
	case "lambda_expression":
		b.lambda(n)
	case "method_reference":
		b.methodReference(n)
	case "switch_expression":
		b.switchExpression(n)
	case "array_creation_expression":
		b.arrayCreation(n)
	case "array_initializer", "element_value_array_initializer":
		b.open(ir.Array, "", n)
		b.expressions(n)
		b.close()
	case "annotation", "marker_annotation":
		b.annotation(n)
	default:
		b.operation(n)
	}
}

func (b *builder) operation(n syntax.Node) {
	switch n.Kind() {
	case "binary_expression":
		operator := n.Field("operator").Text()
		scope := b.enterScope()
		b.open(ir.Binary, operator, n)
		b.chain(n, operator)
		b.close()
		b.leaveScope(scope)
	case "assignment_expression":
		b.operands(ir.Assign, n.Field("operator").Text(), n, n.Field("left"), n.Field("right"))
	case "unary_expression":
		b.operands(ir.Unary, n.First().Text(), n, n.Field("operand"))
	case "update_expression":
		b.operands(ir.Unary, "++", n, n.FirstNamed())
	case "ternary_expression":
		b.open(ir.Cond, "", n)
		condition := b.test(n.Field("condition"))
		b.where(condition, true, b.expression, n.Field("consequence"))
		b.where(condition, false, b.expression, n.Field("alternative"))
		b.close()
	case "array_access":
		b.operands(ir.Index, "", n, n.Field("array"), n.Field("index"))
	case "cast_expression":
		b.open(ir.Cast, "", n)
		b.typeRef(n.Field("type"), 0)
		b.expression(n.Field("value"))
		b.close()
	case "class_literal":
		b.open(ir.ClassLit, "", n)
		b.typeRef(n.First(), 0)
		b.close()
	case "instanceof_expression":
		b.instanceOf(n)
	default:
		if !b.literal(n) {
			b.open(ir.Unknown, "", n)
			b.statements(n)
			b.close()
		}
	}
}

func (b *builder) operands(kind ir.Kind, text string, at syntax.Node, operands ...syntax.Node) {
	b.open(kind, text, at)
	for _, operand := range operands {
		b.expression(operand)
	}
	b.close()
}

func (b *builder) expressions(list syntax.Node) {
	for n := range list.NamedChildren() {
		b.expression(n)
	}
}

// chain flattens a+b+c, which can be thousands of operands long.
func (b *builder) chain(n syntax.Node, operator string) {
	if left := n.Field("left"); left.Kind() == "binary_expression" && left.Field("operator").Text() == operator {
		b.chain(left, operator)
	} else {
		b.chained(left, operator)
	}
	b.chained(n.Field("right"), operator)
}

func (b *builder) chained(operand syntax.Node, operator string) {
	if id := b.test(operand); operator == "&&" || operator == "||" {
		b.assume(id, operator == "&&")
	}
}

func (b *builder) name(n syntax.Node) {
	node := b.leaf(ir.Name, n.Text(), n)
	if variable := b.locals[node.Text]; variable != 0 {
		node.Kind, node.Ref = ir.Local, variable
	}
}

func (b *builder) fieldAccess(n syntax.Node) {
	field := n.Field("field")
	if field.Kind() == "this" {
		b.leaf(ir.This, n.Field("object").Text(), field)
		return
	}
	b.open(ir.Select, field.Text(), field)
	b.receiver(n.Field("object"))
	b.close()
}

// receiver reads the object before a dot, where "Outer.super" is spread over three tokens.
func (b *builder) receiver(object syntax.Node) {
	if object.Next().Next().Kind() == "super" {
		b.leaf(ir.Super, object.Text(), object)
	} else {
		b.expression(object)
	}
}

func (b *builder) call(n syntax.Node) {
	name := n.Field("name")
	if text := name.Text(); text == "super" || text == "this" {
		b.delegate(n, name)
		return
	}
	id := b.open(ir.Call, name.Text(), name)
	if object := n.First(); object != name {
		b.nodes[id].Op = ir.Qualified
		b.receiver(object)
		for argument := range n.Field("type_arguments").NamedChildren() {
			b.typeRef(argument, 0)
		}
	}
	b.arguments(name.Next())
	b.close()
}

func (b *builder) arguments(list syntax.Node) {
	b.nodes[b.current].Ref = b.next()
	b.expressions(list)
}

func (b *builder) creation(n syntax.Node) {
	created := n.Field("type")
	id := b.open(ir.New, "", created)
	b.typeRef(created, 0)
	if outer := n.First(); outer.IsNamed() {
		b.nodes[id].Op = ir.Qualified
		b.expression(outer)
	}
	b.arguments(n.Field("arguments"))
	if body := n.Child("class_body"); body.Exists() {
		b.anonymousClass(created, body)
	}
	b.close()
}

func (b *builder) arrayCreation(n syntax.Node) {
	dims := 0
	for part := range n.NamedChildren() {
		switch part.Kind() {
		case "dimensions":
			dims += dimensions(part)
		case "dimensions_expr":
			dims++
		}
	}
	id := b.open(ir.Array, "", n)
	b.typeRef(n.Field("type"), dims)
	b.expressions(n.Field("value"))
	for size := n.Child("dimensions_expr"); size.Kind() == "dimensions_expr"; size = size.Next() {
		b.nodes[id].Op = ir.Sized
		b.expression(lastNamed(size))
	}
	b.close()
}

func (b *builder) lambda(n syntax.Node) {
	scope := b.enterScope()
	b.open(ir.Lambda, "", n)
	if parameters := n.Field("parameters"); parameters.Kind() == "identifier" {
		b.variable(parameters, parameters, syntax.Node{}, 0, syntax.Node{})
	} else {
		b.parameters(parameters)
	}
	if body := n.Field("body"); body.Kind() == "block" {
		b.block(body)
	} else {
		b.expression(body)
	}
	b.close()
	b.leaveScope(scope)
}

func (b *builder) methodReference(n syntax.Node) {
	name := n.Child("::").Next()
	if name.Kind() == "type_arguments" {
		name = name.Next()
	}
	b.open(ir.MethodRef, name.Text(), name)
	switch left := n.First(); left.Kind() {
	case "generic_type", "array_type", "annotated_type":
		b.typeRef(left, 0)
	default:
		b.expression(left)
	}
	b.close()
}

func (b *builder) instanceOf(n syntax.Node) {
	defer b.leaveScope(b.enterScope()) // see assume
	b.open(ir.InstanceOf, "", n)
	b.expression(n.Field("left"))
	if name := n.Field("name"); name.Exists() {
		b.variable(n, name, n.Field("right"), 0, syntax.Node{})
	} else if pattern := n.Field("pattern"); pattern.Exists() {
		b.pattern(pattern)
	} else {
		b.typeRef(n.Field("right"), 0)
	}
	b.close()
}
