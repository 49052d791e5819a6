// Package check is the schema_check tool.
package check

import (
	"errors"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/compare/check"
	"github.com/cascade-graph/cascade/core/compare/contract"
	"github.com/cascade-graph/cascade/core/compare/verdict"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/observe/evidence"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/impact"
	"github.com/cascade-graph/cascade/core/tools/walk"
	"github.com/cascade-graph/cascade/core/ui/term"
)

const maxExamples = 3

// Tool returns schema_check.
func Tool() *tools.Tool {
	return tools.Define(tools.Tool{
		Name: "schema_check", Command: "check", Summary: "What does not fit the schema, or would break under a migration",
		Description: "SQL and entities that do not fit the schema, with the endpoints and screens that would fail. " +
			"Call with `ddl` before writing a migration. Verdict: breaks, safe, or incomplete (read `unsure`).",
		Params: []tools.Param{
			{Name: "ddl", Type: tools.String, Document: true, Help: "proposed SQL to try on a copy of the schema"},
			{Name: "base", Type: tools.String, Help: "Git ref: only what broke since the merge base"},
		},
		Formats: map[string]tools.Format{"markdown": writeMarkdown, "sarif": writeSARIF},
	}, run)
}

type (
	findings = *tools.Page[check.Finding]
	rows     = *tools.Page[tools.Row]
)

type answer struct {
	// Verdict is on a change. A plain check has one only when it is incomplete.
	Verdict verdict.Verdict `json:"verdict,omitempty"`
	// Base is the commit that was compared with.
	Base string `json:"base,omitempty"`
	// Checked counts the statements.
	Checked   int      `json:"checked"`
	Breaks    findings `json:"breaks,omitempty"`
	Unsure    findings `json:"unsure,omitempty"`
	Review    findings `json:"review,omitempty"`
	Endpoints rows     `json:"endpoints,omitempty"`
	Around    rows     `json:"around,omitempty"`
	Entries   rows     `json:"entries,omitempty"`
	Screens   rows     `json:"screens,omitempty"`

	report   *check.Report
	proposed bool
	// stale says why the graph may not be that of the saved files.
	stale string
	// root is the project's folder.
	root string
}

func (a *answer) Outcome() verdict.Verdict {
	if len(a.report.Breaks) > 0 {
		return verdict.Breaks
	}
	return a.Verdict
}

func run(call *tools.Call) (*answer, error) {
	a := &answer{proposed: call.Has("ddl"), root: call.Project.Root()}
	compute := a.ofSnapshot
	switch {
	case a.proposed && call.Has("base"):
		return nil, tools.Errorf(tools.BadArgument, "`ddl` and `base` ask different questions").Try("give one of them")
	case a.proposed && strings.TrimSpace(call.String("ddl")) == "":
		return nil, tools.Errorf(tools.BadArgument, "the proposed DDL is empty").Try("give the SQL of a migration, or leave `ddl` out")
	case call.Has("base"):
		compute = a.ofBranch
	}
	g, err := compute(call)
	if failure, ok := errors.AsType[*project.Error](err); ok && failure.Code == project.RefreshFailed {
		// A script that gates on the verdict must be able to tell this from a crash.
		a.report, a.stale = &check.Report{}, failure.Message
		call.Note(tools.Limit{Kind: "freshness", Message: "Nothing was checked.", Remedy: failure.Remedy})
	} else if err != nil {
		return nil, err
	}
	if a.stale != "" {
		a.report.Unsure = slices.Insert(a.report.Unsure, 0, verdict.Stale(a.stale))
	}
	if v := verdict.Of(a.report); a.proposed || call.Has("base") || a.stale != "" {
		a.Verdict = v
	}
	a.fill(g)
	if g != nil {
		call.Note(a.limits()...)
	}
	return a, nil
}

func (a *answer) ofSnapshot(call *tools.Call) (*graph.Graph, error) {
	snapshot, err := call.WorkingTree()
	if err != nil {
		return nil, err
	}
	if snapshot.Freshness == project.Unknown && !call.Project.MatchesSaved(call.Context) {
		a.stale = snapshot.Caveat
	}
	model, err := data.Open(snapshot.Graph)
	if err != nil {
		return nil, tools.Errorf(tools.NotAnalyzed, "%v", err).Try("run `cascade analyze --cold`")
	}
	if !a.proposed {
		a.report = verdict.Current(snapshot.Graph, model)
		call.Note(impact.UnparsedLimits(snapshot)...)
		return snapshot.Graph, nil
	}
	a.report, err = verdict.Proposal(call.Context, call.Project, snapshot, model, call.String("ddl"))
	if err != nil {
		return nil, tools.Errorf(tools.BadArgument, "%v", err)
	}
	if a.report.MayHaveRun {
		call.Note(tools.Limit{
			Kind: "unknown-schema", Message: "The proposal does not fit the schema as its files have it.",
			Remedy: "if this migration is already saved among them, use `base` instead",
		})
	}
	a.noteLeftOut(call, snapshot)
	return snapshot.Graph, nil
}

