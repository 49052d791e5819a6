// Package boot says which modules are applications and how they are configured,
// and declares the container's own types.
package boot

import (
	_ "embed"
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/project/layout"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

//go:embed spring.stub
var stubs string

// Framework emits one shard for each application.
func Framework() link.Framework { return link.Framework{Stubs: stubs, Project: describe} }

var starters = []string{
	"org.springframework.boot.autoconfigure.SpringBootApplication",
	"org.springframework.cloud.client.SpringCloudApplication",
	"io.quarkus.runtime.annotations.QuarkusMain",
}

func describe(w *model.World) []*fact.Shard {
	var shards []*fact.Shard
	for _, m := range Applications(w) {
		env := w.Config.Alone(m)
		app := env.Application()
		proxies, gaps := forwarding(w, m)
		app.Proxies = append(proxies, app.Proxies...)
		shards = append(shards, &fact.Shard{
			Key: "application:" + m.Name, App: m.Name, Gaps: gaps,
			Applications: []fact.Application{app}, DataSources: w.Config.DataSources(m),
		})
	}
	for _, problem := range slices.Concat(w.Layout.Problems, w.Config.Problems) {
		shards = append(shards, &fact.Shard{
			Key: "configuration:" + problem.File, File: problem.File, App: w.Layout.ModuleOf(problem.File).Name,
			Diagnostics: []fact.Diagnostic{{Message: problem.Message}},
		})
	}
	for _, file := range w.Config.Unread {
		shards = append(shards, &fact.Shard{Key: "description:" + file, Gaps: []fact.Gap{{
			Kind: fact.GapRoute, Name: file, Reason: "the profile names it, and it is missing or no OpenAPI description",
			Remedy: `correct "lanes.java.openapi" in the profile`,
		}}})
	}
	return shards
}

type applicationsKey struct{}

// Applications returns the modules that start one, and those with code that nothing
// includes: whatever runs them is outside the project.
func Applications(w *model.World) []*layout.Module {
	return model.Memo(w, applicationsKey{}, func() []*layout.Module { return findApplications(w) })
}

// embedsServer recognises the import by which a main class starts a server of its own.
func embedsServer(i model.Import) bool {
	return slices.Contains([]string{
		"org.eclipse.jetty.server.Server", "org.apache.catalina.startup.Tomcat", "io.undertow.Undertow",
		"org.glassfish.grizzly.http.server.HttpServer", "io.dropwizard.Application", "io.dropwizard.core.Application",
	}, i.Name)
}

func findApplications(w *model.World) []*layout.Module {
	started := map[*layout.Module]bool{}
	// Libraries switch auto-configuration on too, so that counts only beside a main method.
	configured := slices.DeleteFunc(w.Annotated("org.springframework.boot.autoconfigure.EnableAutoConfiguration"),
		func(class *model.Class) bool { return len(class.MethodsNamed("main")) == 0 })
	for _, class := range append(configured, meta.Annotated(w, starters...)...) {
		if file := class.File(); !file.Test {
			started[file.Module] = true
		}
	}
	for _, class := range w.Declaring("main") {
		if file := class.File(); !file.Test && slices.ContainsFunc(file.Imports(), embedsServer) {
			started[file.Module] = true
		}
	}
	known := len(started) > 0 || slices.ContainsFunc(w.Layout.Modules, func(m *layout.Module) bool { return m.Archive })
	return slices.DeleteFunc(slices.Clone(w.Layout.Modules), func(m *layout.Module) bool {
		if started[m] || m.Archive {
			return false
		}
		return !m.HasCode || len(m.IncludedBy) > 0 || (known && !w.Config.Declares(m))
	})
}
