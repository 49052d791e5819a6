package symbols

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/dependency"
	"github.com/cascade-graph/cascade/lanes/java/language/index"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

// Arity returns the number of m's parameters.
func (m *Method) Arity() int { return m.arity }

// membersNamed returns c's members, of which the caller reads only those of one name.
func (c *Class) membersNamed(name string) *members {
	if !c.IsLibrary() {
		c.file.Read(index.Member, name)
	}
	return c.members()
}

// membersUnder returns c's members, of which the caller reads those that a kind of key covers.
func (c *Class) membersUnder(kind lane.Key) *members {
	if !c.IsLibrary() {
		c.w.Read(c.file.key.And(kind))
	}
	return c.members()
}

// A Method is a method or constructor. A constructor has its class's name.
type Method struct {
	Name  string
	Class *Class
	declaration

	arity             int
	variadic, hasBody bool
	// implied marks what Lombok or the language adds. Its parameters are the fields in takes.
	implied, accessor, fluent bool
	property                  *Field
	takes                     []*Field
	finishes                  *builder

	resolved   bool
	variables  []*TypeVar
	parameters []*Type
	result     *Type

	key   lane.Key
	memos dependency.Memos
}

// A Field is a field, an enum constant or a record's component.
type Field struct {
	Name  string
	Class *Class
	declaration

	typ      *Type
	constant *Value
}

// A Parameter belongs to a Method.
type Parameter struct {
	Name        string
	Type        *Type
	Annotations Annotations
	// Optional says that Kotlin lets it be null, or gives it a default.
	Optional bool
}

type members struct {
	methods       []*Method
	constructors  []*Method
	fields        []*Field
	methodsByName map[string][]*Method
	fieldsByName  map[string]*Field
	// written holds the methods and constructors of the source, in its order.
	written []*Method
	// builder is set in the class of a Lombok builder.
	builder *builder
}

var noMembers members

func (c *Class) members() *members {
	if c == nil || c.file == nil {
		return &noMembers
	}
	c.Touch()
	if c.declared != nil {
		return c.declared
	}
	c.declared = &members{methodsByName: map[string][]*Method{}}
	if !c.generated {
		for n := range c.file.ir.Children(c.node) {
			c.declare(n)
		}
	}
	defer c.w.Leave(c.w.Enter(&c.file.header))
	c.addImplied()
	return c.declared
}

func (c *Class) declare(n ir.ID) {
	f := c.file
	switch f.ir.Kind(n) {
	case ir.Field:
		field := &Field{Name: f.ir.Text(n), Class: c, declaration: f.declaration(n)}
		if c.declared.fieldsByName == nil {
			c.declared.fieldsByName = map[string]*Field{}
		}
		c.declared.fields, c.declared.fieldsByName[field.Name] = append(c.declared.fields, field), field
	case ir.Method:
		m := &Method{Name: f.ir.Text(n), Class: c, declaration: f.declaration(n)}
		for parameter := range f.ir.Each(n, ir.Var) {
			m.arity, m.variadic = m.arity+1, f.ir.Nodes[parameter].Op == ir.Variadic
		}
		m.hasBody = !f.isStub() && f.ir.Child(n, ir.Block) != 0
		c.declared.written = append(c.declared.written, m)
		c.declared.add(m)
	}
}

// at returns the method or constructor declared at n, or nil.
func (ms *members) at(n ir.ID) *Method {
	if i, found := slices.BinarySearchFunc(ms.written, n,
		func(m *Method, n ir.ID) int { return int(m.node - n) }); found {
		return ms.written[i]
	}
	return nil
}

func (ms *members) add(m *Method) {
	if m.flags&ir.Constructor != 0 {
		ms.constructors = append(ms.constructors, m)
	} else {
		ms.methods = append(ms.methods, m)
	}
	ms.methodsByName[m.Name] = append(ms.methodsByName[m.Name], m)
}

// MethodAt returns the method declared at n.
func (f *File) MethodAt(n ir.ID) *Method { return f.ClassAt(f.ir.Parent(n)).members().at(n) }

func (f *File) field(n ir.ID) *Field {
	fields := f.ClassAt(f.ir.Parent(n)).members().fields
	at, _ := slices.BinarySearchFunc(fields, n, func(field *Field, n ir.ID) int { return int(field.node - n) })
	return fields[at]
}

// Methods returns the methods that c itself declares, then those that it implies.
func (c *Class) Methods() []*Method { return c.membersUnder(index.Members).methods }

// AnnotatedMethods returns the Methods that carry an annotation. Unlike Methods, it leaves its
// caller untouched by the edits that add or change any other.
func (c *Class) AnnotatedMethods() (found []*Method) {
	for _, m := range c.membersUnder(index.Annotated).methods {
		if !m.implied && m.file.ir.Child(m.node, ir.Annotation) != 0 {
			found = append(found, m)
		}
	}
	return found
}

// OwnMethodsNamed returns the methods of that name that c itself declares or implies.
func (c *Class) OwnMethodsNamed(name string) []*Method {
	return c.membersNamed(name).methodsByName[name]
}

// OwnField returns the field of that name that c itself declares, or nil.
func (c *Class) OwnField(name string) *Field { return c.membersNamed(name).fieldsByName[name] }

// Constructors returns c's constructors, written or implied.
func (c *Class) Constructors() []*Method {
	if c == nil {
		return nil
	}
	return c.membersNamed(c.Name).constructors
}

// Fields returns the fields that c itself declares.
func (c *Class) Fields() []*Field { return c.membersUnder(index.Fields).fields }

