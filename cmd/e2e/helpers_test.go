package e2e

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// newProject writes the files of a txtar archive to a new folder named shop, and returns it.
func newProject(t *testing.T, archive string) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "shop")
	must(t, os.Mkdir(root, 0o755))
	for _, file := range txtar.Parse([]byte(archive)).Files {
		writeFile(t, root, file.Name, string(file.Data))
	}
	return root
}

// newShop returns a copy of examples/shop that has never been analysed.
func newShop(t *testing.T) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "shop")
	must(t, copyProject(root, "examples/shop"))
	return root
}

// copyProject copies a folder of this repository without its analysis.
func copyProject(to, from string) error {
	source := os.DirFS(filepath.Join(repoDir, from))
	return fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == ".cascade":
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, path), 0o755)
		}
		data, err := fs.ReadFile(source, path)
		return errors.Join(err, os.WriteFile(filepath.Join(to, path), data, 0o644))
	})
}

func writeFile(t *testing.T, root, path, text string) {
	t.Helper()
	path = filepath.Join(root, path)
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// cascadeCommand returns the command to run cascade in dir, killed when the test ends.
func cascadeCommand(t *testing.T, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), filepath.Join(binDir, "cascade"), args...)
	cmd.Dir = dir
	return cmd
}

// An outcome is how a run of cascade ended.
type outcome struct {
	stdout, stderr string
	code           int
}

// tryCascade runs cascade in dir, whatever its exit code.
func tryCascade(t *testing.T, dir string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := cascadeCommand(t, dir, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// cascade runs cascade in dir, which must succeed, and returns its output.
func cascade(t *testing.T, dir string, args ...string) string {
	t.Helper()
	got := tryCascade(t, dir, args...)
	if got.code != 0 {
		t.Fatalf("cascade %q exited with %d\n%s%s", args, got.code, got.stdout, got.stderr)
	}
	return got.stdout
}
