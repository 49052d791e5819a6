package mvc

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/route"
	"github.com/cascade-graph/cascade/lanes/java/web/generated"
)

// isDelegate recognises a class that a generated controller hands its requests to.
func isDelegate(class *model.Class) bool {
	for _, t := range class.Supertypes() {
		if t.Class.IsLibrary() && strings.HasSuffix(t.Class.Name, "ApiDelegate") {
			return class.IsConcrete()
		}
	}
	return false
}

// generatedMappings returns the mappings that a method has on a generated interface.
func generatedMappings(out *link.Out, class *model.Class, m *model.Method) (mappings []route.Mapping) {
	for _, operation := range generated.Operations(class, m) {
		generated.Bind(out, class, m, operation)
		prefixes := route.Prefixes(class)
		if isDelegate(class) {
			prefixes = []string{operation.Base}
		}
		for _, prefix := range prefixes {
			mappings = append(mappings, route.Mapping{Method: operation.Method, Path: route.Join(prefix, operation.Path)})
		}
	}
	if mappings == nil {
		generated.ReportUnknown(out, class, m)
	}
	return mappings
}
