package graph

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// An Assembler merges parts into graphs. It works on a part's strings once, the
// first time that it sees the part, so assembling after an edit is integer work.
// It is not safe for concurrent use.
type Assembler struct {
	names    interner
	compiled map[*Part]*compiledPart
	sorted   []text // the ids of the last graph, in order
	// firstNames counts the strings that the first graph needed.
	firstNames uint32
}

// NewAssembler returns an Assembler that has seen nothing.
func NewAssembler() *Assembler {
	return &Assembler{names: newInterner(), compiled: map[*Part]*compiledPart{}}
}

// Assemble returns the graph of the parts. Where several declare one id, the
// first stands, so the result depends on their order and on nothing seen before.
// A link with an end that no part declares is dropped. Each path that a node or
// file record names gets a file node if no part gives it one.
func (a *Assembler) Assemble(parts []*Part, files []File, sections map[string][]byte) *Graph {
	b := &build{Assembler: a, graph: &Graph{sections: sections}}
	b.compile(parts, files)
	b.placeNodes()
	b.placeEdges()
	b.placeGaps()
	b.placeFiles()
	b.placeValues()
	b.graph.texts = b.table.finish()
	b.graph.computeDigests()
	a.firstNames = cmp.Or(a.firstNames, uint32(a.names.len()))
	return b.graph
}

// Add does a part's string work ahead of Assemble, and empties the part to free
// its memory. The part then only stands for its former content, with this
// Assembler, until an Assemble leaves it out.
func (a *Assembler) Add(part *Part) {
	if a.compiled[part] == nil {
		a.compiled[part] = a.names.compile(part)
		*part = Part{}
	}
}

// build is the state of one Assemble.
type build struct {
	*Assembler
	graph *Graph
	parts []*compiledPart
	files []fileRecord
	refs  []Ref // by interned id
	table textTable
}

func (b *build) compile(parts []*Part, files []File) {
	kept := make(map[*Part]*compiledPart, len(parts))
	for _, part := range parts {
		compiled := b.compiled[part]
		if compiled == nil {
			compiled = b.names.compile(part)
		}
		kept[part] = compiled
		b.parts = append(b.parts, compiled)
	}
	b.compiled = kept

	listed := &compiledPart{}
	byPath := func(x, y File) int { return strings.Compare(x.Path, y.Path) }
	for _, file := range slices.SortedStableFunc(slices.Values(files), byPath) {
		intern := b.names.intern
		b.files = append(b.files, fileRecord{
			intern(file.Path), intern(file.Hash), intern(file.Lane), intern(string(file.Status)),
		})
		listed.imply(&b.names, b.names.fileID(file.Path))
	}
	b.parts = append(b.parts, listed)
	b.table = newTextTable(&b.names)
}

func (b *build) placeNodes() {
	chosen := b.chooseNodes()
	b.sortIDs(chosen)
	b.refs = slices.Repeat([]Ref{None}, len(chosen))
	for n, id := range b.sorted {
		b.refs[id] = Ref(n)
	}
	g := b.graph
	g.nodes = make([]nodeRecord, len(b.sorted))
	for n, id := range b.sorted {
		g.nodes[n] = b.nodeRecord(chosen, id)
		if g.nodes[n].specializes != None {
			g.copies = append(g.copies, Ref(n))
		}
	}
	slices.SortStableFunc(g.copies, func(x, y Ref) int {
		return cmp.Compare(g.nodes[x].specializes, g.nodes[y].specializes)
	})
}

// chooseNodes returns, by interned id, the declaration that stands.
func (b *build) chooseNodes() []*compiledNode {
	chosen := make([]*compiledNode, b.names.len())
	choose := func(nodes []compiledNode) {
		for i := range nodes {
			if chosen[nodes[i].id] == nil {
				chosen[nodes[i].id] = &nodes[i]
			}
		}
	}
	for _, part := range b.parts {
		choose(part.nodes)
	}
	for _, part := range b.parts {
		choose(part.implied)
	}
	return chosen
}

// sortIDs merges the ids that are new into the last graph's order.
func (b *build) sortIDs(chosen []*compiledNode) {
	kept := slices.DeleteFunc(b.sorted, func(id text) bool { return chosen[id] == nil })
	isKept := make([]bool, len(chosen))
	for _, id := range kept {
		isKept[id] = true
	}
	var added []text
	for id, node := range chosen {
		if node != nil && !isKept[id] {
			added = append(added, text(id))
		}
	}
	byName := func(x, y text) int { return strings.Compare(b.names.at(x), b.names.at(y)) }
	slices.SortFunc(added, byName)

	b.sorted = make([]text, 0, len(kept)+len(added))
	for _, id := range added {
		before, _ := slices.BinarySearchFunc(kept, id, byName)
		b.sorted, kept = append(append(b.sorted, kept[:before]...), id), kept[before:]
	}
	b.sorted = append(b.sorted, kept...)
}

func (b *build) nodeRecord(chosen []*compiledNode, id text) nodeRecord {
	node := chosen[id]
	shown := originalOf(chosen, node)
	add := b.table.add
	record := nodeRecord{
		id: add(id), kind: node.kind, app: add(node.app), flags: node.flags | shown.flags, specializes: None,
		name: add(shown.name), subkind: add(shown.subkind), signature: add(shown.signature),
		comment: add(shown.comment),
		file:    b.refs[shown.file], span: shown.span, digest: shown.digest,
	}
	if shown != node {
		record.specializes = b.refs[shown.id]
	}
	return record
}

// originalOf follows copies of copies to a node that is none. A copy whose
// original is missing, or that is part of a cycle, stands for itself.
func originalOf(chosen []*compiledNode, node *compiledNode) *compiledNode {
	var passed []*compiledNode
	for original := node; !slices.Contains(passed, original); original = chosen[original.specializes] {
		if chosen[original.specializes] == nil {
			return original
		}
		passed = append(passed, original)
	}
	return node
}

func (b *build) placeGaps() {
	var gaps []compiledGap
	for _, part := range b.parts {
		for _, gap := range part.gaps {
			if gap.from = b.refs[gap.fromID]; gap.from != None || gap.fromID == 0 {
				gaps = append(gaps, gap)
			}
		}
	}
	slices.SortStableFunc(gaps, func(x, y compiledGap) int { return cmp.Compare(x.from, y.from) })
	add := b.table.add
	b.graph.gaps = make([]gapRecord, len(gaps))
	for i, gap := range gaps {
		b.graph.gaps[i] = gapRecord{
			from: gap.from, line: gap.line, kind: add(gap.kind), app: add(gap.app), file: add(gap.file),
			name: add(gap.name), reason: add(gap.reason), remedy: add(gap.remedy), data: gap.data,
		}
	}
}

func (b *build) placeFiles() {
	add := b.table.add
	for _, file := range slices.CompactFunc(b.files, func(x, y fileRecord) bool { return x.path == y.path }) {
		b.graph.files = append(b.graph.files, fileRecord{
			add(file.path), add(file.hash), add(file.lane), add(file.status),
		})
	}
}

// FileID returns the id of the file at path.
func FileID(path string) string { return fact.FilePrefix + path }
