package orm

import (
	"slices"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Path is a place in a query: an entity, or an attribute reached from one.
// The zero Path is unknown, and every operation on it does nothing.
type Path struct {
	Entity *Entity
	// Attributes holds one attribute, as each table of a hierarchy maps it.
	Attributes []*Attribute
}

// Known reports whether the path leads anywhere.
func (p Path) Known() bool { return p.Entity != nil || len(p.Attributes) > 0 }

// Child returns the path one attribute further, and touches nothing.
func (p Path) Child(name string) Path {
	if len(p.Attributes) == 0 {
		if p.Entity == nil {
			return Path{}
		}
		return Path{Attributes: p.Entity.child(name)}
	}
	var next Path
	for _, a := range p.Attributes {
		found := named(a.Parts, name)
		if a.Target != nil {
			found = a.Target.child(name)
		}
		for _, child := range found {
			if !slices.Contains(next.Attributes, child) {
				next.Attributes = append(next.Attributes, child)
			}
		}
	}
	return next
}

// child also takes "id" for the identifier of any name, as Hibernate does.
func (e *Entity) child(name string) []*Attribute {
	found := e.Named(name)
	if i := slices.IndexFunc(e.Attributes, func(a *Attribute) bool { return a.ID }); found == nil && name == "id" && i >= 0 {
		return e.Named(e.Attributes[i].Name)
	}
	return found
}

// Target returns the entity at the end of the path, if there is one.
func (p Path) Target() *Entity {
	if len(p.Attributes) > 0 {
		return p.Attributes[0].Target
	}
	return p.Entity
}

// From puts an entity in a query's FROM clause.
func (p Plan) From(e *Entity) Path {
	if !p.first(e, "from") {
		return Path{Entity: e}
	}
	for _, member := range e.Family() {
		if len(member.Rows) == 0 || (member != e && len(e.Rows) > 0 && member.Rows[0].Table == e.Rows[0].Table) {
			continue
		}
		root := member.Rows[0].Table
		p.touch(fact.Read, member.Primary.Table)
		if member.SoftDelete != "" {
			p.touch(fact.Read, root, member.SoftDelete)
		}
		if member.Parent != nil && member.Discriminator != "" {
			p.touch(fact.Read, root, member.Discriminator)
		}
		if member.Restriction != "" {
			p.AddSQL("SELECT 1 FROM " + root + " WHERE " + member.Restriction)
		}
	}
	return Path{Entity: e}
}

// Walk follows attribute names, joining the associations on the way. The result
// is unknown when one of the names is.
func (p Plan) Walk(from Path, names ...string) Path {
	for i, name := range names {
		next := from.Child(name)
		if !next.Known() {
			return next
		}
		// The target's key is the foreign key itself, so no join is made for it.
		if i == len(names)-1 && next.Attributes[0].ID && len(from.Attributes) > 0 && from.Attributes[0].InRow() {
			return Path{Attributes: foreignKeys(from.Attributes)}
		}
		p.Join(from)
		from = next
	}
	return from
}

func foreignKeys(associations []*Attribute) []*Attribute {
	var keys []*Attribute
	for _, a := range associations {
		for _, column := range a.Link.Far {
			keys = append(keys, &Attribute{Name: a.Name, Table: a.Table, Column: fact.Column{Name: column}})
		}
	}
	return keys
}

// Join joins the association at the end of a path and returns what it leads to.
func (p Plan) Join(path Path) Path {
	for _, a := range path.Attributes {
		if a.IsLink() {
			p.join(a.Table, a.Link.Near, a.Link.Owner)
			p.join(a.Table, a.Link.Far, a.Link.Target)
			p.From(a.Target)
		}
	}
	if target := path.Target(); target != nil {
		return Path{Entity: target}
	}
	return path
}

// Use reads a path as a predicate, an ordering or a function's argument does.
func (p Plan) Use(path Path) {
	if path.Entity != nil {
		for _, member := range path.Entity.Family() {
			if member == path.Entity || len(path.Entity.Rows) == 0 {
				p.touch(fact.Read, member.Primary.Table, member.Primary.Key...)
			}
		}
	}
	for _, a := range Flatten(path.Attributes) {
		switch {
		case a.Formula != "":
			p.AddSQL("SELECT " + a.Formula + " FROM " + a.Table)
		case a.IsLink():
			p.join(a.Table, a.Link.Near, a.Link.Owner)
			p.touch(fact.Read, a.Table, a.Link.Far...)
			p.touch(fact.Read, a.Table, a.Column.Name)
		default:
			p.touch(fact.Read, a.Table, a.Column.Name)
		}
	}
}

// Select reads a path as a query's result or a fetch: whole, if it is an entity.
func (p Plan) Select(path Path) {
	p.Load(path.Entity)
	for _, a := range Flatten(path.Attributes) {
		one := Path{Attributes: []*Attribute{a}}
		if !a.IsLink() {
			p.Use(one)
			continue
		}
		p.Join(one)
		p.touch(fact.Read, a.Table, a.Column.Name)
		p.touch(fact.Read, a.Table, a.Link.Extra...)
		p.whole().loadAttributes(a.Parts, true)
		p.Load(a.Target)
	}
}

// Load reads whole instances, with everything that is fetched eagerly.
func (p Plan) Load(e *Entity) {
	if p.first(e, "load") {
		p.loadRows(e, true)
	}
}

func (p Plan) loadRows(e *Entity, eager bool) {
	p.From(e)
	whole := p.whole()
	for _, member := range e.Family() {
		for i, row := range member.Rows {
			if i == 0 {
				whole.touch(fact.Read, row.Table, member.Discriminator)
			} else {
				whole.join(row.Table, row.Key, member.Rows[0])
			}
		}
		whole.loadAttributes(member.Attributes, eager)
	}
}

func (p Plan) loadAttributes(attributes []*Attribute, eager bool) {
	for _, a := range Flatten(attributes) {
		one := Path{Attributes: []*Attribute{a}}
		if !a.IsLink() || a.InRow() {
			p.Use(one)
		}
		if a.IsLink() && eager && !a.Lazy {
			p.At(fact.Exact, "eager-fetch").Select(one)
		}
	}
}

// Find loads an instance by its identifier.
func (p Plan) Find(e *Entity) {
	p.Use(p.From(e))
	p.Load(e)
}

// Scan reads any column of the entity's own rows, for a condition made at run time.
func (p Plan) Scan(e *Entity) {
	if e != nil {
		p.loadRows(e, false)
	}
}

// FetchEager loads the associations of instances that native SQL has returned.
func (p Plan) FetchEager(e *Entity) {
	for _, a := range Flatten(e.Attributes) {
		if a.IsLink() && !a.Lazy {
			p.At(fact.SoundSet, "eager-fetch").Select(Path{Attributes: []*Attribute{a}})
		}
	}
}

// Fetch loads each association along a path, as an entity graph does.
func (p Plan) Fetch(from Path, names ...string) bool {
	for _, name := range names {
		from = from.Child(name)
		p.Select(from)
	}
	return from.Known()
}
