package web

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
)

// maxGuesses bounds the endpoints offered for an unknown segment where the routes have only literals. A longer list
// would say nothing, so the request is reported as unmatched instead.
const maxGuesses = 8

// A trie indexes path patterns by segment, in lower case.
type trie struct {
	literals map[string]*trie
	// mixed holds segments that are part text and part parameter, such as "{name}.json".
	mixed     map[string]*trie
	parameter *trie
	here      []*endpoint
	rest      []*endpoint
	// dropped is how many segments every pattern has lost at its front. It is set at the root.
	dropped int
}

func isRest(segment string) bool { return segment == "**" || strings.HasPrefix(segment, "{*") }

// patternText puts a hole in the place of each parameter and wildcard.
func patternText(segment string) string { return strings.ReplaceAll(markHoles(segment), "*", hole) }

func (t *trie) insert(pattern []string, e *endpoint) {
	for _, segment := range pattern {
		if isRest(segment) {
			t.rest = append(t.rest, e)
			return
		}
		t = t.child(strings.ToLower(patternText(segment)))
	}
	t.here = append(t.here, e)
	if slices.ContainsFunc(e.rules, func(r *rule) bool { return r.Subtree }) {
		t.rest = append(t.rest, e)
	}
}

func (t *trie) child(segment string) *trie {
	if segment == hole {
		if t.parameter == nil {
			t.parameter = &trie{}
		}
		return t.parameter
	}
	children := &t.literals
	if strings.Contains(segment, hole) {
		children = &t.mixed
	}
	if *children == nil {
		*children = map[string]*trie{}
	}
	if (*children)[segment] == nil {
		(*children)[segment] = &trie{}
	}
	return (*children)[segment]
}

// eachFit visits the endpoints of every branch that fits a path in lower case, short of guessing.
func (t *trie) eachFit(path []string, visit func([]*endpoint)) {
	if t == nil {
		return
	}
	visit(t.rest)
	if len(path) == 0 {
		visit(t.here)
		return
	}
	t.literals[strings.TrimRight(path[0], hole)].eachFit(path[1:], visit)
	for pattern, child := range t.mixed {
		if fits(pattern, path[0]) {
			child.eachFit(path[1:], visit)
		}
	}
	t.parameter.eachFit(path[1:], visit)
}

// A match is the endpoints that fit a path equally well.
type match struct {
	endpoints []*endpoint
	grade     graph.Grade
	// literals counts the segments that agreed as text.
	literals int
}

func (m match) found() bool { return len(m.endpoints) > 0 }

// A lookup is the search for one request's path in one trie.
type lookup struct {
	method string
	guess  bool
	ending ending
	// folded is path in lower case.
	path, folded []string
	dropped      int
}

// find returns the endpoints that take a path: the rest of the attempt's, once a prefix is gone.
func (a attempt) find(routes *trie, path []string) match {
	l := &lookup{method: a.method, guess: a.guess, ending: a.ending, path: path, dropped: routes.dropped}
	l.folded = make([]string, len(path))
	for i, segment := range path {
		l.folded[i] = strings.ToLower(segment)
	}
	m := l.closest(routes, l.folded)
	if !m.found() {
		return m
	}
	return l.inOrder(routes, m)
}

// closest returns the closest fit: at each segment, text beats a parameter, and a parameter beats a wildcard.
func (l *lookup) closest(t *trie, path []string) match {
	if t == nil {
		return match{}
	}
	var m match
	switch {
	case len(path) == 0:
		m = l.accept(t.here)
	case strings.Contains(path[0], hole):
		m = l.closestToUnknown(t, path[0], path[1:])
	default:
		m = l.closestToKnown(t, path[0], path[1:])
	}
	if !m.found() {
		m = l.accept(t.rest)
	}
	return m
}

func (l *lookup) closestToKnown(t *trie, segment string, rest []string) match {
	m := l.closest(t.literals[segment], rest)
	if !m.found() {
		m = l.among(t.mixed, rest, func(pattern string) bool { return fits(pattern, segment) })
	}
	if m.found() {
		m.literals++
		return m
	}
	return l.closest(t.parameter, rest)
}

func (l *lookup) closestToUnknown(t *trie, segment string, rest []string) match {
	// What trails the last segment is most often a query string, or nothing.
	if text := strings.TrimRight(segment, hole); len(rest) == 0 && text != "" {
		if m := l.closest(t.literals[text], nil); m.found() {
			m.grade = min(m.grade, graph.SoundSet)
			m.literals++
			return m
		}
	}
	if m := l.closest(t.mixed[segment], rest); m.found() {
		m.literals++
		return m
	}
	if m := l.closest(t.parameter, rest); m.found() || !l.guess {
		return m
	}
	m := l.among(t.literals, rest, func(literal string) bool { return fits(segment, literal) })
	if len(m.endpoints) > maxGuesses {
		return match{}
	}
	m.grade = graph.Heuristic
	return m
}

func (l *lookup) among(children map[string]*trie, rest []string, wanted func(string) bool) match {
	all := match{grade: graph.Exact}
	for key, child := range children {
		if !wanted(key) {
			continue
		}
		if m := l.closest(child, rest); m.found() {
			all = match{append(all.endpoints, m.endpoints...), min(all.grade, m.grade), max(all.literals, m.literals)}
		}
	}
	slices.SortFunc(all.endpoints, byID)
	return all
}

func byID(a, b *endpoint) int { return strings.Compare(a.id, b.id) }

// accept keeps the endpoints that take the request. One that names its method beats one that takes it by the way.
func (l *lookup) accept(endpoints []*endpoint) match {
	var named, others []*endpoint
	for _, e := range endpoints {
		switch {
		case !l.takesMethod(e) || l.ruleFor(e) == nil:
		case e.method == l.method || l.method == "":
			named = append(named, e)
		default:
			others = append(others, e)
		}
	}
	if len(named) == 0 {
		named = others
	}
	return match{endpoints: named, grade: graph.Exact}
}

// takesMethod knows that servers answer HEAD with the handler for GET.
func (l *lookup) takesMethod(e *endpoint) bool {
	return l.method == "" || e.method == l.method || e.method == anyMethod || l.method == "HEAD" && e.method == "GET"
}

// fits reports whether text is pattern with its holes filled in.
func fits(pattern, text string) bool {
	pieces := strings.Split(pattern, hole)
	if len(pieces) == 1 {
		return pattern == text
	}
	text, ok := strings.CutPrefix(text, pieces[0])
	for _, piece := range pieces[1 : len(pieces)-1] {
		if ok {
			_, text, ok = strings.Cut(text, piece)
		}
	}
	return ok && strings.HasSuffix(text, pieces[len(pieces)-1])
}
