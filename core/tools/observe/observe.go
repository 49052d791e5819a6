// Package observe is the answer of `cascade observe`. It is no tool of the catalog, since it writes.
package observe

import (
	"fmt"
	"maps"
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/observe"
	"github.com/cascade-graph/cascade/core/observe/evidence"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Recorder feeds a session, keeps what it shows and returns that. It returns nil if there is nothing to record.
type Recorder func(*tools.Call, *observe.Session) (*observe.Report, error)

// Tool answers with what record has read, or else with all that is kept.
func Tool(record Recorder) *tools.Tool {
	return tools.Define(tools.Tool{
		Name: "observe", Command: "observe", Summary: "Hold traces of the running application against the graph",
		Description: "Reads OpenTelemetry traces (OTLP, as JSON or protobuf) and HAR files. Says which links they confirm\n" +
			"and which the graph missed, and keeps both for impact, flow and check. Only ids and counts are kept.\n" +
			"With no file it shows what is kept.",
	}, func(call *tools.Call) (*answer, error) { return run(call, record) })
}

type answer struct {
	// Read is absent where the answer is of what was kept earlier.
	Read      *observe.Read     `json:"read,omitempty"`
	Exercised observe.Coverage  `json:"exercised"`
	Missed    *tools.Page[link] `json:"missed,omitempty"`
	Confirmed *tools.Page[link] `json:"confirmed,omitempty"`
}

type link struct {
	From   string   `json:"from"`
	To     string   `json:"to"`
	Access []string `json:"access,omitempty"`
	Count  int      `json:"count"`
	// Around marks what a filter or aspect ran.
	Around bool `json:"around,omitempty"`
	Old    bool `json:"old,omitempty"`

	fromLabel string
}

func run(call *tools.Call, record Recorder) (*answer, error) {
	snapshot, err := call.Snapshot()
	if err != nil {
		return nil, err
	}
	g := snapshot.Graph
	session, err := observe.NewSession(g)
	if err != nil {
		return nil, tools.Errorf(tools.NotAnalyzed, "%v", err).Try("run `cascade analyze --cold`")
	}
	defer func() { _ = session.Close() }() // it only removes a temporary file
	report, err := record(call, session)
	if err != nil {
		return nil, err
	}
	a, seen := &answer{}, evidence.Of(g, snapshot.Root)
	if report != nil {
		a.Read, seen = &report.Read, evidence.NewSet(g, report.Sources)
		call.Note(limitsOf(report)...)
	} else if seen.Err != nil {
		return nil, fmt.Errorf("%w; `cascade observe --forget` drops it", seen.Err)
	}
	a.Exercised = session.Coverage(seen.Sources)
	a.fill(g, seen)
	return a, nil
}

func (a *answer) fill(g *graph.Graph, seen *evidence.Set) {
	var missed, confirmed []link
	for i := range seen.Sources {
		source := &seen.Sources[i]
		row := link{From: source.ID, Old: seen.IsOld(source), fromLabel: tools.Bare(source.ID)}
		if n, found := g.Find(source.ID); found {
			row.fromLabel = tools.RowOf(g, n).Label()
			row.Around = g.Kind(n) == graph.KindSymbol || g.Kind(n) == graph.KindFile
		}
		for _, l := range source.Links {
			row.To, row.Access, row.Count = l.To, l.Access, l.Count
			if l.Missed {
				missed = append(missed, row)
			} else {
				confirmed = append(confirmed, row)
			}
		}
	}
	a.Missed, a.Confirmed = tools.List(missed), tools.List(confirmed).Minor().InText(0)
}

func limitsOf(report *observe.Report) []tools.Limit {
	const maxExamples = 10
	unmatched := tools.Limit{
		Kind:   "unmatched-request",
		Remedy: "where several applications share routes, set OTEL_SERVICE_NAME to the name that `overview` gives",
	}
	for _, route := range slices.Sorted(maps.Keys(report.Unmatched)) {
		unmatched.Count += report.Unmatched[route]
		if route != "" && len(unmatched.Examples) < maxExamples {
			unmatched.Examples = append(unmatched.Examples, tools.Clip(route))
		}
	}
	limits := []tools.Limit{
		counted(tools.Limit{Kind: "malformed-record", Count: report.Read.Malformed, Examples: report.Read.Examples},
			"record", "could not be read"),
		counted(unmatched, "request", "fit no single endpoint or entry"),
		counted(tools.Limit{Kind: "untied-query", Count: report.Untied},
			"query", "ran under no single endpoint or entry, as at start-up"),
		counted(tools.Limit{Kind: "unparsed-query", Count: report.Unparsed},
			"query", "did not parse, as when an exporter cuts long SQL short"),
		counted(tools.Limit{Kind: string(fact.GapCap), Count: report.OverCap},
			"query", "came after the bound of "+observe.QueryBytes.String()),
		counted(tools.Limit{Kind: "unplaced-request", Count: report.Unplaced},
			"request", "of the browser could not be tied to a screen"),
	}
	return slices.DeleteFunc(limits, func(limit tools.Limit) bool { return limit.Count == 0 })
}

func counted(limit tools.Limit, noun, what string) tools.Limit {
	limit.Message = tools.Count(limit.Count, noun) + " " + what + "."
	return limit
}
