package web

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A URL that starts with a setting may go anywhere. A front end's usually goes to the project's own server, so a path
// that matches is taken at its word. This file finds the settings that look like somebody else's server instead.

// A base is the unknown start of some requests of one application, as it is written. It is empty for all the others.
type base struct {
	app     *application
	written string
}

func baseOf(app *application, c *call) base {
	if !c.attempt.open || len(c.attempt.servers) > 0 || c.attempt.rule == "profile" {
		return base{app: app}
	}
	written, _, _ := strings.Cut(c.URL, "}")
	return base{app, written + "}"}
}

// doubtOtherBases makes guesses of the matches under a base by which a server would only call itself, and under one
// that has as many other paths as ours, unless it is a front end's main one.
func doubtOtherBases(out *output, shards []*fact.Shard, callers []caller, calls map[caller][]*call) {
	var bases []base
	under, serves := map[base][]*call{}, map[string]bool{}
	for _, s := range shards {
		serves[s.File] = serves[s.File] || len(s.Endpoints) > 0
	}
	for _, key := range callers {
		for _, c := range calls[key] {
			b := baseOf(key.app, c)
			if under[b] == nil {
				bases = append(bases, b)
			}
			under[b] = append(under[b], c)
		}
	}
	most := map[*application]int{}
	for _, b := range bases {
		_, matched := distinct(under[b])
		most[b.app] = max(most[b.app], matched)
	}
	for _, b := range bases {
		attempts, matched := distinct(under[b])
		if b.written == "" || matched == 0 || evidence(matched, len(attempts)) == graph.SoundSet {
			continue
		}
		leavesServer := func(c *call) bool {
			isOfOther := func(h hit) bool { return h.app != b.app }
			return !c.FromServer && !serves[c.file] || slices.ContainsFunc(c.hits, isOfOther)
		}
		switch {
		case !slices.ContainsFunc(under[b], leavesServer):
			b.doubt(out, under[b], "the server would be calling itself")
		case (matched < most[b.app] || under[b][0].FromServer) && matched*2 <= len(attempts):
			why := fmt.Sprintf("only %d of the %d paths under it are the project's", matched, len(attempts))
			b.doubt(out, under[b], why)
		}
	}
}

func (b base) doubt(out *output, calls []*call, why string) {
	for _, c := range calls {
		if len(c.hits) == 0 || c.limit <= graph.Heuristic {
			continue
		}
		c.limit = graph.Heuristic
		out.gap(graph.Gap{
			Kind: fact.GapRequest, From: c.from, App: b.app.Name, File: c.file, Line: c.Line,
			Name: strings.TrimSpace(c.Method + " " + c.URL), Reason: "its host may be a third party's: " + why,
			Remedy: `if it is not, name its application under "clients" in the profile`,
		})
	}
}
