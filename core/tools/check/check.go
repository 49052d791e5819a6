// Package check is the schema_check tool.
package check

import (
	"errors"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/compare/check"
	"github.com/cascade-graph/cascade/core/compare/verdict"
	"github.com/cascade-graph/cascade/core/graph"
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
		Description: "SQL and entities that name a table or column the schema lacks, with the endpoints and screens that would fail. " +
			"Call with `ddl` before writing a migration: it reports what that would newly break.",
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
	// Base is the commit that was compared with.
	Base string `json:"base,omitempty"`
	// Checked counts the statements.
	Checked   int      `json:"checked"`
	Breaks    findings `json:"breaks,omitempty"`
	Review    findings `json:"review,omitempty"`
	Endpoints rows     `json:"endpoints,omitempty"`
	Entries   rows     `json:"entries,omitempty"`
	Screens   rows     `json:"screens,omitempty"`
	Unsure    findings `json:"unsure,omitempty"`

	report   *check.Report
	proposed bool
}

func (a *answer) Broken() bool { return len(a.report.Breaks) > 0 }

func (a *answer) Outcome() verdict.Verdict {
	if a.Broken() {
		return verdict.Breaks
	}
	return verdict.Safe
}

func run(call *tools.Call) (*answer, error) {
	a := &answer{proposed: call.Has("ddl")}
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
	if err != nil {
		return nil, err
	}
	a.fill(g)
	call.Note(a.limits()...)
	return a, nil
}

func (a *answer) ofSnapshot(call *tools.Call) (*graph.Graph, error) {
	snapshot, err := call.Snapshot()
	if err != nil {
		return nil, err
	}
	model, err := open(snapshot.Graph)
	if err != nil {
		return nil, err
	}
	if !a.proposed {
		a.report = check.Current(model)
		return snapshot.Graph, nil
	}
	if a.report, err = check.Proposed(model, call.String("ddl")); errors.Is(err, check.ErrMisfit) {
		return nil, tools.Errorf(tools.BadArgument, "%v", err).Try("if this migration is already saved among the schema files, use `base` instead")
	} else if err != nil {
		return nil, tools.Errorf(tools.BadArgument, "%v", err)
	}
	return snapshot.Graph, nil
}

func (a *answer) ofBranch(call *tools.Call) (*graph.Graph, error) {
	comparison, err := call.Project.Compare(call.Context, call.String("base"), call.Progress)
	if err != nil {
		return nil, err
	}
	call.Use(comparison.Head)
	for _, reason := range comparison.Uncompared {
		call.Note(tools.Limit{Kind: "uncompared-root", Message: "An extra root or a submodule was not compared as asked.", Examples: []string{reason}})
	}
	base, err := open(comparison.Base)
	if err != nil {
		return nil, err
	}
	head, err := open(comparison.Head.Graph)
	if err != nil {
		return nil, err
	}
	a.Base, a.report = comparison.Commit, check.Since(base, head)
	return comparison.Head.Graph, nil
}

func open(g *graph.Graph) (*data.Model, error) {
	model, err := data.Open(g)
	if err != nil {
		return nil, tools.Errorf(tools.NotAnalyzed, "%v", err).Try("run `cascade analyze --cold`")
	}
	return model, nil
}

func (a *answer) fill(g *graph.Graph) {
	a.report.Breaks = withoutUnused(g, a.report.Breaks)
	var starts []graph.Ref
	for _, f := range a.report.Breaks {
		for _, id := range f.Nodes {
			// What a broken mapping makes fail is among the statements already.
			if n, found := g.Find(id); found && f.Statement != "" {
				starts = append(starts, n)
			}
		}
	}
	reach := walk.Up(g, starts, graph.SoundSet, walk.AnyAccess)
	page := func(list impact.List) rows { return list.Page(g, list.Rows(reach)) }
	list := func(all []check.Finding) findings {
		return tools.ListOf(all, func(f check.Finding) check.Finding { return placed(g, f) })
	}
	a.Checked = a.report.Checked
	a.Breaks, a.Review, a.Unsure = list(a.report.Breaks).Built(a.report.HasSchema || a.proposed), list(a.report.Review), list(a.report.Unsure).Minor()
	a.Endpoints, a.Entries, a.Screens = page(impact.Endpoints), page(impact.Entries), page(impact.Screens)
}

// withoutUnused leaves out the ready-made statements of an ORM that nothing runs,
// where their entity's break says the same.
func withoutUnused(g *graph.Graph, breaks []check.Finding) []check.Finding {
	ofEntities := map[string]bool{}
	for _, f := range breaks {
		ofEntities[f.Cause] = ofEntities[f.Cause] || f.Symbol != ""
	}
	return slices.DeleteFunc(breaks, func(f check.Finding) bool {
		n, found := g.Find(f.Statement)
		if !found || !f.Generated || !ofEntities[f.Cause] || len(g.Copies(n)) > 0 {
			return false
		}
		for e := range g.In(n) {
			if e.Type == graph.Executes {
				return false
			}
		}
		return true
	})
}

// placed gives a finding without a line, as of a copy, the place of its node.
func placed(g *graph.Graph, f check.Finding) check.Finding {
	if n, found := g.Find(f.ID()); found && f.Line == 0 {
		f.File, f.Line = g.Path(n), g.Node(n).Span.Line
	}
	return f
}

func (a *answer) limits() []tools.Limit {
	var limits []tools.Limit
	if !a.report.HasSchema {
		limits = append(limits, tools.Limit{
			Kind: "unknown-schema", Message: "No schema was found, so it could not tell which names exist.",
			Remedy: "name the schema with `cascade analyze --ddl`, or take a snapshot with `cascade catalog fetch`",
		})
	}
	if n := len(a.report.Unsure); n > 0 {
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
