package extract

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

var classKeywords = map[string]ir.Flags{
	"class":      0,
	"interface":  ir.Interface | ir.Abstract | ir.Static,
	"@interface": ir.Interface | ir.Abstract | ir.Static | ir.AnnotationType,
	"enum":       ir.Enum | ir.Static,
	"record":     ir.Record | ir.Final | ir.Static,
}

func isClass(kind string) bool {
	switch kind {
	case "class_declaration", "interface_declaration", "enum_declaration", "record_declaration",
		"annotation_type_declaration":
		return true
	}
	return false
}

func isDeclaration(n syntax.Node) bool {
	switch kind := n.Kind(); kind {
	case "method_declaration", "constructor_declaration", "compact_constructor_declaration",
		"annotation_type_element_declaration",
		"field_declaration", "constant_declaration", "enum_constant", "static_initializer":
		return true
	case "block":
		return n.Parent().Kind() == "class_body"
	default:
		return isClass(kind)
	}
}

// members reads a file or a class body.
func (b *builder) members(body syntax.Node) {
	for n := range body.NamedChildren() {
		b.member(n)
	}
}

func (b *builder) member(n syntax.Node) {
	switch kind := n.Kind(); {
	case isClass(kind):
		b.class(n)
	case kind == "package_declaration":
		b.pkg = strings.Clone(dotted(n))
	case kind == "import_declaration":
		b.importDeclaration(n)
	case n.IsError() && startsClass(n):
		b.class(n)
	case n.IsError(), kind == "enum_body_declarations":
		b.members(n)
	case b.current != 0:
		b.classMember(n)
	}
}

func (b *builder) classMember(n syntax.Node) {
	switch n.Kind() {
	case "method_declaration", "annotation_type_element_declaration":
		b.method(n, 0)
	case "constructor_declaration", "compact_constructor_declaration":
		b.method(n, ir.Constructor)
	case "field_declaration", "constant_declaration", "local_variable_declaration":
		b.fields(n)
	case "enum_constant":
		b.enumConstant(n)
	case "static_initializer":
		b.initializer(n, n.Child("block"), "<clinit>", ir.Static)
	case "block":
		b.initializer(n, n, "<init>", 0)
	}
}

// startsClass recognises a class that never closes, which the parser leaves as loose parts.
func startsClass(n syntax.Node) bool {
	for part := range n.Children() {
		if _, ok := classKeywords[part.Kind()]; ok {
			return part.Next().Kind() == "identifier"
		}
	}
	return false
}

// declare opens a declaration that spans n.
func (b *builder) declare(kind ir.Kind, name string, at, n syntax.Node, flags ir.Flags, signature string) ir.ID {
	d := ir.Decl{Flags: flags, Signature: b.intern(signature), Digest: n.Digest(isDeclaration)}
	return b.declareSpan(kind, name, at, n.Span(), d)
}

func (b *builder) declareSpan(kind ir.Kind, name string, at syntax.Node, span fact.Span, d ir.Decl) ir.ID {
	d.Node = b.open(kind, name, at)
	d.Start, d.Line, d.Column = int32(span.Start), int32(span.Line), int32(span.Column)
	d.End, d.EndLine, d.EndColumn = int32(span.End), int32(span.EndLine), int32(span.EndColumn)
	b.nodes[d.Node].Ref = int32(len(b.decls))
	b.decls = append(b.decls, d)
	return d.Node
}

func (b *builder) decl(id ir.ID) *ir.Decl { return &b.decls[b.nodes[id].Ref] }

func (b *builder) inInterface() bool {
	return b.nodes[b.current].Kind == ir.Class && b.decl(b.current).Flags&ir.Interface != 0
}

func (b *builder) class(n syntax.Node) {
	keyword := n.First()
	for _, ok := classKeywords[keyword.Kind()]; !ok && keyword.Exists(); _, ok = classKeywords[keyword.Kind()] {
		if keyword.Kind() != "modifiers" {
			b.member(keyword)
		}
		keyword = keyword.Next()
	}
	name, flags := keyword.Next(), modifierFlags(n)|classKeywords[keyword.Kind()]
	if b.inInterface() {
		flags |= ir.Public | ir.Static
	}
	b.declare(ir.Class, name.Text(), name, n, flags, signature(n))
	b.annotations(n)
	for part := name.NextNamed(); part.Exists(); part = part.NextNamed() {
		b.classPart(part)
	}
	b.close()
}

func (b *builder) classPart(part syntax.Node) {
	switch part.Kind() {
	case "type_parameters":
		b.typeParameters(part)
	case "superclass":
		b.supertypes(ir.Extends, part)
	case "super_interfaces", "extends_interfaces":
		b.supertypes(ir.Implements, part.FirstNamed())
	case "formal_parameters":
		for component := range part.NamedChildren() {
			b.component(component)
		}
	case "class_body", "interface_body", "enum_body", "annotation_type_body":
		b.classBody(part)
	default:
		b.member(part)
	}
}

