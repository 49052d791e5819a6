package mikro

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/sqlbuild"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A registry holds all the entities of the project.
type registry struct {
	// byNode has each under the node that defines it, and byClass under its class too.
	byNode, byClass map[ir.Node]*orm.Entity
	byName          map[string]*orm.Entity
	properties      map[string]bool
}

// An entitySource is a definition, with what is known of its names.
type entitySource struct {
	*definition
	// at is the node that defines the entity.
	at              ir.Node
	hasGuessedNames bool
}

func sourceOf(e *orm.Entity) *entitySource { s, _ := e.Source.(*entitySource); return s }

func propertyOf(a *orm.Attribute) *property { p, _ := a.Source.(*property); return p }

type registryKey struct{}

func entitiesOf(u *script.Unit) registry { return script.Shared(u, registryKey{}, readEntities) }

func (r registry) find(u *script.Unit, v *eval.Value) *orm.Entity {
	if v.Kind == eval.Function {
		v = u.Call(v, eval.With())
	}
	if name, isNamed := v.Constant(); isNamed {
		return r.byName[name]
	}
	n := definitionAt(u, v)
	return cmp.Or(r.byNode[n], r.byClass[n])
}

// entityOf returns the entity that a value names, or that it is an instance of.
func entityOf(u *script.Unit, v *eval.Value) *orm.Entity {
	if kind := v.Kind; kind != eval.Class && kind != eval.Instance && kind != eval.String && !v.From(scope) {
		return nil
	}
	if e := entitiesOf(u).find(u, v); e != nil || !v.From(scope) || v.Base == nil {
		return e
	}
	// The rows of an entity that has no class are known by the path from the call that returned them.
	if v.Args != nil && isSession(v.Base.Base) {
		named, _ := subject(u, v.Base.Base, v.Args)
		return entitiesOf(u).find(u, named)
	}
	owner := entityOf(u, v.Base)
	if v.Args == nil && strings.Trim(v.Text, "[]0123456789$") != "" {
		return orm.Path{Entity: owner}.Child(v.Text).Target()
	}
	return owner
}

func entities(u *script.Unit, v *eval.Value) (found []*orm.Entity) {
	for _, alternative := range v.Present().Alternatives() {
		if alternative.Kind == eval.List {
			found = append(found, entities(u,
				ormcall.Only(eval.OneOf(u.Elements(alternative)...), eval.Instance, eval.External))...)
		} else if e := entityOf(u, alternative); e != nil && !slices.Contains(found, e) {
			found = append(found, e)
		}
	}
	return found
}

// A loader reads the entities.
type loader struct {
	registry
	u       *script.Unit
	namings map[*orm.Entity]*naming
}

func readEntities(u *script.Unit) registry {
	l := loader{u: u, namings: map[*orm.Entity]*naming{}, registry: registry{
		map[ir.Node]*orm.Entity{}, map[ir.Node]*orm.Entity{}, map[string]*orm.Entity{}, map[string]bool{},
	}}
	var all []*orm.Entity
	for _, n := range u.Lookup(entityKey) {
		d := readDefinition(u, n, nil)
		isAbstract := ormcall.On(u.Member(d.options, "abstract")) && u.Member(d.options, "discriminatorColumn").Absent()
		if d.name == "" || isAbstract || !u.Member(d.options, "embeddable").Absent() ||
			!u.Member(d.options, "expression").Absent() {
			continue
		}
		e := &orm.Entity{Name: d.name, Source: &entitySource{definition: d, at: n}, Open: d.isOpen}
		l.namings[e] = namingFor(u, n.File.Path)
		l.byNode[n], l.byName[d.name], all = e, e, append(all, e)
		if d.class.Exists() {
			l.byClass[d.class] = e
		}
	}
	for _, e := range all {
		l.place(e)
		e.Attributes = l.attributes(e, sourceOf(e).properties, "", nil)
		e.Primary = orm.NewEntity(e.Name, e.Primary.Table, e.Attributes).Primary
		e.Rows = []orm.Row{e.Primary}
	}
	// A key may itself be a relation, and an inverse side needs the side that owns the relation.
	for _, link := range []func(*orm.Entity, *orm.Attribute){l.keyLink, l.ownLink, l.inverseLink} {
		for _, e := range all {
			for _, a := range orm.Flatten(e.Attributes) {
				link(e, a)
			}
		}
	}
	for _, e := range all {
		sourceOf(e).hasGuessedNames = l.namings[e].isGuess
	}
	return l.registry
}

