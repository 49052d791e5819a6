package web

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A rule is one declaration of an endpoint as its router matches it.
type rule struct {
	fact.Routing
	endsInSlash bool
	// constraints are by segment. One that Go cannot compile is nil: nothing is known of what it takes.
	constraints map[int]*regexp.Regexp
}

func newRule(declared *fact.Endpoint, pattern []string) *rule {
	r := &rule{endsInSlash: strings.HasSuffix(declared.Path, "/")}
	if declared.Routing != nil {
		r.Routing = *declared.Routing
	}
	for i := 0; i < len(pattern) && len(r.Constraints) > 0; i++ {
		if expression, ok := r.segmentExpression(pattern[i]); ok {
			if r.constraints == nil {
				r.constraints = map[int]*regexp.Regexp{}
			}
			r.constraints[i], _ = regexp.Compile(expression)
		}
	}
	return r
}

// segmentExpression spells a segment as a regular expression, and reports whether it has a constraint.
func (r *rule) segmentExpression(segment string) (expression string, constrained bool) {
	expression = "^"
	if r.IgnoresCase {
		expression = "(?i)^"
	}
	for {
		text, rest, found := strings.Cut(segment, "{")
		expression += regexp.QuoteMeta(text)
		if !found {
			return expression + "$", constrained
		}
		var name string
		name, segment, _ = strings.Cut(rest, "}")
		if constraint, ok := r.Constraints[name]; ok {
			expression, constrained = expression+"(?:"+constraint+")", true
		} else {
			expression += ".+"
		}
	}
}

// ruleFor returns the first of the endpoint's rules that admits the path, or nil. The trie has compared the segments
// already, but without their case.
func (l *lookup) ruleFor(e *endpoint) *rule {
	pattern := e.pattern[l.dropped:]
	for _, r := range e.rules {
		if l.slashFits(r, pattern) && l.segmentsFit(r, pattern) {
			return r
		}
	}
	return nil
}

func (l *lookup) slashFits(r *rule, pattern []string) bool {
	if !r.StrictSlash || l.ending == anyEnding || len(pattern) == 0 || isRest(pattern[len(pattern)-1]) {
		return true
	}
	return r.endsInSlash == (l.ending == slashEnding)
}

func (l *lookup) segmentsFit(r *rule, pattern []string) bool {
	for i, segment := range pattern {
		if isRest(segment) {
			return true
		}
		if strings.Contains(l.path[i], hole) {
			continue
		}
		if constraint := r.constraints[l.dropped+i]; constraint != nil && !constraint.MatchString(l.path[i]) {
			return false
		}
		if !r.IgnoresCase && segment != l.path[i] && !fits(patternText(segment), l.path[i]) {
			return false
		}
	}
	return r.Subtree || len(pattern) == len(l.path)
}

// precedes reports whether a router is known to try r before other.
func (r *rule) precedes(other *rule) bool {
	for i := range min(len(r.Order), len(other.Order)) {
		if a, b := r.Order[i], other.Order[i]; a != b {
			return a.Scope == b.Scope && a.Position < b.Position
		}
	}
	return false
}

// A candidate is an endpoint that fits a request.
type candidate struct {
	*endpoint
	rule *rule
	// certain says that the route takes the request, and leaves nothing to those after it.
	certain bool
}

func (l *lookup) candidate(e *endpoint) (candidate, bool) {
	r := l.ruleFor(e)
	if r == nil {
		return candidate{}, false
	}
	certain := !r.PassesOn && (l.method != "" || e.method == anyMethod)
	for i, constraint := range r.constraints {
		at := i - l.dropped
		certain = certain && constraint != nil && at >= 0 && at < len(l.path) && !strings.Contains(l.path[at], hole)
	}
	return candidate{e, r, certain}, true
}

// takesRest reports whether the route is a catch-all, which whoever wrote it put last.
func (c candidate) takesRest() bool { return c.rule.Subtree || slices.ContainsFunc(c.pattern, isRest) }

// inOrder corrects the closest fit for routers that have an order of their own: a route that is tried earlier takes
// the request, however loosely it fits.
func (l *lookup) inOrder(routes *trie, closest match) match {
	var candidates []candidate
	for _, e := range closest.endpoints {
		if c, ok := l.candidate(e); ok && len(c.rule.Order) > 0 {
			candidates = append(candidates, c)
		}
	}
	if len(candidates) < len(closest.endpoints) || closest.grade == graph.Heuristic {
		return closest
	}
	best := slices.Clone(candidates)
	routes.eachFit(l.folded, func(endpoints []*endpoint) {
		for _, e := range endpoints {
			if !l.takesMethod(e) || slices.ContainsFunc(candidates, func(c candidate) bool { return c.endpoint == e }) {
				continue
			}
			c, ok := l.candidate(e)
			switch {
			case !ok || len(c.rule.Order) == 0:
			case slices.ContainsFunc(best, func(b candidate) bool { return c.rule.precedes(b.rule) }):
				candidates = append(candidates, c)
			case !c.takesRest() && !best[0].rule.precedes(c.rule):
				closest.grade = min(closest.grade, graph.SoundSet) // nothing says which is tried first
			}
		}
	})
	closest.endpoints = nil
	for _, c := range candidates {
		shadows := func(other candidate) bool { return other.certain && other.rule.precedes(c.rule) }
		if !slices.ContainsFunc(candidates, shadows) {
			closest.endpoints = append(closest.endpoints, c.endpoint)
		}
	}
	slices.SortFunc(closest.endpoints, byID)
	return closest
}