func (b *builder) supertypes(kind ir.Kind, list syntax.Node) {
	b.open(kind, "", list)
	for t := range list.NamedChildren() {
		b.typeRef(t, 0)
	}
	b.close()
}

func (b *builder) classBody(body syntax.Node) {
	scope := b.enterScope()
	if scope > 0 { // fields hide the locals of an enclosing method
		for member := range body.NamedChildren() {
			if name := member.Field("declarator").Field("name"); name.Exists() {
				b.bind(b.intern(name.Text()), 0)
			}
		}
	}
	b.members(body)
	b.leaveScope(scope)
}

// anonymousClass declares the body of a creation or an enum constant.
func (b *builder) anonymousClass(supertype, body syntax.Node) {
	whole, head := body.Parent(), "new "+signature(supertype)+"()"
	if whole.Kind() == "enum_constant" {
		head = whole.Field("name").Text()
	}
	id := b.declare(ir.Class, "", body, whole, ir.Anonymous|ir.Final, head+" {…}")
	b.decl(id).Digest = supertype.Digest(nil) // the arguments count for the declaration around it
	b.open(ir.Extends, "", body)
	b.typeRef(supertype, 0)
	b.close()
	b.classBody(body)
	b.close()
}

func (b *builder) method(n syntax.Node, flags ir.Flags) {
	name, body := n.Field("name"), n.Field("body")
	flags |= modifierFlags(n)
	if b.inInterface() && flags&ir.Private == 0 {
		flags |= ir.Public
		if !body.Exists() && flags&ir.Static == 0 && !n.Child("modifiers").Child("default").Exists() {
			flags |= ir.Abstract
		}
	}
	b.declare(ir.Method, name.Text(), name, n, flags, signature(n))
	scope := b.enterScope()
	b.annotations(n)
	b.typeParameters(n.Child("type_parameters"))
	if result := n.Field("type"); result.Exists() {
		b.typeRef(result, dimensions(n.Field("dimensions")))
	}
	parameters := n.Field("parameters")
	if n.Kind() == "compact_constructor_declaration" {
		parameters = n.Parent().Parent().Field("parameters")
	}
	b.parameters(parameters)
	if body.Exists() {
		b.block(body)
	} else if value := n.Field("value"); value.Exists() {
		b.expression(value)
	}
	b.leaveScope(scope)
	b.close()
}

func (b *builder) fields(n syntax.Node) {
	flags := modifierFlags(n)
	if b.inInterface() {
		flags |= ir.Public | ir.Static | ir.Final
	}
	first := n.Field("declarator")
	for declarator := first; declarator.Exists(); declarator = declarator.NextNamed() {
		name := declarator.Field("name")
		if name.Text() == "" {
			continue
		}
		id := b.declare(ir.Field, name.Text(), name, n, flags, signature(n)+" "+name.Text())
		if declarator != first || declarator.NextNamed().Exists() {
			b.decl(id).Digest = n.Digest(func(part syntax.Node) bool {
				return isDeclaration(part) ||
					part.Parent() == n && part != declarator && part.Kind() == "variable_declarator"
			})
		}
		b.annotations(n)
		b.typeRef(n.Field("type"), dimensions(declarator.Field("dimensions")))
		b.optional(declarator.Field("value"))
		b.close()
	}
}

func (b *builder) component(n syntax.Node) {
	name, declared, dims := parameterParts(n)
	if name.Text() == "" {
		return
	}
	b.declare(ir.Field, name.Text(), name, n, ir.Component|ir.Private|ir.Final, signature(declared)+" "+name.Text())
	b.annotations(n)
	b.typeRef(declared, dims)
	b.close()
}

// enumConstant reads a constant as a field that holds a new instance of its enum.
func (b *builder) enumConstant(n syntax.Node) {
	name, enum := n.Field("name"), n.Parent().Parent().Field("name")
	b.declare(ir.Field, name.Text(), name, n, ir.EnumConstant|ir.Public|ir.Static|ir.Final, name.Text())
	b.annotations(n)
	b.typeRef(enum, 0)
	b.open(ir.New, "", name)
	b.typeRef(enum, 0)
	b.arguments(n.Field("arguments"))
	if body := n.Field("body"); body.Exists() {
		b.anonymousClass(enum, body)
	}
	b.close()
	b.close()
}

func (b *builder) initializer(n, block syntax.Node, name string, flags ir.Flags) {
	b.declare(ir.Initializer, name, n, n, flags, strings.TrimSpace(signature(n)+" {…}"))
	b.block(block)
	b.close()
}
