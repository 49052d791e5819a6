package values

import (
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// This file tells which keys an endpoint requires.

// Needs says how surely an endpoint refuses a request without each key.
type Needs map[string]flow.Need

func (n Needs) add(key string, need flow.Need) { n[key] = max(n[key], need) }

// Required returns the keys without which an endpoint may refuse a request. The checks that are written by hand count
// only with its Intake, which takes a search and may be nil.
func (p *Program) Required(endpoint graph.Ref, intake *Intake) Needs {
	defer p.lock()()
	needs, ofRoute := Needs{}, Needs{}
	maps.Copy(needs, p.demandedInCode()[endpoint])
	for _, at := range intake.checks() {
		if p.checks[at] == nil {
			p.checks[at] = map[graph.Ref]Needs{}
			p.addDemands(p.checks[at], at)
		}
		for key, need := range p.checks[at][endpoint] {
			needs.add(key, need)
		}
	}
	for _, b := range p.bindingsOf(endpoint) {
		for _, f := range b.Flows {
			switch to := &b.Slots[f.To.Slot]; {
			case to.Kind != flow.Required || len(f.From.Path) == 0:
			case to.Name == "":
				needs.add(f.From.Path[0].Name, to.Need())
			case to.Name == p.g.Name(endpoint):
				ofRoute.add(f.From.Path[0].Name, to.Need())
			}
		}
	}
	maps.Copy(needs, ofRoute)
	maps.DeleteFunc(needs, func(key string, need flow.Need) bool {
		return need == flow.Needless || need != flow.Certain && p.isInPath(endpoint, key)
	})
	return needs
}

func (p *Program) isInPath(endpoint graph.Ref, key string) bool {
	return strings.Contains(p.g.Name(endpoint), "{"+key+"}")
}

// demandedInCode returns, for each endpoint, the keys that its handler validates, or a function that it calls.
func (p *Program) demandedInCode() map[graph.Ref]Needs {
	if p.demands != nil {
		return p.demands
	}
	p.demands = map[graph.Ref]Needs{}
	for _, at := range p.slotsNaming(flow.OwnDemand, flow.Required) {
		p.addDemands(p.demands, at)
	}
	return p.demands
}

// addDemands finds the keys that flow to a Required slot.
func (p *Program) addDemands(demands map[graph.Ref]Needs, at place) {
	from := starts{stays: true, backwards: []seed{{place: at, grade: graph.Exact}}}
	from.halts = func(s *state) bool { return s.derived }
	lineage, most := p.lineage(from, graph.Exact), at.about().Need()
	if at.about().Name == flow.OwnCheck {
		for _, s := range lineage.states {
			most = min(most, needBeside(s))
		}
		if hasAlternatives(lineage.Findings) {
			most = min(most, flow.Possible)
		}
	}
	for _, f := range lineage.Findings {
		if f.Kind != InRequest || f.Derived || f.state.path.length() != 1 || isOneOfMany(f.state.path.Step) ||
			p.isInPath(f.Node, f.Path) {
			continue
		}
		need := most
		if !p.handles(at.body, f.Node) {
			need = min(need, flow.Likely) // its callers may pass it by, or get over its failure
			isOwnArgument := func(s *state) bool { return s.body == at.body && isBareArgument(s) }
			if slices.ContainsFunc(lineage.states, isOwnArgument) {
				need = flow.Possible // a caller that picks the key out has often looked for it first
			}
		}
		if need == flow.Likely && p.isGetAmongOthers(f.Node) {
			need = flow.Possible // such a handler mostly answers GET before it validates
		}
		if demands[f.Node] == nil {
			demands[f.Node] = Needs{}
		}
		demands[f.Node].add(f.Path, need)
	}
}

// hasAlternatives reports whether a value may come from several keys of one request, as in: body.email || body.phone.
func hasAlternatives(sources []*Finding) bool {
	keys := map[graph.Ref]string{}
	for _, f := range sources {
		if f.Kind != InRequest {
			continue
		}
		if other, has := keys[f.Node]; has && other != f.Path {
			return true
		}
		keys[f.Node] = f.Path
	}
	return false
}

// needBeside says how sure a check can be of a key, when its value may also come from a state, as from a default.
func needBeside(s *state) flow.Need {
	if s.derived && s.previous != nil && s.previous.path == nil {
		return flow.Possible // it may be computed, as in: body.slug || slugOf(body.title)
	}
	if s.object != notShared || s.derived || s.since != 0 {
		return flow.Certain
	}
	switch s.about().Kind {
	case flow.Constant, flow.Computed, flow.Object:
		if s.path == nil {
			return flow.Possible
		}
	case flow.Unknown, flow.Row, flow.ReadColumn, flow.Loaded, flow.Received:
		return flow.Likely
	default:
	}
	return flow.Certain
}

func isBareArgument(s *state) bool {
	return s.about().Kind == flow.Parameter && s.path == nil && !s.derived
}

// isGetAmongOthers recognises a GET whose handler serves other methods too.
func (p *Program) isGetAmongOthers(endpoint graph.Ref) bool {
	isGet := func(n graph.Ref) bool { return strings.HasPrefix(p.g.Name(n), "GET ") }
	isOfOtherMethod := func(e graph.Edge) bool { return e.Type == graph.HandledBy && !isGet(e.From) }
	return isGet(endpoint) && slices.ContainsFunc(p.g.StoredOut(endpoint), func(own graph.Edge) bool {
		return own.Type == graph.HandledBy && slices.ContainsFunc(slices.Collect(p.g.StoredIn(own.To)), isOfOtherMethod)
	})
}

func (p *Program) handles(b *body, endpoint graph.Ref) bool {
	return slices.ContainsFunc(p.g.StoredOut(endpoint), func(e graph.Edge) bool {
		return e.Type == graph.HandledBy && slices.Contains(p.bodiesOf(e.To), b)
	})
}
