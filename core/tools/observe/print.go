package observe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/observe"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/term"
)

func (a *answer) Print(out *term.Printer) {
	out.Line(term.Bold.Of(a.headline()))
	if exercised := a.exercised(); exercised != "" {
		out.Line(term.Plain.Of("Exercised " + exercised + "."))
	}
	if predicted, ran := a.Exercised.Predicted, a.Exercised.Ran; predicted.Of > 0 {
		out.Line(term.Plain.Of(fmt.Sprintf("The graph had %d of the %d links to columns that ran; of the %d that it has "+
			"for the same code, %d ran.", predicted.Seen, predicted.Of, ran.Of, ran.Seen)))
	}
	printPage(out, "Missed", a.Missed)
	printPage(out, "Confirmed", a.Confirmed)
}

func printPage(out *term.Printer, title string, page *tools.Page[link]) {
	if page != nil && page.Total > 0 {
		page.PrintWith(out, title, func(links []link) { printLinks(out, links) })
	}
}

func (a *answer) headline() string {
	if a.Read == nil && a.exercised() == "" && (a.Missed == nil || a.Missed.Total == 0) {
		return "Nothing has been observed."
	} else if a.Read == nil {
		return "Observed so far"
	}
	spans, requests := tools.Count(a.Read.Spans, "span"), tools.Count(a.Read.Requests, "request")+" of a browser"
	switch {
	case a.Read.Requests == 0:
		return "Read " + spans + "."
	case a.Read.Spans == 0:
		return "Read " + requests + "."
	}
	return "Read " + spans + ", and " + requests + "."
}

func (a *answer) exercised() string {
	var parts []string
	add := func(share observe.Share, noun string) {
		if share.Seen > 0 {
			parts = append(parts, fmt.Sprint(share.Seen, " of ", tools.Count(share.Of, noun)))
		}
	}
	add(a.Exercised.Screens, "screen")
	add(a.Exercised.Endpoints, "endpoint")
	add(a.Exercised.Entries, "entry")
	add(a.Exercised.Tables, "table")
	add(a.Exercised.Columns, "column")
	return strings.Join(parts, ", ")
}

// printLinks gives one line to the neighbours that differ only in their column.
func printLinks(out *term.Printer, links []link) {
	const lineBytes = 72
	var table [][]term.Cell
	lastKey := ""
	shown := map[string]bool{}
	for _, l := range links {
		from, to := out.Name(l.From, l.fromLabel), tools.Bare(l.To)
		if strings.HasPrefix(l.To, "table:") && shown[l.From+" "+to] && !slices.Contains(l.Access, "delete") {
			continue // its columns have said it
		}
		if l.Around {
			from += " (around)"
		}
		if l.Old {
			from += " (old)"
		}
		dot := strings.LastIndexByte(to, '.')
		key := ""
		if strings.HasPrefix(l.To, "column:") && dot > 0 {
			key, shown[l.From+" "+to[:dot]] = fmt.Sprint(from, l.Access, to[:dot]), true
		}
		if last := len(table) - 1; key != "" && key == lastKey && len(table[last][2].Text) < lineBytes {
			table[last][2].Text += ", " + to[dot:]
			continue
		}
		lastKey = key
		table = append(table, []term.Cell{term.Plain.Of(from), tools.AccessCell(l.Access), term.Plain.Of(to)})
	}
	out.Table(table)
}
