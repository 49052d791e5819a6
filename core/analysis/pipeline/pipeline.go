package pipeline

import (
	"context"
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
	"github.com/cascade-graph/cascade/plugin-sdk/heap"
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
	// AllRead, unless it is nil, is called once no more files will be read. It runs beside the rest of the work.
	AllRead func()
	// Last says that no run follows, so each lane's memory is given back as soon as it is done.
	Last bool
	// OneShot suits a process that ends soon. It skips what a checkpoint makes needless, whereas
	// a server would rather have its lanes and its binder warm.
	OneShot bool
	// Build identifies this executable, the only one that can read its checkpoint.
	Build string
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
	Checkpoint     *Checkpoint
}

// A Count is the files that a lane read.
type Count struct{ Files, Tests int }

// A Pipeline serves one run at a time.
type Pipeline struct {
	host *host.Host
	// held is by lane build.
	held   map[string]*laneShards
	binder data.Binder
	joiner web.Joiner
	// restoredData stands in for the binder until the data facts change.
	restoredData *dataLayer

	assembling sync.Mutex
	assembler  *graph.Assembler
}

// New returns a pipeline that runs its lanes on h.
func New(h *host.Host) *Pipeline {
	return &Pipeline{host: h, held: map[string]*laneShards{}, assembler: graph.NewAssembler()}
}

// The memory that the lanes have given back saves collections in what remains of a command.
const (
	headroomPerShard = 32 << 10
	mostHeadroom     = 400 << 20
)

// Run fails if any lane does.
func (p *Pipeline) Run(ctx context.Context, in Input) (*Output, error) {
	var finishRestoring func() error
	if p.assembler.Overgrown() {
		p.held, p.assembler, p.restoredData = map[string]*laneShards{}, graph.NewAssembler(), nil
	} else if len(p.held) == 0 {
		finishRestoring = p.restore(in)
	}
	cold := len(p.held) == 0
	runs, err := p.runLanes(ctx, in, finishRestoring)
	if err != nil {
		return nil, err
	}
	sum, checkpoint := newSummary(), &Checkpoint{build: in.Build}
	var held []*heldShard
	for _, run := range runs {
		own := run.held.inOrder()
		sum.addRun(run, own)
		held = append(held, own...)
		checkpoint.lanes = append(checkpoint.lanes, laneCheckpoint{run.request, run.outcome.Probes, own})
	}
	if in.Last {
		heap.Widen(min(len(held)*headroomPerShard, mostHeadroom))
	}
	shards, parts := make([]*fact.Shard, len(held)), make([]*graph.Part, len(held))
	for i, h := range held {
		shards[i], parts[i] = h.facts, h.part
	}

	var joined web.Result
	var wired sync.WaitGroup
	wired.Go(func() { joined = p.joiner.Update(shards, in.Profile.Clients) })
	checkpoint.data, err = p.bindData(ctx, in, held)
	wired.Wait()
	if err != nil {
		return nil, err
	}

	if in.AllRead != nil {
		var meanwhile sync.WaitGroup
		meanwhile.Go(in.AllRead)
		defer meanwhile.Wait()
	}
	if cold && !in.Last {
		// Decoding every shard leaves the heap full of holes too small for the graph's arrays.
		debug.FreeOSMemory()
	}
	bound := checkpoint.data.result
	out := sum.finish(bound.Diagnostics, bound.Read)
	out.Configuration = sum.unowned(bound.Files)
	out.Notes = slices.Concat(bound.Notes, joined.Notes, in.Profile.UnusedLibraries(shards))
	parts = append(parts, bound.Parts...)
	out.Graph = p.assembler.Assemble(slices.Concat(parts, joined.Parts),
		slices.Concat(bound.Files, sum.owned, sum.mentioned),
		map[string][]byte{data.SectionName: bound.Section, web.SectionName: joined.Section})
	checkpoint.state, checkpoint.overgrown = p.assembler.State(parts), p.assembler.Overgrown()
	out.Checkpoint = checkpoint
	return out, nil
}

// runLanes also runs meanwhile, unless that is nil.
func (p *Pipeline) runLanes(ctx context.Context, in Input, meanwhile func() error) ([]*laneRun, error) {
	var runs []*laneRun
	lanes := slices.DeleteFunc(slices.Clone(in.Lanes), func(lane host.Executable) bool {
		return in.Found.Files[lane.Name] == nil
	})
	held, progress := map[string]*laneShards{}, &progressCounter{report: in.Progress}
	for _, lane := range lanes {
		held[lane.Build] = p.held[lane.Build]
		if held[lane.Build] == nil {
			held[lane.Build] = &laneShards{shards: map[string]*heldShard{}}
		}
		runs = append(runs, p.newLaneRun(lane, held[lane.Build], in, progress))
	}
	p.held = held

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		p.host.StopAllBut(lanes...)
		return nil
	})
	if meanwhile != nil {
		group.Go(meanwhile)
	}
	for _, run := range runs {
		group.Go(func() error { return run.run(ctx, in.Last) })
	}
	return runs, group.Wait()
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
	m.done += files
	if files > 0 && m.report != nil {
		m.report(m.done, m.total)
	}
}
