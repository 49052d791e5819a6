package link

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/project/config"
	"github.com/cascade-graph/cascade/lanes/java/project/layout"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

// loadProject reads the modules and the configuration, and returns their digest. Any file may depend on them.
func (l *Linker) loadProject(run *lane.Run) lane.Key {
	reader := projectReader{run: run, failed: map[string]error{}}
	reader.load(func() { l.layout = layout.Load(l.layout, run.Files, reader.read) })
	reader.load(func() { l.config = config.Load(l.config, l.layout, run.Files, descriptionsOf(run), reader.read) })
	return lane.Key(l.layout.Digest()).And(lane.NewKey(l.config.Sources()...))
}

// descriptionsOf returns the OpenAPI files that the profile names. It is untrusted, so they must lie in a root.
func descriptionsOf(run *lane.Run) (paths []string) {
	named, _ := run.Settings[config.DescriptionsSetting].([]any)
	for _, item := range named {
		file := path.Clean(fmt.Sprint(item))
		if filepath.IsLocal(file) ||
			slices.ContainsFunc(run.Roots, func(root string) bool { return strings.HasPrefix(file, root+"/") }) {
			paths = append(paths, file)
		} else {
			paths = append(paths, path.Base(file)+" (outside the project)")
		}
	}
	return paths
}

// A projectReader makes a build or configuration file that trips its parser count as unreadable.
type projectReader struct {
	run    *lane.Run
	last   string
	failed map[string]error
}

func (r *projectReader) read(path string) ([]byte, error) {
	if err := r.failed[path]; err != nil {
		return nil, err
	}
	r.last = path
	content, err := r.run.Read(path)
	return fact.Text(content), err
}

// load runs work, and after a panic runs it again without the file that it read last.
func (r *projectReader) load(work func()) {
	r.last = ""
	defer func() {
		if r.last == "" {
			return // with no file to blame, a panic goes on
		}
		if cause := recover(); cause != nil {
			r.failed[r.last] = fmt.Errorf("the lane failed on this file: %v", cause)
			r.load(work)
		}
	}()
	work()
}
