package graph

import (
	"iter"
	"sort"
	"strings"
	"sync"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Ref is a node's position in one Graph. Refs are in the order of ids.
type Ref int32

// None is the Ref of no node.
const None Ref = -1

// An Edge joins two nodes of one Graph.
type Edge struct {
	From, To Ref
	// File is the file node where the edge is written, or None.
	File  Ref
	Line  int32
	rule  text
	Type  EdgeType
	Grade Grade
	Flags Flags
}

// Walked reports whether every impact walk follows the edge.
func (e Edge) Walked() bool { return e.Type.Graded() && e.Type != Around && !e.Flags.Has(Superseded) }

// IsAsync reports whether the edge's target runs after its source has gone on.
func (g *Graph) IsAsync(e Edge) bool {
	return e.Flags.Has(Async) || g.Flags(e.To).Has(Async) && e.Type != HandledBy && e.Type.Graded()
}

// A Graph is immutable and safe for concurrent use.
type Graph struct {
	texts    texts
	nodes    []nodeRecord
	edges    []Edge   // ordered by From
	outStart []uint32 // where each node's edges start, and one more for the end
	inEdges  []uint32 // positions in edges, ordered by To
	inStart  []uint32
	copies   []Ref       // ordered by their original
	gaps     []gapRecord // ordered by from
	files    []fileRecord
	values   valueStore
	sections map[string][]byte

	impactDigest, structureDigest string
	derived                       sync.Map
}

// Derived returns what build made for this key on the first call. It lives as long as the graph does.
func Derived[T any](g *Graph, key any, build func() T) T {
	known, _ := g.derived.LoadOrStore(key, sync.OnceValue(build))
	once, _ := known.(func() T)
	return once()
}

// Len returns the number of nodes.
func (g *Graph) Len() int { return len(g.nodes) }

// ID returns a node's id.
func (g *Graph) ID(n Ref) string { return g.texts.at(g.nodes[n].id) }

// Name returns a node's short name.
func (g *Graph) Name(n Ref) string { return g.texts.at(g.nodes[n].name) }

// Kind returns a node's kind.
func (g *Graph) Kind(n Ref) Kind { return g.nodes[n].kind }

// Flags returns a node's flags.
func (g *Graph) Flags(n Ref) Flags { return g.nodes[n].flags }

// FileOf returns the file node that holds n, or None. A file holds itself.
func (g *Graph) FileOf(n Ref) Ref { return g.nodes[n].file }

// Path returns the path of the file that holds n; it is empty for None.
func (g *Graph) Path(n Ref) string {
	if n == None || g.nodes[n].file == None {
		return ""
	}
	return g.ID(g.nodes[n].file)[len(fact.FilePrefix):]
}

// Original returns the node that n is a copy of, or n itself.
func (g *Graph) Original(n Ref) Ref {
	if original := g.nodes[n].specializes; original != None {
		return original
	}
	return n
}

// Copies returns the specialised copies of n.
func (g *Graph) Copies(n Ref) []Ref {
	from, to := equalRange(len(g.copies), n, func(i int) Ref { return g.nodes[g.copies[i]].specializes })
	return g.copies[from:to]
}

// Node returns all that is known of n. A copy has its original's name and place.
func (g *Graph) Node(n Ref) Node {
	r := &g.nodes[n]
	node := Node{
		ID: g.texts.at(r.id), Kind: r.kind, Name: g.texts.at(r.name), Subkind: g.texts.at(r.subkind),
		File: g.Path(n), Span: r.span.unpack(), Signature: g.texts.at(r.signature),
		Comment: g.texts.at(r.comment), App: g.texts.at(r.app), Digest: r.digest, Flags: r.flags,
	}
	if r.specializes != None {
		node.Specializes = g.ID(r.specializes)
	}
	return node
}

// Find returns the node with exactly this id.
func (g *Graph) Find(id string) (Ref, bool) {
	n := g.firstFrom(id)
	if int(n) < len(g.nodes) && g.ID(n) == id {
		return n, true
	}
	return None, false
}

// WithPrefix yields the nodes whose ids start with prefix, in order, but no shared ones.
func (g *Graph) WithPrefix(prefix string) iter.Seq[Ref] {
	return func(yield func(Ref) bool) {
		for n := g.firstFrom(prefix); int(n) < len(g.nodes) && strings.HasPrefix(g.ID(n), prefix); n++ {
			if !g.IsShared(n) && !yield(n) {
				return
			}
		}
	}
}

// OfKind yields the nodes of one kind, copies included, in order.
func (g *Graph) OfKind(kind Kind) iter.Seq[Ref] { return g.WithPrefix(kind.String() + ":") }

func (g *Graph) firstFrom(id string) Ref {
	return Ref(sort.Search(len(g.nodes), func(i int) bool { return g.ID(Ref(i)) >= id }))
}

// Edges returns every stored edge, those of shared nodes too, ordered by From, then To, type and place.
func (g *Graph) Edges() []Edge { return g.edges }

// StoredOut returns the edges that leave n, which may end at shared nodes. See Out.
func (g *Graph) StoredOut(n Ref) []Edge { return g.edges[g.outStart[n]:g.outStart[n+1]] }

// StoredIn yields the edges that arrive at n, ordered by From, which may be a shared node. See In.
func (g *Graph) StoredIn(n Ref) iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		for _, i := range g.inEdges[g.inStart[n]:g.inStart[n+1]] {
			if !yield(g.edges[i]) {
				return
			}
		}
	}
}

