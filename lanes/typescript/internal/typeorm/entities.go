package typeorm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/decorator"
)

// An entity is what a class says by itself. What its relations add needs the
// entities at their other ends, which may lead back here; see mapping.
type entity struct {
	class ir.Node
	// name is the table's without prefix or schema.
	name, table string
	columns     []column
	relations   []*relation
	// child marks a class that shares the table of its base.
	child bool
	// closure is the table that holds the shape of a closure tree.
	closure string
	unread  bool
}

type column struct {
	// property is dotted inside an embedded class.
	property, name, typ, comment string
	node                         ir.Node
	// role is the decorator that declares it.
	role                                  string
	primary, nullable, hasDefault, hidden bool
	noInsert, noUpdate                    bool
}

type relation struct {
	property, kind string
	node           ir.Node
	target         ir.Node
	// inverse is the property at the other end, where the decorator names it.
	inverse                 string
	eager, cascade, primary bool
	nullable, cascadeRemove bool
	// owner is set on the side that holds the keys or declares the join table.
	owner                   bool
	joinTable               string
	joinColumns, inverseIDs []joinColumn
}

type joinColumn struct{ name, referenced string }

const entityKey = "typeorm entity:"

type classKey struct{ class ir.Node }

// entityOf returns nil for a class that is no entity.
func entityOf(u *script.Unit, class ir.Node) *entity {
	if !class.Get(ir.Decorator).Exists() {
		return nil
	}
	return script.Shared(u, classKey{class}, func(u *script.Unit) *entity { return readEntity(u, class) })
}

func readEntity(u *script.Unit, class ir.Node) *entity {
	if _, ok := decorator.Of(u, class, nil).Find(pkg, "Entity", "ViewEntity", "ChildEntity"); !ok {
		return nil
	}
	e := &entity{class: class}
	r := entityReader{u: u, entity: e, naming: namingFor(u, class)}
	frames, _ := u.Ancestry(u.InstanceOf(u.Eval(class, nil)))
	for _, frame := range frames {
		decorators := decorator.Of(u, frame.Node, frame)
		if d, ok := decorators.Find(pkg, "Entity", "ViewEntity"); ok && e.name == "" {
			e.name, e.child = r.naming.table(frame.Node.Text(), text(d.Named(u, "name"))), frame.Node != class
			e.table = r.naming.prefix + e.name
			if schema := text(u.Member(d.Options(u), "schema")); schema != "" && schema != "public" && schema != "dbo" {
				e.table = schema + "." + e.table
			}
		}
		if d, ok := decorators.Find(pkg, "Tree"); ok {
			r.tree(frame.Node, d)
		}
		if d, ok := decorators.Find(pkg, "TableInheritance"); ok {
			options := u.Member(d.Options(u), "column")
			name := cmp.Or(text(options), text(u.Member(options, "name")), "type")
			r.add(column{property: name, name: name, node: frame.Node, role: "TableInheritance", hasDefault: true})
		}
	}
	r.fields(frames, nil, "")
	if e.unread = r.naming.unread; e.name == "" {
		return nil
	}
	return e
}

type entityReader struct {
	u      *script.Unit
	entity *entity
	naming *naming
}

func (r *entityReader) add(c column) {
	if !slices.ContainsFunc(r.entity.columns, func(other column) bool { return other.property == c.property }) {
		r.entity.columns = append(r.entity.columns, c)
	}
}

const maxEmbedding = 6

func (r *entityReader) fields(frames []*eval.Env, prefixes []string, path string) {
	for _, frame := range frames {
		for _, field := range eval.Fields(frame.Node) {
			decorators := decorator.Of(r.u, field, frame)
			for _, d := range decorators {
				switch {
				case !d.From(pkg) || field.Text() == "":
				case slices.Contains([]string{"ManyToOne", "OneToOne", "OneToMany", "ManyToMany", "TreeParent", "TreeChildren"}, d.Name):
					r.relation(field, d, decorators, path)
				case strings.HasSuffix(d.Name, "Column") && d.Name != "JoinColumn" && d.Name != "VirtualColumn":
					r.column(field, d, prefixes, path)
				}
			}
		}
	}
}

