package mapping

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/bean"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// Spring Data JDBC and R2DBC map aggregates: a root with the objects that it alone holds, which are loaded and saved
// with it. A root needs no annotation, so a class is only known to be one where a repository or template is
// used for it.

const (
	relational  = "org.springframework.data.relational.core.mapping."
	dataMapping = "org.springframework.data.annotation."
)

var otherStores = []string{
	"org.springframework.data.mongodb.", "org.springframework.data.elasticsearch.", "org.springframework.data.redis.",
	"org.springframework.data.cassandra.", "org.springframework.data.neo4j.", "org.springframework.data.couchbase.",
	"org.springframework.data.keyvalue.", "org.springframework.data.ldap.",
}

type aggregateKey struct{ *model.Class }

// Aggregate returns the entity of a class that Spring Data JDBC or R2DBC would take as a root, or nil.
func (m Model) Aggregate(class *model.Class) *orm.Entity {
	if class.IsLibrary() || class.File().Test || class.Has(ir.Interface|ir.Enum) {
		return nil
	}
	return model.Memo(m.w, aggregateKey{class}, func() *orm.Entity {
		module := class.File().Module
		inOtherStore := slices.ContainsFunc(class.Annotations(), func(a *model.Annotation) bool {
			return slices.ContainsFunc(otherStores, a.Class.IsUnder)
		})
		inUse := module.HasLibrary("data-jdbc") || module.HasLibrary("data-r2dbc") || module.HasLibrary("data-relational")
		if meta.OnClass(class, relational+"Table") == nil && (!inUse || inOtherStore || IsMapped(class)) {
			return nil
		}
		b := aggregateBuilder{flat: module.HasLibrary("r2dbc") && !module.HasLibrary("data-jdbc")}
		b.namer = namerFor(class.File())
		root := b.entity(class, nil)
		if b.guessed {
			entityOf(root).guessed = true
			entityOf(root).report("its names come from the project's NamingStrategy, whose code is not run")
		}
		return root
	})
}

// NamesTable reports whether a class has Spring Data's own @Table.
func NamesTable(class *model.Class) bool {
	return class.IsConcrete() && class.Annotations().Get(relational+"Table") != nil
}

// IsGuessed reports whether an entity's names may well not be the database's.
func IsGuessed(e *orm.Entity) bool { return entityOf(e).guessed }

// IsAggregate reports whether an entity is Spring Data JDBC's or R2DBC's, and not JPA's.
func IsAggregate(e *orm.Entity) bool { return entityOf(e).aggregate }

type aggregateBuilder struct {
	*namer
	// flat is set for R2DBC, which maps no relations.
	flat bool
	// open holds the classes being read, since one that holds itself would never end.
	open []*model.Class
}

// A holder is the nearest object with an identifier above a part of an aggregate.
type holder struct {
	row orm.Row
	// reference is the column by which the parts below refer to it.
	reference string
	// owner is the table of the object that has the member, which may lie below the holder. keys are the positions
	// and keys on the way to it, which its parts repeat.
	owner string
	keys  []string
}

func snake(name string) string { return orm.SnakeCase(name, orm.Words) }

func (b *aggregateBuilder) entity(class *model.Class, above *holder) *orm.Entity {
	b.open = append(b.open, class)
	defer func() { b.open = b.open[:len(b.open)-1] }()
	declared := meta.OnClass(class, relational+"Table")
	name := cmp.Or(declared.Text("value", "name"), b.name("getTableName", class.Name, snake(class.Name)))
	table := name
	if schema := cmp.Or(declared.Text("schema"), b.name("getSchema", "", "")); schema != "" {
		table = schema + "." + name
	}
	values, parts := b.members(class, "")
	e := orm.NewEntity(class.Name, table, values)
	e.Source, e.Open = &entity{Entity: e, class: class, aggregate: true}, bean.LibraryParent(class) != nil
	if len(e.Primary.Key) > 0 || above == nil {
		above = &holder{row: e.Primary, reference: name}
	}
	above.owner = name
	for _, part := range parts {
		e.Attributes = append(e.Attributes, b.relation(part, above))
	}
	return e
}

