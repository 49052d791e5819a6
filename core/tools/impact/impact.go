package impact

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/walk"
	"github.com/cascade-graph/cascade/core/ui/term"
)

type rows = *tools.Page[tools.Row]

var (
	targetParam = tools.Param{
		Name: "target", Type: tools.String, Required: true, Positional: true,
		Help: "id, table.column, Class.method, 'GET /path', file or file:line",
	}
	explainParam = tools.Param{Name: "explain", Type: tools.String, Help: "a row's id: return its path, hop by hop"}
	aroundParam  = tools.Param{Name: "around", Type: tools.Boolean, Help: "walk through filters and aspects too"}
	linksParam   = tools.Param{Name: "links", Type: tools.Boolean, Help: "add the edges among the rows", Obvious: true}
)

// Impact is the tool that walks up.
func Impact() *tools.Tool {
	return tools.Define(tools.Tool{
		Name: "impact", Command: "impact", Summary: "What depends on a column, table, method, endpoint or file",
		TextBytes: 4000,
		Description: "What depends on a column, table, method, class, endpoint or file: the SQL, callers, endpoints, jobs, " +
			"screens and tests above it, graded. Call before changing data-facing behaviour.",
		Params: []tools.Param{
			targetParam, ModeParam,
			{Name: "access", Type: tools.String, Enum: walk.AccessNames, Help: "only what does this to the table or column"},
			aroundParam, explainParam, linksParam,
		},
	}, runImpact)
}

type impactAnswer struct {
	header
	Statements rows `json:"statements,omitempty"`
	Endpoints  rows `json:"endpoints,omitempty"`
	Around     rows `json:"around,omitempty"`
	Entries    rows `json:"entries,omitempty"`
	Screens    rows `json:"screens,omitempty"`
	Symbols    rows `json:"symbols,omitempty"`
	Tests      rows `json:"tests,omitempty"`
	paths
}

func runImpact(call *tools.Call) (*impactAnswer, error) {
	q, err := newQuestion(call, Statements, Endpoints, Entries, Screens, Symbols, Tests)
	if err != nil {
		return nil, err
	}
	up := walk.Up
	if call.Bool(aroundParam.Name) {
		up = walk.UpAround
	}
	q.reach = up(q.g, walk.Members(q.g, q.target), FloorOf(call), walk.ParseAccess(call.String("access"))).ByValue()
	q.reach = q.reach.WithEvidence(EvidenceFor(call, q.snapshot))
	if call.Has("access") && !slices.ContainsFunc(q.reach.Hits(), func(hit walk.Hit) bool { return isData(q.g, hit.Node) }) {
		return nil, tools.Errorf(tools.BadArgument, "`access` applies to a table, a column or what maps one, and %s is none", q.g.ID(q.target)).
			Try("leave `access` out")
	}
	answer := &impactAnswer{header: q.header()}
	if answer.paths, err = q.paths(); err != nil || answer.Path != nil {
		return answer, err
	}
	answer.Statements, answer.Endpoints, answer.Entries = q.page(Statements), q.page(Endpoints), q.page(Entries)
	answer.Screens, answer.Symbols, answer.Tests = q.page(Screens), q.page(Symbols), q.page(Tests)
	answer.Around = AroundPage(call, AroundRows(q.reach))
	call.Note(unmappedField(q.reach, q.target)...)
	call.Note(observedLimits(q.reach)...)
	call.Note(q.funnelLimits()...)
	call.Note(Limits(q.snapshot, q.reach)...)
	return answer, nil
}

func isData(g *graph.Graph, n graph.Ref) bool {
	return g.Kind(n) == graph.KindTable || g.Kind(n) == graph.KindColumn
}

func (a *impactAnswer) Print(out *term.Printer) {
	a.header.print(out, "Impact of", Titled{"Statements", a.Statements}, Titled{"Endpoints", a.Endpoints},
		Titled{aroundTitle, a.Around}, Titled{"Entries", a.Entries}, Titled{"Screens", a.Screens},
		Titled{"Tests", a.Tests}, Titled{"Symbols", a.Symbols})
	a.paths.print(out)
	PrintLowerFloor(out, a.LowerFloorAdds)
}
