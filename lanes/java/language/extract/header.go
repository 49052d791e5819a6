package extract

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

func modifierFlags(declaration syntax.Node) (flags ir.Flags) {
	for modifier := range declaration.Child("modifiers").Children() {
		switch modifier.Kind() {
		case "public":
			flags |= ir.Public
		case "protected":
			flags |= ir.Protected
		case "private":
			flags |= ir.Private
		case "static":
			flags |= ir.Static
		case "final":
			flags |= ir.Final
		case "abstract":
			flags |= ir.Abstract
		case "transient":
			flags |= ir.Transient
		}
	}
	return flags
}

func isAnnotation(kind string) bool { return kind == "annotation" || kind == "marker_annotation" }

func (b *builder) annotations(declaration syntax.Node) {
	for n := range declaration.Child("modifiers").NamedChildren() {
		if isAnnotation(n.Kind()) {
			b.annotation(n)
		}
	}
}

func (b *builder) annotation(n syntax.Node) {
	b.open(ir.Annotation, dotted(n.Field("name")), n)
	for argument := range n.Field("arguments").NamedChildren() {
		name, value := "value", argument
		if argument.Kind() == "element_value_pair" {
			name, value = argument.Field("key").Text(), argument.Field("value")
		}
		b.open(ir.Pair, name, argument)
		b.expression(value)
		b.close()
	}
	b.close()
}

func (b *builder) typeParameters(list syntax.Node) {
	for parameter := range list.NamedChildren() {
		b.open(ir.TypeParam, parameter.Child("type_identifier").Text(), parameter)
		for bound := range parameter.Child("type_bound").NamedChildren() {
			b.typeRef(bound, 0)
		}
		b.close()
	}
}

func (b *builder) typeRef(n syntax.Node, dims int) {
	var arguments syntax.Node
	switch n.Kind() {
	case "array_type":
		b.typeRef(n.Field("element"), dims+dimensions(n.Field("dimensions")))
		return
	case "annotated_type", "wildcard":
		// A wildcard reads as its bound, which is all that resolution needs of it.
		if inner := lastNamed(n); inner.Exists() && !isAnnotation(inner.Kind()) {
			b.typeRef(inner, dims)
		} else {
			b.leaf(ir.TypeRef, "?", n)
		}
		return
	case "generic_type":
		n, arguments = n.First(), n.Child("type_arguments")
	}
	name := n.Text()
	if n.Kind() == "scoped_type_identifier" {
		name = dotted(n)
	}
	b.nodes[b.open(ir.TypeRef, name, n)].Op = uint8(dims)
	if arguments.Exists() && !arguments.FirstNamed().Exists() {
		b.nodes[b.current].Ref = ir.Diamond
	}
	for argument := range arguments.NamedChildren() {
		b.typeRef(argument, 0)
	}
	b.close()
}

func lastNamed(n syntax.Node) (last syntax.Node) {
	for last = range n.NamedChildren() {
	}
	return last
}

func dimensions(n syntax.Node) int { return strings.Count(n.Text(), "[") }

// dotted returns the name in n, without spaces, annotations or type arguments.
func dotted(n syntax.Node) string {
	if text := n.Text(); !strings.ContainsAny(text, " \t\r\n@</;") {
		return text
	}
	var parts []string
	for part := range n.NamedChildren() {
		switch part.Kind() {
		case "identifier", "type_identifier", "scoped_identifier", "scoped_type_identifier", "generic_type":
			parts = append(parts, dotted(part))
		}
	}
	return strings.Join(parts, ".")
}

func (b *builder) parameters(list syntax.Node) {
	for n := range list.NamedChildren() {
		if n.Kind() == "identifier" {
			b.variable(n, n, syntax.Node{}, 0, syntax.Node{})
		} else if name, declared, dims := parameterParts(n); name.Exists() {
			id := b.variable(n, name, declared, dims, syntax.Node{})
			if n.Kind() == "spread_parameter" {
				b.nodes[id].Op = ir.Variadic
			}
		}
	}
}

func parameterParts(n syntax.Node) (name, declared syntax.Node, dims int) {
	if n.Kind() != "spread_parameter" {
		return n.Field("name"), n.Field("type"), dimensions(n.Field("dimensions"))
	}
	if declared = n.FirstNamed(); declared.Kind() == "modifiers" {
		declared = declared.NextNamed()
	}
	return n.Child("variable_declarator").Field("name"), declared, 1
}

// variable declares a parameter or local. Its type and value may be absent.
func (b *builder) variable(declaration, name, declared syntax.Node, dims int, value syntax.Node) ir.ID {
	id := b.open(ir.Var, name.Text(), name)
	b.annotations(declaration)
	if text := declared.Text(); text != "" && text != "var" && text != "val" {
		b.typeRef(declared, dims)
	}
	b.optional(value)
	b.close()
	b.bind(b.nodes[id].Text, id)
	return id
}

// signature spells a declaration on one line, without annotations, body or value.
func signature(declaration syntax.Node) string {
	var s speller
	s.text.Grow(64)
	s.spell(declaration)
	return s.text.String()
}

type speller struct {
	text    strings.Builder
	end     int
	opening bool
}

// spell reports whether the signature goes on after n.
func (s *speller) spell(n syntax.Node) bool {
	switch n.Kind() {
	case "annotation", "marker_annotation":
		return true
	case "block", "constructor_body", "{", ";":
		return false
	case "variable_declarator":
		if n.Parent().Kind() != "spread_parameter" {
			return false
		}
	}
	if !n.First().Exists() {
		s.token(n)
	}
	for child := range n.Children() {
		if !s.spell(child) {
			return false
		}
	}
	return true
}

func (s *speller) token(n syntax.Node) {
	text := n.Text()
	if s.text.Len() > 0 && n.Start() > s.end && !s.opening && text != ")" && text != "," {
		s.text.WriteByte(' ')
	}
	s.text.WriteString(text)
	s.end, s.opening = n.End(), text == "("
}