// noteLeftOut names what could not even be searched for a name that is taken away.
func (a *answer) noteLeftOut(call *tools.Call, snapshot *project.Snapshot) {
	if len(a.report.Removed) > 0 {
		call.Note(impact.LeftOutLimits(snapshot.Scope)...)
	}
}

func (a *answer) ofBranch(call *tools.Call) (*graph.Graph, error) {
	comparison, err := call.Compare(call.String("base"))
	if err != nil {
		return nil, err
	}
	a.Base = comparison.Commit
	if a.report, err = verdict.Branch(call.Context, call.Project, comparison); err != nil {
		return nil, err
	}
	a.noteLeftOut(call, comparison.Head)
	return comparison.Head.Graph, nil
}

// fill makes the lists. There is no graph when the refresh failed.
func (a *answer) fill(g *graph.Graph) {
	a.Checked = a.report.Checked
	a.Breaks = Findings(g, a.report.Breaks).Built(a.report.HasSchema || a.proposed && g != nil)
	a.Unsure, a.Review = Findings(g, a.report.Unsure), Findings(g, a.report.Review)
	if a.Verdict != verdict.Incomplete {
		a.Unsure.Minor()
	}
	if g == nil {
		unbuilt := func() rows { return tools.List[tools.Row](nil).Built(false) }
		a.Endpoints, a.Entries, a.Screens = unbuilt(), unbuilt(), unbuilt()
		return
	}
	seen := evidence.Of(g, a.root)
	var starts []graph.Ref
	for _, f := range a.report.Breaks {
		for _, id := range f.Nodes {
			// What a broken mapping makes fail is among the statements already.
			isOfCode := f.Kind == verdict.ObservedUse || f.Kind == check.UnfilledField || contract.IsOfClient(f)
			if n, found := g.Find(id); found && (f.Statement != "" || isOfCode) {
				starts = append(starts, n)
			}
		}
	}
	reach := walk.UpAround(g, starts, graph.SoundSet, walk.AnyAccess).WithEvidence(seen)
	page := func(list impact.List) rows { return list.Page(g, a.marked(list.Rows(reach), seen)) }
	a.Endpoints, a.Entries, a.Screens = page(impact.Endpoints), page(impact.Entries), page(impact.Screens)
	if around := impact.AroundRows(reach); len(around) > 0 {
		a.Around = tools.List(a.marked(around, seen))
	}
}

// marked says which rows a trace has seen to use a name that the change takes away.
func (a *answer) marked(all []tools.Row, seen *evidence.Set) []tools.Row {
	for i := range all {
		row := &all[i]
		for _, s := range seen.From(row.ID) {
			if verdict.Takes(a.report, s.To) {
				row.Old = seen.IsOld(s.Source) && (row.Old || !row.Observed)
				row.Observed, row.Missed = true, s.Missed
			}
		}
	}
	return all
}

// Findings returns a page of them. One without a line, as of a copy, gets the place of its node.
func Findings(g *graph.Graph, all []check.Finding) *tools.Page[check.Finding] {
	return tools.ListOf(all, func(f check.Finding) check.Finding {
		if f.ID() == "" || f.Line != 0 {
			return f
		}
		if n, found := g.Find(f.ID()); found {
			f.File, f.Line = g.Path(n), g.Node(n).Span.Line
		}
		return f
	})
}

func (a *answer) limits() []tools.Limit {
	var limits []tools.Limit
	if !a.report.HasSchema {
		limits = append(limits, tools.Limit{
			Kind: "unknown-schema", Message: "No schema was found, so it could not tell which names exist.",
			Remedy: "name the schema with `cascade analyze --ddl`, or take a snapshot with `cascade catalog fetch`",
		})
	}
	if n := len(a.report.Unsure); n > 0 && a.Verdict == "" {
		limits = append(limits, tools.Limit{Kind: "unknown-schema", Count: n, Message: "It could not tell about " + tools.Count(n, "name") + ", listed as unsure."})
	}
	for _, blind := range [][2]string{{check.Hole, "text spliced in at run time"}, {check.Unparsed, "SQL that does not parse"}} {
		all := slices.DeleteFunc(slices.Clone(a.report.Blind), func(f check.Finding) bool { return f.Kind != blind[0] })
		limit := tools.Limit{Kind: blind[0], Count: len(all), Message: "It could not tell about " + blind[1] + ", in " + tools.Count(len(all), "statement") + "."}
		for _, f := range all[:min(len(all), maxExamples)] {
			limit.Examples = append(limit.Examples, term.Place(f.File, f.Line).Text+" "+tools.Clip(f.Cause))
		}
		if len(all) > 0 {
			limits = append(limits, limit)
		}
	}
	return limits
}
