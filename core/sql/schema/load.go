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
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// A Report says how the files were used.
type Report struct {
	Files       []graph.File
	Notes       []string
	Diagnostics []graph.Diagnostic
	// Counts holds the definitions understood and not understood in each file used.
	Counts map[string]Count
	// Read lists the files whose content was looked at, used or not.
	Read Probes
}

// Probes are files, with the hashes that they had.
type Probes []wire.Probe

// Hold reports whether each file still has its hash.
func (p Probes) Hold(source Source) bool {
	paths := make([]string, len(p))
	for i := range p {
		paths[i] = p[i].Path
	}
	return slices.EqualFunc(p, source.Hashes(paths), func(was wire.Probe, now string) bool { return was.Hash == now })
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
	from        Source
	entries     []*entry
	paths       []string
	byPath      map[string]*entry
	cache, kept map[reading]*content
	explicit    bool
	report      Report
}

// Load builds the databases that the files describe.
func (l *Loader) Load(ctx context.Context, files []File, from Source, settings Settings) (*Layout, Report, error) {
	run := &load{
		project: newProject(settings), from: from, byPath: map[string]*entry{}, cache: l.cache,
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
		e.reading = reading{path: f.Path, named: dialectInPath(e.inside, beside), assumed: assumed[e.owner]}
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
	wanted := slices.DeleteFunc(slices.Clone(l.entries), func(e *entry) bool { return e.leftOut != "" })
	l.hash(wanted...)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, e := range wanted {
		if e.content = l.cache[e.reading]; e.content == nil {
			group.Go(func() error {
				if e.Code != nil {
					e.content = e.readCode(e.Code)
				} else if ctx.Err() == nil {
					e.content = e.read(l.from)
				}
				return ctx.Err()
			})
		}
	}
	err := group.Wait()
	for _, e := range wanted {
		l.keep(e)
	}
	return err
}

// hash completes the readings of files that are about to be read.
func (l *load) hash(entries ...*entry) {
	var stored []*entry
	var paths []string
	for _, e := range entries {
		if e.Code != nil {
			e.hash = hashOfCode(e.Code)
		} else {
			stored, paths = append(stored, e), append(paths, e.Path)
		}
	}
	for i, hash := range l.from.Hashes(paths) {
		stored[i].hash, l.report.Read = hash, append(l.report.Read, wire.Probe{Path: paths[i], Hash: hash})
	}
}

func (l *load) keep(e *entry) {
	if e.content != nil && e.hash != "" && e.err == nil {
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
		l.hash(e)
		if e.content = l.cache[e.reading]; e.content == nil {
			e.content = e.read(l.from)
		}
		l.keep(e)
	}
	return e.changelog, e.script
}
