// Package ir is the per-file summary that JavaScript and TypeScript are linked
// from: a flat, pointer-free tree with scopes already resolved.
//
// A Summary depends only on a file's bytes and extension. A File puts one at a
// path, and a Node is a comparable handle into it. Every method of the zero
// Node is safe and returns a zero value, so look-ups chain without checks.
package ir

import (
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Summary is all that linking knows of one file.
type Summary struct {
	// Cells are the nodes in preorder; the first is the Program.
	Cells []Cell
	// Strings are indexed by Cell.Text; the first is empty.
	Strings      []string
	Bindings     []Binding
	Declarations []Declaration
	Exports      []Export
	// Data is whatever the lane attached when it split the file.
	Data []byte
	// Digest covers the tokens outside every declaration.
	Digest uint64
	Status fact.Status
	// Problem explains a Status other than Parsed.
	Problem fact.Diagnostic
	// Module is set when the file has an import or export statement.
	Module bool

	uses     []int32
	useStart []int32
	// byName is Exports, sorted by name.
	byName []Export
}

// A Cell is the stored form of a node.
type Cell struct {
	Kind  Kind
	Role  Role
	Flags Flags
	Text  int32
	// End is the index after the node's last descendant.
	End    int32
	Parent int32
	Line   int32
	// Ref is one more than the index of an Ident's binding, or of any other
	// node's declaration.
	Ref int32
}

// A Binding is a name in a scope. One name may stand for a value and a type.
type Binding struct {
	// Value is the Var, Parameter, Part, Function, Class, Enum, Namespace or
	// Specifier that declares the value, and Type the node that declares the
	// type. Zero means none.
	Value, Type int32
	Reassigned  bool
	// Top marks the module's own scope.
	Top bool
}

// A Declaration is a named piece of code.
type Declaration struct {
	Name string
	// Path is the dotted name, unique in the file.
	Path      string
	Kind      string
	Signature string
	Node      int32
	// Parent is one more than the enclosing declaration's index.
	Parent int32
	Span   fact.Span
	Digest uint64
}

// An Export is a name that a module offers, by ES syntax or CommonJS.
type Export struct {
	// Name is "default", "*" for "export * from", or "=" for module.exports.
	Name string
	// Node is a declaration, a Specifier or an expression.
	Node int32
}

// A File is a summary at a path.
type File struct {
	// Summary is a copy, which spares every look at a node one pointer.
	Summary
	Path string
	// Links is what the linker keeps about the file's imports and exports.
	Links any

	scanned atomic.Uint64 // a Moment
	divided sync.Once
	parts   *parts
	indexed sync.Once
	// classes are those at the indexes in classStarts.
	classes     []class
	classStarts []int32
	named       sync.Once
	// ids holds the file's id, and then that of each declaration.
	ids []string
}

// ID returns the file's node id.
func (f *File) ID() string {
	f.named.Do(f.spellIDs)
	return f.ids[0]
}

func (f *File) spellIDs() {
	f.ids = append(make([]string, 0, len(f.Declarations)+1), fact.FilePrefix+f.Path)
	for i := range f.Declarations {
		f.ids = append(f.ids, fact.SymbolPrefix+f.Path+"#"+f.Declarations[i].Path)
	}
}

// Root returns the Program.
func (f *File) Root() Node {
	f.noteScan()
	if len(f.Cells) == 0 {
		return Node{}
	}
	return Node{f, 0}
}

// At returns the node with that index; zero, as in Binding, gives no node.
func (f *File) At(index int32) Node {
	if index == 0 {
		return Node{}
	}
	return Node{f, index}
}

// TopLevel returns the node that declares name in the module's own scope.
func (f *File) TopLevel(name string) Node {
	f.noteScan()
	for _, b := range f.Bindings {
		if n := f.At(b.Value); b.Top && n.Name() == name {
			return n
		}
	}
	return Node{}
}

// Exported returns the exports of one name, in source order.
func (s *Summary) Exported(name string) []Export {
	start := sort.Search(len(s.byName), func(i int) bool { return s.byName[i].Name >= name })
	end := start
	for end < len(s.byName) && s.byName[end].Name == name {
		end++
	}
	return s.byName[start:end]
}

// Index prepares Exported and Node.Uses. It is called once, when the cells and exports are complete.
func (s *Summary) Index() {
	s.byName = slices.SortedStableFunc(slices.Values(s.Exports), func(a, b Export) int { return strings.Compare(a.Name, b.Name) })
	s.useStart = make([]int32, len(s.Bindings)+2)
	for i := range s.Cells {
		if c := &s.Cells[i]; c.Kind == Ident && c.Ref != 0 {
			s.useStart[c.Ref+1]++
		}
	}
	for i := 1; i < len(s.useStart); i++ {
		s.useStart[i] += s.useStart[i-1]
	}
	s.uses = make([]int32, s.useStart[len(s.useStart)-1])
	for i := range s.Cells {
		if c := &s.Cells[i]; c.Kind == Ident && c.Ref != 0 {
			s.uses[s.useStart[c.Ref]] = int32(i)
			s.useStart[c.Ref]++
		}
	}
}
