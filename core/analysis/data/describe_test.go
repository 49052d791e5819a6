package data_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/compare/check"
	"github.com/cascade-graph/cascade/core/graph"
)

// describe spells out a project's data layer. After a column, "!" means NOT NULL.
// After an edge's end, "*" means implicit, "~" SOUND_SET and "?" HEURISTIC.
func (p *project) describe(t testing.TB) string {
	result, g := p.bind(t, new(data.Binder))
	var b strings.Builder
	for _, note := range result.Notes {
		fmt.Fprintln(&b, note)
	}
	for _, d := range result.Diagnostics {
		fmt.Fprintf(&b, "%s:%d: %s\n", d.File, d.Line, d.Message)
	}
	for n := range g.OfKind(graph.KindTable) {
		describeTable(&b, g, n)
	}
	for _, kind := range []graph.Kind{graph.KindSymbol, graph.KindStatement} {
		for n := range g.OfKind(kind) {
			fmt.Fprintf(&b, "%s:%s\n", short(g, n), edges(g, n))
			for _, gap := range g.GapsFrom(n) {
				fmt.Fprintf(&b, "  gap %s %s: %s\n", gap.Kind, gap.Name, gap.Reason)
			}
		}
	}
	model, err := data.Open(g)
	must(t, err)
	b.WriteString(describeReport(check.Current(model)))
	for _, sql := range p.proposals {
		fmt.Fprintln(&b, ">", sql)
		if report, err := check.Proposed(model, sql); err != nil {
			fmt.Fprintln(&b, "error:", err)
		} else {
			b.WriteString(describeReport(report))
		}
	}
	return b.String()
}

func short(g *graph.Graph, n graph.Ref) string {
	_, name, _ := strings.Cut(g.ID(n), ":")
	return name
}

func mark(text string, set bool) string {
	if set {
		return text
	}
	return ""
}

func describeTable(b *strings.Builder, g *graph.Graph, n graph.Ref) {
	table := g.Node(n)
	fmt.Fprintf(b, "%s%s%s%s\n", table.ID, mark(fmt.Sprintf(" %s:%d", table.File, table.Span.Line), table.File != ""),
		mark(" -- "+table.Comment, table.Comment != ""), edges(g, n))
	var columns []string
	for _, e := range g.Out(n) {
		if c := g.Node(e.To); e.Type == graph.Contains {
			columns = append(columns, c.Name+mark(" "+c.Signature, c.Signature != "")+mark("!", c.Flags.Has(graph.NotNull))+mark(" key", c.Flags.Has(graph.Primary))+
				mark(" undeclared", c.Flags.Has(graph.Undeclared))+mark(" -- "+c.Comment, c.Comment != "")+edges(g, e.To))
		}
	}
	if columns != nil {
		fmt.Fprintf(b, "  %s\n", strings.Join(columns, " | "))
	}
}

func edges(g *graph.Graph, n graph.Ref) string {
	var text string
	for _, kind := range []graph.EdgeType{graph.Writes, graph.Deletes, graph.Reads, graph.Executes, graph.Maps, graph.ForeignKey, graph.Joins} {
		var ends []string
		for _, e := range g.Out(n) {
			if e.Type == kind {
				ends = append(ends, short(g, e.To)+mark("*", e.Flags.Has(graph.Implicit))+mark("~", e.Grade == graph.SoundSet)+mark("?", e.Grade == graph.Heuristic))
			}
		}
		slices.Sort(ends)
		text += mark(fmt.Sprintf(" %s(%s)", kind, strings.Join(slices.Compact(ends), " ")), ends != nil)
	}
	return text
}

func describeReport(report *check.Report) string {
	var b strings.Builder
	for i, list := range [][]check.Finding{report.Breaks, report.Review, report.Unsure} {
		for _, f := range list {
			fmt.Fprintf(&b, "%s %s: %s%s%s\n", []string{"BREAK", "REVIEW", "UNSURE"}[i], f.ID(), f.Cause, mark(" → "+f.Nearest, f.Nearest != ""), mark(" ("+f.Doubt+")", f.Doubt != ""))
		}
	}
	return b.String()
}
