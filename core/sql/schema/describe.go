package schema

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/ddl"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// describe completes the report, and marks the databases that lost something to a fault.
func (l *load) describe(layout *Layout) {
	l.report.Counts = map[string]Count{}
	leftOut := map[string]int{}
	var others []dialect.Dialect
	for _, path := range slices.Compact(l.paths) {
		e := l.byPath[path]
		l.diagnose(e, layout)
		switch {
		case e.used:
			l.list(e)
		case e.leftOut == forOtherDialects:
			others = append(others, e.named)
			fallthrough
		case e.leftOut != "":
			leftOut[e.leftOut] += count(isScript(path))
		case e.content == nil || e.script == nil:
		case !ddl.ShapesTables(e.script.Changes):
			leftOut[forNoSchema]++
		default:
			leftOut[forSuperseded]++
		}
	}
	l.noteDatabases(layout)
	// A migration in code is its lane's file.
	l.report.Files = slices.DeleteFunc(l.report.Files, func(f graph.File) bool { return l.byPath[f.Path].Code != nil })
	l.noteLeftOut(leftOut, slices.Compact(slices.Sorted(slices.Values(others))))
}

func isScript(path string) bool {
	path = strings.ToLower(path)
	return strings.HasSuffix(path, ".sql") || strings.HasSuffix(path, ".ddl")
}

func (l *load) list(e *entry) {
	file := graph.File{Path: e.Path, Hash: e.hash}
	if e.script != nil {
		l.report.Counts[e.Path] = Count{e.script.Parsed, len(e.script.Faults)}
		if len(e.script.Faults) > 0 {
			file.Status = fact.Partial
		}
		if line := e.script.Garbled; line > 0 {
			l.report.Diagnostics = append(l.report.Diagnostics, graph.Diagnostic{
				File: e.Path, Line: line, Message: "a COMMENT is not UTF-8, so its text is lost; " +
					"save the file as UTF-8, or declare its character set, as with SET NAMES gbk",
			})
		}
	}
	if e.err != nil {
		file.Status = fact.Failed
	}
	l.report.Files = append(l.report.Files, file)
}

// diagnose gives one diagnostic for a file that was read and not understood.
func (l *load) diagnose(e *entry, layout *Layout) {
	if e.content == nil || e.leftOut != "" && !e.used {
		return
	}
	diagnostic := graph.Diagnostic{File: e.Path}
	switch {
	case e.err != nil:
		diagnostic.Message = "cannot read this schema file: " + e.err.Error()
	case e.script != nil && len(e.script.Faults) > 0 && (e.used || !ddl.ShapesTables(e.script.Changes)):
		diagnostic.Line, diagnostic.Message = e.script.Faults[0].Line, "DDL not understood: "+e.script.Faults[0].Message
		if more := len(e.script.Faults) - 1; more > 0 {
			diagnostic.Message += fmt.Sprintf(" (and %d more)", more)
		}
	case e.Explicit && !e.used && e.changelog == nil && (e.script == nil || len(l.entries) == 1):
		l.report.Diagnostics = append(l.report.Diagnostics, graph.Diagnostic{
			File: e.Path, Message: "this file was named as schema, and defines no table",
		})
		return
	default:
		return
	}
	l.report.Diagnostics = append(l.report.Diagnostics, diagnostic)
	for _, d := range layout.Databases {
		if slices.ContainsFunc(d.Owners, func(owner string) bool { return l.related(owner, e.owner) }) {
			d.Partial = cmp.Or(d.Partial, e.Path+" was not fully understood")
		}
	}
}

func (l *load) noteDatabases(layout *Layout) {
	if len(l.report.Files) == 0 {
		return
	}
	tables := 0
	var dialects []dialect.Dialect
	perFile := map[string]int{}
	for _, d := range layout.Databases {
		tables += len(d.Catalog.Tables)
		for _, t := range d.Catalog.Tables {
			perFile[t.Place.File]++
		}
		if d.Catalog.Dialect != "" && !slices.Contains(dialects, d.Catalog.Dialect) {
			dialects = append(dialects, d.Catalog.Dialect)
		}
	}
	largest := slices.MaxFunc(l.report.Files, func(a, b graph.File) int { return perFile[a.Path] - perFile[b.Path] })
	note := fmt.Sprintf("Schema: %s from %s", plural(tables, "table"), largest.Path)
	if more := len(l.report.Files) - 1; more > 0 {
		note += " and " + plural(more, "more file")
	}
	if len(layout.Databases) > 1 {
		note += fmt.Sprintf(", in %d databases", len(layout.Databases))
	}
	if dialects != nil {
		note += fmt.Sprintf("; dialect %s (%s)", dialect.Join(dialects), l.whyDialect(dialects[0]))
	}
	l.report.Notes = append(l.report.Notes, note+".")
}

func (l *load) whyDialect(d dialect.Dialect) string {
	sources := slices.DeleteFunc(l.sources(""), func(s fact.DataSource) bool {
		return dialect.Named(s.Dialect).Family() != d.Family()
	})
	switch {
	case l.Dialect != "" && l.Dialect.Family() == d.Family():
		return "as asked"
	case l.Dialect != "":
		return "there is no schema for " + string(l.Dialect)
	case len(sources) == 0:
		return "by the files; --dialect overrides"
	case sources[0].Inactive:
		return "by a driver or a profile; --dialect overrides"
	}
	return "by the configuration; --dialect overrides"
}

func (l *load) noteLeftOut(counts map[string]int, others []dialect.Dialect) {
	var parts []string
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		part := fmt.Sprintf("%d %s", counts[reason], reason)
		if reason == forOtherDialects {
			part += " (" + dialect.Join(others) + ")"
		}
		if counts[reason] > 0 {
			parts = append(parts, part)
		}
	}
	if parts != nil {
		l.report.Notes = append(l.report.Notes, "SQL files left out: "+strings.Join(parts, ", ")+".")
	}
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
