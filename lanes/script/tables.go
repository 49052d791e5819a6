package script

import (
	"sync"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/hashmap"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

// tables are what a unit notes while it works. A run has many thousands of small units, so their memory serves one
// after another.
type tables struct {
	// keys and results are what the unit has read.
	keys    []lane.Key
	results hashmap.Set[hashmap.Pointer[lane.Reads]]
	opened  hashmap.Map[hashmap.Text, *ir.File]
	answers hashmap.Map[question, any]

	// discarded is Out while no file is visited.
	discarded fact.Shard
	// edgeRoom is the memory for the edges of the file that is linked.
	edgeRoom []fact.Edge
	edges    hashmap.Set[edgeKey]
	traces   hashmap.Map[tracedNode, *Trace]
	// claimed holds the calls that a framework took over.
	claimed hashmap.Set[ir.Node]
	// handed holds the objects already searched for functions, for each declaration.
	handed hashmap.Set[handedObject]
	// masks holds the results of Unit.source, and implementers those of Unit.implementations.
	masks        hashmap.Map[ir.Node, eval.Mask]
	implementers hashmap.Map[supertype, implementers]
	callees      hashmap.Map[function, *callee]
	// madeIn holds the copies that have been made under each context.
	madeIn hashmap.Map[copyContext, []madeCopy]
}

var spareTables = sync.Pool{New: func() any { return &tables{} }}

// release ends the unit's work, and gives its memory to the next.
func (u *Unit) release() {
	u.Release()
	t := u.tables
	t.keys, t.discarded = t.keys[:0], fact.Shard{}
	t.results.Clear()
	t.opened.Clear()
	t.answers.Clear()
	t.edges.Clear()
	t.traces.Clear()
	t.claimed.Clear()
	t.handed.Clear()
	t.masks.Clear()
	t.implementers.Clear()
	t.callees.Clear()
	t.madeIn.Clear()
	spareTables.Put(t)
	u.tables, u.Out = nil, nil
}
