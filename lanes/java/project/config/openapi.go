package config

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// An Operation is declared by an OpenAPI description, from which a build generates interfaces.
type Operation struct {
	Method, Path string
	// Base is the path of the description's first server.
	Base string
	id   string
}

// apiPatterns name the files that may be descriptions.
var apiPatterns = []string{"*api*.{yml,yaml}", "swagger*.{yml,yaml,json}", "openapi*.json", "**/{api,openapi,swagger}/*.{yml,yaml}"}

// Operations returns those for which generators make a method of that name.
func (e *Env) Operations(method string) []Operation {
	var found []Operation
	for _, f := range e.files {
		for _, operation := range f.operations {
			if operation.id == canonical(method) && !slices.Contains(found, operation) {
				found = append(found, operation)
			}
		}
	}
	return found
}

// parseOperations returns nothing for a file that is no description.
func parseOperations(text []byte) (operations []Operation) {
	var description struct {
		BasePath string `yaml:"basePath"`
		Servers  []struct{ URL string }
		Paths    map[string]map[string]yaml.Node
	}
	if yaml.Unmarshal(text, &description) != nil {
		return nil
	}
	base := description.BasePath
	if len(description.Servers) > 0 {
		url := withoutCredentials(description.Servers[0].URL)
		base = strings.TrimPrefix(url, origin(url))
	}
	for route, item := range description.Paths {
		for method, node := range item {
			var operation struct {
				ID string `yaml:"operationId"`
			}
			if node.Decode(&operation) == nil && operation.ID != "" {
				id := strings.NewReplacer(" ", "", ".", "").Replace(canonical(operation.ID))
				operations = append(operations, Operation{strings.ToUpper(method), route, path.Clean("/" + base), id})
			}
		}
	}
	slices.SortFunc(operations, func(a, b Operation) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Method, b.Method)) })
	return operations
}
