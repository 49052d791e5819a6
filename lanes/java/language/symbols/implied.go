package symbols

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// addImplied adds the members that the language and Lombok supply.
func (c *Class) addImplied() {
	if c.IsLibrary() {
		return
	}
	c.declared.builder = c.outer.builderNamed(c.Name)
	if c.declared.builder != nil {
		return
	}
	if c.usesLombok() {
		c.addLombok()
	}
	c.addBuilderEntries()
	if c.IsKotlin() {
		c.addPropertyAccessors()
	}
	switch {
	case c.flags&ir.Enum != 0:
		c.imply(&Method{Name: "values", result: &Type{Class: c, Dims: 1}}, ir.Static)
		c.imply(&Method{Name: "valueOf", result: &c.plain, parameters: []*Type{c.w.Builtin.String}}, ir.Static)
	case c.flags&ir.Record != 0:
		components := c.fieldsWhere(func(f *Field) bool { return f.flags&ir.Component != 0 })
		for _, f := range components {
			c.imply(&Method{Name: f.Name, property: f, accessor: true}, 0)
		}
		c.implyConstructor(components)
	}
	if len(c.declared.constructors) == 0 && c.flags&(ir.Interface|ir.Facade|ir.Alias) == 0 {
		c.implyConstructor(nil)
	}
}

// imply adds m unless the source has a method of that name and arity, which is Lombok's rule.
func (c *Class) imply(m *Method, flags ir.Flags) {
	c.adopt(m, flags)
	if !slices.ContainsFunc(c.declared.methodsByName[m.Name],
		func(other *Method) bool { return other.arity == m.arity }) {
		c.declared.add(m)
	}
}

func (c *Class) adopt(m *Method, flags ir.Flags) *Method {
	m.Class, m.implied, m.arity = c, true, len(m.takes)+len(m.parameters)
	m.declaration = declaration{file: c.file, node: c.node, flags: flags | ir.Public}
	if m.accessor {
		m.node = m.property.node
	}
	return m
}

func (c *Class) implyConstructor(fields []*Field) {
	m := c.adopt(&Method{Name: c.Name, takes: fields}, ir.Constructor)
	if !slices.ContainsFunc(c.declared.constructors,
		func(other *Method) bool { return other.Spelling() == m.Spelling() }) {
		c.declared.add(m)
	}
}

func (c *Class) fieldsWhere(keep func(*Field) bool) []*Field {
	return slices.DeleteFunc(slices.Clone(c.declared.fields), func(f *Field) bool {
		return f.flags&ir.Static != 0 || !keep(f)
	})
}

// settable returns the fields that a constructor for all arguments takes.
func (ms *members) settable() []*Field {
	return slices.DeleteFunc(slices.Clone(ms.fields), func(f *Field) bool {
		return f.flags&ir.Static != 0 || f.flags&ir.Final != 0 && f.file.ir.Value(f.node) != 0
	})
}

func (c *Class) usesLombok() bool {
	isImport := func(i Import) bool { return strings.HasPrefix(i.Name, "lombok") }
	isAnnotation := func(a *Annotation) bool { return strings.HasPrefix(a.Class.Qualified, "lombok.") }
	return slices.ContainsFunc(c.file.importList(), isImport) || slices.ContainsFunc(c.Annotations(), isAnnotation)
}

func (c *Class) addLombok() {
	on := c.Annotations()
	if on.Get("lombok.experimental.UtilityClass") != nil {
		for _, m := range c.declared.methods {
			m.flags |= ir.Static
		}
		for _, f := range c.declared.fields {
			f.flags |= ir.Static
		}
	}
	for _, f := range c.declared.fields {
		c.addAccessors(f)
	}
	c.addLombokConstructors()
}

