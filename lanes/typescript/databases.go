package typescript

import (
	"path"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/dbmigrate"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/drizzle"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/knex"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/kysely"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/migration"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/mikro"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/prisma"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/rawsql"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/rowflow"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/sequelize"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/typeorm"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// databases are the frameworks that make statements and tables.
var databases = []script.Framework{
	typeorm.Framework, prisma.Framework, drizzle.Framework, kysely.Framework, knex.Framework, sequelize.Framework,
	mikro.Framework, rawsql.Framework, {Result: remembered, Project: declareDrivers},
	migration.Framework(
		typeorm.Migrations, mikro.Migrations, dbmigrate.Migrations, kysely.Migrations, knex.Migrations, sequelize.Migrations,
	),
}

// databaseValues say how values pass through their calls that run no statement.
var databaseValues = []values.Hooks{
	typeorm.Values, drizzle.Values, kysely.Values, knex.Values, sequelize.Values, mikro.Values, rowflow.Values,
}

// databaseLibraries are the packages that those read in code, and so have no row.
var databaseLibraries = []string{
	"@prisma/client", "typeorm", "drizzle-orm", "kysely", "knex", "objection", "sequelize", "@sequelize/core",
	"@mikro-orm/*", "db-migrate",
}

// remembered gives the value that a library makes once and then keeps.
func remembered(u *script.Unit, call *eval.Value) *eval.Value {
	if call.Is("@epic-web/remember", "remember()") {
		return u.Call(u.Arg(call.Args, 1), eval.With())
	}
	return nil
}

var drivers = []struct{ library, name string }{
	{"pg", "pg"}, {"postgres", "pg"}, {"@neondatabase/serverless", "pg"}, {"@vercel/postgres", "pg"},
	{"mysql2", "mysql"}, {"mysql", "mysql"}, {"mariadb", "mysql"}, {"@planetscale/database", "mysql"},
	{"mssql", "mssql"}, {"tedious", "mssql"}, {"oracledb", "oracle"},
	{"better-sqlite3", "sqlite"}, {"sqlite3", "sqlite"}, {"@libsql/client", "sqlite"},
}

// declareDrivers gives the drivers among each package's dependencies as weak evidence of its dialect.
func declareDrivers(u *script.Unit) {
	for _, manifest := range u.Glob("package.json") {
		pkg := u.PackageOf(manifest)
		if pkg.Dir != path.Dir(manifest) {
			continue
		}
		for _, driver := range drivers {
			if pkg.Has(driver.library) {
				shard := u.Shard("drivers of "+manifest, "", pkg.App)
				source := fact.DataSource{Dialect: ormcall.Dialect(driver.name), Inactive: true}
				shard.DataSources = append(shard.DataSources, source)
			}
		}
	}
}
