package store

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A Cache is the store's private folder. Whatever is missing or damaged there
// is a miss, and a write that fails is dropped. The zero value holds nothing.
type Cache struct {
	dir      string
	readOnly bool
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Cache returns the private folder, or the zero Cache until a Lock has made it.
func (s Store) Cache() Cache {
	k, err := s.readKey()
	if err != nil {
		return Cache{}
	}
	dir := filepath.Join(s.path("cache"), k.cacheName)
	if !isFolder(filepath.Dir(dir)) || !isFolder(dir) {
		return Cache{}
	}
	return Cache{dir: dir}
}

// ReadOnly returns a view of the cache that drops every write.
func (c Cache) ReadOnly() Cache { return Cache{dir: c.dir, readOnly: true} }

// Writable reports whether writes are attempted.
func (c Cache) Writable() bool { return c.dir != "" && !c.readOnly }

// Read returns what was written under name, or nil. It starts on a multiple of eight.
func (c Cache) Read(name string) []byte { return c.read(name, readWhole) }

// Map is Read without the copy, for a process that ends soon. See Store.Load.
func (c Cache) Map(name string) []byte { return c.read(name, mapFile) }

func (c Cache) read(name string, load func(*os.File, int64) ([]byte, error)) []byte {
	if c.dir == "" {
		return nil
	}
	file, err := os.Open(filepath.Join(c.dir, name))
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil
	}
	content, _ := load(file, info.Size()) // a short read fails the checksum
	end := len(content) - crc32.Size
	if end < 0 || binary.LittleEndian.Uint32(content[end:]) != crc32.Checksum(content[:end], castagnoli) {
		return nil
	}
	return content[:end:end]
}

// Write replaces an entry.
func (c Cache) Write(name string, content []byte) {
	c.WriteWith(name, func(to io.Writer) error {
		_, err := to.Write(content)
		return err
	})
}

// WriteWith replaces an entry with what write gives, unless that fails.
func (c Cache) WriteWith(name string, write func(io.Writer) error) {
	if !c.Writable() {
		return
	}
	_ = replaceFileWith(filepath.Join(c.dir, name), func(file io.Writer) error {
		checksum := crc32.New(castagnoli)
		buffer := bufio.NewWriterSize(io.MultiWriter(file, checksum), 256<<10)
		if err := errors.Join(write(buffer), buffer.Flush()); err != nil {
			return err
		}
		return binary.Write(file, binary.LittleEndian, checksum.Sum32())
	})
}

// Remove drops an entry.
func (c Cache) Remove(name string) {
	if c.Writable() {
		_ = os.Remove(filepath.Join(c.dir, name))
	}
}

const lanesFolder = "lanes"

// Lane returns the folder of one build of a lane, or "" when it has none. The lane may
// write there if the cache is Writable.
func (c Cache) Lane(build string) string {
	dir := filepath.Join(c.dir, lanesFolder, build)
	if c.dir == "" || !c.readOnly && os.MkdirAll(dir, 0o700) != nil {
		return ""
	}
	return dir
}

// Empty drops every entry.
func (c Cache) Empty() {
	if c.Writable() {
		removeAllBut(c.dir, func(string) bool { return false })
	}
}

// Tidy drops what belongs to any lane build but these, and what killed processes left unfinished.
func (c Cache) Tidy(builds []string) {
	const abandoned = time.Minute
	if !c.Writable() {
		return
	}
	removeAllBut(filepath.Join(c.dir, lanesFolder), func(name string) bool { return slices.Contains(builds, name) })
	removeAllBut(c.dir, func(name string) bool {
		info, err := os.Lstat(filepath.Join(c.dir, name))
		return !strings.HasSuffix(name, unfinished) || err != nil || time.Since(info.ModTime()) < abandoned
	})
}
