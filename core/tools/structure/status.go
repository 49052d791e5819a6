package structure

import (
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/term"
)

// Status is the tool that reports on the index without touching it.
func Status() *tools.Tool {
	return tools.Define(tools.Tool{
		Name:        "index_status",
		Command:     "code status",
		Summary:     "The index's generation, coverage and refresh state",
		Structure:   true,
		Description: "Generation, scope, coverage, refresh state and the last failure. Never refreshes or waits.",
	}, runStatus)
}

const caveats = "Unsaved buffers are not read. Anonymous expressions and other languages are not a full census. " +
	"Freshness certifies neither parser completeness nor run-time behaviour."

type coverage struct {
	tools.Coverage
	Caveats string `json:"caveats"`
}

func coverageOf(g *graph.Graph) *coverage { return &coverage{tools.CoverageOf(g), caveats} }

func (c *coverage) print(out *term.Printer) {
	counts := map[string]int{"parsed": c.Parsed}
	for state, count := range map[string]int{"partly parsed": c.Partial, "failed": c.Failed, "skipped": c.Skipped} {
		if count > 0 {
			counts[state] = count
		}
	}
	out.Heading("Coverage", term.Plain.Of(tools.Count(c.Files, "file")+": "+tools.Tally(counts)))
	printSentences(out, c.Caveats)
}

func printSentences(out *term.Printer, text string) {
	for sentence := range strings.SplitAfterSeq(text, ". ") {
		out.Advice(strings.TrimSpace(sentence))
	}
}

type statusAnswer struct {
	Analyzed   bool   `json:"analyzed"`
	Generation string `json:"generation,omitempty"`
	// ImpactDigest stays the same across generations that differ in structure only.
	ImpactDigest    string                        `json:"impactDigest,omitempty"`
	StructureDigest string                        `json:"structureDigest,omitempty"`
	Refresh         project.RefreshState          `json:"refresh"`
	LastFailure     *project.Error                `json:"lastFailure,omitempty"`
	Scope           *tools.Scope                  `json:"scope,omitempty"`
	Coverage        *coverage                     `json:"coverage"`
	Diagnostics     *tools.Page[graph.Diagnostic] `json:"diagnostics,omitempty"`
}

func runStatus(call *tools.Call) (*statusAnswer, error) {
	status := call.Project.Status()
	answer := &statusAnswer{
		Refresh:     status.Refresh,
		LastFailure: status.LastFailure,
		Coverage:    &coverage{Caveats: caveats},
	}
	if snapshot := status.Snapshot; snapshot != nil {
		call.Use(snapshot)
		g := snapshot.Graph
		answer.Analyzed, answer.Generation = true, snapshot.Generation
		answer.ImpactDigest, answer.StructureDigest = g.ImpactDigest(), g.StructureDigest()
		answer.Scope, answer.Coverage, answer.Diagnostics = tools.ScopeOf(
			snapshot,
		), coverageOf(
			g,
		), tools.Diagnostics(
			snapshot,
		)
	}
	return answer, nil
}

func (a *statusAnswer) Print(out *term.Printer) {
	out.Heading("Index")
	tools.PrintFacts(out, "generation", a.Generation, "refresh", string(a.Refresh))
	if failure := a.LastFailure; failure != nil {
		out.Heading("Last failure")
		out.Block("  " + strings.ReplaceAll(failure.Message, "\n", "\n  "))
		if failure.Remedy != "" {
			out.Advice("→ " + failure.Remedy)
		}
	}
	if !a.Analyzed {
		out.Advice("Not analysed yet: run cascade analyze, or ask any other question.")
		return
	}
	a.Scope.Print(out)
	a.Coverage.print(out)
	tools.PrintDiagnostics(out, a.Diagnostics)
}
