package contract

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/compare/check"
	"github.com/cascade-graph/cascade/core/compare/mention"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/values"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A requirement is a key that an endpoint needs.
type requirement struct {
	key  string
	need flow.Need
	// isImposed says that the endpoint was there before, and needed the key less surely.
	isImposed bool
	// wasLikely says that it probably needed the key even then, so that a client which worked has been sending it.
	wasLikely bool
	// sign says what the server newly does with a key of which no rule was read.
	sign string
}

// parameters finds the requests that lack a key which has become required, or which they have stopped sending.
func (j *judge) parameters() {
	touched := j.touchedEndpoints()
	for endpoint := range j.Head.OfKind(graph.KindEndpoint) {
		if requests := requestsTo(j.Head, endpoint); requests != nil {
			j.parametersOf(endpoint, requests, touched[endpoint])
		} else if touched[endpoint] {
			j.reviewUncalled(endpoint)
		}
	}
}

// reviewUncalled is for an endpoint whose clients are elsewhere, or make up its URL at run time.
func (j *judge) reviewUncalled(endpoint graph.Ref) {
	before, existed := counterpart(j.Head, endpoint, j.Base)
	if !existed {
		return
	}
	needs := needsOf(j.Head, endpoint, true)
	maps.DeleteFunc(needs, func(_ string, need flow.Need) bool { return need < flow.Likely })
	if len(needs) == 0 {
		return
	}
	neededBefore := needsOf(j.Base, before, true)
	maps.DeleteFunc(needs, func(key string, _ flow.Need) bool { return neededBefore[key] >= flow.Likely })
	if len(needs) > 0 {
		cause := j.Head.Name(endpoint) + " now requires " + strings.Join(slices.Sorted(maps.Keys(needs)), ", ")
		j.review(j.Head, endpoint, MissingParameter, cause+"; no client in the project is known to call it")
	}
}

func (j *judge) parametersOf(endpoint graph.Ref, requests []graph.Edge, isTouched bool) {
	edited := slices.DeleteFunc(slices.Clone(requests), func(e graph.Edge) bool { return !j.isEditedAbove(e) })
	isOfInterest := isTouched || len(edited) > 0
	var neededBefore values.Needs
	needs := needsOf(j.Head, endpoint, isOfInterest)
	before, existed := counterpart(j.Head, endpoint, j.Base)
	if existed && len(needs) > 0 {
		neededBefore = needsOf(j.Base, before, isOfInterest)
	}
	var all []requirement
	for _, key := range slices.Sorted(maps.Keys(needs)) {
		r := requirement{key: key, need: needs[key], wasLikely: neededBefore[key] >= flow.Likely}
		if existed {
			r.isImposed = r.need > neededBefore[key]
			j.imposeByDocuments(&r, endpoint)
		}
		all = append(all, r)
	}
	if existed {
		all = j.withSigns(all, before, endpoint, isTouched)
	}
	for _, request := range requests {
		for _, r := range all {
			if r.isImposed || !existed {
				j.judgeOmissions(request, r, values.Of(j.Head).Omissions(request, r.key))
			} else if r.need >= flow.Likely && slices.Contains(edited, request) {
				j.judgeOmissions(request, r, j.newOmissions(before, request, r.key))
			}
		}
	}
}

func needsOf(g *graph.Graph, endpoint graph.Ref, withChecksByHand bool) values.Needs {
	var intake *values.Intake
	if withChecksByHand {
		intake = values.Of(g).IntakeOf(endpoint)
	}
	return values.Of(g).Required(endpoint, intake)
}

// wrapperDepth is how many calls above a request an edit is looked for that may have changed its body.
const wrapperDepth = 4

func (j *judge) isEditedAbove(request graph.Edge) bool {
	level, seen := []graph.Ref{request.From}, map[graph.Ref]bool{}
	for range wrapperDepth {
		var callers []graph.Ref
		for _, n := range level {
			for e := range j.Head.StoredIn(n) {
				if !e.Type.Graded() || seen[e.From] || j.Head.Flags(e.From).Has(graph.Test) {
					continue
				}
				if j.Edited[j.Head.Path(e.From)] {
					return true
				}
				seen[e.From], callers = true, append(callers, e.From)
			}
		}
		level = callers
	}
	return j.Edited[j.Head.Path(request.File)]
}

// newOmissions returns those of a request that are certain, and that the base did not have. A file that left the key
// out already is not blamed again, nor is code that has only moved or been renamed.
func (j *judge) newOmissions(endpointBefore graph.Ref, request graph.Edge, key string) []values.Omission {
	now := slices.DeleteFunc(values.Of(j.Head).Omissions(request, key), func(o values.Omission) bool {
		return o.Presence != values.Lacks
	})
	if len(now) == 0 {
		return nil
	}
	for _, was := range requestsTo(j.Base, endpointBefore) {
		_, remains := j.Head.Find(j.Base.ID(was.From))
		if remains && j.Base.ID(was.From) != j.Head.ID(request.From) {
			continue
		}
		for _, old := range values.Of(j.Base).Omissions(was, key) {
			file := fileOf(j.Base, was, old)
			_, isThere := j.Head.File(file)
			now = slices.DeleteFunc(now, func(o values.Omission) bool {
				// What could not be followed before may have lacked the key all along.
				wasAmongAll := old.Node == graph.None && (old.Presence == values.Lacks || o.Node == graph.None)
				return wasAmongAll || !isThere || file == fileOf(j.Head, request, o)
			})
		}
	}
	return now
}

