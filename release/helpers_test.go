package release

import (
	"bytes"
	"cmp"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var distFlag = flag.String("dist", "", "the `folder` that `make npm` has filled, with one version")

// inDist returns the absolute paths of the files that match, of which there must be some.
func inDist(t *testing.T, pattern string) []string {
	t.Helper()
	if *distFlag == "" {
		t.Skip("there is no -dist; run make test-release")
	}
	found, _ := filepath.Glob(filepath.Join(abs(t, *distFlag), pattern))
	if len(found) == 0 {
		t.Fatalf("%s has no %s", *distFlag, pattern)
	}
	return found
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func abs(t *testing.T, path string) string {
	t.Helper()
	path, err := filepath.Abs(path)
	must(t, err)
	return path
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o755))
}

func replaceIn(t *testing.T, path, old, replacement string) {
	t.Helper()
	text := read(t, path)
	expect(t, text, old)
	write(t, path, strings.Replace(text, old, replacement, 1))
}

func expect(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

func expectNo(t *testing.T, text, unwanted string) {
	t.Helper()
	if strings.Contains(text, unwanted) {
		t.Errorf("want no %q in:\n%s", unwanted, text)
	}
}

// A user runs programs in one folder.
type user struct {
	t   *testing.T
	dir string
	env []string
}

// newUser has a new, empty home folder, and neither Go nor Cascade on PATH.
func newUser(t *testing.T) user {
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		has := func(name string) bool { _, err := exec.LookPath(filepath.Join(dir, name)); return err == nil }
		return (has("go") || has("cascade")) && !has("git")
	})
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	return user{t, home, os.Environ()}.with(
		"PATH="+strings.Join(path, string(os.PathListSeparator)), "HOME="+home, "XDG_CONFIG_HOME="+home,
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
	)
}

func (u user) with(env ...string) user { return user{u.t, u.dir, slices.Concat(u.env, env)} }

func (u user) in(dir string) user {
	must(u.t, os.MkdirAll(u.path(dir), 0o755))
	return user{u.t, u.path(dir), u.env}
}

func (u user) path(name string) string { return filepath.Join(u.dir, name) }

func (u user) onPath(dir string) user {
	for _, setting := range slices.Backward(u.env) {
		if path, ok := strings.CutPrefix(setting, "PATH="); ok {
			return u.with("PATH=" + dir + string(os.PathListSeparator) + path)
		}
	}
	return u.with("PATH=" + dir)
}

func (u user) command(words ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.t.Context(), words[0], words[1:]...)
	cmd.Dir, cmd.Env = u.dir, u.env
	return cmd
}

// exits runs a program that must end with this code. It returns its output, with its errors if that is not 0.
func (u user) exits(code int, words ...string) string {
	u.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := u.command(words...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil || cmd.ProcessState.ExitCode() != code {
		u.t.Fatalf("%q: %v, want exit code %d\n%s%s", words, err, code, &stdout, &stderr)
	}
	if code != 0 {
		return stdout.String() + stderr.String()
	}
	return stdout.String()
}

func (u user) run(words ...string) string { u.t.Helper(); return u.exits(0, words...) }

func (u user) shell(script string) string { u.t.Helper(); return u.run("sh", "-ec", script) }

// The files of examples/shop that the tests edit.
const (
	schemaFile = "db/schema.sql"
	reportFile = "orders/src/main/java/shop/report/ReportMapper.java"
)

// copyShop fills the user's folder with examples/shop, never analysed.
func (u user) copyShop(lineEnd string) user {
	source := os.DirFS("../examples/shop")
	must(u.t, fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == ".cascade" {
			return cmp.Or(err, fs.SkipDir)
		}
		if !entry.IsDir() {
			write(u.t, u.path(path), strings.ReplaceAll(read(u.t, "../examples/shop/"+path), "\n", lineEnd))
		}
		return nil
	}))
	return u
}

func (u user) commit() string {
	u.run("git", "add", ".")
	u.run("git", "commit", "--quiet", "--allow-empty", "--message", "work")
	return strings.TrimSpace(u.run("git", "rev-parse", "HEAD"))
}

// expectMainJob asks about two columns of the shop, for which every lane must have run.
func (u user) expectMainJob(cascade ...string) {
	u.t.Helper()
	expect(u.t, u.run(append(slices.Clip(cascade), "impact", "orders.total")...), "POST /orders", "/revenue")
	expect(u.t, u.run(append(slices.Clip(cascade), "impact", "parcels", "--json")...), "parcels.service.ts", "screen:")
}