// Rule returns why an edge exists, or how a reference was resolved.
func (g *Graph) Rule(e Edge) string { return g.texts.at(e.rule) }

// Parent returns the node that contains n, or None.
func (g *Graph) Parent(n Ref) Ref {
	for e := range g.StoredIn(g.Original(n)) {
		if e.Type == Contains {
			return e.From
		}
	}
	return None
}

// Gaps yields every gap with the node that it leaves from, or None.
func (g *Graph) Gaps() iter.Seq2[Ref, Gap] {
	return func(yield func(Ref, Gap) bool) {
		for i := range g.gaps {
			if !yield(g.gaps[i].from, g.gap(i)) {
				return
			}
		}
	}
}

// GapsFrom returns the gaps that leave n; for None, those of whole files,
// applications and the project.
func (g *Graph) GapsFrom(n Ref) []Gap {
	var gaps []Gap
	from, to := equalRange(len(g.gaps), n, func(i int) Ref { return g.gaps[i].from })
	for i := from; i < to; i++ {
		gaps = append(gaps, g.gap(i))
	}
	return gaps
}

func (g *Graph) gap(i int) Gap {
	r, at := &g.gaps[i], g.texts.at
	gap := Gap{
		Kind: fact.GapKind(at(r.kind)), App: at(r.app), File: at(r.file), Line: int(r.line),
		Name: at(r.name), Reason: at(r.reason), Remedy: at(r.remedy), Data: r.data != 0,
	}
	if r.from != None {
		gap.From = g.ID(r.from)
		// A copy's lines are in the original's file, but a request and the SQL that a
		// call site adds are placed at the caller.
		atCaller := gap.Kind == fact.GapRequest || g.Kind(r.from) == KindStatement && gap.Kind != fact.GapStatement
		if g.Original(r.from) != r.from && !atCaller {
			gap.File = g.Path(r.from)
		}
	}
	return gap
}

// Files yields the files that were read, ordered by path.
func (g *Graph) Files() iter.Seq[File] {
	return func(yield func(File) bool) {
		for i := range g.files {
			if !yield(g.file(i)) {
				return
			}
		}
	}
}

// File returns the record of the file at path.
func (g *Graph) File(path string) (File, bool) {
	i, found := sort.Find(len(g.files), func(i int) int { return strings.Compare(path, g.texts.at(g.files[i].path)) })
	if !found {
		return File{}, false
	}
	return g.file(i), true
}

func (g *Graph) file(i int) File {
	r, at := &g.files[i], g.texts.at
	return File{Path: at(r.path), Hash: at(r.hash), Lane: at(r.lane), Status: fact.Status(at(r.status))}
}

// Section returns bytes that another package stored with the graph, or nil.
func (g *Graph) Section(name string) []byte { return g.sections[name] }

// ImpactDigest identifies the graded edges and the ids that they join.
func (g *Graph) ImpactDigest() string { return g.impactDigest }

// StructureDigest identifies everything in the graph, file hashes included.
func (g *Graph) StructureDigest() string { return g.structureDigest }

func equalRange(count int, want Ref, at func(int) Ref) (from, to int) {
	from = sort.Search(count, func(i int) bool { return at(i) >= want })
	for to = from; to < count && at(to) == want; {
		to++
	}
	return from, to
}
