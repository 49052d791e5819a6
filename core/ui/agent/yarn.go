package agent

import (
	"path/filepath"
	"strings"
)

// Yarn's Plug'n'Play makes no node_modules. One script at the top of its project teaches Node where each package is.
const (
	yarnResolver = ".pnp.cjs"

	// runWithYarn loads that script, and runs the launcher as the workspace in the second argument finds it.
	// Unlike `yarn run`, this works from a folder outside the workspace, and needs no shell on Windows.
	runWithYarn = "pnp = " + findAbove + "; require(pnp).setup(); " +
		"paths = [path.resolve(path.dirname(pnp), process.argv.splice(2, 1)[0])]; " +
		"import(url.pathToFileURL(require.resolve('" + npmPackage + "/cascade.js', {paths})))"
)

// yarnProject returns the folder of the Plug'n'Play project that unpacked an executable, or "".
func yarnProject(executable string) string {
	project, _, unplugged := strings.Cut(executable, filepath.FromSlash("/.yarn/unplugged/"))
	if !unplugged || !exists(filepath.Join(project, yarnResolver)) {
		return ""
	}
	return project
}

// yarnCommand returns nil for a project outside the repository at top, or with no workspace that depends on Cascade.
func (c Client) yarnCommand(project, root, top string) []string {
	if inside, err := filepath.Rel(top, project); err != nil || !filepath.IsLocal(inside) {
		return nil
	}
	workspace := findPackage(project, func(dir string) bool {
		isApart := dir != project && exists(filepath.Join(dir, "yarn.lock"))
		return !isApart && wantedVersion(dir) != ""
	})
	if workspace == "" {
		return nil
	}
	resolver := c.spell(filepath.Join(project, yarnResolver), root, top)
	return []string{"node", "-e", runWithYarn, resolver, relative(project, workspace)}
}
