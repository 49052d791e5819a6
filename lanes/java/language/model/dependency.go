package model

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/index"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

func simpleName(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

// PublishNeed says what linking found a method to need of its callers, for Method.Needs.
func PublishNeed(task *lane.Task, methodID string, need Need) {
	task.Publish(index.Needs.With(methodID), string(need[:]))
}

func (w *World) needOf(methodID string) (need Need) {
	w.keepsNeeds = w.keepsNeeds || w.current != w.root
	if found := w.published(index.Needs.With(methodID)); len(found) > 0 {
		copy(need[:], found[0].Value)
	}
	return need
}

func (w *World) published(key lane.Key) []lane.Published {
	w.read(key)
	return w.program.record.Lookup(key)
}

// lookup returns the files under a key of the index, ordered by path.
func (w *World) lookup(key lane.Key) []*Source {
	published := w.published(key)
	sources := make([]*Source, len(published))
	for i, p := range published {
		sources[i] = w.program.source(p.Unit)
	}
	return sources
}

// membersNamed returns c's members, of which the caller reads only those of one name.
func (c *Class) membersNamed(name string) *members {
	if !c.IsLibrary() {
		c.w.read(c.file.key.And(index.Member).With(name))
	}
	return c.members()
}

// membersUnder returns c's members, of which the caller reads those that a kind of key covers.
func (c *Class) membersUnder(kind lane.Key) *members {
	if !c.IsLibrary() {
		c.w.read(c.file.key.And(kind))
	}
	return c.members()
}

// A region is a member with all that is inside it, or at node zero the rest of the file.
type region struct {
	node        ir.ID
	code, lines record
}

// regionAt returns the region that holds node n.
func (f *File) regionAt(n ir.ID) *region {
	if r := f.lastRegion; r != nil && r.node != 0 && f.ir.Contains(r.node, n) {
		return r
	}
	var member ir.ID
	for ; n != 0; n = f.ir.Parent(n) {
		if kind := f.ir.Kind(n); kind.IsDecl() && kind != ir.Class {
			member = n
		}
	}
	if f.regions[member] == nil {
		r := &region{node: member}
		if !f.isStub() {
			name := index.RegionName(f.ir, member)
			r.code.keys, r.lines.keys = []lane.Key{f.key.And(index.Code).With(name)}, []lane.Key{f.key.And(index.Lines).With(name)}
		}
		if f.regions == nil {
			f.regions = map[ir.ID]*region{}
		}
		f.regions[member] = r
	}
	f.lastRegion = f.regions[member]
	return f.lastRegion
}

// code returns the file's tree to a caller that reads only the member around n.
func (f *File) code(n ir.ID) *ir.File {
	f.touch()
	f.w.use(&f.regionAt(n).code)
	return f.ir
}

func (f *File) line(n ir.ID) int {
	f.w.use(&f.regionAt(n).lines)
	return int(f.ir.Nodes[n].Line)
}
