package web

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
)

// maxGuesses bounds the endpoints offered for an unknown segment where the
// routes have only literals; a longer list would say nothing.
const maxGuesses = 8

// A trie indexes path patterns by segment.
type trie struct {
	literals map[string]*trie
	// mixed holds segments that are part text and part parameter, such as "{name}.json".
	mixed     map[string]*trie
	parameter *trie
	here      []*endpoint
	rest      []*endpoint
}

func (t *trie) insert(pattern []string, e *endpoint) {
	for _, segment := range pattern {
		if segment == "**" || strings.HasPrefix(segment, "{*") {
			t.rest = append(t.rest, e)
			return
		}
		t = t.child(strings.ReplaceAll(markHoles(segment), "*", hole))
	}
	t.here = append(t.here, e)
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

// A match is the endpoints that fit a path equally well.
type match struct {
	endpoints []*endpoint
	grade     graph.Grade
	// literals counts the segments that agreed as text.
	literals int
}

func (m match) found() bool { return len(m.endpoints) > 0 }

// A search looks for one request in a trie.
type search struct {
	method string
	// guess lets an unknown segment stand for a literal one.
	guess bool
}

// find returns the best fit: at each segment, text beats a parameter, and a
// parameter beats a wildcard.
func (s search) find(t *trie, path []string) match {
	if t == nil {
		return match{}
	}
	var m match
	switch {
	case len(path) == 0:
		m = s.accept(t.here)
	case strings.Contains(path[0], hole):
		m = s.findUnknown(t, path[0], path[1:])
	default:
		m = s.findKnown(t, path[0], path[1:])
	}
	if !m.found() {
		m = s.accept(t.rest)
	}
	return m
}

func (s search) findKnown(t *trie, segment string, rest []string) match {
	m := s.find(t.literals[segment], rest)
	if !m.found() {
		m = s.findAmong(t.mixed, rest, func(pattern string) bool { return fits(pattern, segment) })
	}
	if m.found() {
		m.literals++
		return m
	}
	return s.find(t.parameter, rest)
}

func (s search) findUnknown(t *trie, segment string, rest []string) match {
	// What trails the last segment is most often a query string, or nothing.
	if text := strings.TrimRight(segment, hole); len(rest) == 0 && text != "" {
		if m := s.find(t.literals[text], nil); m.found() {
			m.grade = min(m.grade, graph.SoundSet)
			m.literals++
			return m
		}
	}
	if m := s.find(t.mixed[segment], rest); m.found() {
		m.literals++
		return m
	}
	if m := s.find(t.parameter, rest); m.found() || !s.guess {
		return m
	}
	m := s.findAmong(t.literals, rest, func(literal string) bool { return fits(segment, literal) })
	if len(m.endpoints) > maxGuesses {
		return match{}
	}
	m.grade = graph.Heuristic
	return m
}

func (s search) findAmong(children map[string]*trie, rest []string, wanted func(string) bool) match {
	all := match{grade: graph.Exact}
	for key, child := range children {
		if !wanted(key) {
			continue
		}
		if m := s.find(child, rest); m.found() {
			all = match{append(all.endpoints, m.endpoints...), min(all.grade, m.grade), max(all.literals, m.literals)}
		}
	}
	slices.SortFunc(all.endpoints, func(a, b *endpoint) int { return strings.Compare(a.id, b.id) })
	return all
}

// accept keeps the endpoints that take the method. One that names it beats one that takes any.
func (s search) accept(endpoints []*endpoint) match {
	var named, open []*endpoint
	for _, e := range endpoints {
		if e.method == s.method || s.method == "" {
			named = append(named, e)
		} else if e.method == anyMethod {
			open = append(open, e)
		}
	}
	if len(named) == 0 {
		named = open
	}
	return match{endpoints: named, grade: graph.Exact}
}

// fits reports whether text is pattern with its holes filled in.
func fits(pattern, text string) bool {
	pieces := strings.Split(pattern, hole)
	text, ok := strings.CutPrefix(text, pieces[0])
	for _, piece := range pieces[1 : len(pieces)-1] {
		if ok {
			_, text, ok = strings.Cut(text, piece)
		}
	}
	return ok && strings.HasSuffix(text, pieces[len(pieces)-1])
}
