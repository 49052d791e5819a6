package script

import (
	"cmp"
	"maps"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// GlobalLibrary is what a row has for the library of a name that nothing declares.
const GlobalLibrary = "global"

// Libraries returns the profile's library rows and the lane's own. They stay the same for as long as the lane lives.
func (u *Unit) Libraries() *library.Table { return u.linker.config.Libraries() }

// RowsOf returns those of the Libraries that are for a package. A row for a package stands for its subpaths too.
func (u *Unit) RowsOf(pkg string) *library.Table {
	l := u.linker
	known := *l.rowsByPackage.Load()
	if rows := known[pkg]; rows != nil {
		return rows
	}
	// Nearly every call asks, and few packages are new. So the map is replaced, and its readers need no lock. If another
	// goroutine's entry is lost meanwhile, it is only made again.
	rows := u.Libraries().Narrow(func(row *library.Model) bool { return Covers(row, pkg) })
	known = maps.Clone(known)
	known[pkg] = rows
	l.rowsByPackage.Store(&known)
	return rows
}

// Covers reports whether a row is for a package.
func Covers(row *library.Model, pkg string) bool {
	return row.Covers(cmp.Or(pkg, GlobalLibrary)) || pkg != eval.Global && row.Covers(modules.PackageName(pkg))
}
