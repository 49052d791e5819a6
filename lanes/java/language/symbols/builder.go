package symbols

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/index"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// A builder is what one @Builder or @SuperBuilder makes Lombok generate.
//
// Builders add member classes, so resolving any name inside their class looks at them.
// Finding them must therefore resolve no such name. Like Lombok, it goes by the file's
// imports alone, and takes only literals as the annotation's values.
type builder struct {
	owner *Class
	// on is the annotated class, constructor or method.
	on                              ir.ID
	class, entry, finish, setPrefix string
}

func (c *Class) builders() []*builder {
	if c.IsLibrary() || c.generated {
		return nil
	}
	c.Touch()
	if c.lombokBuilders == nil {
		defer c.w.Leave(c.w.Enter(&c.file.header))
		c.lombokBuilders = c.addBuilder([]*builder{}, c.node)
		for n := range c.file.ir.Each(c.node, ir.Method) {
			c.lombokBuilders = c.addBuilder(c.lombokBuilders, n)
		}
	}
	return c.lombokBuilders
}

func (c *Class) addBuilder(found []*builder, on ir.ID) []*builder {
	tree := c.file.ir
	for a := range tree.Each(on, ir.Annotation) {
		name := tree.Text(a)
		if !c.file.spells(name, "lombok.Builder") && !c.file.spells(name, "lombok.experimental.SuperBuilder") {
			continue
		}
		written := map[string]string{"builderMethodName": "builder", "buildMethodName": "build"}
		for pair := range tree.Children(a) {
			if tree.Kind(pair+1) == ir.Literal {
				written[tree.Text(pair)] = tree.Text(pair + 1)
			}
		}
		built := c.Name
		if result := tree.Child(on, ir.TypeRef); result != 0 && on != c.node {
			built = ir.Capitalise(ir.SimpleName(tree.Text(result)))
		}
		return append(found, &builder{
			owner: c, on: on, class: cmp.Or(written["builderClassName"], built+"Builder"),
			entry: written["builderMethodName"], finish: written["buildMethodName"], setPrefix: written["setterPrefix"],
		})
	}
	return found
}

// spells reports whether a name as written stands for a library's class, by the file's imports.
func (f *File) spells(written, qualified string) bool {
	if written != ir.SimpleName(qualified) {
		return written == qualified
	}
	covered := false
	for _, i := range f.importList() {
		if !i.Wildcard && ir.SimpleName(i.Name) == written {
			return i.Name == qualified
		}
		covered = covered || i.Wildcard && i.Name+"."+written == qualified
	}
	return covered
}

func (c *Class) builderNamed(name string) *builder {
	for _, b := range c.builders() {
		if b.class == name {
			return b
		}
	}
	return nil
}

func (c *Class) generatedBuilder(name string) *Class {
	if c.builderNamed(name) == nil {
		return nil
	}
	class := &Class{Name: name, Qualified: c.Qualified + "." + name, w: c.w, outer: c, generated: true}
	class.declaration = declaration{file: c.file, node: c.node, flags: ir.Static | ir.Public}
	class.plain.Class = class
	return class
}

// addBuilderEntries adds the methods that return c's builders.
func (c *Class) addBuilderEntries() {
	for _, b := range c.builders() {
		result := &Type{Class: c.Nested(b.class), Args: c.Type().Args}
		flags, annotated := ir.Static, c.declared.at(b.on)
		if annotated != nil && !annotated.Has(ir.Static|ir.Constructor) {
			flags = 0
		}
		if b.entry != "" {
			c.imply(&Method{Name: b.entry, result: result, variables: c.file.typeVarsOf(c.node)}, flags)
		}
		if b.built().Erasure() == c {
			c.imply(&Method{Name: "toBuilder", result: result}, 0)
		}
	}
}

func (b *builder) built() *Type {
	f := b.owner.file
	if result := f.ir.Child(b.on, ir.TypeRef); result != 0 && b.on != b.owner.node {
		return cmp.Or(f.Resolve(result), f.w.Builtin.Object)
	}
	return b.owner.Type()
}

// runs returns the written constructor or method that the builder ends by calling, or nil.
func (b *builder) runs() *Method {
	c := b.owner
	if b.on != c.node {
		return c.members().at(b.on)
	}
	fields := c.membersUnder(index.Fields).settable()
	all := &Method{Name: c.Name, implied: true, takes: fields, declaration: c.declaration}
	for _, m := range c.Constructors() {
		if !m.implied && m.Spelling() == all.Spelling() {
			return m
		}
	}
	return nil
}

// builderMethod answers for any name, which covers inherited fields and @Singular too.
func (c *Class) builderMethod(name string) []*Method {
	b := c.declared.builder
	if name == b.finish {
		return []*Method{c.adopt(&Method{Name: name, result: b.built(), finishes: b}, 0)}
	}
	m := c.adopt(&Method{Name: name, parameters: make([]*Type, 1), result: c.Type(), fluent: true}, 0)
	m.property, m.parameters[0] = b.slot(name)
	if m.parameters[0] == nil {
		m.parameters[0], m.variadic = &Type{Class: c.w.Builtin.Object.Class, Dims: 1}, true
	}
	return []*Method{m}
}

// slot returns the field that one of the builder's setters fills, if any, and the type that it takes.
func (b *builder) slot(setter string) (*Field, *Type) {
	name, f, built := setter, b.owner.file, b.built().Erasure()
	if rest, prefixed := strings.CutPrefix(setter, b.setPrefix); prefixed && b.setPrefix != "" && rest != "" {
		name = strings.ToLower(rest[:1]) + rest[1:]
	}
	for parameter := range f.ir.Each(b.on, ir.Var) {
		if f.ir.Text(parameter) == name {
			field := built.Field(cmp.Or(assignedFrom(f.ir, parameter), name))
			return field, f.Resolve(f.ir.Child(parameter, ir.TypeRef))
		}
	}
	if b.on != b.owner.node {
		return nil, nil
	}
	field := built.Field(name)
	return field, field.Type()
}

// assignedFrom returns the name of the first field whose assigned value mentions a parameter, or "".
func assignedFrom(tree *ir.File, parameter ir.ID) string {
	reads := func(n ir.Node) bool { return n.Kind == ir.Local && n.Ref == parameter }
	for n := parameter; n < tree.Nodes[tree.Parent(parameter)].End; n++ {
		if tree.Kind(n) == ir.Assign && (tree.Kind(n+1) == ir.Name || tree.Kind(n+1) == ir.Select) &&
			slices.ContainsFunc(tree.Nodes[tree.Nodes[n+1].End:tree.Nodes[n].End], reads) {
			return tree.Text(n + 1)
		}
	}
	return ""
}

// Runs returns the constructor or method that a Lombok builder's last method calls, or nil.
func (m *Method) Runs() *Method {
	if m == nil || m.finishes == nil {
		return nil
	}
	return m.finishes.runs()
}

// IsGenerated reports whether c is a builder that only an annotation declares.
func (c *Class) IsGenerated() bool { return c.generated }

// BuilderField returns the field under which the builder that m ends keeps a parameter of Runs, or nil.
func (m *Method) BuilderField(position int) *Field {
	b := m.finishes
	if b.on == b.owner.node {
		return b.owner.members().settable()[position]
	}
	field, _ := b.slot(m.Runs().Parameters()[position].Name)
	return field
}

// Built returns the class that a Lombok builder of class c makes, or nil if c is no such builder.
func (c *Class) Built() *Class {
	if b := c.members().builder; b != nil {
		return b.built().Erasure()
	}
	return nil
}