// Field returns the nearest field of that name in c or its supertypes, private or not.
func (c *Class) Field(name string) *Field {
	for _, t := range c.Ancestors() {
		if f := t.Class.OwnField(name); f != nil {
			return f
		}
	}
	return nil
}

// namedMethods has a record of its own, so that a class's users depend only on the names that they ask for.
type namedMethods struct {
	dependency.Record
	methods []*Method
}

// ParameterNodes returns the Vars of m's parameters; for an implied method, the fields that they fill.
func (m *Method) ParameterNodes() []ir.ID {
	if !m.implied {
		return slices.Collect(m.file.ir.Each(m.node, ir.Var))
	}
	nodes := make([]ir.ID, len(m.takes))
	for i, f := range m.takes {
		nodes[i] = f.node
	}
	return nodes
}

func (m *Method) resolve() *Method {
	m.Touch()
	if m.resolved {
		return m
	}
	m.resolved = true
	f := m.file
	for _, n := range m.ParameterNodes() {
		m.parameters = append(m.parameters, f.Resolve(f.ir.Child(n, ir.TypeRef)))
	}
	switch {
	case !m.implied:
		m.variables, m.result = f.typeVarsOf(m.node), f.Resolve(f.ir.Child(m.node, ir.TypeRef))
	case m.result == nil && !f.ir.Kotlin:
		m.result = m.property.Type()
	}
	return m
}

// Memos is where dependency.Memo keeps the results for a key that embeds m.
func (m *Method) Memos() *dependency.Memos {
	if m == nil {
		return nil
	}
	return &m.memos
}

// TypeVariables returns m's own type parameters.
func (m *Method) TypeVariables() []*TypeVar { return m.resolve().variables }

// ParameterTypes returns the declared types of m's parameters. The list is shared, and must not be changed.
func (m *Method) ParameterTypes() []*Type { return m.resolve().parameters }

// IsVariadic reports whether m's last parameter takes any number of arguments.
func (m *Method) IsVariadic() bool { return m.variadic }

// Result returns the declared return type; nil for a constructor.
func (m *Method) Result() *Type {
	if m == nil {
		return nil
	}
	if m.resolve().result == nil && m.file.ir.Kotlin {
		return m.inferredResult()
	}
	return m.result
}

// Parameters returns the declared parameters. A variadic one has an array type.
func (m *Method) Parameters() []Parameter {
	if m == nil {
		return nil
	}
	parameters := make([]Parameter, m.arity)
	for i, t := range m.resolve().parameters {
		parameters[i].Type = t
	}
	for i, n := range m.ParameterNodes() {
		parameters[i].Name, parameters[i].Annotations = m.file.ir.Text(n), m.file.AnnotationsAt(n)
		parameters[i].Optional = m.file.ir.Kotlin && (m.file.ir.Value(n) != 0 || isNullable(m.file.ir, n))
	}
	return parameters
}

// Annotations returns those written on the method itself.
func (m *Method) Annotations() Annotations {
	if m == nil || m.implied {
		return nil
	}
	return m.written()
}

// HasBody reports whether the project's source holds code for m.
func (m *Method) HasBody() bool {
	if m == nil || m.implied {
		return false
	}
	m.Touch()
	return m.hasBody
}

// IsImplied reports whether Lombok or the language supplies m.
func (m *Method) IsImplied() bool { return m != nil && m.implied }

// Property returns the field that an implied getter, setter or builder method stands for.
func (m *Method) Property() *Field {
	if m == nil {
		return nil
	}
	return m.property
}

// Type returns the field's declared type.
func (f *Field) Type() *Type {
	if f == nil {
		return nil
	}
	f.Touch()
	if f.typ == nil {
		f.typ = f.file.Resolve(f.file.ir.Child(f.node, ir.TypeRef))
	}
	if f.typ == nil && f.file.ir.Kotlin {
		return f.inferredType()
	}
	return f.typ
}

// Annotations returns those written on the field.
func (f *Field) Annotations() Annotations {
	if f == nil {
		return nil
	}
	return f.written()
}

// TakesNothing reports whether m can be called without arguments.
func (m *Method) TakesNothing() bool { return m.arity == 0 || m.HasDefaultsFrom(0) }

// HasInitializers reports whether creating an instance runs a block of c's, or a call that gives a field its value.
func (c *Class) HasInitializers() bool {
	c.membersNamed("<init>")
	c.membersUnder(index.Fields)
	tree := c.file.ir
	for n := range tree.Children(c.node) {
		kind := tree.Kind(n)
		if (kind == ir.Initializer || kind == ir.Field && tree.Kind(tree.Value(n)) == ir.Call) &&
			tree.Decl(n).Flags&ir.Static == 0 {
			return true
		}
	}
	return false
}

// HoldsCode reports whether the field's initializer has a lambda, a method reference or an
// anonymous class, which whoever uses the field may run.
func (f *Field) HoldsCode() bool {
	if f.IsLibrary() || f.Has(ir.EnumConstant) {
		return false
	}
	for _, node := range f.file.ir.Nodes[f.node:f.file.ir.Nodes[f.node].End] {
		if node.Kind == ir.Lambda || node.Kind == ir.MethodRef || node.Kind == ir.Class {
			return true
		}
	}
	return false
}

// ParameterAt returns the declared type of what argument i is passed as.
func (m *Method) ParameterAt(i int, spread bool) *Type {
	parameters := m.ParameterTypes()
	switch last := len(parameters) - 1; {
	case spread && i >= last:
		return parameters[last].Element()
	case i > last:
		return nil
	}
	return parameters[i]
}