func (c *Class) addAccessors(f *Field) {
	wants := func(own string, implying ...string) bool {
		a := f.Annotations().Get(own)
		if a == nil && f.flags&ir.Static == 0 {
			a = c.Annotations().Get(append(implying, own)...)
		}
		return a != nil && a.Text("value") != "NONE"
	}
	gets, withs := wants("lombok.Getter", "lombok.Data", "lombok.Value"), wants("lombok.With")
	sets := f.flags&ir.Final == 0 && wants("lombok.Setter", "lombok.Data")
	if !gets && !sets && !withs {
		return
	}
	getter, setter, wither := accessorNames(f)
	static := f.flags & ir.Static
	if gets {
		c.imply(&Method{Name: getter, property: f, accessor: true}, static)
	}
	// A setter's result is used only where lombok.config or @Accessors makes it chain.
	if sets {
		c.imply(&Method{
			Name: setter, property: f, accessor: true, takes: []*Field{f}, result: c.Type(), fluent: true,
		}, static)
	}
	if withs {
		c.imply(&Method{Name: wither, property: f, accessor: true, takes: []*Field{f}, result: c.Type()}, 0)
	}
}

func accessorNames(f *Field) (getter, setter, wither string) {
	style := f.Annotations().Get("lombok.experimental.Accessors")
	if style == nil {
		style = f.Class.Annotations().Get("lombok.experimental.Accessors")
	}
	name, verb := ir.Capitalise(f.Name), "get"
	if style.Text("fluent") == "true" {
		return f.Name, f.Name, "with" + name
	}
	if tree := f.file.ir; tree.Text(tree.Child(f.node, ir.TypeRef)) == "boolean" {
		verb = "is"
		if rest, ok := strings.CutPrefix(f.Name, "is"); ok && ir.IsCapitalised(rest) {
			name = rest
		}
	}
	return verb + name, "set" + name, "with" + name
}

func (c *Class) addLombokConstructors() {
	on, tree := c.Annotations(), c.file.ir
	all := c.declared.settable()
	required := c.fieldsWhere(func(f *Field) bool {
		return tree.Value(f.node) == 0 && (f.flags&ir.Final != 0 || f.Annotations().Get("lombok.NonNull") != nil)
	})
	add := func(a *Annotation, fields []*Field) {
		if a == nil {
			return
		}
		c.implyConstructor(fields)
		if factory := a.Text("staticName", "staticConstructor"); factory != "" {
			c.imply(&Method{
				Name: factory, takes: fields, result: c.Type(), variables: c.file.typeVarsOf(c.node),
			}, ir.Static)
		}
	}
	add(on.Get("lombok.NoArgsConstructor"), nil)
	add(on.Get("lombok.AllArgsConstructor"), all)
	add(on.Get("lombok.RequiredArgsConstructor"), required)
	if len(c.declared.constructors) == 0 {
		add(on.Get("lombok.Value", "lombok.Builder"), all)
		add(on.Get("lombok.Data"), required)
	}
}

// impliedOnDemand covers a builder's methods, and the accessors that lombok.config names
// after their field: a call of one compiles only under that setting.
func (c *Class) impliedOnDemand(name string) (found []*Method) {
	if c.members().builder != nil {
		return c.builderMethod(name)
	}
	if c.IsKotlin() {
		return c.dataMethod(name)
	}
	if f := c.Field(name); !f.IsLibrary() && !c.IsOpen() {
		for _, m := range f.Class.members().methods {
			if m.property == f && (m.arity == 0 || m.fluent) {
				f.Class.membersNamed(m.Name)
				found = append(found, m)
			}
		}
	}
	return found
}

// HasImpliedSetter reports whether Lombok or Kotlin gives the field a setter.
func (f *Field) HasImpliedSetter() bool {
	f.Class.membersNamed("set" + ir.Capitalise(f.Name)) // one that is written takes its place
	return slices.ContainsFunc(f.Class.membersNamed(f.Name).methods, func(m *Method) bool {
		return m.property == f && m.arity == 1
	})
}
