package changed

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/compare/changes"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
	checktool "github.com/cascade-graph/cascade/core/tools/check"
	"github.com/cascade-graph/cascade/core/tools/markdown"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A comment is read by a person who has the diff beside it. It says what the diff does not show, most pressing first.
const (
	mostNames = 8
	mostFiles = 6
)

func writeMarkdown(w io.Writer, response *tools.Response) error {
	a, _ := response.Answer.(*answer)
	var doc markdown.Document
	doc.Title("Cascade: " + string(a.Verdict))
	doc.Paragraph(a.headline)
	checktool.Breaks(a.Breaks).AddTo(&doc)
	checktool.Unsure(a.Unsure).AddTo(&doc)
	checktool.Review(a.Review).AddTo(&doc)
	a.addChanges(&doc, "Schema", graph.KindTable, graph.KindColumn)
	a.addChanges(&doc, "API", graph.KindEndpoint)
	a.addScreens(&doc)
	a.addTests(&doc)
	var rest markdown.Document
	a.addCode(&rest)
	if endpoints := rowsOf(a.Endpoints); endpoints != nil {
		rest.Paragraph("**Endpoints reached:** " + markdown.Names(labels(endpoints), mostNames))
	}
	if a.Unread != nil && a.Unread.Total > 0 {
		var files []string
		for _, f := range a.Unread.Rows {
			files = append(files, path.Base(f.File))
		}
		rest.Paragraph("**Changed, and not analysed:** " + markdown.Names(files, mostFiles))
	}
	isSaid := func(l tools.Limit) bool { return l.Kind == unreadChange }
	rest.BriefLimits(slices.DeleteFunc(slices.Clone(response.Limits), isSaid))
	if rest.Len() > 0 || a.reached() != nil {
		doc.Fold(a.counts(), &rest)
	}
	_, err := io.WriteString(w, doc.String())
	return err
}

func rowsOf(page rows) []row {
	if page == nil || len(page.Rows) == 0 {
		return nil
	}
	return page.Rows
}

func labels(all []row) (names []string) {
	for _, r := range all {
		names = append(names, r.Label())
	}
	return names
}

func isOfKind(r row, kinds ...graph.Kind) bool {
	kind, _ := graph.ParseKind(fact.ParseID(r.ID).Kind)
	return slices.Contains(kinds, kind)
}

// addChanges leaves out the columns of a table that came or went whole.
func (a *answer) addChanges(doc *markdown.Document, title string, kinds ...graph.Kind) {
	var parts []string
	for _, how := range []changes.How{changes.Removed, changes.Modified, changes.Added} {
		var names []string
		for _, r := range rowsOf(a.Changed) {
			isOfWholeTable := func(table string) bool { return strings.HasPrefix(r.Label(), table+".") }
			isImplied := how != changes.Modified && slices.ContainsFunc(names, isOfWholeTable)
			if r.Change == how && isOfKind(r, kinds...) && !isImplied {
				names = append(names, r.Label())
			}
		}
		if names != nil {
			parts = append(parts, string(how)+" "+markdown.Names(names, mostNames))
		}
	}
	if parts != nil {
		doc.Paragraph("**" + title + ":** " + strings.Join(parts, "; "))
	}
}

func (a *answer) addScreens(doc *markdown.Document) {
	isGone := func(r row) bool { return r.Change == changes.Removed }
	if screens := slices.DeleteFunc(slices.Clone(rowsOf(a.Screens)), isGone); len(screens) > 0 {
		doc.Paragraph("**Screens to look at:** " + markdown.Names(labels(screens), mostNames))
	}
}

func (a *answer) addTests(doc *markdown.Document) {
	switch absence := a.absence(); {
	case absence != "":
		doc.Paragraph(absence)
	case a.TestCommands != nil:
		doc.Paragraph("**Tests that reach it:**")
		doc.Commands(a.TestCommands)
	case a.Tests != nil:
		doc.Paragraph("**Tests that reach it:** " + markdown.Names(fileNames(a.Tests.Rows), mostNames))
	}
}

func fileNames(all []row) (names []string) {
	for _, r := range all {
		if name := fileName(r.File); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// fileName has the folder too where many files share the name.
func fileName(file string) string {
	if tools.IsKnownByFolder(file) {
		return path.Join(path.Base(path.Dir(file)), path.Base(file))
	}
	return path.Base(file)
}

// nameAmong adds as many folders as tell a file from the others.
func nameAmong(file string, files []string) string {
	name := fileName(file)
	endsAlike := func(other string) bool { return other != file && strings.HasSuffix(other, "/"+name) }
	for len(name) < len(file) && slices.ContainsFunc(files, endsAlike) {
		name = file[strings.LastIndexByte(file[:len(file)-len(name)-1], '/')+1:]
	}
	return name
}

// addCode names declarations under their file. What has no name of its own is told by the file alone.
func (a *answer) addCode(doc *markdown.Document) {
	var files []string
	names := map[string][]string{}
	for _, r := range rowsOf(a.Changed) {
		if !isOfKind(r, graph.KindSymbol, graph.KindStatement, graph.KindFile) {
			continue
		}
		if !slices.Contains(files, r.File) {
			files = append(files, r.File)
		}
		isNamed := !isOfKind(r, graph.KindFile) && !strings.ContainsAny(r.Name, "(# ") && r.Name != "default"
		if isNamed && !slices.Contains(names[r.File], r.Name) {
			names[r.File] = append(names[r.File], r.Name)
		}
	}
	var lines []string
	for _, file := range files[:min(len(files), mostFiles)] {
		const namesInFile = 4
		line := "- " + markdown.Code(nameAmong(file, files))
		if names[file] != nil {
			line += ": " + markdown.Names(names[file], namesInFile)
		}
		lines = append(lines, line)
	}
	if more := len(files) - len(lines); more > 0 {
		lines = append(lines, "- and "+tools.Count(more, "more file"))
	}
	if lines != nil {
		doc.Paragraph(strings.Join(lines, "\n"))
	}
}

func (a *answer) counts() string {
	var reached []string
	for _, s := range a.reached() {
		if s.noun != "" {
			reached = append(reached, tools.Count(s.page.Total, s.noun))
		}
	}
	changed := 0
	if a.Changed != nil {
		changed = a.Changed.Total
	}
	rest := cmp.Or(strings.Join(reached, ", "), "nothing else")
	return fmt.Sprintf("%s since %.10s, reaching %s", tools.Count(changed, "change"), a.Base, rest)
}
