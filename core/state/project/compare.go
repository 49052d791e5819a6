package project

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/cascade-graph/cascade/core/compare/changes"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/input/discover"
	"github.com/cascade-graph/cascade/core/state/store"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// A Comparison holds the working tree beside an earlier commit.
type Comparison struct {
	// Head is the working tree. Under --no-watch, or when the gate rejects it, it
	// is an overlay, and Provisional.
	Head *Snapshot
	// Published is the graph that the overlay stands in for; nil when Head is
	// no overlay or nothing was ever published.
	Published *graph.Graph
	// Base is the graph of Commit, analysed with today's selection and lanes.
	Base   *graph.Graph
	Commit string
	// Edits lists the project's files that differ from Commit.
	Edits []changes.Edit
	// Unread lists the changed files whose change the graphs may not show.
	Unread []UnreadFile
	// Uncompared says which extra roots and submodules could not be compared as asked, and why.
	Uncompared []string

	diffing sync.Once
	changes []changes.Change
}

// Changes returns what differs between the two graphs. The caller must not change it.
func (c *Comparison) Changes() []changes.Change {
	c.diffing.Do(func() { c.changes = changes.Diff(c.Base, c.Head.Graph) })
	return c.changes
}

// An UnreadFile is a changed file that was not understood in full.
type UnreadFile struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

