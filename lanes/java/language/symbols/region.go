package symbols

import (
	"github.com/cascade-graph/cascade/lanes/java/language/dependency"
	"github.com/cascade-graph/cascade/lanes/java/language/index"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
)

// A region is a member with all that is inside it, or at node zero the rest of the file.
type region struct {
	node        ir.ID
	code, lines dependency.Record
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
			r.code = dependency.Of(f.key.And(index.Code).With(name))
			r.lines = dependency.Of(f.key.And(index.Lines).With(name))
		}
		if f.regions == nil {
			f.regions = map[ir.ID]*region{}
		}
		f.regions[member] = r
	}
	f.lastRegion = f.regions[member]
	return f.lastRegion
}

// Code returns the file's tree to a caller that reads only the member around n.
func (f *File) Code(n ir.ID) *ir.File {
	f.Touch()
	f.w.Use(&f.regionAt(n).code)
	return f.ir
}

// LineAt returns the line of node n, to a caller that then depends on the lines of that member alone.
func (f *File) LineAt(n ir.ID) int {
	f.w.Use(&f.regionAt(n).lines)
	return int(f.ir.Nodes[n].Line)
}
