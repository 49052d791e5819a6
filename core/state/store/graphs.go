package store

import (
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/cascade-graph/cascade/core/graph"
)

// The cache keeps the graphs of a few base commits. An entry holds a graph, a label of
// the caller's, and the label's length.
const (
	graphsFolder = "graphs"
	lengthSize   = 4
	// The graphs used last stay: two, for HEAD and a merge base, or one if two would take too much room.
	keptGraphs, keptBytes = 2, 128 << 20
)

// ReadGraph returns what WriteGraph stored under name, or nil. For mapped, see Store.Load.
func (c Cache) ReadGraph(name string, mapped bool) (g *graph.Graph, label []byte) {
	read := c.Read
	if mapped {
		read = c.Map
	}
	content := read(filepath.Join(graphsFolder, name))
	labelEnd := len(content) - lengthSize
	if labelEnd < 0 {
		return nil, nil
	}
	graphEnd := labelEnd - int(binary.LittleEndian.Uint32(content[labelEnd:]))
	g, err := graph.Decode(content[:max(graphEnd, 0)])
	if err != nil {
		return nil, nil
	}
	if c.Writable() {
		_ = os.Chtimes(filepath.Join(c.dir, graphsFolder, name), time.Time{}, time.Now()) // marks it as used
	}
	return g, content[graphEnd:labelEnd]
}

// WriteGraph stores a graph, and drops those that have gone unused the longest.
func (c Cache) WriteGraph(name string, g *graph.Graph, label []byte) {
	dir := filepath.Join(c.dir, graphsFolder)
	if !c.Writable() || os.MkdirAll(dir, 0o700) != nil {
		return
	}
	c.WriteWith(filepath.Join(graphsFolder, name), func(to io.Writer) error {
		if err := g.Encode(to); err != nil {
			return err
		}
		_, err := to.Write(binary.LittleEndian.AppendUint32(slices.Clone(label), uint32(len(label))))
		return err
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
