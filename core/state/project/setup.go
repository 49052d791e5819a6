package project

import (
	"context"
	"path"
	"slices"
	"sync"

	"github.com/cascade-graph/cascade/core/analysis/host"
	"github.com/cascade-graph/cascade/core/input/profile"
	"github.com/cascade-graph/cascade/core/input/statcache"
)

// A Discovery is what `cascade init` found.
type Discovery struct {
	// Scope counts the files that match each lane; analysis may find some to be none of its business.
	Scope  Scope
	Schema []string
	// Created says that there was no profile before.
	Created bool
}

// Init discovers the project without analysing it, and writes a profile unless there is one.
func (p *Project) Init(ctx context.Context) (*Discovery, error) {
	p.work.Lock()
	defer p.work.Unlock()
	p.reload()
	pl, err := p.makePlan(p.lastPublished().invocation)
	if err != nil {
		return nil, err
	}
	s, err := p.selectFiles(ctx, pl, statcache.New(p.root), p.store.Cache())
	if err != nil {
		return nil, explain(err)
	}
	d := &Discovery{Scope: s.scope(func(lane string) (files, tests int) {
		for _, file := range s.found.Files[lane] {
			if file.Owned {
				files++
			}
		}
		return files, 0
	})}
	for _, file := range s.found.Schema {
		d.Schema = append(d.Schema, file.Path)
	}
	if err := p.store.Create(); err != nil {
		return nil, err
	}
	d.Created, err = p.store.CreateFile(path.Base(profile.DefaultPath), profile.Template)
	return d, err
}

// A Lane is an executable that was found, with what it says of itself.
type Lane struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Path    string `json:"path"`
	// Unused says why it is passed over, and Failure why it could not describe itself.
	Unused  string `json:"unused,omitempty"`
	Failure string `json:"failure,omitempty"`
}

// Lanes lists every lane found. It starts only those that would run on this project.
func (p *Project) Lanes(ctx context.Context) []Lane {
	p.work.Lock()
	defer p.work.Unlock()
	p.reload()
	pl, err := p.makePlan(p.lastPublished().invocation)
	if err != nil {
		pl = &plan{found: host.Find([]string{p.root})}
	}
	lanes := make([]Lane, len(pl.found))
	var asking sync.WaitGroup
	for i, found := range pl.found {
		lane := &lanes[i]
		*lane = Lane{Name: found.Name, Path: found.Path, Unused: found.Unused}
		if slices.Contains(pl.profile.SkipLanes, found.Name) {
			lane.Unused = "this project skips it"
		}
		if lane.Unused == "" {
			asking.Go(func() {
				description, err := p.host.Describe(ctx, found)
				lane.Version = description.Version
				if err != nil {
					lane.Failure = err.Error()
				}
			})
		}
	}
	asking.Wait()
	return lanes
}
