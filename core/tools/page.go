package tools

import (
	"fmt"
	"strconv"

	"github.com/cascade-graph/cascade/core/ui/term"
)

// A Page is one list of an answer. A tool hands over the whole list, and the
// Service fills in the rows that the request has room for.
type Page[T any] struct {
	Rows []T `json:"rows"`
	Extent

	row func(int) T
	// made keeps the rows from the offset on, since a page may be cut several times.
	made   []T
	name   string
	minor  bool
	inText int
}

// An Extent says which part of a list a page holds.
type Extent struct {
	Total int `json:"total"`
	// Omitted counts the rows before and after this page.
	Omitted     int    `json:"omitted"`
	NextOffset  int    `json:"nextOffset,omitempty"`
	ByteLimited bool   `json:"byteLimited,omitempty"`
	Retry       *Retry `json:"retry,omitempty"`
	// Empty is "none" or "not-built" when Total is zero.
	Empty string `json:"empty,omitempty"`
}

// A Retry says how to go on when not even one row had room.
type Retry struct {
	Action string `json:"action"`
	Offset int    `json:"offset"`
}

// List returns the page over rows.
func List[T any](rows []T) *Page[T] { return ListOf(rows, func(row T) T { return row }) }

// ListOf returns the page over items, which makes a row only of those that it shows.
func ListOf[S, T any](items []S, row func(S) T) *Page[T] {
	page := &Page[T]{Extent: Extent{Total: len(items)}, row: func(i int) T { return row(items[i]) }}
	if len(items) == 0 {
		page.Empty = "none"
	}
	return page
}

// Built says whether the list's layer exists, so that an empty list can tell
// "nothing found" from "could not look".
func (p *Page[T]) Built(built bool) *Page[T] {
	if p.Total == 0 && !built {
		p.Empty = "not-built"
	}
	return p
}

// Minor gives the list a smaller share of a tight budget than the others.
func (p *Page[T]) Minor() *Page[T] {
	const usualRows = 12
	p.minor, p.inText = true, usualRows
	return p
}

// InText sets the most rows that text shows of a minor list, unless that list is asked for.
func (p *Page[T]) InText(rows int) *Page[T] {
	p.inText = rows
	return p
}

func (p *Page[T]) rowsInText() int { return p.inText }

// Print writes the page as a titled table. It prints nothing for a nil page,
// which is one that the request left out.
func (p *Page[T]) Print(out *term.Printer, title string, cells func(T) []term.Cell) {
	p.PrintWith(out, title, func(rows []T) {
		table := make([][]term.Cell, len(rows))
		for i, row := range rows {
			table[i] = cells(row)
		}
		out.Table(table)
	})
}

// PrintWith is Print for rows that are not one line each.
func (p *Page[T]) PrintWith(out *term.Printer, title string, body func([]T)) {
	if p == nil {
		return
	}
	switch p.Empty {
	case "none":
		out.Heading(title, term.Dim.Of("none"))
	case "not-built":
		out.Heading(title, term.Dim.Of("none in this graph"))
	default:
		out.Heading(title, term.Plain.Of(strconv.Itoa(p.Total)))
	}
	body(p.Rows)
	switch more := p.Total - p.NextOffset; {
	case more <= 0 || p.NextOffset == 0 && len(p.Rows) > 0:
	case p.NextOffset == 0:
		out.Advice(fmt.Sprintf("… see `list=%s`", p.name))
	default:
		out.Advice(fmt.Sprintf("… %d more: `list=%s` `offset=%d`", more, p.name, p.NextOffset))
	}
}

// pager is a Page of any row type.
type pager interface {
	describe() (whole Extent, minor bool)
	rowsInText() int
	rowSize(i int) int
	cut(name string, offset, count int, extent Extent)
}

func (p *Page[T]) describe() (Extent, bool) { return p.Extent, p.minor }

func (p *Page[T]) rowSize(i int) int { return len(Marshal(p.row(i))) }

func (p *Page[T]) cut(name string, offset, count int, extent Extent) {
	for i := len(p.made); i < count; i++ {
		p.made = append(p.made, p.row(offset+i))
	}
	p.name, p.Extent, p.Rows = name, extent, append([]T{}, p.made[:count]...)
}
