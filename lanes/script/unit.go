package script

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Unit is one visit: of a file, of the project, or on behalf of Shared.
type Unit struct {
	*eval.Evaluator
	// File and Package are nil when no file is visited.
	File    *ir.File
	Package *modules.Package
	// Owned is false when the file is another lane's, and Out supplements that lane's shard.
	Owned bool
	Out   *fact.Shard
	// From is the id of the code being linked: a declaration, a copy of one, or the file.
	From string

	linker *Linker
	step   step
	reads  map[*cell]struct{}
	notes  []note
	shards []*fact.Shard
	edges  map[fact.Edge]struct{}
	// computing lists the Shared keys that this unit is part of, innermost last.
	computing []any
	// cut is set when a Shared key needed itself, so the result suits this caller only.
	cut bool
	walker
}

type step uint8

const (
	surveying step = iota
	linking
	steps
)

// Steps of evaluation that a unit may take, about ten times what the hardest real files do.
const (
	projectAllowance = 20_000_000
	fileAllowance    = 1_000_000
	cellAllowance    = 100
	probeAllowance   = 20_000
)

func (l *Linker) newUnit(s step) *Unit {
	u := &Unit{linker: l, step: s, reads: map[*cell]struct{}{}, Out: &fact.Shard{}}
	u.Evaluator = eval.New(host{u}, projectAllowance)
	return u
}

// visit points the unit at a file, and reports whether that has a summary.
func (u *Unit) visit(file string) bool {
	e := read(u, u.linker.scripts.get(file, u.linker.load))
	if e.file == nil {
		return false
	}
	u.File, u.Owned, u.Package, u.From = e.file, e.selected.Owned, u.PackageOf(file), e.file.ID()
	u.Allow(fileAllowance + cellAllowance*len(e.file.Cells))
	u.Out = u.Shard(file, file, u.Package.App)
	if u.Owned {
		u.Out.Key = file
	}
	return true
}

func read[V any](u *Unit, e *entry[V]) V {
	u.reads[&e.cell] = struct{}{}
	return e.value
}

func (u *Unit) cell() cell {
	return cell{reads: slices.AppendSeq(make([]*cell, 0, len(u.reads)), maps.Keys(u.reads))}
}

func (u *Unit) each(hookOf func(*Framework) func(*Unit)) {
	for i := range u.linker.config.Frameworks {
		if hook := hookOf(&u.linker.config.Frameworks[i]); hook != nil {
			hook(u)
		}
	}
}

// Shard returns a supplementary shard, for facts about another file or
// application. Only one unit may use a key; an empty shard is not sent.
func (u *Unit) Shard(key, file, app string) *fact.Shard {
	key = u.linker.config.Name + ":" + key
	for _, shard := range slices.Backward(u.shards) {
		if shard.Key == key {
			return shard
		}
	}
	shard := &fact.Shard{Key: key, File: file, App: app, Test: file != "" && u.IsTest(file)}
	u.shards = append(u.shards, shard)
	return shard
}

// Publish files a node under a key, during Survey.
func (u *Unit) Publish(key string, n ir.Node) { u.notes = append(u.notes, note{key, n}) }

// Lookup returns the nodes published under a key, ordered by path. The caller must not change them.
func (u *Unit) Lookup(key string) []ir.Node {
	if u.step == surveying {
		return nil
	}
	return read(u, u.linker.index.answers.get(key, u.linker.index.nodes))
}

// Open returns the summary of a selected file, or nil.
func (u *Unit) Open(file string) *ir.File {
	return read(u, u.linker.scripts.get(file, u.linker.load)).file
}

// Read returns the text of any file, or nil.
func (u *Unit) Read(file string) []byte {
	read(u, u.linker.texts.get(file, u.linker.hash))
	return u.linker.text(file)
}

// Glob returns the selected files that match a pattern, as in lane.Description.
func (u *Unit) Glob(pattern string) []string {
	return read(u, u.linker.globs.get(pattern, u.linker.glob))
}

// Resolve follows a specifier written in a file.
func (u *Unit) Resolve(from, specifier string) modules.Target {
	return read(u, u.linker.imports.get(importKey{dir: dirOf(from), specifier: specifier}, u.linker.resolve))
}

// Locate returns the path that a specifier stands for, even if it is a pattern
// or a folder. It is empty for a library.
func (u *Unit) Locate(from, specifier string) string {
	return read(u, u.linker.imports.get(importKey{dir: dirOf(from), specifier: specifier, locate: true}, u.linker.resolve)).Package
}

// dirOf is path.Dir for paths that are already clean.
func dirOf(file string) string {
	if slash := strings.LastIndexByte(file, '/'); slash > 0 {
		return file[:slash]
	}
	return "."
}

// PackageOf returns the package that a file lies in.
func (u *Unit) PackageOf(file string) *modules.Package { return u.placeOf(file).pkg }

func (u *Unit) placeOf(file string) place {
	return read(u, u.linker.packages.get(dirOf(file), u.linker.place))
}

// Setting returns the profile's value for one of the lane's settings, or nil.
func (u *Unit) Setting(key string) any { return u.linker.run.Settings[key] }

// IsTest reports whether a file is test code, by its name and folder.
func (u *Unit) IsTest(file string) bool {
	name := path.Base(file)
	for _, mark := range []string{".spec.", ".test.", "-spec.", ".cy.", ".e2e.", ".stories."} {
		if strings.Contains(name, mark) {
			return true
		}
	}
	if strings.Contains(file, "__tests__/") || strings.Contains(file, "__mocks__/") || strings.Contains(file, "src/test/") {
		return true
	}
	// Deeper down, a folder called "test" is as likely a feature.
	dir := u.PackageOf(file).Dir
	first, _, nested := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(file, dir+"/"), "src/"), "/")
	return nested && slices.Contains([]string{"test", "tests", "e2e", "cypress", "spec"}, first) || strings.HasSuffix(dir, "e2e")
}

// Edge adds an edge to Out, unless it is there already.
func (u *Unit) Edge(edge fact.Edge) {
	if u.summarising || edge.From == edge.To && edge.Type != fact.Calls && edge.Type != fact.ReferencesCall {
		return
	}
	key := edge
	if edge.Type == fact.Uses || edge.Type == fact.Imports || edge.Type == fact.Exports {
		key.Line = 0
	}
	if u.InCopy() { // the original has each place; a copy need only say what is reached
		key.Line, key.Rule = 0, ""
	}
	if _, seen := u.edges[key]; seen {
		return
	}
	if u.edges == nil {
		u.edges = map[fact.Edge]struct{}{}
	}
	u.edges[key] = struct{}{}
	u.Out.Edges = append(u.Out.Edges, edge)
}

// Gap records what could not be seen from the code being linked.
func (u *Unit) Gap(kind fact.GapKind, n ir.Node, name, reason string) {
	gap := fact.Gap{Kind: kind, From: u.From, Name: name, Line: n.Line(), Reason: reason}
	if last := len(u.Out.Gaps) - 1; last < 0 || u.Out.Gaps[last] != gap {
		u.Out.Gaps = append(u.Out.Gaps, gap)
	}
}
