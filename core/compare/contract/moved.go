package contract

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/values"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// An envelope lies near the top of a response, so the search for keys that have moved does not go far.
const movedKeyDepth = 4

// movedKeys finds the keys that clients read and that a changed handler now gives elsewhere, as when it wraps a
// list in a page. No name is lost then, so the two responses are compared place by place.
func (j *judge) movedKeys() {
	var endpoints []graph.Ref
	for _, c := range j.Changes {
		if c.Head == graph.None || j.Head.Kind(c.Head) != graph.KindSymbol {
			continue
		}
		for e := range j.Head.In(c.Head) {
			if e.Type == graph.HandledBy && !slices.Contains(endpoints, e.From) {
				endpoints = append(endpoints, e.From)
			}
		}
	}
	for _, endpoint := range endpoints {
		if before, existed := counterpart(j.Head, endpoint, j.Base); existed {
			j.judgeKeysRead(before, endpoint)
		}
	}
}

func (j *judge) judgeKeysRead(before, endpoint graph.Ref) {
	if requestsTo(j.Head, endpoint) == nil {
		return
	}
	head := values.Of(j.Head)
	places := [][]flow.Step{nil}
	for i := 0; i < len(places); i++ {
		for _, step := range j.stepsToJudge(before, endpoint, places[i]) {
			key := values.Key{Endpoint: j.Head.ID(endpoint), InResponse: true, Steps: append(slices.Clip(places[i]), step)}
			switch {
			case step.Name != flow.Element && values.Of(j.Base).Serves(before, key) != values.Has:
				// Neither it nor a key below it can be known to have gone.
			case step.Name == flow.Element || head.Serves(endpoint, key) != values.Lacks:
				if len(key.Steps) < movedKeyDepth {
					places = append(places, key.Steps)
				}
			default:
				j.judgeKey(endpoint, key, "")
			}
		}
	}
}

// stepsToJudge asks the clients what they read only where the response may have lost something. A search through a
// front end's stores costs a thousand times as much as one through a handler.
func (j *judge) stepsToJudge(before, endpoint graph.Ref, place []flow.Step) []flow.Step {
	base, head := values.Of(j.Base), values.Of(j.Head)
	isLost := func(step flow.Step) bool {
		key := values.Key{InResponse: true, Steps: append(slices.Clip(place), step)}
		return step.Name != flow.Element && head.Serves(endpoint, key) == values.Lacks &&
			base.Serves(before, key) == values.Has
	}
	served, isAll := base.StepsServed(before, place)
	if slices.ContainsFunc(served, isLost) || !isAll && head.Lists(endpoint, place) {
		return head.StepsRead(requestsTo(j.Head, endpoint), place)
	}
	return served
}
