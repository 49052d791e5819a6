package extract

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

// A builder lowers syntax trees into one summary.
type builder struct {
	*ir.Summary
	file     *ir.File
	interned map[string]int32
	// origins holds the syntax that each cell came from.
	origins   []syntax.Node
	parts     []part
	current   int32
	lineShift int

	scopes     []scope
	scope      int32
	names      map[scopedName]int32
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

func newBuilder() *builder {
	summary := &ir.Summary{Strings: []string{""}}
	return &builder{
		Summary: summary, file: &ir.File{Summary: summary}, interned: map[string]int32{"": 0},
		scopes: []scope{{function: true}}, names: map[scopedName]int32{},
	}
}

func (b *builder) intern(text string) int32 {
	if text == "" {
		return 0
	}
	index, ok := b.interned[text]
	if !ok {
		index, text = int32(len(b.Strings)), strings.Clone(text)
		b.interned[text] = index
		b.Strings = append(b.Strings, text)
	}
	return index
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

func (b *builder) at(index int32) ir.Node { return ir.Node{File: b.file, At: index} }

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
