package script

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/extract"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/heap"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// A Linker runs a lane's analysis. Its record decides which files each step visits.
type Linker struct {
	config Config
	inputs
	results [steps]resultTable
	// sweeping is set while one goroutine finds out which results are stale.
	sweeping bool
	// otherHalf says of each script whether only the other side runs it; see ownHalf.
	otherHalf      map[string]bool
	otherHalfReads *lane.Reads
	// rowsByPackage holds the tables of Unit.RowsOf.
	rowsByPackage atomic.Pointer[map[string]*library.Table]
	linked        atomic.Int64
}

// Evaluation makes ten times as much garbage as the summaries take, and each collection marks them all.
const (
	headroomPerFile = 100 << 10
	mostHeadroom    = 200 << 20
)

// projectUnit names the unit that runs the Project hooks. No file has that path.
const projectUnit = "/project"

// The keys under which a file's survey tells its link what went wrong.
const (
	surveyFaultKey  = "survey fault:"
	surveyLimitsKey = "survey limits:"
)

// NewLinker returns a Linker that has seen no project yet.
func NewLinker(config Config) *Linker {
	if config.Document == nil {
		config.Document = extract.Split
	}
	l := &Linker{config: config}
	l.rowsByPackage.Store(&map[string]*library.Table{})
	l.record = lane.NewRecord("scripts")
	l.record.Renew = l.renew
	l.cache = lane.NewCache("scripts", func(source lane.Source) (*ir.Summary, error) {
		text := source.Text()
		document := config.Document(source.Path, text)
		if document.ReadInLink {
			l.texts.Store(source.Path, text)
		}
		return extract.File(text, document)
	})
	return l
}

// Linked returns how many files the last run linked anew.
func (l *Linker) Linked() int { return int(l.linked.Load()) }

// Analyze implements lane.Lane.
func (l *Linker) Analyze(_ context.Context, run *lane.Run) error {
	defer func() { l.run = nil }()
	defer l.texts.Clear()
	l.linked.Store(0)
	if err := l.refresh(run); err != nil {
		return err
	}
	l.sweep(surveying)
	units, err := l.units()
	if err != nil {
		return err
	}
	heap.Widen(min(len(units)*headroomPerFile, mostHeadroom))
	if err := l.record.Update(run, "survey", units[1:], l.survey); err != nil {
		return err
	}
	l.sweep(linking)
	return l.record.Update(run, "link", units, l.link)
}

// units returns the project's unit, and then those of the files to visit, ordered by path.
func (l *Linker) units() ([]lane.Unit, error) {
	var owned, others []lane.Unit
	for _, file := range l.run.Files {
		switch {
		case file.Owned:
			owned = append(owned, lane.Unit{Name: file.Path})
		case l.config.Supplements != nil && l.config.Supplements(l.resolver.PackageOf(dirOf(file.Path)), file.Path):
			others = append(others, lane.Unit{Name: file.Path})
		}
	}
	others, err := l.ownHalf(others)
	units := slices.Concat([]lane.Unit{{Name: projectUnit}}, owned, others)
	slices.SortFunc(units[1:], func(a, b lane.Unit) int { return strings.Compare(a.Name, b.Name) })
	return units, err
}

func (l *Linker) survey(task *lane.Task) {
	u := l.newUnit(surveying)
	defer u.release()
	u.task = task
	if u.visit(task.Name) {
		err := attempt(func() {
			u.publishSubtypes()
			u.publishNames()
			u.each(func(f *Framework) func(*Unit) { return f.Survey })
		})
		if err != nil {
			task.Publish(indexKey(surveyFaultKey+task.Name), err.Error())
		}
		if limits := u.TakeLimits(); limits != 0 {
			task.Publish(indexKey(surveyLimitsKey+task.Name), strconv.Itoa(int(limits)))
		}
	}
	task.Reads = l.record.NewReads(u.reads())
}

func (l *Linker) link(task *lane.Task) {
	u := l.newUnit(linking)
	defer u.release()
	if task.Name == projectUnit {
		u.linkProject()
	} else {
		l.linked.Add(1)
		u.linkPath(task.Name)
	}
	task.Reads = l.record.NewReads(u.reads())
	for _, shard := range u.shards {
		if shard.Key == shard.File || !isEmpty(shard) {
			task.Emit(shard)
		}
	}
	clear(u.Out.Edges)
	u.edgeRoom = u.Out.Edges[:0]
}

func (u *Unit) linkPath(path string) {
	if !u.visit(path) {
		return // the cache reports why
	}
	u.Out.Edges = u.edgeRoom
	var problem string
	for _, fault := range u.published(surveyFaultKey + path) {
		problem = fault.Value
	}
	for _, limits := range u.published(surveyLimitsKey + path) {
		bits, _ := strconv.ParseUint(limits.Value, 10, 16)
		u.AddLimits(eval.Limits(bits))
		u.reportLimits(0)
	}
	if err := attempt(u.linkFile); err != nil {
		problem = err.Error()
	} else if u.Exhausted() {
		problem = "its values are too intricate to follow within the limit, so some of its calls are missing"
	}
	if problem != "" {
		u.Out.Status, u.Out.Diagnostics = fact.Partial, []fact.Diagnostic{{Message: problem}}
	}
}

// linkProject runs each framework's hook by itself, so that one's fault spares the others.
func (u *Unit) linkProject() {
	out := u.Shard("project", "", "")
	for _, framework := range u.linker.config.Frameworks {
		if framework.Project == nil {
			continue
		}
		u.Out = out
		err := attempt(func() { framework.Project(u) })
		u.Out, u.From = out, ""
		u.reportLimits(0)
		if err != nil {
			out.Gaps = append(out.Gaps, fact.Gap{Kind: fact.GapTechnology, Name: u.linker.config.Name, Reason: err.Error()})
			// The panic left them half way.
			u.Evaluator, u.specialiser = eval.New(host{u}, projectAllowance), specialiser{}
		}
	}
}

func isEmpty(s *fact.Shard) bool {
	code := len(s.Declarations) + len(s.Edges) + len(s.Gaps) + len(s.Diagnostics)
	web := len(s.Endpoints) + len(s.Arounds) + len(s.Entries) + len(s.Screens) + len(s.Requests) + len(s.ResultTypes) +
		len(s.Messages) + len(s.Views) + len(s.Templates) + len(s.Applications)
	return s.Values == nil && s.Migration == nil && code+web+len(s.Statements)+len(s.Tables)+len(s.DataSources) == 0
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
