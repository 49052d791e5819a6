package observe

import (
	"context"
	"fmt"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/observe/evidence"
)

// A Report is what all the recordings of a session show.
type Report struct {
	Read    Read
	Sources []evidence.Source
	// Unmatched counts the requests and messages that fit no one node, by route. That is empty where it is unknown.
	Unmatched map[string]int
	// Of the queries, Untied counts those with no known source, Unparsed those that could not be read, and OverCap
	// those that QueryBytes left out.
	Untied, Unparsed, OverCap int
	// Unplaced counts the browser's requests whose screen is not known.
	Unplaced int
}

// Report can be called again, after more recordings.
func (s *Session) Report(ctx context.Context) (*Report, error) {
	if s.err != nil {
		return nil, fmt.Errorf("keep spans in a temporary file: %w", s.err)
	}
	report := &Report{Read: s.read, Unmatched: map[string]int{}}
	t := &tally{Session: s, report: report, sources: map[string]*sourceTally{}}
	starts := s.starts.settled(s.routes.Names)
	for i := range buckets {
		records, err := s.records.bucket(i)
		if err != nil {
			return nil, err
		}
		runs, loose := runsIn(records, starts)
		for _, r := range runs {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			t.addRun(r)
		}
		for query, count := range loose {
			if t.resolved("", query, count) != nil {
				t.report.Untied += count
			}
		}
	}
	t.addVisits()
	t.report.Sources = t.evidence()
	return t.report, nil
}

// A Share says how many of some things were seen.
type Share struct {
	Seen int `json:"seen"`
	Of   int `json:"of"`
}

// Coverage says how much of the graph some observations exercised.
type Coverage struct {
	Endpoints Share `json:"endpoints"`
	Entries   Share `json:"entries"`
	Screens   Share `json:"screens"`
	Tables    Share `json:"tables"`
	Columns   Share `json:"columns"`
	// Predicted is of the pairs of a source and a column that ran: those that the graph had.
	Predicted Share `json:"predicted"`
	// Ran is of the pairs that the graph has for the sources that ran: those that were seen.
	Ran Share `json:"ran"`
}

// Coverage measures observations against the session's graph.
func (s *Session) Coverage(sources []evidence.Source) (c Coverage) {
	g, seen := s.graph, map[string]bool{}
	// missed says it of each source's columns. A source may be listed for several states of its code.
	missed := map[string]map[string]bool{}
	for _, source := range sources {
		if missed[source.ID] == nil {
			missed[source.ID] = map[string]bool{}
		}
		seen[source.ID] = true
		for _, link := range source.Links {
			seen[link.To] = true
			if isColumn(link.To) {
				missed[source.ID][link.To] = missed[source.ID][link.To] || link.Missed
			}
		}
	}
	for id, columns := range missed {
		for _, isMissed := range columns {
			c.Predicted.count(!isMissed)
		}
		n, isKnown := g.Find(id)
		if !isKnown || g.Kind(n) == graph.KindScreen {
			continue
		}
		for to := range s.predictionOf(n).reaches {
			if _, ran := columns[to]; isColumn(to) {
				c.Ran.count(ran)
			}
		}
	}
	for kind, share := range map[graph.Kind]*Share{
		graph.KindEndpoint: &c.Endpoints, graph.KindEntry: &c.Entries, graph.KindScreen: &c.Screens,
		graph.KindTable: &c.Tables, graph.KindColumn: &c.Columns,
	} {
		for n := range g.OfKind(kind) {
			share.count(seen[g.ID(n)])
		}
	}
	return c
}

func (s *Share) count(isSeen bool) {
	if s.Of++; isSeen {
		s.Seen++
	}
}

func isColumn(id string) bool { return strings.HasPrefix(id, "column:") }
