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
	// library names the unread data library that a file uses, and imported one that it may get through its imports.
	library, imported map[string]string
	// untraced holds, for each file, the code around the database calls whose SQL is unknown.
	untraced map[string][]fact.Span
	// knownSQL has an entry for each file with statements or entities.
	knownSQL map[string][]string
}

func newCoverage(g *graph.Graph, model *data.Model) *coverage {
	c := &coverage{
		graph: g, library: map[string]string{}, imported: map[string]string{},
		untraced: map[string][]fact.Span{}, knownSQL: map[string][]string{},
	}
	for _, source := range model.Sources {
		sql := c.knownSQL[source.File]
		for i := range source.Statements {
			sql = append(sql, source.Statements[i].SQL...)
		}
		c.knownSQL[source.File] = sql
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
				around = aroundCall(g, g.Original(from), gap.Line)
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

// aroundCall returns the lines that could show what a function's database call names. Where its
// statement is known and only an argument is not, the code after the call cannot.
func aroundCall(g *graph.Graph, function graph.Ref, line int) fact.Span {
	around := g.Node(function).Span
	for _, e := range g.Out(function) {
		if e.Type != graph.Executes || int(e.Line) != line {
			continue
		}
		if call := g.Node(e.To); call.File == g.Path(function) && call.Span.Line == line && call.Span.EndLine >= line {
			around.EndLine = call.Span.EndLine
		}
	}
	return around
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
			if path := g.Path(e.From); c.imported[path] == "" {
				c.imported[path] = library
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
	_, hasStatements := c.knownSQL[path]
	node, hasNode := c.graph.Find(graph.FileID(path))
	switch {
	case reading == mention.Ignored || !indexed:
		return reading, "no lane reads this file"
	case file.Lane == "" && isSQL(path): // only its definitions are read
		return reading, "no lane reads the queries in this file"
	case file.Lane == "" || hasNode && c.graph.Flags(node).Has(graph.Test):
		return mention.Ignored, ""
	case file.Status == fact.Skipped:
		return mention.Embedded, "it was not read as the project's own code"
	case file.Status != fact.Parsed:
		return mention.Code, "this file could not be fully parsed"
	case c.library[path] != "":
		return mention.Code, c.library[path] + " is not read"
	case c.imported[path] != "":
		return mention.Importer, c.imported[path] + " is not read"
	case c.untraced[path] == nil && hasStatements:
		return mention.Fragments, "no known statement accounts for this text"
	case reading == mention.Code && mention.IsPage(path): // its SQL is text between tags
		reading = mention.Embedded
	case reading == mention.Code:
		reading = mention.Literals
	}
	return reading, "its data access could not be traced"
}

// ofOutput is of for a tracked file among build output. Most of that is made from source that is searched too.
func ofOutput(path string) (reading mention.Reading, why string) {
	if mention.ReadingOf(path) == mention.Ignored {
		return mention.Ignored, ""
	}
	return mention.Embedded, "it lies among build output, which is not read"
}

func (c *coverage) isSchemaFile(path string) bool {
	file, indexed := c.graph.File(path)
	return indexed && file.Lane == ""
}
