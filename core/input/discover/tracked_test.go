package discover

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cascade-graph/cascade/core/input/statcache"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

func shell(t *testing.T, dir, script string) {
	t.Helper()
	command := exec.Command("sh", "-ec", script)
	command.Dir = dir
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func expectSelection(t *testing.T, source Source, root string, want ...string) *Result {
	t.Helper()
	result, err := Run(source, Request{Root: root, Lanes: testLanes, SchemaPatterns: []string{"*.sql"}})
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, describe(result)); diff != "" {
		t.Error(diff)
	}
	return result
}

func TestTrackedFilesAreReadOrNamed(t *testing.T) {
	top := t.TempDir()
	root := filepath.Join(top, "app")
	write(t, root, "../.gitignore=log/\n*.sql", "build.cfg", "log/a.b", "log/b.b", "log/old/c.b", "v1.sql", "out/d.b", "out/e.b")
	shell(t, root, "git init -q .. && git add -f log/a.b out/d.b && git config core.fsmonitor 'touch ran;:'")
	cache := statcache.New(root)
	first := expectSelection(t, cache, root,
		"back reads build.cfg", "back owns log/a.b", "build output or dependencies: out/",
		"ignored by .gitignore: log/b.b log/old/ v1.sql", reasonTrackedOutput+": out/d.b")
	if _, err := os.Stat(filepath.Join(top, "ran")); err == nil {
		t.Error("a program in the repository's configuration was run")
	}

	shell(t, root, "git add -f v1.sql && git rm -q --cached log/a.b out/d.b")
	if !cache.Recheck().Content || first.Rehash(cache) != nil {
		t.Error("a change to the index went unnoticed")
	}
	expectSelection(t, cache, root, "schema v1.sql", "build output or dependencies: out/", "ignored by .gitignore: log/")
}

type history struct {
	Source
	committed []string
}

func (h history) Committed() []string { return h.committed }

func TestAnEarlierCommitTracksItsOwnFiles(t *testing.T) {
	root := t.TempDir()
	write(t, root, ".gitignore=log/", "log/a.b")
	shell(t, root, "git init -q")
	expectSelection(t, history{statcache.New(root), []string{"log/a.b"}}, root, "back owns log/a.b")
}

func TestALinkedWorktreeHasItsOwnIndex(t *testing.T) {
	top := t.TempDir()
	write(t, top, "main/.gitignore=log/", "main/log/a.b")
	shell(t, top, "cd main; git init -q; git add -f .; git -c user.name=a -c user.email=a@b commit -qm c; git worktree add -q ../other")
	root := filepath.Join(top, "other")
	expectSelection(t, statcache.New(root), root, "back owns log/a.b")
}

func TestTrackedSourceInAToolsFolder(t *testing.T) {
	root := t.TempDir()
	write(t, root, ".tool/wrapper/a.b", ".tool/own.b", ".tool/report.py", ".tool/untracked.b")
	shell(t, root, "git init -q && git add .tool/wrapper .tool/own.b .tool/report.py")
	request := Request{Root: root, Lanes: []wire.Description{{
		Name: "back", Sources: []string{"*.b"}, Skip: []wire.SkipRule{{Dir: ".tool", Installed: []string{"wrapper/*"}}},
	}}}
	result, err := Run(statcache.New(root), request)
	if err != nil {
		t.Fatal(err)
	}
	want := []string{reasonSkipped + ": .tool/", reasonTrackedOutput + ": .tool/own.b"}
	if diff := cmp.Diff(want, describe(result)); diff != "" {
		t.Error(diff)
	}
	_, output := AllFiles(statcache.New(root), request)
	if diff := cmp.Diff([]string{".tool/own.b", ".tool/report.py"}, output); diff != "" {
		t.Error(diff)
	}
}
