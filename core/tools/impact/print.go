package impact

import (
	"fmt"
	"strings"

	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/walk"
	"github.com/cascade-graph/cascade/core/ui/term"
)

// A Titled is a list with its heading.
type Titled struct {
	Title string
	Page  *tools.Page[tools.Row]
}

// PrintLists prints the lists that have rows, then names the empty ones on one line.
func PrintLists(out *term.Printer, lists ...Titled) {
	empty := map[string][]string{}
	for _, list := range lists {
		switch page := list.Page; {
		case page == nil:
		case page.Total == 0 && list.Title != aroundTitle:
			empty[page.Empty] = append(empty[page.Empty], strings.ToLower(list.Title))
		case len(page.Rows) > 0 && strings.HasPrefix(page.Rows[0].ID, "column:"):
			page.PrintWith(out, list.Title, func(columns []tools.Row) { printColumns(out, columns) })
		default:
			tools.PrintGrouped(out, list.Title, page, tools.LineOf)
		}
	}
	if len(empty) > 0 {
		out.Gap()
	}
	if names := empty["none"]; names != nil {
		out.Line(term.Dim.Of("Reaches no " + either(names) + "."))
	}
	if names := empty["not-built"]; names != nil {
		out.Line(term.Dim.Of("This graph has no " + either(names) + " at all."))
	}
}

func either(names []string) string {
	if len(names) == 1 {
		return names[0]
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}

// PrintLowerFloor prints the result of LowerFloor, where it adds anything.
func PrintLowerFloor(out *term.Printer, added map[string]int) {
	shown := 0
	for _, mode := range walk.Modes {
		if added[mode] > shown {
			if shown == 0 {
				out.Heading("Below the floor")
			}
			shown = added[mode]
			out.Advice(fmt.Sprintf("`mode=%s` would add %s.", mode, tools.Count(shown, "row")))
		}
	}
}

func (h header) print(out *term.Printer, title string, lists ...Titled) {
	tools.PrintTarget(out, title, h.Target)
	var counts []string
	for _, list := range lists {
		if list.Page == nil || list.Page.Total == 0 || list.Title == aroundTitle {
			continue
		}
		noun := strings.TrimSuffix(strings.Replace(strings.ToLower(list.Title), "ies", "y", 1), "s")
		count := tools.Count(list.Page.Total, noun)
		if noun == "statement" && len(h.StatementAccess) > 0 {
			count += " (" + tools.Tally(h.StatementAccess) + ")"
		}
		counts = append(counts, count)
	}
	if len(counts) > 1 {
		out.Line(term.Plain.Of(strings.Join(counts, ", ")))
	}
	PrintLists(out, lists...)
}

func (e paths) print(out *term.Printer) {
	cells := func(l Link) []term.Cell {
		return []term.Cell{
			tools.GradeCell(l.Grade), term.Plain.Of(out.Name(l.From, l.fromLabel)), term.Dim.Of(l.Type),
			term.Plain.Of(out.Name(l.To, l.toLabel)), term.ShortPlace(l.File, l.Line),
		}
	}
	e.Links.Print(out, "Links", cells)
	e.Bridges.Print(out, "Bridges", cells)
	e.Path.PrintWith(out, "Path", func(hops []Link) {
		var table [][]term.Cell
		for i, hop := range hops {
			if i == 0 || hop.From != hops[i-1].To {
				table = append(table, []term.Cell{{}, term.Plain.Of(out.Name(hop.From, hop.fromLabel))})
			}
			table = append(table, []term.Cell{
				tools.GradeCell(hop.Grade), term.Plain.Of("└ " + hop.Type + " " + out.Name(hop.To, hop.toLabel)),
				term.Dim.Of(hop.Rule), term.ShortPlace(hop.File, hop.Line),
			})
		}
		out.Table(table)
	})
}
