// Package usages holds the tool that lists the lines to edit in a rename.
//
// It starts as a text search does, from every line that spells the name, so it can miss nothing that one
// would find. The graph then says of each line whether it means the target, something else of that name,
// or neither. Only the second kind is dropped.
package usages

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/compare/mention"
	"github.com/cascade-graph/cascade/core/compare/verdict"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/internal/parallel"
	"github.com/cascade-graph/cascade/core/state/project"
	"github.com/cascade-graph/cascade/core/tools"
	"github.com/cascade-graph/cascade/core/tools/impact"
	"github.com/cascade-graph/cascade/core/tools/source"
	"github.com/cascade-graph/cascade/core/tools/target"
	"github.com/cascade-graph/cascade/core/tools/walk"
)

// Tool returns usages.
func Tool() *tools.Tool {
	return tools.Define(tools.Tool{
		Name: "usages", Command: "usages", Summary: "The lines to edit when a column, table or field is renamed",
		Description: "Every line to edit when a column, table or field is renamed, by layer. " +
			"Lines that spell the name and could not be placed are in `unattributed`.",
		Params: []tools.Param{
			{
				Name: "target", Type: tools.String, Required: true, Positional: true,
				Help: "table.column, table or Class.field",
			},
			impact.ModeParam,
		},
	}, run)
}

// A row is a line of source.
type row struct {
	File  string `json:"file"`
	Line  int    `json:"line"`
	Layer layer  `json:"layer,omitempty"`
	// Text is empty where the file may hold secrets.
	Text string `json:"text"`
}

type answer struct {
	Target tools.Row `json:"target"`
	// Others counts the lines that spell the name and mean something else.
	Others       int              `json:"others"`
	Places       *tools.Page[row] `json:"places,omitempty"`
	Unattributed *tools.Page[row] `json:"unattributed,omitempty"`
}

func run(call *tools.Call) (*answer, error) {
	snapshot, err := call.Snapshot()
	if err != nil {
		return nil, err
	}
	g := snapshot.Graph
	n, err := target.Resolve(snapshot, call.String("target"))
	if err != nil {
		return nil, err
	}
	if g.Kind(n) != graph.KindColumn && g.Kind(n) != graph.KindTable && !isField(g, n) {
		return nil, tools.Errorf(tools.BadArgument, "%s is no column, table or field", g.ID(n)).
			Try("`code_trace` lists the callers of code")
	}
	files, _, err := call.Project.Files(call.Context)
	if err != nil {
		return nil, err
	}
	r := newRename(g, n, impact.FloorOf(call))
	read, unread := r.read(snapshot, files)
	a := r.answer(snapshot, read)
	if len(unread) > 0 {
		call.Note(tools.Limit{
			Kind: "unread-file", Count: len(unread),
			Message:  tools.Count(len(unread), "file") + " could not be searched.",
			Examples: unread[:min(len(unread), 3)],
		})
	}
	call.Note(impact.LeftOutLimits(snapshot.Scope)...)
	return a, nil
}

func isField(g *graph.Graph, n graph.Ref) bool {
	return g.Kind(n) == graph.KindSymbol && !walk.Callable(g, n) && g.Parent(n) != graph.None &&
		g.Kind(g.Parent(n)) == graph.KindSymbol && len(walk.Members(g, n)) == 1
}

// A file is one that spells a name of the target, or has a line that the graph ties to it.
type file struct {
	path  string
	lines []string
	hits  []*hit
}

// A hit is a line with what it was found to mean.
type hit struct {
	mention.Spelling
	// ours is set if it means the target.
	ours layer
	// others are the forms on it that mean something else.
	others []string
	// secondary says that it spells only another name that the value has on its way.
	secondary bool
}

func (r *rename) read(snapshot *project.Snapshot, paths []string) (files []*file, unread []string) {
	all, failures := make([]*file, len(paths)), make([]error, len(paths))
	parallel.For(len(paths), func(i int) {
		var text string
		text, failures[i] = verdict.ReadText(snapshot.Root, paths[i])
		if !strings.ContainsRune(text, 0) {
			all[i] = r.search(paths[i], text)
		}
	})
	for i, err := range failures {
		if err != nil {
			unread = append(unread, tools.Example(paths[i], 0, err.Error()))
		}
	}
	return slices.DeleteFunc(all, func(f *file) bool { return f == nil }), unread
}

func (r *rename) search(path, text string) *file {
	f, byLine := &file{path: path}, map[int]*hit{}
	for i, name := range r.names {
		for _, spelling := range mention.Spellings(text, name) {
			if r.g.Kind(r.target) == graph.KindTable {
				spelling.Forms = slices.DeleteFunc(spelling.Forms, func(form string) bool {
					return !mention.SameName(form, name)
				})
			}
			if byLine[spelling.Line] == nil && len(spelling.Forms) > 0 {
				byLine[spelling.Line] = &hit{Spelling: spelling, secondary: i > 0}
				f.hits = append(f.hits, byLine[spelling.Line])
			}
		}
	}
	if f.hits == nil && r.implied[path] == 0 {
		return nil
	}
	f.lines = strings.Split(text, "\n")
	if line := r.implied[path]; line > 0 && line <= len(f.lines) && byLine[line] == nil {
		mapping := mention.Spelling{Line: line, Text: strings.TrimSpace(f.lines[line-1])}
		f.hits = append(f.hits, &hit{Spelling: mapping, ours: entity})
	}
	slices.SortFunc(f.hits, func(a, b *hit) int { return a.Line - b.Line })
	return f
}

func (r *rename) answer(snapshot *project.Snapshot, files []*file) *answer {
	r.attribute(files)
	a := &answer{Target: tools.DetailedRowOf(r.g, r.target)}
	var places, unattributed []row
	for _, f := range files {
		shown := source.MayShow(snapshot, f.path)
		for _, h := range f.hits {
			found := row{File: f.path, Line: h.Line, Layer: h.ours}
			if shown {
				found.Text = excerpt(h.Spelling)
			}
			switch {
			case h.ours != "":
				places = append(places, found)
			case h.secondary:
			case h.isAllOthers():
				a.Others++
			default:
				unattributed = append(unattributed, found)
			}
		}
	}
	slices.SortStableFunc(places, func(a, b row) int {
		return slices.Index(layers, a.Layer) - slices.Index(layers, b.Layer)
	})
	aside := func(x row) int { return tools.Last(mention.ReadingOf(x.File) == mention.Ignored) }
	slices.SortStableFunc(unattributed, func(a, b row) int {
		return cmp.Or(aside(a)-aside(b), tools.Last(mention.IsComment(a.Text))-tools.Last(mention.IsComment(b.Text)))
	})
	a.Places, a.Unattributed = tools.List(places), tools.List(unattributed)
	return a
}

// excerpt keeps the part of a long line that has the name.
func excerpt(s mention.Spelling) string {
	const before, most = 60, 160
	if len(s.Text) <= most || len(s.Forms) == 0 {
		return tools.ClipTo(s.Text, most)
	}
	skipped := tools.Prefix(s.Text, max(strings.Index(s.Text, s.Forms[0])-before, 0))
	if skipped == "" {
		return tools.ClipTo(s.Text, most)
	}
	return "…" + tools.ClipTo(s.Text[len(skipped):], most)
}
