// Package libraries applies library rows to scripts: it finds the row for a call, and reads the call's values from the
// places that the row names. It also acts on the roles that mean the same in both lanes.
//
// For an outside function, a row's library is the package, or "global" for a name that nothing declares, and its path
// is the eval.Value's Path. For one of the project's, they are the two halves of its id: the file and the dotted name.
package libraries

import (
	"cmp"
	"embed"
	"io/fs"
	"slices"
	"sync"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

//go:embed rows/*.json
var shared embed.FS

// BuiltIn returns a function that gives the rows in a lane's folder "rows", and those that both lanes have.
func BuiltIn(own fs.FS) func() []library.Row {
	return sync.OnceValue(func() []library.Row {
		return slices.Concat(library.Load(own, "rows"), library.Load(shared, "rows"))
	})
}

// ForValue returns the row of a role for an outside function, or nil.
func ForValue(u *script.Unit, role library.Role, fn *eval.Value) *library.Model {
	if fn == nil || fn.Kind != eval.External {
		return nil
	}
	return u.RowsOf(fn.Package).FindFunc(role, fn.Path, func(*library.Model) bool { return true })
}

// ForPackage returns the first row of a role for a package, whatever its path, or nil.
func ForPackage(u *script.Unit, role library.Role, pkg string) *library.Model {
	if rows := u.RowsOf(pkg).All(role); rows != nil {
		return rows[0]
	}
	return nil
}

// ForCall returns the row of a role for what a site calls, or nil.
func ForCall(u *script.Unit, role library.Role, site *script.Site) *library.Model {
	if site.Node.Kind() == ir.Element && site.Args.Call == site.Node {
		return nil
	}
	if row := ForValue(u, role, site.Callee); row != nil || !hasProfileRows(u, role) {
		return row
	}
	return forDeclaration(u, role, declarationOf(u, site))
}

func hasProfileRows(u *script.Unit, role library.Role) bool {
	if !u.Libraries().HasProfileRows() {
		return false
	}
	rows := u.Libraries().All(role)
	return len(rows) > 0 && rows[0].FromProfile
}

// declarationOf returns the project's declaration that a site calls, even if its value is a library's or unknown.
func declarationOf(u *script.Unit, site *script.Site) ir.Node {
	if kind := site.Callee.Kind; (kind == eval.Function || kind == eval.Class) && site.Callee.Node.Declaration() != nil {
		return site.Callee.Node
	}
	return u.Named(site.Args.Call.Get(ir.Callee))
}

func forDeclaration(u *script.Unit, role library.Role, n ir.Node) *library.Model {
	if n.Declaration() == nil {
		return nil
	}
	return u.Libraries().FindFunc(role, n.Declaration().Path, func(row *library.Model) bool {
		return row.FromProfile && row.Covers(n.File.Path)
	})
}

// Described reports whether a site only passes on what the function around it is given, and a row of the profile
// stands for that function. Its callers then state the fact, and the site must not do so again.
func Described(u *script.Unit, role library.Role, site *script.Site, source library.Source) bool {
	if !hasProfileRows(u, role) || forDeclaration(u, role, site.Args.Call.Enclosing(ir.Function).Owner()) == nil {
		return false
	}
	return At(u, &script.Site{Callee: site.Callee, Args: &eval.Args{Call: site.Args.Call}}, source, nil).Open != 0
}

// Address starts the row for what a site calls. It reports false when no row could select that.
func Address(u *script.Unit, site *script.Site) (library.Row, bool) {
	if site.Callee.Kind == eval.External && (site.Callee.Base == nil || site.Callee.Base.Kind == eval.External) {
		return library.Row{Library: cmp.Or(site.Callee.Package, script.GlobalLibrary), Path: site.Callee.Path}, true
	}
	if n := declarationOf(u, site); n.Exists() {
		return library.Row{Library: n.File.Path, Path: n.Declaration().Path}, true
	}
	return library.Row{}, false
}
