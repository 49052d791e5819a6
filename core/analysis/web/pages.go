package web

import (
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// fallbackHandlers is how many handlers must share a view before it counts as
// a place they divert to, such as a login or error page.
const fallbackHandlers = 5

// A template is a file that a handler can answer with.
type template struct {
	symbol, file string
	handlers     int
}

// A visit is one address at which a template is shown.
type visit struct {
	screen   *screen
	endpoint *endpoint
}

// pages maps a template's file to the addresses that show it.
type pages map[string][]visit

// An answer is a view that was joined to its template.
type answer struct {
	*fact.View
	shard    *fact.Shard
	template *template
	grade    graph.Grade
}

// addPages makes screens of server-rendered pages. A page that can be fetched
// is named by its route, and one that only answers a form by its view.
func addPages(out *output, shards []*fact.Shard, apps *applications, endpoints []*endpoint, all *screens) pages {
	answers := joinViews(out, shards, apps)
	byHandler := map[string][]answer{}
	for _, a := range answers {
		byHandler[a.Handler] = append(byHandler[a.Handler], a)
	}
	shown, routes := pages{}, map[string][]*endpoint{}
	for _, e := range endpoints {
		for _, d := range e.declarations {
			own := byHandler[d.Handler]
			if len(own) == 0 {
				continue
			}
			routes[d.Handler] = append(routes[d.Handler], e)
			if e.method == "GET" || e.method == anyMethod {
				shown.addRoute(all.named(e.path, e.app, d.file, d.Line), e, own)
			}
		}
	}
	routed := map[string]bool{}
	for file := range shown {
		routed[file] = true
	}
	for _, a := range answers {
		if !routed[a.template.file] {
			s := all.named("view:"+viewName(a.Name), apps.home(a.shard.App), a.template.file, 1)
			s.render(a, a.grade)
			for _, e := range routes[a.Handler] {
				shown.add(s, e, a, pageGrade(a, byHandler[a.Handler]))
			}
		}
	}
	return shown
}

func (p pages) addRoute(s *screen, e *endpoint, answers []answer) {
	for _, a := range answers {
		grade := pageGrade(a, answers)
		s.render(a, grade)
		if grade > graph.Heuristic {
			p.add(s, e, a, graph.Exact)
		}
	}
}

// add records that loading the screen calls the endpoint.
func (p pages) add(s *screen, e *endpoint, a answer, grade graph.Grade) {
	s.add(graph.Link{To: e.id, Type: graph.Requests, Grade: grade, File: a.shard.File, Line: a.Line, Rule: "page-load"})
	if v := (visit{s, e}); !slices.Contains(p[a.template.file], v) {
		p[a.template.file] = append(p[a.template.file], v)
	}
}

func (s *screen) render(a answer, grade graph.Grade) {
	s.add(graph.Link{To: a.template.symbol, Type: graph.Renders, Grade: grade, File: a.shard.File, Line: a.Line, Rule: "view-name"})
}

// pageGrade says how surely a, among a handler's answers, is that handler's page.
func pageGrade(a answer, answers []answer) graph.Grade {
	grade := a.grade
	for _, other := range answers {
		if other.template == a.template {
			continue
		}
		grade = min(grade, graph.SoundSet)
		if a.template.handlers >= fallbackHandlers && other.template.handlers < fallbackHandlers {
			return graph.Heuristic
		}
	}
	return grade
}

func joinViews(out *output, shards []*fact.Shard, apps *applications) []answer {
	byBase := indexTemplates(shards)
	var answers []answer
	counted := map[[2]string]bool{}
	for _, s := range shards {
		for i := range s.Views {
			view := &s.Views[i]
			name := viewName(view.Name)
			found := nearest(byBase[path.Base(name)], name, s.File, viewPrefixes(apps.byName[s.App]))
			if len(found) == 0 && len(byBase) > 0 {
				out.gap(graph.Gap{
					Kind: fact.GapRoute, From: view.Handler, App: s.App, File: s.File, Line: view.Line,
					Name: view.Name, Reason: "no template has this view's name",
				})
			}
			for _, t := range found {
				answers = append(answers, answer{view, s, t, oneOf(len(found))})
				if key := [2]string{view.Handler, t.file}; !counted[key] {
					counted[key] = true
					t.handlers++
				}
			}
		}
	}
	return answers
}

// indexTemplates files each template under its name, with and without its extension.
func indexTemplates(shards []*fact.Shard) map[string][]*template {
	byBase := map[string][]*template{}
	for _, s := range shards {
		for _, offered := range s.Templates {
			t := &template{symbol: offered.Symbol, file: s.File}
			for _, base := range []string{path.Base(s.File), path.Base(withoutExtension(s.File))} {
				byBase[base] = append(byBase[base], t)
			}
		}
	}
	return byBase
}

func viewPrefixes(module *application) []string {
	prefixes := slices.Clone(module.ViewPrefixes)
	for _, host := range module.includedBy {
		prefixes = append(prefixes, host.ViewPrefixes...)
	}
	return prefixes
}

// nearest picks the templates for a view: those under a configured prefix, then
// those closest to the handler's file, then the shallowest.
func nearest(candidates []*template, name, handlerFile string, prefixes []string) []*template {
	var best []*template
	var bestRank []int
	for _, t := range candidates {
		folder, ok := strings.CutSuffix("/"+withoutExtension(t.file), "/"+name)
		if !ok {
			if folder, ok = strings.CutSuffix("/"+t.file, "/"+name); !ok {
				continue
			}
		}
		rank := []int{0, sharedFolders(t.file, handlerFile), -strings.Count(folder, "/")}
		if slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasSuffix(folder, cleanPath(p)) }) {
			rank[0] = 1
		}
		switch order := slices.Compare(rank, bestRank); {
		case order > 0:
			best, bestRank = []*template{t}, rank
		case order == 0:
			best = append(best, t)
		}
	}
	return best
}

func sharedFolders(a, b string) int {
	shared := 0
	for i := 0; i < len(a) && i < len(b) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			shared++
		}
	}
	return shared
}

func viewName(name string) string { return cleanPath(name)[1:] }

func withoutExtension(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }
