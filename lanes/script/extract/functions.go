package extract

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

func modifierFlag(keyword string) ir.Flags {
	switch keyword {
	case "static":
		return ir.Static
	case "get":
		return ir.Getter
	case "static get":
		return ir.Static | ir.Getter
	case "set":
		return ir.Setter
	case "abstract":
		return ir.Abstract
	case "?":
		return ir.Optional
	case "=>":
		return ir.Arrow
	}
	return 0
}

// modifiers applies n's keywords and decorators to the current node. The
// grammar puts the decorators of methods, and of exported classes, before n.
func (b *builder) modifiers(n syntax.Node, before []syntax.Node) {
	for _, decorator := range before {
		b.lower(decorator.FirstNamed(), ir.Decorator)
	}
	for child := range n.Children() {
		switch {
		case !child.IsNamed():
			b.flag(b.current, modifierFlag(child.Kind()))
		case child.Kind() == "decorator":
			b.lower(child.FirstNamed(), ir.Decorator)
		}
	}
}

func (b *builder) function(n syntax.Node, role ir.Role, flags ir.Flags, decorators ...syntax.Node) {
	name := n.Field("name")
	at := b.open(ir.Function, role, keyText(name), n)
	b.flag(at, flags)
	b.modifiers(n, decorators)
	outer := b.enter(true)
	switch {
	case flags&ir.Method != 0:
	case strings.HasSuffix(n.Kind(), "_declaration") || n.Kind() == "function_signature":
		b.bind(name, outer, asValue)
	default:
		b.enter(true) // the name of a function expression lies between its parameters and the outside
		b.bind(name, b.scopes[b.scope].parent, asValue)
	}
	b.typeParameters(n)
	if single := n.Field("parameter"); single.Exists() {
		b.parameter(single)
	}
	for parameter := range n.Field("parameters").NamedChildren() {
		b.parameter(parameter)
	}
	b.typ(n.Field("return_type"), ir.Type)
	if body := n.Field("body"); body.Kind() == "statement_block" {
		b.group(ir.Block, ir.Body, "", body)
	} else {
		b.lower(body, ir.Body)
	}
	b.scope = outer
	b.close(at)
}

func (b *builder) parameter(n syntax.Node) {
	pattern := n
	if strings.HasSuffix(n.Kind(), "_parameter") {
		pattern = n.Field("pattern")
	}
	if pattern.Kind() == "this" || n.IsError() {
		return
	}
	at := b.open(ir.Parameter, ir.Param, "", n)
	if pattern != n {
		b.modifiers(n, nil)
		if n.Child("accessibility_modifier").Exists() || n.Child("readonly").Exists() {
			b.flag(at, ir.Promoted)
		}
	}
	b.target(pattern, b.scope)
	b.typ(n.Field("type"), ir.Type)
	b.lower(n.Field("value"), ir.Value)
	b.close(at)
}

func (b *builder) class(n syntax.Node, role ir.Role) {
	name := n.Field("name")
	at := b.open(ir.Class, role, name.Text(), n)
	var decorators []syntax.Node
	if export := n.Parent(); export.Kind() == "export_statement" {
		for decorator := export.First(); decorator.Kind() == "decorator"; decorator = decorator.Next() {
			decorators = append(decorators, decorator)
		}
	}
	b.modifiers(n, decorators)
	outer := b.enter(false)
	switch n.Kind() {
	case "interface_declaration":
		b.flag(at, ir.Interface)
		b.bind(name, outer, asType)
	case "class":
		b.bind(name, b.scope, asEither)
	default:
		b.bind(name, outer, asEither)
	}
	b.typeParameters(n)
	for clause := range n.Child("class_heritage").NamedChildren() {
		b.heritage(clause)
	}
	for base := range n.Child("extends_type_clause").NamedChildren() {
		b.typ(base, ir.Extends)
	}
	b.members(n.Field("body"))
	b.scope = outer
	b.close(at)
}

func (b *builder) heritage(clause syntax.Node) {
	if clause.Kind() == "implements_clause" {
		for base := range clause.NamedChildren() {
			b.typ(base, ir.Implements)
		}
		return
	}
	at := b.open(ir.TypeRef, ir.Extends, "", clause)
	if clause.Kind() == "extends_clause" {
		b.lower(clause.Field("value"), ir.Base)
		b.typeArguments(clause.Field("type_arguments"))
	} else {
		b.lower(clause, ir.Base)
	}
	b.close(at)
}

func (b *builder) members(body syntax.Node) {
	var decorators []syntax.Node
	for n := range body.NamedChildren() {
		switch n.Kind() {
		case "decorator":
			decorators = append(decorators, n)
			continue
		case "method_definition", "method_signature", "abstract_method_signature":
			flags := ir.Method
			if n.Field("name").Text() == "constructor" {
				flags |= ir.Constructor
			}
			b.function(n, ir.Item, flags, decorators...)
		case "public_field_definition", "property_signature":
			b.field(n, keyText(n.Field("name")))
		case "field_definition":
			b.field(n, keyText(n.Field("property")))
		case "index_signature":
			b.field(n, "[]")
		case "class_static_block":
			b.lower(n.Field("body"), ir.Item)
		case "ERROR":
			b.members(n)
		}
		decorators = nil
	}
}

func (b *builder) field(n syntax.Node, name string) {
	at := b.open(ir.Field, ir.Item, name, n)
	b.modifiers(n, nil)
	b.typ(n.Field("type"), ir.Type)
	b.lower(n.Field("value"), ir.Value)
	b.close(at)
}
