package changed

import (
	"github.com/cascade-graph/cascade/core/compare/verdict"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools/impact"
	"github.com/cascade-graph/cascade/core/tools/testcommand"
)

// testCommands runs the files of the tests that were reached and are still there.
func (t *trace) testCommands() []string {
	var files []string
	head := t.Head.Graph
	for _, reach := range t.up {
		for _, r := range impact.Tests.Rows(reach) {
			if n, exists := head.Find(r.ID); exists && !isHelper(head, n) {
				files = append(files, head.Path(n))
			}
		}
	}
	return testcommand.For(files, func(path string) (string, bool) {
		text, err := verdict.ReadText(t.Head.Root, path)
		return text, err == nil
	})
}

// isHelper recognises test code that another file calls. That file is reached too, and is the one to run.
func isHelper(g *graph.Graph, n graph.Ref) bool {
	for e := range g.In(n) {
		if e.Type.Graded() && g.FileOf(e.From) != g.FileOf(n) {
			return true
		}
	}
	return false
}
