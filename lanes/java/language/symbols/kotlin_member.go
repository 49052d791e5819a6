package symbols

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/index"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// IsKotlinStub reports whether m is a library's, and written in Kotlin.
func (m *Method) IsKotlinStub() bool { return m != nil && m.IsLibrary() && m.file.ir.Kotlin }

// addPropertyAccessors adds the getters and setters by which Java and reflection know Kotlin's properties.
func (c *Class) addPropertyAccessors() {
	for _, f := range c.declared.fields {
		if f.flags&(ir.Private|ir.EnumConstant|ir.Extension) != 0 || f.flags&ir.Static != 0 && c.flags&ir.Facade == 0 {
			continue
		}
		getter, setter := ir.AccessorNames(f.Name)
		flags := f.flags&(ir.Static|ir.Abstract|ir.Override) | ir.Accessor
		c.imply(&Method{Name: getter, property: f, accessor: true}, flags)
		if f.flags&ir.Final == 0 {
			void := c.w.Builtin.Primitive[Void]
			c.imply(&Method{Name: setter, property: f, accessor: true, takes: []*Field{f}, result: void}, flags)
		}
	}
}

// dataMethod returns a data class's copy, or one of its componentN.
func (c *Class) dataMethod(name string) []*Method {
	digits, isComponent := strings.CutPrefix(name, "component")
	if c.flags&ir.Data == 0 || !isComponent && name != "copy" {
		return nil
	}
	components := slices.DeleteFunc(slices.Clone(c.membersUnder(index.Fields).fields), func(f *Field) bool {
		return f.flags&ir.Component == 0
	})
	if !isComponent {
		return []*Method{c.adopt(&Method{Name: name, takes: components, result: c.Type()}, ir.Data)}
	}
	if position, err := strconv.Atoi(digits); err == nil && 1 <= position && position <= len(components) {
		return []*Method{c.adopt(&Method{Name: name, property: components[position-1]}, 0)}
	}
	return nil
}

// IsCopy reports whether m is a data class's copy. Its parameters are the primary constructor's
// properties, and those that a call leaves out keep the receiver's values.
func (m *Method) IsCopy() bool { return m.IsImplied() && m.flags&ir.Data != 0 }

// IsKotlin reports whether the file is written in Kotlin.
func (f *File) IsKotlin() bool { return f != nil && f.ir != nil && f.ir.Kotlin }

// Companion returns the class's companion object, or nil.
func (c *Class) Companion() *Class {
	if !c.IsKotlin() {
		return nil
	}
	c.Touch()
	for n := range c.file.ir.Each(c.node, ir.Class) {
		if c.file.ir.Decl(n).Flags&ir.Companion != 0 {
			return c.file.ClassAt(n)
		}
	}
	return nil
}

// WrittenAccessor returns the getter or the setter that follows a Kotlin property, or nil.
func (f *Field) WrittenAccessor(setter bool) *Method {
	if !f.Class.IsKotlin() {
		return nil
	}
	name, setterName := ir.AccessorNames(f.Name)
	if setter {
		name = setterName
	}
	for _, m := range f.Class.OwnMethodsNamed(name) {
		if m.Accessed() == f {
			return m
		}
	}
	return nil
}

// Accessed returns the Kotlin property whose written getter or setter m is, or nil.
func (m *Method) Accessed() (property *Field) {
	if !m.Has(ir.Accessor) || m.implied {
		return nil
	}
	fields := m.Class.members().fields
	at, _ := slices.BinarySearchFunc(fields, m.node, func(f *Field, n ir.ID) int { return int(f.node - n) })
	return fields[at-1]
}

// HasDefault reports whether a call can leave parameter i out. An override inherits its defaults.
func (m *Method) HasDefault(i int) bool {
	if m.implied || !m.file.ir.Kotlin {
		return m.IsCopy()
	}
	written := func(m *Method) bool { return !m.implied && m.file.ir.Value(m.ParameterNodes()[i]) != 0 }
	return written(m) || m.flags&ir.Override != 0 && slices.ContainsFunc(m.Overridden(), written)
}

// HasDefaultsFrom reports whether Java can stop after so many arguments, as @JvmOverloads lets it.
func (m *Method) HasDefaultsFrom(count int) bool {
	for i := count; i < m.arity; i++ {
		if !m.HasDefault(i) {
			return false
		}
	}
	return count < m.arity
}

// VariadicAt returns the position of the variadic parameter, which in Kotlin need not be the last, or -1.
func (m *Method) VariadicAt() int {
	if m.implied {
		return -1
	}
	position := 0
	for n := range m.file.ir.Each(m.node, ir.Var) {
		if m.file.ir.Nodes[n].Op == ir.Variadic {
			return position
		}
		position++
	}
	return -1
}