func (r *entityReader) column(field ir.Node, d decorator.Decorator, prefixes []string, path string) {
	u := r.u
	options := d.Options(u)
	option := func(name string) *eval.Value { return u.Member(options, name) }
	if embedded := u.Call(d.Arg(u, 0), eval.With()); embedded.Kind == eval.Class {
		if prefix := option("prefix"); prefix.Absent() {
			prefixes = append(slices.Clip(prefixes), field.Text())
		} else if text(prefix) != "" {
			prefixes = append(slices.Clip(prefixes), text(prefix))
		}
		if frames, _ := u.Ancestry(u.InstanceOf(embedded)); strings.Count(path, ".") < maxEmbedding {
			r.fields(frames, prefixes, path+field.Text()+".")
		}
		return
	}
	c := column{
		property: path + field.Text(), name: r.naming.column(field.Text(), text(option("name")), prefixes), node: field, role: d.Name,
		typ: cmp.Or(text(option("type")), text(d.Arg(u, 0))), comment: text(option("comment")),
		primary: strings.HasPrefix(d.Name, "Primary") || option("primary").Text == "true", hidden: option("select").Text == "false",
		nullable: option("nullable").Text == "true" || d.Name == "DeleteDateColumn",
		noInsert: option("insert").Text == "false", noUpdate: option("update").Text == "false",
	}
	c.hasDefault = !option("default").Absent() || !option("generated").Absent() || d.Name != "Column" && d.Name != "PrimaryColumn"
	if c.typ == "increment" || c.typ == "identity" {
		c.typ = "integer"
	}
	r.add(c)
}

func (r *entityReader) relation(field ir.Node, d decorator.Decorator, all decorator.List, path string) {
	u := r.u
	options := d.Options(u)
	cascade := u.Member(options, "cascade")
	cascades := func(operations ...string) bool {
		return cascade.Text == "true" || slices.ContainsFunc(u.Elements(cascade), func(v *eval.Value) bool { return slices.Contains(operations, text(v)) })
	}
	rel := &relation{
		property: path + field.Text(), kind: d.Name, node: field, target: classOf(u, d.Arg(u, 0)), inverse: inverseOf(d.Arg(u, 1)),
		eager: u.Member(options, "eager").Text == "true", cascade: cascades("insert", "update"), cascadeRemove: cascades("remove", "soft-remove"),
		nullable: u.Member(options, "nullable").Text != "false", primary: u.Member(options, "primary").Text == "true",
	}
	switch d.Name {
	case "TreeParent":
		rel.kind, rel.target = "ManyToOne", r.entity.class
	case "TreeChildren":
		rel.kind, rel.target = "OneToMany", r.entity.class
	}
	rel.owner = rel.kind == "ManyToOne"
	if join, ok := all.Find(pkg, "JoinColumn"); ok && rel.kind != "OneToMany" && rel.kind != "ManyToMany" {
		rel.owner, rel.joinColumns = true, joinColumns(u, join.Arg(u, 0))
	}
	if join, ok := all.Find(pkg, "JoinTable"); ok && rel.kind == "ManyToMany" {
		table := join.Options(u)
		rel.owner, rel.joinTable = true, text(u.Member(table, "name"))
		rel.joinColumns = joinColumns(u, u.Member(table, "joinColumn"), u.Member(table, "joinColumns"))
		rel.inverseIDs = joinColumns(u, u.Member(table, "inverseJoinColumn"), u.Member(table, "inverseJoinColumns"))
	}
	if r.entity.relation(rel.property) == nil {
		r.entity.relations = append(r.entity.relations, rel)
	}
}

func joinColumns(u *script.Unit, values ...*eval.Value) (columns []joinColumn) {
	for _, v := range values {
		options := []*eval.Value{v}
		if v.Kind == eval.List {
			options = u.Elements(v)
		}
		for _, option := range options {
			if option.Kind == eval.Object {
				columns = append(columns, joinColumn{text(u.Member(option, "name")), text(u.Member(option, "referencedColumnName"))})
			}
		}
	}
	return columns
}

// inverseOf reads "user => user.photos" or "photos".
func inverseOf(v *eval.Value) string {
	if v.Kind == eval.Function {
		return v.Node.Get(ir.Body).Text()
	}
	return text(v)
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

func (e *entity) relation(property string) *relation {
	for _, rel := range e.relations {
		if rel.property == property {
			return rel
		}
	}
	return nil
}

// columnsOf returns the column of a property, or all those of an embedded class.
func (e *entity) columnsOf(property string) (columns []column) {
	for _, c := range e.columns {
		if c.property == property || strings.HasPrefix(c.property, property+".") {
			columns = append(columns, c)
		}
	}
	return columns
}

func (e *entity) where(keep func(column) bool) []column {
	return slices.DeleteFunc(slices.Clone(e.columns), func(c column) bool { return !keep(c) })
}

func (e *entity) primary() []column { return e.where(func(c column) bool { return c.primary }) }

func (e *entity) withRole(roles ...string) []column {
	return e.where(func(c column) bool { return slices.Contains(roles, c.role) })
}
