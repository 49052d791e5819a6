package main

import (
	"errors"
	"go/ast"
	goparser "go/parser"
	"go/scanner"
	"go/token"
	"hash/fnv"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

// A file is one parsed source. It has no syntax if nothing of it was understood.
type file struct {
	path, hash string
	text       []byte
	lines      *fact.Lines
	syntax     *ast.File
	positions  *token.File
	problem    *fact.Diagnostic
}

// parser keeps syntax trees from run to run. They cannot go in a lane.Cache,
// which stores what it holds on disk.
type parser struct {
	positions *token.FileSet
	files     map[string]*file
}

func newParser() *parser { return &parser{positions: token.NewFileSet()} }

func (p *parser) parse(run *lane.Run) ([]*file, error) {
	var files []*file
	for _, selected := range run.Files {
		if known := p.files[selected.Path]; known != nil && known.hash == selected.Hash {
			files = append(files, known)
		} else if selected.Owned {
			files = append(files, &file{path: selected.Path, hash: selected.Hash})
		}
	}
	err := run.Parallel(len(files), func(i int) {
		if files[i].lines == nil {
			p.read(run, files[i])
		}
	})
	p.files = map[string]*file{}
	for _, f := range files {
		p.files[f.path] = f
	}
	return files, err
}

func (p *parser) read(run *lane.Run, f *file) {
	content, err := run.Read(f.path)
	if err != nil {
		f.problem = &fact.Diagnostic{Message: err.Error()}
		return
	}
	f.text = fact.Text(content)
	f.lines = fact.NewLines(string(f.text))
	syntax, err := goparser.ParseFile(p.positions, f.path, f.text, goparser.SkipObjectResolution)
	if problems, ok := errors.AsType[scanner.ErrorList](err); ok {
		f.problem = &fact.Diagnostic{Line: f.lines.Line(problems[0].Pos.Offset), Message: problems[0].Msg}
	}
	if syntax.Name.Name != "" {
		f.syntax, f.positions = syntax, p.positions.File(syntax.FileStart)
	}
}

func (f *file) isTest() bool { return strings.HasSuffix(f.path, "_test.go") }

// offset also holds for the positions past the end that a half-written file has.
func (f *file) offset(position token.Pos) int { return f.positions.Offset(position) }

func (f *file) line(node ast.Node) int { return f.lines.Line(f.offset(node.Pos())) }

func (f *file) span(node ast.Node) fact.Span {
	start := f.offset(node.Pos())
	return f.lines.Span(start, max(start, f.offset(node.End())))
}

// source returns the text between two positions on one line.
func (f *file) source(from, to token.Pos) string {
	start := f.offset(from)
	return strings.Join(strings.Fields(string(f.text[start:max(start, f.offset(to))])), " ")
}

// digest hashes a node's tokens, so that comments and layout do not count.
func (f *file) digest(node ast.Node) uint64 {
	span, hash := f.span(node), fnv.New64a()
	text := f.text[span.Start:span.End]
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, 0)
	for _, kind, literal := tokens.Scan(); kind != token.EOF; _, kind, literal = tokens.Scan() {
		if kind != token.SEMICOLON && kind != token.COMMA {
			_, _ = hash.Write(append([]byte(literal), byte(kind)))
		}
	}
	return hash.Sum64()
}
