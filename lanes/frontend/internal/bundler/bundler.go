// Package bundler knows what build tools add to a program: variables from .env
// files, glob imports, automatic imports, and the development server's proxies.
package bundler

import (
	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// Framework returns the hooks.
func Framework() script.Framework {
	return script.Framework{Global: global, Result: result, Project: addProxies}
}

func global(u *script.Unit, name ir.Node) *eval.Value {
	switch {
	case name.Kind() == ir.Meta:
		return withEnvironment(u, name, "import.meta")
	case name.Text() == "process":
		return withEnvironment(u, name, "process")
	}
	return autoImport(u, name)
}

func withEnvironment(u *script.Unit, at ir.Node, object string) *eval.Value {
	variables := environment(u, at.File.Path)
	return idiom.Custom(idiom.Dynamic{Get: func(e *eval.Evaluator, name string) *eval.Value {
		if name == "env" {
			return variables
		}
		return e.Member(eval.Library(eval.Global, object), name)
	}})
}

func result(u *script.Unit, call *eval.Value) *eval.Value {
	switch {
	case !call.Node.Exists():
	case call.Is("vite", "loadEnv()"):
		return environment(u, call.Node.File.Path)
	case call.Is(eval.Global, "import.meta.glob()", "import.meta.globEager()"):
		return globImport(u, call)
	}
	return nil
}
