package store

import (
	"encoding/binary"
	"hash/crc32"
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

// Read returns what was written under name, or nil.
func (c Cache) Read(name string) []byte {
	if c.dir == "" {
		return nil
	}
	content, _ := os.ReadFile(filepath.Join(c.dir, name))
	end := len(content) - crc32.Size
	if end < 0 || binary.LittleEndian.Uint32(content[end:]) != crc32.Checksum(content[:end], castagnoli) {
		return nil
	}
	return content[:end]
}

// Write replaces an entry. It may append to content.
func (c Cache) Write(name string, content []byte) {
	if c.Writable() {
		_ = replaceFile(filepath.Join(c.dir, name), binary.LittleEndian.AppendUint32(content, crc32.Checksum(content, castagnoli)))
	}
}

// Remove drops an entry.
func (c Cache) Remove(name string) {
	if c.Writable() {
		_ = os.Remove(filepath.Join(c.dir, name))
	}
}

const lanesFolder = "lanes"

// Lane returns the folder of one build of a lane, empty when it has none, and the
// log of the shards that it has sent. The lane may write there if the cache is Writable.
func (c Cache) Lane(build string) (dir string, shards *ShardLog) {
	home := filepath.Join(c.dir, lanesFolder, build)
	dir = filepath.Join(home, "own")
	if c.dir == "" || !c.readOnly && os.MkdirAll(dir, 0o700) != nil {
		return "", &ShardLog{readOnly: true}
	}
	return dir, &ShardLog{path: filepath.Join(home, "shards"), readOnly: c.readOnly}
}

// Empty drops what the lanes and earlier comparisons have left.
func (c Cache) Empty() {
	c.Tidy(nil)
	if c.Writable() {
		_ = os.RemoveAll(filepath.Join(c.dir, graphsFolder))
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
