package symbols

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// An Annotation is one use of an annotation.
type Annotation struct {
	Class *Class
	// Via is set on a meta-annotation that Annotations.Find returns: it is the use of
	// the composed annotation on whose declaration this one is written.
	Via *Annotation

	file *File
	node ir.ID
}

// Annotations are those on one declaration.
type Annotations []*Annotation

// AnnotationsAt returns those written on the declaration or variable at n.
func (f *File) AnnotationsAt(n ir.ID) (all Annotations) {
	for a := range f.ir.Each(n, ir.Annotation) {
		all = append(all, f.AnnotationAt(a))
	}
	return all
}

// AnnotationAt returns the annotation at n.
func (f *File) AnnotationAt(n ir.ID) *Annotation {
	defer f.w.Leave(f.w.Enter(&f.header))
	return &Annotation{Class: f.resolveName(f.ir.Text(n), n).Erasure(), file: f, node: n}
}

// Get returns the first that has one of the qualified names, or nil.
func (all Annotations) Get(qualified ...string) *Annotation {
	for _, a := range all {
		if a.Class.Named(qualified...) {
			return a
		}
	}
	return nil
}

// Find is Get, but also looks at the annotations on the annotations' own declarations.
func (all Annotations) Find(qualified ...string) *Annotation {
	queue := slices.Clip(all)
	for i := 0; i < len(queue); i++ {
		if queue[i].Class.Named(qualified...) {
			return queue[i]
		}
		if slices.ContainsFunc(queue[:i], func(seen *Annotation) bool { return seen.Class == queue[i].Class }) {
			continue
		}
		for _, meta := range queue[i].Class.Annotations() {
			queue = append(queue, &Annotation{Class: meta.Class, Via: queue[i], file: meta.file, node: meta.node})
		}
	}
	return nil
}

// Line returns the annotation's line.
func (a *Annotation) Line() int {
	if a == nil {
		return 0
	}
	return a.file.LineAt(a.node)
}

// Element returns the place of the expression written for the first of the elements that has one, or no file.
func (a *Annotation) Element(names ...string) (*File, ir.ID) {
	if a == nil {
		return nil, 0
	}
	a.file.Touch()
	tree := a.file.ir
	for _, name := range names {
		for pair := range tree.Children(a.node) {
			if tree.Text(pair) == name {
				return a.file, pair + 1
			}
		}
	}
	return nil, 0
}

// Value returns the first of the elements that is written, folded; failing that, the
// first default that the annotation's declaration gives.
func (a *Annotation) Value(names ...string) Value {
	if a == nil {
		return Value{}
	}
	if file, n := a.Element(names...); file != nil {
		return file.w.bodies.Fold(file, n)
	}
	for _, name := range names {
		for _, m := range a.Class.members().methodsByName[name] {
			if last := m.file.ir.Last(m.node); m.file.ir.Kind(last).IsExpr() ||
				last > m.file.ir.Child(m.node, ir.TypeRef) {
				return m.file.w.bodies.Fold(m.file, last)
			}
		}
	}
	return Value{}
}

// Text is the text of Value, or of its first item; "" when there is none.
func (a *Annotation) Text(names ...string) string {
	for _, item := range a.Value(names...).Items() {
		return item.Text
	}
	return ""
}

// Written returns the values of the elements that the annotation spells out.
func (a *Annotation) Written() (values []Value) {
	for pair := range a.file.ir.Children(a.node) {
		values = append(values, a.Value(a.file.ir.Text(pair)))
	}
	return values
}
