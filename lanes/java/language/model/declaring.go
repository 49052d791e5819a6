package model

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/index"
)

// Declaring returns the project's classes that declare a method of that name, ordered by file. Tests are included.
func (w *World) Declaring(method string) (found []*Class) {
	for _, source := range w.lookup(index.Method.With(method)) {
		for _, c := range w.fileOf(source).Classes() {
			if slices.ContainsFunc(c.MethodsNamed(method), func(m *Method) bool { return m.Class == c }) {
				found = append(found, c)
			}
		}
	}
	return found
}
