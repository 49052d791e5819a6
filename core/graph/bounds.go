package graph

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// inBounds reports whether every position in a decoded graph lies inside its
// array. A checksum catches accidents only, and a pack may come from anywhere.
func (g *Graph) inBounds() bool {
	if len(g.texts.starts) < 2 || !isIndex(g.texts.starts, len(g.texts.starts)-1, len(g.texts.data)) ||
		!isIndex(g.outStart, len(g.nodes), len(g.edges)) || !isIndex(g.inStart, len(g.nodes), len(g.inEdges)) {
		return false
	}
	return g.nodesInBounds() && g.edgesInBounds() && g.valuesInBounds() &&
		all(g.inEdges, func(i *uint32) bool { return int(*i) < len(g.edges) }) &&
		all(g.copies, func(n *Ref) bool { return g.isNode(*n) }) &&
		all(g.files, func(f *fileRecord) bool { return g.isText(max(f.path, f.hash, f.lane, f.status)) }) &&
		all(g.gaps, func(r *gapRecord) bool {
			return g.isOptional(r.from) && g.isText(max(r.kind, r.app, r.file, r.name, r.reason, r.remedy))
		})
}

func (g *Graph) nodesInBounds() bool {
	return all(g.nodes, func(r *nodeRecord) bool {
		return g.isText(max(r.id, r.name, r.subkind, r.signature, r.comment, r.app)) && int(r.kind) < len(kindNames) &&
			g.isOptional(r.specializes) && g.isOptional(r.file) &&
			(r.file == None || g.nodes[r.file].kind == KindFile) &&
			(r.kind != KindFile || strings.HasPrefix(g.texts.at(r.id), fact.FilePrefix))
	})
}

func (g *Graph) edgesInBounds() bool {
	return all(g.edges, func(e *Edge) bool {
		return g.isNode(e.From) && g.isNode(e.To) && g.isOptional(e.File) && g.isText(e.rule) &&
			int(e.Type) < len(edgeTypeNames) && e.Grade <= Exact
	})
}

func (g *Graph) isNode(n Ref) bool     { return n >= 0 && int(n) < len(g.nodes) }
func (g *Graph) isOptional(n Ref) bool { return n == None || g.isNode(n) }
func (g *Graph) isText(t text) bool    { return int(t) < len(g.texts.starts)-1 }

// isIndex reports whether starts cuts an array of the given length into count runs.
func isIndex(starts []uint32, count, length int) bool {
	return len(starts) == count+1 && int(starts[count]) == length && slices.IsSorted(starts)
}

func all[T any](records []T, holds func(*T) bool) bool {
	for i := range records {
		if !holds(&records[i]) {
			return false
		}
	}
	return true
}
