package script

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/ir"
)

type note struct {
	key  string
	node ir.Node
}

// An index holds what the surveys published.
type index struct {
	// published lists each key's nodes in the order of the files that published them.
	published map[string][]publication
	changed   map[string]bool
	answers   table[string, []ir.Node]
}

type publication struct {
	by   *job
	node ir.Node
}

func (x *index) withdraw(j *job) {
	if j.results[surveying] == nil {
		return
	}
	for _, n := range j.results[surveying].notes {
		x.changed[n.key] = true
		if x.published[n.key] = slices.DeleteFunc(x.published[n.key], func(p publication) bool { return p.by == j }); len(x.published[n.key]) == 0 {
			delete(x.published, n.key)
		}
	}
}

func (x *index) publish(j *job) {
	for _, n := range j.results[surveying].notes {
		x.changed[n.key] = true
		x.published[n.key] = append(x.published[n.key], publication{j, n.node})
	}
}

// settle puts the changed keys in order, and marks stale the answers that differ now.
func (x *index) settle() {
	for key := range x.changed {
		slices.SortStableFunc(x.published[key], func(a, b publication) int { return strings.Compare(a.by.path, b.by.path) })
	}
	x.answers.sweep(func(key string, e *entry[[]ir.Node]) bool {
		return !x.changed[key] || slices.Equal(x.nodes(key), e.value)
	})
	x.changed = map[string]bool{}
}

func (x *index) nodes(key string) (nodes []ir.Node) {
	for _, p := range x.published[key] {
		nodes = append(nodes, p.node)
	}
	return nodes
}
