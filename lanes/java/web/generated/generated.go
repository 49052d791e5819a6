// Package generated finds the routes of classes whose mappings are on an interface that the build generates from
// an OpenAPI description, and that is therefore not in the project.
package generated

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/project/config"
	"github.com/cascade-graph/cascade/lanes/java/project/openapi"
	"github.com/cascade-graph/cascade/lanes/java/spring/entry"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Rule is that of the endpoints that are found this way.
const Rule = "openapi-operation"

// Supertypes returns those of a class that are in neither the project nor the platform.
func Supertypes(class *model.Class) (unseen []*model.Class) {
	for _, t := range class.Ancestors() {
		name := t.Class.Qualified
		platform := strings.HasPrefix(name, "java") || strings.HasPrefix(name, "jakarta.") ||
			strings.HasPrefix(name, "org.springframework.") || strings.HasPrefix(name, "kotlin.")
		if t.Class.IsLibrary() && (!platform || strings.HasSuffix(name, "Api")) {
			unseen = append(unseen, t.Class)
		}
	}
	return unseen
}

// suffixes are what generators put after a tag, or a path's first segment, to name an interface.
var suffixes = []string{"ApiDelegate", "ApiService", "Api", "Resource"}

// Stem returns an interface's name without the generator's suffix, and whether it has one.
func Stem(class *model.Class) (string, bool) {
	for _, suffix := range suffixes {
		if stem, found := strings.CutSuffix(class.Name, suffix); found {
			return stem, true
		}
	}
	return "", false
}

// Operations finds a method's operations by its name. Of several, those that give their name to the interface count.
func Operations(class *model.Class, m *model.Method) []openapi.Operation {
	if m.Class != class || !m.HasBody() || !m.Has(ir.Public) || m.Has(ir.Static) || len(m.Overridden()) > 0 {
		return nil
	}
	unseen := Supertypes(class)
	if unseen == nil {
		return nil
	}
	all := class.File().World().Config.Operations(class.File().Module, m.Name)
	own := slices.DeleteFunc(slices.Clone(all), func(operation openapi.Operation) bool {
		return !slices.ContainsFunc(unseen, func(c *model.Class) bool { return isNamedAfter(c, operation) })
	})
	if len(own) > 0 {
		return own
	}
	return all
}

func isNamedAfter(class *model.Class, operation openapi.Operation) bool {
	stem, _ := Stem(class)
	first, _, _ := strings.Cut(strings.TrimPrefix(operation.Path, "/"), "/")
	return slices.ContainsFunc(append([]string{first}, operation.Tags...), func(name string) bool {
		return openapi.Fold(name) == openapi.Fold(stem)
	})
}

// ReportUnknown says that a method with no operation may be a handler all the same.
func ReportUnknown(out *link.Out, class *model.Class, m *model.Method) {
	unseen := Supertypes(class)
	if unseen == nil || m.Class != class || !m.Has(ir.Public) || len(m.Overridden()) > 0 ||
		!m.IsMarkedOverride() {
		return
	}
	named := slices.IndexFunc(unseen, func(c *model.Class) bool {
		_, found := Stem(c)
		return found
	})
	owner := unseen[max(named, 0)]
	gap := fact.Gap{
		Kind: fact.GapRoute, From: m.ID(), Name: owner.Name, Line: m.Line(),
		Reason: "its mapping may be on " + owner.Name + ", whose source is not in the project",
	}
	if named >= 0 {
		gap.Remedy = "if that is generated from an OpenAPI file that lies elsewhere, keep a copy in the " +
			`repository and name it in the profile: ` +
			`{"lanes": {"java": {"` + config.DescriptionsSetting + `": ["path/to/copy.yaml"]}}}`
		// The path is unknown, but a change that reaches the handler still reaches a client.
		entry.Add(out, class, m, "http", owner.Name+"."+m.Name)
	}
	out.Shard.Gaps = append(out.Shard.Gaps, gap)
}
