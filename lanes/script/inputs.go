package script

import (
	"reflect"
	"slices"

	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// inputs are the answers that units got from the project's files.
type inputs struct {
	run      *lane.Run
	cache    *lane.Cache[ir.Summary]
	paths    []string
	resolver *modules.Resolver

	scripts  table[string, loaded]
	texts    table[string, string] // the hash of each file that was read
	imports  table[importKey, modules.Target]
	packages table[string, place]
	globs    table[string, []string]
	// configuration holds the hashes of what the resolver read.
	configuration table[string, string]
}

type loaded struct {
	selected lane.File
	file     *ir.File // nil when it is not selected or cannot be extracted
}

type importKey struct {
	dir, specifier string
	locate         bool
}

// A place is what a folder's surroundings say about the files in it.
type place struct {
	pkg        *modules.Package
	unreadable string
}

// refresh starts a run, and marks stale every answer that has changed.
func (in *inputs) refresh(run *lane.Run) {
	in.run = run
	in.scripts.sweep(func(path string, e *entry[loaded]) bool {
		now, selected := run.File(path)
		was := e.value
		return now.Hash == was.selected.Hash && now.Owned == was.selected.Owned && now.Path == was.selected.Path &&
			(!selected || in.summaryHolds(now, was.file))
	})
	in.texts.sweep(func(path string, e *entry[string]) bool { return in.hash(path) == e.value })

	moved := !slices.EqualFunc(run.Files, in.paths, func(f lane.File, path string) bool { return f.Path == path })
	if moved {
		in.paths = make([]string, len(run.Files))
		for i, file := range run.Files {
			in.paths[i] = file.Path
		}
		in.globs.sweep(func(pattern string, e *entry[[]string]) bool { return slices.Equal(in.glob(pattern), e.value) })
	}
	reconfigured := in.resolver == nil
	in.configuration.sweep(func(path string, e *entry[string]) bool {
		reconfigured = reconfigured || in.hash(path) != e.value
		return in.hash(path) == e.value
	})
	if moved || reconfigured {
		in.resolver = modules.New(in.paths, run.Roots, resolverSource{in})
		in.imports.sweep(func(key importKey, e *entry[modules.Target]) bool { return in.resolve(key) == e.value })
		in.packages.sweep(func(dir string, e *entry[place]) bool { return reflect.DeepEqual(in.place(dir), e.value) })
	}
}

func (in *inputs) summaryHolds(selected lane.File, file *ir.File) bool {
	summary := in.cache.Get(in.run, selected)
	return file == nil && summary == nil || file != nil && file.Summary == summary
}

func (in *inputs) hash(path string) string {
	file, _ := in.run.File(path)
	return file.Hash
}

func (in *inputs) load(path string) loaded {
	selected, ok := in.run.File(path)
	if !ok {
		return loaded{}
	}
	if summary := in.cache.Get(in.run, selected); summary != nil {
		return loaded{selected, &ir.File{Path: path, Summary: summary}}
	}
	return loaded{selected: selected}
}

func (in *inputs) text(path string) []byte {
	content, err := in.run.Read(path)
	if err != nil {
		return nil
	}
	return fact.Text(content)
}

func (in *inputs) resolve(key importKey) modules.Target {
	if key.locate {
		return modules.Target{Package: in.resolver.Locate(key.dir, key.specifier)}
	}
	return in.resolver.Resolve(key.dir, key.specifier)
}

func (in *inputs) place(dir string) place {
	return place{in.resolver.PackageOf(dir), in.resolver.Unreadable(dir)}
}

func (in *inputs) glob(pattern string) (paths []string) {
	patterns := []string{pattern}
	for _, path := range in.paths {
		if wire.Match(patterns, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

type resolverSource struct{ in *inputs }

func (s resolverSource) Read(path string) []byte {
	s.in.configuration.get(path, s.in.hash)
	return s.in.text(path)
}

func (s resolverSource) Script(path string) *ir.File {
	s.in.configuration.get(path, s.in.hash)
	return s.in.scripts.get(path, s.in.load).value.file
}
