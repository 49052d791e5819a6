package script

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/cascade-graph/cascade/lanes/script/extract"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

// A Linker runs a lane's analysis, and remembers it for the next run.
type Linker struct {
	config Config
	inputs
	generation int

	jobs    map[string]*job
	order   []*job
	project *result
	index   index
	shared  [steps]table[any, any]
	// checking is set while one goroutine finds out what is stale.
	checking bool
	claimed  map[string]bool
	linked   atomic.Int64
}

// A job is a file that the lane visits.
type job struct {
	path       string
	results    [steps]*result
	generation int
}

// A result is what stays of a unit.
type result struct {
	cell
	notes  []note
	shards []string
}

// NewLinker returns a Linker that has seen no project yet.
func NewLinker(config Config) *Linker {
	if config.Document == nil {
		config.Document = extract.Split
	}
	l := &Linker{config: config, jobs: map[string]*job{}}
	l.index.published, l.index.changed = map[string][]publication{}, map[string]bool{}
	l.cache = lane.NewCache("scripts", func(source lane.Source) (*ir.Summary, error) {
		text := source.Text()
		return extract.File(text, config.Document(source.Path, text))
	})
	return l
}

// Linked returns how many files the last run linked anew.
func (l *Linker) Linked() int { return int(l.linked.Load()) }

// Analyze implements lane.Lane.
func (l *Linker) Analyze(_ context.Context, run *lane.Run) error {
	defer func() { l.run = nil }()
	l.linked.Store(0)
	l.claimed = map[string]bool{}
	l.refresh(run)
	l.plan()

	stale := l.stale(surveying)
	for _, j := range stale {
		l.index.withdraw(j)
	}
	if err := run.Parallel(len(stale), func(i int) { stale[i].results[surveying] = l.survey(stale[i].path) }); err != nil {
		return err
	}
	for _, j := range stale {
		l.index.publish(j)
	}
	l.index.settle()

	stale = l.stale(linking)
	if l.project == nil || l.project.isStale(l.generation) || !l.keep(l.project) {
		l.project = l.linkProject()
	}
	return run.Parallel(len(stale), func(i int) { stale[i].results[linking] = l.link(stale[i].path) })
}

// plan lists the files to visit.
func (l *Linker) plan() {
	l.generation++
	l.order = l.order[:0]
	for _, file := range l.run.Files {
		if !file.Owned && (l.config.Supplements == nil || !l.config.Supplements(l.packageOf(file.Path), file.Path)) {
			continue
		}
		j := l.jobs[file.Path]
		if j == nil {
			j = &job{path: file.Path}
			l.jobs[file.Path] = j
		}
		j.generation = l.generation
		l.order = append(l.order, j)
	}
	for path, j := range l.jobs {
		if j.generation != l.generation {
			delete(l.jobs, path)
			l.index.withdraw(j)
		}
	}
}

func (l *Linker) packageOf(file string) *modules.Package {
	return l.packages.get(dirOf(file), l.place).value.pkg
}

// stale returns the jobs whose result must be made again, and keeps the shards of the others.
func (l *Linker) stale(s step) (jobs []*job) {
	l.generation++
	l.checking = true
	l.shared[s].sweep(func(_ any, e *entry[any]) bool { return !e.isStale(l.generation) })
	l.checking = false
	for _, j := range l.order {
		if r := j.results[s]; r == nil || r.isStale(l.generation) || !l.keep(r) {
			jobs = append(jobs, j)
		}
	}
	return jobs
}

// keep claims a result's shards. When the host lacks one the unit must run
// again, and then sends only those that were not claimed.
func (l *Linker) keep(r *result) bool {
	for i, key := range r.shards {
		if !l.run.Keep(key) {
			for _, claimed := range r.shards[:i] {
				l.claimed[claimed] = true
			}
			return false
		}
	}
	return true
}

func (l *Linker) survey(path string) *result {
	u := l.newUnit(surveying)
	if u.visit(path) {
		// A fault here shows when the file is linked.
		_ = attempt(func() {
			u.publishSubtypes()
			u.publishMethods()
			u.each(func(f *Framework) func(*Unit) { return f.Survey })
		})
	}
	return &result{cell: u.cell(), notes: u.notes}
}

func (l *Linker) link(path string) *result {
	l.linked.Add(1)
	u := l.newUnit(linking)
	if !u.visit(path) {
		return &result{cell: u.cell()} // the cache reports why
	}
	err := attempt(u.linkFile)
	if err == nil && u.Exhausted() {
		err = errors.New("its values are too intricate to follow within the limit, so some of its calls are missing")
	}
	if err != nil {
		u.Out.Status, u.Out.Diagnostics = fact.Partial, []fact.Diagnostic{{Message: err.Error()}}
	}
	return l.emit(u)
}

func (l *Linker) linkProject() *result {
	u := l.newUnit(linking)
	u.Out = u.Shard("project", "", "")
	if err := attempt(func() { u.each(func(f *Framework) func(*Unit) { return f.Project }) }); err != nil {
		u.Out.Gaps = append(u.Out.Gaps, fact.Gap{Kind: fact.GapTechnology, Name: l.config.Name, Reason: err.Error()})
	}
	return l.emit(u)
}

func (l *Linker) emit(u *Unit) *result {
	r := &result{cell: u.cell()}
	for _, shard := range u.shards {
		if shard.Key == shard.File || !isEmpty(shard) {
			if !l.claimed[shard.Key] {
				l.run.Emit(shard)
			}
			r.shards = append(r.shards, shard.Key)
		}
	}
	return r
}

func isEmpty(s *fact.Shard) bool {
	return len(s.Declarations)+len(s.Edges)+len(s.Endpoints)+len(s.Entries)+len(s.Screens)+len(s.Requests)+len(s.Messages)+len(s.Views)+len(s.Templates)+
		len(s.Statements)+len(s.Tables)+len(s.Applications)+len(s.DataSources)+len(s.Gaps)+len(s.Diagnostics) == 0
}

// attempt keeps one file's fault from ending the run.
func attempt(work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the lane failed while linking: %v", cause)
		}
	}()
	work()
	return nil
}
