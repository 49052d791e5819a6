package usages

import (
	"fmt"
	"strings"

	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/term"
)

func (a *answer) Print(out *term.Printer) {
	tools.PrintTarget(out, "Usages of", a.Target)
	a.Places.PrintWith(out, "Places", func(rows []row) { printFiles(out, rows) })
	a.Unattributed.PrintWith(out, "Unattributed", func(rows []row) { printLines(out, rows) })
	if a.Others > 0 {
		out.Heading("Left out", term.Plain.Of(tools.Count(a.Others, "line")+" where the name means something else"))
	}
}

// printFiles gives each file one line for each layer, with its lines as ranges.
func printFiles(out *term.Printer, rows []row) {
	var table [][]term.Cell
	for len(rows) > 0 {
		first, count := rows[0], 1
		for count < len(rows) && rows[count].File == first.File && rows[count].Layer == first.Layer {
			count++
		}
		place := first.File + ":" + ranges(rows[:count])
		table = append(table, []term.Cell{term.Cyan.Of(string(first.Layer)), term.Plain.Of(place)})
		rows = rows[count:]
	}
	out.Table(table)
}

// printLines quotes each line, since the reader must judge it. Those that may not be quoted come last.
func printLines(out *term.Printer, rows []row) {
	const shownBytes = 100
	var table [][]term.Cell
	var unquoted []row
	for _, r := range rows {
		if r.Text == "" {
			unquoted = append(unquoted, r)
		} else {
			text := tools.ClipTo(r.Text, shownBytes)
			table = append(table, []term.Cell{term.Place(r.File, r.Line), term.Plain.Of(text)})
		}
	}
	out.Table(table)
	printFiles(out, unquoted)
}

func ranges(rows []row) string {
	var parts []string
	for start := 0; start < len(rows); {
		end := start
		for end+1 < len(rows) && rows[end+1].Line == rows[end].Line+1 {
			end++
		}
		part := fmt.Sprint(rows[start].Line)
		if end > start {
			part += fmt.Sprint("-", rows[end].Line)
		}
		parts = append(parts, part)
		start = end + 1
	}
	return strings.Join(parts, ",")
}
