package script

import (
	"path"
	"slices"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

func (u *Unit) linkFile() {
	if u.Owned {
		u.describe()
		u.exports()
	}
	u.walk(u.File.Root(), nil)
	u.From, u.at = u.File.ID(), ir.Node{}
	u.each(func(f *Framework) func(*Unit) { return f.File })
	u.From = u.File.ID()
	u.reportLimits(0)
}

func (u *Unit) describe() {
	file, out := u.File, u.Out
	out.Language, out.Status, out.Digest = language(file.Path), file.Status, file.Digest
	if file.Problem.Message != "" {
		out.Diagnostics = []fact.Diagnostic{file.Problem}
	}
	out.Declarations = make([]fact.Declaration, len(file.Declarations))
	for i := range file.Declarations {
		d := &file.Declarations[i]
		out.Declarations[i] = fact.Declaration{
			ID: file.At(d.Node).Symbol(), Name: d.Name, Kind: d.Kind, Signature: d.Signature,
			Span: d.Span, Digest: d.Digest,
		}
		if d.Parent != 0 {
			out.Declarations[i].Parent = out.Declarations[d.Parent-1].ID
		}
	}
}

func language(file string) string {
	switch extension := path.Ext(file); extension {
	case ".ts", ".tsx", ".mts", ".cts":
		return "typescript"
	case ".js", ".jsx", ".mjs", ".cjs", "":
		return "javascript"
	default:
		return extension[1:]
	}
}

// imports links a module that is named by an import, a re-export or require.
func (u *Unit) imports(n ir.Node, specifier string) {
	target := u.Resolve(u.File.Path, specifier)
	edge := fact.Edge{From: u.File.ID(), To: fact.FilePrefix + target.File, Type: fact.Imports, Line: n.Line()}
	switch {
	case target.Missing && u.isGenerated(target.Package):
		return
	case target.Missing:
		gap := fact.Gap{Kind: fact.GapImport, Name: specifier, Line: n.Line(), Reason: "no selected file is at that path"}
		if config := u.folderOf(u.File.Path).unreadable; config != "" {
			gap.Reason = config + " is not valid JSON"
		}
		u.Out.Gaps = append(u.Out.Gaps, gap)
		return
	case target.Local:
		return
	case target.File == "":
		edge.To = fact.PackagePrefix + modules.PackageName(target.Package)
	}
	u.Edge(edge)
	if n.Has(ir.Exported) && target.File != "" {
		edge.Type = fact.Exports
		u.Edge(edge)
	}
}

func (u *Unit) exports() {
	for _, export := range u.File.Exports {
		n := u.File.At(export.Node)
		if n.Kind() == ir.Import || n.Kind() == ir.Specifier {
			continue // the module that it passes on is linked instead
		}
		declared := n
		if n.Declaration() == nil {
			declared = u.Define(n)
		}
		if declared.Declaration() != nil {
			u.Edge(fact.Edge{From: u.File.ID(), To: declared.Symbol(), Type: fact.Exports, Line: n.Line()})
		}
	}
}

func (u *Unit) heritage(clause ir.Node) {
	edge := fact.Edge{From: u.From, Type: fact.Extends, Line: clause.Line()}
	if clause.Role() == ir.Implements {
		edge.Type = fact.Implements
	}
	if base := u.supertype(clause); base.Exists() {
		edge.To = base.Symbol()
		u.Edge(edge)
	}
}

// supertype returns the declared class or interface that a type names.
func (u *Unit) supertype(typ ir.Node) ir.Node {
	if v := u.Type(typ, nil); v.Kind == eval.Instance && v.Node.Owner().Exists() {
		return v.Node
	}
	return ir.Node{}
}

// structural adds references-call or references-callback, when a name can only be one function.
func (u *Unit) structural(name ir.Node, typ fact.EdgeType) {
	resolution := "local"
	var aliases []ir.Node
	for n := name; !slices.Contains(aliases, n); {
		definition := u.Define(n)
		if isReassigned(n) || isReassigned(definition.Get(ir.Target)) {
			return
		}
		value := u.required(definition)
		if n == name && (definition.File != n.File || value.Exists()) {
			resolution = "import"
		}
		if value.Exists() {
			definition = value
		}
		if fn := functionOf(definition); fn.Declaration() != nil {
			u.Edge(fact.Edge{From: u.From, To: fn.Symbol(), Type: typ, Line: name.Line(), Rule: resolution})
			return
		}
		aliases, n = append(aliases, n), definition.Get(ir.Value)
		if definition.Kind() != ir.Var || n.Kind() != ir.Ident && n.Kind() != ir.Member {
			return
		}
		resolution = "alias"
	}
}

func isReassigned(name ir.Node) bool {
	binding, _ := name.Binding()
	return binding.Reassigned
}

// required returns the function that a variable takes from require().
func (u *Unit) required(definition ir.Node) ir.Node {
	variable := definition
	if definition.Kind() == ir.Part {
		variable = definition.Enclosing(ir.Var)
	}
	call := variable.Get(ir.Value)
	for call.Kind() == ir.Member {
		call = call.Get(ir.Base)
	}
	if variable.Kind() == ir.Var && isRequire(call) {
		if v := u.Eval(definition, nil); v.Kind == eval.Function {
			return v.Node
		}
	}
	return ir.Node{}
}

func isRequire(call ir.Node) bool {
	callee := call.Get(ir.Callee)
	return callee.Kind() == ir.Ident && callee.Text() == "require" && !callee.Definition().Exists()
}

func functionOf(definition ir.Node) ir.Node {
	if definition.Kind() == ir.Parameter || definition.Kind() == ir.Part {
		return ir.Node{}
	}
	for definition.Exists() && definition.Kind() != ir.Function {
		if definition = definition.Get(ir.Value); definition.Kind() != ir.Cast && definition.Kind() != ir.Function {
			return ir.Node{}
		}
	}
	return definition
}
