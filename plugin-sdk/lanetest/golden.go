package lanetest

import (
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/cascade-graph/cascade/plugin-sdk/facttext"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

var update = flag.Bool("update", false, "rewrite the expected facts of lanetest fixtures")

const factsFile = "facts"

// Golden runs every .txtar archive under dir as a subtest. An archive holds a
// project and, in a file named "facts", what the lane must find in it; the
// -update flag rewrites that file. Lines of the archive's comment may say:
//
//	sorts: calls endpoint     compare only these sorts of fact
//	unowned: shared/**        another lane owns these sources
//	settings: {"key": "x"}    the lane's settings
//	dialect: postgresql       as if the user chose it
//	library: {"role": …}      a row of the profile
//
// Shared statements are shown as answers show them, inside the statements that run them.
// Each project must also give the same shards from the lane's disk cache.
func Golden[L lane.Lane](t *testing.T, newLane func() L, dir string) {
	t.Helper()
	for _, path := range Archives(t, dir) {
		t.Run(strings.TrimSuffix(strings.TrimPrefix(path, dir+"/"), ".txtar"), func(t *testing.T) {
			New(t, newLane).checkArchive(path)
		})
	}
}

// Archives returns the paths of the .txtar files under dir, and fails the test if there are none.
func Archives(t testing.TB, dir string) []string {
	t.Helper()
	var paths []string
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".txtar") {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("no .txtar fixtures under %s: %v", dir, err)
	}
	return paths
}

// Files returns the project in the archive at path, without its expected facts.
func Files(t testing.TB, path string) map[string]string {
	t.Helper()
	files := filesOf(readArchive(t, path))
	delete(files, factsFile)
	return files
}

func (p *Project) checkArchive(path string) {
	archive := readArchive(p.t, path)
	files := filesOf(archive)
	want := splitLines(files[factsFile])
	delete(files, factsFile)
	sorts := p.configure(string(archive.Comment))

	got := facttext.Lines(inlineShared(p.Analyze(files)), sorts...)
	if *update {
		archive.Files = slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return f.Name == factsFile })
		archive.Files = append(archive.Files, txtar.File{Name: factsFile, Data: []byte(strings.Join(got, "\n"))})
		if err := os.WriteFile(path, txtar.Format(archive), 0o600); err != nil {
			p.t.Fatal(err)
		}
	} else if diff := facttext.Diff(want, got); diff != "" {
		p.t.Errorf("%s: facts differ (-update accepts them):\n%s", path, diff)
	}

	cached := p.anew(p.workspace.Request.CacheDir)
	cached.Analyze(files)
	cached.agreesWith(p, "summaries read from the disk cache give another result")
}

// configure applies an archive's options, and returns the sorts to compare.
func (p *Project) configure(comment string) (sorts []string) {
	for line := range strings.Lines(comment) {
		switch key, value, _ := strings.Cut(line, ":"); key {
		case "sorts":
			sorts = strings.Fields(value)
		case "unowned":
			p.Owns = func(path string) bool { return !wire.Match(strings.Fields(value), path) }
		case "dialect":
			p.Dialect = strings.TrimSpace(value)
		case "library":
			var row library.Row
			if err := json.Unmarshal([]byte(value), &row); err != nil {
				p.t.Fatalf("library: %v", err)
			}
			if fault := row.Check(); fault != nil {
				p.t.Fatalf("library: %v", fault)
			}
			p.Libraries = append(p.Libraries, row)
		case "settings":
			if err := json.Unmarshal([]byte(value), &p.Settings); err != nil {
				p.t.Fatalf("settings: %v", err)
			}
		}
	}
	return sorts
}

func readArchive(t testing.TB, path string) *txtar.Archive {
	t.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func filesOf(archive *txtar.Archive) map[string]string {
	files := make(map[string]string, len(archive.Files))
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files
}
