package typeorm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/modules"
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
	attributes = r.fields(attributes, frames, nil, "")
	for _, a := range attributes {
		a.Traits |= orm.DefaultOrder.If(order.Kind == eval.Object && !u.Member(order, a.Name).Absent())
	}
	e := orm.NewEntity(class.Text(), r.table, attributes)
	e.Source, e.Discriminator, e.SoftDelete = r.source, r.discriminator, r.softDelete
	r.source.hasUnreadBase, r.source.hasGuessedNames = library != nil && !library.From(pkg), r.naming.unread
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

// fields adds the attributes of a class and its bases. Path and prefixes are those of an embedded class.
func (r *entityReader) fields(attributes []*orm.Attribute, frames []*eval.Env, prefixes []string, path string) []*orm.Attribute {
	var relations []*orm.Attribute
	var withKeys []string
	for _, frame := range frames {
		for _, field := range eval.Fields(frame.Node) {
			decorators := decorator.Of(r.u, field, frame)
			if d, ok := decorators.Find(pkg, "RelationId"); ok {
				withKeys = append(withKeys, propertyOf(d.Arg(r.u, 0)))
			}
			isNamed := func(a *orm.Attribute) bool { return a.Name == field.Text() }
			if field.Text() == "" || slices.ContainsFunc(attributes, isNamed) || slices.ContainsFunc(relations, isNamed) {
				continue
			}
			if d, ok := decorators.Find(pkg, relationDecorators...); ok {
				relations = append(relations, r.relation(field, d, decorators, path))
			} else if at := slices.IndexFunc(decorators, isColumn); at >= 0 {
				attributes = append(attributes, r.column(field, decorators[at], prefixes, path))
			} else {
				r.unmapped(field, frame)
			}
		}
	}
	for _, a := range relations {
		a.Traits |= orm.LoadsKeys.If(slices.Contains(withKeys, a.Name))
	}
	// A column that is declared for a foreign key describes it better than its relation does, so it comes first.
	return append(attributes, relations...)
}

func isColumn(d decorator.Decorator) bool {
	return d.From(pkg) && strings.HasSuffix(d.Name, "Column") && d.Name != "JoinColumn"
}

func (r *entityReader) unmapped(field ir.Node, frame *eval.Env) {
	r.source.transient = append(r.source.transient, field.Text())
	for written := range field.All(ir.Decorator) {
		v := r.u.Eval(written, frame)
		// Another library's decorator maps nothing, unless that library is built on TypeORM.
		isUnrelated := r.u.PackageOf(field.File.Path).Has(modules.PackageName(v.Package)) && !strings.Contains(v.Package, pkg)
		if !v.From(pkg) && !isUnrelated {
			r.source.obscure = append(r.source.obscure, field.Text())
		}
	}
}

var columnTraits = map[string]orm.Traits{
	"PrimaryColumn": orm.Key, "PrimaryGeneratedColumn": orm.Key, "ObjectIdColumn": orm.Key,
	"CreateDateColumn": orm.SetOnInsert | orm.NoUpdate, "UpdateDateColumn": orm.SetOnUpdate, "VersionColumn": orm.SetOnUpdate,
}

func (r *entityReader) column(field ir.Node, d decorator.Decorator, prefixes []string, path string) *orm.Attribute {
	u, options := r.u, d.Options(r.u)
	is := func(option, literal string) bool { return u.Member(options, option).Text == literal }
	has := func(option string) bool { return !u.Member(options, option).Absent() }
	source := &fieldSource{node: field, generated: d.Name == "PrimaryGeneratedColumn" || has("generated")}
	a := &orm.Attribute{Name: field.Text(), Source: source}
	if class := u.Call(d.Arg(u, 0), eval.With()); class.Kind == eval.Class {
		r.embed(a, class, u.Member(options, "prefix"), prefixes, path)
		return a
	}
	isComputed := has("asExpression") || d.Name == "VirtualColumn"
	a.Traits = columnTraits[d.Name] | orm.Key.If(is("primary", "true")) | orm.NoSelect.If(is("select", "false")) |
		orm.NoInsert.If(is("insert", "false") || isComputed) | orm.NoUpdate.If(is("update", "false") || isComputed)
	if d.Name == "VirtualColumn" {
		r.virtual(a, u.Member(options, "query"))
		return a
	}
	a.Column = fact.Column{
		Name: r.naming.column(a.Name, text(u.Member(options, "name")), prefixes), Primary: a.Is(orm.Key),
		Type: cmp.Or(text(u.Member(options, "type")), text(d.Arg(u, 0))), Comment: text(u.Member(options, "comment")),
		NotNull:    !is("nullable", "true") && d.Name != "DeleteDateColumn" && !r.isChildField(field),
		HasDefault: has("default") || source.generated || isComputed || d.Name != "Column" && d.Name != "PrimaryColumn",
	}
	switch {
	case a.Column.Type == "increment" || a.Column.Type == "identity":
		a.Column.Type = "integer"
	case a.Column.Type == "uuid" && source.generated: // where the database makes none, TypeORM does
		a.Traits |= orm.SetOnInsert
	case d.Name == "DeleteDateColumn":
		r.softDelete = a.Column.Name
	}
	return a
}

// isChildField reports whether other classes of the table lack the field, so that its column takes null.
func (r *entityReader) isChildField(field ir.Node) bool {
	return r.isChild && r.source.class.Contains(field)
}

func (r *entityReader) embed(a *orm.Attribute, class, prefix *eval.Value, prefixes []string, path string) {
	if prefix.Absent() {
		prefixes = append(slices.Clip(prefixes), a.Name)
	} else if text(prefix) != "" {
		prefixes = append(slices.Clip(prefixes), text(prefix))
	}
	a.Kind = orm.Embedded
	if !slices.Contains(r.embedding, class.Node) {
		frames, _ := r.u.Ancestry(r.u.InstanceOf(class))
		r.embedding = append(r.embedding, class.Node)
		a.Parts = r.fields(nil, frames, prefixes, path+a.Name+".")
		r.embedding = r.embedding[:len(r.embedding)-1]
	}
}

// virtual reads the subquery that computes an attribute. Its function is given the alias of the entity's table.
func (r *entityReader) virtual(a *orm.Attribute, query *eval.Value) {
	const alias = "virtual_owner"
	sql := r.u.Call(query, eval.With(eval.Text(alias))).Alternatives()[0].Spelled(fieldOf(a).node).Text
	// The attribute has no column, so its Table is only ever the FROM clause around its formula.
	a.Formula, a.Table = "("+sql+")", r.naming.quote(r.table)+" "+alias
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
