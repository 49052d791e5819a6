// Package extract turns the text of one Java or Kotlin file into its summary.
//
// The summary is a smaller tree than the parser's, in the form of package ir: declarations, and of their
// code only what linking asks about. It depends on that file alone, so it can be cached by content. The
// only names resolved here are local variables, since their scopes need no other file.
//
// Half-written code is expected. What surrounds a syntax error is kept, and valid code that the grammar
// rejects is repaired first.
package extract

import (
	"path"
	"slices"
	"strings"
	"sync"

	grammar "github.com/tree-sitter/tree-sitter-java/bindings/go"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/syntax"
)

var java = sync.OnceValue(func() *syntax.Language {
	return syntax.NewLanguage(grammar.Language(), repairs()...).Abridged(abridge)
})

// File summarises text. Syntax errors are no failure: what surrounds them is kept.
func File(text []byte) (*ir.File, error) { return FileAt("Main.java", text) }

// FileAt is File for a text with a path, which names the class of a compact source file.
func FileAt(name string, text []byte) (*ir.File, error) {
	tree, err := java().Parse(text)
	if err != nil {
		return nil, err
	}
	defer tree.Release()
	b, root := newBuilder(), tree.Root()
	if isCompact(root) {
		b.compactClass(root, strings.TrimSuffix(path.Base(name), ".java"))
	} else {
		b.members(root)
	}
	return b.finish(root.Digest(isDeclaration), tree.FirstError().Line()), nil
}

func newBuilder() *builder {
	b := builders.Get().(*builder) //nolint:errcheck // the pool holds nothing else
	b.intern("")
	b.nodes = append(b.nodes, ir.Node{})
	return b
}

// finish returns the summary, after which the builder must not be used.
func (b *builder) finish(digest uint64, errorLine int) *ir.File {
	b.nodes[0].End = b.next()
	file := &ir.File{
		Package: b.pkg, Strings: packed(b.strings), Nodes: slices.Clone(b.nodes), Decls: slices.Clone(b.decls),
		Digest: digest, ErrorLine: int32(errorLine),
	}
	b.reset()
	builders.Put(b)
	return file
}

// A builder appends nodes in source order. Its buffers are reused from file to file.
type builder struct {
	pkg     string
	nodes   []ir.Node
	decls   []ir.Decl
	strings []string
	index   map[string]int32
	current ir.ID

	// locals holds, for each of strings, the Var that the name now means.
	locals   []ir.ID
	shadowed []shadow
}

type shadow struct {
	name     int32
	previous ir.ID
}

var builders = sync.Pool{New: func() any { return &builder{index: map[string]int32{}} }}

func (b *builder) reset() {
	clear(b.strings)
	clear(b.index)
	*b = builder{
		nodes: b.nodes[:0], decls: b.decls[:0], strings: b.strings[:0], index: b.index, locals: b.locals[:0],
		shadowed: b.shadowed[:0],
	}
}

// packed copies texts into one allocation, so that the summary does not keep the source alive.
func packed(texts []string) []string {
	all := strings.Clone(strings.Join(texts, ""))
	copies := make([]string, len(texts))
	for i, text := range texts {
		copies[i], all = all[:len(text)], all[len(text):]
	}
	return copies
}

func (b *builder) intern(text string) int32 {
	id, ok := b.index[text]
	if !ok {
		id = int32(len(b.strings))
		b.index[text] = id
		b.strings, b.locals = append(b.strings, text), append(b.locals, 0)
	}
	return id
}

func (b *builder) next() ir.ID { return ir.ID(len(b.nodes)) }

// open starts a node, whose children are the nodes added until close.
func (b *builder) open(kind ir.Kind, text string, at syntax.Node) ir.ID {
	id := b.next()
	node := ir.Node{Kind: kind, Line: int32(at.Line()), Parent: b.current}
	if text != "" {
		node.Text = b.intern(text)
	}
	b.nodes, b.current = append(b.nodes, node), id
	return id
}

func (b *builder) close() {
	node := &b.nodes[b.current]
	node.End, b.current = b.next(), node.Parent
}

func (b *builder) leaf(kind ir.Kind, text string, at syntax.Node) *ir.Node {
	id := b.open(kind, text, at)
	b.close()
	return &b.nodes[id]
}

// bind makes name mean the given Var, or no local at all, until its scope is left.
func (b *builder) bind(name int32, variable ir.ID) {
	b.shadowed = append(b.shadowed, shadow{name, b.locals[name]})
	b.locals[name] = variable
}

func (b *builder) enterScope() int { return len(b.shadowed) }

func (b *builder) leaveScope(mark int) {
	for _, s := range slices.Backward(b.shadowed[mark:]) {
		b.locals[s.name] = s.previous
	}
	b.shadowed = b.shadowed[:mark]
}
