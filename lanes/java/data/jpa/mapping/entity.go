package mapping

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A builder maps one inheritance hierarchy. Of the entities that its relations lead to, it reads
// only the tables and keys, into copies that it then drops.
type builder struct {
	byClass map[*model.Class]*entity
	// inverses wait until the hierarchy is complete.
	inverses []*orm.Attribute
}

// An entity is an orm.Entity with what building it needs.
type entity struct {
	*orm.Entity
	class   *model.Class
	parent  *entity
	naming  naming
	members []member
	// table is the table that the entity's own attributes go to by default.
	table string
	// inheritance is the hierarchy's InheritanceType.
	inheritance   string
	keyed, filled bool
	lazyAlways    bool
	problems      []string
	// aggregate marks an entity of Spring Data JDBC or R2DBC, which has only its class here.
	aggregate bool
	// guessed says that its names come from code which could not be worked out.
	guessed bool
}

func buildHierarchy(root *model.Class) map[*model.Class]*orm.Entity {
	b := &builder{byClass: map[*model.Class]*entity{}}
	var family []*entity
	for _, class := range slices.Concat([]*model.Class{root}, root.Subtypes()) {
		if e := b.declare(class); e != nil {
			family = append(family, e)
		}
	}
	entities := map[*model.Class]*orm.Entity{}
	for _, e := range family {
		b.fill(e)
		entities[e.class] = e.Entity
	}
	for _, a := range b.inverses {
		b.invert(a)
	}
	return entities
}

// declare names an entity and its table, after its parent's.
func (b *builder) declare(class *model.Class) *entity {
	if e := b.byClass[class]; e != nil || !isDeployedEntity(class) {
		return e
	}
	on := class.Annotations()
	e := &entity{class: class, members: entityMembers(class)}
	// Hibernate takes "id" for an identifier of any name.
	e.Entity = &orm.Entity{Name: entityName(class), KeyAlias: "id", Source: e}
	b.byClass[class] = e
	for _, t := range class.Ancestors()[1:] {
		if e.parent == nil && !t.Class.Extends(class) {
			e.parent = b.declare(t.Class)
		}
	}
	e.chooseNaming()
	e.table = e.tableName(JPA(on, "Table"), e.Name)
	e.inheritance = cmp.Or(JPA(on, "Inheritance").Text("strategy"), "SINGLE_TABLE")
	if p := e.parent; p != nil {
		e.Parent, e.inheritance, p.Children = p.Entity, p.inheritance, append(p.Children, e.Entity)
		if e.inheritance == "SINGLE_TABLE" {
			e.table = p.table
		}
	}
	if e.inheritance == "TABLE_PER_CLASS" && !class.IsConcrete() {
		e.table = ""
	}
	return e
}

func (e *entity) chooseNaming() {
	s := strategyOf(e.class.File())
	e.lazyAlways = s.lazyAlways
	e.naming = s.naming
	e.naming.Digits = e.class.Annotations().Get("jakarta.persistence.Entity") != nil
	if s.custom != "" {
		e.problems = append(e.problems, "its names come from "+s.custom+", whose code is not run")
	}
}

func (e *entity) tableName(a *model.Annotation, implicit string) string {
	name := e.naming.Physical(cmp.Or(a.Text("name"), implicit))
	if schema := a.Text("schema", "catalog"); schema != "" {
		return e.naming.Physical(schema) + "." + name
	}
	return name
}

// sharesRows reports whether the parent's tables hold the inherited attributes.
func (e *entity) sharesRows() bool { return e.parent != nil && e.inheritance != "TABLE_PER_CLASS" }

// key settles an entity's rows. It is apart from fill because a foreign key needs only these.
func (b *builder) key(e *entity) orm.Row {
	if e.keyed {
		return e.Primary
	}
	e.keyed = true
	on := e.class.Annotations()
	own := orm.Row{Table: e.table}
	if e.sharesRows() {
		inherited := b.key(e.parent)
		written := Repeated(on, "PrimaryKeyJoinColumn", "PrimaryKeyJoinColumns")
		e.Rows, own.Key = slices.Clone(e.parent.Rows), e.keyColumns(written, inherited.Key)
	} else {
		own.Key = b.identifier(e)
	}
	if e.table != "" && (!e.sharesRows() || e.table != e.parent.table) {
		e.Rows = append(e.Rows, own)
	}
	e.Primary = own
	for _, a := range Repeated(on, "SecondaryTable", "SecondaryTables") {
		e.Rows = append(e.Rows, orm.Row{
			Table: e.tableName(a, ""), Key: e.keyColumns(Nested(a, "pkJoinColumns"), own.Key),
		})
	}
	return own
}

