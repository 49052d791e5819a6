package extract

import (
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

// The variable in "x instanceof T t" is in scope only where the test is known to have held.
// Elsewhere its name may well mean a field.

// test reads a condition, and returns its node. Its pattern variables are left out of scope.
func (b *builder) test(n syntax.Node) ir.ID {
	id := b.next()
	b.expression(n)
	return id
}

// assume binds the pattern variables that have matched where the condition at n has the given value.
func (b *builder) assume(n ir.ID, value bool) {
	if n == b.next() { // broken syntax left no node
		return
	}
	node := b.nodes[n]
	switch operator := b.strings[node.Text]; {
	case node.Kind == ir.Unary && operator == "!":
		b.assume(n+1, !value)
	case node.Kind == ir.Binary && (operator == "&&" && value || operator == "||" && !value):
		for operand := n + 1; operand < node.End; operand = b.nodes[operand].End {
			b.assume(operand, value)
		}
	case node.Kind == ir.InstanceOf && value:
		for inner := b.nodes[n+1].End; inner < node.End; inner++ {
			if b.nodes[inner].Kind == ir.Var {
				b.bind(b.nodes[inner].Text, inner)
			}
		}
	}
}

// where reads code that runs only if the condition has the given value.
func (b *builder) where(condition ir.ID, value bool, read func(syntax.Node), n syntax.Node) {
	scope := b.enterScope()
	b.assume(condition, value)
	read(n)
	b.leaveScope(scope)
}

// leaves reports whether a statement never gets to the one after it.
func leaves(n syntax.Node) bool {
	switch n.Kind() {
	case "return_statement", "throw_statement", "break_statement", "continue_statement", "yield_statement":
		return true
	case "block", "labeled_statement", "synchronized_statement", "finally_clause":
		return leaves(lastNamed(n))
	case "if_statement":
		return leaves(n.Field("consequence")) && leaves(n.Field("alternative"))
	case "try_statement", "try_with_resources_statement":
		all := leaves(n.Field("body"))
		for clause := range n.NamedChildren() {
			all = all && (clause.Kind() != "catch_clause" || leaves(clause.Field("body")))
		}
		return all || leaves(n.Child("finally_clause"))
	}
	return false
}

func (b *builder) pattern(n syntax.Node) {
	first := n.FirstNamed()
	if n.Kind() != "record_pattern" {
		b.variable(n, lastNamed(n), first, 0, syntax.Node{})
		return
	}
	b.open(ir.Pattern, "", n)
	b.typeRef(first, 0)
	for component := range n.Child("record_pattern_body").NamedChildren() {
		b.pattern(component)
	}
	b.close()
}
