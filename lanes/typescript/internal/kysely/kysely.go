// Package kysely reads Kysely: its queries, the types that describe its tables, and its migrations.
//
// A query is read from the steps that package chain finds, and becomes SQL with package sqlbuild.
// An expression is spelled from the value that the evaluator gives it, which is a path through
// Kysely's API with the arguments of each call. A CamelCasePlugin anywhere in a package is taken to
// apply to all its queries, since a client's type does not say which plugins it has.
package kysely

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/chain"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/rawsql"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/rowflow"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/sqlbuild"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

const pkg = "kysely"

// Framework is Kysely.
var Framework = script.Framework{Survey: survey, File: file, Call: call, Missing: untraced}

// Values hands a query's rows on through the steps of its builder.
var Values = rowflow.Passes(func(c *values.Call) rowflow.Shape {
	switch {
	case !IsFrom(c.Callee) || builders.Origin(c.Callee) == nil && !strings.Contains(c.Callee.Path, "QueryBuilder#"):
		return rowflow.Other
	case strings.HasPrefix(c.Name, "executeTakeFirst"):
		return rowflow.FirstRow
	}
	return rowflow.Same
})

// IsFrom reports whether a value is Kysely's, or that of a package which makes its clients.
func IsFrom(v *eval.Value) bool { return v.From(pkg) || v.From("@vercel/postgres-kysely") }

var (
	verbs = map[string]sqlbuild.Verb{
		"selectFrom": "", "selectNoFrom": "", "insertInto": sqlbuild.Insert, "replaceInto": sqlbuild.Insert,
		"updateTable": sqlbuild.Update, "mergeInto": sqlbuild.Update, "deleteFrom": sqlbuild.Delete,
	}
	runners = strings.Fields("execute executeTakeFirst executeTakeFirstOrThrow stream compile explain")
)

var builders = chain.Library{
	Starts: starts,
	Ends: func(method string) bool {
		return slices.Contains(runners, method) || method == "as" || method == "toOperationNode"
	},
	Nests:   func(string) bool { return false },
	Splices: func(callee *eval.Value) bool { return IsFrom(callee) && !strings.HasPrefix(callee.Text, "execute") },
}

func isWith(method string) bool { return method == "with" || method == "withRecursive" }

func starts(callee *eval.Value) bool {
	_, isVerb := verbs[callee.Text]
	if !IsFrom(callee) || !isVerb && !isWith(callee.Text) {
		return false
	}
	receiver := callee.Base
	return receiver.Args == nil || !isWith(receiver.Base.Text)
}

// untracedClient is the path of a client that is known only by the method that is called on it.
const untracedClient = "Untraced#"

// untraced takes a value of unknown type for a client, if it is asked for a method that only Kysely has.
func untraced(u *script.Unit, v *eval.Value, name string) *eval.Value {
	if _, isVerb := verbs[name]; !isVerb || v.Kind != eval.Unknown || !ormcall.Uses(u, pkg) {
		return nil
	}
	return u.Member(eval.Library(pkg, untracedClient), name)
}

func isClient(v *eval.Value) bool {
	if !IsFrom(v) {
		return false
	}
	return slices.ContainsFunc([]string{"Kysely#", "Transaction#", "Kysely()", "execute()<0>"}, func(end string) bool {
		return strings.HasSuffix(v.Path, end)
	})
}

func call(u *script.Unit, site *script.Site) bool {
	callee := site.Callee
	if callee.Kind == eval.Function && !site.Specialise && u.Package != nil && u.Package.Has(pkg) {
		site.Specialise = statement.HandsOver(u, site, isClient)
	}
	if !IsFrom(callee) || site.Node.Kind() != ir.Call {
		return false
	}
	for _, c := range builders.At(u, site) {
		report(u, site, c)
	}
	if raw := rawRun(u, site); raw != nil {
		b := statement.At(u, site, func(original *script.Site) bool {
			raw := rawRun(u, original)
			return raw != nil && slices.ContainsFunc(scratch(u, site.Node).expressions(raw), rawsql.IsQuery)
		})
		r := newReader(b)
		if rawsql.EmitTexts(r.Query, r.expressions(raw)) {
			r.Describe(site.Node, func(s rowflow.Statement) flow.Value {
				return s.Record(s.Line, "rows", s.List(s.Line, r.Row(s)))
			})
		}
	}
	return false
}

// rawRun returns the raw SQL that a call runs, or nil.
func rawRun(u *script.Unit, site *script.Site) *eval.Value {
	switch callee := site.Callee; {
	case !IsFrom(callee):
	case callee.Text == "executeQuery" && u.Arg(site.Args, 0).Is(pkg, "CompiledQuery.raw()"):
		return u.Arg(site.Args, 0)
	case (callee.Text == "execute" || callee.Text == "compile") && isRaw(callee.Base):
		return callee.Base
	}
	return nil
}

func isRaw(v *eval.Value) bool {
	return v.Is(pkg, "RawBuilder#") || strings.HasPrefix(v.Path, "sql(") || strings.HasPrefix(v.Path, "sql.")
}

// isPart reports whether a builder is made from the one that Kysely gives to a callback, for a subquery.
func isPart(c chain.Chain) bool {
	path := c.Origin.Base.Base.Path
	isGiven := strings.Contains(path, "<0>") && !strings.Contains(path, "execute()<0>") ||
		strings.HasSuffix(path, "<0>") && !strings.HasSuffix(path, "execute()<0>")
	return isGiven || strings.HasPrefix(path, "ExpressionBuilder#") || strings.HasPrefix(path, "expressionBuilder()")
}

func report(u *script.Unit, site *script.Site, c chain.Chain) {
	isRun := c.Steps.Has(runners...)
	if !isRun && isPart(c) {
		return
	}
	b := statement.At(u, site, func(original *script.Site) bool {
		return slices.ContainsFunc(builders.At(u, original), func(c chain.Chain) bool {
			r := scratch(u, c.Start)
			return r.query(c).HasSource() && (c.Steps.Has(runners...) || !c.Spliced && !r.IsCorrelated())
		})
	})
	b.Call, b.Guessed = c.Start, strings.HasPrefix(c.Origin.Path, untracedClient)
	r := newReader(b)
	if q := r.query(c); q.HasSource() {
		r.Report(q, c, isRun, func(other *sqlbuild.Reader) *sqlbuild.Query { return reader{Reader: other}.query(c) })
	} else {
		u.Gap(fact.GapStatement, c.Start, c.Start.Source(), "the query's table is not known here")
	}
}

var style = &ormcall.Style{WholeTables: true, Keys: rowKeys}

func newReader(b statement.Builder) reader {
	return reader{Reader: &sqlbuild.Reader{Query: ormcall.New(b, style, "query-builder"),
		Casing: casingFor(b.Unit, b.Call)}}
}

// scratch returns a reader that only spells.
func scratch(u *script.Unit, at ir.Node) reader {
	return newReader(statement.Builder{Unit: u, Call: at, Trial: true})
}

// rowKeys reads Insertable<T>, Updateable<T> and Selectable<T>.
func rowKeys(q ormcall.Query, v *eval.Value) (props []eval.Prop, ok bool) {
	if !v.Is(pkg, "Insertable#", "Updateable#", "Selectable#") || len(v.Items) != 1 {
		return nil, false
	}
	props, rest := q.Unit().Props(v.Items[0])
	return props, rest == nil
}
