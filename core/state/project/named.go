package project

import (
	"os"
	"path/filepath"

	"github.com/cascade-graph/cascade/core/input/discover"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// A profile, and the recorded flags too, can come with a repository, and could name any folder as an extra root.
// So source outside the root is given out only if a mark among the user's own settings says that they typed its folder.

func markOf(root, extra string) (string, error) {
	settings, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	dir, err := filepath.EvalSymlinks(filepath.Join(root, extra))
	return filepath.Join(settings, "cascade", "extra-roots", wire.Hash([]byte(root+"\x00"+dir))), err
}

// MarkNamed records that the user named these extra roots of the project.
func (p *Project) MarkNamed(extraRoots []string) error {
	for _, extra := range extraRoots {
		mark, err := markOf(p.root, extra)
		if err == nil {
			err = os.MkdirAll(filepath.Dir(mark), 0o700)
		}
		if err == nil {
			err = os.WriteFile(mark, nil, 0o600)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// RootOf returns the root, relative to the project's, inside which a file's source may be given out.
func (s *Snapshot) RootOf(path string) (root string, ok bool) {
	if filepath.IsLocal(path) {
		return ".", true
	}
	for _, extra := range s.Scope.Roots {
		if extra == "." || s.Root == "" || !discover.Within(path, extra) {
			continue
		}
		if mark, err := markOf(s.Root, extra); err == nil {
			if _, err := os.Lstat(mark); err == nil {
				return extra, true
			}
		}
	}
	return "", false
}
