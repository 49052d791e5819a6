package evidence

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"sync"

	"github.com/cascade-graph/cascade/core/graph"
)

// digests remembers the code digests of one graph.
type digests struct {
	sync.Mutex
	ofProject string
	ofSource  map[graph.Ref]string
	// ofNode is zero until it is needed. visited holds the number of the last search that met each node.
	ofNode  []uint64
	visited []int32
}

func digestsOf(g *graph.Graph) *digests {
	type key struct{}
	return graph.Derived(g, key{}, func() *digests {
		return &digests{ofSource: map[graph.Ref]string{}, ofNode: make([]uint64, g.Len()), visited: make([]int32, g.Len())}
	})
}

// ProjectDigest changes when any of the application's code does, comments and layout aside. The code behind a missed
// link may lie anywhere, since the graph does not lead to it.
func ProjectDigest(g *graph.Graph) string {
	d := digestsOf(g)
	d.Lock()
	defer d.Unlock()
	if d.ofProject == "" {
		var sum uint64
		for n := range graph.Ref(g.Len()) {
			if g.Original(n) == n && isCode(g, n) && isOfLane(g, n) {
				sum += d.of(g, n)
			}
		}
		d.ofProject = fmt.Sprintf("%016x", sum)
	}
	return d.ofProject
}

// isOfLane tells code from schema files.
func isOfLane(g *graph.Graph, n graph.Ref) bool {
	file, _ := g.File(g.Path(n))
	return file.Lane != ""
}

// CodeDigest changes when the code that a node runs does, comments and layout aside. It leaves out other endpoints,
// which have their own, and the schema: dropping a column must not make the evidence of its use look old.
func CodeDigest(g *graph.Graph, source graph.Ref) string {
	d := digestsOf(g)
	d.Lock()
	defer d.Unlock()
	if d.ofSource[source] == "" {
		d.ofSource[source] = fmt.Sprintf("%016x", d.sum(g, source, int32(len(d.ofSource)+1)))
	}
	return d.ofSource[source]
}

// sum adds up the functions and statements below a node, so that their order does not count.
func (d *digests) sum(g *graph.Graph, source graph.Ref, search int32) (sum uint64) {
	originals := map[graph.Ref]bool{}
	d.visited[source] = search
	for stack := []graph.Ref{source}; len(stack) > 0; {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		originals[g.Original(n)] = true
		for _, e := range g.StoredOut(n) {
			followed := e.Walked() && e.Grade >= graph.SoundSet || e.Type == graph.Uses
			if followed && isCode(g, e.To) && d.visited[e.To] != search {
				d.visited[e.To], stack = search, append(stack, e.To)
			}
		}
	}
	for n := range originals {
		sum += d.of(g, n)
	}
	return sum
}

func isCode(g *graph.Graph, n graph.Ref) bool {
	kind := g.Kind(n)
	return !g.Flags(n).Has(graph.Test) &&
		(kind == graph.KindSymbol || kind == graph.KindStatement || kind == graph.KindFile)
}

// of is zero for what has no source of its own, such as a shared node or a foreign key's action.
func (d *digests) of(g *graph.Graph, n graph.Ref) uint64 {
	if d.ofNode[n] != 0 {
		return d.ofNode[n]
	}
	node := g.Node(n)
	if node.Digest == 0 || g.IsShared(n) {
		return 0
	}
	hash := fnv.New64a()
	_, _ = hash.Write(binary.LittleEndian.AppendUint64([]byte(node.ID), node.Digest)) // a hash takes every write
	d.ofNode[n] = hash.Sum64()
	return d.ofNode[n]
}