func fileOf(g *graph.Graph, request graph.Edge, o values.Omission) string {
	if o.Node == graph.None {
		return g.Path(request.File)
	}
	return g.Path(o.Node)
}

// judgeOmissions lets a doubt hold a change up only where the server has changed beneath the client, and then only
// if it is the one doubt about the row.
func (j *judge) judgeOmissions(request graph.Edge, r requirement, omissions []values.Omission) {
	for _, o := range omissions {
		f, sender, file := j.at(request.From, j.Head.Path(request.File), int(request.Line)), request.From, request.File
		if o.Node != graph.None {
			f, sender, file = j.at(o.Node, j.Head.Path(o.Node), o.Line), o.Node, j.Head.FileOf(j.Head.Original(o.Node))
		}
		f.Kind, f.Cause = MissingParameter, "it does not send "+r.key+", which "+j.Head.Name(request.To)+" requires"
		if r.need != flow.Certain {
			f.Cause = "it does not send " + r.key + ", which " + j.Head.Name(request.To) + " may require"
		}
		doubts := j.doubtsAbout(r, o)
		if doubts != nil {
			f.Doubt = doubts[0]
		}
		switch {
		case o.Presence == values.MayHave:
			j.judgeUnfollowed(f, r, func() bool { return j.isTakenUp(sender, file, r.key) })
		case doubts == nil, len(doubts) == 1 && r.isImposed && r.need != flow.Possible && o.Shares != values.Completed:
			j.add(f)
		case r.isImposed || r.need != flow.Possible:
			j.found.Review = append(j.found.Review, f)
		}
	}
}

// judgeUnfollowed is for a body that may or may not have the key.
func (j *judge) judgeUnfollowed(f check.Finding, r requirement, isTakenUp func() bool) {
	if !r.isImposed || r.wasLikely {
		return
	}
	f.Cause = strings.Replace(f.Cause, "it does not send", "it may not send", 1)
	switch {
	case !isTakenUp():
		if r.need == flow.Certain {
			j.add(f)
		} else {
			j.found.Review = append(j.found.Review, f)
		}
	case r.need != flow.Possible:
		f.Doubt = "the change sets the key nearby, but that could not be followed into this request"
		j.found.Review = append(j.found.Review, f)
	}
}

func (j *judge) doubtsAbout(r requirement, o values.Omission) (doubts []string) {
	if r.sign != "" {
		doubts = append(doubts, r.sign)
	}
	if o.Presence == values.MayHave {
		doubts = append(doubts, "not all that it sends could be followed")
	}
	if r.need == flow.Likely {
		doubts = append(doubts, "how the server validates the key could not be fully followed")
	}
	if r.need == flow.Possible {
		doubts = append(doubts, "the server may ask for the key only in some cases")
	}
	if o.MayGoElsewhere {
		doubts = append(doubts, "the function that it calls may send another request instead")
	}
	if o.Shares != values.Unshared {
		doubts = append(doubts, "the body goes through a store or a property, where other code puts the key")
	}
	spellsKey := func(wrapper graph.Ref) bool { return j.spellsIn(j.Head.Original(wrapper), r.key) }
	if o.IsGuarded || slices.ContainsFunc(o.MayGuard, spellsKey) {
		doubts = append(doubts, "a function on the way looks at the key, and may send nothing without it")
	}
	return doubts
}

func (j *judge) spellsIn(code graph.Ref, key string) bool {
	span := j.Head.Node(code).Span
	isInside := func(line int) bool { return span.Line <= line && line <= span.EndLine }
	return slices.ContainsFunc(j.Spells(j.Head.Path(code), key), isInside)
}

// isTakenUp reports whether the change sets the key in one more place near a request: in the sender's file, a
// caller's or a template.
func (j *judge) isTakenUp(sender, file graph.Ref, key string) bool {
	nearby := append(j.unreadTemplatesBeside(file), file)
	for e := range j.Head.In(j.Head.Original(sender)) {
		nearby = append(nearby, e.From)
	}
	return slices.ContainsFunc(nearby, func(n graph.Ref) bool {
		path := j.Head.Path(n)
		return j.Edited[path] && settings(j.Read(path), key) > settings(j.Former(path), key)
	})
}

// settings counts the lines that may give a key its value: as a property, a control's name or model, or by a setter.
func settings(text, key string) (lines int) {
	name := regexp.QuoteMeta(key)
	sets := regexp.MustCompile(`(?:^|[{,])\s*` + name + `\s*(?:[:,}]|$)|["'&?]` + name + `["'=]|` +
		`\.` + name + `\s*=[^=]|` +
		`(?i:(?:model|bind|field)[^=]*=\s*["'{][^"'}]*\b` + name + `\b|\.(?:set|with)?` + name + `\([^)])`)
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); !mention.IsComment(line) && sets.MatchString(line) {
			lines++
		}
	}
	return lines
}
