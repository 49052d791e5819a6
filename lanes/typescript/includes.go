package typescript

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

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
