package script

import (
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/extract"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// Sources are the patterns of the files that both lanes read.
var Sources = []string{"*.ts", "*.tsx", "*.mts", "*.cts", "*.js", "*.jsx", "*.mjs", "*.cjs", "*.vue"}

// Skip lists the folders of dependencies and build output.
var Skip = []lane.SkipRule{
	{Dir: "node_modules", Reason: "installed packages"},
	{Dir: "bower_components", Reason: "installed packages"},
	{Dir: ".yarn", Reason: "installed packages", Installed: []string{"{releases,plugins,sdks,cache}/**"}},
	output("dist"), output("coverage"), output(".next"), output(".nuxt"), output(".output"),
	output(".angular"), output(".svelte-kit"), output(".turbo"), output(".nx"),
}

func output(dir string) lane.SkipRule {
	return lane.SkipRule{Dir: dir, Beside: []string{"package.json", "project.json"}, Reason: "build output"}
}

// A Config describes a lane.
type Config struct {
	// Name keeps the lane's supplementary shards apart from another's.
	Name       string
	Frameworks []Framework
	// Libraries gives the rows for Unit.Libraries.
	Libraries func() *library.Table
	// Document finds the code in a file, from its arguments alone. Nil means extract.Split.
	Document func(path string, text []byte) extract.Document
	// Supplements chooses the selected files, among those that the lane does not
	// own, that its frameworks visit anyway. What they add goes in a supplementary
	// shard. Any other file is extracted only if a look-up reaches it.
	Supplements func(pkg *modules.Package, path string) bool
	// SideOf, if it is set, narrows those down to the half of their package that concerns the lane. It is given a
	// file's text and the libraries that it imports.
	SideOf func(u *Unit, path string, text []byte, libraries []string) Side
}

// A Framework is a set of hooks, any of which may be nil. Where a hook returns
// a value, the first framework that gives one wins.
type Framework struct {
	// Survey visits a file before linking. Lookup finds nothing yet, and facts are discarded.
	Survey func(u *Unit)
	// File visits a file after its calls. It also runs for files without code.
	File func(u *Unit)
	// Project runs once, with no file.
	Project func(u *Unit)
	// Call sees each call, new and JSX element, once for each thing that the
	// callee may be. Claiming it keeps the usual edges and gap from being made,
	// those to the functions among its arguments included.
	Call func(u *Unit, site *Site) (claimed bool)
	// Reference sees each name and member that is read other than to be called.
	Reference func(u *Unit, n ir.Node, env *eval.Env)
	// Assign sees each assignment to a member.
	Assign func(u *Unit, n ir.Node, env *eval.Env)
	// Handed sees each value that is handed over, and each inside one. Claiming
	// it keeps the passes edges to the functions in it from being made.
	Handed func(u *Unit, v *eval.Value, at ir.Node) (claimed bool)

	// These give values to the evaluator; see eval.Host.
	Result   func(u *Unit, call *eval.Value) *eval.Value
	Global   func(u *Unit, name ir.Node) *eval.Value
	This     func(u *Unit, fn ir.Node) *eval.Value
	Missing  func(u *Unit, v *eval.Value, name string) *eval.Value
	Injected func(u *Unit, n ir.Node) *eval.Value
	Given    func(u *Unit, param ir.Node) *eval.Value

	LibraryMember func(u *Unit, v *eval.Value, name string) *eval.Value
}

// A Site is a call under a context.
type Site struct {
	// Node is a Call, New or Element.
	Node ir.Node
	// Callee is never a Union. Alternative is set when it is one of several.
	Callee      *eval.Value
	Alternative bool
	Args        *eval.Args
	// Specialise may be set by a hook, to have a project function linked again
	// with these arguments though nothing in it asked for that.
	Specialise bool
}
