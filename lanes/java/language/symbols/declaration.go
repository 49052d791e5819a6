package symbols

import (
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A declaration is what classes, methods and fields share. A class known by name
// alone has no file, and what the source only implies has the node of what implies it.
type declaration struct {
	file        *File
	node        ir.ID
	flags       ir.Flags
	id          string
	annotations Annotations
	annotated   bool
}

var undeclared declaration

func (f *File) declaration(n ir.ID) declaration {
	return declaration{file: f, node: n, flags: f.ir.Decl(n).Flags}
}

// Touch makes the caller depend on the header of the declaration's file.
func (d *declaration) Touch() {
	if d.file != nil {
		d.file.w.WatchStack()
		d.file.Touch()
	}
}

func (d *declaration) has(flags ir.Flags) bool {
	d.Touch()
	return d.flags&flags != 0
}

func (d *declaration) projectFile() *File {
	if d.file == nil || d.file.isStub() {
		return nil
	}
	return d.file
}

func (d *declaration) line() int {
	if d.projectFile() == nil {
		return 0
	}
	return d.file.LineAt(d.node)
}

func (d *declaration) span() fact.Span {
	if d.projectFile() == nil {
		return fact.Span{}
	}
	return SpanOf(d.file.Summary().Decl(d.node))
}

// SpanOf converts a declaration's extent.
func SpanOf(d *ir.Decl) fact.Span {
	return fact.Span{
		Start: int(d.Start), End: int(d.End), Line: int(d.Line), Column: int(d.Column),
		EndLine: int(d.EndLine), EndColumn: int(d.EndColumn),
	}
}

func (d *declaration) written() Annotations {
	if d.file == nil {
		return nil
	}
	d.Touch()
	if !d.annotated {
		d.annotations, d.annotated = d.file.AnnotationsAt(d.node), true
	}
	return d.annotations
}

func (c *Class) decl() *declaration {
	if c == nil {
		return &undeclared
	}
	return &c.declaration
}

// Has reports whether the class has any of the flags, written or implied.
func (c *Class) Has(flags ir.Flags) bool { return c.decl().has(flags) }

// IsLibrary reports whether the project does not declare the class.
func (c *Class) IsLibrary() bool { return c.File() == nil }

// File returns the project's file that declares the class, or nil.
func (c *Class) File() *File { return c.decl().projectFile() }

// Line returns the line of the class's name. Like Span, it depends on the whole file.
func (c *Class) Line() int { return c.decl().line() }

// Span returns the class's extent, annotations included.
func (c *Class) Span() fact.Span { return c.decl().span() }

func (m *Method) decl() *declaration {
	if m == nil {
		return &undeclared
	}
	return &m.declaration
}

// Has reports whether the method has any of the flags, written or implied.
func (m *Method) Has(flags ir.Flags) bool { return m.decl().has(flags) }

// IsLibrary reports whether the project does not declare the method.
func (m *Method) IsLibrary() bool { return m.File() == nil }

// File returns the project's file that declares the method, or nil.
func (m *Method) File() *File { return m.decl().projectFile() }

// Line returns the line of the method's name. Like Span, it depends on the whole file.
func (m *Method) Line() int { return m.decl().line() }

// Span returns the method's extent, annotations included.
func (m *Method) Span() fact.Span { return m.decl().span() }

func (f *Field) decl() *declaration {
	if f == nil {
		return &undeclared
	}
	return &f.declaration
}

// Has reports whether the field has any of the flags, written or implied.
func (f *Field) Has(flags ir.Flags) bool { return f.decl().has(flags) }

// IsLibrary reports whether the project does not declare the field.
func (f *Field) IsLibrary() bool { return f.File() == nil }

// File returns the project's file that declares the field, or nil.
func (f *Field) File() *File { return f.decl().projectFile() }

// Line returns the line of the field's name. Like Span, it depends on the whole file.
func (f *Field) Line() int { return f.decl().line() }

// Span returns the field's extent, annotations included.
func (f *Field) Span() fact.Span { return f.decl().span() }

// Source returns the project's file or the stub that declares it; nil for a class known by name alone.
func (d *declaration) Source() *File { return d.file }

// Node returns its place in the tree of its Source.
func (d *declaration) Node() ir.ID { return d.node }
