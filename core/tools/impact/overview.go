package impact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/state/gate"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/walk"
	"github.com/cascade-graph/cascade/core/ui/term"
)

// Overview is the tool that says how complete the graph is.
func Overview() *tools.Tool {
	return tools.Define(tools.Tool{
		Name: "overview", Command: "overview", Summary: "What the graph holds, how much is wired, and its gaps",
		Description: "What the impact graph holds, how much is wired from screen to column, and each gap with its remedy.",
	}, runOverview)
}

type overviewAnswer struct {
	Scope       *tools.Scope                  `json:"scope"`
	Wired       wiring                        `json:"wired"`
	Quality     gate.Quality                  `json:"quality"`
	Gaps        *tools.Page[tools.Limit]      `json:"gaps,omitempty"`
	Notes       *tools.Page[string]           `json:"notes,omitempty"`
	Diagnostics *tools.Page[graph.Diagnostic] `json:"diagnostics,omitempty"`
	// Unwired and Sites are given only when asked for.
	Unwired rows                 `json:"unwired,omitempty"`
	Sites   *tools.Page[gapSite] `json:"sites,omitempty"`
}

type wiring struct {
	ScreensToEndpoints portion `json:"screensToEndpoints"`
	ScreensToTables    portion `json:"screensToTables"`
	EndpointsToTables  portion `json:"endpointsToTables"`
	TablesReached      portion `json:"tablesReached"`
}

type portion struct {
	Count int `json:"count"`
	Total int `json:"total"`

	missing []graph.Ref
}

func portionOf(reach *walk.Reach, kind graph.Kind) portion {
	var p portion
	for _, n := range tools.Originals(reach.Graph, kind) {
		p.Total++
		if reach.Admits(n) {
			p.Count++
		} else {
			p.missing = append(p.missing, n)
		}
	}
	return p
}

func runOverview(call *tools.Call) (*overviewAnswer, error) {
	snapshot, err := call.Snapshot()
	if err != nil {
		return nil, err
	}
	g := snapshot.Graph
	above := func(kind graph.Kind) *walk.Reach {
		return walk.Up(g, tools.Originals(g, kind), graph.SoundSet, walk.AnyAccess)
	}
	aboveTables := above(graph.KindTable)
	belowWaysIn := walk.DownAround(g, tools.Originals(g, graph.KindEndpoint, graph.KindEntry), graph.SoundSet)
	answer := &overviewAnswer{
		Scope: tools.ScopeOf(snapshot), Quality: snapshot.Report.Quality,
		Wired: wiring{
			ScreensToEndpoints: portionOf(above(graph.KindEndpoint), graph.KindScreen),
			ScreensToTables:    portionOf(aboveTables, graph.KindScreen),
			EndpointsToTables:  portionOf(aboveTables, graph.KindEndpoint),
			TablesReached:      portionOf(belowWaysIn, graph.KindTable),
		},
		Gaps: tools.List(allGaps(snapshot)), Notes: tools.List(snapshot.Report.Notes), Diagnostics: tools.Diagnostics(snapshot),
	}
	if !tools.Built(g, graph.KindFile) {
		call.Note(tools.Limit{Kind: "nothing-read", Message: "No file was read.", Remedy: "check --root, and see what cascade lanes finds"})
	}
	if w := answer.Wired; call.String("list") == "unwired" {
		unwired := append(append(w.ScreensToTables.missing, w.EndpointsToTables.missing...), w.TablesReached.missing...)
		answer.Unwired = tools.ListOf(unwired, func(n graph.Ref) tools.Row { return tools.DetailedRowOf(g, n) })
	}
	if call.String("list") == "sites" {
		answer.Sites = tools.List(allSites(snapshot))
	}
	return answer, nil
}

func projectGaps(g *graph.Graph) *gapTally {
	tally := &gapTally{byRemedy: true}
	for from, gap := range g.Gaps() {
		if from == graph.None || !g.Flags(from).Has(graph.Test) && !bypassed(g, from) && !unsent(g, from, gap) {
			tally.add(gap)
		}
	}
	return tally
}

func allGaps(snapshot *project.Snapshot) []tools.Limit {
	return slices.Concat(scopeLimits(snapshot.Scope), projectGaps(snapshot.Graph).limits(), UnparsedLimits(snapshot))
}

func (a *overviewAnswer) Print(out *term.Printer) {
	a.Scope.Print(out)
	w, q := a.Wired, a.Quality
	var table [][]term.Cell
	add := func(count, total int, what string) {
		if total > 0 {
			const width = 20
			filled := count * width / total
			table = append(table, []term.Cell{
				term.Green.Of(strings.Repeat("█", filled) + strings.Repeat("░", width-filled)),
				term.Plain.Of(fmt.Sprintf("%3d%%", count*100/total)), term.Plain.Of(fmt.Sprintf("%d of %d %s", count, total, what)),
			})
		}
	}
	add(w.ScreensToEndpoints.Count, w.ScreensToEndpoints.Total, "screens reach an endpoint")
	add(w.ScreensToTables.Count, w.ScreensToTables.Total, "screens reach a table")
	add(w.EndpointsToTables.Count, w.EndpointsToTables.Total, "endpoints reach a table")
	add(w.TablesReached.Count, w.TablesReached.Total, "tables are reached from an endpoint or entry")
	add(q.Files.Understood, q.Files.Total, "files were parsed")
	add(q.Statements.Understood, q.Statements.Total, "statements were parsed")
	add(q.Calls.Understood, q.Calls.Total, "calls were resolved")
	if len(table) > 0 {
		out.Heading("Wired")
	}
	out.Table(table)
	if a.Unwired == nil && len(w.ScreensToTables.missing)+len(w.EndpointsToTables.missing)+len(w.TablesReached.missing) > 0 {
		out.Advice("`list=unwired` names what is not wired.")
	}
	a.Unwired.Print(out, "Unwired", func(row tools.Row) []term.Cell { return append([]term.Cell{term.Dim.Of(row.Kind)}, row.Cells()...) })
	a.Sites.Print(out, "Sites", func(site gapSite) []term.Cell {
		return []term.Cell{term.Place(site.File, site.Line), term.Plain.Of(site.What)}
	})
	a.Gaps.PrintWith(out, "Gaps", func(gaps []tools.Limit) { tools.PrintLimits(out, gaps) })
	if a.Notes != nil && a.Notes.Total > 0 {
		a.Notes.Print(out, "Notes", func(note string) []term.Cell { return []term.Cell{term.Plain.Of(note)} })
	}
	tools.PrintDiagnostics(out, a.Diagnostics)
}
