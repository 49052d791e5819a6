// Package source gives out the text of files, and refuses what a tool must not show.
package source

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

// Read returns the text of an indexed file in a root that the user has named, provided that
// its bytes are those that were analysed.
func Read(snapshot *project.Snapshot, path string) (string, error) {
	file, indexed := snapshot.Graph.File(path)
	root, readable := snapshot.RootOf(path)
	switch {
	case !readable:
		return "", OutsideRoot(path)
	case !indexed:
		return "", tools.Errorf(tools.NotFound, "%s is not in the index", path)
	case snapshot.Root == "":
		return "", tools.Errorf(tools.StaleSource, "this graph is served without its source").
			Try("serve the project with --root to read its code")
	}
	content, err := readInside(filepath.Join(snapshot.Root, root), filepath.Join(snapshot.Root, path), path)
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

// OutsideRoot is the refusal of a file that lies in no such root.
func OutsideRoot(path string) error {
	const refusal = "%s lies outside the project's root, so its source is not given out"
	return tools.Errorf(tools.OutsideRoot, refusal, tools.Clip(path)).
		Try("name its repository with cascade analyze --extra-root")
}

// readInside reads a file that must lie in a root, links resolved. path is what messages call it.
func readInside(root, file, path string) ([]byte, error) {
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return nil, err
	}
	resolved, err := filepath.EvalSymlinks(file)
	if err != nil {
		return nil, err
	}
	inside, err := filepath.Rel(root, resolved)
	if err != nil || !filepath.IsLocal(inside) {
		return nil, OutsideRoot(path)
	}
	info, err := os.Stat(resolved)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is no longer a regular file")
	case info.Size() > maxSourceBytes:
		const tooLarge = "%s takes %d bytes; snippets come from files of up to %d"
		return nil, tools.Errorf(tools.BadArgument, tooLarge, path, info.Size(), maxSourceBytes)
	}
	// Opening in the root holds even if a link is swapped in after the check above.
	opened, err := os.OpenInRoot(root, inside)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(opened, maxSourceBytes))
	return content, errors.Join(err, opened.Close())
}

// settingsFormats are those in which programs keep their settings, and so their passwords.
var settingsFormats = []string{".yml", ".yaml", ".properties", ".json", ".xml", ".toml", ".ini", ".conf", ".env"}

// IsConfiguration also covers a file that was taken for source or schema only because it could not be parsed.
func IsConfiguration(snapshot *project.Snapshot, path string) bool {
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

// MayShow reports whether a file's lines may be quoted. One that no lane reads may be anything, such as a key.
func MayShow(snapshot *project.Snapshot, path string) bool {
	_, readable := snapshot.RootOf(path)
	_, indexed := snapshot.Graph.File(path)
	return readable && indexed && !IsConfiguration(snapshot, path)
}
