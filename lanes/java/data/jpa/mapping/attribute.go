package mapping

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

var updateStamps = []string{
	"org.hibernate.annotations.UpdateTimestamp",
	"org.springframework.data.annotation.LastModifiedDate", "org.springframework.data.annotation.LastModifiedBy",
}

// writeTraits reads what @Column and @JoinColumn have in common.
func writeTraits(column *model.Annotation) orm.Traits {
	return orm.NoInsert.If(column.Text("insertable") == "false") | orm.NoUpdate.If(column.Text("updatable") == "false")
}

// A site is where members are being mapped: in an entity, or in an embeddable somewhere inside one.
type site struct {
	*entity
	table string
	// path leads from the entity to the embeddable, and is empty or ends in a dot.
	path string
	// overrides are @AttributeOverride and @AssociationOverride by full path.
	overrides map[string]*model.Annotation
	inID      bool
	// embedding holds the embeddables around the site.
	embedding []*model.Class
}

func (b *builder) siteOf(e *entity) site {
	s := site{entity: e, table: e.table}
	for _, t := range e.class.Ancestors() {
		s = s.overriding(t.Class.Annotations())
	}
	return s
}

// overriding adds overrides that are relative to the site. Those from further out win.
func (s site) overriding(on model.Annotations) site {
	written := slices.Concat(Repeated(on, "AttributeOverride", "AttributeOverrides"),
		Repeated(on, "AssociationOverride", "AssociationOverrides"))
	if len(written) > 0 {
		all := map[string]*model.Annotation{}
		for _, a := range written {
			all[s.path+strings.TrimPrefix(a.Text("name"), "value.")] = a
		}
		maps.Copy(all, s.overrides)
		s.overrides = all
	}
	return s
}

func (s site) implicitName(m member) string {
	if s.naming.EmbeddedPath {
		return strings.ReplaceAll(s.path, ".", "_") + m.name
	}
	return m.name
}

// tableOf returns the secondary table that a column annotation names, or else the site's.
func (s site) tableOf(column *model.Annotation) string {
	if name := s.naming.Physical(column.Text("table")); name != "" {
		for _, row := range s.Rows {
			if strings.EqualFold(unqualified(row.Table), name) {
				return row.Table
			}
		}
	}
	return s.table
}

func unqualified(table string) string { return table[strings.LastIndexByte(table, '.')+1:] }

func (b *builder) attribute(s site, member member) *orm.Attribute {
	a := &orm.Attribute{Name: member.name, Table: s.table, Source: &source{member: member}}
	a.Traits = orm.Key.If(s.inID || member.isID())
	a.Traits |= orm.Version.If(member.jpa("Version") != nil)
	a.Traits |= orm.SetOnUpdate.If(a.Is(orm.Version) || member.annotations.Get(updateStamps...) != nil)
	relation := cmp.Or(
		member.jpa("ManyToOne"), member.jpa("OneToOne"), member.jpa("OneToMany"), member.jpa("ManyToMany"),
	)
	switch {
	case relation != nil:
		b.associate(s, a, relation)
	case member.jpa("ElementCollection") != nil:
		b.collect(s, a)
	case member.jpa("Embedded") != nil, member.jpa("EmbeddedId") != nil, IsEmbeddable(member.typ.Erasure()):
		a.Kind = orm.Embedded
		b.embed(s, a, member.typ)
	default:
		b.basic(s, a, member.typ)
	}
	return a
}

func (b *builder) basic(s site, a *orm.Attribute, t *model.Type) {
	member := sourceOf(a).member
	a.Formula = hibernate(member.annotations, "Formula").Text("value")
	if a.Formula != "" {
		return
	}
	column := member.jpa("Column")
	for _, overridden := range Nested(s.overrides[s.path+member.name], "column") {
		column = overridden
	}
	a.Table = s.tableOf(column)
	a.Traits |= writeTraits(column) | orm.MayDefault.If(member.jpa("GeneratedValue").Text("strategy") == "IDENTITY")
	a.Column = fact.Column{
		Name:    cmp.Or(b.derivedKey(s, a), s.naming.Physical(cmp.Or(column.Text("name"), s.implicitName(member)))),
		Primary: a.Is(orm.Key), NotNull: a.Is(orm.Key) || column.Text("nullable") == "false",
		HasDefault: member.jpa("GeneratedValue") != nil || hibernate(member.annotations, "ColumnDefault") != nil,
		Comment:    cmp.Or(hibernate(member.annotations, "Comment").Text("value"), column.Text("comment")),
	}
	if class := t.Erasure(); class != nil {
		a.Column.Type = class.Name
	}
}

// derivedKey returns the column of an identifier that @MapsId takes from an association.
func (b *builder) derivedKey(s site, id *orm.Attribute) string {
	if !id.Is(orm.Key) {
		return ""
	}
	for _, other := range s.members {
		mapsID := other.jpa("MapsId")
		if part := mapsID.Text("value"); mapsID == nil || other.isID() || (s.inID && part != id.Name) ||
			(!s.inID && part != "" && part != id.Name) {
			continue
		}
		if columns := b.attribute(b.siteOf(s.entity), other).Link.Far; len(columns) == 1 {
			return columns[0]
		}
	}
	return ""
}

func (b *builder) embed(s site, a *orm.Attribute, t *model.Type) {
	if t.Erasure().IsLibrary() {
		s.report("the columns of " + s.path + a.Name + " are not in the project's source")
		return
	}
	s.path, s.inID = s.path+a.Name+".", a.Is(orm.Key)
	s.embedding = append(slices.Clip(s.embedding), t.Erasure())
	s = s.overriding(sourceOf(a).annotations)
	for _, part := range membersOf(t) {
		// A class cannot embed itself; without this a half-written one would branch at every level.
		if !slices.Contains(s.embedding, elementOf(part.typ).Erasure()) {
			a.Parts = append(a.Parts, b.attribute(s, part))
		}
	}
}

func (b *builder) collect(s site, a *orm.Attribute) {
	member := sourceOf(a).member
	written := member.jpa("CollectionTable")
	s.table = s.tableName(written, s.Name+"_"+member.name)
	a.Kind, a.Table = orm.Elements, s.table
	a.Traits |= orm.Lazy.If(member.jpa("ElementCollection").Text("fetch") != "EAGER")
	a.Link.Near, a.Link.Owner = s.foreignKey(Nested(written, "joinColumns"), s.Name, b.key(s.entity))
	a.Link.Extra = s.indexColumns(member)
	if element := elementOf(member.typ); IsEmbeddable(element.Erasure()) {
		b.embed(s, a, element)
	} else {
		b.basic(s, a, element)
	}
}

// elementOf returns what a collection holds, or a map's values; otherwise t itself.
func elementOf(t *model.Type) *model.Type {
	return cmp.Or(t.As("java.util.Map").Arg(1), t.Element(), t)
}

// indexColumns returns the column that holds a list's order or a map's key.
func (s site) indexColumns(m member) []string {
	switch order := m.jpa("OrderColumn"); {
	case order != nil:
		return []string{s.naming.Physical(cmp.Or(order.Text("name"), m.name+"_ORDER"))}
	case m.typ.Is("java.util.Map") && m.jpa("MapKey") == nil:
		return []string{s.naming.Physical(cmp.Or(m.jpa("MapKeyColumn").Text("name"),
			m.jpa("MapKeyJoinColumn").Text("name"), m.name+"_KEY"))}
	}
	return nil
}

func (e *entity) report(problem string) {
	if !slices.Contains(e.problems, problem) {
		e.problems = append(e.problems, problem)
	}
}
