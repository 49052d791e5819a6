package check

import (
	"io"
	"strings"

	"github.com/cascade-graph/cascade/core/compare/check"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/impact"
	"github.com/cascade-graph/cascade/core/tools/markdown"
	"github.com/cascade-graph/cascade/core/ui/term"
)

// verdict holds nothing from the repository.
func (a *answer) verdict() string {
	statements, breaks := tools.Count(a.Checked, "statement"), tools.Count(len(a.report.Breaks), "break")
	if !a.Broken() {
		breaks = "no certain break"
	}
	switch {
	case a.proposed:
		return "The proposed DDL causes " + breaks + " among " + statements
	case !a.report.HasSchema && !a.Broken():
		return "There is no schema to check " + statements + " against"
	case a.Base != "":
		return "The changes since " + a.Base[:min(len(a.Base), 10)] + " cause " + breaks + " among " + statements
	}
	return "Found " + breaks + " among " + statements
}

type section struct {
	title string
	style term.Style
	page  findings
}

func (a *answer) sections() []section {
	return []section{{"Breaks", term.Red, a.Breaks}, {"To review", term.Yellow, a.Review}, {"Could not tell", term.Plain, a.Unsure}}
}

func (a *answer) failing() []impact.Titled {
	return []impact.Titled{{Title: "Endpoints", Page: a.Endpoints}, {Title: "Entries", Page: a.Entries}, {Title: "Screens", Page: a.Screens}}
}

func label(f check.Finding) string {
	_, name, _ := strings.Cut(f.ID(), ":")
	return tools.StatementLabel(name)
}

// explanation is the cause with what is known beside it.
func explanation(f check.Finding) string {
	text := f.Cause
	if f.Nearest != "" {
		text += "; nearest: " + f.Nearest
	}
	if f.Doubt != "" {
		text += " (" + f.Doubt + ")"
	}
	return text
}

func (a *answer) Print(out *term.Printer) {
	out.Line(term.Bold.Of(a.verdict() + "."))
	for _, s := range a.sections() {
		if s.page == nil || s.page.Total == 0 {
			continue
		}
		s.page.PrintWith(out, s.title, func(all []check.Finding) {
			for i, f := range all {
				if i == 0 || f.ID() != all[i-1].ID() || f.Line != all[i-1].Line {
					out.Table([][]term.Cell{{term.Plain.Of(label(f)), term.Place(f.File, f.Line)}})
				}
				out.Table([][]term.Cell{{s.style.Of("  " + explanation(f))}})
			}
		})
	}
	if a.Broken() {
		impact.PrintLists(out, a.failing()...)
	}
}

func writeMarkdown(w io.Writer, response *tools.Response) error {
	a, _ := response.Answer.(*answer)
	var doc markdown.Document
	doc.Title("Cascade: schema check")
	doc.Paragraph(a.verdict() + ".")
	for _, s := range a.sections() {
		markdown.List(&doc, s.title, s.page, func(f check.Finding) []string {
			return []string{markdown.Code(label(f)), "at", markdown.Place(f.File, f.Line) + ":", markdown.Code(explanation(f))}
		})
	}
	for _, list := range a.failing() {
		markdown.List(&doc, list.Title+" that would fail", list.Page, func(r tools.Row) []string { return []string{markdown.Code(r.Label()), r.Grade} })
	}
	doc.Limits(response.Limits)
	_, err := io.WriteString(w, doc.String())
	return err
}
