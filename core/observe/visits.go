package observe

import (
	"cmp"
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
	// mayBeOther says that the address may be that of another screen, such as an earlier one.
	mayBeOther bool
}

// Request ties a browser's request to a screen and an endpoint.
func (s *Session) Request(request *capture.Request) {
	s.read.Requests++
	if request.Method == http.MethodOptions || !request.Fetches && !request.Navigates || !isOwn(request) {
		return
	}
	procedures := s.procedures(request.URL.Path)
	for _, procedure := range procedures {
		s.addVisit(request, func(graph.Ref) ([]graph.Ref, bool) { return []graph.Ref{procedure}, true })
	}
	if procedures == nil {
		s.addVisit(request, func(screen graph.Ref) ([]graph.Ref, bool) { return s.requested(screen, request) })
	}
}

// addVisit counts the one pair of a screen and an endpoint that fits a request.
func (s *Session) addVisit(request *capture.Request, endpointsFrom func(screen graph.Ref) ([]graph.Ref, bool)) {
	at, mayBeOther := pathOfScreen(request)
	screens, hasBase := s.screensAt(at)
	var visits []visit
	for _, screen := range screens {
		endpoints, isSure := endpointsFrom(screen)
		for _, endpoint := range endpoints {
			visits = append(visits, visit{screen, endpoint, isSure && len(screens) == 1, mayBeOther || hasBase})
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

// requested returns the endpoints that fit a screen's request. They are not sure if a prefix had to be guessed.
func (s *Session) requested(screen graph.Ref, request *capture.Request) (endpoints []graph.Ref, isSure bool) {
	app := ""
	if screen != graph.None {
		app = s.graph.Node(screen).App
	}
	found := s.routes.Requested(app, request.Method, request.URL)
	return s.nodes(found.IDs), found.Prefix == ""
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
	// A third party's frame is the referrer of its own requests, so the tab's address comes first.
	own, page := site(request.URL), cmp.Or(request.Page, request.Referrer)
	return own == "" || page != nil && site(page) == own
}

// pathOfScreen goes by the Referer header, which follows a single-page application from screen to screen. But it has no
// fragment, and across origins no path. The page's own address has both, as they were when it was loaded.
func pathOfScreen(request *capture.Request) (path string, mayBeOther bool) {
	page, referrer := request.Page, request.Referrer
	switch {
	case request.Navigates && request.Method == http.MethodGet:
		return cmp.Or(request.URL.Path, "/"), false
	case page != nil && strings.HasPrefix(strings.TrimPrefix(page.Fragment, "!"), "/"):
		return strings.TrimPrefix(page.Fragment, "!"), true
	case referrer != nil && strings.HasSuffix(referrer.Path, ".js"): // a worker, which any screen may have started
		return "", false
	case referrer != nil && strings.Trim(referrer.Path, "/") != "":
		return referrer.Path, false
	case page != nil && (referrer == nil || referrer.Host != request.URL.Host):
		return cmp.Or(page.Path, "/"), referrer != nil || request.HidesReferrer
	case referrer != nil:
		return "/", true
	}
	return "", false
}

// screensAt also tries the path without its first segment, which may be the application's base. Where no screen fits,
// it returns None.
func (s *Session) screensAt(path string) (screens []graph.Ref, hasBase bool) {
	if path != "" {
		screens = s.nodes(s.routes.Screens(path))
	}
	if _, rest, isLonger := strings.Cut(strings.TrimPrefix(path, "/"), "/"); screens == nil && isLonger {
		screens, hasBase = s.nodes(s.routes.Screens(rest)), true
	}
	if screens == nil {
		return []graph.Ref{graph.None}, false
	}
	return screens, hasBase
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
		case !isPredicted && (v.screen == graph.None || !v.isSure || v.mayBeOther && hasClient(g, v.endpoint)):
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
