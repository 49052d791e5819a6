package dto

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// This file reads JSON Schema: written in code or imported, and with its references.

const (
	namedSchemasKey = "named schemas"
	// largestSchema is the size above which a JSON file holds data.
	largestSchema = 256 << 10
)

// surveySchemas finds the calls by which Fastify and Ajv learn the schemas that others refer to.
func surveySchemas(u *script.Unit) {
	if u.Out.Test || !u.Package.Has("fastify", "ajv") || !slices.Contains(u.File.Strings, "addSchema") {
		return
	}
	for call := range u.File.Root().Find(ir.Call) {
		if call.Get(ir.Callee).Text() == "addSchema" {
			u.Publish(namedSchemasKey, call)
		}
	}
}

func isJSONSchema(u *script.Unit, object *eval.Value) bool {
	has := func(kind eval.Kind, names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return u.Member(object, name).Kind == kind })
	}
	return has(eval.List, "required", "allOf", "anyOf", "oneOf") || has(eval.String, "type", "$ref")
}

// jsonSchemaKeys knows that Fastify fills in a default before it looks for the key. Root is what "#" means.
func jsonSchemaKeys(u *script.Unit, root, schema *eval.Value, depth int) keys {
	if schema == nil || schema.Kind != eval.Object || depth <= 0 {
		return keysOf(u, schema, max(depth, 0))
	}
	each := func(names ...string) (parts []keys) {
		for _, name := range names {
			for _, part := range u.Elements(u.Member(schema, name)) {
				parts = append(parts, jsonSchemaKeys(u, root, part, depth/2))
			}
		}
		return parts
	}
	own := keys{}
	for _, element := range u.Elements(u.Member(schema, "required")) {
		name, isKnown := element.Constant()
		property := u.Path(schema, "properties", name)
		switch {
		case !isKnown:
		case property.Absent() || u.Member(property, "default").Absent():
			own[name] = key{property, flow.Certain}
		default:
			own[name] = key{property, flow.Needless}
		}
	}
	parts := append(each("allOf"), own, ofAny(each("anyOf", "oneOf")))
	for _, branch := range []string{"then", "else"} {
		parts = append(parts, jsonSchemaKeys(u, root, u.Member(schema, branch), depth/2).atMost(flow.Possible))
	}
	if reference, refers := u.Member(schema, "$ref").Constant(); refers {
		id, _, _ := strings.Cut(reference, "#")
		if id != "" {
			root = namedSchema(u, id)
		}
		parts = append(parts, jsonSchemaKeys(u, root, referredSchema(u, root, reference), depth/2))
	}
	return ofAll(parts)
}

// referredSchema returns what a reference such as "order#/definitions/line" means, or nil.
func referredSchema(u *script.Unit, root *eval.Value, reference string) *eval.Value {
	id, pointer, _ := strings.Cut(reference, "#")
	if id != "" {
		root = namedSchema(u, id)
	}
	if root == nil || pointer == "" {
		return root
	}
	return u.Path(root, strings.Split(strings.TrimPrefix(pointer, "/"), "/")...)
}

// namedSchema returns nil unless the package has just one schema of that name.
func namedSchema(u *script.Unit, id string) (found *eval.Value) {
	for _, call := range u.Lookup(namedSchemasKey) {
		if u.PackageOf(call.File.Path).Dir != u.Package.Dir {
			continue
		}
		for _, env := range u.Iterations(call, nil) {
			args := &eval.Args{Call: call, Env: env}
			schema := u.Arg(args, 0)
			if isImportedJSON(schema) {
				schema = importedJSON(u, schema)
			}
			if idOf(u, schema) != id && u.Arg(args, 1).Text != id {
				continue
			}
			if found != nil {
				return nil
			}
			found = schema
		}
	}
	return found
}

func idOf(u *script.Unit, schema *eval.Value) string {
	if isTypeBox(schema) {
		schema = u.Arg(schema.Args, 1)
	}
	id, _ := u.Member(schema, "$id").Constant()
	return strings.TrimSuffix(id, "#")
}

func isImportedJSON(v *eval.Value) bool {
	return v.Kind == eval.External && strings.HasSuffix(v.Package, ".json") && !strings.Contains(v.Path, "(")
}

type jsonFile struct{ path string }

// importedJSON returns the part of a JSON file that an import of it stands for.
func importedJSON(u *script.Unit, imported *eval.Value) *eval.Value {
	whole := script.Shared(u, jsonFile{imported.Package}, func(u *script.Unit) *eval.Value {
		if !IsInProject(u, imported.Package) {
			return eval.Anything
		}
		var parsed any
		if text := u.Read(imported.Package); len(text) > largestSchema || json.Unmarshal(text, &parsed) != nil {
			return eval.Anything
		}
		return valueOfJSON(parsed)
	})
	if imported.Path == "" {
		return whole
	}
	return u.Path(whole, strings.Split(imported.Path, ".")...)
}

func valueOfJSON(parsed any) *eval.Value {
	switch parsed := parsed.(type) {
	case string:
		return eval.Text(parsed)
	case []any:
		list := eval.ListOf()
		for _, element := range parsed {
			list.Items = append(list.Items, valueOfJSON(element))
		}
		return list
	case map[string]any:
		object := eval.Merge()
		for _, name := range slices.Sorted(maps.Keys(parsed)) {
			object.Fields = append(object.Fields, eval.NewProp(name, valueOfJSON(parsed[name])))
		}
		return object
	}
	return eval.Anything
}

// IsInProject reports whether a file lies in the project's root, or in a package of another root.
func IsInProject(u *script.Unit, file string) bool {
	pkg := u.PackageOf(file)
	return !strings.HasPrefix(file, "../") || strings.HasPrefix(file, pkg.Dir+"/") && len(pkg.Dependencies) > 0
}