func (l loader) text(options *eval.Value, names ...string) string {
	for _, name := range names {
		if text := ormcall.Text(l.u.Member(options, name)); text != "" {
			return text
		}
	}
	return ""
}

func (l loader) texts(options *eval.Value, names ...string) []string {
	for _, name := range names {
		v := l.u.Member(options, name)
		if texts := eval.OneOf(append(l.u.Elements(v), v)...).Constants(); texts != nil {
			return texts
		}
	}
	return nil
}

// place gives an entity its table, which is that of its hierarchy's root if that has a discriminator.
func (l loader) place(e *orm.Entity) {
	root := e
	for _, base := range sourceOf(e).bases {
		if parent := cmp.Or(l.byNode[base], l.byClass[base]); parent != nil &&
			l.text(sourceOf(parent).options, "discriminatorColumn") != "" {
			root = parent
		}
	}
	s := sourceOf(root)
	table := cmp.Or(l.text(s.options, "tableName", "collection"), l.namings[e].table(root.Name))
	e.Primary.Table = ormcall.Qualified(strings.Trim(l.text(s.options, "schema"), "*"), table)
	if column := l.text(s.options, "discriminatorColumn"); column != "" {
		e.Discriminator = l.namings[e].column(column)
	}
	if root != e {
		e.Parent, root.Children = &orm.Entity{Name: root.Name}, append(root.Children, e)
	}
}

// attributes reads properties. Prefix goes before the columns of an embeddable, and outer lists those being read.
func (l loader) attributes(
	e *orm.Entity, properties []*property, prefix string, outer []ir.Node,
) (all []*orm.Attribute) {
	u := l.u
	for _, p := range properties {
		is := func(name string) bool { return ormcall.On(u.Member(p.options, name)) }
		has := func(name string) bool { return !u.Member(p.options, name).Absent() }
		a := &orm.Attribute{Name: p.name, Table: e.Primary.Table, Source: p, Traits: orm.Key.If(is("primary"))}
		column := prefix + cmp.Or(l.text(p.options, "fieldName", "name"), l.namings[e].column(p.name))
		embeddable := definitionAt(u, cmp.Or(p.target, eval.Undefined))
		switch {
		case has("formula"):
			l.formula(a, u.Member(p.options, "formula"))
			a.Traits |= orm.NoSelect.If(is("lazy"))
		case u.Member(p.options, "persist").Text == "false" && p.kind == "":
		case p.kind == "embedded" && !is("object") && !is("array") && embeddable.Exists() &&
			!slices.Contains(outer, embeddable):
			inner := column + "_"
			if given := u.Member(p.options, "prefix"); given.Text == "false" || given.Kind == eval.String {
				inner = prefix + ormcall.Text(given)
			}
			a.Kind, a.Parts = orm.Embedded, l.attributes(e, readDefinition(u, embeddable, nil).properties, inner,
				append(outer, embeddable))
		case p.kind == "" || p.kind == "embedded" || p.kind == "scalar":
			a.Column = fact.Column{
				Name: column, Type: l.text(p.options, "columnType", "type"),
				NotNull: !is("nullable") && e.Parent == nil,
				HasDefault: has("default") || has("defaultRaw") || has("initial") || has("onCreate") ||
					is("primary") || is("version"),
			}
			p.isGenerated = has("default") || has("defaultRaw") || has("generated") || is("version") || is("primary")
			a.Traits |= orm.NoSelect.If(is("lazy")) | orm.SetOnUpdate.If(has("onUpdate") || is("version")) |
				orm.SetOnInsert.If(has("onCreate") || has("initial")) |
				(orm.NoInsert | orm.NoUpdate).If(has("generated"))
		default:
			l.relation(a, p)
		}
		l.properties[p.name], all = true, append(all, a)
	}
	return all
}

// formula reads SQL that computes a property. A function for it is given the alias of the entity's table.
func (l loader) formula(a *orm.Attribute, given *eval.Value) {
	const alias = "formula_owner"
	if given.Kind == eval.Function {
		given = l.u.Call(given, eval.With(eval.Text(alias)))
	}
	sql := given.Alternatives()[0].Spelled(propertyOf(a).node).Text
	// The attribute has no column, so its Table is only ever the FROM clause around its formula.
	a.Formula, a.Table = "("+sql+")", sqlbuild.QuoteDotted(a.Table)+" "+alias
}

