// Package code turns the facts that one shard settles by itself into a part of
// the graph. What must be joined by meaning is left to packages data and wiring.
package code

import (
	"cmp"
	"path"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Shard returns the file, symbols, entries, edges and gaps of a valid shard.
func Shard(shard *fact.Shard) *graph.Part {
	m := merger{shard: shard, part: &graph.Part{
		Nodes: make([]graph.Node, 0, 1+len(shard.Declarations)+len(shard.Entries)),
		Links: make([]graph.Link, 0, len(shard.Declarations)+len(shard.Edges)+len(shard.Entries)),
	}}
	if shard.Status == fact.Unrelated {
		return m.part
	}
	if shard.Test {
		m.flags = graph.Test
	}
	m.file()
	m.declarations()
	m.edges()
	m.entries()
	m.gaps()
	return m.part
}

type merger struct {
	shard *fact.Shard
	part  *graph.Part
	flags graph.Flags
	// copies holds the ids of the shard's specialised copies, whose lines lie in
	// the file of their original.
	copies map[string]bool
}

func (m *merger) file() {
	if s := m.shard; s.Key == s.File {
		m.part.Nodes = append(m.part.Nodes, graph.Node{
			ID: graph.FileID(s.File), Kind: graph.KindFile, Name: path.Base(s.File), Subkind: s.Language,
			File: s.File, App: s.App, Digest: s.Digest, Flags: m.flags,
		})
	}
}

func (m *merger) declarations() {
	file := graph.FileID(m.shard.File)
	for i := range m.shard.Declarations {
		d := &m.shard.Declarations[i]
		m.part.Nodes = append(m.part.Nodes, graph.Node{
			ID: d.ID, Kind: graph.KindSymbol, Name: d.Name, Subkind: d.Kind, File: m.shard.File, Span: d.Span,
			Signature: d.Signature, App: m.shard.App, Specializes: d.Specializes, Digest: d.Digest,
			Flags: m.flags | flag(graph.Synthetic, d.Synthetic) | flag(graph.Transactional, d.Transactional),
		})
		if d.Specializes == "" {
			m.part.Links = append(m.part.Links, graph.Link{From: cmp.Or(d.Parent, file), To: d.ID, Type: graph.Contains, Line: d.Span.Line})
			continue
		}
		if m.copies == nil {
			m.copies = map[string]bool{}
		}
		m.copies[d.ID] = true
	}
}

func (m *merger) edges() {
	for i := range m.shard.Edges {
		e := &m.shard.Edges[i]
		link := graph.Link{From: e.From, To: e.To, Line: e.Line, Rule: e.Rule, Flags: flag(graph.Superseded, e.Superseded)}
		link.Type, _ = graph.ParseEdgeType(string(e.Type))
		if e.Type.Graded() {
			link.Grade = graph.GradeOf(e.Grade)
		}
		if !m.copies[e.From] {
			link.File = m.shard.File
		}
		m.part.Links = append(m.part.Links, link)
	}
}

func (m *merger) entries() {
	if m.shard.Test {
		return
	}
	for _, e := range m.shard.Entries {
		m.part.Nodes = append(m.part.Nodes, graph.Node{
			ID: e.ID, Kind: graph.KindEntry, Name: cmp.Or(e.Name, e.ID[len(fact.EntryPrefix):]), Subkind: e.Kind,
			File: m.shard.File, Span: fact.Span{Line: e.Line}, App: m.shard.App,
		})
		m.part.Links = append(m.part.Links, graph.Link{
			From: e.ID, To: e.Handler, Type: graph.HandledBy, Grade: graph.Exact, File: m.shard.File, Line: e.Line, Rule: e.Kind,
		})
	}
}

func (m *merger) gaps() {
	for _, g := range m.shard.Gaps {
		m.part.Gaps = append(m.part.Gaps, graph.Gap{
			Kind: g.Kind, From: g.From, App: m.shard.App, File: m.shard.File, Line: g.Line, Name: g.Name, Reason: g.Reason, Remedy: g.Remedy,
		})
	}
}

func flag(f graph.Flags, set bool) graph.Flags {
	if set {
		return f
	}
	return 0
}
