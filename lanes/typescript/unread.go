package typescript

import (
	"path"
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/libraries"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// unread reports the libraries that the lane recognises but does not read.
var unread = script.Framework{Call: reportUnreadCall, File: reportUnreadImports}

// reportUnreadCall marks the code that calls such a library, so that answers through it state the limit.
func reportUnreadCall(u *script.Unit, site *script.Site) bool {
	if site.Callee.Kind != eval.External || site.Callee.Package == eval.Global || u.Out.Test {
		return false
	}
	row := libraries.ForPackage(u, library.Unread, site.Callee.Package)
	if row == nil || row.Kind == library.Server {
		return false
	}
	gap := row.Gap(modules.PackageName(site.Callee.Package), site.Node.Line())
	gap.From = u.From
	addOnce(u, gap)
	return false
}

func reportUnreadImports(u *script.Unit) {
	if u.Out.Test {
		return
	}
	reportSailsModels(u)
	calls := slices.Clone(u.Out.Gaps)
	for specifier, at := range imports(u.File) {
		target := u.Resolve(u.File.Path, specifier)
		if target.File != "" || target.Package == "" {
			continue
		}
		if row := libraries.ForPackage(u, library.Unread, target.Package); row != nil {
			addOnce(u, row.FileGap(modules.PackageName(target.Package), u.File.Path, at.Line()))
		}
	}
	// A file that gets its client from another imports no library, so its first call stands for the import.
	for _, gap := range calls {
		if gap.Kind == fact.GapTechnology && gap.Data && !isCopy(u, gap.From) {
			gap.From = ""
			addOnce(u, gap)
		}
	}
}

// reportSailsModels marks the files that declare or use the models of Sails, which are globals that nothing imports.
func reportSailsModels(u *script.Unit) {
	if u.Package == nil || !u.Package.Has("sails-hook-orm") {
		return
	}
	models := path.Join(u.Package.Dir, "api/models")
	line := 0
	if path.Dir(u.File.Path) == models || u.Package.Relative(u.File.Path) == "config/models.js" {
		line = 1
	}
	for call := range u.File.Root().Find(ir.Call) {
		model := call.Get(ir.Callee).Get(ir.Base)
		if _, isBound := model.Binding(); line == 0 && model.Kind() == ir.Ident && !isBound &&
			u.Read(path.Join(models, model.Text()+".js")) != nil {
			line = call.Line()
		}
	}
	if line != 0 {
		addOnce(u, library.Row{Kind: library.Database}.Gap("waterline", line))
	}
}

func isCopy(u *script.Unit, id string) bool {
	return slices.ContainsFunc(u.Out.Declarations, func(d fact.Declaration) bool { return d.ID == id && d.Specializes != "" })
}

func addOnce(u *script.Unit, gap fact.Gap) {
	same := func(g fact.Gap) bool { return g.Kind == gap.Kind && g.From == gap.From && g.Name == gap.Name }
	if !slices.ContainsFunc(u.Out.Gaps, same) {
		u.Out.Gaps = append(u.Out.Gaps, gap)
	}
}

// imports yields each module that a file imports or requires, with the place.
func imports(file *ir.File) func(yield func(string, ir.Node) bool) {
	return func(yield func(string, ir.Node) bool) {
		for at := range file.Cells {
			n, named := ir.Node{File: file, At: int32(at)}, ir.Node{}
			switch {
			case n.Kind() == ir.Import:
				named = n
			case n.Kind() == ir.String && n.Parent().Kind() == ir.ImportCall:
				named = n
			case n.Kind() == ir.Call && n.Get(ir.Callee).Text() == "require" && n.Get(ir.Arg).Kind() == ir.String:
				named = n.Get(ir.Arg)
			}
			if named.Exists() && !yield(named.Text(), n) {
				return
			}
		}
	}
}
