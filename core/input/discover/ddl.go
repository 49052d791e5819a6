package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// selectDDL adds the schema files that the user named, whatever Git ignores.
func (w *walker) selectDDL(result *Result) {
	var paths []string
	for _, entry := range w.DDL {
		found := w.expandDDL(entry)
		if len(found) == 0 {
			result.NoDDL = append(result.NoDDL, entry)
		}
		for _, name := range found {
			if !slices.Contains(paths, name) {
				paths = append(paths, name)
			}
		}
	}
	for _, name := range paths {
		result.Schema = append(result.Schema, SchemaFile{Path: name, Explicit: true})
		if c, candidate := w.files[name]; candidate {
			c.schema = false
			w.files[name] = c
		}
	}
}

func (w *walker) expandDDL(entry string) []string {
	if w.consult(entry) {
		return []string{entry}
	}
	if _, isFolder := w.source.List(entry); isFolder {
		return w.filesBelow(entry, -1, func(name string) bool { return w.schema.match(name, path.Base(name)) })
	}
	base, pattern := doublestar.SplitPattern(entry)
	depth := strings.Count(pattern, "/")
	if strings.Contains(pattern, "**") {
		depth = -1
	}
	return w.filesBelow(base, depth, func(name string) bool {
		return doublestar.MatchUnvalidated(pattern, tree{top: base}.inside(name))
	})
}

// filesBelow goes down depth folders, or all the way when depth is negative.
func (w *walker) filesBelow(dir string, depth int, wanted func(string) bool) []string {
	var found []string
	entries, _ := w.source.List(dir)
	for _, entry := range entries {
		switch name := join(dir, entry.Name); {
		case entry.Type.IsRegular() && wanted(name):
			found = append(found, name)
		case entry.Type.IsDir() && depth != 0 && !slices.Contains(bookkeeping, entry.Name):
			found = append(found, w.filesBelow(name, depth-1, wanted)...)
		}
	}
	return found
}
