package symbols

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/index"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// An ImportLevel is the classes that a name can come from with one priority: the facades of
// top-level declarations, objects, and Java classes with static members.
type ImportLevel struct {
	Owners []*Class
	// name is the member's own, which differs from the one written under an alias.
	Name string
	// explicit marks an import of that very name.
	Explicit bool
}

type importLevelsKey struct {
	file *File
	name string
}

// ImportLevels returns where a function or property of that name can be declared, the first choice first.
func (f *File) ImportLevels(name string) []ImportLevel {
	return Memo(f.w, importLevelsKey{f, name}, func() (levels []ImportLevel) {
		f.w.Read(f.key.And(index.Header))
		onDemand := ImportLevel{Name: name}
		for _, i := range f.importList() {
			switch qualifier := qualifierOf(i.Name); {
			case i.Wildcard:
				onDemand.Owners = append(onDemand.Owners, f.ownersIn(i.Name, name, false)...)
			case i.As != name:
			case len(levels) > 0 && levels[0].Name == ir.SimpleName(i.Name):
				levels[0].Owners = append(levels[0].Owners, f.ownersIn(qualifier, ir.SimpleName(i.Name), true)...)
			default:
				levels = append(levels, ImportLevel{f.ownersIn(qualifier, ir.SimpleName(i.Name), true),
					ir.SimpleName(i.Name), true})
			}
		}
		defaults := ImportLevel{Name: name}
		for _, pkg := range kotlinPackages {
			defaults.Owners = append(defaults.Owners, f.w.stubFacades(pkg)...)
		}
		return append(levels, ImportLevel{Owners: f.Facades(f.ir.Package, name, false), Name: name}, onDemand, defaults)
	})
}

func qualifierOf(dotted string) string { return dotted[:max(strings.LastIndexByte(dotted, '.'), 0)] }

func (f *File) ownersIn(qualifier, name string, imported bool) []*Class {
	if ir.IsCapitalised(ir.SimpleName(qualifier)) {
		return []*Class{f.w.QualifiedClass(qualifier, f)}
	}
	return f.Facades(qualifier, name, imported)
}

// Facades returns the classes that hold a package's top-level declarations of that name. A module that
// the build does not put in sight counts only where an import proves that something is.
func (f *File) Facades(pkg, name string, imported bool) (found []*Class) {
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
	return slices.DeleteFunc(f.Facades(qualifierOf(i.Name), ir.SimpleName(i.Name), true), (*Class).IsLibrary)
}

func (w *World) stubFacades(pkg string) (found []*Class) {
	for _, s := range w.program.library.Package(pkg) {
		if s.Kotlin {
			if facade := w.stubFile(s).facade(); facade != nil {
				found = append(found, facade)
			}
		}
	}
	return found
}

// facade returns the class of the file's top-level functions and properties, which comes last, or nil.
func (f *File) facade() *Class {
	f.Touch()
	if last := f.ir.Last(0); f.ir.Kind(last) == ir.Class && f.ir.Decl(last).Flags&ir.Facade != 0 {
		return f.ClassAt(last)
	}
	return nil
}
