package changed

import (
	"fmt"

	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	checktool "github.com/cascade-graph/cascade/core/tools/check"
	"github.com/cascade-graph/cascade/core/tools/impact"
	"github.com/cascade-graph/cascade/core/ui/term"
)

type section struct {
	title string
	// noun is what a count calls a row, if one is given.
	noun string
	page rows
}

// reached returns the lists that have something to show, from the top down.
func (a *answer) reached() []section {
	var shown []section
	for _, s := range []section{
		{"Screens", "screen", a.Screens}, {"Endpoints", "endpoint", a.Endpoints}, {"Around", "filter", a.Around},
		{"Entries", "job", a.Entries}, {"Callers", "caller", a.Symbols}, {"Tests", "test", a.Tests},
		{"Statements", "statement", a.Statements}, {"Tables", "table", a.Tables}, {"Columns", "", a.Columns},
	} {
		if s.page != nil && s.page.Total > 0 {
			shown = append(shown, s)
		}
	}
	return shown
}

func (a *answer) title() string { return fmt.Sprintf("Changes since %.10s", a.Base) }

// absence says in words what an absent list would leave to be guessed.
func (a *answer) absence() string {
	switch {
	case a.Changed == nil:
		return ""
	case a.Changed.Total == 0:
		return "No declaration, statement or column changed."
	case a.Tests != nil && a.Tests.Total == 0:
		return "No test was found to reach these changes."
	}
	return ""
}

func (r row) remark() string {
	if r.Provisional {
		return "provisional"
	}
	return string(r.Change)
}

func (a *answer) Print(out *term.Printer) {
	out.Line(term.Bold.Of(a.title()))
	out.Line(term.Plain.Of(a.headline))
	checktool.Breaks(a.Breaks).Print(out)
	checktool.Unsure(a.Unsure).Print(out)
	checktool.Review(a.Review).Print(out)
	if a.Changed != nil && a.Changed.Total > 0 {
		tools.PrintGrouped(out, "Changed", a.Changed, func(out *term.Printer, r row) tools.Line {
			line := tools.LineOf(out, r.Row)
			if line.Lead = []term.Cell{term.Yellow.Of(string(r.Change)), term.Dim.Of(r.Kind)}; r.Provisional {
				line.Aside = "(provisional)"
			}
			return line
		})
	}
	for _, s := range a.reached() {
		tools.PrintGrouped(out, s.title, s.page, func(out *term.Printer, r row) tools.Line {
			line := tools.LineOf(out, r.Row)
			if r.remark() != "" {
				line.Aside += "(" + r.remark() + ")"
			}
			return line
		})
	}
	if a.TestCommands != nil && a.Tests != nil {
		out.Heading("To run those tests")
		for _, command := range a.TestCommands {
			out.Table([][]term.Cell{{term.Plain.Of(command)}})
		}
	}
	if absence := a.absence(); absence != "" {
		out.Gap()
		out.Line(term.Plain.Of(absence))
	}
	if a.Unread != nil && a.Unread.Total > 0 {
		a.Unread.Print(out, "Changed, and not understood", func(f project.UnreadFile) []term.Cell {
			return []term.Cell{term.Plain.Of(tools.Clip(f.File)), term.Dim.Of(f.Reason)}
		})
	}
	impact.PrintLowerFloor(out, a.LowerFloorAdds)
}
