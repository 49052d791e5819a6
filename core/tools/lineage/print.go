package lineage

import (
	"cmp"
	"strings"

	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/term"
)

func (a *answer) Print(out *term.Printer) {
	out.Line(term.Bold.Of("Lineage of "+a.Target.Label()), term.Plain.Of(a.Target.Signature), term.Plain.Of(a.Target.Comment))
	out.Line(term.Dim.Of(a.Target.Kind), term.Place(a.Target.File, a.Target.Line))
	printAny(out, "Columns", a.Columns, nodeRow.cells)
	a.Requests.Print(out, "Requests", keyRow.cells)
	a.Responses.Print(out, "Responses", keyRow.cells)
	a.Bindings.Print(out, "Bindings", placeRow.cells)
	printAny(out, "Outputs", a.Outputs, placeRow.cells)
	printAny(out, "Fields", a.Fields, nodeRow.cells)
	printAny(out, "Not followed", a.Unfollowed, placeRow.cells)
	a.Path.Print(out, "Path", hopRow.cells)
}

func printAny[T any](out *term.Printer, title string, page *tools.Page[T], cells func(T) []term.Cell) {
	if page != nil && page.Total > 0 {
		page.Print(out, title, cells)
	}
}

func marked(text string, derived bool) term.Cell {
	if derived {
		text += " (derived)"
	}
	return term.Plain.Of(strings.TrimSpace(text))
}

func (r keyRow) cells() []term.Cell {
	path := cmp.Or(r.Path, "(the whole body)")
	return []term.Cell{tools.GradeCell(r.Grade), term.Plain.Of(tools.Bare(r.Endpoint)), marked(path, r.Derived)}
}

func (r placeRow) cells() []term.Cell {
	what := strings.Join(strings.Fields(r.Kind+" "+r.Name+" "+r.Path), " ")
	return []term.Cell{tools.GradeCell(r.Grade), marked(what, r.Derived), term.Place(r.File, r.Line)}
}

func (r nodeRow) cells() []term.Cell {
	return []term.Cell{tools.GradeCell(r.Grade), marked(r.Direction+" "+r.Label(), r.Derived), term.Place(r.File, r.Line)}
}

func (r hopRow) cells() []term.Cell {
	return []term.Cell{
		tools.GradeCell(r.Grade), term.Plain.Of(r.label), term.Dim.Of(r.Holder), term.Plain.Of(r.Path), term.Place(r.File, r.Line),
	}
}
