package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/cascade-graph/cascade/core/graph"
)

// structureHead binds structure.json to one pack.
func structureHead(g *graph.Graph) []byte {
	return fmt.Appendf(nil, `{"format":%d,"generation":%q,"pack":{"impactDigest":%q,"structureDigest":%q}`,
		Format, GenerationOf(g), g.ImpactDigest(), g.StructureDigest())
}

// structureTail holds the SHA-256 of every byte before it.
func structureTail(sum []byte) []byte { return fmt.Appendf(nil, ",\n\"digest\":\"%x\"}\n", sum) }

// writeStructure renders the structure index as JSON, a record to a line.
// Relationships name nodes by their position in "nodes".
func writeStructure(to io.Writer, g *graph.Graph) error {
	sum := sha256.New()
	w := &jsonWriter{out: io.MultiWriter(to, sum), buffer: append(make([]byte, 0, 2*bufferSize), structureHead(g)...)}
	w.startList("files")
	for file := range g.Files() {
		w.startRecord().
			text("path", file.Path).
			text("hash", file.Hash).
			text("lane", file.Lane).
			text("status", string(file.Status))
	}
	w.endList()
	w.startList("nodes")
	for n := range graph.Ref(g.Len()) {
		w.node(g.Node(n))
	}
	w.endList()
	w.startList("relationships")
	for _, edge := range g.Edges() {
		if g.Kind(edge.To) != graph.KindColumn && g.Kind(edge.To) != graph.KindTable {
			w.edge(g, edge)
		}
	}
	w.endList()
	w.flush()
	if w.err != nil {
		return w.err
	}
	_, err := to.Write(structureTail(sum.Sum(nil)))
	return err
}

func (w *jsonWriter) node(n graph.Node) {
	w.startRecord().text("id", n.ID).text("specializes", n.Specializes)
	if n.Specializes != "" {
		return
	}
	w.text("kind", n.Subkind).text("name", n.Name).text("signature", n.Signature).text("file", n.File)
	if s := n.Span; s.Line > 0 {
		w.number("line", s.Line).
			number("column", s.Column).
			number("endLine", s.EndLine).
			number("endColumn", s.EndColumn)
		w.number("start", s.Start).number("end", s.End)
	}
	if n.Flags.Has(graph.Shared) {
		w.key("shared")
		w.buffer = append(w.buffer, "true"...)
	}
	if n.Flags.Has(graph.Test) {
		w.key("test")
		w.buffer = append(w.buffer, "true"...)
	}
}

func (w *jsonWriter) edge(g *graph.Graph, e graph.Edge) {
	w.startRecord().
		number("from", int(e.From)).
		number("to", int(e.To)).
		text("type", e.Type.String()).
		text("grade", e.Grade.String())
	if e.Line > 0 {
		w.number("line", int(e.Line))
	}
	if e.Type == graph.ReferencesCall || e.Type == graph.ReferencesCallback {
		w.text("resolution", g.Rule(e))
	}
}

const bufferSize = 128 << 10

// A jsonWriter writes lists of flat records. A graph has too many for encoding/json's pace.
type jsonWriter struct {
	out io.Writer
	err error
	// buffer is what has not been handed to out.
	buffer               []byte
	inRecord, hasMembers bool
}

func (w *jsonWriter) startList(name string) { w.buffer = fmt.Appendf(w.buffer, ",\n%q:[", name) }

func (w *jsonWriter) endList() {
	if w.inRecord {
		w.buffer = append(w.buffer, '}')
	}
	w.buffer, w.inRecord = append(w.buffer, ']'), false
}

func (w *jsonWriter) startRecord() *jsonWriter {
	if w.inRecord {
		w.buffer = append(w.buffer, "},"...)
	}
	if len(w.buffer) > bufferSize {
		w.flush()
	}
	w.buffer, w.inRecord, w.hasMembers = append(w.buffer, "\n{"...), true, false
	return w
}

func (w *jsonWriter) key(name string) {
	if w.hasMembers {
		w.buffer = append(w.buffer, ',')
	}
	w.buffer, w.hasMembers = append(append(append(w.buffer, '"'), name...), '"', ':'), true
}

func (w *jsonWriter) number(name string, value int) *jsonWriter {
	w.key(name)
	w.buffer = strconv.AppendInt(w.buffer, int64(value), 10)
	return w
}

// text leaves out an empty value.
func (w *jsonWriter) text(name, value string) *jsonWriter {
	if value == "" {
		return w
	}
	w.key(name)
	if needsEscapes(value) {
		quoted, _ := json.Marshal(value) // a string always has a JSON form
		w.buffer = append(w.buffer, quoted...)
		return w
	}
	w.buffer = append(append(append(w.buffer, '"'), value...), '"')
	return w
}

// escaped is 1 for each byte that cannot simply be copied into a JSON string.
var escaped = func() (table [256]uint8) {
	for c := range table {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			table[c] = 1
		}
	}
	return table
}()

// needsEscapes has no branch in its loop, which nearly every byte of the file passes through.
func needsEscapes(text string) bool {
	var found uint8
	for i := range len(text) {
		found |= escaped[text[i]]
	}
	return found != 0
}

func (w *jsonWriter) flush() {
	if w.err == nil {
		_, w.err = w.out.Write(w.buffer)
	}
	w.buffer = w.buffer[:0]
}

func verifyStructure(file *os.File, g *graph.Graph) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	head := structureHead(g)
	start, tail := make([]byte, len(head)), structureTail(make([]byte, sha256.Size))
	bodySize := info.Size() - int64(len(tail))
	if _, err := file.ReadAt(start, 0); err != nil || !bytes.Equal(start, head) {
		return errors.New("it does not belong to this pack")
	}
	sum := sha256.New()
	_, bodyErr := io.CopyBuffer(sum, io.NewSectionReader(file, 0, bodySize), make([]byte, 256<<10))
	_, tailErr := file.ReadAt(tail, bodySize)
	if bodyErr != nil || tailErr != nil || !bytes.Equal(tail, structureTail(sum.Sum(nil))) {
		return errors.New("its content does not match its digest")
	}
	return nil
}
