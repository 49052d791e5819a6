package walk

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
)

// Access is a set of the things that code does to data.
type Access uint8

// The accesses.
const (
	Read Access = 1 << iota
	Write
	Delete
	// Rewrite stores a column again as it was loaded. Unless the lane says so,
	// only a walk from ByValue tells it from Write.
	Rewrite
	AnyAccess = Read | Write | Delete | Rewrite
)

// AccessNames are the names of Read, Write, Delete and Rewrite.
var AccessNames = []string{"read", "write", "delete", "rewrite"}

// ParseAccess returns the named access, or AnyAccess for any other name.
func ParseAccess(name string) Access { return cmp.Or(AccessNamed([]string{name}), AnyAccess) }

// AccessNamed is the inverse of Names. It passes over any other name.
func AccessNamed(names []string) (access Access) {
	for _, name := range names {
		if i := slices.Index(AccessNames, name); i >= 0 {
			access |= 1 << i
		}
	}
	return access
}

// Names lists the accesses in the set. What can write a column need not be said to rewrite it.
func (a Access) Names() []string {
	if a&Write != 0 {
		a &^= Rewrite
	}
	var names []string
	for i, name := range AccessNames {
		if a&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// AccessOf returns what an edge does to the table or column at its end, if anything.
func AccessOf(e graph.Edge) Access {
	switch e.Type {
	case graph.Reads:
		return Read
	case graph.Writes:
		if e.Flags.Has(graph.Unchanged) {
			return Rewrite
		}
		return Write
	case graph.Deletes:
		return Delete
	default:
		return 0
	}
}

// spreadAccess gives each table and column what is done to it, and each other
// node what is done below it, along the edges that the floor admits.
func (r *Reach) spreadAccess() {
	above := map[graph.Ref][]graph.Ref{}
	var direct []accessAt
	for _, e := range r.steps {
		switch access := AccessOf(e); {
		case access == 0 && e.Type.Graded():
			above[e.To] = append(above[e.To], e.From)
		case access == 0 || e.Flags.Has(graph.Observed):
		case r.up:
			r.visits[e.To].access |= access
			direct = append(direct, accessAt{e.From, access})
		default:
			r.visits[e.To].access |= r.narrowed(e.To, access)
			direct = append(direct, accessAt{e.From, access})
		}
	}
	r.spreadUp(direct, above, r.narrowed)
	// What a trace shows has happened, so no value narrows it.
	r.spreadUp(r.tracedAccesses(), above, func(_ graph.Ref, access Access) Access { return access })
}

type accessAt struct {
	node   graph.Ref
	access Access
}

// spreadUp gives accesses to their nodes and to all above those, as far as narrow lets them pass.
func (r *Reach) spreadUp(due []accessAt, above map[graph.Ref][]graph.Ref, narrow func(graph.Ref, Access) Access) {
	spread := map[graph.Ref]Access{}
	for len(due) > 0 {
		next := due[len(due)-1]
		due = due[:len(due)-1]
		n, access := next.node, narrow(next.node, next.access)
		if spread[n]|access == spread[n] {
			continue
		}
		spread[n] |= access
		r.visits[n].access |= access
		for _, caller := range above[n] {
			due = append(due, accessAt{caller, spread[n]})
		}
	}
}
