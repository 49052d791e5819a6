// Package code turns the facts that one shard settles by itself into a part of
// the graph. What must be joined by meaning is left to packages data and web.
package code

import (
	"cmp"
	"path"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Shard returns the file, symbols, entries, edges and gaps of a valid shard.
func Shard(shard *fact.Shard) *graph.Part {
	c := converter{shard: shard, part: &graph.Part{
		Nodes: make([]graph.Node, 0, 1+len(shard.Declarations)+len(shard.Entries)),
		Links: make([]graph.Link, 0, len(shard.Declarations)+len(shard.Edges)+len(shard.Entries)),
	}}
	if shard.Status == fact.Unrelated {
		return c.part
	}
	if shard.Test {
		c.flags = graph.Test
	}
	c.file()
	c.declarations()
	c.edges()
	c.entries()
	c.gaps()
	c.part.Values = shard.Values
	return c.part
}

type converter struct {
	shard *fact.Shard
	part  *graph.Part
	flags graph.Flags
	// copies holds the ids of the shard's specialised copies, whose lines lie in
	// the file of their original.
	copies map[string]bool
}

func (c *converter) file() {
	if s := c.shard; s.Key == s.File {
		c.part.Nodes = append(c.part.Nodes, graph.Node{
			ID: graph.FileID(s.File), Kind: graph.KindFile, Name: path.Base(s.File), Subkind: s.Language,
			File: s.File, App: s.App, Digest: s.Digest, Flags: c.flags,
		})
	}
}

func (c *converter) declarations() {
	file := graph.FileID(c.shard.File)
	for i := range c.shard.Declarations {
		d := &c.shard.Declarations[i]
		c.part.Nodes = append(c.part.Nodes, graph.Node{
			ID: d.ID, Kind: graph.KindSymbol, Name: d.Name, Subkind: d.Kind, File: c.shard.File, Span: d.Span,
			Signature: d.Signature, App: c.shard.App, Specializes: d.Specializes, Digest: d.Digest,
			Flags: c.flags | flag(graph.Synthetic, d.Synthetic) | flag(graph.Transactional, d.Transactional) |
				flag(graph.Shared, d.Shared) | flag(graph.Async, d.Async),
		})
		if d.Shared {
			continue
		}
		if d.Specializes == "" {
			c.part.Links = append(c.part.Links, graph.Link{
				From: cmp.Or(d.Parent, file), To: d.ID, Type: graph.Contains, Line: d.Span.Line,
			})
			continue
		}
		if c.copies == nil {
			c.copies = map[string]bool{}
		}
		c.copies[d.ID] = true
	}
}

func (c *converter) edges() {
	var advised []string
	advice := map[string][]graph.Link{}
	for i := range c.shard.Edges {
		e := &c.shard.Edges[i]
		link := graph.Link{From: e.From, To: e.To, Line: e.Line, Rule: e.Rule}
		link.Flags = flag(graph.Superseded, e.Superseded) | flag(graph.Async, e.Async)
		link.Type, _ = graph.ParseEdgeType(string(e.Type))
		if e.Type.Graded() {
			link.Grade = graph.GradeOf(e.Grade)
		}
		if !c.copies[e.From] {
			link.File = c.shard.File
		}
		if link.Type != graph.Around {
			c.part.Links = append(c.part.Links, link)
			continue
		}
		if advice[link.From] == nil {
			advised = append(advised, link.From)
		}
		advice[link.From] = append(advice[link.From], link)
	}
	var lists graph.AroundLists
	for _, id := range advised {
		c.part.Links = append(c.part.Links, lists.Merge(c.part, advice[id]))
	}
}

func (c *converter) entries() {
	if c.shard.Test {
		return
	}
	for _, e := range c.shard.Entries {
		c.part.Nodes = append(c.part.Nodes, graph.Node{
			ID: e.ID, Kind: graph.KindEntry, Name: cmp.Or(e.Name, e.ID[len(fact.EntryPrefix):]), Subkind: e.Kind,
			File: c.shard.File, Span: fact.Span{Line: e.Line}, App: c.shard.App,
		})
		c.part.Links = append(c.part.Links, graph.Link{
			From: e.ID, To: e.Handler, Type: graph.HandledBy, Grade: graph.Exact,
			File: c.shard.File, Line: e.Line, Rule: e.Kind,
		})
	}
}

func (c *converter) gaps() {
	for _, g := range c.shard.Gaps {
		c.part.Gaps = append(c.part.Gaps, graph.Gap{
			Kind: g.Kind, From: g.From, App: c.shard.App, File: c.shard.File, Line: g.Line,
			Name: g.Name, Reason: g.Reason, Remedy: g.Remedy,
			Data: g.Data,
		})
	}
}

func flag(f graph.Flags, set bool) graph.Flags {
	if set {
		return f
	}
	return 0
}
