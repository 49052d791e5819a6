package impact

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/term"
)

// Browse is the tool that lists the nodes of one kind.
func Browse() *tools.Tool {
	kind := tools.Param{
		Name: "kind", Type: tools.String, Required: true, Positional: true, Help: "what to list", Obvious: true,
		Synonyms: map[string]string{},
	}
	for _, k := range tools.Kinds {
		kind.Enum = append(kind.Enum, k.String())
		kind.Synonyms[tools.Plural(k.String())] = k.String()
	}
	return tools.Define(tools.Tool{
		Name: "browse", Command: "browse", Summary: "List the tables, columns, endpoints, screens or other nodes",
		Description: "List the nodes of one kind, to find a target for impact or flow.",
		Params: []tools.Param{
			kind, {Name: "query", Type: tools.String, Help: "part of a name or schema comment"},
			{Name: "unused", Type: tools.Boolean, Help: "only what no statement names or client calls"},
		},
	}, runBrowse)
}

type browseAnswer struct {
	Kind  string                 `json:"kind"`
	Nodes *tools.Page[Described] `json:"nodes,omitempty"`
}

// A Described row carries what the schema says of a table or column.
type Described struct {
	tools.Row
	Primary bool `json:"primary,omitempty"`
	NotNull bool `json:"notNull,omitempty"`
	View    bool `json:"view,omitempty"`
	// Undeclared marks what code names and the schema lacks.
	Undeclared bool `json:"undeclared,omitempty"`
}

// Describe returns the row of n.
func Describe(g *graph.Graph, n graph.Ref) Described {
	has := g.Flags(n).Has
	return Described{tools.DetailedRowOf(g, n), has(graph.Primary), has(graph.NotNull), has(graph.View), has(graph.Undeclared)}
}

// Cells lays the row out for a table.
func (d Described) Cells() []term.Cell {
	const shown = 48
	var marks []string
	for i, is := range []bool{d.Primary, d.NotNull && !d.Primary, d.View, d.Undeclared, d.Test} {
		if is {
			marks = append(marks, []string{"key", "not null", "view", "undeclared", "test"}[i])
		}
	}
	detail := d.Signature
	if strings.HasPrefix(d.ID, "symbol:") {
		detail = d.Kind
	}
	return []term.Cell{
		term.Plain.Of(d.Label()), term.Cyan.Of(tools.ClipTo(detail, shown)), term.Yellow.Of(strings.Join(marks, ", ")),
		term.Plain.Of(tools.ClipTo(d.Comment, shown)), term.ShortPlace(d.File, d.Line),
	}
}

func runBrowse(call *tools.Call) (*browseAnswer, error) {
	snapshot, err := call.Snapshot()
	if err != nil {
		return nil, err
	}
	g, query := snapshot.Graph, call.String("query")
	kind, _ := graph.ParseKind(call.String("kind"))
	nodes := slices.DeleteFunc(tools.Originals(g, kind), func(n graph.Ref) bool {
		return !tools.ContainsFold(g.ID(n)[len(kind.String())+1:], query) && !tools.ContainsFold(g.Name(n), query) &&
			!tools.ContainsFold(g.Node(n).Comment, query)
	})
	if call.Bool("unused") {
		if nodes, err = keepUnused(call, snapshot, kind, nodes); err != nil {
			return nil, err
		}
	}
	if kind == graph.KindEndpoint {
		path := func(n graph.Ref) string { _, path, _ := strings.Cut(g.Name(n), " "); return path }
		slices.SortStableFunc(nodes, func(a, b graph.Ref) int { return strings.Compare(path(a), path(b)) })
	}
	if query != "" {
		rank := func(n graph.Ref) int {
			return tools.Last(!strings.EqualFold(g.Name(n), query)) + tools.Last(!tools.ContainsFold(g.Name(n), query))
		}
		slices.SortStableFunc(nodes, func(a, b graph.Ref) int { return rank(a) - rank(b) })
	}
	page := tools.ListOf(nodes, func(n graph.Ref) Described { return Describe(g, n) })
	return &browseAnswer{kind.String(), page.Built(tools.Built(g, kind))}, nil
}

func (a *browseAnswer) Print(out *term.Printer) {
	title := strings.ToUpper(a.Kind[:1]) + tools.Plural(a.Kind)[1:]
	if a.Kind == graph.KindTable.String() || a.Kind == graph.KindColumn.String() || a.Kind == graph.KindScreen.String() {
		a.Nodes.Print(out, title, Described.Cells)
		return
	}
	tools.PrintGrouped(out, title, a.Nodes, func(out *term.Printer, d Described) tools.Line { return tools.LineOf(out, d.Row) })
}
