package observe

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/observe/capture"
)

// A visit is a browser's request from a screen to an endpoint. Either is None where it is not known.
type visit struct {
	screen, endpoint graph.Ref
	// isSure says that the recording alone proves it. Otherwise it can confirm the graph, but not add to it.
	isSure bool
	// mayHaveMoved says that the page's address may be that of an earlier screen.
	mayHaveMoved bool
}

// Request ties a browser's request to a screen and an endpoint.
func (s *Session) Request(request *capture.Request) {
	s.read.Requests++
	if request.Method == http.MethodOptions || !request.Fetches && !request.Navigates || !isOwn(request) {
		return
	}
	screens, mayHaveMoved := s.screensOf(request)
	if screens == nil {
		screens = []graph.Ref{graph.None}
	}
	var visits []visit
	for _, screen := range screens {
		for _, v := range s.visitsFrom(screen, request) {
			v.isSure, v.mayHaveMoved = v.isSure && len(screens) == 1, mayHaveMoved
			visits = append(visits, v)
		}
	}
	if !request.Fetches {
		// The path of a single-page application's screen may well be that of an endpoint too.
		visits = slices.DeleteFunc(visits, func(v visit) bool { return !s.loads(v) })
	}
	if len(visits) > 1 {
		visits = slices.DeleteFunc(visits, func(v visit) bool { return !s.isPredicted(v) })
	}
	switch {
	case len(visits) == 1:
		s.visits[visits[0]]++
	case request.Fetches:
		s.visits[visit{screen: graph.None, endpoint: graph.None}]++
	}
}

func (s *Session) visitsFrom(screen graph.Ref, request *capture.Request) (visits []visit) {
	if procedures := s.procedures(request.URL.Path); procedures != nil {
		// All of a batch were called, so the others need not compete with the first.
		for _, procedure := range procedures[1:] {
			s.visits[visit{screen: screen, endpoint: procedure}]++
		}
		return []visit{{screen: screen, endpoint: procedures[0], isSure: true}}
	}
	app := ""
	if screen != graph.None {
		app = s.graph.Node(screen).App
	}
	found := s.routes.Requested(app, request.Method, request.URL)
	for _, endpoint := range s.nodes(found.IDs) {
		visits = append(visits, visit{screen: screen, endpoint: endpoint, isSure: found.Prefix == ""})
	}
	return visits
}

// isOwn tells the application's requests from those to a third party, whose paths may be alike.
func isOwn(request *capture.Request) bool {
	site := func(address *url.URL) string {
		host := address.Hostname()
		if _, err := netip.ParseAddr(host); err == nil || !strings.Contains(host, ".") {
			return ""
		}
		name, _ := publicsuffix.EffectiveTLDPlusOne(host)
		return name
	}
	own := site(request.URL)
	return own == "" || slices.ContainsFunc([]*url.URL{request.Page, request.Referrer}, func(page *url.URL) bool {
		return page != nil && site(page) == own
	})
}

// screensOf goes by the Referer header, which follows a single-page application from screen to screen. But it has no
// fragment, and across origins no path. The page's own address has both, as they were when it was loaded.
func (s *Session) screensOf(request *capture.Request) (screens []graph.Ref, mayHaveMoved bool) {
	page, referrer := request.Page, request.Referrer
	switch {
	case request.Navigates && request.Method == http.MethodGet:
		return s.screensAt(request.URL.Path), false
	case page != nil && strings.HasPrefix(strings.TrimPrefix(page.Fragment, "!"), "/"):
		return s.screensAt(strings.TrimPrefix(page.Fragment, "!")), true
	case referrer != nil && strings.Trim(referrer.Path, "/") != "":
		return s.screensAt(referrer.Path), false
	case page != nil && (referrer == nil || referrer.Host != request.URL.Host):
		return s.screensAt(page.Path), referrer != nil
	case referrer != nil:
		return s.screensAt("/"), true
	}
	return nil, false
}

// screensAt also tries the path without its first segment, which may be the application's base.
func (s *Session) screensAt(path string) []graph.Ref {
	screens := s.nodes(s.routes.Screens(path))
	if _, rest, hasBase := strings.Cut(strings.TrimPrefix(path, "/"), "/"); screens == nil && hasBase {
		return s.nodes(s.routes.Screens(rest))
	}
	return screens
}

func (s *Session) isPredicted(v visit) bool {
	return v.screen != graph.None && s.predictionOf(v.screen).has(s.graph.ID(v.endpoint))
}

// loads reports whether the endpoint answers with the screen.
func (s *Session) loads(v visit) bool {
	isLoad := func(e graph.Edge) bool { return e.To == v.endpoint }
	return v.screen != graph.None && slices.ContainsFunc(s.graph.StoredOut(v.screen), isLoad)
}

func (t *tally) addVisits() {
	g := t.graph
	for v, count := range t.visits {
		isPredicted := t.isPredicted(v)
		switch {
		case v.endpoint == graph.None:
			t.report.Unmatched[""] += count
		case !isPredicted && (v.screen == graph.None || !v.isSure || v.mayHaveMoved && hasClient(g, v.endpoint)):
			t.report.Unplaced += count
		default:
			t.source(g.ID(v.screen)).runs.count += count
			link := t.link(g.ID(v.screen), g.ID(v.endpoint))
			link.count, link.missed, link.named = link.count+count, !isPredicted, true
		}
	}
}

// hasClient reports whether the graph knows code that requests the endpoint, which may be another screen's.
func hasClient(g *graph.Graph, endpoint graph.Ref) bool {
	for e := range g.In(endpoint) {
		if e.Type == graph.Requests && !g.Flags(e.From).Has(graph.Test) {
			return true
		}
	}
	return false
}
