package graph

import (
	"path"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A compiledPart is a Part with every string replaced by its number in an interner.
// Its records hold no pointers, because they are stored as raw memory.
type compiledPart struct {
	nodes []compiledNode
	// implied are the files and packages that the part names without declaring.
	implied []compiledNode
	links   []compiledLink
	gaps    []compiledGap
	values  compiledValues

	presorted bool
}

type compiledNode struct {
	digest                                                        uint64
	id, name, subkind, signature, comment, app, file, specializes text
	span                                                          spanRecord
	flags                                                         Flags
	kind                                                          Kind
}

type compiledLink struct {
	from, to, file, rule text
	line                 int32
	edgeType             EdgeType
	grade                Grade
	flags                Flags
}

type compiledGap struct {
	gapRecord
	fromID text
}

func (in *interner) compile(part *Part) *compiledPart {
	c := &compiledPart{
		nodes:  make([]compiledNode, len(part.Nodes)),
		links:  make([]compiledLink, len(part.Links)),
		gaps:   make([]compiledGap, len(part.Gaps)),
		values: in.compileValues(part.Values),
	}
	// Neighbours mostly share these, and comparing two strings is far cheaper than looking one up.
	file, app := lastLookup{find: in.fileID}, lastLookup{find: in.intern}
	from, rule := lastLookup{find: in.intern}, lastLookup{find: in.intern}
	for i := range part.Nodes {
		n := &part.Nodes[i]
		c.nodes[i] = compiledNode{
			id: in.intern(n.ID), kind: n.Kind, name: in.intern(n.Name),
			subkind: in.intern(n.Subkind), file: file.of(n.File),
			span: packSpan(n.Span), signature: in.intern(n.Signature),
			comment: in.intern(n.Comment), app: app.of(n.App),
			specializes: in.intern(n.Specializes), digest: n.Digest, flags: n.Flags,
		}
		c.imply(in, c.nodes[i].file)
	}
	for i := range part.Links {
		l := &part.Links[i]
		c.links[i] = compiledLink{
			from.of(l.From), in.intern(l.To), file.of(l.File), rule.of(l.Rule), int32(l.Line), l.Type, l.Grade, l.Flags,
		}
		c.imply(in, c.links[i].file)
		if strings.HasPrefix(l.To, fact.PackagePrefix) {
			c.imply(in, c.links[i].to)
		}
	}
	for i, g := range part.Gaps {
		c.gaps[i] = compiledGap{fromID: in.intern(g.From), gapRecord: gapRecord{
			line: int32(g.Line), kind: in.intern(string(g.Kind)), app: in.intern(g.App), file: in.intern(g.File),
			name: in.intern(g.Name), reason: in.intern(g.Reason), remedy: in.intern(g.Remedy),
		}}
		if g.Data {
			c.gaps[i].data = 1
		}
	}
	return c
}

// A lastLookup remembers one look-up. It starts with the empty string, whose number is zero.
type lastLookup struct {
	find   func(string) text
	last   string
	number text
}

func (r *lastLookup) of(s string) text {
	if s != r.last {
		r.last, r.number = s, r.find(s)
	}
	return r.number
}

// imply adds a bare node for the id of a file or package.
func (c *compiledPart) imply(in *interner, id text) {
	if id == 0 || len(c.implied) > 0 && c.implied[len(c.implied)-1].id == id {
		return
	}
	if name, isPackage := strings.CutPrefix(in.at(id), fact.PackagePrefix); isPackage {
		c.implied = append(c.implied, compiledNode{id: id, kind: KindPackage, name: in.intern(name)})
		return
	}
	name := path.Base(in.at(id)[len(fact.FilePrefix):])
	c.implied = append(c.implied, compiledNode{id: id, kind: KindFile, name: in.intern(name), file: id})
}

// A textTable numbers strings in the order of their first use in one graph, so
// that the graph's bytes do not depend on what the interner saw before.
type textTable struct {
	interned *interner
	numbers  []text // by interned number; zero until used
	used     []text
	bytes    int
}

func newTextTable(interned *interner) textTable {
	return textTable{interned: interned, numbers: make([]text, interned.len()), used: make([]text, 1, interned.len())}
}

func (t *textTable) add(interned text) text {
	if interned != 0 && t.numbers[interned] == 0 {
		t.numbers[interned] = text(len(t.used))
		t.used = append(t.used, interned)
		t.bytes += len(t.interned.at(interned))
	}
	return t.numbers[interned]
}

func (t *textTable) finish() texts {
	var data strings.Builder
	data.Grow(t.bytes)
	starts := make([]uint32, len(t.used)+1)
	for i, interned := range t.used {
		data.WriteString(t.interned.at(interned))
		starts[i+1] = uint32(data.Len())
	}
	return texts{data.String(), starts}
}
