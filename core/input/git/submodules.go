package git

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Visit is the outcome of comparing one submodule.
type Visit struct {
	// Dir is its absolute folder.
	Dir string
	// Shortfall says how the comparison fell short; it is empty when it did not.
	Shortfall string
}

// submodules returns the commit that commit records for each submodule, by path.
func (r *Repository) submodules(ctx context.Context, commit string) (map[string]string, error) {
	folders, err := r.run(ctx, "", "ls-tree", "-r", "-d", "-z", commit)
	recorded := map[string]string{}
	for _, record := range fields(folders) {
		header, path, _ := strings.Cut(record, "\t")
		if id, found := strings.CutPrefix(header, string(Submodule)+" commit "); found {
			recorded[path] = id
		}
	}
	return recorded, err
}

// addSubmodules takes the recorded commits by path; that of a submodule added since is empty.
func (s *search) addSubmodules(ctx context.Context, r *Repository, recorded map[string]string) error {
	for _, path := range slices.Sorted(maps.Keys(recorded)) {
		dir := r.abs(path)
		if !filepath.IsLocal(path) || !s.wanted(dir) {
			continue
		}
		shortfall, err := s.addSubmodule(ctx, dir, recorded[path])
		if err != nil {
			return fmt.Errorf("the submodule %s cannot be compared: %w", path, err)
		}
		s.visits = append(s.visits, Visit{dir, shortfall})
	}
	return nil
}

func (s *search) addSubmodule(ctx context.Context, dir, commit string) (shortfall string, err error) {
	link, moved := s.suspects[dir]
	if entries, _ := os.ReadDir(dir); !moved && len(entries) == 0 {
		return "", nil
	}
	// Where there is no checkout, Git finds the repository around it.
	r, err := Open(ctx, dir)
	if err != nil || r.Top != dir {
		return "has no checkout that Git can read, so its changes are unknown", nil
	}
	if commit == "" {
		if commit, err = r.line(ctx, "hash-object", "-t", "tree", "--stdin"); err != nil {
			return "", err
		}
	} else if _, err := r.commit(ctx, commit); err != nil {
		lack := fmt.Sprintf("lacks the commit %.12s that the base records (git fetch in it)", commit)
		head, err := r.Base(ctx, "")
		if err != nil {
			return lack + ", so its changes are unknown", nil
		}
		return lack + ", so it is compared with its HEAD", s.add(ctx, r, head)
	}
	// Its files now speak for it.
	if link.Was == Absent || link.Was == Submodule {
		delete(s.suspects, dir)
	}
	return "", s.add(ctx, r, commit)
}
