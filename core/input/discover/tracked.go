package discover

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/input/git"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// A History is a Source that shows an earlier commit.
type History interface {
	// Committed returns the files that the commit has and the index may have lost since.
	Committed() []string
}

// An index is what one Git repository tracks below a folder. Git is asked
// only once something there is about to be left out.
type index struct {
	// dir is the folder, and top that of the repository.
	dir, top string
	loaded   bool
	// paths are from the project root, in order.
	paths []string
}

// indexAround returns the index of the repository that holds a tree's top, or nil.
func (w *walker) indexAround(dir string) *index {
	repository, found := Repository(filepath.Join(w.Root, dir))
	top, err := filepath.Rel(w.Root, repository)
	if !found || err != nil {
		return nil
	}
	return &index{dir: dir, top: filepath.ToSlash(top)}
}

// tracks reports whether Git tracks a file, or anything in a folder.
func (w *walker) tracks(x *index, name string) bool {
	_, found := slices.BinarySearch(w.tracked(x), name)
	return found || len(w.trackedBelow(x, name)) > 0
}

func (w *walker) trackedBelow(x *index, dir string) []string {
	paths := w.tracked(x)
	start, _ := slices.BinarySearch(paths, dir+"/")
	end, _ := slices.BinarySearch(paths, dir+"0") // the byte after the slash
	return paths[start:end]
}

func (w *walker) tracked(x *index) []string {
	if x == nil {
		return nil
	}
	if x.loaded {
		return x.paths
	}
	x.loaded = true
	// Consulting the index's file is what makes the selection follow "git add".
	if w.consult(w.indexFile(x.top)) {
		paths, err := git.Tracked(context.Background(), filepath.Join(w.Root, x.dir))
		if err != nil {
			w.leftOut.Add(reasonNoIndex, x.dir+"/")
		}
		for _, name := range paths {
			x.paths = append(x.paths, join(x.dir, name))
		}
	}
	if history, isPast := w.source.(History); isPast {
		x.paths = append(x.paths, history.Committed()...)
		slices.Sort(x.paths)
	}
	return x.paths
}

// indexFile follows the file that stands for .git in a submodule or a linked worktree.
func (w *walker) indexFile(top string) string {
	dir := join(top, ".git")
	if info, err := os.Stat(filepath.Join(w.Root, dir)); err == nil && !info.IsDir() {
		target := strings.TrimSpace(strings.TrimPrefix(w.read(dir), "gitdir:"))
		if dir = filepath.ToSlash(target); !filepath.IsAbs(target) {
			dir = path.Join(top, dir)
		}
	}
	return dir + "/index"
}

// leaveOutSkipped accounts for a folder that a lane takes for build output or dependencies.
// Source that Git tracks there may be the project's own, unless the folder's tool installs it.
func (w *walker) leaveOutSkipped(t tree, x *index, name string, rule *wire.SkipRule) {
	w.leaveOut(cmp.Or(rule.Reason, reasonSkipped), name+"/")
	if w.exclude.ignores(name, path.Base(name), true) {
		return
	}
	installed := compileGlobs(rule.Installed...)
	for _, file := range w.trackedBelow(x, name) {
		inside, base := t.inside(file), path.Base(file)
		if w.inOtherRoot(file) || installed.match(file[len(name)+1:], base) {
			continue
		}
		w.trackedOutput = append(w.trackedOutput, file)
		if w.anyLaneOwns(inside, base) || w.schema.match(inside, base) {
			w.leftOut.Add(reasonTrackedOutput, file)
		}
	}
}

// inOtherRoot reports whether the user gave a root of its own that holds name.
func (w *walker) inOtherRoot(name string) bool {
	return slices.ContainsFunc(w.ExtraRoots, func(root string) bool { return Within(name, root) }) ||
		slices.ContainsFunc(w.lanes, func(l lane) bool { return l.covers(name) })
}
