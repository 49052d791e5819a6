package extract

import (
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

// lower adds the nodes for an expression or a statement.
func (b *builder) lower(n syntax.Node, role ir.Role) {
	switch n.Kind() {
	case "":
	case "identifier", "shorthand_property_identifier":
		b.refer(n, role, asValue)
	case "this":
		b.leaf(ir.This, role, "", n)
	case "super":
		b.leaf(ir.Super, role, "", n)
	case "meta_property":
		b.leaf(ir.Meta, role, "", n)
	case "string":
		b.leaf(ir.String, role, stringValue(n), n)
	case "number", "true", "false", "null", "undefined", "regex":
		b.leaf(ir.Literal, role, n.Text(), n)
	case "template_string":
		b.template(n, role)
	case "member_expression", "nested_identifier":
		b.member(n, role)
	case "subscript_expression":
		b.subscript(n, role)
	case "call_expression":
		b.call(n, role)
	case "new_expression":
		b.invocation(ir.New, role, n, n.Field("constructor"))
	case "object":
		b.object(n, role)
	case "array":
		b.group(ir.Array, role, "", n)
	case "pair", "method_definition":
		b.property(n)
	case "spread_element":
		b.wrap(ir.Spread, role, "", n, n.FirstNamed())
	case "arrow_function", "function_expression", "generator_function":
		b.function(n, role, 0)
	case "class":
		b.class(n, role)
	case "parenthesized_expression", "non_null_expression", "expression_statement", "else_clause",
		"instantiation_expression",
		"jsx_expression", "computed_property_name", "template_substitution":
		b.lower(n.FirstNamed(), role)
	default:
		b.operation(n, role)
	}
}

func (b *builder) operation(n syntax.Node, role ir.Role) {
	switch n.Kind() {
	case "binary_expression":
		b.binary(n, role)
	case "sequence_expression":
		b.sequence(n.FirstNamed(), role)
	case "unary_expression", "await_expression", "yield_expression":
		b.wrap(ir.Unary, role, n.First().Text(), n, n.FirstNamed())
	case "ternary_expression":
		b.branch(ir.Conditional, role, n)
	case "assignment_expression", "augmented_assignment_expression":
		b.assignment(n, role, n.Field("left"), n.First().Next().Text())
	case "update_expression":
		b.assignment(n, role, n.Field("argument"), n.Field("operator").Text())
	case "as_expression", "satisfies_expression":
		b.cast(n, role, n.FirstNamed(), n.FirstNamed().NextNamed())
	case "type_assertion":
		b.cast(n, role, n.FirstNamed().NextNamed(), n.FirstNamed().FirstNamed())
	case "jsx_element":
		b.element(n, role, n.Field("open_tag"))
	case "jsx_self_closing_element":
		b.element(n, role, n)
	default:
		b.statement(n, role)
	}
}

func (b *builder) member(n syntax.Node, role ir.Role) {
	property := n.Field("property")
	at := b.open(ir.Member, role, property.Text(), property)
	b.lower(n.FirstNamed(), ir.Base)
	b.close(at)
}

func (b *builder) subscript(n syntax.Node, role ir.Role) {
	kind, name, index := ir.Index, "", n.Field("index")
	if index.Kind() == "string" {
		kind, name = ir.Member, stringValue(index)
	}
	at := b.open(kind, role, name, index)
	b.lower(n.FirstNamed(), ir.Base)
	if kind == ir.Index {
		b.lower(index, ir.Key)
	}
	b.close(at)
}

func (b *builder) call(n syntax.Node, role ir.Role) {
	callee := n.Field("function")
	if callee.Kind() == "import" {
		b.wrap(ir.ImportCall, role, "", n, n.Field("arguments").FirstNamed())
		return
	}
	b.callOn(n, role, callee)
}

// callOn mends the grammar's reading of "await f<T>()", which it takes for a
// call of "await f", and likewise for other operators.
func (b *builder) callOn(n syntax.Node, role ir.Role, callee syntax.Node) {
	switch callee.Kind() {
	case "await_expression", "unary_expression":
		at := b.open(ir.Unary, role, callee.First().Text(), callee)
		b.callOn(n, ir.Value, callee.FirstNamed())
		b.close(at)
	case "binary_expression":
		at := b.open(ir.Binary, role, callee.Field("operator").Text(), callee)
		b.lower(callee.Field("left"), ir.Left)
		b.callOn(n, ir.Right, callee.Field("right"))
		b.close(at)
	default:
		b.invocation(ir.Call, role, n, callee)
	}
}

// invocation adds a call or new, on the line of the called name.
func (b *builder) invocation(kind ir.Kind, role ir.Role, n, callee syntax.Node) {
	at := b.open(kind, role, "", n)
	b.lower(callee, ir.Callee)
	if len(b.Cells) > int(at)+1 {
		b.Cells[at].Line = b.Cells[at+1].Line
	}
	b.typeArguments(n.Field("type_arguments"))
	if arguments := n.Field("arguments"); arguments.Kind() == "template_string" {
		b.flag(at, ir.Tagged)
		b.tagTypeArguments(n, callee, arguments)
		b.template(arguments, ir.Arg)
	} else {
		b.children(arguments, ir.Arg)
	}
	b.close(at)
}

func (b *builder) binary(n syntax.Node, role ir.Role) {
	at := b.open(ir.Binary, role, n.Field("operator").Text(), n)
	b.lower(n.Field("left"), ir.Left)
	b.lower(n.Field("right"), ir.Right)
	b.close(at)
}

func (b *builder) sequence(first syntax.Node, role ir.Role) {
	at := b.open(ir.Binary, role, ",", first)
	for n := first; n.Exists(); n = n.NextNamed() {
		if n.NextNamed().Exists() {
			b.lower(n, ir.Left)
		} else {
			b.lower(n, ir.Right)
		}
	}
	b.close(at)
}

func (b *builder) branch(kind ir.Kind, role ir.Role, n syntax.Node) {
	at := b.open(kind, role, "", n)
	b.lower(n.Field("condition"), ir.Test)
	b.lower(n.Field("consequence"), ir.Then)
	b.lower(n.Field("alternative"), ir.Else)
	b.close(at)
}

func (b *builder) assignment(n syntax.Node, role ir.Role, target syntax.Node, operator string) {
	at := b.open(ir.Assign, role, operator, n)
	b.written(target)
	b.lower(n.Field("right"), ir.Value)
	b.close(at)
}

// written adds the target of an assignment, marking the names that it changes.
func (b *builder) written(target syntax.Node) {
	switch target.Kind() {
	case "identifier", "shorthand_property_identifier_pattern":
		b.flag(b.refer(target, ir.Target, asValue), ir.Written)
	case "object_pattern", "array_pattern", "rest_pattern":
		at := b.open(ir.Other, ir.Target, "", target)
		for child := range target.NamedChildren() {
			b.written(child)
		}
		b.close(at)
	case "pair_pattern":
		b.written(target.Field("value"))
	case "assignment_pattern", "object_assignment_pattern":
		b.written(target.Field("left"))
		b.lower(target.Field("right"), ir.Item)
	default:
		b.lower(target, ir.Target)
	}
}

func (b *builder) cast(n syntax.Node, role ir.Role, value, typ syntax.Node) {
	if !typ.Exists() { // as const
		b.lower(value, role)
		return
	}
	at := b.open(ir.Cast, role, "", n)
	b.lower(value, ir.Value)
	b.typ(typ, ir.Type)
	b.close(at)
}

// key opens a node named by a property's key, which may be computed.
func (b *builder) key(kind ir.Kind, role ir.Role, n, key syntax.Node) int32 {
	if key.Kind() == "computed_property_name" {
		at := b.open(kind, role, "", n)
		b.lower(key, ir.Key)
		return at
	}
	return b.open(kind, role, keyText(key), n)
}

func keyText(key syntax.Node) string {
	if key.Kind() == "string" {
		return stringValue(key)
	}
	return key.Text()
}

func (b *builder) property(n syntax.Node) {
	if n.Kind() == "pair" {
		at := b.key(ir.Property, ir.Item, n, n.Field("key"))
		b.lower(n.Field("value"), ir.Value)
		b.close(at)
		return
	}
	at := b.key(ir.Property, ir.Item, n, n.Field("name"))
	b.function(n, ir.Value, ir.Method)
	b.close(at)
}

func (b *builder) object(n syntax.Node, role ir.Role) {
	at := b.open(ir.Object, role, "", n)
	for child := range n.NamedChildren() {
		if child.Kind() == "shorthand_property_identifier" {
			b.wrap(ir.Property, ir.Item, child.Text(), child, child)
		} else {
			b.lower(child, ir.Item)
		}
	}
	b.close(at)
}

func (b *builder) element(n syntax.Node, role ir.Role, tag syntax.Node) {
	name := tag.Field("name")
	at := b.open(ir.Element, role, name.Text(), n)
	if text := name.Text(); name.Kind() == "member_expression" ||
		name.Kind() == "identifier" && text != "" && (text[0] < 'a' || text[0] > 'z') {
		b.lower(name, ir.Callee)
	}
	attributes := b.open(ir.Object, ir.Arg, "", tag)
	for child := range tag.NamedChildren() {
		switch child.Kind() {
		case "jsx_attribute":
			b.wrap(ir.Property, ir.Item, child.FirstNamed().Text(), child, child.FirstNamed().NextNamed())
		case "jsx_expression":
			b.lower(child, ir.Item)
		}
	}
	b.close(attributes)
	if n != tag {
		child := tag.NextNamed()
		for ; child.Exists() && child.Kind() != "jsx_closing_element"; child = child.NextNamed() {
			b.lower(child, ir.Item)
		}
	}
	b.close(at)
}
