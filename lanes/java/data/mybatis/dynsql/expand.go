package dynsql

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Caps on one statement with its fragments put in. Fragments that include
// one another twice over would otherwise grow without bound.
var (
	depthCap  = fact.Cap{Most: 200, Of: "elements inside one another in a statement"}
	nodeCap   = fact.Cap{Most: 20_000, Of: "elements in a statement"}
	byteCap   = fact.Cap{Most: 4 << 20, Of: "bytes in a statement"}
	branchCap = fact.Cap{Most: 2_000, Of: "branches in a statement"}
)

// CriteriaHole stands for the conditions of a generated Example, which only a call site knows.
const CriteriaHole = "oredCriteria"

// A piece is a node made ready for rendering: fragments put in, tests parsed.
type piece struct {
	text     string
	wrap     *Wrap
	branches []*branch // of which at most one runs
	isChoice bool
	children []piece
	// parameters names each "?" of text.
	parameters []string
}

type branch struct {
	test    test
	body    []piece
	parent  *branch
	earlier []*branch // the branches of its choice that must fail first
	chosen  *int      // shared by those: the one that the current rendering insists on
	number  int       // counts from 1
	covered bool
}

type expander struct {
	env       Environment
	database  string
	asked     []string
	branches  []*branch
	including []string
	nodes     int
	bytes     int
	problems  []string
	caps      []fact.Cap
}

type scope struct {
	properties []Property // the innermost last
	parent     *branch
	depth      int
	loop       *loop
}

func (e *expander) expand(nodes []Node, s scope) []piece {
	s.depth++
	out := make([]piece, 0, len(nodes))
	for i := range nodes {
		e.nodes++
		if e.exceeds(depthCap, s.depth) || e.exceeds(nodeCap, e.nodes) || e.exceeds(byteCap, e.bytes) ||
			e.exceeds(branchCap, len(e.branches)) {
			break
		}
		out = append(out, e.piece(&nodes[i], s))
	}
	return out
}

func (e *expander) piece(n *Node, s scope) piece {
	switch n.Kind {
	case If:
		return piece{branches: e.choice([]Node{*n}, s)}
	case Choose:
		return piece{branches: e.choice(n.Children, s), isChoice: true}
	case Include:
		return e.include(n, s)
	case Trim, Foreach:
		if strings.HasSuffix(n.Text, CriteriaHole) {
			text := e.splice(fact.Hole(CriteriaHole), s)
			return piece{text: text, parameters: e.parametersOf(n, text, s)}
		}
		wrap := *n.Wrap
		wrap.Prefix, wrap.Suffix = markHoles(e.splice(wrap.Prefix, s)), markHoles(e.splice(wrap.Suffix, s))
		if n.Kind == Foreach {
			s.loop = &loop{n.Item, s.loop.resolve(n.Text), s.loop}
		}
		return piece{wrap: &wrap, children: e.expand(n.Children, s)}
	default:
		text := markHoles(e.splice(n.Text, s))
		return piece{text: text, parameters: e.parametersOf(n, text, s)}
	}
}

func (e *expander) choice(nodes []Node, s scope) []*branch {
	var branches []*branch
	chosen := new(int)
	for i := range nodes {
		if nodes[i].Kind != If {
			continue
		}
		t := parseTest(e.splice(nodes[i].Text, s), 0).settle(e.outcome)
		if t.is(false) {
			continue
		}
		b := &branch{test: t, parent: s.parent, earlier: branches, chosen: chosen, number: len(e.branches) + 1}
		e.branches = append(e.branches, b)
		b.body = e.expand(nodes[i].Children, scope{s.properties, b, s.depth, s.loop})
		branches = append(branches, b)
		if t.is(true) {
			break
		}
	}
	return branches
}

func (e *expander) include(n *Node, s scope) piece {
	id := e.splice(n.Text, s)
	var fragment Fragment
	if e.env.Fragment != nil {
		fragment = e.env.Fragment(id, e.database)
	}
	for _, database := range fragment.Databases {
		e.ask(database)
	}
	switch {
	case !fragment.Found:
		if len(fragment.Databases) == 0 {
			e.problem("no SQL fragment is named " + id)
		}
		return piece{text: fact.Hole("include " + id)}
	case slices.Contains(e.including, id):
		e.problem("the SQL fragment " + id + " includes itself")
		return piece{}
	}
	inner := s
	inner.properties = slices.Clip(s.properties)
	for _, p := range n.Properties {
		inner.properties = append(inner.properties, Property{p.Name, e.splice(p.Value, s)})
	}
	e.including = append(e.including, id)
	children := e.expand(fragment.Body, inner)
	e.including = e.including[:len(e.including)-1]
	return piece{children: children}
}

func (e *expander) splice(text string, s scope) string {
	e.bytes += len(text)
	return Splice(text, func(name string) (string, bool) {
		for _, p := range slices.Backward(s.properties) {
			if p.Name == name {
				e.bytes += len(p.Value)
				return p.Value, !e.exceeds(byteCap, e.bytes)
			}
		}
		if e.env.Variable == nil {
			return "", false
		}
		return e.env.Variable(name)
	})
}

func (e *expander) outcome(subject, value string) (equal, known bool) {
	if subject == "_databaseId" {
		e.ask(value)
		return value == e.database, true
	}
	for _, size := range [...]string{".length", ".length()", ".size()"} {
		subject = strings.TrimSuffix(subject, size)
	}
	given, known := e.env.Given[subject]
	return !given, known && (value == "null" || value == "" || value == "0")
}

func (e *expander) ask(database string) {
	if database != "null" && !slices.Contains(e.asked, database) {
		e.asked = append(e.asked, database)
	}
}

// exceeds notes the cap if count is beyond it.
func (e *expander) exceeds(limit fact.Cap, count int) bool {
	if limit.Exceeded(count) && !slices.Contains(e.caps, limit) {
		e.caps = append(e.caps, limit)
	}
	return limit.Exceeded(count)
}

func (e *expander) problem(message string) {
	if !slices.Contains(e.problems, message) {
		e.problems = append(e.problems, message)
	}
}
