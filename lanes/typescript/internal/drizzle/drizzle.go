// Package drizzle reads Drizzle: its tables, its query builders and both kinds of relational query.
//
// Drizzle names a table or a column by the very object that declares it, so nothing has to be looked
// up by name: a query touches the columns that its arguments evaluate to. For the same reason the client
// need not be traced. A call of insert that is given a Drizzle table is a query, whatever it is made on.
//
// Each table is read by itself into an entity of package orm. The tables are the schema, as a Prisma
// schema is, because drizzle-kit derives the migrations from them.
package drizzle

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/chain"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/rawsql"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const pkg = "drizzle-orm"

// Framework is Drizzle.
var Framework = script.Framework{Survey: survey, File: file, Call: call, Result: result}

// IsFrom reports whether a value is Drizzle's.
func IsFrom(v *eval.Value) bool { return v.From(pkg) }

var (
	selects = strings.Fields("select selectDistinct selectDistinctOn")
	changes = strings.Fields("insert update delete")
	runners = strings.Fields("execute run all get values then catch finally prepare toSQL iterator")
)

var builders = chain.Library{
	Starts: starts,
	Ends: func(method string) bool {
		return method == "as" || method != "values" && slices.Contains(runners, method)
	},
	Nests: func(string) bool { return false },
	Splices: func(callee *eval.Value) bool {
		name := chain.Name(callee)
		return IsFrom(callee) && name != "batch" && name != "transaction" && !slices.Contains(runners, name)
	},
	Thenable: true,
}

func starts(callee *eval.Value) bool {
	if !IsFrom(callee) || !slices.Contains(selects, callee.Text) && !slices.Contains(changes, callee.Text) {
		return false
	}
	receiver := callee.Base
	return receiver.Args == nil || receiver.Base.Text != "insert" // as in insert(table).select(…)
}

func result(u *script.Unit, call *eval.Value) *eval.Value {
	if !IsFrom(call) {
		return nil
	}
	switch chain.Name(call.Base) {
	case "alias", "aliasedTable":
		return u.Arg(call.Args, 0)
	case "getTableColumns", "getColumns", "getViewSelectedFields":
		return columnsOf(u, u.Arg(call.Args, 0))
	}
	return nil
}

// columnsOf returns an object with a table's columns, which may then be spread or picked from.
func columnsOf(u *script.Unit, table *eval.Value) *eval.Value {
	made := creation(table)
	if made == nil || isView(made) {
		return table
	}
	props, rest := u.Props(definitions(u, made))
	object := &eval.Value{Kind: eval.Object, Items: rest, Open: table.Open}
	for _, p := range props {
		object.Fields = append(object.Fields, eval.NewProp(p.Name, u.Member(table, p.Name)))
	}
	return object
}

func call(u *script.Unit, site *script.Site) bool {
	name := site.Node.Get(ir.Callee)
	if site.Node.Kind() != ir.Call || name.Kind() != ir.Member || u.Out.Test || !mayBeClient(site.Callee) {
		return false
	}
	var read func(*script.Site, statement.Builder) func()
	switch method := name.Text(); {
	case method == "findMany" || method == "findFirst":
		read = relationalQuery
	case method == "$count":
		read = countQuery
	case slices.Contains(runners[:5], method) && site.Args.Node(0).Exists() && builders.Origin(site.Callee) == nil:
		read = rawQuery
	case IsFrom(site.Callee) || slices.Contains(selects, method) || slices.Contains(changes, method):
		read = builtQuery
	default:
		return false
	}
	if !IsFrom(site.Callee) && !u.IsPublished(inUseKey) {
		return false
	}
	trial := statement.Builder{Unit: u, Call: site.Node, Trial: true}
	if u.InCopy() && read(site, trial) == nil {
		return false
	}
	b := statement.At(u, site, func(original *script.Site) bool { return read(original, trial) != nil })
	if report := read(site, b); report != nil {
		report()
	}
	return false
}

// mayBeClient reports whether a method may be that of a client, which it is not if it has code or another library.
func mayBeClient(callee *eval.Value) bool {
	switch callee.Kind {
	case eval.External:
		return IsFrom(callee) || callee.Package == eval.Global || !strings.HasPrefix(callee.Package, "@prisma")
	case eval.Function:
		return !callee.Node.Get(ir.Body).Exists()
	default:
		return callee.Kind == eval.Unknown || callee.Absent()
	}
}

// Each reader of a call returns the function that adds its statement, or nil if it has none.

