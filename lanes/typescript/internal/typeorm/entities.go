package typeorm

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/decorator"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// An entitySource is what an entity's class says beyond the mapping itself.
type entitySource struct {
	class ir.Node
	// name is the table's without prefix or schema.
	name, schema string
	// tree holds what a tree's shape is kept in.
	tree []*orm.Attribute
	// transient lists the fields that are not stored, and obscure those whose decorators could not be followed.
	transient, obscure []string
	// hasUnreadBase is set when a base class could not be read, and hasGuessedNames when the naming strategy could not.
	hasUnreadBase, hasGuessedNames bool
}

// A fieldSource is where an attribute is declared.
type fieldSource struct {
	node ir.Node
	// generated marks a key that the code need not supply.
	generated bool
	// relation is nil for a column.
	relation *relation
}

func sourceOf(e *orm.Entity) *entitySource { s, _ := e.Source.(*entitySource); return s }

func fieldOf(a *orm.Attribute) *fieldSource { s, _ := a.Source.(*fieldSource); return s }

const (
	entityKey = "typeorm entity:"
	childKey  = "typeorm child of:"
)

var entityDecorators = []string{"Entity", "ViewEntity", "ChildEntity"}

type classKey struct{ class ir.Node }

// entityOf returns nil for a class that is no entity.
func entityOf(u *script.Unit, class ir.Node) *orm.Entity {
	if !class.Get(ir.Decorator).Exists() {
		return nil
	}
	return script.Shared(u, classKey{class}, func(u *script.Unit) *orm.Entity { return readEntity(u, class) })
}

type entityReader struct {
	u      *script.Unit
	naming *naming
	source *entitySource
	table  string
	// isChild marks a class that shares the table of its base.
	isChild                                 bool
	discriminator, softDelete, closureTable string
	// embedding lists the classes whose fields are being read.
	embedding []ir.Node
}

func readEntity(u *script.Unit, class ir.Node) *orm.Entity {
	if _, ok := decorator.Of(u, class, nil).Find(pkg, entityDecorators...); !ok {
		return nil
	}
	r := entityReader{u: u, naming: namingFor(u, class), source: &entitySource{class: class}}
	frames, library := u.Ancestry(u.InstanceOf(u.Eval(class, nil)))
	var attributes []*orm.Attribute
	order := eval.Undefined
	for _, frame := range frames {
		if d, ok := decorator.Of(u, frame.Node, frame).Find(pkg, "Entity", "ViewEntity"); ok && r.table == "" {
			r.nameTable(frame.Node, d)
			order = u.Member(d.Options(u), "orderBy")
		}
	}
	if r.table == "" {
		return nil
	}
	for _, frame := range frames {
		attributes = append(attributes, r.classColumns(frame)...)
	}
	attributes = append(attributes, r.fields(frames, nil, "")...)
	for _, a := range attributes {
		a.Traits |= orm.DefaultOrder.If(order.Kind == eval.Object && !u.Member(order, a.Name).Absent())
	}
	e := orm.NewEntity(class.Text(), r.table, attributes)
	e.Source, e.Discriminator, e.SoftDelete = r.source, r.discriminator, r.softDelete
	r.source.hasUnreadBase, r.source.hasGuessedNames = library != nil && !library.From(pkg), r.naming.unread
	keepColumnInputs(e)
	r.addFamily(e)
	if r.closureTable != "" {
		r.addClosure(e)
	}
	return e
}

func (r *entityReader) nameTable(class ir.Node, d decorator.Decorator) {
	s := r.source
	s.name, r.isChild = r.naming.table(class.Text(), text(d.Named(r.u, "name"))), class != s.class
	if schema := text(r.u.Member(d.Options(r.u), "schema")); schema != "" && schema != "public" && schema != "dbo" {
		s.schema = schema + "."
	}
	r.table = s.schema + r.naming.prefix + s.name
}

// addFamily adds the subclasses that share the entity's table. Each has its own copy of what it
// inherits, and only a name for its parent, so that reading a class never needs its own result.
func (r *entityReader) addFamily(e *orm.Entity) {
	if r.isChild {
		e.Parent = &orm.Entity{Name: r.source.name}
	}
	if r.discriminator == "" {
		return
	}
	for _, class := range r.u.Lookup(childKey + r.source.class.Symbol()) {
		if child := entityOf(r.u, class); child != nil {
			e.Children = append(e.Children, child)
		}
	}
}

// classColumns returns the attributes that a class's own decorators add, which no field declares.
func (r *entityReader) classColumns(frame *eval.Env) (attributes []*orm.Attribute) {
	decorators := decorator.Of(r.u, frame.Node, frame)
	if d, ok := decorators.Find(pkg, "Tree"); ok {
		attributes = r.tree(frame.Node, d)
	}
	if d, ok := decorators.Find(pkg, "TableInheritance"); ok {
		options := r.u.Member(d.Options(r.u), "column")
		r.discriminator = cmp.Or(text(options), text(r.u.Member(options, "name")), "type")
		attributes = append(attributes, automaticColumn(frame.Node, r.discriminator, orm.SetOnInsert|orm.NoUpdate))
	}
	return attributes
}

func automaticColumn(class ir.Node, name string, traits orm.Traits) *orm.Attribute {
	column := fact.Column{Name: name, NotNull: true, HasDefault: true}
	return &orm.Attribute{Name: name, Column: column, Traits: traits, Source: &fieldSource{node: class}}
}

// doubtOf says why a class may map a name that none of its attributes has.
func doubtOf(e *orm.Entity, name string) string {
	switch s := sourceOf(e); {
	case slices.Contains(s.obscure, name):
		return "a decorator of that field could not be followed"
	case s.hasUnreadBase:
		return "a base class of the entity could not be read"
	}
	return ""
}

// classOf returns the class that a value names: itself, "() => User", an instance, or a name.
func classOf(u *script.Unit, v *eval.Value) ir.Node {
	if v.Kind == eval.Function {
		v = u.Call(v, eval.With())
	}
	if name, ok := v.Constant(); ok {
		return append(slices.Clip(u.Lookup(entityKey+name)), ir.Node{})[0]
	}
	if v.Kind == eval.Object && v.Declared != nil {
		v = v.Declared
	}
	if v.Kind == eval.Class || v.Kind == eval.Instance {
		return v.Node
	}
	return ir.Node{}
}
