package link

import (
	"sync"
	"sync/atomic"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/stubs"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
	"github.com/cascade-graph/cascade/lanes/java/project/config"
	"github.com/cascade-graph/cascade/lanes/java/project/layout"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

// A Linker analyses one project, run after run, in two steps. The first enters each file in the
// index. The second links each file, and repeats that for the callers of the methods that turn
// out to need something of them. The record decides which files either step visits.
type Linker struct {
	frameworks []Framework
	library    *stubs.Library
	java       *lane.Cache[ir.File]
	resources  *lane.Cache[resource]
	record     *lane.Record

	layout *layout.Layout
	config *config.Config
	linked atomic.Int64
}

// projectUnit names the unit that makes the frameworks' facts about the whole project. No file has that path.
const projectUnit = "/project"

// New returns a linker with the given frameworks, whose hooks run in that order.
func New(frameworks ...Framework) *Linker {
	l := &Linker{frameworks: frameworks, java: lane.NewCache("java", extractJava), record: lane.NewRecord("java")}
	l.resources = lane.NewCache("resources", l.extractResource)
	declared := make([]string, len(frameworks))
	for i, framework := range frameworks {
		declared[i] = framework.Stubs
	}
	l.library = stubs.New(declared...)
	return l
}

// Patterns names the files that the linker owns.
func (l *Linker) Patterns() []string {
	patterns := []string{"*.java", "*.kt"}
	for _, framework := range l.frameworks {
		if framework.Reader != nil {
			patterns = append(patterns, framework.Reader.patterns...)
		}
	}
	return patterns
}

// Library returns the stubs of the JDK and of the frameworks.
func (l *Linker) Library() *stubs.Library { return l.library }

// Linked returns how many files the last run linked.
func (l *Linker) Linked() int { return int(l.linked.Load()) }

// Analyze emits or keeps the shard of every file, linking only what the changes can affect.
func (l *Linker) Analyze(run *lane.Run) error {
	l.linked.Store(0)
	project := l.loadProject(run)
	files := sources{l, run}
	var declared, linked []lane.Unit
	for _, file := range run.Files {
		if !l.reads(file.Path) {
			continue
		}
		content := lane.NewKey(file.Hash)
		declared = append(declared, lane.Unit{Name: file.Path, Input: content})
		if file.Owned {
			late := l.layout.IsTest(file.Path)
			linked = append(linked, lane.Unit{Name: file.Path, Input: content.And(project), Late: late})
		}
	}
	if err := l.record.Update(run, "declare", declared, files.declare); err != nil {
		return err
	}
	worlds := newPool(symbols.NewProgram(l.library, l.layout, l.config, l.record, files))
	linked = append(linked, lane.Unit{Name: projectUnit, Input: project})
	var seen sync.Map
	return l.record.Settle(run, "link", linked, func(task *lane.Task) {
		_, again := seen.LoadOrStore(task.Name, true)
		if !again && task.Name != projectUnit {
			l.linked.Add(1)
		}
		l.link(task, files, worlds)
	})
}
