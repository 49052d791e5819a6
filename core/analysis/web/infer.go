package web

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
)

const (
	// maxShift is the most segments that inference adds or removes.
	maxShift = 3
	// minEvidence is the fewest distinct requests that settle a prefix.
	minEvidence = 3
	// voters is about how many of a client's requests propose shifts.
	voters = 100
	// maxProposals bounds the endpoints that share the end of one path; more point to no shift.
	maxProposals = 64
)

// A shift changes the front of every path of one client.
type shift struct{ strip, prefix string }

func (s shift) apply(a attempt) attempt {
	if rest, ok := cutFolder(a.path, s.strip); ok {
		a.path = cleanPath(s.prefix + rest)
	}
	return a
}

func (s shift) String() string {
	switch {
	case s.strip == "":
		return "with " + s.prefix + " in front"
	case s.prefix == "":
		return "without " + s.strip
	}
	return fmt.Sprintf("with %s in place of %s", s.prefix, s.strip)
}

func (s shift) size() int { return strings.Count(s.strip, "/") + strings.Count(s.prefix, "/") }

// evidence grades a claim that holds for matched out of total distinct requests.
func evidence(matched, total int) graph.Grade {
	switch {
	case matched >= minEvidence && matched*5 >= total*4:
		return graph.SoundSet
	case matched*2 >= total && matched > 0:
		return graph.Heuristic
	}
	return graph.Ungraded
}

// infer finds the shift under which the most attempts match, and how many do.
// Two shifts that do equally well settle nothing.
func (r *router) infer(attempts []attempt) (shift, int) {
	votes := map[shift]int{}
	for i := 0; i < len(attempts); i += 1 + len(attempts)/voters {
		for s := range r.shiftsFor(attempts[i]) {
			votes[s]++
		}
	}
	rank := func(a, b shift) int { return cmp.Or(votes[b]-votes[a], a.size()-b.size()) }
	ranked := slices.SortedFunc(maps.Keys(votes), rank)
	if len(ranked) == 0 || len(ranked) > 1 && rank(ranked[0], ranked[1]) == 0 {
		return shift{}, 0
	}
	matched := 0
	for _, a := range attempts {
		if r.supports(a, ranked[0]) {
			matched++
		}
	}
	return ranked[0], matched
}

// supports reports whether an attempt matches under a shift on the strength of its
// own text. With /posts in front, any one segment would fit /posts/{id}.
func (r *router) supports(a attempt, s shift) bool {
	shifted := s.apply(a)
	shifted.servers = nil
	return len(r.resolve(shifted)) > 0 && (s.prefix == "" || shifted.path == a.path || r.shiftsFor(a)[s])
}

// shiftsFor returns every shift that would take this attempt to an endpoint.
func (r *router) shiftsFor(a attempt) map[shift]bool {
	shifts := map[shift]bool{}
	path := segments(a.path)
	for stripped := 0; stripped <= maxShift && stripped < len(path); stripped++ {
		if strings.Contains(joinPath(path[:stripped]), hole) {
			break // a prefix is the same text in every request
		}
		for added, tails := range r.tailIndex() {
			m := a.find(tails, path[stripped:])
			if m.literals == 0 || len(m.endpoints) > maxProposals {
				continue
			}
			for _, e := range m.endpoints {
				shifts[shift{joinPath(path[:stripped]), joinPath(e.pattern[:added])}] = true
			}
		}
	}
	return shifts
}

// tailIndex returns, at position n, the endpoints without their first n segments.
func (r *router) tailIndex() []*trie {
	for dropped := len(r.tails); dropped <= maxShift; dropped++ {
		tails := &trie{dropped: dropped}
		for _, e := range r.endpoints {
			if pattern := e.pattern; len(pattern) > dropped && !strings.ContainsAny(joinPath(pattern[:dropped]), "{*") {
				tails.insert(pattern[dropped:], e)
			}
		}
		r.tails = append(r.tails, tails)
	}
	return r.tails
}

func joinPath(segments []string) string {
	if len(segments) == 0 {
		return ""
	}
	return "/" + strings.Join(segments, "/")
}
