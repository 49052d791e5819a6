// Package knex reads Knex, with its migrations, and Objection, whose query builder extends Knex's.
//
// A query is read from the steps that package chain finds, and becomes SQL with package sqlbuild.
// An Objection query is a Knex query on its model's table. What it loads through relations goes in
// further queries at run time, so those are accesses of the same statement here.
package knex

import (
	"regexp"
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

const (
	pkg       = "knex"
	objection = "objection"
)

// Framework is Knex and Objection.
var Framework = script.Framework{Survey: survey, File: file, Call: call, LibraryMember: rowMember}

// Values hands a query's rows on through the steps of its builder.
var Values = rowflow.Passes(func(c *values.Call) rowflow.Shape {
	switch {
	case !IsFrom(c.Callee) || builders.Origin(c.Callee) == nil && !strings.Contains(c.Callee.Path, "QueryBuilder#"):
	case slices.Contains([]string{"first", "findById", "findOne"}, c.Name) || strings.Contains(c.Name, "AndFetch"):
		return rowflow.FirstRow
	case isKnown(c.Name) && c.Name != "pluck" && c.Name != "page" && c.Name != "range":
		return rowflow.Same
	}
	return rowflow.Other
})

// IsFrom reports whether a value is Knex's or Objection's, or that of a package which passes their types on.
func IsFrom(v *eval.Value) bool {
	return v.From(pkg) || v.From(objection) || v.From("nestjs-knex") || v.From("nest-knexjs")
}

// clientPath matches the paths of a Knex instance and of a transaction.
var clientPath = regexp.MustCompile(`^((k|K)nex)?(\(\)|#)$|^(Knex\.)?Transaction(OrKnex)?#$|` +
	`(^|\.)(transaction\(\)(<0>)?|startTransaction\(\)|transactionProvider\(\)\(\)|\$?knex\(\)|withUserParams\(\))$`)

func isClient(v *eval.Value) bool {
	return v != nil && IsFrom(v) && clientPath.MatchString(v.Path) || v != nil && isBorrowed(v)
}

// isBorrowed recognises the Knex instance of another library that is built on it.
func isBorrowed(v *eval.Value) bool {
	return v.From("bookshelf") && v.Text == "knex" || v.From("@mikro-orm") && strings.HasSuffix(v.Path, ".getKnex()")
}

var (
	// openers are the methods of a client that start a query.
	openers = strings.Fields(`select from table into insert update del delete distinct column columns first pluck count
		countDistinct min max sum avg where whereIn whereRaw with withRecursive withSchema queryBuilder union unionAll
		truncate batchInsert`)
	runners = strings.Fields(`
		await then catch finally stream pipe asCallback execute resultSize toSQL toString toQuery`)
)

var builders = chain.Library{
	Starts: starts,
	Ends:   func(method string) bool { return slices.Contains(runners, method) || method == "columnInfo" },
	Nests:  func(string) bool { return false },
	Splices: func(callee *eval.Value) bool {
		return IsFrom(callee) && callee.Text != "transaction" && !slices.Contains(runners, callee.Text)
	},
	Thenable: true,
}

func starts(callee *eval.Value) bool {
	return isClient(callee) || slices.Contains(openers, callee.Text) && isClient(callee.Base) ||
		callee.From(objection) && slices.Contains(modelOpeners, callee.Text)
}

func call(u *script.Unit, site *script.Site) bool {
	callee := site.Callee
	switch {
	case site.Node.Kind() != ir.Call && site.Node.Kind() != ir.New || u.Out.Test:
	case callee.Kind == eval.Function || callee.Kind == eval.Class:
		site.Specialise = site.Specialise || callee.Kind == eval.Function && u.Package != nil && u.Package.Has(pkg) &&
			statement.HandsOver(u, site, isClient)
	case callee.Kind == eval.Unknown:
		untraced(u, site)
	case callee.Text == "raw" && isClient(callee.Base):
		rawStatement(u, site)
	case starts(callee) || IsFrom(callee) && isKnown(callee.Text):
		for _, c := range builders.At(u, site) {
			report(u, site, c)
		}
	}
	return false
}

// untraced reports a call that is spelled as a query, on something that is not known to be a client.
func untraced(u *script.Unit, site *script.Site) {
	if slices.Contains(modelOpeners, site.Node.Get(ir.Callee).Text()) && site.Node.Parent().Role() == ir.Callee &&
		isKnown(site.Node.Parent().Text()) && ormcall.Uses(u, objection) {
		u.Need(site.Callee)
		u.Gap(fact.GapStatement, site.Node, site.Node.Source(), "the Objection model is not known here")
		return
	}
	next, table := site.Node.Parent(), site.Args.Node(0)
	isSpelledSo := next.Role() == ir.Callee && table.Exists() && !site.Args.Node(1).Exists() &&
		(slices.Contains(openers, next.Text()) || strings.HasSuffix(next.Text(), "Join")) &&
		u.Arg(site.Args, 0).Kind == eval.String
	if isSpelledSo && ormcall.Uses(u, pkg) {
		u.Need(site.Callee)
		u.Gap(fact.GapStatement, site.Node, site.Node.Source(),
			"this looks like a Knex query, but its client could not be traced")
	}
}

// rawStatement reads knex.raw(…), unless that is a part of another query.
func rawStatement(u *script.Unit, site *script.Site) {
	texts := func(r *reader, site *script.Site) []string { return r.raw(site.Args) }
	made := &eval.Value{Kind: eval.External, Package: pkg, Node: site.Node, Args: site.Args}
	c := builders.From(u, made)
	isRun := c.Steps.Has(runners[:4]...)
	if c.Spliced && !isRun || !isRun && !slices.ContainsFunc(texts(scratch(u, site.Node), site), rawsql.IsQuery) {
		return
	}
	r := newReader(statement.At(u, site, func(original *script.Site) bool {
		return isClient(original.Callee.Base) &&
			slices.ContainsFunc(texts(scratch(u, site.Node), original), rawsql.IsQuery)
	}))
	if rawsql.EmitTexts(r.Query, texts(r, site)) {
		r.Describe(site.Node, func(s rowflow.Statement) flow.Value { // it hands on whatever its driver gives
			return s.Either(s.Line, s.Record(s.Line, "rows", s.Rows()), s.List(s.Line, s.Rows()), s.Rows())
		})
	}
}

func isRun(c chain.Chain) bool { return c.Steps.Has(runners...) }

func report(u *script.Unit, site *script.Site, c chain.Chain) {
	if c.Steps.Has("columnInfo") || c.First().Name == "relatedQuery" && !c.Steps.Has("for") {
		return
	}
	b := statement.At(u, site, func(original *script.Site) bool {
		return slices.ContainsFunc(builders.At(u, original), func(c chain.Chain) bool {
			r := scratch(u, c.Start)
			q := r.query(c)
			return q.From != nil && q.HasSource() && (isRun(c) || !c.Spliced && !r.IsCorrelated())
		})
	})
	b.Call = c.Start
	r := newReader(b)
	switch q := r.query(c); {
	case q.From != nil && q.HasSource():
		r.Report(q, c, isRun(c), func(other *sqlbuild.Reader) *sqlbuild.Query { return (&reader{other}).query(c) })
	case q.From != nil && (isRun(c) || !c.Spliced):
		u.Gap(fact.GapStatement, c.Start, c.Start.Source(), "the query's table is not known here")
	}
}

var style = &ormcall.Style{WholeTables: true}

func newReader(b statement.Builder) *reader {
	return &reader{Reader: &sqlbuild.Reader{Query: ormcall.New(b, style, "query-builder"),
		Casing: casingFor(b.Unit, b.Call)}}
}

// scratch returns a reader that only spells.
func scratch(u *script.Unit, at ir.Node) *reader {
	return newReader(statement.Builder{Unit: u, Call: at, Trial: true})
}

const mappersKey = "knex case mappers"

func survey(u *script.Unit) {
	if !ormcall.Uses(u, pkg, objection) {
		return
	}
	if ormcall.Uses(u, objection) {
		publishMethods(u)
	}
	for call := range u.File.Root().Find(ir.Call) {
		if name := call.Get(ir.Callee); name.Kind() == ir.Member && name.Text() != "knexSnakeCaseMappers" {
			continue
		}
		callee := u.Briefly(call.Get(ir.Callee), nil)
		if callee.Is(objection, "knexSnakeCaseMappers") || callee.From("knex-stringcase") {
			u.Publish(mappersKey, call)
		}
	}
	for property := range u.File.Root().Find(ir.Property) {
		if property.Text() == "wrapIdentifier" && convertsToSnakeCase(u, property) {
			u.Publish(mappersKey, property)
		}
	}
}

// convertsToSnakeCase reports whether a hook calls a library's function for that.
func convertsToSnakeCase(u *script.Unit, hook ir.Node) bool {
	for call := range u.Eval(hook, nil).Node.Find(ir.Call) {
		callee := u.Eval(call.Get(ir.Callee), nil)
		name := strings.ToLower(callee.Package + callee.Path)
		if callee.Kind == eval.External && (strings.Contains(name, "snake") || strings.Contains(name, "decamelize")) {
			return true
		}
	}
	return false
}

type casingKey struct{ Dir string }

func casingFor(u *script.Unit, at ir.Node) sqlbuild.Casing {
	dir := u.PackageOf(at.File.Path).Dir
	return script.Stable(u, casingKey{dir}, func(u *script.Unit) sqlbuild.Casing {
		for _, mappers := range ormcall.Nearest(u, mappersKey, dir+"/package.json") {
			return sqlbuild.SnakeCasing(u, u.Eval(mappers.Get(ir.Arg), nil))
		}
		return sqlbuild.Casing{}
	})
}

func file(u *script.Unit) {
	if !ormcall.Uses(u, pkg, objection) {
		return
	}
	for object := range u.File.Root().Find(ir.Object) {
		var client ir.Node
		hasConnection := false
		for property := range object.Children() {
			if property.Text() == "client" {
				client = property
			}
			hasConnection = hasConnection || property.Text() == "connection"
		}
		if hasConnection && client.Exists() {
			for _, driver := range u.Eval(client, nil).Constants() {
				ormcall.AddSource(u, driver)
			}
		}
	}
	for class := range u.File.Root().Find(ir.Class) {
		declareModel(u, class)
	}
}