// members returns the attributes in a class's own row, and the members that have tables of their own.
func (b *aggregateBuilder) members(class *model.Class, prefix string) (values []*orm.Attribute, parts []member) {
	for _, t := range slices.Backward(class.Ancestors()) {
		for _, f := range t.Class.Fields() {
			on := slices.Concat(f.Annotations(), bean.Getter(t.Class, f.Name).Annotations())
			if f.IsLibrary() || f.Has(ir.Static|ir.Transient) || on.Get(dataMapping+"Transient") != nil {
				continue
			}
			m := member{name: f.Name, typ: class.Type().Member(t.Class, f.Type()), annotations: on, field: f,
				declaring: t.Class}
			target := heldBy(m.typ)
			embedded := embedding(on)
			switch {
			case slices.Contains(b.open, target):
			case embedded != nil && target != nil:
				b.open = append(b.open, target)
				inner, innerParts := b.members(target, prefix+embedded.Text("prefix"))
				b.open = b.open[:len(b.open)-1]
				values = append(values, &orm.Attribute{Name: m.name, Kind: orm.Embedded, Parts: inner,
					Source: &source{member: m}})
				parts = append(parts, innerParts...)
			case target == nil || isConverted(target) || isConverted(m.typ.Erasure()):
				values = append(values, b.value(m, prefix))
			case !b.flat:
				parts = append(parts, m)
			}
		}
	}
	return values, parts
}

// embedding returns @Embedded or one of the short forms that are nested in it, or nil.
func embedding(on model.Annotations) *model.Annotation {
	for _, a := range on {
		if a.Class != nil && slices.Contains(strings.Split(a.Class.Qualified, "."), "Embedded") {
			return a
		}
	}
	return nil
}

// heldBy returns the project's class that a member is, or is a collection or a map of. It is nil for a simple value.
func heldBy(t *model.Type) *model.Class {
	if entries := t.As("java.util.Map"); entries != nil {
		t = entries.Arg(1)
	} else if t.Element() != nil {
		t = t.Element()
	}
	if class := t.Erasure(); !t.IsVariable() && !class.IsLibrary() && !class.Has(ir.Enum) {
		return class
	}
	return nil
}

// isConverted reports whether the project has a converter that writes the class as one value.
func isConverted(class *model.Class) bool {
	const converter = "org.springframework.core.convert.converter.Converter"
	return !class.IsLibrary() && slices.ContainsFunc(meta.Subtypes(class.File().World(), converter),
		func(c *model.Class) bool {
			converts := c.Type().As(converter)
			return converts.Arg(0).Erasure() == class && converts.Arg(1).Erasure().IsLibrary()
		})
}

func (b *aggregateBuilder) value(m member, prefix string) *orm.Attribute {
	on := m.annotations
	has := func(name string) bool { return on.Get(name) != nil }
	column := cmp.Or(on.Get(relational+"Column").Text("value"), b.name("getColumnName", m.name, snake(m.name)))
	return &orm.Attribute{
		Name: m.name, Source: &source{member: m}, Column: fact.Column{Name: prefix + column},
		Traits: (orm.Key | orm.MayDefault).If(has(dataMapping+"Id")) | orm.Version.If(has(dataMapping+"Version")) |
			(orm.NoInsert | orm.NoUpdate).If(has(dataMapping+"ReadOnlyProperty")) |
			orm.NoUpdate.If(has(relational+"InsertOnlyProperty")) |
			orm.SetOnUpdate.If(has(dataMapping+"LastModifiedDate") || has(dataMapping+"LastModifiedBy")),
	}
}

// relation maps a part, whose rows refer back to their holder and, in a list or a map, have their position or key.
func (b *aggregateBuilder) relation(m member, above *holder) *orm.Attribute {
	mapped := m.annotations.Get(relational + "MappedCollection")
	reference := cmp.Or(mapped.Text("idColumn"), m.annotations.Get(relational+"Column").Text("value"),
		b.name("getReverseColumnName", "", above.reference))
	keys := slices.Clip(above.keys)
	if m.typ.Is("java.util.List", "java.util.Map") {
		keys = append(keys, cmp.Or(mapped.Text("keyColumn"), b.name("getKeyColumn", m.name, above.owner+"_key")))
	}
	target := b.entity(heldBy(m.typ), &holder{row: above.row, reference: reference, keys: keys})
	a := &orm.Attribute{
		Name: m.name, Kind: orm.ToOne, Table: target.Primary.Table, Target: target, Source: &source{member: m},
		Link:   orm.Link{Near: []string{reference}, Owner: above.row, Extra: keys},
		Traits: (orm.NoInsert | orm.NoUpdate).If(m.annotations.Get(dataMapping+"ReadOnlyProperty") != nil),
	}
	if m.typ.Erasure() != heldBy(m.typ) {
		a.Kind = orm.ToMany
	}
	return a
}

// Parts returns an aggregate's root and every entity below it.
func Parts(root *orm.Entity) []*orm.Entity {
	all := []*orm.Entity{root}
	for i := 0; i < len(all); i++ {
		for _, a := range all[i].Attributes {
			if a.Target != nil {
				all = append(all, a.Target)
			}
		}
	}
	return all
}
