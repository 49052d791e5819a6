// Package mapping reads JPA's and Hibernate's annotations into the entities of package orm.
package mapping

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/project/layout"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A Model holds every entity of the project.
type Model struct {
	all        []*entity
	byClass    map[*model.Class]*entity
	byEntity   map[*orm.Entity]*entity
	byName     map[string][]*entity
	members    map[*orm.Attribute]member
	strategies map[*layout.Module]strategy
	// inverses wait until every owning side is known.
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
	problems      []string
}

type modelKey struct{}

// Of returns the project's model.
func Of(w *model.World) *Model {
	return model.Memo(w, modelKey{}, func() *Model {
		m := &Model{
			byClass: map[*model.Class]*entity{}, byEntity: map[*orm.Entity]*entity{}, byName: map[string][]*entity{},
			members: map[*orm.Attribute]member{}, strategies: map[*layout.Module]strategy{},
		}
		for _, class := range meta.Annotated(w, meta.EE("persistence.Entity")...) {
			if !class.File().Test {
				m.declare(class)
			}
		}
		for _, e := range m.all {
			m.fill(e)
		}
		for _, a := range m.inverses {
			m.invert(a)
		}
		return m
	})
}

// Entity returns the entity that a class is or extends, or nil.
func (m *Model) Entity(class *model.Class) *orm.Entity {
	for _, t := range class.Ancestors() {
		if e := m.byClass[t.Class]; e != nil {
			return e.Entity
		}
	}
	return nil
}

// Class returns the class of an entity.
func (m *Model) Class(e *orm.Entity) *model.Class { return m.byEntity[e].class }

// Classes returns the class of every entity.
func (m *Model) Classes() []*model.Class {
	classes := make([]*model.Class, len(m.all))
	for i, e := range m.all {
		classes[i] = e.class
	}
	return classes
}

// Named returns the entity that a query in the file means by a name, or nil.
func (m *Model) Named(name string, from *model.File) *orm.Entity {
	var best *entity
	rank := func(e *entity) uint { return uint(from.Module.Distance(e.class.File().Module)) } // the unseen come last
	candidates := m.byName[name]
	if candidates == nil {
		candidates = m.byName["."+name]
	}
	for _, e := range candidates {
		if from.Reaches(e.class.File()) && (best == nil || rank(e) < rank(best)) {
			best = e
		}
	}
	if best == nil {
		return nil
	}
	return best.Entity
}

// Field returns the field behind an attribute, or nil.
func (m *Model) Field(a *orm.Attribute) *model.Field { return m.members[a].field }

// Annotations returns those of an attribute's field and getter.
func (m *Model) Annotations(a *orm.Attribute) model.Annotations { return m.members[a].annotations }

// Problems says what in an entity's mapping could not be read.
func (m *Model) Problems(e *orm.Entity) []string { return m.byEntity[e].problems }

// declare names an entity and its table, after its parent's.
func (m *Model) declare(class *model.Class) *entity {
	if e := m.byClass[class]; e != nil || !IsEntity(class) || class.IsLibrary() {
		return e
	}
	on := class.Annotations()
	e := &entity{class: class, members: membersOf(class.Type())}
	// Hibernate takes "id" for an identifier of any name.
	e.Entity = &orm.Entity{Name: cmp.Or(JPA(on, "Entity").Text("name"), class.Name), KeyAlias: "id"}
	m.byClass[class], m.byEntity[e.Entity] = e, e
	for _, t := range class.Ancestors()[1:] {
		if e.parent == nil && !t.Class.Extends(class) {
			e.parent = m.declare(t.Class)
		}
	}
	m.all = append(m.all, e)
	// The class's simple name, which generated query types go by, is filed behind a dot so that it yields to an entity's name.
	for _, name := range slices.Compact([]string{e.Name, class.Qualified, "." + class.Name}) {
		m.byName[name] = append(m.byName[name], e)
	}
	m.chooseNaming(e)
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

func (m *Model) chooseNaming(e *entity) {
	file := e.class.File()
	s, known := m.strategies[file.Module]
	if !known {
		s = strategyOf(file)
		m.strategies[file.Module] = s
	}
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
func (m *Model) key(e *entity) orm.Row {
	if e.keyed {
		return e.Primary
	}
	e.keyed = true
	on := e.class.Annotations()
	own := orm.Row{Table: e.table}
	if e.sharesRows() {
		inherited := m.key(e.parent)
		e.Rows, own.Key = slices.Clone(e.parent.Rows), e.keyColumns(Repeated(on, "PrimaryKeyJoinColumn", "PrimaryKeyJoinColumns"), inherited.Key)
	} else {
		own.Key = m.identifier(e)
	}
	if e.table != "" && (!e.sharesRows() || e.table != e.parent.table) {
		e.Rows = append(e.Rows, own)
	}
	e.Primary = own
	for _, a := range Repeated(on, "SecondaryTable", "SecondaryTables") {
		e.Rows = append(e.Rows, orm.Row{Table: e.tableName(a, ""), Key: e.keyColumns(Nested(a, "pkJoinColumns"), own.Key)})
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

func (m *Model) identifier(e *entity) (columns []string) {
	for _, member := range e.members {
		if member.isID() {
			for _, a := range orm.Flatten([]*orm.Attribute{m.attribute(m.siteOf(e), member)}) {
				columns = append(columns, a.Columns()...)
			}
		}
	}
	if columns == nil {
		e.problems = append(e.problems, "no identifier is declared in the project's source, so inherited columns may be missing")
	}
	return columns
}

func (m *Model) fill(e *entity) {
	if e.filled {
		return
	}
	e.filled = true
	m.key(e)
	if p := e.parent; p != nil {
		m.fill(p)
		e.Immutable, e.SoftDelete, e.DeleteSQL, e.Restriction = p.Immutable, p.SoftDelete, p.DeleteSQL, p.Restriction
	}
	if e.sharesRows() {
		e.Attributes, e.Discriminator = slices.Clone(e.Parent.Attributes), e.Parent.Discriminator
	}
	site, stamped := m.siteOf(e), stampedByCallbacks(e.class)
	for _, member := range e.members {
		if !e.sharesRows() || !e.parent.class.Extends(member.declaring) {
			a := m.attribute(site, member)
			a.Traits |= orm.SetOnUpdate.If(slices.Contains(stamped, member.field))
			e.Attributes = append(e.Attributes, a)
		}
	}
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
	e.DeleteSQL = cmp.Or(hibernate(on, "SQLDelete").Text("sql"), e.DeleteSQL)
	if soft := meta.OnClass(e.class, "org.hibernate.annotations.SoftDelete"); soft != nil {
		e.SoftDelete = e.naming.Physical(cmp.Or(soft.Text("columnName"), strings.ToLower(soft.Text("strategy")), "deleted"))
	}
	e.Restriction = cmp.Or(meta.OnClass(e.class, "org.hibernate.annotations.SQLRestriction", "org.hibernate.annotations.Where").Text("value", "clause"), e.Restriction)
	if hibernate(on, "Subselect") != nil {
		e.problems = append(e.problems, "it is mapped to a query by @Subselect, which is not read")
	}
}

// stampedByCallbacks returns the fields that a @PreUpdate method names, or sets through their setters.
func stampedByCallbacks(class *model.Class) (fields []*model.Field) {
	for _, m := range class.AllMethods() {
		if !m.HasBody() || JPA(m.Annotations(), "PreUpdate") == nil {
			continue
		}
		for e := range m.Frame().Nodes() {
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
