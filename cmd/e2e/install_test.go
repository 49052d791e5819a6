package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/cascade-graph/cascade/witness/need"
)

// expectInstalled analyses the example through a symbolic link to an installed
// cascade, with nothing of this checkout on PATH.
func expectInstalled(t *testing.T, executable string) {
	t.Helper()
	links := t.TempDir()
	must(t, os.Symlink(executable, filepath.Join(links, "cascade")))
	output := shell(t, newShop(t), "cascade version; cascade completion bash; cascade impact orders.total", "PATH="+links)
	expectText(t, output, "cascade 9.9.9", "bash completion", "POST /orders", "/revenue")
}

func TestTheArchiveWorksOutsideTheCheckout(t *testing.T) {
	t.Parallel()
	dist := t.TempDir()
	shell(t, repoDir, `make dist VERSION=9.9.9 DIST="$OUT"`, "OUT="+dist)
	shell(t, dist, "sha256sum -c ./*.sha256; mkdir unpacked; tar -xzf ./*.tar.gz -C unpacked --strip-components 1")
	expectInstalled(t, filepath.Join(dist, "unpacked", "cascade"))
}

func TestACloneInstalls(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat(filepath.Join(repoDir, ".git")); err != nil {
		need.SkipOutsideCI(t, "this copy of the source is no Git repository")
	}
	dir := t.TempDir()
	shell(t, dir, `git clone -q --depth 1 "file://$CASCADE" clone; make -C clone install VERSION=9.9.9; rm -rf clone`, "GOBIN="+filepath.Join(dir, "bin"))
	expectInstalled(t, filepath.Join(dir, "bin", "cascade"))
}
