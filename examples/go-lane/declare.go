package main

import (
	"fmt"
	"go/ast"
	"go/types"
	"path"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A definition is a declaration as the source spells it.
type definition struct {
	name   *ast.Ident
	node   ast.Node
	kind   string
	owner  string     // the receiver or interface of a method
	parent *ast.Ident // the interface of a method
}

func definitions(f *file) (all []definition) {
	for _, declaration := range f.syntax.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			if d.Recv != nil && len(d.Recv.List) > 0 {
				receiver, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(d.Recv.List[0].Type), "*"), "[")
				all = append(all, definition{name: d.Name, node: d, kind: "method", owner: receiver})
			} else {
				all = append(all, definition{name: d.Name, node: d, kind: "function"})
			}
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				all = append(all, specDefinitions(spec, d.Tok.String())...)
			}
		}
	}
	return all
}

func specDefinitions(spec ast.Spec, kind string) (all []definition) {
	switch s := spec.(type) {
	case *ast.ValueSpec:
		for _, name := range s.Names {
			all = append(all, definition{name: name, node: s, kind: kind})
		}
	case *ast.TypeSpec:
		all = append(all, definition{name: s.Name, node: s, kind: kind})
		if methods, ok := s.Type.(*ast.InterfaceType); ok {
			for _, method := range methods.Methods.List {
				for _, name := range method.Names {
					all = append(all, definition{name: name, node: method, kind: "method", owner: s.Name.Name, parent: s.Name})
				}
			}
		}
	}
	return all
}

// declare gives every definition in f its id, before any file is linked.
func (p *program) declare(f *file) {
	prefix := path.Dir(f.path)
	if prefix == "." {
		prefix = f.syntax.Name.Name
	}
	for _, d := range definitions(f) {
		id := p.uniqueID(fact.SymbolPrefix+prefix+"."+strings.TrimPrefix(d.owner+"."+d.name.Name, "."), f)
		p.symbols[d.name] = fact.Declaration{
			ID: id, Name: d.name.Name, Kind: d.kind, Parent: p.symbols[d.parent].ID,
			Signature: signature(f, d), Span: f.span(d.node), Digest: f.digest(d.node),
		}
		object := p.info.Defs[d.name]
		if object == nil {
			continue
		}
		p.ids[object] = id
		p.methodNames[d.name.Name] = p.methodNames[d.name.Name] || d.kind == "method"
		if named, ok := object.Type().(*types.Named); ok && d.kind == "type" && !f.isTest() && !types.IsInterface(named) {
			p.named = append(p.named, named)
		}
	}
}

// uniqueID tells apart init functions, and twins for different platforms.
func (p *program) uniqueID(id string, f *file) string {
	unique := id
	for n := 1; p.taken[unique]; n++ {
		unique = fmt.Sprintf("%s#%d @%s", id, n, path.Base(f.path))
	}
	p.taken[unique] = true
	return unique
}

func signature(f *file, d definition) string {
	switch node := d.node.(type) {
	case *ast.FuncDecl:
		return f.source(node.Pos(), node.Type.End())
	case *ast.Field:
		return f.source(node.Pos(), node.End())
	}
	return d.kind + " " + d.name.Name
}
