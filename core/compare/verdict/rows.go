package verdict

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/compare/check"
	"github.com/cascade-graph/cascade/core/compare/mention"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/values"
)

// A rowSearch finds the code that reads, from a statement's rows, a column which they no longer have. The
// statement still runs, as "SELECT *" does, so the fault is the reader's.
type rowSearch struct {
	*project.Snapshot
	report *check.Report
	listed map[place]bool
}

func addRowReads(snapshot *project.Snapshot, report *check.Report) {
	s := &rowSearch{snapshot, report, map[place]bool{}}
	isBroken := map[string]bool{}
	for _, f := range report.Breaks {
		s.listed[place{f.File, f.Line}], isBroken[f.Statement] = true, true
	}
	for _, lost := range report.Unreturned {
		statement, found := s.Graph.Find(lost.Statement)
		if found && !isBroken[s.Graph.ID(s.Graph.Original(statement))] {
			s.follow(statement, lost)
		}
	}
}

func (s *rowSearch) follow(statement graph.Ref, lost check.LostResult) {
	g := s.Graph
	reads := values.Of(g).ReadsOfRow(statement, lost.Table, lost.Column)
	cause := "it reads " + lost.Column + ", which " + g.Name(g.Original(statement)) + " no longer returns"
	for _, m := range reads.Direct {
		s.add(m.Node, int(m.Line), cause, "")
	}
	for _, m := range reads.Indirect {
		isFilled := func(column string) bool { return m.Field != graph.None && mention.SameName(column, m.Name) }
		if !slices.ContainsFunc(lost.Remaining, isFilled) {
			s.add(m.Node, int(m.Line), cause, "something else may give it a value")
		}
	}
	key := regexp.MustCompile(`(?i)(?:\.|[\[(]["'])` + regexp.QuoteMeta(lost.Column) + `\b`)
	for _, code := range slices.Concat(reads.Unfollowed, reads.Holders) {
		text, _ := ReadText(s.Root, g.Path(code)) // the graph was just made from it
		span, isLost := g.Node(g.Original(code)).Span, slices.Contains(reads.Unfollowed, code)
		for i, line := range strings.Split(text, "\n") {
			isInside := span.Line <= i+1 && i+1 <= span.EndLine
			// A value that only decides something does not travel, so no search finds where it is read.
			if isInside && key.MatchString(line) && !mention.IsComment(line) && (isLost || condition.MatchString(line)) {
				s.add(code, i+1, cause, "the row comes to this code, and this line spells the column")
			}
		}
	}
}

func (s *rowSearch) add(code graph.Ref, line int, cause, doubt string) {
	g := s.Graph
	original := g.Original(code)
	if line == 0 {
		line = g.Node(original).Span.Line
	}
	f := check.Finding{
		Kind: check.UnfilledField, Cause: cause, Doubt: doubt, File: g.Path(original), Line: line,
		Nodes: []string{g.ID(code)},
	}
	if g.Kind(original) == graph.KindSymbol {
		f.Symbol = g.ID(original)
	}
	switch at := (place{f.File, f.Line}); {
	case s.listed[at]:
	case doubt == "":
		s.listed[at], s.report.Breaks = true, append(s.report.Breaks, f)
	default:
		s.listed[at], s.report.Unsure = true, append(s.report.Unsure, f)
	}
}
