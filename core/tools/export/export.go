// Package export writes a graph as JSON Lines: the nodes in the order of their
// ids, then the edges in the order of their ends.
package export

import (
	"bufio"
	"io"
	"strconv"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
)

// Write writes all of g, copies included. Shared nodes are stepped over, so that a
// reader finds every column of a statement among that statement's own edges.
func Write(w io.Writer, g *graph.Graph) error {
	out := bufio.NewWriterSize(w, 1<<16)
	var line record
	for n := range graph.Ref(g.Len()) {
		if g.IsShared(n) {
			continue
		}
		line.node(g.Node(n))
		if err := line.flush(out); err != nil {
			return err
		}
	}
	for n := range graph.Ref(g.Len()) {
		if g.IsShared(n) {
			continue
		}
		for _, e := range g.Out(n) {
			line.edge(g, e)
			if err := line.flush(out); err != nil {
				return err
			}
		}
	}
	return out.Flush()
}

// A record is a JSON object under construction, which leaves out zero values.
// A large graph has millions, and encoding/json would take most of the time.
type record []byte

func (r *record) node(node graph.Node) {
	r.text("id", node.ID)
	r.text("kind", node.Kind.String())
	r.text("name", node.Name)
	r.text("file", node.File)
	r.number("line", node.Span.Line)
	r.number("endLine", node.Span.EndLine)
	r.text("subkind", node.Subkind)
	r.text("signature", node.Signature)
	r.text("comment", node.Comment)
	r.text("app", node.App)
	r.text("specializes", node.Specializes)
	r.flags(node.Flags)
}

func (r *record) edge(g *graph.Graph, e graph.Edge) {
	r.text("from", g.ID(e.From))
	r.text("to", g.ID(e.To))
	r.text("type", e.Type.String())
	r.text("grade", e.Grade.String())
	r.text("file", g.Path(e.File))
	r.number("line", int(e.Line))
	if e.Type == graph.ReferencesCall || e.Type == graph.ReferencesCallback {
		r.text("resolution", g.Rule(e))
	} else {
		r.text("rule", g.Rule(e))
	}
	r.flags(e.Flags)
}

var flagNames = []struct {
	flag graph.Flags
	name string
}{
	{graph.Test, "test"}, {graph.Synthetic, "synthetic"}, {graph.Transactional, "transactional"},
	{graph.Primary, "primary"}, {graph.NotNull, "notNull"}, {graph.View, "view"}, {graph.Undeclared, "undeclared"},
	{graph.Implicit, "implicit"}, {graph.Superseded, "superseded"}, {graph.Async, "async"},
	{graph.Unchanged, "unchanged"},
}

func (r *record) flags(flags graph.Flags) {
	for _, known := range flagNames {
		if flags.Has(known.flag) {
			*r = append(r.key(known.name), "true"...)
		}
	}
}

func (r *record) number(name string, value int) {
	if value != 0 {
		*r = strconv.AppendInt(r.key(name), int64(value), 10)
	}
}

func (r *record) text(name, value string) {
	switch {
	case value == "" && name != "name":
	case plain(value):
		*r = append(append(append(r.key(name), '"'), value...), '"')
	default:
		*r = append(r.key(name), tools.Marshal(value)...)
	}
}

func plain(value string) bool {
	for i := range len(value) {
		if c := value[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}

func (r *record) key(name string) []byte {
	opening := `,"`
	if len(*r) == 0 {
		opening = `{"`
	}
	return append(append(append(*r, opening...), name...), `":`...)
}

func (r *record) flush(out *bufio.Writer) error {
	*r = append(*r, "}\n"...)
	_, err := out.Write(*r)
	*r = (*r)[:0]
	return err
}
