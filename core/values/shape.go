package values

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A shape is a flow.Shape with what it inherits. A nil one has any field, and knows nothing of it.
type shape struct {
	id string
	// lineage holds its own id, and those of what it extends.
	lineage []string
	open    bool
	custom  flow.Custom
	fields  []*flow.Field
	byName  map[string]*flow.Field
}

func (p *Program) shape(id string) *shape {
	if known, asked := p.shapes[id]; asked || id == "" {
		return known
	}
	var s *shape
	for next := id; next != "" && (s == nil || !slices.Contains(s.lineage, next)); {
		declared := p.declaredShape(next)
		if declared == nil {
			break
		}
		if s == nil {
			s = &shape{id: id, byName: map[string]*flow.Field{}}
		}
		s.lineage, s.open, next = append(s.lineage, next), s.open || declared.Open, declared.Extends
		s.custom.Writer, s.custom.Reader = cmp.Or(s.custom.Writer,
			declared.Writer), cmp.Or(s.custom.Reader, declared.Reader)
		for i := range declared.Fields {
			if field := &declared.Fields[i]; s.byName[field.Name] == nil {
				s.byName[field.Name], s.fields = field, append(s.fields, field)
			}
		}
	}
	p.shapes[id] = s
	return s
}

func (p *Program) declaredShape(id string) *flow.Shape {
	for _, s := range p.defining(id) {
		if at := slices.IndexFunc(s.Shapes, func(declared flow.Shape) bool { return declared.ID == id }); at >= 0 {
			return &s.Shapes[at]
		}
	}
	return nil
}

func (s *shape) field(name string) *flow.Field {
	if s == nil {
		return nil
	}
	return s.byName[name]
}

// find returns the field that a step means, however it is spelled.
func (s *shape) find(at step) *flow.Field {
	if s == nil || at.spelling == fieldName {
		return s.field(at.Name)
	}
	for _, field := range s.fields {
		if at.names(keyOf(field, at.spelling)) {
			return field
		}
	}
	return nil
}

// admit returns a step as this shape's own, unless the shape cannot have it.
func (s *shape) admit(at step) (step, bool) {
	if field := s.find(at); field != nil {
		return step{Step: flow.Step{Name: field.Name, Shape: s.id}}, true
	}
	return at, s == nil || s.open || isOneOfMany(at.Step)
}

// keyOf returns nothing for a field that JSON does not have in that direction.
func keyOf(field *flow.Field, as spelling) string {
	switch {
	case as == writtenKey && field.Traits&flow.NotOut != 0, as == readKey && field.Traits&flow.NotIn != 0:
		return ""
	case as == writtenKey:
		return cmp.Or(field.Out, field.Name)
	case as == readKey:
		return cmp.Or(field.In, field.Name)
	}
	return field.Name
}

// holderOf picks the more exact of the shape that a step was reached through and the one that is expected there.
func (p *Program) holderOf(at step, expected *shape) *shape {
	own := p.shape(at.Shape)
	if own == nil || expected != nil && slices.Contains(expected.lineage, at.Shape) {
		return expected
	}
	return own
}

// toKeys spells a path of fields in JSON, and fails if one of them is hidden. Reading gives an object
// the very shape that is expected, whereas any object can be written.
func (p *Program) toKeys(at *path, expected *shape, as spelling, groups []string) (*path, bool) {
	var keys []step
	var hidden []string
	for ; at != nil; at = at.rest {
		if isOneOfMany(at.Step) {
			keys = append(keys, at.step)
			continue
		}
		holder := p.holderOf(at.step, expected)
		if as == readKey && expected != nil && !expected.open {
			holder = expected
		}
		field := holder.find(at.step)
		switch {
		case slices.Contains(hidden, at.Name), isCallStep(at.Name), field == nil && as == readKey && !holder.isOpen():
			return nil, false
		case field == nil:
			keys, expected, hidden = append(keys, at.asKey()), nil, nil
			continue
		case keyOf(field, as) == "", as == writtenKey && !inGroups(field, groups):
			return nil, false
		case field.Traits&flow.Unwrapped == 0:
			keys = append(keys, step{Step: flow.Step{Name: keyOf(field, as)}})
		}
		if expected = p.shape(field.Shape); as == writtenKey {
			hidden = field.Hides
		}
	}
	return p.pathOf(keys, nil), true
}

