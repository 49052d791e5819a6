package orm

import (
	"slices"

	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A Mapper describes entities for the flow of values.
type Mapper struct {
	// ID returns the id of an entity's flow.Mapping, which Loaded and Stored name. It is empty if there is none.
	ID func(*Entity) string
	// Step returns the field that holds an attribute. Without it, that is the field of the attribute's name.
	Step func(*Attribute) flow.Step
	// Resolve is needed only for Deferred relations.
	Resolve Resolver
}

// Mapping says which column each field of an entity, or of one of its subclasses, is kept in.
// A foreign key is the key of the related entity, as in owner.id.
func (m Mapper) Mapping(e *Entity) flow.Mapping {
	var attributes []*Attribute
	for _, member := range e.Family() {
		for _, a := range member.Attributes {
			if !slices.Contains(attributes, a) {
				attributes = append(attributes, a)
			}
		}
	}
	return flow.Mapping{ID: m.ID(e), Attributes: m.attributes(nil, attributes)}
}

func (m Mapper) step(a *Attribute) flow.Step {
	if m.Step == nil {
		return flow.Step{Name: a.Name}
	}
	return m.Step(a)
}

func (m Mapper) attributes(above []flow.Step, attributes []*Attribute) (all []flow.Attribute) {
	for _, a := range attributes {
		path := append(slices.Clip(above), m.step(a))
		if a.Kind == ToMany || a.Kind == Elements {
			path = append(path, flow.Step{Name: flow.Element})
		}
		a = m.Resolve.complete(a)
		switch {
		case a.Kind == ToOne || a.Kind == ToMany:
			all = append(all, m.relation(path, a)...)
		case len(a.Parts) > 0:
			all = append(all, m.attributes(path, a.Parts)...)
		case a.Column.Name != "":
			all = append(all, mappedColumn(path, a, a.Column.Name))
		}
	}
	return all
}

func mappedColumn(path []flow.Step, a *Attribute, column string) flow.Attribute {
	return flow.Attribute{
		Path: path, Table: a.Table, Column: column,
		Always: a.Is(UpdatesNull), Generated: a.Is(SetOnUpdate | Version),
	}
}

func (m Mapper) relation(path []flow.Step, a *Attribute) (all []flow.Attribute) {
	if a.Target == nil {
		return nil
	}
	if target := m.ID(a.Target); target != "" {
		all = append(all, flow.Attribute{Path: path, Target: target})
	}
	if a.Link.Inverse {
		return all
	}
	for i, column := range a.Link.Far[:min(len(a.Link.Far), len(a.Link.Target.Key))] {
		if key := m.pathTo(a.Link.Target.Key[i], a.Target.Attributes); key != nil {
			all = append(all, mappedColumn(slices.Concat(path, key), a, column))
		}
	}
	return all
}

// pathTo returns the fields that lead to a column, or nil.
func (m Mapper) pathTo(column string, attributes []*Attribute) []flow.Step {
	for _, a := range attributes {
		if a.Kind == Basic && a.Column.Name == column {
			return []flow.Step{m.step(a)}
		}
		if rest := m.pathTo(column, a.Parts); a.Kind == Embedded && rest != nil {
			return slices.Insert(rest, 0, m.step(a))
		}
	}
	return nil
}
