package schema

import (
	"context"
	"path"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/ddl"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/liquibase"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Report says how the files were used.
type Report struct {
	Files       []graph.File
	Notes       []string
	Diagnostics []graph.Diagnostic
	// Counts holds the definitions understood and not understood in each file used.
	Counts map[string]Count
}

// A Count says how many of a file's statements were understood.
type Count struct{ Parsed, Failed int }

// A Loader remembers the files that it has read. The zero value is ready.
type Loader struct{ cache map[reading]*content }

// An entry is a file during one load.
type entry struct {
	File
	reading
	// owner is the module that holds the file, and inside the file's path there.
	owner, inside string
	*content
	// leftOut says why the file is not used.
	leftOut string
	used    bool
}

type load struct {
	*project
	open        Opener
	entries     []*entry
	paths       []string
	byPath      map[string]*entry
	cache, kept map[reading]*content
	explicit    bool
	report      Report
}

// Load builds the databases that the files describe.
func (l *Loader) Load(ctx context.Context, files []File, open Opener, settings Settings) (*Layout, Report, error) {
	run := &load{
		project: newProject(settings), open: open, byPath: map[string]*entry{}, cache: l.cache,
		kept: map[reading]*content{},
	}
	run.enter(files)
	run.chooseDialects()
	if err := run.readAll(ctx); err != nil {
		return nil, Report{}, err
	}
	run.preferByContent()
	layout := &Layout{Settings: settings, Databases: run.build(run.withoutUnrelated(run.units()))}
	run.describe(layout)
	l.cache = run.kept
	return layout, run.report, nil
}

func (l *load) enter(files []File) {
	l.explicit = slices.ContainsFunc(files, func(f File) bool { return f.Explicit })
	assumed, owners := map[string]dialect.Dialect{}, map[string]bool{}
	folders := map[string][]string{}
	for _, f := range files {
		folders[path.Dir(f.Path)] = append(folders[path.Dir(f.Path)], path.Base(f.Path))
	}
	for _, f := range files {
		if known := l.byPath[f.Path]; known != nil && (known.Explicit || !f.Explicit) {
			continue
		}
		e := &entry{File: f}
		if e.owner, e.inside = l.owner(f.Path); l.explicit {
			e.owner = ""
		}
		if !owners[e.owner] {
			owners[e.owner], assumed[e.owner] = true, first(l.wanted(e.owner))
		}
		beside := folders[path.Dir(f.Path)]
		e.reading = reading{f.Path, f.Hash, dialectInPath(e.inside, beside), assumed[e.owner]}
		switch {
		case isRollback(e.inside, beside) && (!l.explicit || len(files) > 1):
			e.leftOut = forRollback
		case !l.explicit && l.configured(f.Path) == nil:
			e.leftOut = inForeignFolder(f.Path)
		}
		l.byPath[f.Path], l.paths = e, append(l.paths, f.Path)
		if f.Explicit == l.explicit { // the others stay within a changelog's reach
			l.entries = append(l.entries, e)
		}
	}
	slices.Sort(l.paths)
	if !l.explicit {
		slices.SortFunc(l.entries, func(a, b *entry) int { return CompareMigrations(a.Path, b.Path) })
	}
}

func first[T any](list []T) (item T) {
	if len(list) > 0 {
		item = list[0]
	}
	return item
}

// configured returns the active data source whose configuration names a file as its schema.
func (l *load) configured(file string) *fact.DataSource {
	for _, m := range l.Modules {
		for i, s := range m.Sources {
			if !s.Inactive && slices.ContainsFunc(s.SchemaPaths,
				func(place string) bool { return isWithin(file, place) }) {
				return &m.Sources[i]
			}
		}
	}
	return nil
}

func isWithin(file, place string) bool {
	return file == place || len(file) > len(place) && file[len(place)] == '/' && file[:len(place)] == place
}

func (l *load) readAll(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, e := range l.entries {
		if e.content = l.cache[e.reading]; e.leftOut == "" && e.content == nil {
			group.Go(func() error {
				if e.Code != nil {
					e.content = e.readCode(e.Code)
				} else if ctx.Err() == nil {
					e.content = e.read(l.open)
				}
				return ctx.Err()
			})
		}
	}
	err := group.Wait()
	for _, e := range l.entries {
		l.keep(e)
	}
	return err
}

func (l *load) keep(e *entry) {
	if e.content != nil && e.Hash != "" && e.err == nil {
		l.kept[e.reading] = e.content
	}
}

// Paths lists what a changelog can include.
func (l *load) Paths() []string { return l.paths }

// ClassPath lists the files of the modules that can run with a changelog's own, tests aside.
func (l *load) ClassPath(changelog string) []string {
	return slices.DeleteFunc(slices.Clone(l.paths), func(file string) bool {
		return inForeignFolder(file) != "" || !l.related(l.byPath[changelog].owner, l.byPath[file].owner)
	})
}

// Load reads a file for a changelog, even one that would be left out by itself.
func (l *load) Load(path string) (*liquibase.Document, *ddl.Script) {
	e := l.byPath[path]
	if e.content == nil {
		if e.content = l.cache[e.reading]; e.content == nil {
			e.content = e.read(l.open)
		}
		l.keep(e)
	}
	return e.changelog, e.script
}
