package main

import (
	"cmp"
	"errors"
	"go/ast"
	goparser "go/parser"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

// A program is the project with its types checked from source alone. Libraries
// are unknown to it, but for the outlines in libraries.go.
type program struct {
	positions *token.FileSet
	info      *types.Info
	modules   map[string]string // folder by module path
	units     map[unitKey]*unit
	outlines  map[string]*types.Package

	symbols     map[*ast.Ident]fact.Declaration // by declaring name
	ids         map[types.Object]string
	taken       map[string]bool
	named       []*types.Named
	methodNames map[string]bool
}

// A unit is one package: a folder holds a second one for its external tests.
type (
	unitKey struct {
		dir          string
		externalTest bool
	}
	unit struct {
		files   []*file
		started bool
		checked *types.Package
	}
)

var moduleLine = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)

func modules(run *lane.Run) map[string]string {
	dirs := map[string]string{}
	for _, selected := range run.Files {
		if path.Base(selected.Path) != "go.mod" {
			continue
		}
		content, _ := run.Read(selected.Path) // without it, the module's imports stay outside the project
		if match := moduleLine.FindSubmatch(fact.Text(content)); match != nil {
			dirs[string(match[1])] = path.Dir(selected.Path)
		}
	}
	return dirs
}

func check(positions *token.FileSet, files []*file, modules map[string]string) *program {
	p := &program{
		positions: positions, modules: modules, units: map[unitKey]*unit{}, outlines: map[string]*types.Package{},
		info:    &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}},
		symbols: map[*ast.Ident]fact.Declaration{}, ids: map[types.Object]string{}, taken: map[string]bool{}, methodNames: map[string]bool{},
	}
	var inOrder []*unit
	for _, f := range files {
		if f.syntax == nil {
			continue
		}
		key := unitKey{path.Dir(f.path), f.isTest() && strings.HasSuffix(f.syntax.Name.Name, "_test")}
		if p.units[key] == nil {
			p.units[key] = &unit{}
			inOrder = append(inOrder, p.units[key])
		}
		p.units[key].files = append(p.units[key].files, f)
	}
	for _, u := range inOrder {
		p.checkUnit(u)
	}
	return p
}

// checkUnit returns nil for a package that is being checked, which is an import cycle.
func (p *program) checkUnit(u *unit) *types.Package {
	if !u.started {
		u.started = true
		var syntax []*ast.File
		for _, f := range u.files {
			syntax = append(syntax, f.syntax)
		}
		u.checked = p.checkFiles(fact.FilePrefix+path.Dir(u.files[0].path), syntax)
	}
	return u.checked
}

func (p *program) checkFiles(name string, syntax []*ast.File) *types.Package {
	// Errors are expected wherever a library is used; what can be typed still is.
	config := types.Config{Importer: p, FakeImportC: true, Error: func(error) {}}
	checked, _ := config.Check(name, p.positions, syntax, p.info)
	return checked
}

// Import implements types.Importer.
func (p *program) Import(importPath string) (*types.Package, error) {
	if outline, known := libraries[importPath]; known && p.outlines[importPath] == nil {
		syntax, err := goparser.ParseFile(p.positions, importPath, outline, 0)
		if err != nil {
			return nil, err
		}
		p.outlines[importPath] = p.checkFiles(importPath, []*ast.File{syntax})
	}
	var own *types.Package
	if u := p.unitOf(importPath); u != nil {
		own = p.checkUnit(u)
	}
	if found := cmp.Or(own, p.outlines[importPath]); found != nil {
		return found, nil
	}
	return nil, errors.New("not in the project")
}

// unitOf looks in the module with the longest path that starts importPath.
func (p *program) unitOf(importPath string) *unit {
	for module := importPath; module != "." && module != "/"; module = path.Dir(module) {
		if dir, ok := p.modules[module]; ok {
			return p.units[unitKey{dir: path.Join(dir, strings.TrimPrefix(importPath, module))}]
		}
	}
	return nil
}
