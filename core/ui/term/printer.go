package term

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/width"
)

// A Style is the parameter of an ANSI colour sequence.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// A Cell is text in one style.
type Cell struct {
	Text  string
	Style Style
	// file is set for a place.
	file string
	// short says that the end of its path will do.
	short bool
}

// Of returns text in this style.
func (s Style) Of(text string) Cell { return Cell{Text: text, Style: s} }

// Place returns "file:line" in the style of places; it is empty without a file.
func Place(file string, line int) Cell {
	place := Cell{Text: file, Style: Dim, file: file}
	if file != "" && line > 0 {
		place.Text = fmt.Sprintf("%s:%d", file, line)
	}
	return place
}

// ShortPlace is Place for a row that is read rather than opened. It is printed with only the end of its path.
func ShortPlace(file string, line int) Cell {
	place := Place(file, line)
	place.short = true
	return place
}

// Names shortens what would be long in full, to names that still mean one thing.
type Names interface {
	Name(id, label string) string
	Path(path string) string
}

// A Printer lays out text for a person. It escapes all that it is given, and
// colours only a terminal.
type Printer struct {
	out     *bufio.Writer
	color   bool
	started bool
	// Spell rewrites advice for the interface in use. It may be nil.
	Spell func(advice string) string
	// Names may be nil.
	Names Names
	// Compact leaves out the colours, blank lines and padding that only help the eye.
	Compact bool
}

// Name returns what to call the node with this id.
func (p *Printer) Name(id, label string) string {
	if p.Names == nil {
		return label
	}
	return p.Names.Name(id, label)
}

// Path returns what to call a file.
func (p *Printer) Path(path string) string {
	if p.Names == nil || path == "" {
		return path
	}
	return p.Names.Path(path)
}

// Restart makes the next line the first.
func (p *Printer) Restart() { p.started = false }

// NewPrinter returns a Printer that must be flushed.
func NewPrinter(w io.Writer) *Printer { return &Printer{out: bufio.NewWriter(w), color: WantsColor(w)} }

// Flush writes what is buffered, and returns the first error of any write.
func (p *Printer) Flush() error { return p.out.Flush() }

// Line prints the cells that are not empty, on one line.
func (p *Printer) Line(cells ...Cell) { p.table("", [][]Cell{cells}) }

// Heading starts a section, after a blank line unless it is the first.
func (p *Printer) Heading(title string, details ...Cell) {
	p.Gap()
	p.Line(append([]Cell{Bold.Of(title)}, details...)...)
}

// Gap prints a blank line, unless nothing has been printed yet.
func (p *Printer) Gap() {
	if p.started && !p.Compact {
		p.write("\n")
	}
}

// Advice prints an indented sentence that may name tools and arguments in backquotes.
func (p *Printer) Advice(text string) {
	if p.Spell != nil {
		text = p.Spell(text)
	}
	p.Table([][]Cell{{Dim.Of(text)}})
}

// Block prints text with its line ends and tabs.
func (p *Printer) Block(text string) { p.write(Block(strings.TrimSuffix(text, "\n")) + "\n") }

// Table prints indented rows in aligned columns, leaving out the empty columns.
func (p *Printer) Table(rows [][]Cell) { p.table("  ", rows) }

// widestColumn keeps one long cell from pushing every other row aside.
const widestColumn = 64

func (p *Printer) table(indent string, rows [][]Cell) {
	rows = p.withSparePlaces(rows)
	if p.Compact {
		p.compact(indent, rows)
		return
	}
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], min(columns(Line(cell.Text)), widestColumn))
		}
	}
	for _, row := range rows {
		pad := indent
		for i, cell := range row {
			text := Line(cell.Text)
			if text != "" {
				p.write(pad + p.styled(text, cell.Style))
				pad = ""
			}
			if widths[i] > 0 {
				pad += strings.Repeat(" ", max(widths[i]-columns(text), 0)+2)
			}
		}
		p.write("\n")
	}
}

func (p *Printer) compact(indent string, rows [][]Cell) {
	for _, row := range rows {
		pad := indent[:min(len(indent), 1)]
		for _, cell := range row {
			if cell.Text != "" {
				p.write(pad + Line(cell.Text))
				pad = " "
			}
		}
		p.write("\n")
	}
}

// withSparePlaces shortens paths, and leaves out the one that the row above has too.
func (p *Printer) withSparePlaces(rows [][]Cell) [][]Cell {
	spare, above := make([][]Cell, len(rows)), ""
	for i, row := range rows {
		spare[i] = slices.Clone(row)
		at := slices.IndexFunc(row, func(cell Cell) bool { return cell.file != "" })
		if at < 0 {
			above = ""
			continue
		}
		place := &spare[i][at]
		switch line := place.Text[len(place.file):]; {
		case place.file == above && line != "":
			place.Text = line
		case place.short:
			place.Text = p.Path(place.file) + line
		}
		above = place.file
	}
	return spare
}

func (p *Printer) styled(text string, style Style) string {
	if !p.color || style == Plain {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

func (p *Printer) write(text string) {
	p.started = true
	_, _ = p.out.WriteString(text) // Flush reports the error
}

// columns counts the terminal cells that text takes.
func columns(text string) int {
	count := 0
	for _, r := range text {
		count++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			count++
		}
	}
	return count
}
