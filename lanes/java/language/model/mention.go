package model

import "github.com/cascade-graph/cascade/lanes/java/language/ir"

// AnnotationConstants returns the fields that the annotations on a declaration name.
func (f *File) AnnotationConstants(declaration ir.ID) (fields []*Field) {
	tree := f.Summary()
	for a := range tree.Each(declaration, ir.Annotation) {
		for n := a; n < tree.Nodes[a].End; n++ {
			if kind := tree.Kind(n); kind == ir.Name || kind == ir.Select {
				if field := f.binderAt(n).meaning(n).field; field != nil {
					fields = append(fields, field)
				}
			}
		}
	}
	return fields
}

// Mentioned returns the top-level classes of a package that the file names.
func (f *File) Mentioned(pkg string) (classes []*Class) {
	tree := f.Summary()
	seen := make([]bool, len(tree.Strings))
	for _, node := range tree.Nodes {
		if seen[node.Text] || (node.Kind != ir.TypeRef && node.Kind != ir.Name && node.Kind != ir.Annotation) {
			continue
		}
		seen[node.Text] = true
		if name := tree.Strings[node.Text]; isCapitalised(name) {
			previous := f.w.enter(&f.header)
			c := f.classInScope(name, nil)
			if f.w.leave(previous); !c.IsLibrary() && c.Qualified == pkg+"."+name {
				classes = append(classes, c)
			}
		}
	}
	return classes
}

// HoldsCode reports whether the field's initializer has a lambda, a method reference or an
// anonymous class, which whoever uses the field may run.
func (f *Field) HoldsCode() bool {
	if f.IsLibrary() || f.Has(ir.EnumConstant) {
		return false
	}
	for _, node := range f.file.ir.Nodes[f.node:f.file.ir.Nodes[f.node].End] {
		if node.Kind == ir.Lambda || node.Kind == ir.MethodRef || node.Kind == ir.Class {
			return true
		}
	}
	return false
}
