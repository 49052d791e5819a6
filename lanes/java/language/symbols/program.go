package symbols

import (
	"sync"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/stubs"
	"github.com/cascade-graph/cascade/lanes/java/project/config"
	"github.com/cascade-graph/cascade/lanes/java/project/layout"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

// A source is one of the lane's files: Java, or a resource that a framework reads.
type source struct {
	Path   string
	Module *layout.Module
	Test   bool

	// summary loads the file on first use, so that a run touches only the files that it needs.
	summary func() Summary
}

// A Summary is what was extracted from a file. It is empty if that failed.
type Summary struct {
	Java *ir.File
	// Resource is what a framework's reader made of the file.
	Resource any
}

// Files are where a Program gets its sources. The methods are called from several goroutines.
type Files interface {
	// Has reports whether path is a Java file or a possible resource.
	Has(path string) bool
	Summary(path string) Summary
}

// A Program is a project as one run sees it. Its index is in the record, where index.Declare put it.
type Program struct {
	layout  *layout.Layout
	config  *config.Config
	library *stubs.Library
	record  *lane.Record
	files   Files
	sources sync.Map // *source by path
}

// NewProgram returns the program of one run.
func NewProgram(library *stubs.Library, l *layout.Layout, c *config.Config, record *lane.Record, files Files) *Program {
	return &Program{layout: l, config: c, library: library, record: record, files: files}
}

func (p *Program) source(path string) *source {
	known, ok := p.sources.Load(path)
	if !ok {
		known, _ = p.sources.LoadOrStore(path, &source{
			Path: path, Module: p.layout.ModuleOf(path), Test: p.layout.IsTest(path),
			summary: sync.OnceValue(func() Summary { return p.files.Summary(path) }),
		})
	}
	found, _ := known.(*source)
	return found
}
