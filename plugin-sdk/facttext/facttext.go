// Package facttext writes facts as lines of text, for people and tests to
// compare. The first word of a line is its sort: "symbol", "calls", "endpoint"…
package facttext

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Lines returns every fact in the shards, sorted and without repeats. Only the
// given sorts are kept, if any are given.
func Lines(shards []*fact.Shard, sorts ...string) []string {
	w := &writer{}
	for _, shard := range shards {
		w.shard = shard
		w.file()
		w.code()
		w.web()
		w.applications()
		w.statements()
		w.schema()
	}
	lines := slices.DeleteFunc(w.lines, func(line string) bool { return len(sorts) > 0 && !slices.Contains(sorts, sortOf(line)) })
	slices.Sort(lines)
	return slices.Compact(lines)
}

// LinesLike returns the facts of each sort that the lines in like mention.
func LinesLike(shards []*fact.Shard, like []string) []string {
	sorts := make([]string, len(like))
	for i, line := range like {
		sorts[i] = sortOf(line)
	}
	return Lines(shards, sorts...)
}

func sortOf(line string) string {
	sort, _, _ := strings.Cut(line, " ")
	return sort
}

// Diff lists the facts that are missing from got and those that are surplus.
// It is empty when the two agree.
func Diff(want, got []string) string {
	var diff strings.Builder
	for _, line := range want {
		if !slices.Contains(got, line) {
			fmt.Fprintf(&diff, "missing: %s\n", line)
		}
	}
	for _, line := range got {
		if !slices.Contains(want, line) {
			fmt.Fprintf(&diff, "surplus: %s\n", line)
		}
	}
	return diff.String()
}

type writer struct {
	shard *fact.Shard
	lines []string
}

