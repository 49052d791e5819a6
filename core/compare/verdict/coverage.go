package verdict

import (
	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/compare/mention"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// coverage knows how much of each file's data access the graph shows.
type coverage struct {
	graph *graph.Graph
	// library names the unread data library that a file uses, by itself or through its imports.
	library map[string]string
	// untraced holds, for each file, the code around the database calls whose SQL is unknown.
	untraced map[string][]fact.Span
	// hasSQL holds the files with statements or entities.
	hasSQL map[string]bool
}

func newCoverage(g *graph.Graph, model *data.Model) *coverage {
	c := &coverage{graph: g, library: map[string]string{}, untraced: map[string][]fact.Span{}, hasSQL: map[string]bool{}}
	for _, source := range model.Sources {
		c.hasSQL[source.File] = true
	}
	var users []graph.Gap
	for from, gap := range g.Gaps() {
		switch {
		case gap.Kind == fact.GapTechnology && gap.Data:
			users = append(users, gap)
			c.library[gap.File] = gap.Name
		case gap.Kind == fact.GapStatement, gap.Kind == fact.GapCap:
			around := fact.Span{Line: gap.Line, EndLine: gap.Line}
			if gap.Kind == fact.GapStatement && from != graph.None && g.Path(g.Original(from)) == gap.File {
				around = g.Node(g.Original(from)).Span
			}
			c.untraced[gap.File] = append(c.untraced[gap.File], around)
		}
	}
	for _, gap := range users {
		if file, found := g.Find(graph.FileID(gap.File)); found {
			c.markImporters(file, gap.Name)
		}
	}
	return c
}

// markImporters follows a library's client or tables to the files that import them, through any re-exports.
func (c *coverage) markImporters(file graph.Ref, library string) {
	g := c.graph
	seen := map[graph.Ref]bool{file: true}
	queue := []graph.Ref{file}
	for _, e := range g.Out(file) {
		if e.Type == graph.Contains {
			queue = append(queue, e.To)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for e := range g.In(queue[0]) {
			if e.Type != graph.Imports && e.Type != graph.Exports {
				continue
			}
			if path := g.Path(e.From); c.library[path] == "" {
				c.library[path] = library
			}
			if e.Type == graph.Exports && !seen[e.From] {
				seen[e.From], queue = true, append(queue, e.From)
			}
		}
	}
}

// of says how a file is to be searched, and why its uses would be missing from the graph.
func (c *coverage) of(path string) (reading mention.Reading, why string) {
	reading = mention.ReadingOf(path)
	file, indexed := c.graph.File(path)
	node, hasNode := c.graph.Find(graph.FileID(path))
	switch {
	case reading == mention.Ignored || !indexed:
		return reading, "no lane reads this file"
	case file.Lane == "" || file.Status == fact.Skipped || hasNode && c.graph.Flags(node).Has(graph.Test):
		return mention.Ignored, ""
	case file.Status != fact.Parsed:
		return mention.Code, "this file could not be fully parsed"
	case c.library[path] != "":
		return mention.Code, c.library[path] + " is not read"
	case c.untraced[path] != nil || !c.hasSQL[path]:
		return mention.Embedded, "its data access could not be traced"
	}
	return mention.Fragments, "a statement may splice this text in"
}
