// Package host finds lane executables and runs them, and survives whatever they do.
package host

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/input/discover"
	"github.com/cascade-graph/cascade/core/input/statcache"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

const executablePrefix = "cascade-lane-"

// An Executable is a lane on disk.
type Executable struct {
	Name string
	// Path is absolute, with links resolved.
	Path string
	// Build changes whenever the file does.
	Build string
	// Unused says why this one is passed over; it is empty for a lane that runs.
	Unused string
}

// A searchDir is a folder where lanes are looked for.
type searchDir struct {
	path string
	// chosen marks a folder that the user picked for Cascade, as PATH is not.
	chosen bool
	// packaged marks the folder of a Cascade that npm installed, perhaps into the very project that
	// it analyses. Whoever could put a lane there could replace the program that is running.
	packaged bool
}

// Find lists the lanes on CASCADE_LANE_PATH, beside this executable and on PATH,
// ordered by name. Of several with one name the first found runs. None runs from
// within roots, which are the absolute folders being analysed, but those of Cascade's own npm package.
func Find(roots []string) []Executable {
	var found []Executable
	for _, dir := range searchDirs() {
		for _, name := range laneFiles(dir.path) {
			e, ok := inspect(filepath.Join(dir.path, name))
			listed := func(other Executable) bool { return other.Name == e.Name && other.Path == e.Path }
			if !ok || slices.ContainsFunc(found, listed) {
				continue
			}
			first := slices.IndexFunc(found, func(o Executable) bool { return o.Name == e.Name && o.Unused == "" })
			if !dir.packaged && inRepository(dir, e, roots) {
				e.Unused = "it lies in the analysed repository"
			} else if first >= 0 {
				e.Unused = found[first].Path + " comes first"
			}
			found = append(found, e)
		}
	}
	slices.SortStableFunc(found, func(a, b Executable) int { return strings.Compare(a.Name, b.Name) })
	return found
}

// searchDirs leaves out relative entries, whose meaning depends on the folder that the user is in.
func searchDirs() []searchDir {
	var dirs []searchDir
	var own string
	if self, err := os.Executable(); err == nil {
		own = filepath.Dir(resolve(self))
	}
	isPackaged := strings.Contains(filepath.ToSlash(own), "/node_modules/@cascade-graph/")
	add := func(chosen bool, paths ...string) {
		for _, path := range paths {
			if filepath.IsAbs(path) && !slices.ContainsFunc(dirs, func(d searchDir) bool { return d.path == path }) {
				dirs = append(dirs, searchDir{path, chosen, isPackaged && path == own})
			}
		}
	}
	add(true, filepath.SplitList(os.Getenv("CASCADE_LANE_PATH"))...)
	add(true, own)
	add(false, filepath.SplitList(os.Getenv("PATH"))...)
	return dirs
}

func laneFiles(dir string) []string {
	folder, err := os.Open(dir + string(filepath.Separator) + ".")
	if err != nil {
		return nil
	}
	defer func() { _ = folder.Close() }()
	names, _ := folder.Readdirnames(0)
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, executablePrefix) })
	slices.Sort(names)
	return names
}

func inspect(path string) (Executable, bool) {
	name := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(path), executablePrefix), ".exe")
	// A backup such as cascade-lane-x.old is not a lane.
	if name == "" || strings.ContainsAny(name, ".~ ") {
		return Executable{}, false
	}
	if _, err := exec.LookPath(path); err != nil {
		return Executable{}, false
	}
	path = resolve(path)
	return Executable{
		Name:  name,
		Path:  path,
		Build: name + "-" + wire.Hash([]byte(statcache.Identity(path)))[:16],
	}, true
}

// inRepository also refuses a PATH entry anywhere in the Git work tree around a
// root, because package managers put such folders on PATH unasked.
func inRepository(dir searchDir, e Executable, roots []string) bool {
	link := filepath.Join(resolve(dir.path), e.Name)
	return slices.ContainsFunc(roots, func(root string) bool {
		if !dir.chosen {
			if repository, found := discover.Repository(root); found {
				root = repository
			}
		}
		root = resolve(root)
		return within(e.Path, root) || within(link, root)
	})
}

// within reports whether the absolute path lies in dir.
func within(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
