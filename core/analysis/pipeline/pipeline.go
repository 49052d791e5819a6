// Package pipeline turns selected inputs into a graph: it runs the lanes, and
// merges their shards with the data and web layers. It redoes only what changed
// since its last run, and the result never depends on what that run was.
package pipeline

import (
	"context"
	"maps"
	"runtime/debug"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/cascade-graph/cascade/core/analysis/data"
	"github.com/cascade-graph/cascade/core/analysis/host"
	"github.com/cascade-graph/cascade/core/analysis/web"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/input/discover"
	"github.com/cascade-graph/cascade/core/input/profile"
	"github.com/cascade-graph/cascade/core/state/store"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// Input is all that one run depends on.
type Input struct {
	Root    string
	Profile profile.Profile
	// Lanes are ordered by name. Those that Found gives no files are not run.
	Lanes []host.Executable
	Found *discover.Result
	// Source is what Found was selected from.
	Source discover.Source
	Cache  store.Cache
	// Progress is told how many of the files are done. It is called concurrently.
	Progress func(done, total int)
	// Last says that no run follows, so each lane's memory is given back as soon as it is done.
	Last bool
	// SkipUnchanged starts no lane for which the cache has a record. A server would rather have its lanes warm.
	SkipUnchanged bool
}

// Output is a graph and an account of how it was made.
type Output struct {
	Graph *graph.Graph
	// Counts is by lane.
	Counts      map[string]Count
	Notes       []string
	Diagnostics []graph.Diagnostic
	// SetAside lists the files that their lanes left out on purpose.
	SetAside []discover.LeftOut
	// Configuration lists, in order, the files that facts point into although no lane owns them.
	Configuration []string
	// Probes are ordered by path. Where lanes saw different things, a path is there twice.
	Probes         []wire.Probe
	Parsed, Reused int
	RunRecords     []RunRecord
}

// A Count is the files that a lane read.
type Count struct{ Files, Tests int }

// A Pipeline serves one run at a time.
type Pipeline struct {
	host *host.Host
	// held is by lane build.
	held   map[string]*laneShards
	binder data.Binder
	wiring web.Wiring

	assembling sync.Mutex
	assembler  *graph.Assembler
}

// New returns a pipeline that runs its lanes on h.
func New(h *host.Host) *Pipeline {
	return &Pipeline{host: h, held: map[string]*laneShards{}, assembler: graph.NewAssembler()}
}

// Run fails if any lane does.
func (p *Pipeline) Run(ctx context.Context, in Input) (*Output, error) {
	first := len(p.held) == 0
	runs, err := p.runLanes(ctx, in)
	if err != nil {
		return nil, err
	}
	a := newSummary()
	var shards []*fact.Shard
	var parts []*graph.Part
	for _, run := range runs {
		hashes := make([]string, 0, len(run.held.shards))
		for _, key := range slices.Sorted(maps.Keys(run.held.shards)) {
			held := run.held.shards[key]
			shards, parts, hashes = append(shards, held.facts), append(parts, held.part), append(hashes, held.hash)
			a.addShard(run, held.facts)
		}
		a.addRun(run, hashes)
	}

	var web web.Result
	var wired sync.WaitGroup
	wired.Go(func() { web = p.wiring.Update(shards, in.Profile.Clients) })
	bound, err := p.binder.Bind(ctx, data.Input{Files: schemaFiles(in.Found), Open: in.Source.Open, Dialect: in.Profile.Dialect, Shards: shards})
	wired.Wait()
	if err != nil {
		return nil, err
	}

	if first {
		// Decoding every shard leaves the heap full of holes too small for the graph's arrays.
		debug.FreeOSMemory()
	}
	out := a.finish(bound.Diagnostics)
	out.Configuration = a.unowned(bound.Files)
	out.Notes = slices.Concat(bound.Notes, web.Notes)
	out.Graph = p.assembler.Assemble(slices.Concat(parts, bound.Parts, web.Parts), slices.Concat(bound.Files, a.owned, a.mentioned),
		map[string][]byte{data.SectionName: bound.Section})
	return out, nil
}

func (p *Pipeline) runLanes(ctx context.Context, in Input) ([]*laneRun, error) {
	var runs []*laneRun
	lanes := slices.DeleteFunc(slices.Clone(in.Lanes), func(lane host.Executable) bool { return in.Found.Files[lane.Name] == nil })
	held, progress := map[string]*laneShards{}, &progressCounter{report: in.Progress}
	for _, lane := range lanes {
		if held[lane.Build] = p.held[lane.Build]; held[lane.Build] == nil {
			held[lane.Build] = &laneShards{}
		}
		runs = append(runs, p.newLaneRun(lane, held[lane.Build], in, progress))
	}
	p.held = held

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		p.host.StopAllBut(lanes...)
		return nil
	})
	for _, run := range runs {
		group.Go(func() error { return run.run(ctx, in.Last) })
	}
	return runs, group.Wait()
}

func schemaFiles(found *discover.Result) []data.SchemaFile {
	files := make([]data.SchemaFile, len(found.Schema))
	for i, file := range found.Schema {
		files[i] = data.SchemaFile(file)
	}
	return files
}

// A progressCounter adds up the progress of all lanes.
type progressCounter struct {
	report func(done, total int)

	mu          sync.Mutex
	done, total int
}

func (m *progressCounter) advance(files int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.done += files; files > 0 && m.report != nil {
		m.report(m.done, m.total)
	}
}
