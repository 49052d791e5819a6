// Package e2e tests the real executables. Run it with -count=1: Go's test cache
// does not know what they are built from.
package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var (
	// repoDir is the root of this repository.
	repoDir string
	// binDir holds cascade and its lanes. CASCADE_E2E_BIN names a folder that already does.
	binDir string
)

func TestMain(m *testing.M) {
	code, err := buildAndRun(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func buildAndRun(m *testing.M) (code int, err error) {
	if repoDir, err = filepath.Abs(filepath.Join("..", "..")); err != nil {
		return 0, err
	}
	if binDir = os.Getenv("CASCADE_E2E_BIN"); binDir != "" {
		return m.Run(), nil
	}
	if binDir, err = os.MkdirTemp("", "cascade-e2e-"); err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(binDir) }()
	build := exec.Command("go", "build", "-o", binDir+string(filepath.Separator), "./cascade...")
	build.Dir = filepath.Join(repoDir, "cmd")
	if output, err := build.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("build the executables: %w\n%s", err, output)
	}
	return m.Run(), nil
}
