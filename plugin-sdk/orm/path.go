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

	resolve Resolver
}

// Path returns the path that is just this attribute.
func (a *Attribute) Path() Path { return Path{Attributes: []*Attribute{a}} }

// Root returns the path that is just the entity, and touches nothing.
func (p Plan) Root(e *Entity) Path { return p.resolve.Root(e) }

// Root returns the path that is just the entity, for use outside a plan.
func (r Resolver) Root(e *Entity) Path { return Path{Entity: e, resolve: r} }

// Known reports whether the path leads anywhere.
func (p Path) Known() bool { return p.Entity != nil || len(p.Attributes) > 0 }

// Target returns the entity at the end of the path, if there is one.
func (p Path) Target() *Entity {
	if len(p.Attributes) > 0 {
		return p.resolve.complete(p.Attributes[0]).Target
	}
	return p.Entity
}

// Child returns the path one attribute further, and touches nothing.
func (p Path) Child(name string) Path {
	var found []*Attribute
	if len(p.Attributes) == 0 && p.Entity != nil {
		found = p.Entity.child(name)
	}
	for _, a := range p.Attributes {
		if target := p.resolve.complete(a).Target; target != nil {
			found = append(found, target.child(name)...)
		} else {
			found = append(found, named(a.Parts, name)...)
		}
	}
	next := Path{resolve: p.resolve}
	for _, a := range found {
		a = p.resolve.complete(a)
		if !slices.Contains(next.Attributes, a) {
			next.Attributes = append(next.Attributes, a)
		}
	}
	return next
}

// child returns the attribute with that name, once for each member of the family that has it.
func (e *Entity) child(name string) (found []*Attribute) {
	for _, member := range e.Family() {
		found = append(found, named(member.Attributes, name)...)
	}
	if found != nil || name != e.KeyAlias || name == "" {
		return found
	}
	if i := slices.IndexFunc(e.Attributes, func(a *Attribute) bool { return a.Is(Key) }); i >= 0 {
		return e.child(e.Attributes[i].Name)
	}
	return nil
}

func named(attributes []*Attribute, name string) []*Attribute {
	if i := slices.IndexFunc(attributes, func(a *Attribute) bool { return a.Name == name }); i >= 0 {
		return attributes[i : i+1]
	}
	return nil
}

// Walk follows attribute names, joining the relations on the way. The result
// is unknown when one of the names is.
func (p Plan) Walk(from Path, names ...string) Path {
	from.resolve = p.resolve
	for i, name := range names {
		next := from.Child(name)
		if !next.Known() {
			return next
		}
		// The target's key is the foreign key itself, so no join is made for it.
		if i == len(names)-1 && next.Attributes[0].Is(Key) && len(from.Attributes) > 0 && from.Attributes[0].InRow() {
			return Path{Attributes: foreignKeys(p.resolve.flatten(from.Attributes))}
		}
		p.Join(from)
		from = next
	}
	return from
}

func foreignKeys(relations []*Attribute) []*Attribute {
	var keys []*Attribute
	for _, a := range relations {
		for _, column := range a.Link.Far {
			keys = append(keys, &Attribute{Name: a.Name, Table: a.Table, Column: fact.Column{Name: column}})
		}
	}
	return keys
}
