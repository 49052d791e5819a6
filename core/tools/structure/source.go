package structure

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// maxSourceBytes bounds a file that is read whole to check its hash.
const maxSourceBytes = 64 << 20

// readSource returns the text of an indexed file inside the root, provided that
// its bytes are those that were analysed.
func readSource(snapshot *project.Snapshot, path string) (string, error) {
	file, indexed := snapshot.Graph.File(path)
	switch {
	case !filepath.IsLocal(path):
		return "", outsideRoot(path)
	case !indexed:
		return "", tools.Errorf(tools.NotFound, "%s is not in the index", path)
	case snapshot.Root == "":
		return "", tools.Errorf(tools.StaleSource, "this graph is served without its source").
			Try("serve the project with --root to read its code")
	}
	content, err := readInside(snapshot.Root, path)
	if refusal, ok := errors.AsType[*tools.Error](err); ok {
		return "", refusal
	}
	const refresh = "ask again without --no-watch, or run cascade analyze"
	if err != nil {
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = cause.Err
		}
		return "", tools.Errorf(tools.StaleSource, "%s cannot be read: %v", path, err).Try(refresh)
	}
	if wire.Hash(content) != file.Hash {
		return "", tools.Errorf(tools.StaleSource, "%s has changed since it was analysed", path).Try(refresh)
	}
	return string(fact.Text(content)), nil
}

func outsideRoot(path string) error {
	return tools.Errorf(tools.OutsideRoot, "%s lies outside the project's root, so its source is not given out", tools.Clip(path)).
		Try("serve its own repository with a further --root")
}

func readInside(root, path string) ([]byte, error) {
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return nil, err
	}
	resolved, err := filepath.EvalSymlinks(filepath.Join(root, path))
	if err != nil {
		return nil, err
	}
	inside, err := filepath.Rel(root, resolved)
	if err != nil || !filepath.IsLocal(inside) {
		return nil, outsideRoot(path)
	}
	info, err := os.Stat(resolved)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is no longer a regular file")
	case info.Size() > maxSourceBytes:
		return nil, tools.Errorf(
			tools.BadArgument,
			"%s takes %d bytes; snippets come from files of up to %d",
			path,
			info.Size(),
			maxSourceBytes,
		)
	}
	// Opening in the root holds even if a link is swapped in after the check above.
	file, err := os.OpenInRoot(root, inside)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(file, maxSourceBytes))
	return content, errors.Join(err, file.Close())
}

// settingsFormats are those in which programs keep their settings, and so their passwords.
var settingsFormats = []string{".yml", ".yaml", ".properties", ".json", ".xml", ".toml", ".ini", ".conf", ".env"}

// isConfiguration also covers a file that was taken for source or schema only because it could not be parsed.
func isConfiguration(snapshot *project.Snapshot, path string) bool {
	if slices.Contains(snapshot.Configuration, path) {
		return true
	}
	g := snapshot.Graph
	file, _ := g.File(path)
	if file.Status == fact.Parsed || !slices.Contains(settingsFormats, strings.ToLower(filepath.Ext(path))) {
		return false
	}
	n, found := g.Find(graph.FileID(path))
	return !found || !slices.ContainsFunc(g.Out(n), func(e graph.Edge) bool { return e.Type == graph.Contains })
}
