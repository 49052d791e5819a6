package check

import (
	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// sharing knows which statements run each shared statement. A shared statement is
// resolved once, and what is found in it is reported of those statements.
type sharing struct {
	statements map[string]*statement
	runBy      map[string][]fact.Edge
	runners    map[string][]runner
}

// A runner is a statement that runs a shared one, with the grade of its surest path there.
type runner struct {
	*statement
	grade graph.Grade
}

func newSharing(sources []data.Source, statements map[string]*statement) *sharing {
	s := &sharing{statements: statements, runBy: map[string][]fact.Edge{}, runners: map[string][]runner{}}
	for _, source := range sources {
		for _, e := range source.Runs {
			s.runBy[e.To] = append(s.runBy[e.To], e)
		}
	}
	return s
}

func (s *sharing) isShared(id string) bool { return s.statements[id] != nil && s.statements[id].Shared }

func (s *sharing) runnersOf(id string) []runner {
	if runners, known := s.runners[id]; known {
		return runners
	}
	var order []string
	best := map[string]graph.Grade{id: graph.Exact}
	for queue := []string{id}; len(queue) > 0; queue = queue[1:] {
		for _, e := range s.runBy[queue[0]] {
			grade := min(best[e.To], graph.GradeOf(e.Grade))
			if s.statements[e.From] == nil || grade <= best[e.From] {
				continue
			}
			if s.isShared(e.From) {
				queue = append(queue, e.From)
			} else if best[e.From] == graph.Ungraded {
				order = append(order, e.From)
			}
			best[e.From] = grade
		}
	}
	runners := make([]runner, len(order))
	for i, from := range order {
		runners[i] = runner{s.statements[from], best[from]}
	}
	s.runners[id] = runners
	return runners
}

// of returns a shared statement's finding as the runner's.
func (r runner) of(f Finding) Finding {
	f.Statement, f.File, f.Line = r.about.Statement, r.about.File, r.about.Line
	f.Nodes, f.Generated = r.about.Nodes, r.about.Generated
	return f
}

// spreadFaults replaces each judged fault of a shared statement with one for each runner.
func (s *sharing) spreadFaults(faults []fault) []fault {
	spread := make([]fault, 0, len(faults))
	for _, f := range faults {
		if !s.isShared(f.Statement) {
			spread = append(spread, f)
			continue
		}
		for _, r := range s.runnersOf(f.Statement) {
			own := f
			own.Finding, own.about, own.digest = r.of(f.Finding), r.about, r.digest
			if r.grade == graph.Heuristic && own.Doubt == "" {
				own.problem.Doubtful, own.Doubt = true, "that the statement reaches this name is a guess"
			}
			spread = append(spread, own)
		}
	}
	return spread
}

// spread replaces each finding about a shared statement with one for each runner that is wanted.
func (s *sharing) spread(findings []Finding, wanted func(runner) bool) []Finding {
	var spread []Finding
	for _, f := range findings {
		if !s.isShared(f.Statement) {
			spread = append(spread, f)
			continue
		}
		for _, r := range s.runnersOf(f.Statement) {
			if wanted(r) {
				spread = append(spread, r.of(f))
			}
		}
	}
	return spread
}

// spreadReport leaves no finding about a shared statement.
func (s *sharing) spreadReport(report *Report) {
	every := func(runner) bool { return true }
	report.Breaks, report.Review = s.spread(report.Breaks, every), s.spread(report.Review, every)
	report.Unsure = s.spread(report.Unsure, every)
	report.Blind = s.spread(report.Blind, func(r runner) bool { return r.Specializes == "" })
}
