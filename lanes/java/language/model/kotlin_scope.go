package model

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/index"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// A receiver is one of the objects whose members Kotlin code can name without a qualifier. They
// form a list from the innermost out.
type receiver struct {
	typ *Type
	// variable is the Var of an extension's or a lambda's receiver. For the others, class is set.
	variable ir.ID
	class    *Class
	label    string
	// supposed marks that of a lambda whose function has no stub, which may have no receiver at all.
	supposed bool
	// staticOnly marks a class around a nested one, which has no instance of it.
	staticOnly bool
	outer      *receiver
}

// receiversAt returns the implicit receivers in scope at n.
func (b *binder) receiversAt(n ir.ID) *receiver {
	for parent := b.Parent(n); parent > b.root; parent = b.Parent(parent) {
		if b.Kind(parent) == ir.Lambda {
			return b.lambda(parent).receivers
		}
	}
	if b.receivers != nil {
		return b.receivers
	}
	b.receivers = b.file.classReceivers(b.class, true)
	if b.Kind(b.root) == ir.Method && b.Decl(b.root).Flags&ir.Extension != 0 {
		variable := b.Child(b.root, ir.Var)
		b.receivers = &receiver{typ: b.typeOf(variable), variable: variable, label: b.Text(b.root), outer: b.receivers}
	}
	return b.receivers
}

func (f *File) classReceivers(c *Class, hasInstance bool) (list *receiver) {
	if c == nil || c.flags&ir.Facade != 0 {
		return nil
	}
	switch parent := f.ir.Parent(c.node); {
	case f.ir.Kind(parent) == ir.Class:
		list = f.classReceivers(c.outer, hasInstance && c.flags&ir.Static == 0)
	case parent != 0:
		list = f.binderAt(parent).receiversAt(c.node)
	}
	for _, ancestor := range slices.Backward(c.Ancestors()) {
		if companion := ancestor.Class.companion(); companion != nil {
			list = &receiver{typ: companion.Type(), class: companion, label: companion.Name, outer: list}
		}
	}
	return &receiver{typ: c.Type(), class: c, label: c.Name, staticOnly: !hasInstance &&
		c.flags&ir.Object == 0, outer: list}
}

// receiverNamed returns what "this@label" means at n, or the innermost receiver for no label.
func (b *binder) receiverNamed(label string, n ir.ID) *receiver {
	var variable, supposed *receiver
	for r := b.receiversAt(n); r != nil; r = r.outer {
		switch {
		case r.label == label && label != "", label == "" && !r.supposed:
			return r
		case r.supposed && supposed == nil:
			supposed = r
		case !r.supposed && r.variable != 0:
			variable = r // an extension property's, whose getter has another name
		}
	}
	if label != "" && variable != nil {
		return variable
	}
	return supposed
}

// openReceiverAt returns the receiver that most likely has a member which neither the project nor a
// stub declares: the innermost that is a library's or extends one, and the JDK's only failing that.
func (b *binder) openReceiverAt(n ir.ID) (likeliest *receiver) {
	beyondJDK := func(t *Type) bool { return t.Class.IsLibrary() && !t.Class.IsJDK() && !t.Class.IsUnder("kotlin") }
	for r := b.receiversAt(n); r != nil; r = r.outer {
		switch class := r.typ.Erasure(); {
		case r.staticOnly:
		case !r.supposed && slices.ContainsFunc(class.Ancestors(), beyondJDK):
			return r
		case likeliest == nil && (r.typ == nil || class.isOpen()):
			likeliest = r
		}
	}
	return likeliest
}

// An importLevel is the classes that a name can come from with one priority: the facades of
// top-level declarations, objects, and Java classes with static members.
type importLevel struct {
	owners []*Class
	// name is the member's own, which differs from the one written under an alias.
	name string
	// explicit marks an import of that very name.
	explicit bool
}

type importLevelsKey struct {
	file *File
	name string
}

