package mapping

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

var cascades = map[string]orm.Cascade{
	"ALL": orm.Persist | orm.Merge | orm.Remove, "PERSIST": orm.Persist, "MERGE": orm.Merge, "REMOVE": orm.Remove,
	"SAVE_UPDATE": orm.Persist | orm.Merge, "DELETE": orm.Remove,
}

var onDelete = map[string]fact.Action{"CASCADE": fact.Cascade, "SET_NULL": fact.SetNull, "SET_DEFAULT": fact.SetDefault}

func (b *builder) associate(s site, a *orm.Attribute, relation *model.Annotation) {
	member, fetch := sourceOf(a).member, relation.Text("fetch")
	lazy := fetch == "LAZY"
	a.Kind = orm.ToOne
	if strings.HasSuffix(relation.Class.Name, "Many") {
		a.Kind, lazy = orm.ToMany, fetch != "EAGER"
	}
	a.Traits |= orm.Lazy.If(lazy && hibernate(member.annotations, "Fetch").Text("value") != "JOIN")
	for _, item := range slices.Concat(relation.Value("cascade").Items(),
		hibernate(member.annotations, "Cascade").Value("value").Items()) {
		a.Cascade |= cascades[item.Text]
	}
	a.Traits |= orm.RemovesOrphans.If(relation.Text("orphanRemoval") == "true")
	a.Link.Extra = s.indexColumns(member)
	if hibernate(member.annotations, "OnDelete") != nil && relation.Text("mappedBy") == "" {
		a.Column.OnDelete = onDelete[hibernate(member.annotations, "OnDelete").Text("action")]
	}

	var targetRow orm.Row
	target := b.declare(cmp.Or(relation.Value("targetEntity").Type, elementOf(member.typ)).Erasure())
	if target != nil {
		sourceOf(a).target, targetRow = target.class, b.key(target)
		a.Traits |= orm.Deferred
	} else {
		targetRow.Key = []string{"id"}
		s.report("the association " + s.path + a.Name + " leads to no entity of the project")
	}
	if relation.Text("mappedBy") != "" {
		a.Table, a.Link.Inverse = "", true
		b.inverses = append(b.inverses, a)
		return
	}
	b.link(s, a, target, targetRow)
	// A proxy needs the target's key, and to know that there is a target. Lacking either, Hibernate loads it.
	unsure := hibernate(member.annotations, "NotFound") != nil ||
		member.jpa("PrimaryKeyJoinColumn") != nil && relation.Text("optional") != "false" ||
		!sameNames(a.Link.Target.Key, targetRow.Key)
	if unsure && target != nil {
		s.loadAtOnce(a)
	}
}

func sameNames(some, all []string) bool {
	return !slices.ContainsFunc(some, func(name string) bool {
		return !slices.ContainsFunc(all, func(other string) bool { return strings.EqualFold(name, other) })
	})
}

// loadAtOnce overrules LAZY on a to-one relation, unless the provider intercepts the field and so needs no proxy.
func (e *entity) loadAtOnce(a *orm.Attribute) {
	if a.Kind == orm.ToOne && !e.lazyAlways && hibernate(Annotations(a), "LazyToOne").Text("value") != "NO_PROXY" {
		a.Traits &^= orm.Lazy
	}
}

