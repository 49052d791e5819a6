package model

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/index"
	"github.com/cascade-graph/cascade/lanes/java/project/config"
	"github.com/cascade-graph/cascade/lanes/java/project/layout"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

// A World is one goroutine's view of a Program, resolved as far as it has been asked.
// It is thrown away when the program changes, so nothing in it is ever invalidated.
type World struct {
	Layout *layout.Layout
	Config *config.Config

	program   *Program
	files     map[*Source]*File
	libraries map[string]*Class // stubbed or not, by qualified name; nil for no stub
	unstubbed map[string]*Class
	memos     map[any]*memo
	builtin   builtins

	// root is the record of the work that Track runs, and current is the one being charged.
	root, current *record
	keyBuffer     []lane.Key
	keepsNeeds    bool
	visit         int
	tracked       int
	// cyclic says that a cycle was cut, so answers now depend on the order of the questions.
	cyclic bool
	// distance is that of the needs now being recorded.
	distance uint8
	limits   limits
}

// NewWorld returns an empty view of p.
func NewWorld(p *Program) *World {
	w := &World{
		Layout: p.layout, Config: p.config, program: p, current: &record{}, distance: 1,
		files: map[*Source]*File{}, libraries: map[string]*Class{}, unstubbed: map[string]*Class{}, memos: map[any]*memo{},
	}
	w.builtin = newBuiltins(w)
	return w
}

type memo struct {
	record
	value any
	caps  []fact.Cap
	done  bool
}

// Memo returns compute's result, which it calls once for each key in a world. Whoever asks
// depends on all that compute read. Keys are compared as interfaces, so give yours a type
// of their own. A compute that asks for its own key gets the zero value.
func Memo[T any](w *World, key any, compute func() T) T {
	m := w.memos[key]
	if m == nil {
		m = &memo{}
		w.memos[key] = m
		previous := w.enter(&m.record)
		m.caps = w.limits.apart(func() { m.value, m.done = compute(), true })
		m.bodies, m.last, m.final = nil, nil, true
		w.leave(previous)
	}
	w.use(&m.record)
	w.limits.reach(m.caps...)
	w.cyclic = w.cyclic || !m.done
	value, _ := m.value.(T)
	return value
}

// File returns the Java file or resource at path, or nil.
func (w *World) File(path string) *File {
	w.read(lane.NewKey(path).And(index.Header))
	if w.program.files.Has(path) {
		return w.fileOf(w.program.source(path))
	}
	return nil
}

// Resources returns the files that a reader filed under key, ordered by path, tests included.
func (w *World) Resources(key string) []*File {
	var files []*File
	for _, source := range w.lookup(index.Resource.With(key)) {
		files = append(files, w.fileOf(source))
	}
	return files
}

// Class returns the project's class with that qualified name as the given file would see
// it, or else the library's. Nested classes follow "." or "$". The file may be nil.
func (w *World) Class(qualified string, from *File) *Class {
	return w.qualifiedClass(dollarsToDots.Replace(qualified), from)
}

// Annotated returns the project's classes that carry the annotation, or have a member
// that does, ordered by file. Tests are included; meta-annotations are not followed.
func (w *World) Annotated(qualified string) []*Class {
	var found []*Class
	for _, source := range w.lookup(index.Annotation.With(simpleName(qualified))) {
		for _, c := range w.fileOf(source).Classes() {
			if c.Annotations().Get(qualified) != nil ||
				slices.ContainsFunc(c.AnnotatedMethods(), func(m *Method) bool { return m.Annotations().Get(qualified) != nil }) ||
				slices.ContainsFunc(c.Fields(), func(f *Field) bool { return f.Annotations().Get(qualified) != nil }) {
				found = append(found, c)
			}
		}
	}
	return found
}

// DeclaresMethod reports whether any class of the project has a method of that name.
func (w *World) DeclaresMethod(name string) bool {
	return len(w.published(index.Method.With(name))) > 0
}

// DeclaresPackage reports whether any file of the project is in that package.
func (w *World) DeclaresPackage(name string) bool {
	return len(w.published(index.Package.With(name))) > 0
}
