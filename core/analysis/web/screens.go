package web

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A screen is one node. Its id is settled only once every screen is known.
type screen struct {
	node  graph.Node
	links []graph.Link
}

type screens struct {
	byClaim map[claim]*screen
	counts  claims
	order   []*screen
}

// newScreens starts with the screens that lanes declare.
func newScreens(shards []*fact.Shard, apps *applications) *screens {
	all := &screens{byClaim: map[claim]*screen{}, counts: claims{}}
	for _, s := range shards {
		for i := range s.Screens {
			declared := &s.Screens[i]
			name := "view:" + declared.View
			if declared.View == "" {
				name = cleanPath(declared.Path)
			}
			found := all.named(name, apps.home(s.App), s.File, declared.Line)
			found.node.Comment = cmp.Or(found.node.Comment, declared.Title)
			for _, target := range declared.Renders {
				found.add(graph.Link{
					To: target, Type: graph.Renders, Grade: graph.GradeOf(declared.Grade),
					File: s.File, Line: declared.Line, Rule: cmp.Or(declared.Rule, "route"),
				})
			}
		}
	}
	return all
}

// named returns an application's screen, placing it at file and line if it is new.
func (all *screens) named(name, app, file string, line int) *screen {
	key := claim{"screen:" + name, app}
	if all.byClaim[key] == nil {
		all.byClaim[key] = &screen{node: graph.Node{
			ID: key.id, Kind: graph.KindScreen, Name: name, File: file, Span: fact.Span{Line: line}, App: app,
		}}
		all.counts[key.id]++
		all.order = append(all.order, all.byClaim[key])
	}
	return all.byClaim[key]
}

func (s *screen) add(link graph.Link) {
	if !slices.ContainsFunc(s.links, func(l graph.Link) bool { return l.To == link.To && l.Grade >= link.Grade }) {
		s.links = append(s.links, link)
	}
}

func (all *screens) write(out *output) {
	for _, s := range all.order {
		s.node.ID = all.counts.qualified(claim{s.node.ID, s.node.App})
		out.node(s.node)
		for _, link := range s.links {
			link.From = s.node.ID
			out.link(s.node.File, link)
		}
	}
}
