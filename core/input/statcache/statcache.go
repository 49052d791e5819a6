package statcache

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

// A Cache serves one caller at a time. Paths are relative to its root, with forward slashes.
type Cache struct {
	root    string
	records []*record
	// index is built on first use: a check that finds nothing changed never needs it.
	index map[key]*record
	// unsaved counts the records that a stored copy of the cache lacks.
	unsaved int
	// unreported says that List came upon a change before Recheck did.
	unreported bool
}

type key struct {
	path   string
	folder bool
}

// A record is what was last seen at a path.
type record struct {
	key
	stamp stamp
	// settled says that any later change must alter the stamp.
	settled bool
	// hash covers a file's bytes or a folder's entries; empty when unreadable.
	hash    string
	entries []Entry
	used    bool
}

// New returns a cache that has seen nothing.
func New(root string) *Cache { return &Cache{root: root} }

// List returns a folder's entries, ordered by name, and false when it cannot be read.
func (s *Cache) List(dir string) ([]Entry, bool) {
	l, known := s.find(key{dir, true})
	if before := l.hash; !known || l.entries == nil && before != "" {
		s.read(l)
		s.unreported = s.unreported || known && l.hash != before
	}
	return l.entries, l.hash != ""
}

// Hashes returns the hex SHA-256 of each file; empty where no regular file can be read.
func (s *Cache) Hashes(paths []string) []string {
	records := make([]*record, len(paths))
	var unseen []*record
	for i, path := range paths {
		var known bool
		if records[i], known = s.find(key{path, false}); !known {
			unseen = append(unseen, records[i])
		}
	}
	parallel.For(len(unseen), func(i int) { s.read(unseen[i]) })
	hashes := make([]string, len(paths))
	for i, l := range records {
		hashes[i] = l.hash
	}
	return hashes
}

// Open reads a regular file without recording it. It is safe for concurrent use.
func (s *Cache) Open(path string) (io.ReadCloser, error) { return OpenRegular(s.abs(path)) }

// Unmark starts over the marking of which paths have been asked about.
func (s *Cache) Unmark() {
	for _, l := range s.records {
		l.used = false
	}
}

// Sweep forgets the paths that nobody has asked about since Unmark.
func (s *Cache) Sweep() {
	s.records = slices.DeleteFunc(s.records, func(l *record) bool {
		if !l.used {
			delete(s.index, l.key)
		}
		return !l.used
	})
}

func (s *Cache) find(at key) (l *record, known bool) {
	if s.index == nil {
		s.index = make(map[key]*record, len(s.records))
		for _, l := range s.records {
			s.index[l.key] = l
		}
	}
	l, known = s.index[at]
	if !known {
		l = &record{key: at}
		s.index[at] = l
		s.records = append(s.records, l)
		s.unsaved++
	}
	l.used = true
	return l, known
}

func (s *Cache) abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return s.root + string(filepath.Separator) + filepath.FromSlash(path)
}

// read stamps before it reads, so a write in between shows as a changed stamp next time.
func (s *Cache) read(l *record) {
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
	_, found := slices.BinarySearchFunc(
		entries,
		name,
		func(e Entry, name string) int { return strings.Compare(e.Name, name) },
	)
	return found
}
