package contract

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A schemaReader reads JSON Schemas and OpenAPI descriptions, in JSON or YAML, from one side of a change.
type schemaReader struct {
	read   func(file string) string
	parsed map[string]map[string]any
}

// A part is an object in a file. It has no members if it is something else.
type part struct {
	file    string
	members map[string]any
}

func (p part) with(value any) part {
	members, _ := value.(map[string]any)
	return part{p.file, members}
}

func (p part) at(name string) part { return p.with(p.members[name]) }

// listed returns the items of the lists under some names.
func (p part) listed(names ...string) (items []any) {
	for _, name := range names {
		list, _ := p.members[name].([]any)
		items = append(items, list...)
	}
	return items
}

func (r *schemaReader) open(file string) part {
	members, isKnown := r.parsed[file]
	if !isKnown {
		parse := yaml.Unmarshal
		if path.Ext(file) == ".json" {
			parse = json.Unmarshal // YAML takes neither tabs nor a repeated key
		}
		if parse([]byte(r.read(file)), &members) != nil {
			members = nil
		}
		if r.parsed == nil {
			r.parsed = map[string]map[string]any{}
		}
		r.parsed[file] = members
	}
	return part{file, members}
}

// referenceDepth ends a schema that is made of itself.
const referenceDepth = 4

// resolved follows references, within a file and to the project's other files.
func (r *schemaReader) resolved(p part) part {
	for range referenceDepth {
		reference, refers := p.members["$ref"].(string)
		if !refers {
			break
		}
		file, pointer, _ := strings.Cut(reference, "#")
		if file == "" {
			file = p.file
		} else if file = path.Join(path.Dir(p.file), file); !isDocument(file) {
			return part{}
		}
		p = r.open(file)
		for name := range strings.FieldsFuncSeq(pointer, func(c rune) bool { return c == '/' }) {
			p = p.at(strings.ReplaceAll(name, "~1", "/"))
		}
	}
	return p
}

// requiredIn returns the keys that each operation of a file requires, and under "" those of its own schemas.
func (r *schemaReader) requiredIn(file string) map[string][]string {
	root := r.open(file)
	if root.members == nil {
		return nil
	}
	required := map[string][]string{"": r.requiredBy(root, referenceDepth)}
	for _, named := range []part{root, root.at("definitions"), root.at("$defs")} {
		for name := range named.members {
			required[""] = append(required[""], r.requiredBy(named.at(name), referenceDepth)...)
		}
	}
	paths := r.resolved(root.at("paths"))
	for route := range paths.members {
		item := r.resolved(paths.at(route))
		for method := range item.members {
			operation := r.resolved(item.at(method))
			required[strings.ToUpper(method)+" "+route] = slices.Concat(r.requiredOf(item), r.requiredOf(operation))
		}
	}
	return required
}

func (r *schemaReader) requiredOf(operation part) (keys []string) {
	for _, listed := range operation.listed("parameters") {
		switch parameter := r.resolved(operation.with(listed)); parameter.members["in"] {
		case "body":
			keys = append(keys, r.requiredBy(parameter.at("schema"), referenceDepth)...)
		case "query", "formData":
			if name, isText := parameter.members["name"].(string); isText && parameter.members["required"] == true {
				keys = append(keys, name)
			}
		}
	}
	content := r.resolved(operation.at("requestBody")).at("content")
	for format := range content.members {
		keys = append(keys, r.requiredBy(content.at(format).at("schema"), referenceDepth)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(keys)))
}

func (r *schemaReader) requiredBy(schema part, depth int) (keys []string) {
	schema = r.resolved(schema)
	for _, listed := range schema.listed("required") {
		if key, isText := listed.(string); isText {
			keys = append(keys, key)
		}
	}
	for _, inner := range schema.listed("allOf", "oneOf", "anyOf") {
		if depth > 0 {
			keys = append(keys, r.requiredBy(schema.with(inner), depth-1)...)
		}
	}
	return keys
}
