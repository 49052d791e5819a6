package structure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/impact"
	"github.com/cascade-graph/cascade/core/tools/target"
	"github.com/cascade-graph/cascade/core/tools/walk"
	"github.com/cascade-graph/cascade/core/ui/term"
)

// Trace is the tool that follows calls for a few steps.
func Trace() *tools.Tool {
	return tools.Define(tools.Tool{
		Name:      "code_trace",
		Command:   "code trace",
		Summary:   "Follow a declaration's callers and callees",
		Structure: true,
		Description: "Callers and callees of a declaration to a given depth, through interface dispatch. " +
			"references-callback means handed over, not called.",
		Params: []tools.Param{
			{
				Name:       "symbol",
				Type:       tools.String,
				Required:   true,
				Positional: true,
				Help:       "id, Class.method or file:line",
			},
			{
				Name:    "direction",
				Type:    tools.String,
				Enum:    []string{inbound, outbound, "both"},
				Default: "both",
				Help:    "callers, callees or both",
			},
			{Name: "depth", Type: tools.Integer, Default: 2, Min: 1, Max: 32, Help: "steps to follow"},
		},
	}, runTrace)
}

type traceAnswer struct {
	Symbol       tools.Row              `json:"symbol"`
	Edges        *tools.Page[traceEdge] `json:"edges,omitempty"`
	Declarations *tools.Page[tools.Row] `json:"declarations,omitempty"`
}

type traceEdge struct {
	From      string `json:"from"`
	To        string `json:"to"`
	Type      string `json:"type"`
	Direction string `json:"direction"`
	Depth     int    `json:"depth"`
	evidence

	label string // of the end that it leads to
}

type step struct {
	relation
	depth int
}

func runTrace(call *tools.Call) (*traceAnswer, error) {
	snapshot, err := call.Snapshot()
	if err != nil {
		return nil, err
	}
	root, err := resolveDeclaration(snapshot, call.String("symbol"))
	if err != nil {
		return nil, err
	}
	g := snapshot.Graph
	var steps []step
	for _, direction := range []string{inbound, outbound} {
		if asked := call.String("direction"); asked == direction || asked == "both" {
			t := tracer{g: g, direction: direction}
			steps = append(steps, t.trace(root, call.Int("depth"))...)
			call.Note(impact.CallLimits(g, t.expanded, direction == inbound)...)
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int {
		aside := func(s step) int { return tools.Last(g.Flags(s.other()).Has(graph.Test | graph.Synthetic)) }
		return cmp.Or(a.depth-b.depth, aside(a)-aside(b))
	})
	return &traceAnswer{
		Symbol: tools.DetailedRowOf(g, root),
		Edges: tools.ListOf(steps, func(s step) traceEdge {
			return traceEdge{
				g.ID(s.From),
				g.ID(s.To),
				s.Type.String(),
				s.direction,
				s.depth,
				s.evidence(g),
				tools.RowOf(g, s.other()).Label(),
			}
		}),
		Declarations: declarationPage(g, endsOf(root, steps)).Minor(),
	}, nil
}

func endsOf(root graph.Ref, steps []step) []graph.Ref {
	ends, seen := []graph.Ref{root}, map[graph.Ref]bool{root: true}
	for _, s := range steps {
		for _, n := range []graph.Ref{s.From, s.To} {
			if !seen[n] {
				ends, seen[n] = append(ends, n), true
			}
		}
	}
	return ends
}

// A tracer goes one way, and knows nothing of what the other way has seen.
type tracer struct {
	g         *graph.Graph
	direction string
	expanded  []graph.Ref
}

func (t *tracer) trace(root graph.Ref, depth int) []step {
	var steps []step
	frontier, seen := walk.Members(t.g, root), map[graph.Ref]bool{}
	for _, n := range frontier {
		seen[n] = true
	}
	for level := 1; level <= depth; level++ {
		var next []graph.Ref
		for _, n := range frontier {
			for _, r := range t.relations(n, n == root) {
				steps = append(steps, step{r, level})
				if !seen[r.other()] {
					next, seen[r.other()] = append(next, r.other()), true
				}
			}
		}
		t.expanded, frontier = append(t.expanded, frontier...), next
	}
	return steps
}

func (t *tracer) relations(n graph.Ref, isRoot bool) []relation {
	relations := relationsOf(t.g, n, t.direction, traced)
	if t.direction == inbound {
		return relations
	}
	slices.SortStableFunc(relations, func(a, b relation) int { return cmp.Compare(a.Line, b.Line) })
	if isRoot {
		// Dispatches leave the caller, so an interface's method has none of its own.
		for _, override := range walk.Overrides(t.g, n) {
			relations = append(relations, relation{Edge: walk.Dispatch(t.g, n, override), direction: outbound})
		}
	}
	return relations
}

func traced(t graph.EdgeType) bool {
	return slices.Contains([]graph.EdgeType{
		graph.Calls,
		graph.Dispatches,
		graph.Renders,
		graph.HandledBy,
		graph.Executes,
		graph.ReferencesCall,
		graph.ReferencesCallback,
	}, t)
}

func (a *traceAnswer) Print(out *term.Printer) {
	out.Line(
		term.Bold.Of(a.Symbol.OverloadLabel()),
		term.Cyan.Of(a.Symbol.Kind),
		term.Place(a.Symbol.File, a.Symbol.Line),
	)
	if a.Edges == nil {
		tools.PrintGrouped(out, "Declarations", a.Declarations, declarationLine)
	}
	a.Edges.PrintWith(out, "Edges", func(edges []traceEdge) { out.Table(traceTree(edges)) })
}

// traceTree puts each edge under the one that led to it, callers before callees.
func traceTree(edges []traceEdge) [][]term.Cell {
	var table [][]term.Cell
	done := make([]bool, len(edges))
	var add func(i, indent int)
	add = func(i, indent int) {
		e := edges[i]
		done[i] = true
		if i > 0 && e.Type == graph.ReferencesCall.String() && edges[i-1].From == e.From && edges[i-1].To == e.To {
			return // the graded call above it says the same
		}
		table = append(table, []term.Cell{
			term.Plain.Of(
				strings.Repeat("  ", indent) + arrow(e.Direction) + e.label,
			),
			term.Dim.Of(e.Type),
			e.cell(),
			term.ShortPlace(e.File, e.Line),
		})
		for j, next := range edges {
			joined := e.Direction == inbound && next.To == e.From || e.Direction == outbound && next.From == e.To
			if !done[j] && joined && next.Direction == e.Direction && next.Depth == e.Depth+1 {
				add(j, indent+1)
			}
		}
	}
	for _, direction := range []string{inbound, outbound} {
		for i, e := range edges {
			if !done[i] && e.Direction == direction {
				add(i, e.Depth-1)
			}
		}
	}
	return table
}

// resolveDeclaration takes a name for a declaration's before any other node's.
func resolveDeclaration(snapshot *project.Snapshot, text string) (graph.Ref, error) {
	n, err := target.Resolve(snapshot, text, graph.KindSymbol)
	if err != nil && tools.AsError(err).Code == tools.NotFound {
		return target.Resolve(snapshot, text)
	}
	return n, err
}
