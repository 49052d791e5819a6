package graph

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// AroundLists keeps the edges to filters and aspects from growing with filters times endpoints.
//
// A list of them is stored as a chain of shared nodes: each leads to its last member, and to the node for the members
// before that. Lists that start alike share that start, and an endpoint has one edge, to the end of its own chain.
// A node's id comes from its members, so parts that spell one list agree without knowing of each other.
//
// The zero value is ready to use, for one part.
type AroundLists struct{ ids map[aroundStep]string }

type aroundStep struct {
	before, member, kind string
	grade                Grade
}

// Merge returns one link in the place of several of type Around that leave one node, and adds to the part whatever
// shared nodes that takes.
func (l *AroundLists) Merge(part *Part, links []Link) Link {
	merged := links[0]
	merged.To, merged.Grade, merged.Rule = "", Exact, ""
	for _, link := range links {
		merged.To = l.extend(part, aroundStep{merged.To, link.To, cmp.Or(link.Rule, "filter"), link.Grade})
	}
	return merged
}

func (l *AroundLists) extend(part *Part, step aroundStep) string {
	if id, known := l.ids[step]; known {
		return id
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %d", step.before, step.member, step.kind, step.grade))
	id := fact.SymbolPrefix + "(around) " + hex.EncodeToString(sum[:12])
	if l.ids == nil {
		l.ids = map[aroundStep]string{}
	}
	l.ids[step] = id
	part.Nodes = append(part.Nodes, Node{ID: id, Kind: KindSymbol, Flags: Shared})
	part.Links = append(part.Links, Link{From: id, To: step.member, Type: Around, Grade: step.grade, Rule: step.kind})
	if step.before != "" {
		part.Links = append(part.Links, Link{From: id, To: step.before, Type: Around, Grade: Exact})
	}
	return id
}
