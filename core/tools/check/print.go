package check

import (
	"io"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/compare/check"
	"github.com/cascade-graph/cascade/core/compare/contract"
	"github.com/cascade-graph/cascade/core/compare/verdict"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/impact"
	"github.com/cascade-graph/cascade/core/tools/markdown"
	"github.com/cascade-graph/cascade/core/ui/term"
)

// headline holds nothing from the repository.
func (a *answer) headline() string {
	statements, breaks := tools.Count(a.Checked, "statement"), tools.Count(len(a.report.Breaks), "break")
	if len(a.report.Breaks) == 0 {
		breaks = "no certain break"
	}
	switch {
	case a.stale != "" && a.Verdict == verdict.Incomplete:
		return "Incomplete: the graph could not be refreshed."
	case a.Verdict != "":
		return Headline(a.report)
	case !a.report.HasSchema && len(a.report.Breaks) == 0:
		return "There is no schema to check " + statements + " against."
	}
	return "Found " + breaks + " among " + statements + "."
}

// Headline gives the verdict on a change as a sentence, which holds nothing from the repository.
func Headline(report *check.Report) string {
	statements := tools.Count(report.Checked, "statement")
	if len(report.Breaks) > 0 && !slices.ContainsFunc(report.Breaks, func(f check.Finding) bool { return !contract.IsOfClient(f) }) {
		return "Breaks: the change causes " + tools.Count(len(report.Breaks), "break") + " in the clients of its endpoints."
	}
	switch verdict.Of(report) {
	case verdict.Breaks:
		return "Breaks: the change causes " + tools.Count(len(report.Breaks), "break") + " among " + statements + "."
	case verdict.Incomplete:
		return "Incomplete: no certain break among " + statements + ", but " + tools.Count(len(report.Unsure), "place") + " could not be judged."
	default:
		return "Safe: the change causes no break among " + statements + "."
	}
}

// A Section is a titled list of findings.
type Section struct {
	title string
	style term.Style
	// level is SARIF's.
	level string
	page  findings
}

// Breaks returns the section of what is certain to fail.
func Breaks(page findings) Section { return Section{"Breaks", term.Red, "error", page} }

// Unsure returns the section of what could not be judged.
func Unsure(page findings) Section { return Section{"Could not tell", term.Plain, "note", page} }

// Review returns the section of what still runs, but may matter.
func Review(page findings) Section { return Section{"To review", term.Yellow, "warning", page} }

func (a *answer) sections() []Section {
	review := Review(a.Review)
	if a.Verdict == verdict.Incomplete {
		return []Section{Unsure(a.Unsure), review}
	}
	return []Section{Breaks(a.Breaks), review, Unsure(a.Unsure)}
}

// Print writes the section unless it is empty.
func (s Section) Print(out *term.Printer) {
	if s.page == nil || s.page.Total == 0 {
		return
	}
	s.page.PrintWith(out, s.title, func(all []check.Finding) {
		for i, f := range all {
			switch {
			case f.ID() == "" && f.File != "":
				out.Table([][]term.Cell{{term.Place(f.File, f.Line), s.style.Of(explanation(f))}})
				continue
			case f.ID() != "" && (i == 0 || f.ID() != all[i-1].ID() || f.Line != all[i-1].Line):
				out.Table([][]term.Cell{{term.Plain.Of(label(f)), term.Place(f.File, f.Line)}})
			}
			out.Table([][]term.Cell{{s.style.Of("  " + explanation(f))}})
		}
	})
}

// AddTo adds the section to a comment unless it is empty.
func (s Section) AddTo(doc *markdown.Document) {
	markdown.List(doc, s.title, s.page, func(f check.Finding) []string {
		var parts []string
		if f.ID() != "" {
			parts = append(parts, markdown.Code(label(f)), "at")
		}
		if f.File != "" {
			parts = append(parts, markdown.Place(f.File, f.Line)+":")
		}
		return append(parts, markdown.Code(explanation(f)))
	})
}

func (a *answer) failing() []impact.Titled {
	return []impact.Titled{
		{Title: "Filters and aspects", Page: a.Around}, {Title: "Endpoints", Page: a.Endpoints},
		{Title: "Entries", Page: a.Entries}, {Title: "Screens", Page: a.Screens},
	}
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
	out.Line(term.Bold.Of(a.headline()))
	for _, s := range a.sections() {
		s.Print(out)
	}
	if a.Outcome() == verdict.Breaks {
		impact.PrintLists(out, a.failing()...)
	}
}

func writeMarkdown(w io.Writer, response *tools.Response) error {
	a, _ := response.Answer.(*answer)
	var doc markdown.Document
	doc.Title("Cascade: schema check")
	doc.Paragraph(a.headline())
	for _, s := range a.sections() {
		s.AddTo(&doc)
	}
	for _, list := range a.failing() {
		markdown.List(&doc, list.Title+" that would fail", list.Page, func(r tools.Row) []string { return []string{markdown.Code(r.Label()), r.Grade} })
	}
	doc.Limits(response.Limits)
	_, err := io.WriteString(w, doc.String())
	return err
}
