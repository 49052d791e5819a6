// Package mapping reads JPA's and Hibernate's annotations into the entities of package orm.
//
// Each inheritance hierarchy is mapped by itself, when it is first asked for. Its relations are
// deferred: they have their columns, but find the entity at the other end only when a query goes
// there. So an edit to an entity links again only the code that uses it or one of its neighbours.
package mapping

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A Model finds the project's entities.
type Model struct{ w *model.World }

// Of returns the project's model.
func Of(w *model.World) Model { return Model{w} }

type (
	hierarchyKey struct{ *model.Class }
	relationKey  struct{ *orm.Attribute }
	namesKey     struct{}
)

// Entity returns the entity that a class is or extends, or nil.
func (m Model) Entity(class *model.Class) *orm.Entity {
	var nearest, root *model.Class
	for _, t := range class.Ancestors() {
		if isDeployedEntity(t.Class) {
			nearest, root = cmp.Or(nearest, t.Class), t.Class
		}
	}
	if root == nil {
		return nil
	}
	return model.Memo(m.w, hierarchyKey{root}, func() map[*model.Class]*orm.Entity {
		return buildHierarchy(root)
	})[nearest]
}

func isDeployedEntity(class *model.Class) bool {
	return !class.IsLibrary() && IsEntity(class) && !class.File().Test
}

func entityName(class *model.Class) string {
	return cmp.Or(JPA(class.Annotations(), "Entity").Text("name"), class.Name)
}

// Resolve is the model's orm.Resolver.
func (m Model) Resolve(a *orm.Attribute) *orm.Attribute {
	if !a.Is(orm.Deferred) {
		return a
	}
	return model.Memo(m.w, relationKey{a}, func() *orm.Attribute {
		complete := *a
		complete.Target, complete.Traits = m.Entity(sourceOf(a).target), a.Traits&^orm.Deferred
		return &complete
	})
}

// Root returns the path that is just the entity.
func (m Model) Root(e *orm.Entity) orm.Path { return orm.Resolver(m.Resolve).Root(e) }

// Sharing names each entity's shared statements after its class.
func (m Model) Sharing() orm.Sharing {
	return orm.Sharing{Resolve: m.Resolve, ID: func(e *orm.Entity, operation string) string {
		if IsAggregate(e) {
			return "" // no shard declares it
		}
		return model.StatementID(Class(e).ID(), "#"+operation)
	}}
}

// Classes returns the class of every entity.
func (m Model) Classes() []*model.Class {
	return slices.DeleteFunc(meta.Annotated(m.w, meta.EE("persistence.Entity")...), func(class *model.Class) bool {
		return !isDeployedEntity(class)
	})
}

// Named returns the entity that a query in the file means by a name, or nil.
func (m Model) Named(name string, from *model.File) *orm.Entity {
	byName := model.Memo(m.w, namesKey{}, func() map[string][]*model.Class {
		byName := map[string][]*model.Class{}
		for _, class := range m.Classes() {
			// Generated query types go by the class's simple name. Behind a dot, it yields to an entity's name.
			for _, name := range slices.Compact([]string{entityName(class), class.Qualified, "." + class.Name}) {
				byName[name] = append(byName[name], class)
			}
		}
		return byName
	})
	candidates := byName[name]
	if candidates == nil {
		candidates = byName["."+name]
	}
	var best *model.Class
	rank := func(c *model.Class) uint { return uint(from.Module.Distance(c.File().Module)) } // the unseen come last
	for _, class := range candidates {
		if from.Reaches(class.File()) && (best == nil || rank(class) < rank(best)) {
			best = class
		}
	}
	return m.Entity(best)
}

// A source is what an attribute was read from.
type source struct {
	member
	// target is the entity class that a relation leads to.
	target *model.Class
}

func sourceOf(a *orm.Attribute) *source {
	if s, ok := a.Source.(*source); ok {
		return s
	}
	return &source{}
}

func entityOf(e *orm.Entity) *entity {
	own, _ := e.Source.(*entity)
	return own
}

// Class returns the class of an entity.
func Class(e *orm.Entity) *model.Class { return entityOf(e).class }

// Problems says what in an entity's mapping could not be read.
func Problems(e *orm.Entity) []string { return entityOf(e).problems }

// Field returns the field behind an attribute, or nil.
func Field(a *orm.Attribute) *model.Field { return sourceOf(a).field }

// Annotations returns those of an attribute's field and getter.
func Annotations(a *orm.Attribute) model.Annotations { return sourceOf(a).annotations }
