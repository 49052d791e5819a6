package libraries

import (
	"cmp"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// ForAnnotations returns the row of a role for one of a method's annotations, and that annotation. One of the project's
// own also stands for those that it is annotated with.
func (m *Models) ForAnnotations(role library.Role, method *model.Method) (*library.Model, *model.Annotation) {
	for _, written := range method.Annotations() {
		if written.Class.IsJDK() {
			continue
		}
		candidates := model.Annotations{written}
		if !written.Class.IsLibrary() {
			candidates = append(candidates, written.Class.Annotations()...)
		}
		for _, candidate := range candidates {
			row := m.FindFunc(role, library.Annotation, func(row *library.Model) bool {
				return Covers(row, candidate.Class)
			})
			if row != nil {
				return row, cmp.Or(method.Annotations().Find(row.Libraries()...), candidate)
			}
		}
	}
	return nil, nil
}

// Elements returns the names of the annotation's elements that a source lists.
func Elements(source library.Source) (names []string) {
	for _, place := range source.Places() {
		if place.Root == library.Element {
			names = append(names, place.Text)
		}
	}
	return names
}

// TextIn returns what an annotation has at the first place of a source that it fills, or "".
func TextIn(a *model.Annotation, source library.Source) string {
	for _, place := range source.Places() {
		switch {
		case place.Root == library.Constant:
			return place.Text
		case a == nil:
		case place.Root == library.FunctionName:
			return a.Class.Name
		case place.Root == library.Element && a.Text(place.Text) != "":
			return a.Text(place.Text)
		}
	}
	return ""
}
