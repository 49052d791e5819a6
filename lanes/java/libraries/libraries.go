// Package libraries holds the lane's library rows, and finds the one for a call or a class.
//
// In Java a row's library is a class, and covers its subtypes. Its path is a method's name, "new" for a constructor,
// or "@" for the class used as an annotation. The packages that act on a role ask for its rows here.
package libraries

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

//go:embed rows/*.json
var files embed.FS

var builtIn = sync.OnceValue(func() []library.Row { return library.Load(files, "rows") })

// Models are the rows of one project. Frameworks are made before the first run, so they share a pointer that Use fills.
type Models struct{ *library.Table }

// Use adds the profile's rows to the lane's own. Only the first call counts: other rows come with a new lane.
func (m *Models) Use(profile []library.Row) {
	if m.Table == nil {
		m.Table = library.NewTable(profile, builtIn())
	}
}

// ForCall returns the row of a role for a call, or nil. The lane's own rows are about libraries as they are, so they
// pass over a method that the project overrides. An override is still taken to run what the library's method does.
func (m *Models) ForCall(role library.Role, call model.Call) *library.Model {
	ownApply := role == library.Runs || call.Method().IsLibrary()
	if !ownApply && !m.HasProfileRows() {
		return nil
	}
	return m.FindFunc(role, PathOf(call), func(row *library.Model) bool {
		return (ownApply || row.FromProfile) && CoversSubtype(row, call.ReceiverType().Erasure())
	})
}

// Describes reports whether a row of the profile stands for the code around a call. What that code does with its
// parameters is then said at its callers, and not again inside it.
func (m *Models) Describes(role library.Role, call model.Call) bool {
	method := call.Frame.Method
	return method != nil && m.FindFunc(role, method.Name, func(row *library.Model) bool {
		return row.FromProfile && CoversSubtype(row, method.Class)
	}) != nil
}

// Address starts the row for a call. It reports false when no row could select that, for want of the receiver's class.
func Address(call model.Call) (library.Row, bool) {
	class := call.ReceiverType().Erasure()
	if class == nil || class.Name == "" || strings.Contains(class.Qualified, "?") {
		return library.Row{}, false
	}
	return library.Row{Library: class.Qualified, Path: PathOf(call)}, true
}

// PathOf returns a call's path as rows spell it.
func PathOf(call model.Call) string {
	if call.Kind() == ir.New {
		return "new"
	}
	return call.Name()
}

// CoversSubtype reports whether a row is for a class or one of its supertypes.
func CoversSubtype(row *library.Model, class *model.Class) bool {
	if class == nil {
		return row.Covers("") // only "*" is for a receiver of unknown type
	}
	covers := model.Memo(class.World(), coversKey{class}, func() map[*library.Model]bool {
		class.Ancestors() // all that the answers rest on
		return map[*library.Model]bool{}
	})
	covered, known := covers[row]
	if !known {
		covered = slices.ContainsFunc(class.Ancestors(), func(t *model.Type) bool { return Covers(row, t.Class) })
		covers[row] = covered
	}
	return covered
}

type coversKey struct{ *model.Class }

// Covers reports whether a row is for this very class. One from a wildcard import may be in any of several packages.
func Covers(row *library.Model, class *model.Class) bool {
	return class != nil && (row.Covers(class.Qualified) || slices.ContainsFunc(row.Libraries(), func(name string) bool {
		if prefix, open := strings.CutSuffix(name, "*"); open {
			return class.IsUnder(prefix)
		}
		return class.Named(name)
	}))
}