// asKey spells a step that no shape explains. A mapper that drops a column's underscores marks the words by case.
func (s step) asKey() step {
	if s.Shape = ""; s.spelling == columnWords && strings.Contains(s.Name, "_") {
		words := strings.Split(strings.ToLower(s.Name), "_")
		for i := 1; i < len(words); i++ {
			first := min(len(words[i]), 1)
			words[i] = strings.ToUpper(words[i][:first]) + words[i][first:]
		}
		s.Name = strings.Join(words, "")
	}
	return s
}

func (s *shape) isOpen() bool { return s == nil || s.open }

func inGroups(field *flow.Field, groups []string) bool {
	return len(field.Groups) == 0 || slices.ContainsFunc(groups, func(group string) bool {
		return group == flow.AllGroups || slices.Contains(field.Groups, group)
	})
}

// toFields is the inverse of toKeys. A key that no shape explains keeps its spelling until one does.
func (p *Program) toFields(at *path, expected *shape, as spelling) (*path, bool) {
	var fields []step
	for ; at != nil; at = at.rest {
		key := at.step
		if isOneOfMany(key.Step) {
			fields = append(fields, key)
			continue
		}
		if key.Shape = ""; key.spelling < columnName {
			key.spelling = as
		}
		if wrapper := p.unwrapping(expected, key); wrapper != nil {
			fields = append(fields, step{Step: flow.Step{Name: wrapper.Name, Shape: expected.id}})
			expected = p.shape(wrapper.Shape)
		}
		admitted, has := expected.admit(key)
		// A subclass may write more keys, but not that of a field which is renamed or hidden.
		if !has && (as == readKey || expected.field(key.Name) != nil) {
			return nil, false
		}
		fields = append(fields, admitted)
		if field := expected.find(key); field != nil {
			expected = p.shape(field.Shape)
		} else {
			expected = nil
		}
	}
	return p.pathOf(fields, nil), true
}

// unwrapping returns the field whose value has a key that the shape itself lacks.
func (p *Program) unwrapping(s *shape, key step) *flow.Field {
	if s == nil || s.find(key) != nil {
		return nil
	}
	for _, field := range s.fields {
		if field.Traits&flow.Unwrapped != 0 && p.shape(field.Shape).find(key) != nil {
			return field
		}
	}
	return nil
}

// convert returns what a flow does to the part of a path that lies beyond its end.
func (p *Program) convert(f *flow.Flow, rest *path, forwards bool) (*path, bool) {
	if rest == nil || f.Kind == flow.Copy {
		return rest, true
	}
	shape := p.shape(f.Shape)
	switch f.Kind {
	case flow.Encode:
		if forwards {
			return p.toKeys(rest, shape, writtenKey, f.Names)
		}
		return p.toFields(rest, shape, writtenKey)
	case flow.Decode:
		if forwards {
			return p.toFields(rest, shape, readKey)
		}
		return p.toKeys(rest, shape, readKey, nil)
	default:
		return p.copyField(f, shape, rest, forwards)
	}
}

// copyField takes a path through a flow that copies an object field by field.
func (p *Program) copyField(f *flow.Flow, shape *shape, rest *path, forwards bool) (*path, bool) {
	first, as := rest.step, fieldName
	switch f.Kind {
	case flow.MapColumns:
		as = columnName
	case flow.MapSnakeColumns:
		as = columnWords
	}
	if forwards && as != fieldName {
		first.spelling = as
	}
	first, has := shape.admit(first)
	loose := step{flow.Step{Name: first.Name}, max(first.spelling, as)}
	if !has || slices.ContainsFunc(f.Names, loose.names) {
		return nil, false
	}
	if !forwards && as != fieldName {
		first = loose
	}
	return p.link(first, rest.rest), true
}