func (e *entity) keyColumns(written []*model.Annotation, inherited []string) []string {
	columns := slices.Clone(inherited)
	for i, a := range written {
		if name := a.Text("name"); name != "" && i < len(columns) {
			columns[i] = e.naming.Physical(name)
		}
	}
	return columns
}

func (b *builder) identifier(e *entity) (columns []string) {
	for _, member := range e.members {
		if member.isID() {
			for _, a := range orm.Flatten([]*orm.Attribute{b.attribute(b.siteOf(e), member)}) {
				columns = append(columns, a.Columns()...)
			}
		}
	}
	if columns == nil {
		e.problems = append(e.problems,
			"no identifier is declared in the project's source, so inherited columns may be missing")
	}
	return columns
}

func (b *builder) fill(e *entity) {
	if e.filled {
		return
	}
	e.filled = true
	b.key(e)
	if p := e.parent; p != nil {
		b.fill(p)
		e.Immutable, e.SoftDelete, e.DeleteSQL, e.Restriction = p.Immutable, p.SoftDelete, p.DeleteSQL, p.Restriction
	}
	if e.sharesRows() {
		e.Attributes, e.Discriminator = slices.Clone(e.Parent.Attributes), e.Parent.Discriminator
	}
	site, stamped := b.siteOf(e), stampedByCallbacks(e.class)
	for _, member := range e.members {
		if !e.sharesRows() || !e.parent.class.Extends(member.declaring) {
			a := b.attribute(site, member)
			a.Traits |= orm.SetOnUpdate.If(slices.Contains(stamped, member.field))
			e.Attributes = append(e.Attributes, a)
		}
	}
	e.qualifyFormulas()
	e.readOptions()
}

func (e *entity) readOptions() {
	on := e.class.Annotations()
	written := JPA(on, "DiscriminatorColumn")
	implied := e.inheritance == "SINGLE_TABLE" && len(e.Children) > 0 && hibernate(on, "DiscriminatorFormula") == nil
	if e.parent == nil && e.inheritance != "TABLE_PER_CLASS" && (written != nil || implied) {
		e.Discriminator = e.naming.Physical(cmp.Or(written.Text("name"), "DTYPE"))
	}
	e.Immutable = e.Immutable || hibernate(on, "Immutable") != nil
	dynamic := hibernate(on, "DynamicUpdate")
	e.UpdatesWholeRow = !e.Immutable && (dynamic == nil || dynamic.Text("value") == "false") &&
		!strategyOf(e.class.File()).updatesChangesOnly
	e.DeleteSQL = cmp.Or(hibernate(on, "SQLDelete").Text("sql"), e.DeleteSQL)
	if soft := meta.OnClass(e.class, "org.hibernate.annotations.SoftDelete"); soft != nil {
		e.SoftDelete = e.naming.Physical(cmp.Or(soft.Text("columnName"), strings.ToLower(soft.Text("strategy")),
			"deleted"))
	}
	restriction := meta.OnClass(e.class, "org.hibernate.annotations.SQLRestriction", "org.hibernate.annotations.Where")
	e.Restriction = cmp.Or(restriction.Text("value", "clause"), e.Restriction)
	if hibernate(on, "Subselect") != nil {
		e.problems = append(e.problems, "it is mapped to a query by @Subselect, which is not read")
	}
}

// stampedByCallbacks returns the fields that a @PreUpdate method names, or sets through their setters.
func stampedByCallbacks(class *model.Class) (fields []*model.Field) {
	for _, m := range AnnotatedMethods(class) {
		if !m.HasBody() || JPA(m.Annotations(), "PreUpdate") == nil {
			continue
		}
		for e := range model.FrameOf(m).Nodes() {
			field := e.Field()
			if rest, ok := strings.CutPrefix(e.Name(), "set"); ok && field == nil {
				field = class.Field(PropertyName("get" + rest))
			}
			if field != nil {
				fields = append(fields, field)
			}
		}
	}
	return fields
}
