package libraries

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// noteCall tells the core which of the profile's rows select a call, so that it can name those that select nothing.
func (m *Models) noteCall(out *link.Out, call model.Call) {
	if m.HasProfileRows() {
		m.NoteUse(out.Shard, PathOf(call), func(row *library.Model) bool {
			return CoversSubtype(row, call.ReceiverType().Erasure())
		})
	}
}

// noteClass does the same for the rows that select a method by its annotation or by the class's supertypes.
func (m *Models) noteClass(out *link.Out, class *model.Class) {
	if !m.HasProfileRows() {
		return
	}
	for _, method := range class.Methods() {
		m.NoteUse(out.Shard, method.Name, func(row *library.Model) bool {
			return row.Role == library.Listen && CoversSubtype(row, class)
		})
		m.NoteUse(out.Shard, library.Annotation, func(row *library.Model) bool {
			return slices.ContainsFunc(method.Annotations(),
				func(a *model.Annotation) bool { return Covers(row, a.Class) }) ||
				method.Annotations().Find(row.Libraries()...) != nil
		})
	}
}
