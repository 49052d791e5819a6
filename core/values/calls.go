package values

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
)

// The callees of a call are the bodies that it can run.
type callees struct {
	bodies []*body
	grade  graph.Grade
	// unread is the id of a target that has no summary, if there is one.
	unread string
}

func (p *Program) calleesOf(at site) *callees {
	b := at.body
	if b.callees == nil {
		b.callees = make([]*callees, len(b.Calls))
	}
	if b.callees[at.call] != nil {
		return b.callees[at.call]
	}
	call, found := &b.Calls[at.call], &callees{grade: graph.Exact}
	for _, id := range call.Targets {
		if n, isNode := p.g.Find(id); isNode {
			p.addCallees(found, n, nil)
		} else {
			found.add(id, p.summaries(id, false))
		}
	}
	if call.Unsure || slices.ContainsFunc(found.bodies, func(b *body) bool { return b.ID != found.bodies[0].ID }) {
		found.grade = graph.SoundSet
	}
	b.callees[at.call] = found
	return found
}

func (p *Program) addCallees(found *callees, n graph.Ref, passed []graph.Ref) {
	if !p.g.IsShared(n) {
		found.add(p.g.ID(n), p.bodiesOf(n))
		return
	}
	for _, e := range p.g.StoredOut(n) {
		if e.Walked() && e.Grade > graph.Heuristic && !p.g.Flags(e.To).Has(graph.Test) && !slices.Contains(passed, e.To) {
			p.addCallees(found, e.To, append(passed, n))
		}
	}
}

func (c *callees) add(id string, bodies []*body) {
	if bodies == nil {
		c.unread = id
	}
	for _, b := range bodies {
		if !slices.Contains(c.bodies, b) {
			c.bodies = append(c.bodies, b)
		}
	}
}

// sitesOf returns the calls that can run a body.
func (p *Program) sitesOf(b *body) []site {
	if b.sites != nil || b.Binding {
		return b.sites
	}
	b.sites = []site{}
	ids := []string{b.ID}
	for nodes := p.nodesOf(b); len(nodes) > 0; nodes = nodes[1:] {
		if id := p.g.ID(nodes[0]); id != b.ID {
			ids = append(ids, id)
		}
		for e := range p.g.StoredIn(nodes[0]) {
			isNew := !slices.Contains(ids, p.g.ID(e.From)) && !slices.Contains(nodes, e.From)
			if p.g.IsShared(e.From) && e.Grade > graph.Heuristic && isNew {
				nodes = append(nodes, e.From)
			}
		}
	}
	seen := map[site]bool{}
	for _, id := range ids {
		for _, s := range p.holding(id) {
			for _, at := range s.calls[id] {
				if !seen[at] {
					seen[at], b.sites = true, append(b.sites, at)
				}
			}
		}
	}
	return b.sites
}
