// Package changed is the changed_impact tool.
package changed

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/core/compare/changes"
	"github.com/cascade-graph/cascade/core/compare/check"
	"github.com/cascade-graph/cascade/core/compare/verdict"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	checktool "github.com/cascade-graph/cascade/core/tools/check"
	"github.com/cascade-graph/cascade/core/tools/impact"
	"github.com/cascade-graph/cascade/core/tools/walk"
)

// Tool returns changed_impact.
func Tool() *tools.Tool {
	return tools.Define(tools.Tool{
		Name: "changed_impact", Command: "changed", Summary: "What your uncommitted changes, or a branch's, can reach",
		Description: "What the saved changes since HEAD, or since the merge base of `base`, can reach: changed declarations, " +
			"the endpoints, screens and tests above them, the SQL and columns below, and a verdict. Call after editing.",
		Params:  []tools.Param{{Name: "base", Type: tools.String, Help: "Git branch, tag or commit"}, impact.ModeParam},
		Formats: map[string]tools.Format{"markdown": writeMarkdown},
	}, run)
}

// A row is a node that changed or that a change reaches.
type row struct {
	tools.Row
	Change changes.How `json:"change,omitempty"`
	// Provisional marks what only the overlay has, and the published graph lacks.
	Provisional bool `json:"provisional,omitempty"`
}

type rows = *tools.Page[row]

type answer struct {
	Verdict        verdict.Verdict                 `json:"verdict"`
	Base           string                          `json:"base"`
	Mode           string                          `json:"mode"`
	LowerFloorAdds map[string]int                  `json:"lowerFloorAdds,omitempty"`
	Breaks         *tools.Page[check.Finding]      `json:"breaks,omitempty"`
	Unsure         *tools.Page[check.Finding]      `json:"unsure,omitempty"`
	Changed        rows                            `json:"changed,omitempty"`
	Unread         *tools.Page[project.UnreadFile] `json:"unread,omitempty"`
	Endpoints      rows                            `json:"endpoints,omitempty"`
	Around         rows                            `json:"around,omitempty"`
	Entries        rows                            `json:"entries,omitempty"`
	Screens        rows                            `json:"screens,omitempty"`
	Tests          rows                            `json:"tests,omitempty"`
	Symbols        rows                            `json:"symbols,omitempty"`
	Statements     rows                            `json:"statements,omitempty"`
	Tables         rows                            `json:"tables,omitempty"`
	Columns        rows                            `json:"columns,omitempty"`

	headline string
}

func run(call *tools.Call) (*answer, error) {
	comparison, err := call.Compare(call.String("base"))
	if err != nil {
		return nil, err
	}
	report, err := verdict.Branch(call.Context, call.Project, comparison)
	if err != nil {
		return nil, err
	}
	t := newTrace(comparison, impact.FloorOf(call))
	a := &answer{
		Verdict: verdict.Of(report), headline: checktool.Headline(report),
		Breaks: checktool.Findings(comparison.Head.Graph, report.Breaks), Unsure: checktool.Findings(comparison.Head.Graph, report.Unsure),
		Base: comparison.Commit, Mode: walk.ModeOf(t.floor), LowerFloorAdds: t.lowerFloorAdds(),
		Changed: tools.List(t.changedRows()), Unread: tools.List(comparison.Unread),
		Endpoints: t.page(impact.Endpoints), Entries: t.page(impact.Entries), Screens: t.page(impact.Screens),
		Tests: t.page(impact.Tests).Minor(), Symbols: t.page(impact.Symbols).Minor(),
		Statements: t.page(impact.Statements), Tables: t.page(impact.Tables), Columns: t.page(impact.Columns).Minor(),
	}
	a.Around = impact.AroundPage(call, t.aroundRows())
	if count := len(comparison.Unread); count > 0 {
		call.Note(tools.Limit{
			Kind: "unread-change", Count: count, Message: tools.Count(count, "changed file") + " could affect more than is listed.",
			Remedy: "review the unread files by hand",
		})
	}
	if len(t.changes) > 0 {
		call.Note(impact.Limits(comparison.Head, t.up[0], t.down[0])...)
	}
	return a, nil
}

// changedRows leaves out what the source only implies, such as the accessors of a changed field.
func (t *trace) changedRows() []row {
	var changed []row
	for _, c := range t.changes {
		if g, n := c.In(t.Base, t.Head.Graph); !g.Flags(n).Has(graph.Synthetic) {
			r := t.mark(tools.DetailedRowOf(g, n))
			r.Change, r.Signature, r.Comment = c.How, "", ""
			changed = append(changed, r)
		}
	}
	slices.SortStableFunc(changed, func(a, b row) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	return changed
}

func (t *trace) mark(r tools.Row) row {
	marked := row{Row: r}
	if t.removed[r.ID] {
		marked.Change = changes.Removed
	} else if t.Head.Freshness == project.Provisional {
		marked.Provisional = !has(t.Published, r.ID)
	}
	return marked
}

func has(g *graph.Graph, id string) bool {
	if g == nil {
		return false
	}
	_, found := g.Find(id)
	return found
}
