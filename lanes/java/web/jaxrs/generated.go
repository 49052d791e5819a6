package jaxrs

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/project/layout"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
	"github.com/cascade-graph/cascade/lanes/java/web/generated"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// linkGenerated adds the endpoints of a resource whose annotations are all on a generated interface.
func linkGenerated(out *link.Out, class *model.Class) {
	named := slices.ContainsFunc(generated.Supertypes(class), func(c *model.Class) bool {
		_, found := generated.Stem(c)
		return found
	})
	if !named || class.Name == "" || !servesJAXRS(out.File) || isSpringHandler(class) {
		return
	}
	var unknown []*model.Method
	found := false
	for _, m := range class.Methods() {
		if Mapping(class, m).Method != "" {
			continue
		}
		operations := generated.Operations(class, m)
		if operations == nil {
			unknown = append(unknown, m)
		}
		for _, operation := range operations {
			generated.Bind(out, class, m, operation)
			for _, prefix := range prefixes(out, class) {
				found = true
				route.Add(out, fact.Endpoint{
					Method: operation.Method, Path: route.Join(prefix, operation.Path), Handler: m.ID(), Line: m.Line(),
					Grade: fact.SoundSet, Rule: generated.Rule,
				})
			}
		}
	}
	// Other libraries have interfaces with such names too, so it takes some sign that this one is a resource.
	if found || class.Annotations().Get(resourceMarks...) != nil || slices.ContainsFunc(unknown, returnsResponse) {
		for _, m := range unknown {
			generated.ReportUnknown(out, class, m)
		}
	}
}

var resourceMarks = meta.EE("ws.rs.Path", "ws.rs.ext.Provider")

func returnsResponse(m *model.Method) bool { return m.Result().Is(responses...) }

var responses = meta.EE("ws.rs.core.Response")

func isSpringHandler(class *model.Class) bool {
	return meta.OnClass(class, "org.springframework.stereotype.Controller", route.RequestMapping) != nil ||
		slices.ContainsFunc(class.Supertypes(), func(t *model.Type) bool {
			return strings.HasSuffix(t.Class.Name, "Delegate")
		})
}

type servesKey struct{ *layout.Module }

func servesJAXRS(file *model.File) bool {
	isJAXRS := func(i model.Import) bool { return strings.Contains(i.Name, ".ws.rs.") }
	return slices.ContainsFunc(file.Imports(), isJAXRS) ||
		model.Memo(file.World(), servesKey{file.Module}, func() bool {
			servers := []string{"ws.rs", "jersey", "resteasy", "quarkus-rest", "jaxrs", "dropwizard",
				"openapi-generator-server"}
			return slices.ContainsFunc(servers, file.Module.HasLibrary)
		})
}
