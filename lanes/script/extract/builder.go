package extract

import (
	"slices"
	"strings"
	"sync"

	"github.com/cascade-graph/cascade/lanes/script/hashmap"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

// A builder lowers syntax trees into one summary. Its memory serves one file after another.
type builder struct {
	*ir.File
	// interned holds the Strings after the first.
	interned hashmap.Set[hashmap.Text]
	// origins holds the syntax that each cell came from.
	origins   []syntax.Node
	parts     []part
	current   int32
	lineShift int
	// spelling is the memory that signatures are spelled in.
	spelling []byte

	scopes     []scope
	scope      int32
	names      hashmap.Map[scopedName, int32]
	references []reference
}

// A part is one parsed range of the file.
type part struct {
	tree                           *syntax.Tree
	firstCell                      int32
	offset, lineShift, columnShift int
	// declared marks the syntax that belongs to a declaration.
	declared []bool
}

var spareBuilders = sync.Pool{New: func() any { return &builder{File: &ir.File{}} }}

func newBuilder() *builder {
	b, _ := spareBuilders.Get().(*builder)
	b.Strings, b.scopes = append(b.Strings, ""), append(b.scopes, scope{function: true})
	return b
}

// finish returns a summary that has no room to spare, and holds on neither to the builder nor to the file's text.
func (b *builder) finish() *ir.Summary {
	s := b.Summary
	s.Cells, s.Bindings, s.Declarations = slices.Clone(s.Cells), slices.Clone(s.Bindings), slices.Clone(s.Declarations)
	s.Strings = slices.Clone(s.Strings)
	all := strings.Join(s.Strings, "")
	for i, text := range s.Strings {
		s.Strings[i], all = all[:len(text)], all[len(text):]
	}
	return &s
}

func (b *builder) release() {
	for _, p := range b.parts {
		p.tree.Release()
	}
	clear(b.Strings)
	clear(b.Declarations)
	clear(b.origins)
	b.interned.Clear()
	b.names.Clear()
	*b = builder{
		File: &ir.File{Summary: ir.Summary{
			Cells: b.Cells[:0], Strings: b.Strings[:0], Bindings: b.Bindings[:0], Declarations: b.Declarations[:0],
		}},
		interned: b.interned, names: b.names,
		origins: b.origins[:0], scopes: b.scopes[:0], references: b.references[:0],
	}
	spareBuilders.Put(b)
}

func (b *builder) intern(text string) int32 {
	if text == "" {
		return 0
	}
	at, isNew := b.interned.Add(hashmap.Text(text))
	if isNew {
		b.Strings = append(b.Strings, text)
	}
	return int32(at + 1)
}

// open starts a node; those that follow are its descendants until close.
func (b *builder) open(kind ir.Kind, role ir.Role, text string, origin syntax.Node) int32 {
	at := int32(len(b.Cells))
	b.Cells = append(b.Cells, ir.Cell{
		Kind: kind, Role: role, Text: b.intern(text), End: at + 1, Parent: b.current,
		Line: int32(max(1, origin.Line()+b.lineShift)),
	})
	b.origins = append(b.origins, origin)
	b.current = at
	return at
}

func (b *builder) close(at int32) {
	b.Cells[at].End = int32(len(b.Cells))
	b.current = b.Cells[at].Parent
}

func (b *builder) leaf(kind ir.Kind, role ir.Role, text string, origin syntax.Node) int32 {
	at := b.open(kind, role, text, origin)
	b.close(at)
	return at
}

func (b *builder) flag(at int32, flags ir.Flags) { b.Cells[at].Flags |= flags }

func (b *builder) at(index int32) ir.Node { return ir.Node{File: b.File, At: index} }

func (b *builder) children(n syntax.Node, role ir.Role) {
	for child := range n.NamedChildren() {
		b.lower(child, role)
	}
}

// wrap makes a node with one child.
func (b *builder) wrap(kind ir.Kind, role ir.Role, text string, origin, value syntax.Node) {
	at := b.open(kind, role, text, origin)
	b.lower(value, ir.Value)
	b.close(at)
}

// group makes a node that holds all of n's children.
func (b *builder) group(kind ir.Kind, role ir.Role, text string, n syntax.Node) {
	at := b.open(kind, role, text, n)
	b.children(n, ir.Item)
	b.close(at)
}

// scoped is group in a scope of its own.
func (b *builder) scoped(kind ir.Kind, role ir.Role, text string, n syntax.Node) {
	outer := b.enter(false)
	b.group(kind, role, text, n)
	b.scope = outer
}
