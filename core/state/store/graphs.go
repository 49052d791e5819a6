package store

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cascade-graph/cascade/core/graph"
)

// The cache keeps the graphs of a few base commits. A file holds a graph, a label of the
// caller's, and then the label's length and checksum. The graph has a checksum of its own.
const (
	graphsFolder = "graphs"
	trailerSize  = 8
	// The graphs used last stay: two, for HEAD and a merge base, or one if two would take too much room.
	keptGraphs, keptBytes = 2, 128 << 20
)

// ReadGraph returns what WriteGraph stored under name, or nil. For mapped, see Store.Load.
func (c Cache) ReadGraph(name string, mapped bool) (g *graph.Graph, label []byte) {
	path := filepath.Join(c.dir, graphsFolder, name)
	content := c.readFile(path, mapped)
	labelEnd := len(content) - trailerSize
	if labelEnd < 0 {
		return nil, nil
	}
	graphEnd := labelEnd - int(binary.LittleEndian.Uint32(content[labelEnd:]))
	if graphEnd < 0 {
		return nil, nil
	}
	label = content[graphEnd:labelEnd]
	g, err := graph.Decode(content[:graphEnd])
	if err != nil || binary.LittleEndian.Uint32(content[labelEnd+4:]) != crc32.Checksum(label, castagnoli) {
		return nil, nil
	}
	if c.Writable() {
		_ = os.Chtimes(path, time.Time{}, time.Now()) // marks it as used
	}
	return g, label
}

func (c Cache) readFile(path string, mapped bool) []byte {
	if c.dir == "" {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil
	}
	read := readWhole
	if mapped {
		read = mapFile
	}
	content, _ := read(file, info.Size()) // a short read fails its checksum
	return content
}

// WriteGraph stores a graph, and drops those that have gone unused the longest.
func (c Cache) WriteGraph(name string, g *graph.Graph, label []byte) {
	dir := filepath.Join(c.dir, graphsFolder)
	if !c.Writable() || os.MkdirAll(dir, 0o700) != nil {
		return
	}
	_ = replaceFileWith(filepath.Join(dir, name), func(to io.Writer) error {
		w := bufio.NewWriter(to)
		err := g.Encode(w)
		tail := binary.LittleEndian.AppendUint32(slices.Clone(label), uint32(len(label)))
		_, _ = w.Write(binary.LittleEndian.AppendUint32(tail, crc32.Checksum(label, castagnoli)))
		return cmp.Or(err, w.Flush())
	})

	entries, _ := os.ReadDir(dir)
	var files []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for i, file := range files {
		size += file.Size()
		if file.Name() != name && (i >= keptGraphs || size > keptBytes) {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}
