// Package model resolves Java from source alone, and is what framework packages build on.
//
// # Declarations
//
// A [World] hands out [Class], [Method], [Field] and [Annotation] values. A [Type] is a class
// with its arguments, and nil when unknown; the methods of these five accept nil, so that
// look-ups can be chained. A library class is known by the name that imports give it, so
// Is("javax.persistence.Entity") also holds under a wildcard import. Its members and
// supertypes are known only if a framework supplies a stub: see [NewLibrary].
//
// # Code
//
// A [Frame] is a method's body in some context, and an [Expr] is an expression in a frame.
// Expr.Type and Call.Method are static: they are cheap, and the same in every context.
// Expr.Actual, Origins, Uses and Texts follow values, and so may reach the receiver or a
// parameter. In an original frame that records a [Need]. The linker then copies the method
// for each caller, and in the copy the same question gets the caller's answer. So a
// framework never asks for a copy. It recognises its calls by static type first, and follows
// only the values that it must.
//
// # Dependencies
//
// Every accessor records what it read, which is how an edit links only what it can affect.
// A framework therefore keeps no state of its own between calls: what it computes once for
// many files goes through [Memo]. A world belongs to one goroutine.
package model

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/project/config"
	"github.com/cascade-graph/cascade/lanes/java/project/layout"
)

// A Key names something that linking can depend on. It has no meaning outside the process.
type Key uint64

type keyKind uint64

const (
	keyClass      keyKind = iota + 1 // the files that declare a top-level class
	keyPackage                       // the files of a package
	keySupertype                     // the files that extend a simple name
	keyAnnotation                    // the files that use an annotation's simple name
	keyMethod                        // the files that declare a method name
	keyResource                      // the resources that a reader filed under a key
	keyHeader                        // what other files can see of one file, its members aside
	keyMembers                       // the members of one file; see also memberKey
	keyContent                       // all of one file
	keyNeeds                         // what one method needs of its callers
)

var seed = maphash.MakeSeed()

func keyOf(kind keyKind, name string) Key {
	return Key(maphash.String(seed, name) + uint64(kind)*0x9e3779b97f4a7c15)
}

func classKey(pkg, name string) Key { return keyOf(keyClass, pkg)*31 ^ keyOf(keyClass, name) }

// NeedsKey is the key that Method.Needs depends on.
func NeedsKey(methodID string) Key { return keyOf(keyNeeds, methodID) }

// A Source is one extracted file: Java, or a resource that a framework reads.
type Source struct {
	Path   string
	Module *layout.Module
	Test   bool
	Java   *ir.File
	// Resource is what a framework's reader made of the file.
	Resource any

	tags []Key
}

// Index files the source under its declarations, or under a resource's keys.
func (s *Source) Index(resourceKeys []string) {
	for _, key := range resourceKeys {
		s.tags = append(s.tags, keyOf(keyResource, key))
	}
	if s.Java != nil {
		s.indexJava()
	}
	slices.Sort(s.tags)
	s.tags = slices.Clone(slices.Compact(s.tags))
}

func (s *Source) indexJava() {
	f := s.Java
	s.tags = append(s.tags, keyOf(keyPackage, f.Package))
	for _, d := range f.Decls {
		n := d.Node
		switch {
		case f.Kind(n) == ir.Method:
			s.tags = append(s.tags, keyOf(keyMethod, f.Text(n)))
		case f.Parent(n) == 0:
			s.tags = append(s.tags, classKey(f.Package, f.Text(n)))
		}
		for c := range f.Children(n) {
			switch f.Kind(c) {
			case ir.Annotation:
				s.tags = append(s.tags, keyOf(keyAnnotation, simpleName(f.Text(c))))
			case ir.Extends, ir.Implements:
				for supertype := range f.Children(c) {
					s.tags = append(s.tags, keyOf(keySupertype, simpleName(f.Text(supertype))))
				}
			}
		}
	}
}

func simpleName(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

// A Program is every source of a project. It changes only between links.
type Program struct {
	Layout *layout.Layout
	Config *config.Config
	// Needs holds, by method id, what linking found each method to need of its callers.
	Needs map[string]Need

	library *Library
	sources map[string]*Source
	index   map[Key][]*Source // each ordered by path
}

// NewProgram returns a program without sources.
func NewProgram(library *Library, l *layout.Layout, c *config.Config) *Program {
	return &Program{Layout: l, Config: c, Needs: map[string]Need{}, library: library, sources: map[string]*Source{}, index: map[Key][]*Source{}}
}

// Replace sets the source at path, or removes it if next is nil, and appends to changed
// the keys whose meaning that changes.
func (p *Program) Replace(path string, next *Source, changed []Key) []Key {
	old := p.sources[path]
	switch {
	case old == nil:
		old = &Source{}
		p.sources[path] = old
	case next == nil:
		delete(p.sources, path)
	}
	if next == nil {
		next = &Source{Path: path}
	}
	changed = append(changed, keyOf(keyContent, path))
	changed = changedKeys(path, old.Java, next.Java, changed)
	oldTags := old.tags
	*old = *next
	return p.retag(old, oldTags, changed)
}

func (p *Program) retag(s *Source, oldTags, changed []Key) []Key {
	for _, tag := range oldTags {
		if _, kept := slices.BinarySearch(s.tags, tag); !kept {
			at := position(p.index[tag], s.Path)
			if p.index[tag] = slices.Delete(p.index[tag], at, at+1); len(p.index[tag]) == 0 {
				delete(p.index, tag)
			}
			changed = append(changed, tag)
		}
	}
	for _, tag := range s.tags {
		if _, had := slices.BinarySearch(oldTags, tag); !had {
			list := p.index[tag]
			p.index[tag] = slices.Insert(list, position(list, s.Path), s)
			changed = append(changed, tag)
		}
	}
	return changed
}

func position(list []*Source, path string) int {
	if len(list) == 0 || list[len(list)-1].Path < path {
		return len(list)
	}
	at, _ := slices.BinarySearchFunc(list, path, func(s *Source, path string) int { return cmp.Compare(s.Path, path) })
	return at
}
