package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

func (k *kotlinBuilder) optional(n syntax.Node) {
	if n.Exists() {
		k.expression(n)
	}
}

// expression adds exactly one node, which is an expression.
func (k *kotlinBuilder) expression(n syntax.Node) {
	if prefix := k.misplacedPrefix(n); prefix.Exists() {
		k.hoist(prefix, n)
		return
	}
	switch n = k.operand(n); n.Kind() {
	case "identifier":
		k.name(identifier(n), n)
	case "call_expression":
		k.call(n)
	case "navigation_expression":
		k.navigation(n)
	case "callable_reference":
		k.reference(typeIn(n), n.Child("::").Next())
	case "parenthesized_expression", "annotated_expression", "spread_expression":
		k.expression(lastNamed(n))
	case "labeled_expression":
		k.labeled(n)
	case "this_expression":
		k.leaf(ir.This, identifier(n.Child("identifier")), n)
	case "super_expression":
		k.leaf(ir.Super, cmp.Or(kotlinDotted(typeIn(n)), identifier(n.Child("identifier"))), n)
	case "lambda_literal":
		k.lambda(n, "")
	case "anonymous_function":
		k.anonymousFunction(n, "")
	case "object_literal":
		k.objectLiteral(n)
	case "collection_literal":
		k.elementValue(n)
	case "if_expression":
		k.ifExpression(n)
	case "when_expression":
		k.when(n, yielding)
	case "try_expression", "return_expression", "throw_expression", "assignment":
		k.statementValue(n)
	default:
		k.operation(n)
	}
}

func (k *kotlinBuilder) operation(n syntax.Node) {
	left, right := n.FirstNamed(), lastNamed(n)
	switch n.Kind() {
	case "binary_expression":
		k.binary(n)
	case "unary_expression":
		k.unary(n.Field("operator"), func() { k.expression(n.Field("argument")) })
	case "index_expression":
		k.operatorCall("get", n.Child("["), slices.Collect(n.NamedChildren())...)
	case "infix_expression":
		k.operatorCall(identifier(left.NextNamed()), left.NextNamed(), left, right)
	case "range_expression":
		name := "rangeTo"
		if n.Child("..<").Exists() {
			name = "rangeUntil"
		}
		k.operatorCall(name, left.Next(), left, right)
	case "in_expression":
		k.negatedIf(n.Child("!in"), func() { k.operatorCall("contains", left.Next(), right, left) })
	case "is_expression":
		k.negatedIf(n.Child("!is"), func() {
			k.open(ir.InstanceOf, "", n)
			k.expression(left)
			k.typeRef(right)
			k.close()
		})
	case "as_expression":
		k.open(ir.Cast, left.Next().Kind(), n)
		k.typeRef(right)
		k.expression(left)
		k.close()
	default:
		if !k.literal(n) {
			k.openAt(ir.Unknown, "", n)
			k.statements(slices.Collect(n.NamedChildren()), discard)
			k.close()
		}
	}
}

func (k *kotlinBuilder) negatedIf(negation syntax.Node, operand func()) {
	if !negation.Exists() {
		operand()
		return
	}
	k.open(ir.Unary, "!", negation)
	operand()
	k.close()
}

// unary reads "x++" as "x += 1", which like it can call a setter.
func (k *kotlinBuilder) unary(operator syntax.Node, operand func()) {
	switch text := operator.Text(); text {
	case "!!":
		operand()
	case "++", "--":
		k.nodes[k.open(ir.Assign, text[:1]+"=", operator)].Op = ir.Step
		operand()
		k.leaf(ir.Literal, "1", operator).Op = ir.LiteralInt
		k.close()
	default:
		k.open(ir.Unary, text, operator)
		operand()
		k.close()
	}
}

// misplacedPrefix finds the operator in "!a.b()", which the grammar reads as "(!a).b()".
func (k *kotlinBuilder) misplacedPrefix(n syntax.Node) syntax.Node {
	if text := n.Text(); text == "" || !strings.ContainsAny(text[:1], "!-+") {
		return syntax.Node{}
	}
	for first := n; ; first = first.First() {
		switch kind := first.Kind(); {
		case kind == "unary_expression" && !first.First().IsNamed():
			if first == n || k.hoisted[first] {
				return syntax.Node{}
			}
			return first
		case kind != "call_expression" && kind != "navigation_expression" && kind != "index_expression" &&
			kind != "unary_expression":
			return syntax.Node{}
		}
	}
}

func (k *kotlinBuilder) hoist(prefix, chain syntax.Node) {
	if k.hoisted == nil {
		k.hoisted = map[syntax.Node]bool{}
	}
	k.hoisted[prefix] = true
	k.unary(prefix.First(), func() { k.expression(chain) })
}

// operand returns n without a prefix operator that has been hoisted.
func (k *kotlinBuilder) operand(n syntax.Node) syntax.Node {
	if k.hoisted[n] {
		return n.Field("argument")
	}
	return n
}

