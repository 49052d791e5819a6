package project

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/state/gate"
	"github.com/cascade-graph/cascade/core/state/store"
)

// A record is what refresh-state.json says of a generation.
type record struct {
	Project    string     `json:"project"`
	Invocation Invocation `json:"invocation"`
	// Roots are all the folders walked, lane roots included.
	Roots       []string    `json:"roots"`
	Fingerprint fingerprint `json:"fingerprint"`
	// Settings identifies the invocation and the profile.
	Settings string       `json:"settings"`
	Verdict  gate.Verdict `json:"verdict"`
	// Scope holds what discovery left out, and SetAside what the lanes did.
	Scope         Scope     `json:"scope"`
	SetAside      []LeftOut `json:"setAside,omitempty"`
	Report        Report    `json:"report"`
	Configuration []string  `json:"configuration,omitempty"`
}

// A generation is a graph with its record. It never changes.
type generation struct {
	record
	graph   *graph.Graph
	figures func() *gate.Figures
	// verifyStructure is nil for a generation that this process built.
	verifyStructure func() error
}

func newGeneration(r record, g *graph.Graph) *generation {
	return &generation{record: r, graph: g, figures: sync.OnceValue(func() *gate.Figures { return gate.Measure(g) })}
}

func (g *generation) hasRoots(roots []string) bool {
	return !slices.ContainsFunc(roots, func(root string) bool { return !slices.Contains(g.Roots, root) })
}

func (g *generation) run() gate.Run {
	return gate.Run{
		Inputs: g.Fingerprint.Inputs, Engine: g.Fingerprint.Engine, Settings: g.Settings,
		Digest: g.graph.StructureDigest(), Figures: g.figures(),
	}
}

// published is this process's view of what has been accepted. Project.mu guards it.
type published struct {
	// accepted may be ahead of the disk; when it is nil, absent says why.
	accepted *generation
	absent   error
	// invocation outlasts a pack that is damaged or of another format.
	invocation Invocation
	// mark is that of the last publication that this process read or made.
	mark string
}

func (p *Project) lastPublished() published {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.published
}

func (p *Project) openPack() error {
	dir, err := filepath.Abs(p.options.Pack)
	if err != nil {
		return err
	}
	p.options.Pack = dir
	if _, err = p.stored(); err == nil {
		p.name = p.lastPublished().accepted.Project
	}
	return err
}

// reload takes over what another process has published. The caller holds work.
func (p *Project) reload() {
	p.firstLoad.Do(p.loadFirst)
	p.mu.Lock()
	same := p.diskMark() == p.mark
	p.mu.Unlock()
	if !same {
		p.load()
	}
}

func (p *Project) loadFirst() {
	p.load()
	if p.options.Pack == "" {
		p.recallFailure()
	}
}

func (p *Project) diskMark() string {
	if p.options.Pack != "" {
		return store.MarkOf(p.options.Pack)
	}
	return p.store.Mark()
}

// load keeps the generation in memory when the one on disk is unusable.
func (p *Project) load() {
	mark := p.diskMark()
	var pack store.Pack
	var err error
	if p.options.Pack != "" {
		pack, err = store.LoadPack(p.options.Pack)
	} else {
		pack, err = p.store.Load(!p.options.Server)
	}
	var r record
	readable := json.Unmarshal(pack.State, &r) == nil
	if err == nil && !readable {
		err = errors.New("its refresh state is of another format")
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	p.mark, p.absent = mark, err
	if readable {
		p.invocation = r.Invocation
	}
	if err == nil {
		p.accepted = newGeneration(r, pack.Graph)
		p.accepted.verifyStructure = pack.VerifyStructure
	}
}

// stored returns the last accepted generation without checking any input.
func (p *Project) stored() (*Snapshot, error) {
	p.firstLoad.Do(p.loadFirst)
	if p.work.TryLock() {
		p.reload()
		p.work.Unlock()
	}
	s := p.lastPublished()
	switch {
	case s.accepted == nil && p.options.Pack != "":
		return nil, &Error{
			Code: NotAnalyzed, Message: fmt.Sprintf("%s cannot be served: %v", p.options.Pack, s.absent),
			Remedy: "give --pack the .cascade/pack folder that `cascade analyze` wrote",
		}
	case s.accepted == nil:
		return nil, &Error{
			Code: NotAnalyzed, Message: fmt.Sprintf("%s has no analysis to serve: %v", p.root, s.absent),
			Remedy: "run `cascade analyze`, or leave out --no-watch",
		}
	case p.options.Pack != "":
		return p.snapshotOf(s.accepted, Unknown, "the pack is served without its source"), nil
	}
	return p.snapshotOf(s.accepted, Unknown, "the saved files were not checked"), nil
}

func (p *Project) snapshotOf(g *generation, freshness Freshness, caveat string) *Snapshot {
	s := &Snapshot{
		Graph: g.graph, Project: p.name, Root: p.root, Generation: store.GenerationOf(g.graph),
		Freshness: freshness, Caveat: caveat, Verdict: g.Verdict, Scope: g.Scope, Report: g.Report,
		Configuration:   g.Configuration,
		fingerprint:     g.Fingerprint,
		verifyStructure: func() error { return p.verifyStructure(g) },
	}
	s.Scope.LeftOut = slices.Concat(g.Scope.LeftOut, g.SetAside)
	return s
}

// verifyStructure mends a damaged index where it may write: the index is a rendering of the sealed graph.
func (p *Project) verifyStructure(g *generation) error {
	if g.verifyStructure == nil {
		return nil
	}
	err := g.verifyStructure()
	if err == nil {
		return nil
	}
	if !p.watching() {
		return &Error{
			Code:    NotAnalyzed,
			Message: "the structure index cannot be used: " + err.Error(),
			Remedy:  "run `cascade analyze`",
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.accepted == g && p.life.Err() == nil {
		p.acceptAndPublish(&publication{generation: newGeneration(g.record, g.graph)})
	}
	return nil
}