func (l loader) relation(a *orm.Attribute, p *property) {
	u := l.u
	a.Kind, a.Target = orm.ToOne, l.find(u, p.target)
	if p.kind == "1:m" || p.kind == "m:n" {
		a.Kind = orm.ToMany
	}
	a.Traits |= orm.Lazy.If(!ormcall.On(u.Member(p.options, "eager"))) |
		orm.RemovesOrphans.If(ormcall.On(u.Member(p.options, "orphanRemoval")))
	for _, operation := range u.Elements(u.Member(p.options, "cascade")) {
		if name := strings.ToLower(operation.Text); name == "remove" || name == "all" {
			a.Cascade |= orm.Remove
		}
	}
	a.Column = fact.Column{NotNull: !ormcall.On(u.Member(p.options, "nullable"))}
	switch rule := l.text(p.options, "deleteRule", "onDelete"); {
	case rule != "":
		a.Column.OnDelete = ormcall.Action(rule)
	case !a.Column.NotNull:
		a.Column.OnDelete = fact.SetNull
	}
}

// mappedBy returns the property that owns a relation, if that is not this one.
func (l loader) mappedBy(p *property) string {
	if ormcall.On(l.u.Member(p.options, "owner")) || p.kind == "m:1" {
		return ""
	}
	if v := l.u.Member(p.options, "mappedBy"); v.Kind == eval.Function {
		return v.Node.Get(ir.Body).Text()
	}
	return l.text(p.options, "mappedBy")
}

func (l loader) keyLink(e *orm.Entity, a *orm.Attribute) {
	if a.Is(orm.Key) && a.IsLink() {
		l.ownLink(e, a)
		e.Primary.Key = append(e.Primary.Key, a.Link.Far...)
		e.Rows = []orm.Row{e.Primary}
	}
}

func (l loader) ownLink(e *orm.Entity, a *orm.Attribute) {
	p, n, to := propertyOf(a), l.namings[e], a.Target
	if to == nil || l.mappedBy(p) != "" {
		return
	}
	or := func(given, derived []string) []string {
		if given != nil {
			return given
		}
		return derived
	}
	if a.Kind == orm.ToOne {
		target := orm.Row{Table: to.Primary.Table,
			Key: or(l.texts(p.options, "referencedColumnNames", "referenceColumnName"), to.Primary.Key)}
		given := l.texts(p.options, "fieldName", "fieldNames", "joinColumn", "joinColumns", "name")
		a.Link = orm.Link{Far: or(given, n.keys(a.Name, target)), Target: target}
		return
	}
	near, far := n.keys(e.Name, e.Primary), n.keys(to.Name, to.Primary)
	if e == to {
		near, far = n.keys(e.Name+"_1", e.Primary), n.keys(e.Name+"_2", e.Primary)
	}
	a.Table = cmp.Or(l.text(p.options, "pivotTable"), n.joinTable(e.Primary.Table, to.Primary.Table, a.Name))
	if pivot := l.find(l.u, l.u.Member(p.options, "pivotEntity")); pivot != nil {
		a.Table = pivot.Primary.Table
		ends := slices.DeleteFunc(slices.Clone(pivot.Attributes),
			func(end *orm.Attribute) bool { return end.Target != e && end.Target != to })
		if len(ends) >= 2 {
			if ends[0].Target != e {
				slices.Reverse(ends)
			}
			l.ownLink(pivot, ends[0])
			l.ownLink(pivot, ends[1])
			near, far = ends[0].Link.Far, ends[1].Link.Far
		}
	}
	a.Column = fact.Column{NotNull: true, Primary: true, OnDelete: fact.Cascade}
	a.Link = orm.Link{
		Near: or(l.texts(p.options, "joinColumn", "joinColumns"), near), Owner: e.Primary,
		Far: or(l.texts(p.options, "inverseJoinColumn", "inverseJoinColumns"), far), Target: to.Primary,
	}
}

func (l loader) inverseLink(_ *orm.Entity, a *orm.Attribute) {
	if a.Target == nil {
		return
	}
	for _, owner := range (orm.Path{Entity: a.Target}).Child(l.mappedBy(propertyOf(a))).Attributes {
		a.Table, a.Link = owner.Table, owner.Link.Reversed()
	}
}