// binary reads "a ?: b" as a Cond whose condition is not known.
func (k *kotlinBuilder) binary(n syntax.Node) {
	operator := n.Field("operator")
	if operator.Text() == "?:" {
		k.open(ir.Cond, "?:", n)
		k.leaf(ir.Unknown, "", n)
		k.expression(n.Field("left"))
		k.branch(n.Field("right"))
		k.close()
		return
	}
	operands, left := []syntax.Node{n.Field("right")}, n.Field("left")
	for left.Kind() == "binary_expression" && left.Field("operator").Text() == operator.Text() {
		operands, left = append(operands, left.Field("right")), left.Field("left")
	}
	// Only a chain that cannot be made of a class's own operators is flattened.
	if operator.Text() != "&&" && operator.Text() != "||" && !strings.HasSuffix(left.Kind(), "string_literal") {
		operands, left = operands[:1], n.Field("left")
	}
	if text := operator.Text(); text == "===" || text == "!==" {
		binary := k.open(ir.Binary, text[:2], operator)
		k.nodes[binary].Op = ir.SameObject
	} else {
		k.open(ir.Binary, text, operator)
	}
	k.expression(left)
	for _, operand := range slices.Backward(operands) {
		k.expression(operand)
	}
	k.close()
}

func isJump(n syntax.Node) bool {
	word, _, _ := strings.Cut(n.Text(), "@")
	return n.Kind() == "identifier" && (word == "break" || word == "continue")
}

// branch adds one side of a Cond, which may leave instead of giving a value.
func (k *kotlinBuilder) branch(n syntax.Node) {
	if n.Kind() == "throw_expression" || n.Kind() == "return_expression" && !hasBranches(lastNamed(n)) {
		k.statement(n, discard)
	} else {
		k.expression(n)
	}
}

func (k *kotlinBuilder) ifExpression(n syntax.Node) {
	then, otherwise := branchesOf(n)
	if !then.Exists() || !otherwise.Exists() || then.Kind() == "block" || otherwise.Kind() == "block" || isLoop(n) {
		k.statementValue(n)
		return
	}
	k.open(ir.Cond, "", n)
	k.expression(n.Field("condition"))
	k.branch(then)
	k.branch(otherwise)
	k.close()
}

// statementValue reads a statement that stands for a value as a Switch with one case, which yields it.
func (k *kotlinBuilder) statementValue(n syntax.Node) {
	k.open(ir.Switch, "", n)
	k.leaf(ir.Unknown, "", n)
	k.open(ir.Case, "", n)
	k.block(n, yielding)
	k.close()
	k.close()
}

func (k *kotlinBuilder) name(name string, at syntax.Node) {
	switch text := at.Text(); {
	case text == "true" || text == "false":
		k.leaf(ir.Literal, name, at).Op = ir.LiteralBool
	case text == "null":
		k.leaf(ir.Literal, name, at).Op = ir.LiteralNull
	case strings.HasPrefix(text, "["): // respell makes a name of an empty array
		k.leaf(ir.Array, "", at)
	case isJump(at):
		k.leaf(ir.Unknown, name, at)
	default:
		k.variableOrName(name, at)
	}
}

func (k *kotlinBuilder) variableOrName(name string, at syntax.Node) *ir.Node {
	node := k.leaf(ir.Name, name, at)
	if variable := k.locals[node.Text]; variable != 0 {
		node.Kind, node.Ref = ir.Local, variable
	} else if name == "field" && k.storage != "" {
		node.Text, node.Op = k.intern(k.storage), ir.BackingField
	}
	return node
}

func (k *kotlinBuilder) labeled(n syntax.Node) {
	label, value := strings.TrimSuffix(n.First().Text(), "@"), lastNamed(n)
	if value.Kind() == "lambda_literal" {
		k.lambda(value, label)
	} else {
		k.expression(value)
	}
}

func (k *kotlinBuilder) navigation(n syntax.Node) {
	object, member := k.operand(n.First()), lastNamed(n)
	switch name := identifier(member); {
	case n.Child("::").Exists():
		k.reference(object, member)
	case (name == "java" || name == "javaObjectType") && strings.HasSuffix(object.Text(), "::class"):
		k.expression(object) // a KClass and its Class are one to the model
	default:
		k.open(ir.Select, name, member)
		k.expression(object)
		k.close()
	}
}

// reference reads "left::member". The left may be absent, a type or an expression.
func (k *kotlinBuilder) reference(left, member syntax.Node) {
	name := qualifiedName(left)
	isType := isKotlinType(left) && name == "" || ir.IsCapitalised(name[strings.LastIndexByte(name, '.')+1:])
	switch {
	case member.Text() != "class":
		k.open(ir.MethodRef, identifier(member), member)
		k.referenceReceiver(left, member)
	case isType && isKotlinType(left):
		k.open(ir.ClassLit, "", left)
		k.typeRef(left)
	case isType:
		k.open(ir.ClassLit, "", left)
		k.leaf(ir.TypeRef, k.unaliased(name), left)
	default:
		call := k.open(ir.Call, "getClass", member)
		k.referenceReceiver(left, member)
		k.nodes[call].Op, k.nodes[call].Ref = ir.Qualified, k.next()
	}
	k.close()
}

// referenceReceiver reads as a value the dotted name that the grammar takes for a type.
func (k *kotlinBuilder) referenceReceiver(left, member syntax.Node) {
	switch {
	case !left.Exists():
		k.leaf(ir.Unknown, "", member)
	case left.Kind() == "user_type" && !left.Child("type_arguments").Exists():
		parts := slices.Collect(left.NamedChildren())
		for _, part := range slices.Backward(parts[1:]) {
			k.open(ir.Select, identifier(part), part)
		}
		if parts[0].Text() == "this" {
			k.leaf(ir.This, "", left)
		} else {
			k.variableOrName(identifier(parts[0]), parts[0])
		}
		for range parts[1:] {
			k.close()
		}
	case isKotlinType(left):
		k.typeRef(left)
	default:
		k.expression(left)
	}
}
