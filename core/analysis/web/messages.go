package web

import (
	"maps"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// addMessages leads each message to the handlers of the entries that listen to its topic. Which of them gets it is up
// to the broker, so no such edge is exact.
func addMessages(out *output, shards []*fact.Shard) {
	listeners := map[string][]fact.Entry{}
	for _, s := range shards {
		for _, entry := range s.Entries {
			for topic := range strings.SplitSeq(entry.Name, ", ") {
				listeners[topic] = append(listeners[topic], entry)
			}
		}
	}
	delete(listeners, "")
	for _, s := range shards {
		for _, m := range s.Messages {
			takers := takersOf(m, listeners)
			for _, listener := range takers {
				link := graph.Link{
					From: m.From, To: listener.Handler, Type: graph.Dispatches, Grade: graph.SoundSet,
					File: s.File, Line: m.Line, Rule: "message",
				}
				if listener.Kind != "event" {
					link.Flags = graph.Async
				}
				out.link(s.File, link)
			}
			if len(takers) > 0 {
				continue
			}
			reason := "nothing in the project listens to it"
			if fact.HasHole(m.Topic) {
				reason = "its topic is only known at run time"
			}
			out.gap(graph.Gap{
				Kind: fact.GapMessage, From: m.From, App: s.App, File: s.File, Line: m.Line,
				Name: m.Topic, Reason: reason,
			})
		}
	}
}

// takersOf returns the entries for a message's own job, or else those for all of its topic.
func takersOf(m fact.Message, listeners map[string][]fact.Entry) []fact.Entry {
	// A queue's own events, such as "failed", are named as its jobs are.
	isEvent := func(entry fact.Entry) bool { return entry.Kind == "event" }
	if own := slices.DeleteFunc(slices.Clone(listeners[m.Topic+" "+m.Job]), isEvent); len(own) > 0 {
		return own
	}
	takers := slices.Clone(listeners[m.Topic])
	if !fact.HasHole(m.Job) {
		return takers
	}
	for _, name := range slices.Sorted(maps.Keys(listeners)) {
		if strings.HasPrefix(name, m.Topic+" ") {
			takers = append(takers, listeners[name]...)
		}
	}
	return slices.DeleteFunc(takers, isEvent)
}
