// Package lanetest tests a lane in the test's own process, on files given as strings.
package lanetest

import (
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/facttext"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
	"github.com/cascade-graph/cascade/plugin-sdk/testhost"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// A Project is one running lane and the shards that it has sent so far.
type Project struct {
	// Owns narrows which of its sources the lane owns; nil means all.
	Owns     func(path string) bool
	Settings map[string]any
	Dialect  string
	// Libraries are rows as a profile would add them.
	Libraries []library.Row

	t         testing.TB
	start     func() wire.Service
	service   wire.Service
	workspace *testhost.Workspace
}

// New starts a lane on an empty project.
func New[L lane.Lane](t testing.TB, newLane func() L) *Project {
	p := &Project{t: t, start: func() wire.Service { return lane.Local(newLane) }}
	return p.anew(t.TempDir())
}

// anew returns a project with the same options and no past.
func (p *Project) anew(cacheDir string) *Project {
	fresh := *p
	fresh.service = p.start()
	fresh.workspace = &testhost.Workspace{Request: wire.AnalyzeRequest{Root: p.t.TempDir(), Roots: []string{"."}, CacheDir: cacheDir}}
	return &fresh
}

// Analyze makes files the whole project, runs the lane, and returns every shard
// that now exists. Each call after the first is an incremental run. An error or
// an invalid shard fails the test.
func (p *Project) Analyze(files map[string]string) []*fact.Shard {
	p.t.Helper()
	p.workspace.Owns, p.workspace.Request.Settings, p.workspace.Request.Dialect = p.Owns, p.Settings, p.Dialect
	p.workspace.Request.Libraries = p.Libraries
	if err := p.workspace.Analyze(p.t.Context(), p.service, files); err != nil {
		p.t.Fatal(err)
	}
	return p.workspace.Shards()
}

// Parsed returns how many owned files the last run extracted anew.
func (p *Project) Parsed() int { return p.workspace.Outcome.Parsed }

// Expect analyses files and compares the facts with want, which has one on each
// line in the form of package facttext. For each sort of fact that want
// mentions, a surplus fact fails as a missing one does.
func (p *Project) Expect(files map[string]string, want string) {
	p.t.Helper()
	wanted := splitLines(want)
	if diff := facttext.Diff(wanted, facttext.LinesLike(p.Analyze(files), wanted)); diff != "" {
		p.t.Errorf("facts differ:\n%s", diff)
	}
}

// Restart ends the lane, as the end of a command does. The next run starts a new one, with the
// same cache folder and the same shards held.
func (p *Project) Restart() { p.service = p.start() }

// RandomEdits edits, renames, deletes and restores files at random, and after
// each step checks that the incremental result equals a cold one, byte for byte.
// It checks a lane that keeps running, and another that is restarted before most steps.
func (p *Project) RandomEdits(files map[string]string, seed uint64, steps int) {
	p.t.Helper()
	p.Analyze(files)
	restarted := p.anew(p.t.TempDir())
	restarted.Analyze(files)
	editor := testhost.NewEditor(files, seed)
	var edits []string
	for step := range steps {
		edits = append(edits, editor.Edit())
		p.Analyze(editor.Files)
		if step%4 != 3 { // now and then a lane that began from its cache gets a second run
			restarted.Restart()
		}
		restarted.Analyze(editor.Files)
		cold := p.anew("")
		cold.Analyze(editor.Files)
		after := " differs from cold after these edits:\n  " + strings.Join(edits, "\n  ")
		if !p.agreesWith(cold, "a running lane"+after) || !restarted.agreesWith(cold, "a restarted lane"+after) {
			return
		}
	}
}

func (p *Project) agreesWith(cold *Project, complaint string) bool {
	p.t.Helper()
	keys := p.workspace.Differing(cold.workspace)
	if len(keys) > 0 {
		p.t.Errorf("%s\nin the shards %q:\n%s", complaint, keys,
			facttext.Diff(facttext.Lines(cold.workspace.Shards()), facttext.Lines(p.workspace.Shards())))
	}
	return len(keys) == 0
}

func splitLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
