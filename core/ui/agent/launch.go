package agent

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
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

	// findAbove has Node find the file that its first argument names, in the nearest folder at or above its own
	// that has it. A client may start the server anywhere in the project, and npx looks only in the nearest package.
	findAbove    = "require.resolve(process.argv[1], {paths: module.paths.map(path.dirname)})"
	runFromAbove = "import(url.pathToFileURL(" + findAbove + "))"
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
	if project := yarnProject(executable); project != "" {
		owner = project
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
	if project := yarnProject(executable); project != "" {
		return c.yarnCommand(project, root, top)
	}
	// The executable's own path does not say where the launcher is, since pnpm keeps a workspace's packages together.
	dir := findPackage(top, func(dir string) bool { return starts(filepath.Join(dir, launcher), executable) })
	switch file := filepath.Join(dir, launcher); {
	case dir == "":
		return nil
	case c.Root == "":
		return []string{"node", "-e", runFromAbove, c.spell(file, root, top)}
	default:
		return []string{"node", c.spell(file, root, top)}
	}
}

// spell names a file from the client's own word for the root, or failing that from the top, for findAbove.
func (c Client) spell(file, root, top string) string {
	if c.Root == "" {
		return "./" + relative(top, file)
	}
	return c.Root + "/" + relative(root, file)
}

func relative(dir, file string) string {
	name, _ := filepath.Rel(dir, file) // both are absolute, and in one repository
	return filepath.ToSlash(name)
}

// findPackage returns the least deep folder at or under top that has a package.json and is wanted, or "".
func findPackage(top string, isWanted func(dir string) bool) string {
	for folders := []string{top}; len(folders) > 0; folders = folders[1:] {
		dir := folders[0]
		if exists(filepath.Join(dir, "package.json")) && isWanted(dir) {
			return dir
		}
		entries, _ := os.ReadDir(dir) // what cannot be read holds nothing for a team
		for _, entry := range entries {
			if name := entry.Name(); entry.IsDir() && name != "node_modules" && name[0] != '.' {
				folders = append(folders, filepath.Join(dir, name))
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
	// runnerCache matches the folders that npx, pnpm dlx and yarn dlx install a package in for one run.
	runnerCache     = regexp.MustCompile(`/(?:_npx/[^/]+|dlx/[^/]+/[^/]+|dlx-\d+)$`)
	registryVersion = regexp.MustCompile(`^[~^]?\d`)
)

// fetchedByName reports whether such a folder was filled from the registry, and not from a tarball.
func fetchedByName(dir string) bool { return registryVersion.MatchString(wantedVersion(dir)) }

// wantedVersion returns what the package in a folder asks for as its dependency on Cascade, or "".
func wantedVersion(dir string) string {
	var manifest struct{ Dependencies, DevDependencies, OptionalDependencies map[string]string }
	content, _ := os.ReadFile(filepath.Join(dir, "package.json"))
	_ = json.Unmarshal(bytes.TrimPrefix(content, []byte(byteOrderMark)), &manifest) // a broken one asks for nothing
	return cmp.Or(
		manifest.Dependencies[npmPackage],
		manifest.DevDependencies[npmPackage],
		manifest.OptionalDependencies[npmPackage],
	)
}

func isOnPath(executable string) bool {
	found, err := exec.LookPath("cascade")
	return err == nil && realPath(found) == executable
}

// isInstalledGlobally reports whether PATH has a link to the launcher, or a script that runs it, as pnpm makes and
// npm does on Windows. A project's own node_modules/.bin is on PATH only while npm runs something, and so is the
// folder that Yarn makes in its place.
func isInstalledGlobally() bool {
	found, err := exec.LookPath("cascade")
	if err != nil || slices.Contains(strings.Split(filepath.ToSlash(found), "/"), "node_modules") ||
		filepath.Dir(found) == os.Getenv("BERRY_BIN_FOLDER") {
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
