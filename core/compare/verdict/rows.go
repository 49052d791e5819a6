package verdict

import (
	"iter"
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
	for _, code := range slices.Concat(reads.Unfollowed, reads.Holders) {
		isLost := slices.Contains(reads.Unfollowed, code)
		for number, line := range s.linesReading(code, lost.Column) {
			// A value that only decides something does not travel, so no search finds where it is read.
			if isLost || condition.MatchString(line) {
				s.add(code, number, cause, "the row comes to this code, and this line spells the column")
			}
		}
	}
}

// linesReading yields the lines of some code that take a key from an object, up to the one that assigns to that key.
// A method of the same name, as in res.status(404), is no key.
func (s *rowSearch) linesReading(code graph.Ref, key string) iter.Seq2[int, string] {
	// The group holds the sign of a call or of an assignment.
	use := regexp.MustCompile(`(?i)(?:\.|[\[(]["'])` + regexp.QuoteMeta(key) + `\b(?:["']\])?\s*(\(|=+>?)?`)
	text, _ := ReadText(s.Root, s.Graph.Path(code)) // the graph was just made from it
	span := s.Graph.Node(s.Graph.Original(code)).Span
	return func(yield func(int, string) bool) {
		for i, line := range strings.Split(text, "\n") {
			if i+1 < span.Line || i+1 > span.EndLine || mention.IsComment(line) {
				continue
			}
			reads, assigns := false, false
			for _, match := range use.FindAllStringSubmatch(line, -1) {
				reads, assigns = reads || match[1] != "(" && match[1] != "=", assigns || match[1] == "="
			}
			if reads && !yield(i+1, line) || assigns && !condition.MatchString(line) {
				return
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
