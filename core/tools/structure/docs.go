package structure

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/compare/mention"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/internal/parallel"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/source"
	"github.com/cascade-graph/cascade/core/tools/walk"
)

// A doc is the comment above a declaration, with its annotations.
type doc struct {
	node graph.Ref
	text string
}

type docsKey struct{}

// docsOf reads the source when it is first needed.
// Comments are kept out of the graph, which they would only make larger.
func docsOf(snapshot *project.Snapshot) []doc {
	g := snapshot.Graph
	return graph.Derived(g, docsKey{}, func() []doc {
		files := codeFiles(g)
		found := make([][]doc, len(files))
		parallel.For(len(files), func(i int) {
			if text, err := source.Read(snapshot, g.Path(files[i])); err == nil {
				found[i] = docsIn(g, files[i], strings.Split(text, "\n"))
			}
		})
		return slices.Concat(found...)
	})
}

func docsIn(g *graph.Graph, file graph.Ref, lines []string) (docs []doc) {
	for _, e := range g.StoredOut(file) {
		if e.Type != graph.Contains || g.Kind(e.To) != graph.KindSymbol {
			continue
		}
		for _, n := range walk.Members(g, e.To) {
			if line := g.Node(n).Span.Line; line > 0 && line <= len(lines) && !g.Flags(n).Has(graph.Synthetic) {
				if text := docAt(lines, line-1); text != "" {
					docs = append(docs, doc{n, text})
				}
			}
		}
	}
	return docs
}

func docAt(lines []string, at int) string {
	const mostBytes = 600
	start, end := at, at
	isDoc := func(line string) bool {
		return mention.IsComment(line) || strings.HasPrefix(strings.TrimSpace(line), "*")
	}
	for start > 0 && isDoc(lines[start-1]) {
		start--
	}
	for end < len(lines) && strings.HasPrefix(strings.TrimSpace(lines[end]), "@") {
		end++
	}
	return strings.Clone(tools.Prefix(strings.Join(lines[start:end], " "), mostBytes))
}
