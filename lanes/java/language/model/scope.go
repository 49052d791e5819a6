package model

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cascade-graph/cascade/lanes/java/language/index"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// topLevel finds a class of the project or of a stub.
func (w *World) topLevel(pkg, name string, from *File) *Class {
	if from == nil || !from.isStub() {
		if source := nearest(w.lookup(index.ClassKey(pkg, name)), from); source != nil {
			// Opening the class reads only its name, which the look-up has recorded.
			return w.fileOf(source).memberClass(0, name)
		}
	}
	return w.stubClass(pkg, name)
}

// nearest chooses among the files that declare one class name. A module that the build
// does not put in sight is the last resort, since an import proves that something is.
func nearest(sources []*Source, from *File) (best *Source) {
	bestRank := math.MaxInt
	for _, source := range sources {
		rank := 0
		if from != nil {
			if source.Test && !from.Test && source.Path != from.Path {
				continue
			}
			if rank = 2 * from.Module.Distance(source.Module); rank < 0 {
				rank = math.MaxInt32
			}
		}
		if source.Test != (from != nil && from.Test) {
			rank++
		}
		if rank < bestRank {
			best, bestRank = source, rank
		}
	}
	return best
}

func (w *World) stubClass(pkg, name string) *Class {
	stubs := w.program.library.packages[pkg]
	if stubs == nil {
		return nil
	}
	c, known := w.libraries[pkg+"."+name]
	if known {
		return c
	}
	for _, s := range stubs {
		if c = w.fileOf(s.source()).memberClass(0, name); c != nil {
			break
		}
	}
	w.libraries[pkg+"."+name] = c
	return c
}

// namedClass returns a library class known by name alone. Under wildcard imports its
// package is one of several.
func (w *World) namedClass(name string, packages ...string) *Class {
	key := strings.Join(packages, ",") + "." + name
	c := w.unstubbed[key]
	if c == nil {
		c = &Class{Name: simpleName(name), Qualified: name, w: w}
		if len(packages) == 1 {
			c.Qualified = key
		} else {
			c.packages = packages
		}
		c.plain.Class = c
		w.unstubbed[key] = c
	}
	return c
}

func (w *World) qualifiedClass(dotted string, from *File) *Class {
	for start := 0; ; {
		name, rest, more := strings.Cut(dotted[start:], ".")
		// Only the last part and capitalised ones are tried, which spares most look-ups.
		if !more || isCapitalised(name) {
			if c := w.topLevel(dotted[:max(start-1, 0)], name, from); c != nil {
				return c.nestedPath(rest)
			}
		}
		if !more {
			return w.namedClass(name, dotted[:max(start-1, 0)])
		}
		start += len(name) + 1
	}
}

func (c *Class) nestedPath(dotted string) *Class {
	for dotted != "" {
		var name string
		name, dotted, _ = strings.Cut(dotted, ".")
		if nested := c.Nested(name); nested != nil {
			c = nested
		} else {
			c = c.w.namedClass(name, c.Qualified)
		}
	}
	return c
}

