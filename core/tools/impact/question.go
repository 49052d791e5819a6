package impact

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/target"
	"github.com/cascade-graph/cascade/core/tools/walk"
)

// A question is what impact and flow have in common: a target, and a walk from it.
type question struct {
	call     *tools.Call
	snapshot *project.Snapshot
	g        *graph.Graph
	target   graph.Ref
	lists    []List
	reach    *walk.Reach
	funnels  []walk.Funnel
}

func newQuestion(call *tools.Call, lists ...List) (*question, error) {
	snapshot, err := call.Snapshot()
	if err != nil {
		return nil, err
	}
	node, err := target.Resolve(snapshot, call.String("target"))
	return &question{call: call, snapshot: snapshot, g: snapshot.Graph, target: node, lists: lists}, err
}

type header struct {
	Target          tools.Row      `json:"target"`
	Mode            string         `json:"mode"`
	LowerFloorAdds  map[string]int `json:"lowerFloorAdds,omitempty"`
	StatementAccess map[string]int `json:"statementAccess,omitempty"`
}

func (q *question) header() header {
	lists := q.lists
	if only := List(q.call.String("list")); slices.Contains(lists, only) {
		lists = []List{only}
	}
	return header{tools.DetailedRowOf(q.g, q.target), walk.ModeOf(q.reach.Floor), LowerFloor(q.reach, lists...), q.statementAccess()}
}

// shown reports whether a hit is a row. The target and its own code are not:
// they are the question, not the answer.
func (q *question) shown(hit walk.Hit) bool {
	kind := q.g.Kind(hit.Node)
	if hit.Node == q.target || hit.Start && kind == graph.KindSymbol {
		return false
	}
	return slices.ContainsFunc(q.lists, func(l List) bool { return l.Holds(q.reach, hit.Node) })
}

func (q *question) page(list List) rows {
	hits := slices.DeleteFunc(list.hits(q.reach), func(hit walk.Hit) bool { return !q.shown(hit) })
	through := q.rankFunnelsLast(list, hits)
	page := tools.ListOf(hits, func(hit walk.Hit) tools.Row {
		if list == Statements && hit.Access == 0 && q.reach.Upward() {
			// The target is no data, so the row says what the statement does at all.
			own, _ := walk.Down(q.g, []graph.Ref{hit.Node}, q.reach.Floor).Hit(hit.Node)
			hit.Access = own.Access
		}
		row := RowOf(q.g, hit)
		row.Through = through[hit.Node]
		return row
	})
	// Above code, its callers are the first thing to know.
	if list == Symbols && q.reach.Upward() && q.g.Kind(q.target) == graph.KindSymbol {
		return page.Built(tools.Built(q.g, graph.KindSymbol))
	}
	return dress(list, q.g, page)
}

// statementAccess counts the statements by access, which a page that is cut would not show.
func (q *question) statementAccess() map[string]int {
	counts := map[string]int{}
	for _, hit := range q.reach.Hits() {
		if q.g.Kind(hit.Node) == graph.KindStatement && q.shown(hit) {
			for _, name := range hit.Access.Names() {
				counts[name]++
			}
		}
	}
	return counts
}

// A Link is an edge in an answer.
type Link struct {
	From     string `json:"from"`
	To       string `json:"to"`
	Type     string `json:"type"`
	Grade    string `json:"grade"`
	Implicit bool   `json:"implicit,omitempty"`
	Async    bool   `json:"async,omitempty"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	Rule     string `json:"rule,omitempty"`

	fromLabel, toLabel string
}

func (q *question) link(e graph.Edge) Link {
	g, rule := q.g, cmp.Or(q.g.Rule(e), e.Type.String())
	if e.Flags.Has(graph.Observed) {
		rule = "observed"
	}
	return Link{
		From: g.ID(e.From), To: g.ID(e.To), Type: e.Type.String(), Grade: e.Grade.String(), Implicit: e.Flags.Has(graph.Implicit),
		File: g.Path(e.File), Line: int(e.Line), Rule: rule, Async: g.IsAsync(e),
		fromLabel: tools.RowOf(g, e.From).Label(), toLabel: tools.RowOf(g, e.To).Label(),
	}
}

// paths holds the lists that are given only when asked for.
type paths struct {
	Links *tools.Page[Link] `json:"links,omitempty"`
	// Bridges are the links that remain when code is stepped over.
	Bridges   *tools.Page[Link] `json:"bridges,omitempty"`
	Explained *tools.Row        `json:"explained,omitempty"`
	Path      *tools.Page[Link] `json:"path,omitempty"`
}

func (q *question) paths() (paths, error) {
	switch {
	case q.call.Has("explain"):
		return q.explain(q.call.String("explain"))
	case q.call.Bool("links") || slices.Contains([]string{"links", "bridges"}, q.call.String("list")):
		bridges := q.reach.Bridges(func(n graph.Ref) bool {
			hit, _ := q.reach.Hit(n)
			return !q.shown(hit) || !Symbols.Holds(q.reach, n) && !Tests.Holds(q.reach, n)
		})
		return paths{Links: q.drawn(q.reach.Edges()), Bridges: q.drawn(bridges)}, nil
	}
	return paths{}, nil
}

func (q *question) explain(row string) (paths, error) {
	node, err := target.Resolve(q.snapshot, row)
	if err != nil {
		return paths{}, err
	}
	hit, reached := q.reach.Hit(node)
	switch {
	case !reached:
		return paths{}, tools.Errorf(tools.NotFound, "%s is no row of this answer", q.g.ID(node)).
			Try("leave `explain` out to see the rows")
	case hit.Grade < q.reach.Floor:
		return paths{}, tools.Errorf(tools.NotFound, "%s is reached only by a %s path", q.g.ID(node), hit.Grade).
			Try("ask again with `mode=%s`", walk.ModeOf(hit.Grade))
	}
	return paths{Explained: new(RowOf(q.g, hit)), Path: tools.ListOf(q.reach.Path(hit), q.link)}, nil
}

// drawn keeps the best edge of each type between any two rows. What stands
// for the target, such as a class's methods, is drawn as the target.
func (q *question) drawn(walked []graph.Edge) *tools.Page[Link] {
	end := func(n graph.Ref) graph.Ref {
		if hit, _ := q.reach.Hit(n); q.shown(hit) {
			return n
		}
		return q.target
	}
	var edges []graph.Edge
	for _, e := range walked {
		if e.From, e.To = end(e.From), end(e.To); e.From != e.To {
			edges = append(edges, e)
		}
	}
	pair := func(a, b graph.Edge) int {
		return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.Type, b.Type))
	}
	slices.SortStableFunc(edges, func(a, b graph.Edge) int {
		return cmp.Or(pair(a, b), cmp.Compare(b.Grade, a.Grade), cmp.Compare(a.Flags, b.Flags), cmp.Compare(a.Line, b.Line))
	})
	var best []graph.Edge
	for _, e := range edges {
		if last := len(best) - 1; last < 0 || pair(best[last], e) != 0 {
			best = append(best, e)
		} else if q.g.Kind(e.From) == graph.KindStatement && (e.File != best[last].File || e.Line != best[last].Line) {
			// Each copy of a statement has its caller's line, which would be wrong for the other callers.
			best[last].File, _ = q.g.Find(graph.FileID(q.g.Path(e.From)))
			best[last].Line = int32(q.g.Node(e.From).Span.Line)
		}
	}
	return tools.ListOf(best, q.link)
}
