// Package discover selects a project's inputs and gives each source file an
// owner. All that it knows of a language comes from the lanes' descriptions.
//
// It walks each root, leaves out what Git ignores and what a lane's rules skip, and says what it left
// out and why. A file that several lanes want goes to the one with the nearest root above it.
//
// It reads only through a [Source], so one walk serves both the saved files and a commit. A [Result]
// remembers which files' contents it rests on. While those and the folders stay the same,
// [Result.Rehash] brings it up to date without another walk.
package discover

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/input/statcache"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// A Source is a project's files: as saved, or as they were in a commit.
type Source interface {
	List(dir string) (entries []statcache.Entry, readable bool)
	Hashes(paths []string) []string
	Open(path string) (io.ReadCloser, error)
}

// A Request says where to look and for what. Paths are relative to Root, with forward slashes.
type Request struct {
	// Root is the project's absolute folder.
	Root       string
	ExtraRoots []string
	// LaneRoots replace discovery for the lanes that they name.
	LaneRoots map[string][]string
	// Exclude holds patterns in the syntax of .gitignore.
	Exclude []string
	// DDL names files, folders and globs.
	DDL            []string
	Lanes          []wire.Description
	SchemaPatterns []string
	// WaiveStarters runs each lane that has starters wherever it has sources, as if one held.
	WaiveStarters bool
}

// A Result is the selected inputs, and an account of the rest.
type Result struct {
	// Files holds, for each lane that is to run, the files that it may read, ordered by path.
	Files map[string][]wire.File
	// Schema holds the files that DDL names, in order, and then the candidates.
	Schema  []SchemaFile
	LeftOut []LeftOut
	Unread  []Unread
	// Missing lists the roots that cannot be read, and NoDDL the entries of DDL that name no file.
	Missing, NoDDL []string

	// consulted holds the hashes of the files whose content or presence steered the selection.
	consulted map[string]string
}

// A SchemaFile may hold schema. It has no hash, because most of a repository's SQL can be left unread:
// that for other dialects, and the data of tests.
type SchemaFile struct {
	Path     string
	Explicit bool
}

// Unread counts the source files in a language that no lane reads.
type Unread struct {
	Language string `json:"language"`
	Files    int    `json:"files"`
	Example  string `json:"example"`
}

// maxLanes is the width of the masks that say which lanes want a file.
const maxLanes = 64

// Run walks the roots and hashes what it selects.
func Run(source Source, request Request) (*Result, error) {
	if len(request.Lanes) > maxLanes {
		return nil, fmt.Errorf("%d lanes were found and at most %d can run: leave some out with --skip-lane",
			len(request.Lanes), maxLanes)
	}
	w := newWalker(source, request)
	result := &Result{Files: map[string][]wire.File{}, consulted: w.consulted}
	for _, t := range w.trees() {
		if !w.walkTree(t) {
			result.Missing = append(result.Missing, t.top)
		}
	}
	w.leaveOutLinks()
	w.selectDDL(result)
	w.collect(result)
	result.LeftOut = w.leftOut.List()
	for _, unread := range w.unread {
		result.Unread = append(result.Unread, *unread)
	}
	slices.SortFunc(result.Unread, func(a, b Unread) int {
		return cmp.Or(b.Files-a.Files, strings.Compare(a.Language, b.Language))
	})
	return result, nil
}

// Rehash returns what Run would, given that no folder's entries have changed
// since. It returns nil if a file that steered the selection has.
func (r *Result) Rehash(source Source) *Result {
	consulted := slices.Collect(maps.Keys(r.consulted))
	for i, hash := range source.Hashes(consulted) {
		if hash != r.consulted[consulted[i]] {
			return nil
		}
	}
	next := *r
	next.Files = map[string][]wire.File{}
	for lane, files := range r.Files {
		next.Files[lane] = rehashed(source, files)
	}
	return &next
}

func rehashed(source Source, files []wire.File) []wire.File {
	files, paths := slices.Clone(files), make([]string, len(files))
	for i := range files {
		paths[i] = files[i].Path
	}
	for i, now := range source.Hashes(paths) {
		files[i].Hash = now
	}
	return files
}

// collect lists the candidates for the schema, and hashes the files that a running lane needs.
func (w *walker) collect(result *Result) {
	var running uint64
	for _, f := range w.files {
		if f.owner != nobody {
			running |= 1 << f.owner
		}
	}
	running |= w.started(running)
	var paths []string
	for _, name := range slices.Sorted(maps.Keys(w.files)) {
		f := w.files[name]
		if f.schema {
			result.Schema = append(result.Schema, SchemaFile{Path: name})
		}
		if f.readers&running != 0 {
			paths = append(paths, name)
		}
	}
	for i, hash := range w.source.Hashes(paths) {
		f := w.files[paths[i]]
		for index := range w.lanes {
			if f.readers&running&(1<<index) != 0 {
				name := w.lanes[index].Name
				result.Files[name] = append(result.Files[name], wire.File{
					Path: paths[i], Hash: hash, Owned: f.owner == index,
				})
			}
		}
	}
}

// join is path.Join for a clean folder and a plain name.
func join(dir, name string) string {
	if dir == "." {
		return name
	}
	return dir + "/" + name
}

// Within reports whether name is dir or lies below it.
func Within(name, dir string) bool {
	if dir == "." || path.Base(dir) == ".." {
		return !strings.HasPrefix(name+"/", join(dir, "../"))
	}
	return name == dir || strings.HasPrefix(name, dir+"/")
}