// importLevels returns where a function or property of that name can be declared, the first choice first.
func (f *File) importLevels(name string) []importLevel {
	return Memo(f.w, importLevelsKey{f, name}, func() (levels []importLevel) {
		f.w.read(f.key.And(index.Header))
		onDemand := importLevel{name: name}
		for _, i := range f.importList() {
			switch qualifier := qualifierOf(i.Name); {
			case i.Wildcard:
				onDemand.owners = append(onDemand.owners, f.ownersIn(i.Name, name, false)...)
			case i.As != name:
			case len(levels) > 0 && levels[0].name == simpleName(i.Name):
				levels[0].owners = append(levels[0].owners, f.ownersIn(qualifier, simpleName(i.Name), true)...)
			default:
				levels = append(levels, importLevel{f.ownersIn(qualifier, simpleName(i.Name), true),
					simpleName(i.Name), true})
			}
		}
		defaults := importLevel{name: name}
		for _, pkg := range kotlinPackages {
			defaults.owners = append(defaults.owners, f.w.stubFacades(pkg)...)
		}
		return append(levels, importLevel{owners: f.facades(f.ir.Package, name, false), name: name}, onDemand, defaults)
	})
}

func qualifierOf(dotted string) string { return dotted[:max(strings.LastIndexByte(dotted, '.'), 0)] }

func (f *File) ownersIn(qualifier, name string, imported bool) []*Class {
	if isCapitalised(simpleName(qualifier)) {
		return []*Class{f.w.qualifiedClass(qualifier, f)}
	}
	return f.facades(qualifier, name, imported)
}

// facades returns the classes that hold a package's top-level declarations of that name. A module that
// the build does not put in sight counts only where an import proves that something is.
func (f *File) facades(pkg, name string, imported bool) (found []*Class) {
	var unseen []*Class
	for _, source := range f.w.lookup(index.TopLevelKey(pkg, name)) {
		switch {
		case source.Test && !f.Test:
		case f.Module.Sees(source.Module):
			found = append(found, f.w.fileOf(source).facade())
		case imported:
			unseen = append(unseen, f.w.fileOf(source).facade())
		}
	}
	if found == nil {
		found = unseen
	}
	return append(found, f.w.stubFacades(pkg)...)
}

// TopLevelOwners returns the project's classes that hold the Kotlin function or property which an import names.
func (f *File) TopLevelOwners(i Import) []*Class {
	return slices.DeleteFunc(f.facades(qualifierOf(i.Name), simpleName(i.Name), true), (*Class).IsLibrary)
}

func (w *World) stubFacades(pkg string) (found []*Class) {
	for _, s := range w.program.library.packages[pkg] {
		if s.kotlin {
			if facade := w.fileOf(s.source()).facade(); facade != nil {
				found = append(found, facade)
			}
		}
	}
	return found
}

// facade returns the class of the file's top-level functions and properties, which comes last, or nil.
func (f *File) facade() *Class {
	f.touch()
	if last := f.ir.Last(0); f.ir.Kind(last) == ir.Class && f.ir.Decl(last).Flags&ir.Facade != 0 {
		return f.class(last)
	}
	return nil
}

// kotlinClassNamed returns the class that a simple name in an expression means, or nil.
func (b *binder) kotlinClassNamed(name string, n ir.ID) *Type {
	if !isCapitalised(name) {
		return nil
	}
	defer b.w.leave(b.w.enter(&b.file.header))
	return b.file.typeNamed(name, n).unaliased()
}

// startsPackage reports whether a name is the first part of a package that the file mentions.
func (f *File) startsPackage(name string) bool {
	starts := func(dotted string) bool { return strings.HasPrefix(dotted+".", name+".") }
	return slices.Contains([]string{"java", "javax", "jakarta", "kotlin", "kotlinx", "org", "com", "io"}, name) ||
		starts(f.ir.Package)
}
