package link

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
	"github.com/cascade-graph/cascade/lanes/java/language/typecheck"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

func (o *Out) linkJava() {
	tree := o.File.Summary()
	o.Shard.Language, o.Shard.Digest = "java", tree.Digest
	if tree.Kotlin {
		o.Shard.Language = "kotlin"
	}
	if tree.ErrorLine != 0 {
		o.Shard.Status = fact.Partial
		o.Shard.Diagnostics = []fact.Diagnostic{
			{Line: int(tree.ErrorLine), Message: "syntax error; the code around it was read"},
		}
	}
	o.World.TakeCaps() // those of earlier work
	o.declareAll(tree)
	o.linkImports()
	classes := o.File.Classes()
	for _, class := range classes {
		o.linkClass(class)
	}
	for _, class := range classes {
		for _, framework := range o.frameworks {
			if framework.Class != nil {
				framework.Class(o, class)
			}
		}
	}
	for _, class := range classes {
		if !class.IsLocal() {
			for _, frame := range model.FramesOf(class) {
				o.linkOriginal(frame)
				o.linkInitializer(class, frame)
			}
		}
	}
	for _, framework := range o.frameworks {
		if framework.File != nil {
			framework.File(o, o.File)
		}
	}
	o.reportCaps("", 0, o.World.TakeCaps()...)
}

func (o *Out) declareAll(tree *ir.File) {
	for i := range tree.Decls {
		d := &tree.Decls[i]
		declaration := fact.Declaration{
			ID: o.File.IDOf(d.Node), Name: tree.Text(d.Node), Kind: kindOf(tree, d),
			Signature: tree.Strings[d.Signature], Span: symbols.SpanOf(d), Digest: d.Digest,
			Synthetic: d.Flags&ir.Facade != 0,
		}
		if owner := tree.Owner(d.Node); owner != 0 && tree.Decl(owner).Flags&ir.Facade == 0 {
			declaration.Parent = o.File.IDOf(owner)
		}
		if tree.Kind(d.Node) == ir.Initializer || declaration.Name == "" {
			declaration.Name = firstWords(declaration.Signature)
		}
		o.Declare(declaration)
		for _, field := range typecheck.AnnotationConstants(o.File, d.Node) {
			o.Edge(fact.Edge{From: declaration.ID, To: field.ID(), Type: fact.Uses, Line: declaration.Span.Line})
		}
	}
}

// firstWords names what has no name, such as "new Runnable" or "static", by words that its span holds.
func firstWords(signature string) string {
	if end := strings.IndexAny(signature, "<({"); end > 0 {
		return strings.TrimSpace(signature[:end])
	}
	return "{"
}

var kindsByFlag = []struct {
	flag ir.Flags
	kind string
}{
	{ir.AnnotationType, "annotation"}, {ir.Interface, "interface"}, {ir.Enum, "enum"}, {ir.Record, "record"},
	{ir.Constructor, "constructor"}, {ir.EnumConstant, "constant"}, {ir.Object, "object"}, {ir.Alias, "type"},
}

func kindOf(tree *ir.File, d *ir.Decl) string {
	for _, k := range kindsByFlag {
		if d.Flags&k.flag != 0 {
			return k.kind
		}
	}
	kind := tree.Kind(d.Node)
	switch {
	case tree.Kotlin && kind == ir.Field:
		return "property"
	case tree.Kotlin && kind == ir.Method && d.Flags&ir.Static != 0:
		return "function"
	}
	return [...]string{ir.Class: "class", ir.Method: "method", ir.Field: "field", ir.Initializer: "initializer"}[kind]
}

func (o *Out) linkImports() {
	libraries := map[string]bool{}
	for _, i := range o.File.Imports() {
		edge := fact.Edge{From: fact.FilePrefix + o.File.Path, Type: fact.Imports, Line: o.File.ImportLine(i)}
		name := i.Name
		if i.Static && !i.Wildcard {
			name = name[:max(strings.LastIndexByte(name, '.'), 0)]
		}
		pkg := packageOf(name)
		if pkg != name {
			edge.To = o.World.Class(name, o.File).ID()
		}
		if o.File.IsKotlin() && !i.Wildcard && !i.Static && edge.To == "" {
			if o.importTopLevel(edge, i) {
				continue
			}
			if pkg == name {
				pkg = name[:max(strings.LastIndexByte(name, '.'), 0)]
			}
		}
		switch {
		case edge.To != "" || libraries[pkg] || pkg == "":
		case !o.World.DeclaresPackage(pkg):
			edge.To, libraries[pkg] = fact.PackagePrefix+pkg, true
		case pkg == name:
			o.importUsedClasses(edge, pkg)
		default:
			o.Shard.Gaps = append(o.Shard.Gaps, fact.Gap{
				Kind: fact.GapImport, Name: i.Name, Line: edge.Line,
				Reason: "its package is the project's, but no file declares it: it may be generated",
			})
		}
		o.Edge(edge)
	}
}

// importTopLevel links the import of a Kotlin function or property, and reports whether the project has one.
func (o *Out) importTopLevel(edge fact.Edge, i model.Import) bool {
	owners := o.File.TopLevelOwners(i)
	for _, owner := range owners {
		edge.To = owner.ID()
		o.Edge(edge)
	}
	return len(owners) > 0
}

// packageOf returns the parts of a name before its first capitalised one.
func packageOf(name string) string {
	for i := 1; i < len(name); i++ {
		if name[i-1] == '.' && 'A' <= name[i] && name[i] <= 'Z' {
			return name[:i-1]
		}
	}
	return name
}

// importUsedClasses stands for a wildcard import of one of the project's packages.
func (o *Out) importUsedClasses(edge fact.Edge, pkg string) {
	for _, class := range o.File.Mentioned(pkg) {
		edge.To = class.ID()
		o.Edge(edge)
	}
}

func (o *Out) linkClass(class *model.Class) {
	o.reportCaps("", class.Line(), class.Caps()...)
	o.declareTargetSets(class)
	for _, supertype := range class.Supertypes() {
		kind := fact.Extends
		if supertype.Class.Has(ir.Interface) && !class.Has(ir.Interface) {
			kind = fact.Implements
		}
		o.Edge(fact.Edge{From: class.ID(), To: supertype.Class.ID(), Type: kind, Line: class.Line()})
	}
	for _, m := range class.Constructors() {
		if m.IsImplied() && class.Name != "" {
			o.linkSuper(m)
		}
	}
	for _, m := range class.Methods() {
		if property := m.Accessed(); property != nil {
			o.Edge(fact.Edge{From: m.ID(), To: property.ID(), Type: fact.Uses, Line: m.Line()})
		}
		if m.IsImplied() && m.ID() != "" {
			field := m.Property()
			o.Declare(fact.Declaration{
				ID: m.ID(), Name: m.Name, Kind: "method", Parent: class.ID(), Span: field.Span(), Synthetic: true,
			})
			o.Edge(fact.Edge{From: m.ID(), To: field.ID(), Type: fact.Uses, Line: field.Line()})
		}
	}
}
