package structure

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/tools"
)

type query struct {
	text, kind string
	// loose admits a node that has only some of the words.
	loose bool
	// typesFirst ranks a type that has the query as a word above a field of that very name.
	typesFirst bool
}

// The ways in which a node matches, best first.
const (
	sameName = iota
	sameButCase
	nameStart
	wordStart
	inName
	byWords
	inPath
	noMatch
)

type match struct {
	node graph.Ref
	way  int
	// missing weighs the words of the query that the name lacks.
	missing int
	// lesser is higher for what a reader is less likely to want.
	lesser int
}

// rank returns the nodes that match, best first.
func rank(g *graph.Graph, q query) []graph.Ref {
	words := strings.FieldsFunc(
		q.text,
		func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(".#:(),?", r) },
	)
	var matches []match
	for _, kind := range tools.Kinds {
		for n := range g.OfKind(kind) {
			m := q.match(g, n, words)
			if m.way != noMatch && g.Original(n) == n &&
				(q.kind == "" || kind.String() == q.kind || strings.EqualFold(g.Node(n).Subkind, q.kind)) {
				m.lesser = lesser(g, n)
				if q.typesFirst && m.way <= wordStart && (isType(g, n) || isVariable(g, n)) {
					m.way = wayOfKind(m.way, isType(g, n))
				}
				matches = append(matches, m)
			}
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(
			a.way-b.way,
			a.missing-b.missing,
			a.lesser-b.lesser,
			len(g.Name(a.node))-len(g.Name(b.node)),
			cmp.Compare(a.node, b.node),
		)
	})
	nodes := make([]graph.Ref, len(matches))
	for i, m := range matches {
		nodes[i] = m.node
	}
	return nodes
}

func (q query) match(g *graph.Graph, n graph.Ref, words []string) match {
	m := match{node: n, way: nameMatch(g.Name(n), q.text)}
	if g.ID(n) == q.text {
		m.way = sameName
	}
	if m.way == noMatch && len(words) > 1 {
		m.way, m.missing = q.wordsMatch(g, n, words)
	}
	// A path that matches would bring along every declaration of its file, which only a kind or a slash asks for.
	if m.way == noMatch && (g.Kind(n) == graph.KindFile || q.kind != "" || strings.Contains(q.text, "/")) &&
		tools.ContainsFold(g.Path(n), q.text) {
		m.way, m.missing = inPath, tools.Last(g.Kind(n) != graph.KindFile)
	}
	return m
}

func nameMatch(name, text string) int {
	switch at := tools.IndexFold(name, text); {
	case at < 0:
		return noMatch
	case name == text:
		return sameName
	case len(name) == len(text):
		return sameButCase
	case at == 0:
		return nameStart
	case unicode.IsUpper(rune(name[at])) || !unicode.IsLetter(rune(name[at-1])):
		return wordStart
	}
	return inName
}

// wordsMatch serves "Orders.create" and "create order": a word must be in the
// name, and the others may be in what qualifies it.
func (q query) wordsMatch(g *graph.Graph, n graph.Ref, words []string) (way, missing int) {
	// Each letter of the name that no word explains costs one.
	const shortest, midWord, inParent, inID, absent = 3, 6, 2, 24, 100
	name := g.Name(n)
	if !slices.ContainsFunc(
		words,
		func(word string) bool { return (len(word) >= shortest || !q.loose) && tools.ContainsFold(name, word) },
	) {
		return noMatch, 0
	}
	missing = len(name)
	for _, word := range words {
		switch way := nameMatch(name, word); {
		case way != noMatch:
			missing += midWord*tools.Last(way == inName) - len(word)
		case !tools.ContainsFold(tools.Bare(g.ID(n)), word):
			if missing += absent; !q.loose {
				return noMatch, 0
			}
		case qualifies(g, n, word):
			missing += inParent
		default:
			missing += inID
		}
	}
	return byWords, missing
}

func qualifies(g *graph.Graph, n graph.Ref, word string) bool {
	parent := g.Parent(n)
	return parent != graph.None && strings.EqualFold(g.Name(parent), word)
}

func lesser(g *graph.Graph, n graph.Ref) int {
	const variable, aside = 3, 4
	weight := aside * tools.Last(g.Flags(n).Has(graph.Test|graph.Synthetic))
	switch {
	case isType(g, n):
		return weight
	case isOfKind(g, n, "method", "function", "endpoint", "screen"):
		return weight + 1
	case isVariable(g, n):
		return weight + variable
	}
	return weight + 2
}

// wayOfKind lets the types that have the query as a word, and the fields of that name, meet in one rank.
func wayOfKind(way int, isType bool) int {
	if isType {
		return min(way, nameStart)
	}
	return max(way, nameStart)
}

func isOfKind(g *graph.Graph, n graph.Ref, kinds ...string) bool {
	return slices.Contains(kinds, tools.KindOf(g.Node(n)))
}

func isType(g *graph.Graph, n graph.Ref) bool {
	return isOfKind(g, n, "class", "interface", "enum", "record", "type", "component", "object", "table")
}

func isVariable(g *graph.Graph, n graph.Ref) bool {
	return isOfKind(g, n, "field", "property", "column", "constructor", "constant", "variable")
}
