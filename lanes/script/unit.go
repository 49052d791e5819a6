package script

import (
	"hash/maphash"
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/hashmap"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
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
	*tables
	imported imported
	started  ir.Moment
	// task is nil in a unit that works for Shared.
	task     *lane.Task
	shards   []*fact.Shard
	exceeded map[exceededCap]bool
	// caps lists those that were exceeded, for the users of a Shared result.
	caps []fact.Cap
	// asker is the unit that waits for this one to answer a question, and depth counts those that wait.
	asker    *Unit
	question question
	depth    int
	// cyclic is set when a Shared key needed itself, so the result suits this caller only.
	cyclic bool
	specialiser
}

type step uint8

const (
	surveying step = iota
	linking
	steps
)

func (l *Linker) newUnit(s step) *Unit {
	spare, _ := spareTables.Get().(*tables)
	u := &Unit{linker: l, step: s, tables: spare, started: ir.Now(), Out: &spare.discarded}
	u.Evaluator = eval.New(host{u}, projectAllowance)
	return u
}

// visit points the unit at a file, and reports whether that has a summary.
func (u *Unit) visit(path string) bool {
	file := u.Open(path)
	if file == nil {
		return false
	}
	u.File, u.Owned, u.Package, u.From = file, u.owns(path), u.PackageOf(path), file.ID()
	u.Allow(eval.FileAllowance + nodeAllowance*len(file.Cells))
	u.Out = u.Shard(path, path, u.Package.App)
	if u.Owned {
		u.Out.Key = path
	}
	return true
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

// Setting returns the profile's value for one of the lane's settings, or nil.
func (u *Unit) Setting(key string) any { return u.linker.run.Settings[key] }

// IsTest reports whether a file is test code, by its name and folder.
func (u *Unit) IsTest(file string) bool {
	if u.Package != nil && file == u.File.Path && u.Out.File == file {
		return u.Out.Test
	}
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
	inside := strings.TrimPrefix(strings.TrimPrefix(file, dir+"/"), "src/")
	first, _, nested := strings.Cut(strings.TrimPrefix(inside, "server/"), "/")
	return nested && slices.Contains([]string{"test", "tests", "e2e", "cypress", "spec"}, first) || strings.HasSuffix(dir, "e2e")
}

// Edge adds an edge to Out, unless it is there already.
func (u *Unit) Edge(edge fact.Edge) {
	if u.summarising || edge.From == edge.To && edge.Type != fact.Calls && edge.Type != fact.ReferencesCall {
		return
	}
	key := keyOf(edge)
	if edge.Type == fact.Uses || edge.Type == fact.Imports || edge.Type == fact.Exports {
		key.line = 0
	}
	if u.InCopy() { // the original has each place; a copy need only say what is reached
		key.line, key.rule = 0, 0
	}
	if u.edges.Insert(key) {
		u.Out.Edges = append(u.Out.Edges, edge)
	}
}

// An edgeKey tells edges apart by hashes, which are a quarter of their size.
type edgeKey struct {
	ends       uint64
	rule, line uint32
}

// Hash implements hashmap.Key.
func (k edgeKey) Hash() uint64 { return hashmap.Mix(k.ends, uint64(k.rule)<<32|uint64(k.line)) }

func keyOf(edge fact.Edge) edgeKey {
	rule := uint32(hashmap.Text(edge.Rule).Hash())
	line := uint32(edge.Line)
	edge.Line, edge.Rule = 0, ""
	return edgeKey{maphash.Comparable(edgeSeed, edge), rule, line}
}

var edgeSeed = maphash.MakeSeed()

// Gap records what could not be seen from the code being linked.
func (u *Unit) Gap(kind fact.GapKind, n ir.Node, name, reason string) {
	gap := fact.Gap{Kind: kind, From: u.From, Name: name, Line: n.Line(), Reason: reason}
	if last := len(u.Out.Gaps) - 1; last < 0 || u.Out.Gaps[last] != gap {
		u.Out.Gaps = append(u.Out.Gaps, gap)
	}
}
