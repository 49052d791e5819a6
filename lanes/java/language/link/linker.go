package link

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/project/config"
	"github.com/cascade-graph/cascade/lanes/java/project/layout"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

// A Linker analyses one project, run after run. It remembers what each file's facts depend on.
type Linker struct {
	frameworks []Framework
	library    *model.Library
	java       *lane.Cache[ir.File]
	resources  *lane.Cache[resource]

	program *model.Program
	units   map[string]*unit
	project *unit
	// needOwners holds the file that last gave each method id a need, since a method can move.
	needOwners map[string]string
	linked     int
}

// A unit is what is linked as a whole: a file, or the frameworks' facts about the project.
type unit struct {
	file    lane.File
	summary any // the cache's pointer, which changes when the file does
	source  *model.Source
	reader  *Reader

	dependencies *model.Dependencies // nil until the unit is linked
	needs        map[string]model.Need
	keys         []string
	// shards wait, encoded, until no later round can change them.
	shards []lane.Encoded
	linked bool // in this run
}

// New returns a linker with the given frameworks, whose hooks run in that order.
func New(frameworks ...Framework) *Linker {
	l := &Linker{frameworks: frameworks, java: lane.NewCache("java", extractJava)}
	l.resources = lane.NewCache("resources", l.extractResource)
	stubs := make([]string, len(frameworks))
	for i, framework := range frameworks {
		stubs[i] = framework.Stubs
	}
	l.library = model.NewLibrary(stubs...)
	return l
}

// Patterns names the files that the linker owns.
func (l *Linker) Patterns() []string {
	patterns := []string{"*.java"}
	for _, framework := range l.frameworks {
		if framework.Reader != nil {
			patterns = append(patterns, framework.Reader.patterns...)
		}
	}
	return patterns
}

// Library returns the stubs of the JDK and of the frameworks.
func (l *Linker) Library() *model.Library { return l.library }

// Linked returns how many files the last run linked.
func (l *Linker) Linked() int { return l.linked }

// Analyze emits or keeps the shard of every file, linking only what the changes can affect.
func (l *Linker) Analyze(run *lane.Run) error {
	l.loadProject(run)
	units, changed, err := l.update(run)
	if err != nil {
		return err
	}
	units = append(units, l.project)
	var due []*unit
	for _, u := range units {
		if u.dependencies == nil || !u.isHeld(run) {
			u.dependencies, due = nil, append(due, u)
		}
	}
	if err := l.settle(run, units, due, changed); err != nil {
		return err
	}
	l.linked = 0
	for _, u := range units {
		if u.linked && u != l.project {
			l.linked++
		}
		u.report(run)
	}
	return nil
}

// loadProject starts afresh when modules or configuration changed, which anything may depend on.
func (l *Linker) loadProject(run *lane.Run) {
	read := func(path string) ([]byte, error) {
		content, err := run.Read(path)
		return fact.Text(content), err
	}
	previous := l.program
	if previous == nil {
		previous = &model.Program{}
	}
	modules := layout.Load(previous.Layout, run.Files, read)
	settings := config.Load(previous.Config, modules, run.Files, read)
	if modules != previous.Layout || settings != previous.Config {
		l.program, l.units, l.project = model.NewProgram(l.library, modules, settings), map[string]*unit{}, &unit{}
		l.needOwners = map[string]string{}
	}
}

// update extracts what changed and puts it into the program. It returns the units to report, in path order.
func (l *Linker) update(run *lane.Run) (units []*unit, changed []model.Key, err error) {
	fresh := make([]*unit, len(run.Files))
	failures := make([]error, len(run.Files))
	err = run.Parallel(len(run.Files), func(i int) { fresh[i], failures[i] = l.load(run, run.Files[i]) })
	if failed := slices.IndexFunc(failures, func(e error) bool { return e != nil }); err == nil && failed >= 0 {
		err = failures[failed]
	}
	if err != nil {
		return nil, nil, err
	}
	present := 0
	for _, u := range fresh {
		if u == nil {
			continue
		}
		if old := l.units[u.file.Path]; old != u {
			if old != nil {
				u.needs = old.needs
			}
			l.units[u.file.Path] = u
			changed = l.program.Replace(u.file.Path, u.source, changed)
		}
		if present++; u.file.Owned && u.summary != nil {
			units = append(units, u)
		} else {
			changed = l.publish(u, nil, changed)
		}
	}
	if present < len(l.units) {
		changed = l.removeGone(run, changed)
	}
	return units, changed, nil
}

func (l *Linker) removeGone(run *lane.Run, changed []model.Key) []model.Key {
	for path, u := range l.units {
		if _, selected := run.File(path); !selected {
			delete(l.units, path)
			changed = l.publish(u, nil, l.program.Replace(path, nil, changed))
		}
	}
	return changed
}

// load returns the file's unit: the old one if the file is unchanged, nil if it is not the linker's.
func (l *Linker) load(run *lane.Run, file lane.File) (*unit, error) {
	old := l.units[file.Path]
	var summary any
	switch {
	case isJava(file.Path):
		if tree := l.java.Get(run, file); tree != nil {
			summary = tree
		}
	case old != nil || slices.ContainsFunc(l.frameworks, func(f Framework) bool { return f.Reader.matches(file.Path) }):
		if r := l.resources.Get(run, file); r != nil {
			summary = r
		}
	default:
		return nil, nil
	}
	if old != nil && old.summary == summary && old.file.Owned == file.Owned {
		return old, nil
	}
	modules := l.program.Layout
	u := &unit{file: lane.File{Path: file.Path, Owned: file.Owned}, summary: summary}
	u.source = &model.Source{Path: file.Path, Module: modules.ModuleOf(file.Path), Test: modules.IsTest(file.Path)}
	var keys []string
	var err error
	switch summary := summary.(type) {
	case *ir.File:
		u.source.Java = summary
	case *resource:
		if u.source.Resource, err = l.open(summary); u.source.Resource != nil {
			keys, u.reader = summary.Keys, l.frameworks[summary.Reader].Reader
		}
	}
	u.source.Index(keys)
	return u, err
}

func (u *unit) isHeld(run *lane.Run) bool {
	return !slices.ContainsFunc(u.keys, func(key string) bool { return !run.Holds(key) })
}

func (u *unit) report(run *lane.Run) {
	if !u.linked {
		for _, key := range u.keys {
			run.Keep(key)
		}
	}
	for _, shard := range u.shards {
		run.EmitEncoded(shard)
	}
	u.shards, u.linked = nil, false
}
