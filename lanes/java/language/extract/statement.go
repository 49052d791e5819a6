package extract

import (
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

// block reads any statement as a Block with a scope of its own.
func (b *builder) block(n syntax.Node) {
	scope := b.enterScope()
	b.open(ir.Block, "", n)
	if kind := n.Kind(); kind == "block" || kind == "constructor_body" {
		b.statements(n)
	} else if n.IsNamed() {
		b.statement(n)
	}
	b.close()
	b.leaveScope(scope)
}

func (b *builder) statements(parent syntax.Node) {
	for n := range parent.NamedChildren() {
		b.statement(n)
	}
}

func (b *builder) statement(n syntax.Node) {
	switch kind := n.Kind(); kind {
	case "expression_statement", "assert_statement", "synchronized_statement", "finally_clause",
		"resource_specification":
		b.statements(n)
	case "labeled_statement":
		b.statement(lastNamed(n))
	case "local_variable_declaration", "field_declaration":
		b.localVariables(n)
	case "resource":
		b.resource(n)
	case "block":
		b.block(n)
	case "if_statement":
		b.ifStatement(n)
	case "while_statement", "do_statement", "for_statement":
		b.loop(n)
	case "try_statement", "try_with_resources_statement":
		b.try(n)
	case "enhanced_for_statement":
		b.forEach(n)
	case "catch_clause":
		b.catch(n)
	case "return_statement":
		b.exit(ir.Return, n)
	case "yield_statement":
		b.exit(ir.Yield, n)
	case "throw_statement":
		b.exit(ir.Throw, n)
	case "explicit_constructor_invocation":
		b.delegate(n, n.Field("constructor"))
	case "break_statement", "continue_statement":
	default:
		if isClass(kind) {
			b.class(n)
		} else {
			b.expression(n)
		}
	}
}

func (b *builder) localVariables(n syntax.Node) {
	declared := n.Field("type")
	for declarator := n.Field("declarator"); declarator.Exists(); declarator = declarator.NextNamed() {
		if name := declarator.Field("name"); name.Exists() {
			b.variable(n, name, declared, dimensions(declarator.Field("dimensions")), declarator.Field("value"))
		}
	}
}

func (b *builder) resource(n syntax.Node) {
	if name := n.Field("name"); name.Exists() {
		b.variable(n, name, n.Field("type"), 0, n.Field("value"))
	} else {
		b.statements(n)
	}
}

func (b *builder) ifStatement(n syntax.Node) {
	b.open(ir.If, "", n)
	condition, consequence, alternative := b.test(n.Field("condition")), n.Field("consequence"), n.Field("alternative")
	b.where(condition, true, b.block, consequence)
	if alternative.Exists() {
		b.where(condition, false, b.block, alternative)
	}
	b.close()
	// After "if (!(x instanceof T t)) return;" the pattern's variable lives on.
	if goesOn := !leaves(consequence); goesOn == leaves(alternative) {
		b.assume(condition, goesOn)
	}
}

func (b *builder) loop(n syntax.Node) {
	scope, written := b.enterScope(), n.Field("condition")
	var condition ir.ID
	b.open(ir.Loop, "", n)
	for part := range n.NamedChildren() {
		if part != written {
			b.statement(part)
			continue
		}
		condition = b.test(part)
		b.assume(condition, true)
	}
	b.close()
	b.leaveScope(scope)
	b.assume(condition, false)
}

func (b *builder) try(n syntax.Node) {
	scope := b.enterScope()
	b.open(ir.Try, "", n)
	b.statements(n)
	b.close()
	b.leaveScope(scope)
}

func (b *builder) forEach(n syntax.Node) {
	scope := b.enterScope()
	b.open(ir.ForEach, "", n)
	b.expression(n.Field("value"))
	b.variable(n, n.Field("name"), n.Field("type"), dimensions(n.Field("dimensions")), syntax.Node{})
	b.block(n.Field("body"))
	b.close()
	b.leaveScope(scope)
}

func (b *builder) catch(n syntax.Node) {
	scope, parameter := b.enterScope(), n.Child("catch_formal_parameter")
	b.open(ir.Catch, "", n)
	id := b.open(ir.Var, parameter.Field("name").Text(), parameter)
	for alternative := range parameter.Child("catch_type").NamedChildren() {
		b.typeRef(alternative, 0)
	}
	b.close()
	b.bind(b.nodes[id].Text, id)
	b.block(n.Field("body"))
	b.close()
	b.leaveScope(scope)
}

func (b *builder) exit(kind ir.Kind, n syntax.Node) {
	b.open(kind, "", n)
	b.optional(n.FirstNamed())
	b.close()
}

func (b *builder) delegate(n, keyword syntax.Node) {
	b.open(ir.Delegate, keyword.Text(), keyword)
	b.optional(n.Field("object"))
	b.arguments(n.Field("arguments"))
	b.close()
}

func (b *builder) switchExpression(n syntax.Node) {
	scope := b.enterScope()
	b.open(ir.Switch, "", n)
	b.expression(n.Field("condition"))
	for group := range n.Field("body").NamedChildren() {
		b.switchCase(group)
	}
	b.close()
	b.leaveScope(scope)
}

func (b *builder) switchCase(group syntax.Node) {
	if group.Kind() == "switch_rule" { // the locals of a group that falls through stay in scope
		defer b.leaveScope(b.enterScope())
	}
	b.open(ir.Case, "", group)
	part := group.FirstNamed()
	for ; part.Kind() == "switch_label"; part = part.NextNamed() {
		for label := range part.NamedChildren() {
			b.label(label)
		}
	}
	b.open(ir.Block, "", part)
	if group.Kind() == "switch_rule" && part.Kind() == "expression_statement" {
		b.exit(ir.Yield, part)
		part = part.NextNamed()
	}
	for ; part.Exists(); part = part.NextNamed() {
		b.statement(part)
	}
	b.close()
	b.close()
}

func (b *builder) label(n syntax.Node) {
	if n.Kind() == "guard" {
		b.assume(b.test(n.FirstNamed()), true)
		return
	}
	b.open(ir.Label, "", n)
	switch n.Kind() {
	case "pattern":
		b.pattern(n.FirstNamed())
	case "method_invocation": // no label calls anything: this is a pattern that declares no variable
		name := n.Field("name").Text()
		if outer := n.Field("object"); outer.Exists() {
			name = outer.Text() + "." + name
		}
		b.open(ir.Pattern, "", n)
		b.leaf(ir.TypeRef, name, n)
		b.close()
	default:
		b.expression(n)
	}
	b.close()
}
