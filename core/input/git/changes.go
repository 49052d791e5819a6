package git

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/cascade-graph/cascade/core/internal/parallel"
)

// A Change is a path whose content in the work tree is not that in a commit.
type Change struct {
	// Path is absolute.
	Path string
	// Was is what the commit has there, and Blob that file's id in Repository.
	Was        Kind
	Blob       string
	Repository *Repository
}

// Kind is what a commit has at a path, as Git spells its mode.
type Kind string

// The kinds that are not regular files.
const (
	Absent    Kind = "000000"
	Symlink   Kind = "120000"
	Submodule Kind = "160000"
)

// Changes compares the work tree, staged and untracked files included, with a commit. It goes
// on into each submodule whose folder is wanted, with the commit that is recorded for it.
func (r *Repository) Changes(
	ctx context.Context, commit string, wanted func(dir string) bool,
) ([]Change, []Visit, error) {
	s := &search{wanted: wanted, suspects: map[string]Change{}}
	if err := s.add(ctx, r, commit); err != nil {
		return nil, nil, err
	}
	// Git goes by stamps, so a file that was only touched is among the suspects.
	paths := slices.Sorted(maps.Keys(s.suspects))
	differs := make([]bool, len(paths))
	parallel.For(len(paths), func(i int) { differs[i] = s.suspects[paths[i]].differs() })
	var changes []Change
	for i, path := range paths {
		if differs[i] {
			changes = append(changes, s.suspects[path])
		}
	}
	return changes, s.visits, nil
}

// A search gathers, by path, what may have changed in a repository and its submodules.
type search struct {
	wanted   func(dir string) bool
	suspects map[string]Change
	visits   []Visit
}

func (s *search) add(ctx context.Context, r *Repository, commit string) error {
	var tracked, untracked []byte
	var recorded map[string]string
	var asking errgroup.Group
	asking.Go(func() (err error) {
		tracked, err = r.run(ctx, "", "diff-index", "--raw", "-z", "--no-abbrev", "--no-renames",
			"--ignore-submodules=dirty", commit, "--")
		return err
	})
	asking.Go(func() (err error) {
		untracked, err = r.run(ctx, "", "ls-files", "-z", "--others", "--exclude-standard")
		return err
	})
	asking.Go(func() (err error) {
		recorded, err = r.submodules(ctx, commit)
		return err
	})
	if err := asking.Wait(); err != nil {
		return err
	}
	// Each is ":<old mode> <new mode> <old id> <new id> <status>", then its path.
	for record := range slices.Chunk(fields(tracked), 2) {
		if header := strings.Fields(record[0]); len(header) == 5 && len(record) == 2 {
			s.suspect(Change{Path: r.abs(record[1]), Was: Kind(header[0][1:]), Blob: header[2], Repository: r})
			if _, known := recorded[record[1]]; !known && Kind(header[1]) == Submodule {
				recorded[record[1]] = ""
			}
		}
	}
	for _, path := range fields(untracked) {
		s.suspect(Change{Path: r.abs(path), Was: Absent})
	}
	return s.addSubmodules(ctx, r, recorded)
}

// suspect keeps what is known of a path's past: a file can move between a repository and its submodule.
func (s *search) suspect(c Change) {
	if _, known := s.suspects[c.Path]; !known || c.Was != Absent {
		s.suspects[c.Path] = c
	}
}

func (r *Repository) abs(path string) string { return filepath.Join(r.Top, filepath.FromSlash(path)) }

func (c Change) differs() bool {
	info, err := os.Lstat(c.Path)
	switch {
	case err != nil:
		return c.Was != Absent
	case c.Was == Absent || c.Was == Submodule:
		return true
	case c.Was == Symlink:
		target, err := os.Readlink(c.Path)
		return err != nil || !c.holds(strings.NewReader(target), int64(len(target)))
	}
	return !info.Mode().IsRegular() || c.differsFromFile(info.Size())
}

func (c Change) differsFromFile(size int64) bool {
	const largestText = 32 << 20
	file, err := os.Open(c.Path)
	if err != nil {
		return true
	}
	defer func() { _ = file.Close() }()
	if c.holds(file, size) {
		return false
	}
	if size > largestText {
		return true
	}
	// A checkout may have CRLF where the commit has LF.
	content, err := io.ReadAll(io.NewSectionReader(file, 0, size))
	content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
	return err != nil || !c.holds(bytes.NewReader(content), int64(len(content)))
}

// holds reports whether the change's blob has this content.
func (c Change) holds(content io.Reader, size int64) bool {
	sum := sha1.New() //nolint:gosec // the hash that Git names objects by
	if len(c.Blob) == 2*sha256.Size {
		sum = sha256.New()
	}
	_, _ = fmt.Fprintf(sum, "blob %d\x00", size)
	_, err := io.Copy(sum, content)
	return err == nil && hex.EncodeToString(sum.Sum(nil)) == c.Blob
}

// Blobs returns the content of each of these files.
func (r *Repository) Blobs(ctx context.Context, ids []string) ([][]byte, error) {
	out, err := r.run(ctx, strings.Join(ids, "\n")+"\n", "cat-file", "--batch")
	if err != nil {
		return nil, fmt.Errorf("the base's files cannot be read, as happens in a partial clone: %w", err)
	}
	blobs := make([][]byte, len(ids))
	for i, id := range ids {
		header, rest, _ := bytes.Cut(out, []byte("\n"))
		size, err := strconv.Atoi(strings.TrimPrefix(string(header), id+" blob "))
		if err != nil || size < 0 || size >= len(rest) {
			return nil, fmt.Errorf("the object %s of the base is missing, as happens in a partial clone", id)
		}
		blobs[i], out = rest[:size:size], rest[size+1:]
	}
	return blobs, nil
}
