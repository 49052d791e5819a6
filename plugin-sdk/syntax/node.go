package syntax

import (
	"iter"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Node is a place in a Tree. The zero Node is the absent one: every method
// accepts it and returns a zero value, so look-ups can be chained.
type Node struct {
	tree  *Tree
	index uint32
}

var absent record

func (n Node) record() *record {
	if n.tree == nil {
		return &absent
	}
	return &n.tree.nodes[n.index]
}

// Exists reports whether n is a node at all.
func (n Node) Exists() bool { return n.tree != nil }

// Index returns the node's position in pre-order, for tables kept beside the tree.
func (n Node) Index() int { return int(n.index) }

// Kind returns the grammar's name for the node; for a keyword or operator, its text.
func (n Node) Kind() string {
	if n.tree == nil {
		return ""
	}
	if n.IsError() {
		return "ERROR"
	}
	return n.tree.language.kinds[n.record().kind]
}

// FieldName returns the name of the field that n fills in its parent, or "".
func (n Node) FieldName() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.language.fields[n.record().field]
}

// IsNamed is false for keywords, operators and punctuation.
func (n Node) IsNamed() bool { return n.record().flags&flagNamed != 0 }

// IsError reports whether n holds text that the grammar rejects.
func (n Node) IsError() bool {
	return n.tree != nil && int(n.record().kind) >= len(n.tree.language.kinds)
}

// IsMissing reports whether the parser made n up to get past an error.
func (n Node) IsMissing() bool { return n.record().flags&flagMissing != 0 }

// HasError reports whether there is an error in n or below it.
func (n Node) HasError() bool { return n.record().flags&flagHasError != 0 }

// Start returns the offset of the node's first byte.
func (n Node) Start() int { return int(n.record().start) }

// End returns the offset after the node's last byte.
func (n Node) End() int { return int(n.record().end) }

// Text returns the node's source. It shares the file's memory, so clone what outlives the tree.
func (n Node) Text() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.text[n.Start():n.End()]
}

// Line returns the line that the node starts on.
func (n Node) Line() int {
	if n.tree == nil {
		return 0
	}
	n.tree.line = n.tree.Lines().LineNear(n.Start(), n.tree.line)
	return n.tree.line
}

// Span returns the node's extent.
func (n Node) Span() fact.Span {
	if n.tree == nil {
		return fact.Span{}
	}
	return n.tree.Lines().Span(n.Start(), n.End())
}

// Parent returns the node that holds n.
func (n Node) Parent() Node {
	if n.index == 0 {
		return Node{}
	}
	return Node{n.tree, n.record().parent}
}

// First returns the first child.
func (n Node) First() Node {
	if n.record().after <= n.index+1 {
		return Node{}
	}
	return Node{n.tree, n.index + 1}
}

// Next returns the next sibling.
func (n Node) Next() Node {
	r := n.record()
	if n.index == 0 || r.after == n.tree.nodes[r.parent].after {
		return Node{}
	}
	return Node{n.tree, r.after}
}

// FirstNamed returns the first named child.
func (n Node) FirstNamed() Node { return n.First().namedFromHere() }

// NextNamed returns the next named sibling.
func (n Node) NextNamed() Node { return n.Next().namedFromHere() }

func (n Node) namedFromHere() Node {
	for n.Exists() && !n.IsNamed() {
		n = n.Next()
	}
	return n
}

// Field returns the first child that fills the named field.
func (n Node) Field(name string) Node {
	for child := range n.Children() {
		if n.tree.language.fields[child.record().field] == name {
			return child
		}
	}
	return Node{}
}

// Child returns the first child of the given kind.
func (n Node) Child(kind string) Node {
	for child := range n.Children() {
		if child.Kind() == kind {
			return child
		}
	}
	return Node{}
}

// Children yields every child, punctuation included.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, after := n.index+1, n.record().after; i < after && yield(Node{n.tree, i}); {
			i = n.tree.nodes[i].after
		}
	}
}

// NamedChildren yields the named children.
func (n Node) NamedChildren() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := n.FirstNamed(); child.Exists() && yield(child); {
			child = child.NextNamed()
		}
	}
}

// Descendants yields everything below n, in source order.
func (n Node) Descendants() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, after := n.index+1, n.record().after; i < after && yield(Node{n.tree, i}); {
			i++
		}
	}
}
