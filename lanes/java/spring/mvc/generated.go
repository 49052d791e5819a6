package mvc

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/entry"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
	"github.com/cascade-graph/cascade/lanes/java/spring/setting"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// unseenSupertype returns a supertype that is in neither the project nor the platform, or nil.
// Builds generate such interfaces, mappings and all, from an OpenAPI description.
func unseenSupertype(class *model.Class) *model.Class {
	for _, t := range class.Ancestors() {
		name := t.Class.Qualified
		platform := strings.HasPrefix(name, "java") || strings.HasPrefix(name, "jakarta.") || strings.HasPrefix(name, "org.springframework.")
		if t.Class.IsLibrary() && (!platform || strings.HasSuffix(name, "Api")) {
			return t.Class
		}
	}
	return nil
}

// isDelegate recognises a class that a generated controller hands its requests to.
func isDelegate(class *model.Class) bool {
	for _, t := range class.Supertypes() {
		if t.Class.IsLibrary() && strings.HasSuffix(t.Class.Name, "ApiDelegate") {
			return class.IsConcrete()
		}
	}
	return false
}

// generatedMappings finds a method's operation by its name, as generators name methods.
func generatedMappings(out *link.Out, class *model.Class, m *model.Method) (mappings []route.Mapping) {
	unseen := unseenSupertype(class)
	if unseen == nil || m.Class != class || !m.Has(ir.Public) || len(m.Overridden()) > 0 {
		return nil
	}
	for _, operation := range setting.Env(out.File).Operations(m.Name) {
		prefixes := route.Prefixes(class)
		if isDelegate(class) {
			prefixes = []string{operation.Base}
		}
		for _, prefix := range prefixes {
			mappings = append(mappings, route.Mapping{Method: operation.Method, Path: route.Join(prefix, operation.Path)})
		}
	}
	if mappings == nil && m.IsMarkedOverride() {
		out.Shard.Gaps = append(out.Shard.Gaps, fact.Gap{
			Kind: fact.GapRoute, From: m.ID(), Name: unseen.Name, Line: m.Line(),
			Reason: "its mapping may be on " + unseen.Name + ", whose source is not in the project",
		})
		// The path is unknown, but a change that reaches the handler still reaches a client.
		if strings.HasSuffix(strings.TrimSuffix(unseen.Name, "Delegate"), "Api") {
			entry.Add(out, class, m, "http", unseen.Name+"."+m.Name)
		}
	}
	return mappings
}
