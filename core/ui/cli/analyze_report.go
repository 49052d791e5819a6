package cli

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/term"
)

// A runReport tells a person, in labelled lines, what was read and what was not.
type runReport struct {
	out   *bufio.Writer
	color bool
	// last is the label of the line before, which is not repeated.
	last string
}

func newRunReport(w io.Writer) *runReport {
	return &runReport{out: bufio.NewWriter(w), color: term.WantsColor(w)}
}

func (r *runReport) flush() error { return r.out.Flush() }

func (r *runReport) line(label, format string, args ...any) {
	shown := fmt.Sprintf("%-9s", label)
	if label == r.last {
		shown = strings.Repeat(" ", len(shown))
	} else if r.color {
		shown = "\x1b[1m" + shown + "\x1b[0m"
	}
	r.last = label
	_, _ = fmt.Fprintln(r.out, shown, term.Line(fmt.Sprintf(format, args...))) // flush reports a failure
}

func (r *runReport) analysis(outcome *project.Outcome, replayed []string, took time.Duration) {
	const shownProblems = 5
	s := outcome.Snapshot
	r.line("Project", "%s in %s", s.Project, s.Root)
	if len(replayed) > 0 {
		r.line("Using", "the recorded selection: %s (--reset forgets it)", strings.Join(replayed, " "))
	}
	if outcome.Disowned {
		r.line("Ignored", "the pack and selection in .cascade, which were not written in this folder")
	}
	r.scope(s.Scope)
	if names := tools.UnreadLibraries(s.Graph); len(names) > 0 {
		r.line("No lane", "%s", strings.Join(names, ", "))
	}
	for _, note := range s.Report.Notes {
		r.line("Notes", "%s", note)
	}
	problems := s.Report.Diagnostics
	for _, d := range problems[:min(len(problems), shownProblems)] {
		r.line("Problems", "%s%s", placeOfProblem(d), tools.Clip(d.Message))
	}
	if more := len(problems) - shownProblems; more > 0 {
		r.line("Problems", "and %d more, which --json lists", more)
	}
	r.line("Found", "%s", census(s.Graph))
	if outcome.Unchanged {
		r.line("Done", "nothing has changed since generation %s", s.Generation)
		return
	}
	r.line("Done", "generation %s in %s: %s parsed, %d reused; gate: %s",
		s.Generation, took.Round(time.Millisecond), tools.Count(outcome.Parsed, "file"), outcome.Reused, s.Verdict)
}

func (r *runReport) scope(scope project.Scope) {
	for _, root := range scope.Roots[1:] {
		r.line("With", "%s", root)
	}
	for _, lane := range scope.Lanes {
		tests := ""
		if lane.Tests > 0 {
			tests = fmt.Sprintf(", %d of them test code", lane.Tests)
		}
		r.line("Sources", "%s: %s%s", lane.Name, tools.Count(lane.Files, "file"), tests)
	}
	if len(scope.Lanes) == 0 {
		r.line("Sources", "none that a lane reads; `cascade lanes` lists the lanes")
	}
	for _, lane := range scope.SkippedLanes {
		r.line("Left out", "the lane %s, as asked", lane)
	}
	for _, left := range scope.LeftOut {
		r.line("Left out", "%s: %s", left.Reason, someOf(left.Examples, left.Count))
	}
	for _, unread := range scope.Unread {
		r.line("No lane", "%s: %s", unread.Language, someOf([]string{unread.Example}, unread.Files))
	}
}

func placeOfProblem(d graph.Diagnostic) string {
	switch {
	case d.File == "":
		return ""
	case d.Line == 0:
		return d.File + ": "
	}
	return fmt.Sprintf("%s:%d: ", d.File, d.Line)
}

func census(g *graph.Graph) string {
	var counts []string
	for _, kind := range []graph.Kind{graph.KindScreen, graph.KindEndpoint, graph.KindSymbol, graph.KindStatement, graph.KindTable, graph.KindColumn} {
		count := 0
		for n := range g.OfKind(kind) {
			if g.Original(n) == n {
				count++
			}
		}
		counts = append(counts, tools.Count(count, kind.String()))
	}
	return strings.Join(counts, ", ")
}

func someOf(examples []string, count int) string {
	const room = 80
	for len(examples) > 1 && len(strings.Join(examples, ", ")) > room {
		examples = examples[:len(examples)-1]
	}
	text := strings.Join(examples, ", ")
	if more := count - len(examples); more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}
