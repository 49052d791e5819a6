package values

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A store's state or a component's property has no callers to ask one by one: a search finds all that is ever put
// there. This file tells those objects apart, since one that has a key says nothing of the others.

// Sharing says how the objects in a shared variable make up a body.
type Sharing uint8

// The ways.
const (
	Unshared Sharing = iota
	// Replaced says that each object is the whole body.
	Replaced
	// Completed says that some code adds the key to what is there, which may or may not have run.
	Completed
)

// askFeeders finds the objects without the key that come to a request through a shared variable.
func (c *canvass) askFeeders(chosen map[*body]site) {
	var givers, lacking []*state
	r := &probe{}
	r.search = c.newSearch(false, graph.SoundSet, r)
	r.through = chosen
	r.halts = func(s *state) bool {
		if storesKey(s, c.key[0].Name) {
			givers = append(givers, s)
			return true
		}
		if s.object == notShared && s.path.length() == 1 && s.isWrittenOut() && s.hasPassedSharedVariable() {
			lacking = append(lacking, s)
		}
		return s.derived || s.path.isPlain()
	}
	r.startAt(c.seedsAt(c.sent, c.key))
	r.run()
	if slices.ContainsFunc(givers, func(s *state) bool { return !s.hasPassedSharedVariable() }) {
		return // it is added on the way to the request
	}
	for _, s := range lacking {
		if shares := c.sharingOf(s, givers); shares != Unshared {
			first := s.body.Flows[s.body.usesOf(s.slot).writes[0]]
			c.found = append(c.found, Omission{Node: s.body.node(), Line: int(first.Line), Shares: shares})
		}
	}
}

// isWrittenOut reports whether a state is at an object whose keys the code lists, and which has some.
func (s *state) isWrittenOut() bool {
	writes := s.body.usesOf(s.slot).writes
	return s.about().Kind == flow.Object && s.body.node() != graph.None && len(writes) > 0 &&
		!slices.ContainsFunc(writes, func(at int32) bool { return len(s.body.Flows[at].To.Path) == 0 })
}

// sharingOf returns Unshared for an object that gets the key, or that is only what the variable holds at first.
func (c *canvass) sharingOf(object *state, givers []*state) Sharing {
	file, shares := object.body.file(), Replaced
	for s := object; s != nil; s = cmp.Or(s.previous, s.call) {
		if s.about().Kind == flow.Shared && strings.Contains(s.about().Name, file) {
			return Unshared
		}
		if s.via != nil && s.via.Kind == flow.Merge && s.hasPassedSharedVariable() && s.previous.mergesSeveral() {
			shares = Completed
		}
	}
	for _, giver := range givers {
		holder := giver.previous
		isWhole := holder.object == notShared && holder.isWrittenOut()
		if holder.place == object.place || !isWhole && giver.body.file() == file {
			return Unshared
		}
		if !isWhole {
			shares = Completed
		}
	}
	return shares
}

// mergesSeveral recognises {...draft, ...patch}, and a merge into an object that was there before.
func (s *state) mergesSeveral() bool {
	return s.about().Kind != flow.Object || len(s.body.usesOf(s.slot).writes) > 1
}
