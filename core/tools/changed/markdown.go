package changed

import (
	"io"
	"strings"

	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	checktool "github.com/cascade-graph/cascade/core/tools/check"
	"github.com/cascade-graph/cascade/core/tools/markdown"
)

func writeMarkdown(w io.Writer, response *tools.Response) error {
	a, _ := response.Answer.(*answer)
	var doc markdown.Document
	doc.Title("Cascade: " + a.title())
	doc.Paragraph(a.headline)
	checktool.Breaks(a.Breaks).AddTo(&doc)
	checktool.Unsure(a.Unsure).AddTo(&doc)
	if absence := a.absence(); absence != "" {
		doc.Paragraph(absence)
	}
	markdown.List(&doc, "Changed", a.Changed, func(r row) []string {
		return []string{string(r.Change), markdown.Code(r.Label()), markdown.Place(r.File, r.Line)}
	})
	for _, s := range a.reached() {
		markdown.List(&doc, s.title, s.page, func(r row) []string {
			return []string{markdown.Code(r.Label()), r.Grade, strings.Join(r.Access, "+"), r.remark(), markdown.Code(r.Aside())}
		})
	}
	markdown.List(&doc, "Changed, and not understood", a.Unread, func(f project.UnreadFile) []string {
		return []string{markdown.Code(f.File) + ":", f.Reason}
	})
	doc.Limits(response.Limits)
	_, err := io.WriteString(w, doc.String())
	return err
}
