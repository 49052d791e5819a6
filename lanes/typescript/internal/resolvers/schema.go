package resolvers

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/graphql"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const typeKey = "graphql type:"

// maxTokens bounds the parser's recursion, far above the largest public schemas.
const maxTokens = 2_000_000

var (
	definesType = regexp.MustCompile(`(?m)^\s*(?:extend\s+)?(?:type|interface)\s+\w+[^=\n]*\{`)
	scalars     = []string{"ID", "String", "Int", "Float", "Boolean"}
)

// typesIn returns the types that a schema's text defines. Fields of the built-in scalars lead nowhere, and are left
// out.
func typesIn(text string) (types []fact.ResultType) {
	if !strings.Contains(text, "{") || !definesType.MatchString(text) {
		return nil
	}
	schema, err := parser.ParseSchemaWithLimit(graphql.Source(text), maxTokens)
	if err != nil {
		return nil
	}
	for _, definition := range slices.Concat(schema.Definitions, schema.Extensions) {
		for _, member := range definition.Types {
			types = append(types, fact.ResultType{Name: member, Supertypes: []string{definition.Name}})
		}
		if definition.Kind != ast.Object && definition.Kind != ast.Interface {
			continue
		}
		typ := fact.ResultType{Name: definition.Name, Supertypes: definition.Interfaces}
		for _, field := range definition.Fields {
			if name := field.Type.Name(); !slices.Contains(scalars, name) {
				typ.Fields = append(typ.Fields, fact.ResultField{Name: field.Name, Type: name})
			}
		}
		types = append(types, typ)
	}
	return types
}

// textsIn returns the types in a script's strings and templates.
func textsIn(file *ir.File) (types []fact.ResultType) {
	for n := range file.Root().Find(ir.String) {
		text := n.Text()
		if template := n.Parent(); template.Kind() == ir.Template {
			if template.Get(ir.Item) != n && n.Position() > 1 {
				continue
			}
			text = ""
			for part := range template.Children() {
				if part.Kind() == ir.String {
					text += part.Text() + " "
				}
			}
		}
		types = append(types, typesIn(text)...)
	}
	return types
}

func schemaTexts(u *script.Unit) { u.Out.ResultTypes = append(u.Out.ResultTypes, textsIn(u.File)...) }

func publishSchemaTexts(u *script.Unit) {
	for _, typ := range textsIn(u.File) {
		u.Publish(typeKey+typ.Name, ir.Node{})
	}
}

func schemaFiles(u *script.Unit) {
	for _, file := range u.Glob(graphql.Glob) {
		if types := typesIn(string(u.Read(file))); types != nil {
			u.Shard("schema "+file, file, u.PackageOf(file).App).ResultTypes = types
		}
	}
}

type fileTypesKey struct{}

// isSchemaType reports whether a property is named after a type of the project's schema, and holds functions that take
// what a resolver does.
func isSchemaType(u *script.Unit, property ir.Node) bool {
	fields := property.Get(ir.Value)
	if property.Kind() != ir.Property || fields.Kind() != ir.Object ||
		!fields.Get(ir.Item).Get(ir.Value).Get(ir.Param).Exists() {
		return false
	}
	if u.IsPublished(typeKey + property.Text()) {
		return true
	}
	return script.Stable(u, fileTypesKey{}, func(u *script.Unit) map[string]bool {
		names := map[string]bool{}
		for _, file := range u.Glob(graphql.Glob) {
			for _, typ := range typesIn(string(u.Read(file))) {
				names[typ.Name] = true
			}
		}
		return names
	})[property.Text()]
}
