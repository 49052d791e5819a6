package symbols

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/index"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

// ID returns the class's id in the graph, or "" for a library's.
func (c *Class) ID() string {
	if c == nil || c.IsLibrary() || c.generated {
		return ""
	}
	c.Touch()
	if c.id != "" {
		return c.id
	}
	previous := c.w.Enter(&c.file.header)
	defer c.w.Leave(previous)
	switch owner := c.file.ir.Owner(c.node); {
	case owner == 0:
		c.id = fact.SymbolPrefix + c.Qualified + c.file.repeat(c.node) + c.file.suffix(c.Name)
	case owner == c.file.ir.Parent(c.node) && c.file.ir.Kind(owner) == ir.Class:
		c.id = fact.ExtendID(c.outer.ID(), "."+c.Name+c.file.repeat(c.node))
	default:
		c.id = fact.ExtendID(c.file.IDOf(owner), "$"+strconv.Itoa(c.file.ordinal(owner, c.node))+c.Name)
	}
	return c.id
}

// suffix tells apart the files that declare one class name.
func (f *File) suffix(name string) string {
	namesakes := f.w.lookup(index.ClassKey(f.ir.Package, name))
	if len(namesakes) < 2 {
		return ""
	}
	for _, namesake := range namesakes {
		if namesake.Module == f.Module && namesake.Path != f.Path {
			return fact.QualifierMark + f.Path
		}
	}
	return fact.QualifierMark + f.Module.Name
}

// repeat tells apart classes, fields and initializers that share a parent and a name.
func (f *File) repeat(n ir.ID) string {
	count := 1
	for sibling := range f.ir.Children(f.ir.Parent(n)) {
		if sibling == n {
			break
		}
		if kind := f.ir.Kind(sibling); kind.IsDecl() && kind != ir.Method &&
			f.ir.Nodes[sibling].Text == f.ir.Nodes[n].Text {
			count++
		}
	}
	return repeatSuffix(count)
}

func repeatSuffix(count int) string {
	if count == 1 {
		return ""
	}
	return "~" + strconv.Itoa(count)
}

// ordinal counts the classes that owner declares, up to the one at n.
func (f *File) ordinal(owner, n ir.ID) (count int) {
	for _, d := range f.ir.Decls[f.ir.Nodes[owner].Ref+1 : f.ir.Nodes[n].Ref+1] {
		if f.ir.Owner(d.Node) == owner {
			count++
		}
	}
	return count
}

// IDOf returns the id of the declaration at n.
func (f *File) IDOf(n ir.ID) string {
	switch f.ir.Kind(n) {
	case ir.Class:
		return f.ClassAt(n).ID()
	case ir.Method:
		return f.MethodAt(n).ID()
	case ir.Field:
		return f.field(n).ID()
	}
	return fact.ExtendID(f.ClassAt(f.ir.Parent(n)).ID(), "."+f.ir.Text(n)+f.repeat(n))
}

// ID returns the field's id in the graph, or "" for a library's.
func (f *Field) ID() string {
	if f == nil || f.IsLibrary() {
		return ""
	}
	if owner := f.Class.ID(); f.id == "" {
		f.id = fact.ExtendID(owner, "."+f.Name+f.file.repeat(f.node))
	}
	return f.id
}

// ID returns the method's id in the graph. A constructor that the source only implies has
// its class's. It is "" for a library's method, and for implied ones other than accessors.
func (m *Method) ID() string {
	if m == nil {
		return ""
	}
	switch owner := m.Class.ID(); {
	case m.id != "":
	case m.implied && m.flags&ir.Constructor != 0:
		m.id = owner
	case owner != "" && (!m.implied || m.accessor):
		spelling, count := m.Spelling(), 1
		for _, other := range m.Class.members().methodsByName[m.Name] {
			if other == m {
				break
			}
			if other.arity == m.arity && other.Spelling() == spelling {
				count++
			}
		}
		m.id = fact.ExtendID(owner, "."+spelling+repeatSuffix(count))
	}
	return m.id
}

// Key returns the key of m's ID.
func (m *Method) Key() lane.Key {
	if id := m.ID(); m.key == 0 {
		m.key = lane.NewKey(id)
	}
	return m.key
}

// Spelling is the name and the parameter types as written, so it depends on no other file.
func (m *Method) Spelling() string {
	var text strings.Builder
	text.WriteString(m.Name + "(")
	for i, n := range m.ParameterNodes() {
		if i > 0 {
			text.WriteByte(',')
		}
		declared := m.file.ir.Child(n, ir.TypeRef)
		text.WriteString(cmp.Or(m.file.ir.Text(declared), "?"))
		text.WriteString(strings.Repeat("[]", int(m.file.ir.Nodes[declared].Op)))
	}
	text.WriteByte(')')
	return text.String()
}
