package agent

import (
	"encoding/json"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/input/discover"
)

const (
	// npmPackage is the package whose launcher starts the executable of this platform's own package.
	npmPackage = "cascade-graph"
	launcher   = "node_modules/" + npmPackage + "/cascade.js"

	// runFromAbove has Node run the file that its first argument names, from the nearest folder at or above its own
	// that has it. A client may start the server anywhere in the project, and npx looks only in the nearest package.
	runFromAbove = "import(url.pathToFileURL(require.resolve(process.argv[1], {paths: module.paths.map(path.dirname)})))"
)

// SharedCommand returns the words that start Cascade for everyone who installs it as this executable was
// installed, or nil when only its path will. Root is the project's, and version that of this release.
func (c Client) SharedCommand(executable, root, version string) []string {
	executable = realPath(executable)
	const separator = string(filepath.Separator)
	owner, _, fromNPM := strings.Cut(executable, separator+"node_modules"+separator)
	if fromNPM {
		if command := c.dependencyCommand(executable, root); command != nil {
			return command
		}
	}
	switch {
	case fromNPM && runnerCache.MatchString(filepath.ToSlash(owner)):
		if fetchedByName(owner) {
			return []string{"npx", "--yes", npmPackage + "@" + version}
		}
	case isOnPath(executable) || fromNPM && isInstalledGlobally():
		return []string{"cascade"}
	}
	return nil
}

// dependencyCommand is for an executable that a package in the project's repository has installed.
// The lock file then picks the version, and nothing is ever fetched in its place.
func (c Client) dependencyCommand(executable, root string) []string {
	top, found := discover.Repository(root)
	if !found {
		top = root
	}
	file := findLauncher(executable, top)
	switch {
	case file == "":
		return nil
	case c.Root == "":
		return []string{"node", "-e", runFromAbove, "./" + file}
	}
	up, _ := filepath.Rel(root, top) // the one is at or above the other
	return []string{"node", c.Root + "/" + path.Join(filepath.ToSlash(up), file)}
}

// findLauncher returns the launcher under top that starts this executable, the least deep first. The executable's
// own path does not say where that is, since pnpm keeps the packages of a whole workspace in one place.
func findLauncher(executable, top string) string {
	for folders := []string{"."}; len(folders) > 0; folders = folders[1:] {
		dir := filepath.Join(top, folders[0])
		if exists(filepath.Join(dir, "package.json")) && starts(filepath.Join(dir, launcher), executable) {
			return path.Join(folders[0], launcher)
		}
		entries, _ := os.ReadDir(dir) // what cannot be read holds nothing for a team
		for _, entry := range entries {
			if name := entry.Name(); entry.IsDir() && name != "node_modules" && name[0] != '.' {
				folders = append(folders, path.Join(folders[0], name))
			}
		}
	}
	return ""
}

// starts reports whether a launcher exists and finds this executable, by Node's rules.
func starts(launcher, executable string) bool {
	if !exists(launcher) {
		return false
	}
	inPackage := executable[strings.LastIndex(executable, "node_modules"):]
	for dir := realPath(launcher); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if found := filepath.Join(dir, inPackage); exists(found) {
			return realPath(found) == executable
		}
	}
	return false
}

var (
	// runnerCache matches the folders that npx and pnpm dlx install a package in for one run.
	runnerCache     = regexp.MustCompile(`/(?:_npx|dlx/[^/]+)/[^/]+$`)
	registryVersion = regexp.MustCompile(`^[~^]?\d`)
)

// fetchedByName reports whether such a folder was filled from the registry, and not from a tarball.
func fetchedByName(dir string) bool {
	var manifest struct{ Dependencies map[string]string }
	content, _ := os.ReadFile(filepath.Join(dir, "package.json"))
	return json.Unmarshal(content, &manifest) == nil && registryVersion.MatchString(manifest.Dependencies[npmPackage])
}

func isOnPath(executable string) bool {
	found, err := exec.LookPath("cascade")
	return err == nil && realPath(found) == executable
}

// isInstalledGlobally reports whether PATH has a link to the launcher, or a script that runs it, as pnpm makes and
// npm does on Windows. A project's own node_modules/.bin is on PATH only while npm runs something.
func isInstalledGlobally() bool {
	found, err := exec.LookPath("cascade")
	if err != nil || slices.Contains(strings.Split(filepath.ToSlash(found), "/"), "node_modules") {
		return false
	}
	script, _ := os.ReadFile(found)
	return strings.Contains(strings.ReplaceAll(realPath(found)+string(script), `\`, "/"), launcher)
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
