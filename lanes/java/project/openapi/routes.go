package openapi

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// routesOnly returns a file of a description without what lies beside its routes: schemas, examples and prose.
func routesOnly(text []byte) []byte {
	var root yaml.Node
	if yaml.Unmarshal(text, &root) != nil {
		return text
	}
	prune(&root)
	if pruned, err := yaml.Marshal(&root); err == nil {
		return pruned
	}
	return text
}

var besideRoutes = []string{
	"info", "externalDocs", "security", "securitySchemes", "securityDefinitions", "webhooks", "callbacks",
	"schemas", "definitions", "parameters", "requestBody", "requestBodies", "responses", "headers", "examples", "links",
	"summary", "description", "deprecated",
}

func prune(node *yaml.Node) {
	if node.Kind == yaml.MappingNode {
		var kept []*yaml.Node
		for pair := range slices.Chunk(node.Content, 2) {
			if !slices.Contains(besideRoutes, pair[0].Value) {
				kept = append(kept, pair...)
			}
		}
		node.Content = kept
	}
	for _, child := range node.Content {
		prune(child)
	}
}
