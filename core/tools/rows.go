package tools

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/core/ui/term"
)

// A Line is what a list's rows are printed from. Those that agree in all but Name and Number share one line of text.
type Line struct {
	// Lead comes before the place, and Aside after the names.
	Lead  []term.Cell
	Name  string
	Aside string
	// File is shortened unless Whole is set.
	File   string
	Number int
	Whole  bool
}

// LineOf returns the line of a row with a grade and an access.
func LineOf(out *term.Printer, r Row) Line {
	lead := []term.Cell{GradeCell(r.Grade), AccessCell(r.Access)}
	return Line{Lead: lead, Name: out.Name(r.ID, r.Label()), Aside: r.Aside(), File: r.File, Number: r.Line}
}

// PrintGrouped prints a page with each file named once for all its rows, in the order in which they first come.
func PrintGrouped[T any](out *term.Printer, title string, page *Page[T], lineOf func(*term.Printer, T) Line) {
	page.PrintWith(out, title, func(rows []T) {
		var groups [][]Line
		for _, row := range rows {
			line := lineOf(out, row)
			at := slices.IndexFunc(groups, line.joins)
			if at < 0 {
				at, groups = len(groups), append(groups, nil)
			}
			groups[at] = append(groups[at], line)
		}
		table := make([][]term.Cell, len(groups))
		for i, group := range groups {
			table[i] = cellsOf(out, group)
		}
		out.Table(table)
	})
}

func (l Line) joins(group []Line) bool {
	const mostNames = 12
	first := group[0]
	return len(group) < mostNames && l.File == first.File && l.Aside == first.Aside && slices.Equal(l.Lead, first.Lead)
}

func cellsOf(out *term.Printer, group []Line) []term.Cell {
	var names, numbers []string
	slices.SortStableFunc(group, func(a, b Line) int { return a.Number - b.Number })
	for _, line := range group {
		if line.Name != "" {
			names = append(names, line.Name)
		}
		if line.Number > 0 {
			numbers = append(numbers, strconv.Itoa(line.Number))
		}
	}
	place := group[0].File
	if !group[0].Whole {
		place = out.Path(place)
	}
	if place != "" && numbers != nil {
		place += ":" + strings.Join(slices.Compact(numbers), ",")
	}
	text := strings.TrimSpace(strings.Join(names, ", ") + " " + group[0].Aside)
	return append(slices.Clone(group[0].Lead), term.Dim.Of(place), term.Plain.Of(text))
}

// IsKnownByFolder reports whether a file has a name that frameworks give to one in each folder.
func IsKnownByFolder(file string) bool {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return stem == "index" || stem == "page" || stem == "route"
}

// PrintTarget starts an answer with what it is about.
func PrintTarget(out *term.Printer, title string, target Row) {
	out.Line(term.Bold.Of(title+" "+out.Name(target.ID, target.Label())), term.Plain.Of(target.Signature),
		term.Plain.Of(target.Comment))
	out.Line(term.Dim.Of(target.Kind), term.Place(target.File, target.Line))
}
