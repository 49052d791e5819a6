package extract

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

// typ adds the nodes for a type.
func (b *builder) typ(n syntax.Node, role ir.Role) {
	switch n.Kind() {
	case "":
	case "type_annotation", "opting_type_annotation", "parenthesized_type", "readonly_type", "constraint",
		"default_type", "optional_type":
		b.typ(n.FirstNamed(), role)
	case "required_parameter", "optional_parameter":
		b.typ(n.Field("type"), role)
	case "type_identifier", "nested_type_identifier":
		b.typeReference(role, n, syntax.Node{})
	case "generic_type":
		b.typeReference(role, n.Field("name"), n.Field("type_arguments"))
	case "array_type", "tuple_type":
		b.typeList(ir.TypeArray, role, n)
	case "union_type":
		b.typeList(ir.TypeUnion, role, n)
	case "intersection_type":
		b.typeList(ir.TypeAll, role, n)
	case "object_type":
		at := b.open(ir.Class, role, "", n)
		b.flag(at, ir.Interface)
		b.members(n)
		b.close(at)
	case "function_type":
		b.function(n, role, 0)
	case "type_query":
		b.wrap(ir.TypeQuery, role, "", n, n.FirstNamed())
	case "lookup_type":
		at := b.open(ir.TypeIndex, role, "", n)
		b.typ(n.FirstNamed(), ir.Base)
		b.typ(n.FirstNamed().NextNamed(), ir.Key)
		b.close(at)
	case "literal_type":
		b.lower(n.FirstNamed(), role)
	case "this_type":
		b.leaf(ir.This, role, "", n)
	case "predefined_type":
		b.leaf(ir.TypeSimple, role, n.Text(), n)
	default:
		b.leaf(ir.TypeSimple, role, "", n)
	}
}

func (b *builder) typeReference(role ir.Role, name, arguments syntax.Node) {
	at := b.open(ir.TypeRef, role, "", name)
	if name.Kind() == "nested_type_identifier" {
		member := b.open(ir.Member, ir.Base, name.Field("name").Text(), name)
		b.lower(name.Field("module"), ir.Base)
		b.close(member)
	} else {
		b.refer(name, ir.Base, asType)
	}
	b.typeArguments(arguments)
	b.close(at)
}

func (b *builder) typeList(kind ir.Kind, role ir.Role, n syntax.Node) {
	at := b.open(kind, role, "", n)
	b.typeItems(n)
	b.close(at)
}

// typeItems flattens the grammar's nested pairs, so that a long union stays shallow.
func (b *builder) typeItems(n syntax.Node) {
	for child := range n.NamedChildren() {
		if child.Kind() == "union_type" && n.Kind() == "union_type" {
			b.typeItems(child)
		} else {
			b.typ(child, ir.Item)
		}
	}
}

func (b *builder) typeArguments(n syntax.Node) {
	for argument := range n.NamedChildren() {
		b.typ(argument, ir.TypeArg)
	}
}

// tagTypeArguments adds the types that tag<T>`…` names. They were blanked for the
// grammar's sake, so they are parsed by themselves, and declare nothing.
func (b *builder) tagTypeArguments(call, tag, template syntax.Node) {
	between := call.Text()[tag.End()-call.Start() : template.Start()-call.Start()]
	if !strings.HasPrefix(between, "<") {
		return
	}
	tree, err := grammars[TypeScript]().Parse([]byte("let a: A" + between))
	if err != nil {
		return
	}
	shift := b.lineShift
	b.lineShift += tag.Span().EndLine - 1
	for n := range tree.Root().FirstNamed().FirstNamed().Field("type").FirstNamed().Field("type_arguments").Descendants() {
		if n.Kind() == "nested_type_identifier" ||
			n.Kind() == "type_identifier" && n.Parent().Kind() != "nested_type_identifier" {
			b.typeReference(ir.TypeArg, n, syntax.Node{})
		}
	}
	b.lineShift = shift
}

func (b *builder) typeParameters(owner syntax.Node) {
	for n := range owner.Field("type_parameters").NamedChildren() {
		at := b.open(ir.TypeName, ir.TypeParam, n.Field("name").Text(), n)
		b.bind(n.Field("name"), b.scope, asType)
		b.typ(n.Field("constraint"), ir.Type)
		b.typ(n.Field("value"), ir.Value)
		b.close(at)
	}
}

func (b *builder) alias(n syntax.Node) {
	at := b.open(ir.Alias, ir.Item, n.Field("name").Text(), n)
	b.bind(n.Field("name"), b.scope, asType)
	outer := b.enter(false)
	b.typeParameters(n)
	b.typ(n.Field("value"), ir.Type)
	b.scope = outer
	b.close(at)
}
