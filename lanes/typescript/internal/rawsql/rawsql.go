// Package rawsql finds the SQL that scripts hand to database drivers.
package rawsql

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/libraries"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// Framework applies the library rows with the role "sql".
var Framework = script.Framework{Call: call, Result: result, File: reportUnseen}

// isClient reports whether v is a driver's, and not what one of its queries returned: that is rows, whatever their
// members are called.
func isClient(u *script.Unit, v *eval.Value) bool {
	if v == nil || v.Kind != eval.External || libraries.ForPackage(u, library.SQL, v.Package) == nil {
		return false
	}
	for step := v; step != nil && step.Kind == eval.External; step = step.Base {
		if row := libraries.ForValue(u, library.SQL, step.Base); step.Args != nil && row != nil && row.Text != tagged {
			return false
		}
	}
	return true
}

// tagged is the text of a row for a client that is itself a template tag.
const tagged library.Source = "template"

// result sees through pool.query.bind(pool).
func result(u *script.Unit, call *eval.Value) *eval.Value {
	if call.Base.Text == "bind" && isClient(u, call.Base.Base) {
		return call.Base.Base
	}
	return nil
}

func call(u *script.Unit, site *script.Site) bool {
	if site.Callee.Kind == eval.Function && !site.Specialise && hasDriver(u) {
		site.Specialise = statement.HandsOver(u, site, func(v *eval.Value) bool { return isClient(u, v) })
	}
	row := libraries.ForCall(u, library.SQL, site)
	if row == nil && isD1(u, site) && Emit(u, site) {
		addDialect(u, "sqlite")
	}
	if row == nil || site.Node.Kind() != ir.Call || row.Text == tagged && !site.Node.Has(ir.Tagged) ||
		!row.FromProfile && !isClient(u, site.Callee) || isSpliced(site.Node) || !emit(u, site, row.Text) {
		return false
	}
	addDialect(u, row.Dialect)
	return false
}

func addDialect(u *script.Unit, dialect string) {
	if dialect != "" && len(u.Out.DataSources) == 0 && !u.Out.Test {
		u.Out.DataSources = append(u.Out.DataSources, fact.DataSource{Dialect: dialect, Inactive: true})
	}
}

func hasDriver(u *script.Unit) bool {
	return slices.ContainsFunc(u.Libraries().All(library.SQL), func(row *library.Model) bool {
		return u.Package.Has(row.Libraries()...)
	})
}

// isSpliced reports whether a query is written inside another, as part of which it is read.
func isSpliced(call ir.Node) bool { return call.Enclosing(ir.Template).Parent().Has(ir.Tagged) }

// Emit adds the statement of a call whose first argument, or template, is SQL.
// It reports whether that reads or changes rows.
func Emit(u *script.Unit, site *script.Site) bool { return emit(u, site, "arg0") }

func emit(u *script.Unit, site *script.Site, source library.Source) bool {
	if libraries.Described(u, library.SQL, site, source) {
		return false
	}
	b := statement.New(u, site)
	unknown := false
	for _, spelling := range sqlOf(u, site, source).Alternatives() {
		if fact.HasHole(spelling.Text) {
			u.Need(spelling)
		}
		switch word := firstWord(spelling.Text); {
		case slices.Contains(queryWords, word), isMisspelt(word):
			b.SQL = append(b.SQL, strings.TrimSpace(spelling.Text))
		case strings.HasPrefix(word, "$"):
			unknown = true
		}
	}
	if unknown {
		u.Gap(fact.GapStatement, site.Node, site.Node.Source(), "the SQL is known only at run time")
	}
	if b.SQL == nil {
		return false
	}
	if u.InCopy() && !b.Standalone {
		original := &script.Site{Callee: site.Callee, Args: &eval.Args{Call: site.Node}}
		b.Standalone = !slices.ContainsFunc(sqlOf(u, original, source).Alternatives(), func(v *eval.Value) bool {
			return IsQuery(v.Text)
		})
	}
	if !isBatch(u, site) {
		b.Combined, b.SQL = len(b.SQL) > 2, covering(b.SQL)
	}
	b.Name = strings.ToUpper(firstWord(b.SQL[0]))
	b.Emit()
	describe(u, site, b.ID)
	return true
}

// EmitTexts adds the statement of a call that runs SQL which an adapter has spelled. It reports whether there is one.
func EmitTexts(q ormcall.Query, texts []string) bool {
	if slices.ContainsFunc(texts, func(sql string) bool { return strings.HasPrefix(firstWord(sql), "$") }) {
		q.Gap(eval.Anything, "the SQL is known only at run time")
	}
	texts = slices.DeleteFunc(texts, func(sql string) bool { return !IsQuery(sql) })
	for _, sql := range texts {
		q.AddSQL(strings.TrimSpace(sql))
	}
	if len(texts) > 0 {
		q.Combine(len(texts) > 2)
		q.Emit(strings.ToUpper(firstWord(texts[0])))
	}
	return len(texts) > 0
}

// IsQuery reports whether SQL reads or changes rows.
func IsQuery(sql string) bool { return slices.Contains(queryWords, firstWord(sql)) }

// queryWords start the SQL that touches rows, as opposed to DDL, transaction control or a fragment.
var queryWords = []string{"select", "insert", "update", "delete", "with", "merge", "replace", "truncate", "call",
	"refresh"}

// isMisspelt reports whether a word is one slip away from a verb of SQL, which must not make its statement vanish.
func isMisspelt(word string) bool {
	return slices.ContainsFunc([]string{"select", "insert", "update", "delete"}, func(verb string) bool {
		start, end := 0, 0
		for start < min(len(word), len(verb)) && word[start] == verb[start] {
			start++
		}
		for start+end < min(len(word), len(verb)) && word[len(word)-1-end] == verb[len(verb)-1-end] {
			end++
		}
		return max(len(word), len(verb))-start-end <= 2 && !strings.HasPrefix(word, "$")
	})
}

func firstWord(sql string) string {
	for {
		sql = strings.TrimLeft(sql, " \t\r\n(")
		switch {
		case strings.HasPrefix(sql, "--"):
			_, sql, _ = strings.Cut(sql, "\n")
		case strings.HasPrefix(sql, "/*"):
			_, sql, _ = strings.Cut(sql, "*/")
		default:
			end := strings.IndexAny(sql+" ", " \t\r\n(;*")
			return strings.ToLower(sql[:end])
		}
	}
}
