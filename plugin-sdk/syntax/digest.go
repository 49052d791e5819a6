package syntax

import (
	"strings"
	"unsafe"
)

// Digest hashes the shape and tokens of n, for fact.Declaration.Digest. It leaves
// out the subtrees below n for which skip, if given, is true. What a formatter
// changes does not count: layout, comments, quote style, semicolons and trailing commas.
func (n Node) Digest(skip func(Node) bool) uint64 {
	hash := digest(14695981039346656037)
	repaired, end := n.Exists() && unsafe.StringData(n.tree.parsed) != unsafe.StringData(n.tree.text), n.record().start
	for i, after := n.index, n.record().after; i < after; i++ {
		node, r := Node{n.tree, i}, &n.tree.nodes[i]
		if repaired && end < r.start {
			hash.addBlanked(n.tree, end, r.start)
		}
		if end = r.start; r.after == i+1 {
			end = r.end
		}
		switch {
		case i != n.index && skip != nil && node.IsNamed() && skip(node):
			i, end = r.after-1, r.end
		case r.after > i+1:
			hash.add(uint64(r.kind)<<16 | uint64(r.field)<<8)
		case !node.isLayout():
			hash.add(uint64(r.field) << 8)
			hash.addToken(node)
		}
	}
	return uint64(hash)
}

func (n Node) isLayout() bool {
	if n.IsNamed() {
		return n.isProse() && strings.TrimSpace(n.Text()) == ""
	}
	if r := n.record(); r.end-r.start != 1 {
		return false
	}
	switch n.Text() {
	case ";", `"`, "'":
		return true
	case ",":
		next := n.Next().Text()
		return next == ")" || next == "]" || next == "}" || next == ";"
	}
	return false
}

// isProse is true of the text between markup tags, which formatters wrap at will.
func (n Node) isProse() bool {
	kind := n.Kind()
	return kind == "jsx_text" || kind == "text"
}

// digest is FNV-1a, unrolled here because hash/fnv costs an interface call for each token.
type digest uint64

func (d *digest) add(value uint64) { *d = (*d ^ digest(value)) * 1099511628211 }

func (d *digest) addToken(token Node) {
	text, prose := token.Text(), token.isProse()
	for i := range len(text) {
		if c := text[i]; c != '\r' && (!prose || c > ' ') {
			d.add(uint64(c))
		}
	}
}

// addBlanked adds the code that a repair hid between two tokens.
func (d *digest) addBlanked(tree *Tree, start, end uint32) {
	for i := start; i < end; i++ {
		if c := tree.text[i]; c != tree.parsed[i] && c > ' ' {
			d.add(uint64(c))
		}
	}
}
