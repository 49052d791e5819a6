package link

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Link is an edge that linking one call, or one class inside code, has added.
type Link struct {
	To, Rule   string
	Type       fact.EdgeType
	Superseded bool

	at ir.ID
}

func (a *activation) record(edge *fact.Edge) {
	if a != nil && a.at.Exists() && edge.From == a.id && edge.To != "" && edge.Type.Graded() {
		a.links = append(a.links, Link{edge.To, edge.Rule, edge.Type, edge.Superseded, a.at.Node()})
	}
}

// LinksAt returns what a call or class of the frame being linked leads to, so that no hook has to resolve it again.
func (o *Out) LinksAt(e model.Expr) []Link {
	links := o.current.links
	start, _ := slices.BinarySearchFunc(links, e.Node(), func(l Link, at ir.ID) int { return cmp.Compare(l.at, at) })
	end := start
	for end < len(links) && links[end].at == e.Node() {
		end++
	}
	return links[start:end]
}

// Notes returns the T of the frame being linked, in which one hook leaves something for a later one.
func Notes[T any](o *Out) *T {
	for _, notes := range o.current.notes {
		if found, ok := notes.(*T); ok {
			return found
		}
	}
	notes := new(T)
	o.current.notes = append(o.current.notes, notes)
	return notes
}
