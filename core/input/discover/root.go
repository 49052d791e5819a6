package discover

import (
	"os"
	"path/filepath"
)

// Repository returns the top of the Git work tree that holds the absolute folder dir.
func Repository(dir string) (string, bool) { return nearest(dir, ".git") }

// ProjectRoot returns the nearest folder at or above dir that has been analysed
// or is the top of a Git work tree. Failing that, dir is the project.
func ProjectRoot(dir string) string {
	if root, found := nearest(dir, ".cascade", ".git"); found {
		return root
	}
	return dir
}

func nearest(dir string, markers ...string) (string, bool) {
	for {
		for _, marker := range markers {
			if _, err := os.Lstat(filepath.Join(dir, marker)); err == nil {
				return dir, true
			}
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return "", false
		}
		dir = parent
	}
}
