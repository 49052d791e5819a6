// Package survey reads a project's files and folders and remembers each look,
// so that one quick pass can later tell whether any would now come out differently.
package survey

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cascade-graph/cascade/core/internal/parallel"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// An Entry is a name in a folder.
type Entry struct {
	Name string
	// Type holds the type bits of a file mode.
	Type fs.FileMode
}

// A Survey serves one caller at a time. Paths are relative to its root, with forward slashes.
type Survey struct {
	root  string
	looks []*look
	// index is built on first use: a check that finds nothing changed never needs it.
	index map[place]*look
	// news counts the looks that a stored copy of the survey would have to repeat.
	news int
	// unreported says that List came upon a change before Recheck did.
	unreported bool
}

type place struct {
	path   string
	folder bool
}

// A look is what was last seen at a place.
type look struct {
	place
	stamp stamp
	// settled says that any later change must alter the stamp.
	settled bool
	// hash covers a file's bytes or a folder's entries; empty when unreadable.
	hash    string
	entries []Entry
	used    bool
}

// New returns a survey that has seen nothing.
func New(root string) *Survey { return &Survey{root: root} }

// List returns a folder's entries, ordered by name, and false when it cannot be read.
func (s *Survey) List(dir string) ([]Entry, bool) {
	l, known := s.find(place{dir, true})
	if before := l.hash; !known || l.entries == nil && before != "" {
		s.take(l)
		s.unreported = s.unreported || known && l.hash != before
	}
	return l.entries, l.hash != ""
}

// Hashes returns the hex SHA-256 of each file; empty where no regular file can be read.
func (s *Survey) Hashes(paths []string) []string {
	looks := make([]*look, len(paths))
	var unseen []*look
	for i, path := range paths {
		var known bool
		if looks[i], known = s.find(place{path, false}); !known {
			unseen = append(unseen, looks[i])
		}
	}
	parallel.For(len(unseen), func(i int) { s.take(unseen[i]) })
	hashes := make([]string, len(paths))
	for i, l := range looks {
		hashes[i] = l.hash
	}
	return hashes
}

// Open reads a regular file without recording the look. It is safe for concurrent use.
func (s *Survey) Open(path string) (io.ReadCloser, error) { return OpenRegular(s.abs(path)) }

// Unmark starts over the record of which places have been asked about.
func (s *Survey) Unmark() {
	for _, l := range s.looks {
		l.used = false
	}
}

// Sweep forgets the places that nobody has asked about since Unmark.
func (s *Survey) Sweep() {
	s.looks = slices.DeleteFunc(s.looks, func(l *look) bool {
		if !l.used {
			delete(s.index, l.place)
		}
		return !l.used
	})
}

func (s *Survey) find(at place) (l *look, known bool) {
	if s.index == nil {
		s.index = make(map[place]*look, len(s.looks))
		for _, l := range s.looks {
			s.index[l.place] = l
		}
	}
	if l, known = s.index[at]; !known {
		l = &look{place: at}
		s.index[at] = l
		s.looks = append(s.looks, l)
		s.news++
	}
	l.used = true
	return l, known
}

func (s *Survey) abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return s.root + string(filepath.Separator) + filepath.FromSlash(path)
}

// take stamps before it reads, so a write in between shows as a changed stamp next time.
func (s *Survey) take(l *look) {
	path, now := s.abs(l.path), time.Now()
	l.stamp = stampOf(path)
	if l.folder {
		l.entries, l.hash = readFolder(path)
	} else {
		l.hash = hashFile(path)
	}
	// A failure to read may pass without leaving a mark on the stamp.
	l.settled = l.stamp.settledAt(now) && (l.hash != "" || l.stamp == stamp{})
}

func readFolder(path string) ([]Entry, string) {
	found, err := os.ReadDir(path)
	if err != nil {
		return nil, ""
	}
	entries := make([]Entry, len(found))
	text := make([]byte, 0, 1024)
	for i, entry := range found {
		entries[i] = Entry{entry.Name(), entry.Type()}
		text = append(append(text, entry.Name()...), 0, byte(entry.Type()>>24), byte(entry.Type()>>16))
	}
	return entries, wire.Hash(text)
}

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

func hashFile(path string) string {
	file, err := OpenRegular(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	buffer, _ := buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buffer)
	sum := sha256.New()
	// The wrapper hides File.WriteTo, which would allocate a buffer for every file.
	if _, err := io.CopyBuffer(sum, struct{ io.Reader }{file}, buffer[:]); err != nil {
		return ""
	}
	return hex.EncodeToString(sum.Sum(nil))
}

var errNotRegular = errors.New("not a regular file")

// OpenRegular opens a file for reading. It refuses a pipe or a device instead of waiting on it.
func OpenRegular(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDONLY|nonBlocking, 0)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		_ = file.Close()
		return nil, &fs.PathError{Op: "open", Path: path, Err: errNotRegular}
	}
	return file, nil
}

// Has reports whether entries, ordered by name, hold one of this name.
func Has(entries []Entry, name string) bool {
	_, found := slices.BinarySearchFunc(entries, name, func(e Entry, name string) int { return strings.Compare(e.Name, name) })
	return found
}
