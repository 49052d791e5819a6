package frontend

import (
	"context"
	"embed"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/actions"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/angular"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/angularjs"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/bundler"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/document"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/httpclient"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/pages"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/react"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/redux"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/remix"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/routes"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/view"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/vue"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/graphql"
	"github.com/cascade-graph/cascade/lanes/script/hono"
	"github.com/cascade-graph/cascade/lanes/script/libraries"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/lanes/script/trpc"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

const name = "frontend"

//go:embed rows/*.json
var rows embed.FS

var builtIn = libraries.BuiltIn(rows)

var (
	frameworks = []string{"vue", "nuxt", "react", "next", "preact", "umi", "@umijs/max", "@angular/core", "angular"}
	servers    = []string{"@nestjs/core", "express", "fastify", "koa", "hono", "@hapi/hapi"}
)

// A Lane analyses front ends.
type Lane struct {
	linker *script.Linker
	table  *library.Table
	// hasScripts is set while the lane owns a script, without which no library has a screen to serve.
	hasScripts bool
}

// New returns a lane that has seen no project yet.
func New() *Lane {
	l := &Lane{}
	l.linker = script.NewLinker(script.Config{
		Name: name, Document: document.Split, Supplements: l.isSharedLibrary,
		Libraries: func() *library.Table { return l.table },
		Frameworks: []script.Framework{
			{Call: libraries.NoteUse},
			routes.Framework(), httpclient.Framework(), vue.Framework(), react.Framework(), redux.Framework(),
			angular.Framework(), angularjs.Framework(), pages.Framework(), bundler.Framework(),
			actions.Framework(), remix.Framework(), trpc.Framework, graphql.Framework, hono.Framework,
			libraries.Framework, {Survey: httpclient.SurveyInterceptors},
			values.Framework(
				actions.Values, remix.Values,
				angular.Values, redux.Values, httpclient.Values, vue.Values, react.Values, pages.Values, view.Values),
		},
	})
	return l
}

// Describe implements lane.Lane.
func (*Lane) Describe() lane.Description {
	sources := slices.Clone(script.Sources)
	for _, extension := range document.Extensions {
		sources = append(sources, "*"+extension)
	}
	var dependencies []string
	for _, framework := range frameworks {
		dependencies = append(dependencies, `"`+framework+`":`)
	}
	return lane.Description{
		Name: name, Version: "1", Priority: 20, Sources: sources, Skip: script.Skip,
		Configuration: slices.Concat(modules.Configuration, graphql.Files, []string{bundler.ProxyFiles, "*.prisma"}),
		Roots: []lane.RootRule{
			{Marker: "package.json", Containing: dependencies},
			{Marker: "project.json", Containing: []string{"angular", "@nx/react", "@nx/vue", "@nx/next", "@nx/vite"}},
			// A workspace may list every dependency at its top, which leaves a project only its tool's configuration.
			{Marker: "next.config.*"}, {Marker: "nuxt.config.*"}, {Marker: "vue.config.*"},
			{Marker: "vite.config.*", Containing: []string{"plugin-react", "plugin-vue"}},
			// Scripts inside a JVM project are those that its pages load.
			{Marker: "pom.xml"}, {Marker: "build.gradle"}, {Marker: "build.gradle.kts"},
		},
	}
}

// Analyze implements lane.Lane.
func (l *Lane) Analyze(ctx context.Context, run *lane.Run) error {
	if l.table == nil {
		l.table = library.NewTable(run.Libraries, builtIn())
	}
	l.hasScripts = slices.ContainsFunc(run.Files, func(f lane.File) bool { return f.Owned && modules.IsScript(f.Path) })
	return l.linker.Analyze(ctx, run)
}

// isSharedLibrary reports whether another lane's file may run in a browser too.
// Where a workspace lists the dependencies of all its projects, those under
// "apps" are servers, or this lane would own them.
func (l *Lane) isSharedLibrary(pkg *modules.Package, _ string) bool {
	if pkg.Inherited {
		return l.hasScripts && pkg.Has(frameworks...) && !strings.Contains("/"+pkg.Dir, "/apps/")
	}
	return l.hasScripts && !pkg.Has(servers...)
}