func isCapitalised(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

// classAround returns the class whose members are in scope at n. They are not in its own header.
func (f *File) classAround(n ir.ID) *Class {
	for ; n != 0; n = f.ir.Parent(n) {
		if parent := f.ir.Parent(n); f.ir.Kind(parent) == ir.Class && f.ir.Kind(n).IsDecl() {
			return f.class(parent)
		}
	}
	return nil
}

// typeNamed resolves a simple name at n, and returns nil if nothing declares or imports it.
func (f *File) typeNamed(name string, n ir.ID) *Type {
	for _, declared := range slices.Backward(f.scopedNames()[name]) {
		if !f.ir.Contains(f.ir.Parent(declared), n) {
			continue
		}
		if f.ir.Kind(declared) == ir.TypeParam {
			return &f.typeVar(declared).plain
		}
		return &f.class(declared).plain
	}
	if c := f.classInScope(name, f.classAround(n)); c != nil {
		return &c.plain
	}
	return nil
}

func (f *File) scopedNames() map[string][]ir.ID {
	if f.scoped != nil {
		return f.scoped
	}
	f.scoped = map[string][]ir.ID{}
	for _, d := range f.ir.Decls {
		if f.ir.Kind(d.Node) == ir.Class && f.ir.Kind(f.ir.Parent(d.Node)) == ir.Block {
			f.scoped[f.ir.Text(d.Node)] = append(f.scoped[f.ir.Text(d.Node)], d.Node)
		}
		for n := range f.ir.Each(d.Node, ir.TypeParam) {
			f.scoped[f.ir.Text(n)] = append(f.scoped[f.ir.Text(n)], n)
		}
	}
	return f.scoped
}

func (f *File) classInScope(name string, around *Class) *Class {
	for c := around; c != nil; c = c.outer {
		if nested := c.Nested(name); nested != nil {
			return nested
		}
	}
	c, known := f.names[name]
	if !known {
		c = f.importedClass(name)
		if f.names == nil {
			f.names = map[string]*Class{}
		}
		f.names[name] = c
	}
	return c
}

func (f *File) importedClass(name string) *Class {
	own := f.memberClass(0, name)
	if own != nil && !f.ir.Kotlin { // in Kotlin an import hides even the file's own class
		return own
	}
	for _, i := range f.importList() {
		if i.Wildcard || i.As != name {
			continue
		}
		if c := f.w.qualifiedClass(i.Name, f); !i.Static || c.file != nil {
			return c
		}
	}
	if own != nil {
		return own
	}
	if c := f.w.topLevel(f.ir.Package, name, f); c != nil && (c.IsLibrary() || f.Module.Sees(c.file.Module)) {
		return c
	} else if found := f.wildcardClass(name); found != nil || c == nil {
		return found
	} else {
		return c
	}
}

func (f *File) wildcardClass(name string) *Class {
	if f.ir.Kotlin {
		return cmp.Or(f.importedOnDemand(name), f.w.kotlinDefaultClass(name))
	}
	if c := f.w.stubClass("java.lang", name); c != nil {
		return c
	}
	return f.importedOnDemand(name)
}

func (f *File) importedOnDemand(name string) *Class {
	for _, i := range f.importList() {
		var c *Class
		switch {
		case !i.Wildcard:
		case isCapitalised(simpleName(i.Name)):
			c = f.w.qualifiedClass(i.Name, f).Nested(name)
		default:
			c = f.w.topLevel(i.Name, name, f)
		}
		if c != nil {
			return c
		}
	}
	return nil
}

// undeclaredClass stands for a simple name that only a wildcard import can explain.
func (f *File) undeclaredClass(name string) *Class {
	packages := []string{"java.lang", f.ir.Package}
	for _, i := range f.importList() {
		if i.Wildcard {
			packages = append(packages, i.Name)
		}
	}
	return f.w.namedClass(name, packages...)
}

// resolveName resolves a type's dotted name at n. It never fails: what is not declared is a library's.
func (f *File) resolveName(dotted string, n ir.ID) *Type {
	return f.declaredName(dotted, n).unaliased()
}

func (f *File) declaredName(dotted string, n ir.ID) *Type {
	if t := f.w.builtin.primitives[dotted]; t != nil {
		return t
	}
	first, rest, qualified := strings.Cut(dotted, ".")
	t := f.typeNamed(first, n)
	switch {
	case t == nil && qualified && !isCapitalised(first):
		return &f.w.qualifiedClass(dotted, f).plain
	case t == nil:
		return &f.undeclaredClass(first).nestedPath(rest).plain
	case qualified && t.Class != nil:
		return &cmp.Or(t.unaliased().Erasure(), t.Class).nestedPath(rest).plain
	}
	return t
}

// resolve returns the type that the TypeRef at n spells.
func (f *File) resolve(n ir.ID) *Type {
	f.w.watchStack()
	node := &f.ir.Nodes[n]
	name := f.ir.Strings[node.Text]
	if node.Kind != ir.TypeRef || name == "?" || name == "" {
		return nil
	}
	previous := f.w.enter(&f.header)
	t := f.declaredName(name, n)
	f.w.leave(previous)
	if f.ir.Kotlin {
		return f.kotlinType(t, n)
	}
	if node.End == n+1 && node.Op == 0 {
		return t
	}
	t = &Type{Class: t.Class, Var: t.Var, Dims: int(node.Op)}
	for argument := range f.ir.Children(n) {
		t.Args = append(t.Args, f.resolve(argument))
	}
	return t
}

// staticOwners returns the classes that a static import may take the name from.
func (f *File) staticOwners(name string) (owners []*Class, named bool) {
	for _, i := range f.importList() {
		if i.Static && !i.Wildcard && simpleName(i.Name) == name {
			owners = append(owners, f.w.qualifiedClass(strings.TrimSuffix(i.Name, "."+name), f))
		}
	}
	if len(owners) > 0 {
		return owners, true
	}
	for _, i := range f.importList() {
		if i.Static && i.Wildcard {
			owners = append(owners, f.w.qualifiedClass(i.Name, f))
		}
	}
	return owners, false
}
