package typescript

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Libraries that the lane recognises but does not read.
var (
	unreadData = []string{
		"mongoose", "mongodb", "drizzle-orm", "sequelize", "sequelize-typescript", "knex", "kysely", "objection", "bookshelf",
		"@mikro-orm/core", "@mikro-orm/postgresql", "@mikro-orm/mysql", "@typegoose/typegoose", "dynamoose", "@aws-sdk/lib-dynamodb",
		"@nestjsx/crud-typeorm", "@dataui/crud-typeorm",
	}
	unreadServers = []string{
		"fastify", "koa", "koa-router", "@koa/router", "hono", "@hapi/hapi", "restify", "elysia", "@trpc/server", "routing-controllers", "tsoa",
		"@nestjsx/crud", "@dataui/crud",
	}
)

// reportUnread marks the code that calls such a library, so that answers through it state the limit.
func reportUnread(u *script.Unit, site *script.Site) bool {
	if site.Callee.Kind != eval.External || u.Out.Test {
		return false
	}
	gap := fact.Gap{Kind: fact.GapTechnology, From: u.From, Name: modules.PackageName(site.Callee.Package), Line: site.Node.Line()}
	switch {
	case slices.Contains(unreadData, gap.Name):
		gap.Reason = "queries made with " + gap.Name + " are not read"
	case slices.Contains(unreadServers, gap.Name) && !strings.ContainsAny(site.Callee.Path, "(#"):
		gap.From, gap.Reason = "", "routes declared with "+gap.Name+" are not read"
	default:
		return false
	}
	if !slices.ContainsFunc(u.Out.Gaps, func(g fact.Gap) bool { return g.From == gap.From && g.Name == gap.Name }) {
		u.Out.Gaps = append(u.Out.Gaps, gap)
	}
	return false
}

// includeLibraries tells the core which other packages of the project run as part of this one.
func includeLibraries(u *script.Unit) {
	if u.Out.Test || !u.Owned {
		return
	}
	var includes []string
	add := func(specifier string) {
		if target := u.Resolve(u.File.Path, specifier).File; target != "" {
			if app := u.PackageOf(target).App; app != u.Package.App && !slices.Contains(includes, app) {
				includes = append(includes, app)
			}
		}
	}
	for statement := range u.File.Root().Children() {
		if required := statement.Get(ir.Value); statement.Kind() == ir.Import {
			add(statement.Text())
		} else if required.Get(ir.Callee).Text() == "require" {
			add(required.Get(ir.Arg).Text())
		}
	}
	if includes != nil {
		u.Out.Applications = append(u.Out.Applications, fact.Application{Name: u.Package.App, Dir: u.Package.Dir, Includes: includes})
	}
}
