// Package next reads the route handlers and API pages of Next.js.
package next

import (
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/route"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Framework is Next.js.
var Framework = script.Framework{File: file}

// IsApp reports whether a package is a Next.js application.
func IsApp(pkg *modules.Package) bool {
	return slices.Contains(pkg.Tools, "next") || pkg.Has("next") && !pkg.Inherited
}

func file(u *script.Unit) {
	if !IsApp(u.Package) || u.Out.Test {
		return
	}
	inside := strings.TrimPrefix(u.Package.Relative(u.File.Path), "src/")
	inside = strings.TrimSuffix(inside, path.Ext(inside))
	switch {
	case inside == "next.config":
		basePath(u)
	case strings.HasPrefix(inside, "pages/api/") && !strings.HasSuffix(inside, ".d"):
		export(u, "default", "ANY", strings.TrimSuffix(strings.TrimPrefix(inside, "pages"), "/index"))
	case strings.HasPrefix(inside, "app/") && path.Base(inside) == "route" && !strings.Contains(inside, "/_"):
		for _, method := range []string{"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"} {
			export(u, method, method, strings.TrimPrefix(path.Dir(inside), "app"))
		}
	}
}

func basePath(u *script.Unit) {
	for property := range u.File.Root().Find(ir.Property) {
		if property.Text() == "basePath" {
			app := fact.Application{Name: u.Package.App, Dir: u.Package.Dir, ContextPaths: u.Eval(property, nil).Constants()}
			u.Out.Applications = append(u.Out.Applications, app)
		}
	}
}

func export(u *script.Unit, name, method, folder string) {
	module := eval.ModuleOf(u.File)
	declared := u.DefineExport(module, name)
	if !declared.Exists() {
		return
	}
	// A wrapped handler's own declaration reaches both the wrapper and what it wraps.
	handlers := []string{declared.Symbol()}
	if declared.Declaration() == nil || declared.Kind() == ir.Part || declared.Get(ir.Value).Kind() == ir.Ident || declared.Get(ir.Value).Kind() == ir.Member {
		if found := route.Handlers(u, u.Member(module, name), declared.Get(ir.Value)); found != nil {
			handlers = found
		}
	}
	line := 1
	if declared.File == u.File {
		line = declared.Line()
	}
	for _, handler := range handlers {
		u.Out.Endpoints = append(u.Out.Endpoints, fact.Endpoint{Method: method, Path: pattern(folder), Handler: handler, Line: line, Rule: "next-file-route"})
	}
}

func pattern(folder string) string {
	var segments []string
	for segment := range strings.SplitSeq(folder, "/") {
		switch name := strings.Trim(segment, "[]"); {
		case strings.HasPrefix(segment, "(") && strings.HasSuffix(segment, ")"), strings.HasPrefix(segment, "@"):
		case strings.HasPrefix(name, "..."):
			segments = append(segments, "{*"+name[len("..."):]+"}")
		case name != segment:
			segments = append(segments, "{"+name+"}")
		default:
			segments = append(segments, segment)
		}
	}
	return path.Clean("/" + strings.Join(segments, "/"))
}
