package structure

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/target"
	"github.com/cascade-graph/cascade/core/tools/walk"
	"github.com/cascade-graph/cascade/core/ui/term"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Outline is the tool that lists what a file declares.
func Outline() *tools.Tool {
	return tools.Define(tools.Tool{
		Name:        "file_outline",
		Command:     "code outline",
		Summary:     "List a file's declarations in source order",
		Structure:   true,
		Description: "A file's declarations in source order, with signatures and lines. Cheaper than reading the file.",
		Params: []tools.Param{
			{Name: "file", Type: tools.String, Required: true, Positional: true, Help: "its path, or the end of it"},
		},
	}, runOutline)
}

type outlineAnswer struct {
	File         string                  `json:"file"`
	Declarations *tools.Page[outlineRow] `json:"declarations,omitempty"`
}

type outlineRow struct {
	tools.Row
	Column int `json:"column,omitempty"`
	// Depth counts the declarations around this one.
	Depth int `json:"depth,omitempty"`
}

func runOutline(call *tools.Call) (*outlineAnswer, error) {
	snapshot, err := call.Snapshot()
	if err != nil {
		return nil, err
	}
	file, err := target.Resolve(snapshot, call.String("file"), graph.KindFile)
	if err != nil {
		return nil, err
	}
	g := snapshot.Graph
	nodes := slices.DeleteFunc(walk.InFile(g, file), func(n graph.Ref) bool { return !spelledOut(g, n) })
	slices.SortStableFunc(nodes, func(a, b graph.Ref) int {
		first, second := g.Node(a).Span, g.Node(b).Span
		return cmp.Or(first.Line-second.Line, first.Column-second.Column, second.End-first.End)
	})
	call.Note(fileLimits(snapshot, g.Path(file))...)
	return &outlineAnswer{g.Path(file), tools.ListOf(nodes, func(n graph.Ref) outlineRow {
		return outlineRow{tools.DetailedRowOf(g, n), g.Node(n).Span.Column, nesting(g, n)}
	})}, nil
}

// spelledOut reports whether n has text of its own in its file. A statement or
// table that a declaration of the same file stands for has none.
func spelledOut(g *graph.Graph, n graph.Ref) bool {
	if kind := g.Kind(n); kind != graph.KindStatement && kind != graph.KindTable {
		return kind == graph.KindSymbol && !g.Flags(n).Has(graph.Synthetic)
	}
	for e := range g.In(n) {
		if g.Kind(e.From) == graph.KindSymbol && g.FileOf(e.From) == g.FileOf(n) {
			return false
		}
	}
	return true
}

func nesting(g *graph.Graph, n graph.Ref) int {
	const deepest = 32
	depth := 0
	for n = g.Parent(n); n != graph.None && g.Kind(n) == graph.KindSymbol && depth < deepest; n = g.Parent(n) {
		depth++
	}
	return depth
}

// fileLimits says why a file's declarations may be incomplete.
func fileLimits(snapshot *project.Snapshot, path string) []tools.Limit {
	file, _ := snapshot.Graph.File(path)
	if file.Status == fact.Parsed {
		return nil
	}
	limit := tools.Limit{
		Kind:    "unparsed-file",
		Message: "This file was not fully read (" + string(file.Status) + "), so declarations may be missing.",
	}
	for _, d := range snapshot.Report.Diagnostics {
		if d.File == path {
			limit.Examples = []string{tools.Example(d.File, d.Line, d.Message)}
			break
		}
	}
	return []tools.Limit{limit}
}

func (a *outlineAnswer) Print(out *term.Printer) {
	a.Declarations.Print(out, a.File, func(row outlineRow) []term.Cell {
		lines := strconv.Itoa(row.Line)
		if row.EndLine > row.Line {
			lines += "-" + strconv.Itoa(row.EndLine)
		}
		const shown = 120
		text := tools.ClipTo(row.Signature, shown)
		if row.Kind == "statement" || !strings.Contains(text, row.Name) && !strings.Contains(text, row.Kind+"(") {
			text = strings.TrimSpace(row.Name + " " + text)
		}
		return []term.Cell{
			term.Dim.Of(lines),
			term.Cyan.Of(row.Kind),
			term.Plain.Of(strings.Repeat("  ", row.Depth) + text),
		}
	})
}
