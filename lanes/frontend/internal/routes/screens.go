package routes

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// minShellScreens is the fewest screens that a shell frames.
const minShellScreens = 5

// A screen is a route that shows something.
type screen struct {
	root                 ir.Node
	app, file            string
	line                 int
	path, view, title    string
	shows, loads, around []string
	grade                fact.Grade
	// unplaced marks a route whose path is computed, and parent one with screens below it.
	unplaced, parent, redirects bool
}

// findShells returns the layouts that frame much of an application. Their menus
// and badges would make every screen seem to depend on the same few tables, so
// each is counted with one screen only, and is a guess for the rest.
func findShells(screens []screen) map[string]*screen {
	framed, total := map[string]int{}, map[string]int{}
	parents := map[string]int{}
	for _, s := range screens {
		if s.parent {
			for _, id := range s.shows {
				parents[id]++
			}
		} else {
			total[s.app]++
			for _, id := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.around, s.shows)))) {
				framed[id]++
			}
		}
	}
	shells := map[string]*screen{}
	for i := range screens {
		s := &screens[i]
		for _, id := range s.shows {
			// A layout frames much of the application, or is no page itself, or is the parent of several routes.
			wide := framed[id]*3 > total[s.app] || s.parent && (s.redirects || s.path == "/" || parents[id] > 1)
			wraps := s.parent || len(s.shows) > 1
			if home := shells[id]; wraps && wide && framed[id] >= minShellScreens && (home == nil || len(s.path) < len(home.path)) {
				shells[id] = s
			}
		}
	}
	return shells
}

func emit(u *script.Unit, screens []screen) {
	shells := findShells(screens)
	for i := range screens {
		s := &screens[i]
		var own, frame []string
		for _, id := range slices.Concat(s.shows, s.loads, s.around) {
			switch home := shells[id]; {
			case slices.Contains(own, id) || slices.Contains(frame, id):
			case home == nil || home == s:
				own = append(own, id)
			default:
				frame = append(frame, id)
			}
		}
		isHome := slices.ContainsFunc(s.shows, func(id string) bool { return shells[id] == s })
		onlyFrames := !slices.ContainsFunc(s.shows, func(id string) bool { return shells[id] == nil })
		if isHome || !s.parent || !s.redirects && !onlyFrames {
			s.write(u.Shard("screens "+s.app+" "+s.file, s.file, s.app), own, frame)
		}
	}
}

func (s *screen) write(shard *fact.Shard, own, frame []string) {
	out := fact.Screen{Path: s.path, View: s.view, Title: s.title, Renders: own, Line: s.line, Grade: s.grade}
	gap := fact.Gap{Kind: fact.GapRoute, Name: s.path, Line: s.line}
	switch {
	case s.unplaced && len(s.shows) == 0:
		gap.Reason = "neither the route's path nor its component is known"
		shard.Gaps = append(shard.Gaps, gap)
		return
	case s.unplaced:
		_, id, _ := strings.Cut(s.shows[len(s.shows)-1], ":")
		out.Path, out.View = "", id[strings.LastIndexByte(id, '#')+1:]
		gap.Name, gap.Reason = out.View, "the route's path is computed, so its screen is named after its component"
	case len(s.shows) == 0:
		gap.Reason = "the route's component was not found in the project"
	}
	if gap.Reason != "" {
		shard.Gaps = append(shard.Gaps, gap)
	}
	shard.Screens = append(shard.Screens, out)
	if len(frame) > 0 {
		out.Renders, out.Grade, out.Rule = frame, fact.Heuristic, "application-shell"
		shard.Screens = append(shard.Screens, out)
	}
}
