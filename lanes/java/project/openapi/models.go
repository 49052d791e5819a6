package openapi

import (
	"path"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"
)

// A Model is a schema that generators make a class of. It holds each key of its JSON under the Fold of that key.
type Model map[string]string

// Model returns the schema that has the name of a class, or nil.
func (d *Description) Model(class string) Model { return d.parsed().models[Fold(class)] }

// models holds the named schemas by the Fold of their names.
type models map[string]Model

func (all models) addOperation(operation *openapi3.Operation) {
	var contents []openapi3.Content
	if body := operation.RequestBody; body != nil && body.Value != nil {
		contents = append(contents, body.Value.Content)
	}
	if operation.Responses != nil {
		for _, response := range operation.Responses.Map() {
			if response != nil && response.Value != nil {
				contents = append(contents, response.Value.Content)
			}
		}
	}
	seen := map[*openapi3.Schema]bool{}
	for _, content := range contents {
		for _, media := range content {
			if media != nil {
				all.add(media.Schema, seen)
			}
		}
	}
}

// add names a schema after the component or the file that it is in, and goes on to those inside it.
func (all models) add(ref *openapi3.SchemaRef, seen map[*openapi3.Schema]bool) {
	if ref == nil || ref.Value == nil {
		return
	}
	if name := Fold(strings.TrimSuffix(path.Base(ref.Ref), path.Ext(ref.Ref))); ref.Ref != "" {
		if all[name] == nil {
			all[name] = Model{}
		}
		all[name].addKeys(ref, map[*openapi3.Schema]bool{})
	}
	if seen[ref.Value] {
		return
	}
	seen[ref.Value] = true
	all.add(ref.Value.Items, seen)
	for _, property := range ref.Value.Properties {
		all.add(property, seen)
	}
	for _, parts := range []openapi3.SchemaRefs{ref.Value.AllOf, ref.Value.OneOf, ref.Value.AnyOf} {
		for _, part := range parts {
			all.add(part, seen)
		}
	}
}

func (m Model) addKeys(ref *openapi3.SchemaRef, seen map[*openapi3.Schema]bool) {
	if ref == nil || ref.Value == nil || seen[ref.Value] {
		return
	}
	seen[ref.Value] = true
	for key := range ref.Value.Properties {
		// Of two keys that fold alike, the choice must not depend on the order of a map.
		if known, taken := m[Fold(key)]; !taken || key < known {
			m[Fold(key)] = key
		}
	}
	for _, part := range ref.Value.AllOf {
		m.addKeys(part, seen)
	}
}
