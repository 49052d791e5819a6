package extract

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	grammar "github.com/tree-sitter-grammars/tree-sitter-kotlin/bindings/go"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

var kotlin = sync.OnceValue(func() *syntax.Language {
	return syntax.NewLanguage(grammar.Language()).Abridged(abridgeRespelled)
})

// Kotlin summarises a Kotlin file, whose name also names the class of its top-level functions.
func Kotlin(name string, text []byte) (*ir.File, error) {
	r := respell(text)
	header := readKotlinHeader(r)
	tree, err := kotlin().ParseAs(r.text, r.spelling)
	if err == nil && firstError(tree).Exists() {
		broken := recovery{spelling: slices.Clone(r.spelling)}
		broken.body(len(wrapper), len(r.spelling)-len("}\n"), true, 0)
		r.fault = cmp.Or(broken.first, r.fault, max(firstError(tree).Start(), len(wrapper)))
		tree, err = kotlin().ParseAs(r.text, broken.spelling)
	}
	if err != nil {
		return nil, err
	}
	k := &kotlinBuilder{
		builder: newBuilder(), source: string(r.text), lines: fact.NewLines(string(text)), size: len(text),
		facade: cmp.Or(header.facade, facadeName(name)),
	}
	if r.fault != 0 {
		k.errorLine = k.lineAt(r.fault)
	}
	k.header(header)
	k.topLevel(tree.Root())
	k.facadeClass()
	file := k.finish(k.digest, k.errorLine)
	file.Kotlin = true
	return file, nil
}

// A kotlinBuilder writes Kotlin down as the Java that it compiles to.
type kotlinBuilder struct {
	*builder
	// source is the text that the tree's offsets refer to. lines and size are those of the file itself.
	source string
	lines  *fact.Lines
	size   int
	// digest covers what lies outside every declaration.
	digest uint64
	// facade names the class of the top-level functions and properties, which wait in loose.
	facade string
	loose  []syntax.Node
	// aliases holds the qualified names of what is imported under another name.
	aliases map[string]string
	// exits are the functions and lambdas around the code being read, outermost first.
	exits []exit
	// storage is the name of the property whose accessor is being read.
	storage string
	// hoisted holds the prefix operators that have been moved out of the chain that they start.
	hoisted   map[syntax.Node]bool
	errorLine int
}

func facadeName(file string) string {
	name := []rune(strings.TrimSuffix(path.Base(file), ".kt") + "Kt")
	for i, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			name[i] = '_'
		}
	}
	name[0] = unicode.ToUpper(name[0])
	return string(name)
}

// identifier returns a name without its backticks. In an id, " @" would start the module.
func identifier(n syntax.Node) string {
	text := n.Text()
	if strings.HasPrefix(text, "`") {
		return strings.ReplaceAll(strings.Trim(text, "`"), " @", "@")
	}
	return text
}

// kotlinDotted joins the identifiers that are children of n.
func kotlinDotted(n syntax.Node) (name string) {
	for part := range n.NamedChildren() {
		switch {
		case part.Kind() != "identifier":
		case name == "":
			name = identifier(part)
		default:
			name += "." + identifier(part)
		}
	}
	return name
}

// topLevel reads the members of the class that respell put around the file, and what broken code leaves beside it.
func (k *kotlinBuilder) topLevel(parent syntax.Node) {
	for n := range parent.NamedChildren() {
		switch kind := n.Kind(); {
		case n.Start() < len(wrapper) && kind != "identifier", kind == "ERROR":
			k.topLevel(n)
		case kind == "class_declaration", kind == "object_declaration":
			k.class(n)
		case kind == "type_alias":
			k.typeAlias(n)
		case kind == "function_declaration", kind == "property_declaration":
			k.loose = append(k.loose, n)
		case n.Start() >= len(wrapper):
			k.misread(n)
		}
	}
}

// offset turns a place in source into one in the file.
func (k *kotlinBuilder) offset(at int) int { return min(max(at-len(wrapper), 0), k.size) }

func (k *kotlinBuilder) lineAt(at int) int { return k.lines.Line(k.offset(at)) }

func (k *kotlinBuilder) span(start, end int) fact.Span {
	return k.lines.Span(k.offset(start), k.offset(end))
}

// misread notes code that the grammar took without an error for something that cannot stand there.
func (k *kotlinBuilder) misread(n syntax.Node) {
	if line := k.lineAt(n.Start()); k.errorLine == 0 || line < k.errorLine {
		k.errorLine = line
	}
}

// facadeClass declares the class that the compiler makes for top-level members. It spans none of the text.
func (k *kotlinBuilder) facadeClass() {
	if len(k.loose) == 0 {
		return
	}
	d := k.decl(k.declare(ir.Class, k.facade, k.loose[0], syntax.Node{}, ir.Facade|ir.Public|ir.Final, ""))
	d.Line, d.Column, d.EndLine, d.EndColumn, d.Digest = int32(k.loose[0].Line()), 0, 0, 0, 0
	for _, n := range k.loose {
		k.member(n, &owner{memberFlags: ir.Static})
	}
	k.close()
}

// isKotlinDeclaration recognises what has a digest of its own.
func isKotlinDeclaration(n syntax.Node) bool {
	switch n.Kind() {
	case "class_declaration", "object_declaration", "companion_object", "type_alias", "secondary_constructor",
		"anonymous_initializer", "enum_entry", "primary_constructor":
		return true
	case "getter", "setter":
		return n.Child("function_body").Exists()
	case "function_declaration", "property_declaration":
		parent := n.Parent().Kind()
		return parent == "class_body" || parent == "enum_class_body" || parent == "source_file"
	}
	return false
}

// declare opens a declaration that spans n.
func (k *kotlinBuilder) declare(kind ir.Kind, name string, at, n syntax.Node, flags ir.Flags, signature string) ir.ID {
	return k.declareSpan(kind, name, at, k.span(n.Start(), n.End()), ir.Decl{
		Flags: flags, Signature: k.intern(signature), Digest: n.Digest(isKotlinDeclaration),
	})
}

// after returns the named node that follows n's first child of the given kind.
func after(n syntax.Node, kind string) syntax.Node { return n.Child(kind).NextNamed() }