// link maps the owning side of an association.
func (b *builder) link(s site, a *orm.Attribute, target *entity, targetRow orm.Row) {
	member := sourceOf(a).member
	columns, joinTable := Repeated(member.annotations, "JoinColumn", "JoinColumns"), member.jpa("JoinTable")
	if override := s.overrides[s.path+a.Name]; override != nil {
		columns = Nested(override, "joinColumns")
		joinTable = cmp.Or(override.Value("joinTable").Annotation, joinTable)
	}
	var first *model.Annotation
	if len(columns) > 0 {
		first = columns[0]
	}
	a.Traits |= writeTraits(first)
	switch {
	case joinTable != nil || (a.Kind == orm.ToMany && first == nil):
		suffix := a.Name
		if !s.naming.JoinTableByAttribute && target != nil {
			suffix = unqualified(target.table)
		}
		a.Table = s.tableName(joinTable, cmp.Or(unqualified(s.entity.table), s.Name)+"_"+suffix)
		a.Link.Near, a.Link.Owner = s.foreignKey(Nested(joinTable, "joinColumns"),
			cmp.Or(inverseName(target, s.entity, a.Name), s.Name), b.key(s.entity))
		a.Link.Far, a.Link.Target = s.foreignKey(Nested(joinTable, "inverseJoinColumns"), a.Name, targetRow)
	case a.Kind == orm.ToMany:
		a.Table = targetRow.Table
		a.Link.Near, a.Link.Owner = s.foreignKey(columns, a.Name, b.key(s.entity))
	case member.jpa("PrimaryKeyJoinColumn") != nil:
		a.Link.Far, a.Link.Target = b.key(s.entity).Key, targetRow
		a.Traits |= orm.NoInsert | orm.NoUpdate
	default:
		a.Table = s.tableOf(first)
		a.Link.Far, a.Link.Target = s.foreignKey(columns, s.implicitName(member), targetRow)
		a.Traits |= orm.NoUpdate.If(member.jpa("MapsId") != nil)
	}
}

// foreignKey returns the columns that refer to a row, and the row with the columns that they refer to.
func (s site) foreignKey(
	written []*model.Annotation, prefix string, to orm.Row,
) (columns []string, referenced orm.Row) {
	referenced.Table = to.Table
	for i := range max(len(written), len(to.Key)) {
		var a *model.Annotation
		if i < len(written) {
			a = written[i]
		} else if len(written) > 0 {
			break
		}
		key := s.naming.Physical(a.Text("referencedColumnName"))
		if key == "" && i < len(to.Key) {
			key = to.Key[i]
		}
		columns = append(columns, s.naming.Physical(cmp.Or(a.Text("name"), prefix+"_"+key)))
		referenced.Key = append(referenced.Key, key)
	}
	return columns, referenced
}

func mappedBy(m member) string {
	return cmp.Or(m.jpa("OneToOne"), m.jpa("OneToMany"), m.jpa("ManyToMany")).Text("mappedBy")
}

// inverseName returns the attribute of target that is mapped by an attribute of owner, or "".
func inverseName(target, owner *entity, attribute string) string {
	if target == nil {
		return ""
	}
	for _, m := range target.members {
		if mappedBy(m) == attribute && owner.class.Extends(elementOf(m.typ).Erasure()) {
			return m.name
		}
	}
	return ""
}

// invert gives an inverse side the columns of the side that owns it.
func (b *builder) invert(a *orm.Attribute) {
	own := sourceOf(a)
	target := b.byClass[own.target]
	other := b.attributeAt(target, strings.Split(mappedBy(own.member), "."))
	if other == nil {
		return
	}
	link := other.Link.Reversed()
	link.Extra, link.Inverse = a.Link.Extra, true
	a.Table, a.Link = other.Table, link
	// Some code names a plain column of the target where an association belongs.
	if owner := b.byClass[own.declaring]; other.Kind == orm.Basic && owner != nil {
		a.Link.Near, a.Link.Owner = other.Columns(), owner.Primary
	}
	// Only a required target that shares the owner's key is known without a look at its table.
	if own.jpa("OneToOne").Text("optional") != "false" || !sameNames(a.Link.Near, target.Primary.Key) {
		target.loadAtOnce(a)
	}
}

// attributeAt maps one attribute of an entity, which may lie inside embedded ones, and none of the others.
func (b *builder) attributeAt(e *entity, names []string) *orm.Attribute {
	if e == nil {
		return nil
	}
	at := slices.IndexFunc(e.members, func(m member) bool { return m.name == names[0] })
	if at < 0 {
		return nil
	}
	member := e.members[at]
	for e.sharesRows() && e.parent.class.Extends(member.declaring) {
		e = e.parent
	}
	path := b.attribute(b.siteOf(e), member).Path()
	for _, name := range names[1:] {
		path = path.Child(name)
	}
	if !path.Known() {
		return nil
	}
	return path.Attributes[0]
}
