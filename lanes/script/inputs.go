package script

import (
	"strconv"
	"strings"
	"sync"

	"github.com/cascade-graph/cascade/lanes/script/hashmap"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// inputs give units the project's files.
type inputs struct {
	run      *lane.Run
	record   *lane.Record
	cache    *lane.Cache[ir.Summary]
	resolver *modules.Resolver
	runs     int
	// texts holds, by path, those that this run has extracted and will read again.
	texts sync.Map

	mutex sync.RWMutex
	// files keeps one File for each summary, since nodes are compared by it.
	files map[string]*ir.File
	// edited holds the paths whose content or owner this run finds changed.
	edited map[string]bool
	// resolverReads grows with each file that the resolver reads. It remembers what it has
	// read, so any answer may rest on all of that.
	resolverReads *lane.Reads
}

// pathsKey stands for the list of selected paths.
var pathsKey = lane.NewKey("paths")

// fileKey stands for a selected file's content and owner.
func fileKey(path string) lane.Key { return lane.NewKey("file", path) }

// refresh starts a run by defining the keys of the files.
func (in *inputs) refresh(run *lane.Run) error {
	in.run, in.edited = run, map[string]bool{}
	in.runs++
	units := make([]lane.Unit, len(run.Files), len(run.Files)+1)
	var paths lane.Key
	for i, file := range run.Files {
		units[i] = lane.Unit{Name: file.Path, Input: lane.NewKey(file.Hash, strconv.FormatBool(file.Owned))}
		paths = paths.With(file.Path)
	}
	err := in.record.Update(run, "files", append(units, lane.Unit{Name: projectUnit, Input: paths}), func(task *lane.Task) {
		if task.Name == projectUnit {
			task.Define(pathsKey, task.Input)
		} else {
			task.Define(fileKey(task.Name), task.Input)
			in.mutex.Lock()
			defer in.mutex.Unlock()
			in.edited[task.Name] = true
		}
	})
	if err == nil && (in.resolver == nil || in.record.Stale(in.resolverReads)) {
		in.newResolver()
	}
	return err
}

func (in *inputs) newResolver() {
	paths := make([]string, len(in.run.Files))
	files := make(map[string]*ir.File, len(in.files))
	for i, file := range in.run.Files {
		paths[i] = file.Path
		if known := in.files[file.Path]; known != nil {
			files[file.Path] = known
		}
	}
	in.files, in.resolverReads = files, in.record.NewReads([]lane.Key{pathsKey}, nil)
	in.resolver = modules.New(paths, in.run.Roots, resolverSource{in})
}

func (in *inputs) open(path string) *ir.File {
	in.mutex.RLock()
	file := in.files[path]
	isCurrent := file != nil && linksOf(file).run == in.runs
	in.mutex.RUnlock()
	if isCurrent {
		return file
	}
	selected, ok := in.run.File(path)
	if !ok {
		return nil
	}
	summary := in.cache.Get(in.run, selected)
	if summary == nil {
		return nil
	}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if file = in.files[path]; file == nil || linksOf(file).summary != summary {
		file = &ir.File{Path: path, Summary: *summary, Links: &links{summary: summary}}
		in.files[path] = file
	}
	linksOf(file).run = in.runs
	return file
}

func (in *inputs) text(path string) []byte {
	if kept, ok := in.texts.Load(path); ok {
		text, _ := kept.([]byte)
		return text
	}
	content, err := in.run.Read(path)
	if err != nil {
		return nil
	}
	return fact.Text(content)
}

type resolverSource struct{ *inputs }

func (s resolverSource) note(path string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.resolverReads = s.record.NewReads([]lane.Key{fileKey(path)}, []*lane.Reads{s.resolverReads})
}

func (s resolverSource) Read(path string) []byte {
	s.note(path)
	return s.text(path)
}

func (s resolverSource) Script(path string) *ir.File {
	s.note(path)
	return s.open(path)
}

// useResolver makes the unit depend on the resolver. It must be called after the question.
func (u *Unit) useResolver() {
	u.linker.mutex.Lock()
	defer u.linker.mutex.Unlock()
	u.use(u.linker.resolverReads)
}

// Open returns the summary of a selected file, or nil.
func (u *Unit) Open(path string) *ir.File {
	file, known := u.opened.Get(hashmap.Text(path))
	if !known {
		file = u.linker.open(path)
		u.opened.Set(hashmap.Text(path), file)
		u.keys = append(u.keys, fileKey(path))
	}
	return file
}

// Read returns the text of any file, or nil. The caller must not change it.
func (u *Unit) Read(file string) []byte {
	u.keys = append(u.keys, fileKey(file))
	return u.linker.text(file)
}

// Glob returns the selected files that match a pattern, as in lane.Description.
func (u *Unit) Glob(pattern string) []string {
	return ask[[]string](u, question{kind: askGlob, name: pattern})
}

func (u *Unit) glob(pattern string) (paths []string) {
	u.keys = append(u.keys, pathsKey)
	patterns := []string{pattern}
	for _, file := range u.linker.run.Files {
		if wire.Match(patterns, file.Path) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// Resolve follows a specifier written in a file.
func (u *Unit) Resolve(from, specifier string) modules.Target {
	return ask[modules.Target](u, importQuestion(from, u.folderOf(from), specifier))
}

// importQuestion is the same for all the folders from which a specifier must lead to the same place.
func importQuestion(from string, in folder, specifier string) question {
	if modules.IsRelative(specifier) {
		return question{kind: askImport, path: dirOf(from), name: specifier}
	}
	return question{kind: askImport, path: in.base, name: specifier}
}

// Locate returns the path that a specifier stands for, even if it is a pattern
// or a folder. It is empty for a library.
func (u *Unit) Locate(from, specifier string) string {
	return ask[string](u, question{kind: askLocation, path: dirOf(from), name: specifier})
}

// PackageOf returns the package that a file lies in.
func (u *Unit) PackageOf(file string) *modules.Package {
	if u.Package != nil && file == u.File.Path {
		return u.Package
	}
	return u.folderOf(file).pkg
}

// A folder is what its surroundings say about the files in it.
type folder struct {
	pkg *modules.Package
	// unreadable is a configuration file in force there that does not parse.
	unreadable string
	// base is as for modules.Resolver.Base.
	base string
}

func (u *Unit) folderOf(file string) folder {
	return ask[folder](u, folderQuestion(file))
}

func folderQuestion(file string) question { return question{kind: askFolder, path: dirOf(file)} }

// dirOf is path.Dir for paths that are already clean.
func dirOf(file string) string {
	if slash := strings.LastIndexByte(file, '/'); slash > 0 {
		return file[:slash]
	}
	return "."
}
