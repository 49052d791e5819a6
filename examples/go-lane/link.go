package main

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A linker writes the facts of one declaration's code.
type linker struct {
	*program
	file  *file
	shard *fact.Shard
	root  ast.Node
	from  string
}

func (p *program) link(f *file, shard *fact.Shard) {
	if shard.Status == fact.Failed {
		shard.Status = fact.Partial
	}
	for _, spec := range f.syntax.Imports {
		linker{program: p, file: f, shard: shard, from: fact.FilePrefix + f.path}.imports(spec)
	}
	for _, d := range definitions(f) {
		shard.Declarations = append(shard.Declarations, p.symbols[d.name])
		linker{p, f, shard, d.node, p.symbols[d.name].ID}.walk(d.node)
	}
}

func (l linker) imports(spec *ast.ImportSpec) {
	importPath := strings.Trim(spec.Path.Value, "\"`")
	u := l.unitOf(importPath)
	if u == nil {
		l.edge(fact.PackagePrefix+importPath, fact.Imports, "", spec, "")
		return
	}
	for _, imported := range u.files {
		if !imported.isTest() {
			l.edge(fact.FilePrefix+imported.path, fact.Imports, "", spec, "")
		}
	}
}

func (l linker) walk(node ast.Node) {
	called := map[*ast.Ident]bool{}
	ast.Inspect(node, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.CallExpr:
			name := calledName(n.Fun)
			called[name] = true
			switch l.libraryOf(name) {
			case "net/http":
				return !l.route(n, name)
			case "database/sql":
				l.statement(n, name)
			}
		case *ast.Ident:
			l.reference(n, called[n])
		}
		return true
	})
}

// calledName returns the name in f, x.f or f[T], or nil.
func calledName(function ast.Expr) *ast.Ident {
	switch f := ast.Unparen(function).(type) {
	case *ast.Ident:
		return f
	case *ast.SelectorExpr:
		return f.Sel
	case *ast.IndexExpr:
		return calledName(f.X)
	case *ast.IndexListExpr:
		return calledName(f.X)
	}
	return nil
}

func (l linker) libraryOf(name *ast.Ident) string {
	if function, ok := l.info.Uses[name].(*types.Func); ok && function.Pkg() != nil {
		return function.Pkg().Path()
	}
	return ""
}

func (l linker) reference(name *ast.Ident, called bool) {
	switch object := l.info.Uses[name].(type) {
	case *types.Func:
		if called {
			l.edge(l.ids[object.Origin()], fact.Calls, fact.Exact, name, "declared-target")
		} else {
			l.edge(l.ids[object.Origin()], fact.Passes, fact.SoundSet, name, "function-value")
		}
		l.dispatch(object, name)
	case *types.Const, *types.Var:
		l.edge(l.ids[object], fact.Uses, "", name, "")
	case nil:
		if called && l.methodNames[name.Name] {
			l.gap(fact.GapCall, name, name.Name, "the receiver's type comes from a library")
		}
	}
}

// dispatch leads from a method of an interface to that of each type that implements it.
func (l linker) dispatch(method *types.Func, at ast.Node) {
	receiver := method.Signature().Recv()
	if receiver == nil || l.ids[method.Origin()] == "" {
		return
	}
	wanted, isInterface := receiver.Type().Underlying().(*types.Interface)
	if !isInterface {
		return
	}
	for _, named := range l.named {
		if pointer := types.NewPointer(named); types.Implements(pointer, wanted) {
			target, _, _ := types.LookupFieldOrMethod(pointer, false, method.Pkg(), method.Name())
			if function, ok := target.(*types.Func); ok && function != method {
				l.edge(l.ids[function.Origin()], fact.Dispatches, fact.SoundSet, at, "implements-interface")
			}
		}
	}
}

// edge does nothing for a target outside the project, which has no id.
func (l linker) edge(to string, edgeType fact.EdgeType, grade fact.Grade, at ast.Node, rule string) {
	if to != "" {
		l.shard.Edges = append(l.shard.Edges, fact.Edge{From: l.from, To: to, Type: edgeType, Grade: grade, Line: l.file.line(at), Rule: rule})
	}
}

func (l linker) gap(kind fact.GapKind, at ast.Node, name, reason string) {
	l.shard.Gaps = append(l.shard.Gaps, fact.Gap{Kind: kind, From: l.from, Name: name, Line: l.file.line(at), Reason: reason})
}
