package values

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A function such as a composable or a hook keeps variables that the functions inside it share, and each of its
// callers has its own. A shared variable has no context, so a value that one page hands in would come out in all the
// others. It is therefore let out only to the files that handed it in, unless the function fetched it by itself.

// A closure is such a function, with those inside it. They and its variables have names that start with its id.
type closure struct {
	id string
	// stores are the states at which the search has come to its variables.
	stores []*state
	// waiting are the exits that lead to files which have not handed the value in so far.
	waiting []waitingExit
}

type waitingExit struct {
	from *state
	to   site
}

// outermost returns the id of the declaration at the top of its file that holds a body or a variable.
func outermost(id string) string {
	name := strings.IndexByte(id, '#') + 1
	if end := strings.IndexAny(id[name:], ". "); name > 0 && end >= 0 {
		return id[:name+end]
	}
	return id
}

func (c *closure) holds(b *body) bool { return outermost(b.ID) == c.id }

func isClosureVariable(at *state) bool {
	slot := at.about()
	return slot.Kind == flow.Shared && strings.HasPrefix(slot.Name, outermost(at.body.ID)+".")
}

// noteStore is told of each state at a shared variable.
func (s *search) noteStore(at *state) {
	if s.local || !isClosureVariable(at) {
		return
	}
	c := s.closureOf(at.body)
	if c == nil {
		c = &closure{id: outermost(at.body.ID)}
		s.closures = append(s.closures, c)
	}
	c.stores = append(c.stores, at)
}

func (s *search) closureOf(b *body) *closure {
	if at := slices.IndexFunc(s.closures, func(c *closure) bool { return c.holds(b) }); at >= 0 {
		return s.closures[at]
	}
	return nil
}

// holdsBack puts off an exit that takes what was in a closure's variables to a file with a call of its own.
func (s *search) holdsBack(from *state, to site) bool {
	c := s.closureOf(from.body)
	if c == nil || c.holds(to.body) || !c.cameFromVariable(from) {
		return false
	}
	isThere := func(at site) bool { return at.body.file() == to.body.file() }
	callsItThere := func(outer *body) bool { return slices.ContainsFunc(s.sitesOf(outer), isThere) }
	if !slices.ContainsFunc(s.summaries(c.id, false), callsItThere) {
		return false
	}
	c.waiting = append(c.waiting, waitingExit{from, to})
	return true
}

// cameFromVariable reports whether a state outside every call was in one of the variables since it came inside.
func (c *closure) cameFromVariable(at *state) bool {
	for at != nil && c.holds(at.body) {
		before := at.previous
		if at.call != nil {
			before = at.call
		} else if at.via == nil && at.about().Kind == flow.Shared {
			return isClosureVariable(at)
		}
		at = before
	}
	return false
}

// release goes on with the exits that have become right, and reports whether there were any.
func (s *search) release() (released bool) {
	for _, c := range s.closures {
		if len(c.waiting) == 0 {
			continue
		}
		files, everywhere := c.feeders()
		c.waiting = slices.DeleteFunc(c.waiting, func(exit waitingExit) bool {
			if !everywhere && !files[exit.to.body.file()] {
				return false
			}
			s.resume(exit.from, nil, exit.to, s.calleesOf(exit.to).grade)
			released = true
			return true
		})
	}
	return released
}

// feeders returns the files whose calls have put the value into the variables. It may also have come by itself.
func (c *closure) feeders() (files map[string]bool, byItself bool) {
	files, seen := map[string]bool{}, map[*context]bool{}
	queue := slices.Clone(c.stores)
	for i := 0; i < len(queue); i++ {
		switch at := queue[i]; {
		case !c.holds(at.body):
			files[at.body.file()] = true
		case at.context == nil:
			byItself = byItself || !c.cameFromVariable(at)
		case !seen[at.context]:
			seen[at.context], queue = true, append(queue, at.context.callers...)
		}
	}
	return files, byItself
}
