// Package markdown writes an answer as a pull-request comment. Whatever comes
// from the repository goes through Code, where no markup, link or mention is live.
package markdown

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/ui/term"
)

// Code returns text as one code span.
func Code(text string) string {
	text, fence := term.Line(text), "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if text == "" {
		return ""
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// Place returns "file:line" as a code span; it is empty without a file.
func Place(file string, line int) string { return Code(term.Place(file, line).Text) }

// A Document gathers blocks. Its methods take Markdown, not raw text.
type Document struct{ strings.Builder }

// Title starts the document.
func (d *Document) Title(title string) { d.Paragraph("### " + title) }

// Paragraph adds a block.
func (d *Document) Paragraph(text string) { d.WriteString(text + "\n\n") }

// Names returns the first few of some names as code spans, and counts the rest.
func Names(names []string, most int) string {
	var spans []string
	for _, name := range names[:min(len(names), most)] {
		spans = append(spans, Code(name))
	}
	if more := len(names) - len(spans); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(spans, ", "), more)
	}
	return strings.Join(spans, ", ")
}

// Commands adds lines for a shell as an indented block, which no text in them can close.
func (d *Document) Commands(commands []string) {
	for _, command := range commands {
		d.WriteString("    " + term.Line(command) + "\n")
	}
	d.WriteString("\n")
}

// Fold adds another document behind a summary, which must hold nothing from the repository.
func (d *Document) Fold(summary string, inner *Document) {
	if inner.Len() == 0 {
		d.Paragraph(summary)
		return
	}
	d.details(summary, strings.TrimSpace(inner.String()))
}

func (d *Document) details(summary, body string) {
	d.Paragraph(fmt.Sprintf("<details><summary>%s</summary>\n\n%s\n\n</details>", summary, body))
}

// Hosts cut a comment at about 64 KB, so lists are kept short, and long ones folded.
const (
	mostItems = 50
	foldAbove = 12
)

// List adds a page as a titled list, unless it is empty.
func List[T any](d *Document, title string, page *tools.Page[T], item func(T) []string) {
	if page == nil || page.Total == 0 {
		return
	}
	var lines []string
	for _, row := range page.Rows[:min(len(page.Rows), mostItems)] {
		parts := slices.DeleteFunc(item(row), func(part string) bool { return part == "" })
		lines = append(lines, "- "+strings.Join(parts, " "))
	}
	if more := page.Total - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("- and %d more", more))
	}
	if len(lines) > foldAbove {
		d.details(fmt.Sprintf("<b>%s</b> (%d)", title, page.Total), strings.Join(lines, "\n"))
		return
	}
	d.Paragraph(fmt.Sprintf("**%s** (%d)\n\n%s", title, page.Total, strings.Join(lines, "\n")))
}

// Limits adds what the answer could not see. A limit's message may quote the repository.
func (d *Document) Limits(limits []tools.Limit) {
	if len(limits) == 0 {
		return
	}
	d.Paragraph("**Limits**")
	for _, limit := range limits {
		d.WriteString("- " + plain(limit.Message) + "\n")
		for _, example := range limit.Examples {
			d.WriteString("  - " + Code(example) + "\n")
		}
	}
}

// BriefLimits adds only the messages.
func (d *Document) BriefLimits(limits []tools.Limit) {
	var messages []string
	for _, limit := range limits {
		messages = append(messages, plain(limit.Message))
	}
	if messages != nil {
		d.Paragraph("**Limits:** " + strings.Join(messages, " "))
	}
}

// plain leaves a sentence of ordinary words as it is.
func plain(text string) string {
	ordinary := strings.TrimSuffix(text, ".")
	if strings.Trim(strings.ToLower(ordinary), "abcdefghijklmnopqrstuvwxyz0123456789 ,;'-") == "" {
		return text
	}
	return Code(text)
}