// Compare analyses the working tree and the merge base of HEAD and ref, or
// HEAD itself when ref is empty.
func (p *Project) Compare(ctx context.Context, ref string, progress func(Progress)) (*Comparison, error) {
	if p.root == "" {
		return nil, &Error{
			Code:    BadArgument,
			Message: "a pack without its source cannot be compared with a commit",
			Remedy:  "serve the project with --root",
		}
	}
	var result *Comparison
	err := p.perform(ctx, progress, func(ctx context.Context) (err error) {
		result, err = p.compare(ctx, ref)
		if err != nil && ctx.Err() == nil {
			return explain(err)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// compare starts again when a file is saved meanwhile, for then the two graphs could differ in what was not edited.
func (p *Project) compare(ctx context.Context, ref string) (*Comparison, error) {
	for range maxPasses {
		p.reload()
		earlier := p.lastPublished().accepted
		early := p.openPastEarly(ctx, earlier, ref)
		c, head, err := p.compareHead(ctx)
		past := early()
		if err != nil {
			return nil, err
		}
		// Git may have looked before a save that this process, or another, has brought the head up to date with.
		if past == nil || head.graph != earlier.graph || !slices.Equal(earlier.Roots, head.plan.roots()) {
			if past, err = p.openPast(ctx, head.plan.roots(), ref); err != nil {
				return nil, err
			}
		}
		err = p.compareBase(ctx, c, head, earlier, past)
		if err != nil && !errors.Is(err, errSavedMeanwhile) {
			return nil, err
		}
		if err == nil && !p.inputsChanged() {
			return c, nil
		}
	}
	return nil, errNeverStable
}

// openPastEarly lets Git look at the work tree while the saved files are checked. The function
// that it returns waits for the result, which is nil after any failure.
func (p *Project) openPastEarly(ctx context.Context, earlier *generation, ref string) func() *changes.Past {
	var past *changes.Past
	var opening sync.WaitGroup
	if earlier != nil {
		opening.Go(func() { past, _ = p.openPast(ctx, earlier.Roots, ref) })
	}
	return func() *changes.Past {
		opening.Wait()
		return past
	}
}

func (p *Project) openPast(ctx context.Context, roots []string, ref string) (*changes.Past, error) {
	past, err := changes.OpenPast(ctx, p.root, roots, ref)
	if err != nil {
		return nil, &Error{
			Code:    BadArgument,
			Message: err.Error(),
			Remedy:  "a comparison needs Git, and a base that shares history with HEAD",
		}
	}
	return past, nil
}

var errSavedMeanwhile = errors.New("a file was saved during the comparison")

func (p *Project) inputsChanged() bool {
	change := p.recheckInputs()
	return change.Written || change.Content
}

// An analysed selection is one with its graph.
type analysed struct {
	*selection
	graph *graph.Graph
}

func (p *Project) compareHead(ctx context.Context) (*Comparison, analysed, error) {
	c := &Comparison{}
	if p.watching() {
		outcome, err := p.refresh(ctx, refreshRequest{more: true})
		if refusal, ok := errors.AsType[*Error](err); ok && refusal.WorkingTree != nil {
			c.Head = refusal.WorkingTree
		} else if err != nil {
			return nil, analysed{}, err
		} else {
			c.Head = outcome.Snapshot
		}
	} else {
		p.reload()
		p.recheckInputs()
	}
	published := p.lastPublished()
	pl, err := p.makePlan(published.invocation)
	if err != nil {
		return nil, analysed{}, err
	}
	if published.accepted != nil && (c.Head == nil || c.Head.Freshness == Provisional) {
		c.Published = published.accepted.graph
	}
	var head analysed
	if head.selection, err = p.selectSaved(ctx, pl, p.cacheInUse()); err == nil {
		err = head.checkComplete()
	}
	if err == nil && c.Head == nil {
		c.Head, err = p.overlay(ctx, head.selection, published.accepted)
	}
	if err != nil {
		return nil, head, err
	}
	head.graph = c.Head.Graph
	return c, head, nil
}

// overlay returns the graph of the saved files without publishing it. Accepted may be nil.
func (p *Project) overlay(ctx context.Context, s *selection, accepted *generation) (*Snapshot, error) {
	if accepted != nil && s.matches(accepted.Fingerprint) {
		return p.snapshotOf(accepted, Provisional, ""), nil
	}
	out, err := p.runPipeline(ctx, p.pipelineInput(s, p.cacheInUse()), stageAnalysing)
	if err != nil {
		return nil, err
	}
	return p.snapshotOf(p.newGeneration(s, out), Provisional, ""), nil
}

// compareBase fills in the base. Earlier is the generation that head replaced, or nil.
func (p *Project) compareBase(
	ctx context.Context,
	c *Comparison,
	head analysed,
	earlier *generation,
	past *changes.Past,
) error {
	pl := head.plan
	past.LayOver(p.inputs.stats)
	base, err := p.selectBase(ctx, head.selection, past)
	if err != nil {
		return err
	}
	c.Base = head.graph
	if past.Err() == nil && !base.matches(c.Head.fingerprint) {
		c.Base, err = p.graphOfBase(ctx, base, past, earlier)
	}
	// The probes have been fetched from the commit only now.
	if err := cmp.Or(past.Err(), err); err != nil {
		return err
	}
	c.Commit, c.Uncompared = past.Commit, past.Uncompared
	c.Edits = slices.DeleteFunc(past.Edits(), func(edit changes.Edit) bool { return !pl.covers(edit.Path) })
	for _, name := range past.Changed() {
		now, then := readingOf(name, head.selection, head.graph), readingOf(name, base, c.Base)
		if reason := whyUnread(now, then); reason != "" && (now != ignored || then != ignored || pl.covers(name)) {
			c.Unread = append(c.Unread, UnreadFile{name, reason})
		}
	}
	return nil
}

func (p *Project) cacheInUse() store.Cache {
	if p.watching() {
		return p.store.Cache()
	}
	return p.store.Cache().ReadOnly()
}

// covers reports whether a path is part of the project, as other parts of its repository are not.
func (pl *plan) covers(name string) bool {
	return !strings.HasPrefix(name, ".cascade/") &&
		slices.ContainsFunc(pl.roots(), func(root string) bool { return discover.Within(name, root) })
}

// A reading is how much one analysis made of a file.
type reading int

const (
	ignored reading = iota
	configuration
	whole
	broken
)

func readingOf(name string, s *selection, g *graph.Graph) reading {
	record, indexed := g.File(name)
	r, owned := ignored, indexed && (record.Lane == "" || declaresAnything(g, name))
	for _, files := range s.found.Files {
		if file, selected := wire.Find(files, name); file.Owned {
			owned = true
		} else if selected {
			r = configuration
		}
	}
	switch {
	case !owned || !indexed || record.Status == fact.Skipped:
		return r
	case record.Status == fact.Parsed:
		return whole
	}
	return broken
}

func declaresAnything(g *graph.Graph, name string) bool {
	file, found := g.Find(graph.FileID(name))
	return found && slices.ContainsFunc(g.Out(file), func(e graph.Edge) bool { return e.Type == graph.Contains })
}

func whyUnread(now, then reading) string {
	return [...]string{
		ignored:       "no lane reads it",
		configuration: "only the paths and names in it are read",
		whole:         "",
		broken:        "it could not be fully parsed",
	}[max(now, then)]
}
