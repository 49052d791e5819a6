package typeorm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/decorator"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A relation is what the decorators of one side say.
type relation struct {
	relationKey
	target ir.Node
	// inverse is the property at the other end, where the decorator names it.
	inverse string
	// owner is set on the side that holds the keys or declares the join table.
	owner     bool
	joinTable string
	// orphans says what becomes of a row that the list at the other end drops.
	orphans string
	// far refers to the target, and near from a join table to the owner.
	near, far []joinColumn
}

type relationKey struct {
	class ir.Node
	// property is dotted inside an embedded class.
	property string
}

type joinColumn struct{ name, referenced string }

var relationDecorators = []string{"ManyToOne", "OneToOne", "OneToMany", "ManyToMany", "TreeParent", "TreeChildren"}

var cascades = map[string]orm.Cascade{
	"true":   orm.Persist | orm.Merge | orm.Remove,
	"insert": orm.Persist, "update": orm.Merge, "remove": orm.Remove, "soft-remove": orm.Remove,
}

func (r *entityReader) relation(field ir.Node, d decorator.Decorator, all decorator.List, path string) *orm.Attribute {
	u, options := r.u, d.Options(r.u)
	option := func(name string) string { return u.Member(options, name).Text }
	action := func(name, fallback string) fact.Action {
		return ormcall.Action(cmp.Or(text(u.Member(options, name)), fallback))
	}
	rel := &relation{
		relationKey: relationKey{r.source.class, path + field.Text()}, target: classOf(u, d.Arg(u, 0)),
		inverse: propertyOf(d.Arg(u, 1)), owner: d.Name == "ManyToOne" || d.Name == "TreeParent",
		orphans: option("orphanedRowAction"),
	}
	a := &orm.Attribute{
		Name: field.Text(), Kind: orm.ToOne, Source: &fieldSource{node: field, relation: rel},
		Cascade: cascades[option("cascade")],
		Traits:  orm.Deferred | orm.Lazy.If(option("eager") != "true") | orm.Key.If(option("primary") == "true"),
		Column: fact.Column{
			NotNull:  option("nullable") == "false" && !r.isChildField(field),
			OnDelete: action("onDelete", ""), OnUpdate: action("onUpdate", ""),
		},
	}
	for _, operation := range u.Elements(u.Member(options, "cascade")) {
		a.Cascade |= cascades[text(operation)]
	}
	if strings.HasPrefix(d.Name, "Tree") {
		rel.target = r.source.class
	}
	if strings.HasSuffix(d.Name, "Many") || d.Name == "TreeChildren" {
		a.Kind = orm.ToMany
	}
	if join, ok := all.Find(pkg, "JoinColumn"); ok && a.Kind == orm.ToOne {
		rel.owner, rel.far = true, joinColumns(u, join.Arg(u, 0))
	}
	if join, ok := all.Find(pkg, "JoinTable"); ok && d.Name == "ManyToMany" {
		table := join.Options(u)
		rel.owner, rel.joinTable = true, text(u.Member(table, "name"))
		rel.near = joinColumns(u, u.Member(table, "joinColumn"), u.Member(table, "joinColumns"))
		rel.far = joinColumns(u, u.Member(table, "inverseJoinColumn"), u.Member(table, "inverseJoinColumns"))
		a.Column = fact.Column{
			NotNull: true, Primary: true,
			OnDelete: action("onDelete", "CASCADE"), OnUpdate: action("onUpdate", "CASCADE"),
		}
	}
	return a
}

func joinColumns(u *script.Unit, values ...*eval.Value) (columns []joinColumn) {
	for _, v := range values {
		options := []*eval.Value{v}
		if v.Kind == eval.List {
			options = u.Elements(v)
		}
		for _, option := range options {
			if option.Kind == eval.Object {
				name, referenced := u.Member(option, "name"), u.Member(option, "referencedColumnName")
				columns = append(columns, joinColumn{text(name), text(referenced)})
			}
		}
	}
	return columns
}

// propertyOf reads "user => user.photos" or "photos".
func propertyOf(v *eval.Value) string {
	if v.Kind == eval.Function {
		return v.Node.Get(ir.Body).Text()
	}
	return text(v)
}

// resolver completes relations. One whose other end is no entity of the project gets no target and no columns.
func resolver(u *script.Unit) orm.Resolver {
	return func(deferred *orm.Attribute) *orm.Attribute {
		key := fieldOf(deferred).relation.relationKey
		return script.Shared(u, key, func(u *script.Unit) *orm.Attribute { return resolve(u, key) })
	}
}

func resolve(u *script.Unit, key relationKey) *orm.Attribute {
	from := entityOf(u, key.class)
	relations := from.With(orm.Deferred)
	at := slices.IndexFunc(relations, func(a *orm.Attribute) bool { return fieldOf(a).relation.relationKey == key })
	a := *relations[at]
	rel := fieldOf(&a).relation
	a.Target, a.Traits = entityOf(u, rel.target), a.Traits&^orm.Deferred
	switch {
	case a.Target == nil:
	case rel.owner:
		a.Table, a.Link = ownedLink(namingFor(u, key.class), from, &a, a.Target)
	default:
		for _, other := range a.Target.With(orm.Deferred) {
			back := fieldOf(other).relation
			if back.owner && (back.property == rel.inverse || rel.inverse == "" && back.target == key.class) {
				table, link := ownedLink(namingFor(u, back.class), a.Target, other, from)
				a.Table, a.Link = table, link.Reversed()
				break
			}
		}
	}
	return &a
}

func ownedLink(n *naming, from *orm.Entity, a *orm.Attribute, to *orm.Entity) (table string, link orm.Link) {
	rel := fieldOf(a).relation
	if a.Kind == orm.ToOne {
		name := func(key *orm.Attribute) string { return n.joinColumn(rel.property, key.Name) }
		link.Far, link.Target = keysTo(to, rel.far, name)
		return from.Primary.Table, link
	}
	own, other := sourceOf(from), sourceOf(to)
	link.Near, link.Owner = keysTo(from, rel.near, n.joinTableColumns(own.name))
	link.Far, link.Target = keysTo(to, rel.far, n.joinTableColumns(other.name))
	for i, name := range link.Near {
		if j := slices.Index(link.Far, name); j >= 0 {
			link.Near[i], link.Far[j] = name+"_1", name+"_2"
		}
	}
	table = cmp.Or(rel.joinTable, n.joinTable(own.name, other.name, rel.property))
	return own.schema + n.prefix + n.shortened(table), link
}

// keysTo returns the columns that refer to an entity, and what they refer to:
// those given, or else one for each primary column.
func keysTo(to *orm.Entity, given []joinColumn, name func(*orm.Attribute) string) (columns []string, row orm.Row) {
	referenced := to.With(orm.Key)
	if len(given) > 0 && given[0].referenced != "" {
		referenced = nil
		for _, c := range given {
			referenced = append(referenced, orm.Path{Entity: to}.Child(c.referenced).Attributes...)
		}
	}
	row.Table = to.Primary.Table
	for _, key := range referenced {
		if key.Column.Name == "" || slices.Contains(row.Key, key.Column.Name) {
			continue
		}
		column := name(key)
		if len(columns) < len(given) {
			column = cmp.Or(given[len(columns)].name, column)
		}
		columns, row.Key = append(columns, column), append(row.Key, key.Column.Name)
	}
	return columns, row
}