func builtQuery(site *script.Site, b statement.Builder) func() {
	u := b.Unit
	chains := builders.At(u, site)
	if !IsFrom(site.Callee) {
		client := eval.Library(pkg, "")
		origin := u.Call(u.Member(client, site.Node.Get(ir.Callee).Text()), site.Args)
		if origin.Args == nil {
			return nil
		}
		chains = []chain.Chain{builders.From(u, origin)}
	}
	for _, c := range chains {
		isRun := c.Steps.Has(chain.Await) || c.Steps.Has(runners[:4]...) || c.Steps.Has("then", "prepare")
		if c.Spliced && !isRun {
			continue
		}
		b.Call = c.Start
		r := newReader(b)
		if subject := subjectOf(u, c); !r.isSource(subject) {
			u.Need(subject)
			if IsFrom(site.Callee) && !subject.Absent() {
				r.Gap(subject, "the query's table is not known here")
			}
			return nil
		}
		return func() { r.report(c) }
	}
	return nil
}

func countQuery(site *script.Site, b statement.Builder) func() {
	r, source := newReader(b), b.Unit.Arg(site.Args, 0)
	if !r.isSource(source) {
		r.Gap(source, "the query's table is not known here")
		return nil
	}
	return func() {
		r.source(source)
		r.expression(b.Unit.Arg(site.Args, 1))
		r.Emit(r.name() + ".$count")
	}
}

func rawQuery(site *script.Site, b statement.Builder) func() {
	r, given := newReader(b), b.Unit.Arg(site.Args, 0)
	isSQL := func(v *eval.Value) bool { return IsFrom(v) && strings.HasPrefix(v.Path, "sql") }
	if !IsFrom(site.Callee) && !slices.ContainsFunc(given.Alternatives(), isSQL) || given.Kind == eval.Object {
		return nil
	}
	texts := r.statementTexts(given, site.Args.Node(0))
	if !slices.ContainsFunc(texts, rawsql.IsQuery) {
		rawsql.EmitTexts(r.Query, texts)
		return nil
	}
	return func() { rawsql.EmitTexts(r.Query, texts) }
}

func (r reader) report(c chain.Chain) {
	r.chain(c)
	if c.Lost != nil {
		r.Gap(eval.Anything, "the query builder is handed to code that could not be followed, which may add to it")
	}
	r.Emit(r.name() + "." + c.First().Name)
	r.describe(c)
}

// subjectOf returns what a chain selects from or changes.
func subjectOf(u *script.Unit, c chain.Chain) *eval.Value {
	if first := c.First(); slices.Contains(changes, first.Name) {
		return u.Arg(first.Args, 0)
	}
	if from := c.Steps.Last("from"); from.Args != nil {
		return u.Arg(from.Args, 0)
	}
	return eval.Undefined
}

const (
	inUseKey     = "drizzle in use"
	casingKey    = "drizzle casing"
	clientKey    = "drizzle client"
	variableKey  = "drizzle table:"
	relationsKey = "drizzle relations of:"
	definedKey   = "drizzle defined relations"
)

func survey(u *script.Unit) {
	if !ormcall.Uses(u, pkg, "drizzle-kit") {
		return
	}
	for variable := range tablesOfFile(u) {
		u.Publish(variableKey+variable.Name(), variable)
		u.Publish(inUseKey, ir.Node{})
	}
	for property := range u.File.Root().Find(ir.Property) {
		if value := property.Get(ir.Value).Text(); property.Text() == "casing" &&
			(value == "snake_case" || value == "camelCase") {
			u.Publish(casingKey, property)
		}
	}
	for call := range u.File.Root().Find(ir.Call) {
		if name := call.Get(ir.Callee); name.Kind() == ir.Ident && name.Definition().Exists() ||
			name.Text() == "drizzle" {
			publishCall(u, call)
		}
	}
}

func publishCall(u *script.Unit, call ir.Node) {
	name := call.Get(ir.Callee)
	if written := name.Definition().Text() + name.Text(); !strings.Contains(strings.ToLower(written), "relations") &&
		!strings.Contains(written, "drizzle") {
		return
	}
	callee := u.Eval(name, nil)
	if !IsFrom(callee) {
		return
	}
	switch chain.Name(callee) {
	case "drizzle":
		u.Publish(clientKey, call)
	case "defineRelations", "defineRelationsPart":
		u.Publish(definedKey, call)
	case "relations":
		if made := creation(u.Eval(call.Get(ir.Arg), nil)); made != nil {
			u.Publish(relationsKey+keyOf(made).outer.Symbol(), call)
		}
	}
}

func file(u *script.Unit) {
	if !ormcall.Uses(u, pkg) {
		return
	}
	isDeclared := false
	for variable, made := range tablesOfFile(u) {
		if e := entityOf(u, made); e == nil {
			ormcall.SchemaGap(u, variable.Name(), variable, "the table's name is known only at run time")
		} else if !isView(made) {
			declare(u, e, made, variable)
			isDeclared = true
		}
	}
	if isDeclared {
		u.Out.Applications = append(u.Out.Applications, fact.Application{Name: u.Package.App, Dir: u.Package.Dir})
	}
}
