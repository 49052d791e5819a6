package syntax

import (
	"sort"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Tree is one parsed text. Use it from one goroutine at a time.
type Tree struct {
	language *Language
	// parsed is text as repairs respelled it.
	text, parsed string
	nodes        []record
	lines        *fact.Lines
	// line is the last that Node.Line returned.
	line int
}

// Root returns the node of the whole text.
func (t *Tree) Root() Node { return Node{t, 0} }

// Release gives the tree's memory to a later one. It is optional, and no node of the tree may be used afterwards.
func (t *Tree) Release() {
	spareNodes.Put(new(t.nodes))
	t.nodes = nil
}

// Len returns the number of nodes, which bounds Node.Index.
func (t *Tree) Len() int { return len(t.nodes) }

// Lines returns the table that turns the text's offsets into lines.
func (t *Tree) Lines() *fact.Lines {
	if t.lines == nil {
		t.lines = fact.NewLines(t.text)
	}
	return t.lines
}

// FirstError returns the first ERROR or missing node, or the absent node.
func (t *Tree) FirstError() Node {
	n := t.Root()
	if !n.HasError() {
		return Node{}
	}
	for child := n.First(); child.Exists() && !n.IsError(); {
		if child.HasError() {
			n, child = child, child.First()
		} else {
			child = child.Next()
		}
	}
	return n
}

func (t *Tree) nodeAt(offset int) Node {
	after := sort.Search(len(t.nodes), func(i int) bool { return int(t.nodes[i].start) > offset })
	n := Node{t, uint32(max(0, after-1))}
	for n.Exists() && n.End() <= offset {
		n = n.Parent()
	}
	return n
}