// add writes one line from the words that are not empty, with white space folded.
func (w *writer) add(words ...string) {
	w.lines = append(w.lines, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
}

func (w *writer) file() {
	s := w.shard
	if s.Key == s.File && s.Status != fact.Unrelated {
		w.add("file", s.File, s.Language, string(s.Status), flag("test", s.Test), field("app", s.App))
	}
	for _, gap := range s.Gaps {
		w.add("gap", string(gap.Kind), short(gap.From), gap.Name, line(gap.Line), field("reason", gap.Reason))
	}
	for _, diagnostic := range s.Diagnostics {
		w.add("diagnostic", s.File, line(diagnostic.Line), diagnostic.Message)
	}
}

func (w *writer) code() {
	for _, d := range w.shard.Declarations {
		if d.Specializes != "" {
			w.add("copy", short(d.ID), "of", short(d.Specializes))
			continue
		}
		if d.Shared {
			w.add("shared", short(d.ID))
			continue
		}
		w.add("symbol", short(d.ID), d.Kind, lines(d.Span), flag("synthetic", d.Synthetic),
			flag("transactional", d.Transactional), flag("async", d.Async))
		if d.Signature != "" {
			w.add("signature", short(d.ID), "=", d.Signature)
		}
	}
	for _, e := range w.shard.Edges {
		w.add(string(e.Type), short(e.From), "->", short(e.To), string(e.Grade), line(e.Line), rule(e.Rule),
			flag("superseded", e.Superseded), flag("async", e.Async))
	}
}

func (w *writer) web() {
	s, app := w.shard, field("app", w.shard.App)
	for _, e := range s.Endpoints {
		w.add("endpoint", e.Method, e.Path+e.Operation, "->", short(e.Handler), grade(e.Grade), list("before", e.Before), app)
		for _, a := range e.Around {
			w.add("around", e.Method, e.Path+e.Operation, "->", short(a.Handler), grade(a.Grade), rule(a.Kind), app)
		}
	}
	for _, a := range s.Arounds {
		w.add("around", list("methods", a.Methods), list("paths", a.Paths), list("except", a.Except), "->",
			short(a.Handler), grade(a.Grade), rule(a.Kind), app)
	}
	for _, e := range s.Entries {
		w.add("entry", e.ID, e.Kind, e.Name, "->", short(e.Handler))
	}
	for _, screen := range s.Screens {
		w.add("screen", screen.Path, field("view", screen.View), list("renders", screen.Renders), grade(screen.Grade), app)
	}
	for _, r := range s.Requests {
		w.add("request", short(r.From), "->", r.Method, r.URL+r.Operation, grade(r.Grade), field("service", r.Service),
			field("selects", r.Selection))
	}
	for _, t := range s.ResultTypes {
		words := []string{"type", t.Name, list("supertypes", t.Supertypes)}
		for _, f := range t.Fields {
			words = append(words, field(f.Name, f.Type))
		}
		w.add(words...)
	}
	for _, m := range s.Messages {
		w.add("message", short(m.From), "->", m.Topic, field("job", m.Job))
	}
	for _, view := range s.Views {
		w.add("view", short(view.Handler), "->", view.Name)
	}
	for _, template := range s.Templates {
		w.add("template", s.File, "->", short(template.Symbol))
	}
}

func (w *writer) applications() {
	for _, a := range w.shard.Applications {
		w.add("application", a.Name, field("dir", a.Dir), list("includes", a.Includes), list("aliases", a.Aliases),
			list("contextPaths", a.ContextPaths), list("ports", a.Ports), list("viewPrefixes", a.ViewPrefixes))
		for _, proxy := range a.Proxies {
			w.add("proxy", a.Name, proxy.Prefix, "->", proxy.Replacement, field("target", proxy.Target))
		}
	}
	for _, d := range w.shard.DataSources {
		w.add("datasource", w.shard.App, field("name", d.Name), d.Dialect, field("database", d.Database), field("schema", d.Schema),
			flag("inactive", d.Inactive), list("schemaPaths", d.SchemaPaths))
	}
}

func (w *writer) statements() {
	if count := w.shard.VariantsLeftOut; count > 0 {
		w.add("variants-left-out", w.shard.File, fmt.Sprint(count))
	}
	for _, s := range w.shard.Statements {
		id, dialect := strings.TrimPrefix(s.ID, fact.StatementPrefix), field("dialect", s.Dialect)
		w.add("statement", id, lines(s.Span), field("specializes", s.Specializes), dialect, field("dataSource", s.DataSource),
			flag("shared", s.Shared), field("scoped", strings.Join(s.Scoped, ",")), flag("mangled", s.Mangled))
		for _, sql := range s.SQL {
			w.add("sql", id, dialect, "=", sql)
		}
		for _, sql := range s.Certain {
			w.add("certain", id, dialect, "=", sql)
		}
		for _, a := range s.Accesses {
			w.add("access", id, string(a.Mode), columnName(a.Table, a.Column), grade(a.Grade), flag("implicit", a.Implicit),
				flag("unchanged", a.Unchanged), flag("doubtful", a.Doubtful))
		}
		for _, f := range s.Faults {
			w.add("fault", id, line(f.Line), f.Cause, flag("tolerated", f.Tolerated), field("doubt", f.Doubt))
		}
		for _, r := range s.Results {
			w.add("result", id, r.Column, "->", r.Into, flag("lost", r.Lost))
		}
		for _, j := range s.Joins {
			w.add("join", id, columnName(j.Left.Table, j.Left.Column), "=", columnName(j.Right.Table, j.Right.Column))
		}
	}
}

func (w *writer) schema() {
	if m := w.shard.Migration; m != nil {
		for i, step := range m.Steps {
			w.add("migration", w.shard.File, fmt.Sprintf("%02d", i+1), line(step.Line), flag("conditional", step.Conditional),
				field("unread", step.Unread), step.SQL)
		}
	}
	for _, t := range w.shard.Tables {
		w.add("table", t.Name, field("entity", short(t.Entity)), flag("authoritative", t.Authoritative),
			flag("managed", t.Managed), flag("guessed", t.Guessed), field("dataSource", t.DataSource))
		for _, c := range t.Columns {
			references := ""
			if c.References != nil {
				references = columnName(c.References.Table, c.References.Column)
			}
			w.add("column", columnName(t.Name, c.Name), c.Type, flag("primary", c.Primary), flag("not-null", c.NotNull),
				flag("has-default", c.HasDefault), field("references", references), field("on-delete", string(c.OnDelete)),
				field("on-update", string(c.OnUpdate)), field("computed-from", strings.Join(c.ComputedFrom, ",")),
				field("field", short(c.Field)))
		}
	}
}
