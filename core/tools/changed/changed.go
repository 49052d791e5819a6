// Package changed is the changed_impact tool.
package changed

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/compare/changes"
	"github.com/cascade-graph/cascade/core/compare/check"
	"github.com/cascade-graph/cascade/core/compare/verdict"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	checktool "github.com/cascade-graph/cascade/core/tools/check"
	"github.com/cascade-graph/cascade/core/tools/impact"
	"github.com/cascade-graph/cascade/core/tools/walk"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Tool returns changed_impact.
func Tool() *tools.Tool {
	return tools.Define(tools.Tool{
		Name: "changed_impact", Command: "changed", Summary: "What your uncommitted changes, or a branch's, can reach",
		Description: "What the saved changes since HEAD, or since the merge base of `base`, can reach: " +
			"changed declarations, the endpoints, screens and tests above them, the SQL and columns below, " +
			"and a verdict. Call after editing.",
		Params:  []tools.Param{{Name: "base", Type: tools.String, Help: "Git branch, tag or commit"}, impact.ModeParam},
		Formats: map[string]tools.Format{"markdown": writeMarkdown},
	}, run)
}

// A row is a node that changed or that a change reaches.
type row struct {
	tools.Row
	Change changes.How `json:"change,omitempty"`
	// Was is the id that a function had before its signature changed.
	Was string `json:"was,omitempty"`
	// Provisional marks what only the overlay has, and the published graph lacks.
	Provisional bool `json:"provisional,omitempty"`
}

type rows = *tools.Page[row]

type answer struct {
	Verdict        verdict.Verdict                 `json:"verdict"`
	Base           string                          `json:"base"`
	Mode           string                          `json:"mode"`
	LowerFloorAdds map[string]int                  `json:"lowerFloorAdds,omitempty"`
	TestCommands   []string                        `json:"testCommands,omitempty"`
	Breaks         *tools.Page[check.Finding]      `json:"breaks,omitempty"`
	Unsure         *tools.Page[check.Finding]      `json:"unsure,omitempty"`
	Review         *tools.Page[check.Finding]      `json:"review,omitempty"`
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

const unreadChange = "unread-change"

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
		Breaks: checktool.Findings(comparison.Head.Graph, report.Breaks),
		Unsure: checktool.Findings(comparison.Head.Graph, report.Unsure),
		Base:   comparison.Commit, Mode: walk.ModeOf(t.floor), LowerFloorAdds: t.lowerFloorAdds(),
		Changed: tools.List(t.changedRows()), Unread: tools.List(comparison.Unread),
		Endpoints: t.page(impact.Endpoints), Entries: t.page(impact.Entries), Screens: t.page(impact.Screens),
		Tests: t.page(impact.Tests).Minor(), Symbols: t.page(impact.Symbols).Minor(),
		Statements: t.page(impact.Statements), Tables: t.page(impact.Tables), Columns: t.page(impact.Columns).Minor(),
	}
	a.Review, a.TestCommands = checktool.Findings(comparison.Head.Graph, report.Review).Minor(), t.testCommands()
	a.Around = impact.AroundPage(call, t.aroundRows())
	if count := len(comparison.Unread); count > 0 {
		call.Note(tools.Limit{
			Kind: unreadChange, Count: count,
			Message: tools.Count(count, "changed file") + " could affect more than is listed.",
			Remedy:  "review the unread files by hand",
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
		if g, n := c.In(t.Base, t.Head.Graph); !g.Flags(n).Has(graph.Synthetic) && !t.isLostInSyntaxError(c.How, g.Path(n)) {
			r := t.mark(tools.DetailedRowOf(g, n))
			r.Change, r.Signature, r.Comment = c.How, "", ""
			changed = append(changed, r)
		}
	}
	changed = withSignaturesJoined(changed)
	slices.SortStableFunc(changed, func(a, b row) int {
		// A table comes before its columns, also where they share a line.
		byKind := tools.Last(a.Kind == "column") - tools.Last(b.Kind == "column")
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), byKind)
	})
	return changed
}

// isLostInSyntaxError recognises what only seems removed, in a half-typed file. That file is among the unread.
func (t *trace) isLostInSyntaxError(how changes.How, path string) bool {
	file, exists := t.Head.Graph.File(path)
	return how == changes.Removed && exists && (file.Status == fact.Partial || file.Status == fact.Failed)
}

// withSignaturesJoined makes one change of a function that went and the only one of its name that came in its place.
func withSignaturesJoined(changed []row) []row {
	type function struct {
		file, parent, name, kind string
		how                      changes.How
	}
	positions := map[function][]int{}
	for i, r := range changed {
		if isOfKind(r, graph.KindSymbol) && strings.Contains(r.ID, "(") {
			key := function{r.File, r.Parent, r.Name, r.Kind, r.Change}
			positions[key] = append(positions[key], i)
		}
	}
	for key, added := range positions {
		isAdded := key.how == changes.Added
		if key.how = changes.Removed; isAdded && len(added) == 1 && len(positions[key]) == 1 {
			now, was := &changed[added[0]], &changed[positions[key][0]]
			now.Change, now.Was, was.ID = changes.Modified, was.ID, ""
		}
	}
	return slices.DeleteFunc(changed, func(r row) bool { return r.ID == "" })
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
