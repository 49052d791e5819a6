package lineage

import (
	"cmp"
	"strings"

	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/term"
)

func (a *answer) Print(out *term.Printer) {
	tools.PrintTarget(out, "Lineage of", a.Target)
	printAny(out, "Columns", a.Columns, nodeLine)
	tools.PrintGrouped(out, "Requests", a.Requests, keyLine)
	tools.PrintGrouped(out, "Responses", a.Responses, keyLine)
	tools.PrintGrouped(out, "Bindings", a.Bindings, placeLine)
	printAny(out, "Outputs", a.Outputs, placeLine)
	printAny(out, "Fields", a.Fields, nodeLine)
	printAny(out, "Not followed", a.Unfollowed, placeLine)
	a.Path.PrintWith(out, "Path", func(hops []hopRow) { printHops(out, hops) })
}

// printHops gives each stay in a function one line, with what the value is called when it leaves.
func printHops(out *term.Printer, hops []hopRow) {
	var table [][]term.Cell
	for i, hop := range hops {
		if i+1 == len(hops) || hops[i+1].In != hop.In || hops[i+1].Line != hop.Line && hops[i+1].Path != hop.Path {
			table = append(table, []term.Cell{
				tools.GradeCell(hop.Grade), term.Plain.Of(hop.Path), term.Dim.Of(hop.Holder), term.ShortPlace(hop.File, hop.Line),
			})
		}
	}
	out.Table(table)
}

func printAny[T any](out *term.Printer, title string, page *tools.Page[T], line func(*term.Printer, T) tools.Line) {
	if page != nil && page.Total > 0 {
		tools.PrintGrouped(out, title, page, line)
	}
}

func (s sureness) line(what string) tools.Line {
	line := tools.Line{Lead: []term.Cell{tools.GradeCell(s.Grade), term.Cyan.Of(what)}}
	if s.Derived {
		line.Aside = "(derived)"
	}
	return line
}

func keyLine(out *term.Printer, r keyRow) tools.Line {
	line := r.line(cmp.Or(r.Path, "(the whole body)"))
	line.Name = out.Name(r.Endpoint, tools.Bare(r.Endpoint))
	return line
}

func placeLine(_ *term.Printer, r placeRow) tools.Line {
	line := r.line(r.Kind)
	line.Name, line.File, line.Number = strings.TrimSpace(r.Name+" "+r.Path), r.File, r.Line
	return line
}

// nodeLine has no place, since a field's name says its class.
func nodeLine(out *term.Printer, r nodeRow) tools.Line {
	line := sureness{r.Grade, r.Derived}.line(r.Direction)
	line.Name = out.Name(r.ID, r.Label())
	return line
}
