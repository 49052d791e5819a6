package model

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

// The kinds of key. Under the first group files publish themselves, which makes the project's index.
const (
	keyClass      lane.Key = iota + 1 // the files that declare a top-level class
	keyPackage                        // the files of a package
	keySupertype                      // the files that extend a simple name
	keyAnnotation                     // the files that use an annotation's simple name
	keyMethod                         // the files that declare a method name
	keyResource                       // the resources that a reader filed under a key
	keyNeeds                          // what one method needs of its callers

	// The rest stand for parts of one file.
	keyHeader    // what other files can see of it, its members aside
	keyContent   // all of it
	keyImports   // its imports, in order
	keyMembers   // all its members, without their bodies
	keyFields    // its fields
	keyAnnotated // its methods that carry an annotation
	keyMember    // its members of one name, without their bodies
	keyCode      // the bodies of its members of one name
	keyAssigned  // the names of its members that assign to one name
	keyLines     // the line numbers in its members of one name
)

func keyOf(kind lane.Key, name string) lane.Key { return kind.With(name) }

func classKey(pkg, name string) lane.Key { return keyClass.With(pkg).With(name) }

// Declare enters a file in the index, and defines the keys of its parts. The tree is nil for a
// resource, which is filed under resourceKeys.
func Declare(task *lane.Task, file lane.File, tree *ir.File, resourceKeys []string) {
	path, content := lane.NewKey(file.Path), lane.NewKey(file.Hash)
	task.Define(path.And(keyContent), content)
	var index []lane.Key
	if tree != nil {
		index = indexKeys(tree)
		defineOutline(task, path, tree)
	} else {
		task.Define(path.And(keyHeader), content)
	}
	for _, key := range resourceKeys {
		index = append(index, keyOf(keyResource, key))
	}
	slices.Sort(index)
	for _, key := range slices.Compact(index) {
		task.Publish(key, "")
	}
}

func indexKeys(f *ir.File) []lane.Key {
	keys := []lane.Key{keyOf(keyPackage, f.Package)}
	for _, d := range f.Decls {
		n := d.Node
		switch {
		case f.Kind(n) == ir.Method:
			keys = append(keys, keyOf(keyMethod, f.Text(n)))
		case f.Parent(n) == 0:
			keys = append(keys, classKey(f.Package, f.Text(n)))
		}
		for c := range f.Children(n) {
			switch f.Kind(c) {
			case ir.Annotation:
				keys = append(keys, keyOf(keyAnnotation, simpleName(f.Text(c))))
			case ir.Extends, ir.Implements:
				for supertype := range f.Children(c) {
					keys = append(keys, keyOf(keySupertype, simpleName(f.Text(supertype))))
				}
			}
		}
	}
	return keys
}

func simpleName(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

// PublishNeed says what linking found a method to need of its callers, for Method.Needs.
func PublishNeed(task *lane.Task, methodID string, need Need) {
	task.Publish(keyOf(keyNeeds, methodID), string(need[:]))
}

func (w *World) needOf(methodID string) (need Need) {
	w.keepsNeeds = w.keepsNeeds || w.current != w.root
	if found := w.published(keyOf(keyNeeds, methodID)); len(found) > 0 {
		copy(need[:], found[0].Value)
	}
	return need
}

func (w *World) published(key lane.Key) []lane.Published {
	w.read(key)
	return w.program.record.Lookup(key)
}

// lookup returns the files under a key of the index, ordered by path.
func (w *World) lookup(key lane.Key) []*Source {
	published := w.published(key)
	sources := make([]*Source, len(published))
	for i, p := range published {
		sources[i] = w.program.source(p.Unit)
	}
	return sources
}

// membersNamed returns c's members, of which the caller reads only those of one name.
func (c *Class) membersNamed(name string) *members {
	if !c.IsLibrary() {
		c.w.read(c.file.key.And(keyMember).With(name))
	}
	return c.members()
}

// membersUnder returns c's members, of which the caller reads those that a kind of key covers.
func (c *Class) membersUnder(kind lane.Key) *members {
	if !c.IsLibrary() {
		c.w.read(c.file.key.And(kind))
	}
	return c.members()
}

// A region is a member with all that is inside it, or at node zero the rest of the file.
type region struct {
	node        ir.ID
	code, lines record
}

// regionAt returns the region that holds node n.
func (f *File) regionAt(n ir.ID) *region {
	if r := f.lastRegion; r != nil && r.node != 0 && f.ir.Contains(r.node, n) {
		return r
	}
	var member ir.ID
	for ; n != 0; n = f.ir.Parent(n) {
		if kind := f.ir.Kind(n); kind.IsDecl() && kind != ir.Class {
			member = n
		}
	}
	if f.regions[member] == nil {
		r := &region{node: member}
		if !f.isStub() {
			name := regionName(f.ir, member)
			r.code.keys, r.lines.keys = []lane.Key{f.key.And(keyCode).With(name)}, []lane.Key{f.key.And(keyLines).With(name)}
		}
		if f.regions == nil {
			f.regions = map[ir.ID]*region{}
		}
		f.regions[member] = r
	}
	f.lastRegion = f.regions[member]
	return f.lastRegion
}

func regionName(tree *ir.File, member ir.ID) string {
	if member == 0 {
		return "."
	}
	return tree.Text(member)
}

// code returns the file's tree to a caller that reads only the member around n.
func (f *File) code(n ir.ID) *ir.File {
	f.touch()
	f.w.use(&f.regionAt(n).code)
	return f.ir
}

func (f *File) line(n ir.ID) int {
	f.w.use(&f.regionAt(n).lines)
	return int(f.ir.Nodes[n].Line)
}
