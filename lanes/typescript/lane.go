// Package typescript is the lane for TypeScript and JavaScript back ends, and
// for the plain packages and shared libraries that no other lane claims.
package typescript

import (
	"path"
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/extract"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/express"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/jobs"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/nest"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/next"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/prisma"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/rawsql"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/route"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/typeorm"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

const name = "typescript"

// A Lane implements lane.Lane.
type Lane struct{ *script.Linker }

// New returns a lane that has seen no project yet.
func New() *Lane {
	return &Lane{script.NewLinker(script.Config{
		Name: name,
		Frameworks: []script.Framework{
			typeorm.Framework, prisma.Framework, rawsql.Framework, nest.Framework, express.Framework, next.Framework, jobs.Framework,
			{Call: reportUnread, File: includeLibraries}, {File: markTransactional}, {Result: fromContainer},
		},
		Document:    document,
		Supplements: mayServe,
	})}
}

// Describe implements lane.Lane.
func (*Lane) Describe() lane.Description {
	return lane.Description{
		Name:          name,
		Version:       "1.0.0",
		Sources:       append(slices.Clone(script.Sources), "*.prisma"),
		Configuration: modules.Configuration,
		Roots:         []lane.RootRule{{Marker: "package.json"}, {Marker: "project.json"}},
		Skip:          script.Skip,
		Settings: []lane.Setting{{
			Key: route.PrefixSetting, Type: "map", Doc: "For each application, the route prefix that its source leaves to run time.",
		}},
	}
}

func document(file string, text []byte) extract.Document {
	if path.Ext(file) == ".prisma" {
		return prisma.Document(text)
	}
	return extract.Split(file, text)
}

// mayServe chooses the scripts of a front end's package that can hold server code too.
func mayServe(pkg *modules.Package, file string) bool {
	if !modules.IsScript(file) || path.Ext(file) == ".vue" {
		return false
	}
	if pkg.Inherited {
		return next.IsApp(pkg)
	}
	return pkg.Has("next", "express", "@nestjs/core", "@prisma/client", "typeorm") || pkg.Has(rawsql.Drivers...) || pkg.Has(unreadData...)
}
