package lane_test

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
	"github.com/cascade-graph/cascade/plugin-sdk/testhost"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// glossary is a lane for files whose lines are "name=meaning" or "name?". A file's shard has
// the meanings that it asks for, the length of those asked for with "name#", and the text of
// the unselected files named with "path<".
type glossary struct {
	record *lane.Record
	mutex  sync.Mutex
	linked []string
}

func (*glossary) Describe() lane.Description {
	return lane.Description{Name: "glossary", Version: "0", Sources: []string{"*.txt"}}
}

func (g *glossary) meaning(name string) (meaning string) {
	for _, p := range g.record.Lookup(lane.NewKey(name)) {
		meaning += p.Value
	}
	return meaning
}

func (g *glossary) length(name string) (string, *lane.Reads) {
	length := strings.Repeat("*", len(g.meaning(name)))
	return length, g.record.NewResult(name, lane.NewKey(length), []lane.Key{lane.NewKey(name)}, nil)
}

func (g *glossary) Analyze(_ context.Context, run *lane.Run) error {
	g.linked = nil
	g.record.Renew = func(name string) *lane.Reads { _, reads := g.length(name); return reads }
	var units []lane.Unit
	for _, file := range run.Files {
		units = append(units, lane.Unit{Name: file.Path, Input: lane.NewKey(file.Hash)})
	}
	lines := func(path string) []string { text, _ := run.Read(path); return strings.Fields(string(text)) }
	err := g.record.Update(run, "declare", units, func(task *lane.Task) {
		for _, line := range lines(task.Name) {
			if name, meaning, ok := strings.Cut(line, "="); ok {
				task.Publish(lane.NewKey(name), meaning)
			}
		}
	})
	if err != nil {
		return err
	}
	return g.record.Update(run, "link", units, func(task *lane.Task) {
		g.mutex.Lock()
		g.linked = append(g.linked, task.Name)
		g.mutex.Unlock()
		var keys []lane.Key
		var shared []*lane.Reads
		shard := &fact.Shard{Key: task.Name, File: task.Name}
		for _, line := range lines(task.Name) {
			switch name := line[:len(line)-1]; line[len(name)] {
			case '?':
				keys, shard.App = append(keys, lane.NewKey(name)), shard.App+g.meaning(name)
			case '#':
				length, reads := g.length(name)
				shared, shard.App = append(shared, reads), shard.App+length
			case '<':
				shard.App += strings.Join(lines(name), "")
			case '!':
				panic(name)
			}
		}
		task.Reads = g.record.NewReads(keys, shared)
		task.Emit(shard)
	})
}

// A session is a host with a project, on which lanes come and go.
type session struct {
	*testhost.Workspace
	t       *testing.T
	files   map[string]string
	lane    *glossary
	service wire.Service
}

func newSession(t *testing.T) *session {
	s := &session{t: t, files: map[string]string{
		"a.txt": "cat=pet dog=pal", "b.txt": "cat?", "c.txt": "dog? owl?", "d.txt": "cat#", "e.txt": "note<", "note": "one",
	}}
	s.Workspace = &testhost.Workspace{Request: wire.AnalyzeRequest{Root: t.TempDir(), CacheDir: t.TempDir(), Build: "1"}}
	s.restart()
	s.expect("a b c d e")
	return s
}

func newGlossary() (*glossary, wire.Service) {
	g := &glossary{}
	return g, lane.Local(func() *glossary { return g })
}

func (s *session) restart() {
	s.lane, s.service = newGlossary()
	s.lane.record = lane.NewRecord("glossary")
}

// expect runs the lane, and checks which files it linked and that a cold run agrees.
func (s *session) expect(linked string) {
	s.t.Helper()
	if err := s.Analyze(s.t.Context(), s.service, s.files); err != nil {
		s.t.Fatal(err)
	}
	slices.Sort(s.lane.linked)
	if got := strings.ReplaceAll(strings.Join(s.lane.linked, " "), ".txt", ""); got != linked {
		s.t.Errorf("linked %q, want %q", got, linked)
	}
	cold := &session{Workspace: &testhost.Workspace{Request: wire.AnalyzeRequest{Root: s.t.TempDir()}}}
	cold.restart()
	if err := cold.Analyze(s.t.Context(), cold.service, s.files); err != nil {
		s.t.Fatal(err)
	}
	if keys := s.Differing(cold.Workspace); len(keys) > 0 {
		s.t.Errorf("the shards %q differ from a cold run's", keys)
	}
}

func (s *session) recordPath() string { return filepath.Join(s.Request.CacheDir, "glossary.record") }

func TestARecordRepeatsOnlyWhatAnEditAffects(t *testing.T) {
	for _, restart := range []bool{false, true} {
		s := newSession(t)
		for _, step := range []struct{ path, text, linked string }{
			{"b.txt", "cat?", ""},
			{"a.txt", "cat=tom dog=pal", "a b"}, // the length that d asks for is the same
			{"a.txt", "cat=kitten dog=pal", "a b d"},
			{"f.txt", "owl=wise", "c f"}, // c had looked for it in vain
			{"f.txt", "", "c"},
			{"a.txt", "", "b c d"},
		} {
			s.files[step.path] = step.text
			if step.text == "" {
				delete(s.files, step.path)
			}
			if restart {
				s.restart()
			}
			s.expect(step.linked)
		}
	}
}

func TestAForeignRecordIsAMiss(t *testing.T) {
	for name, change := range map[string]func(*session){
		"build":           func(s *session) { s.Request.Build = "2" },
		"settings":        func(s *session) { s.Request.Settings = map[string]any{"x": 1} },
		"unselected file": func(s *session) { s.files["note"] = "two" },
		"host without the shards": func(s *session) {
			s.Workspace = &testhost.Workspace{Request: s.Request}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t)
			change(s)
			s.restart()
			s.expect("a b c d e")
		})
	}
}

func TestAKeptShardKeepsItsProbes(t *testing.T) {
	s := newSession(t)
	s.restart()
	s.expect("")
	if probes := s.Outcome.Probes; len(probes) != 1 || probes[0].Path != "note" {
		t.Errorf("probes are %v, want the note", probes)
	}
}

func TestDamageCostsOnlyTheRunsThatItTouches(t *testing.T) {
	s := newSession(t)
	first, _ := os.ReadFile(s.recordPath())
	s.files["a.txt"] = "cat=tom dog=pal"
	s.expect("a b")
	both, _ := os.ReadFile(s.recordPath())
	for at := 0; at < len(both); at += 37 {
		flipped := slices.Clone(both)
		flipped[at] ^= 0x40
		for _, damaged := range [][]byte{flipped, both[:at]} {
			if err := os.WriteFile(s.recordPath(), damaged, 0o600); err != nil {
				t.Fatal(err)
			}
			s.restart()
			if at < len(first) {
				s.expect("a b c d e")
			} else {
				s.expect("a b")
			}
			s.restart()
			s.expect("")
		}
	}
}

func TestAReadOnlyRunLeavesTheRecordAlone(t *testing.T) {
	s := newSession(t)
	before, _ := os.ReadFile(s.recordPath())
	writable, present := s.Request, maps.Clone(s.files)
	s.Request.CacheDir, s.Request.ReadOnlyCacheDir = "", writable.CacheDir
	s.files["a.txt"] = "cat=tom dog=pal"
	s.restart()
	s.expect("a b")
	s.Request, s.files = writable, present
	if after, _ := os.ReadFile(s.recordPath()); !slices.Equal(before, after) {
		t.Error("the record was written")
	}
	s.files["a.txt"] = "cat=tom dog=cur"
	s.expect("a c")
	s.restart()
	s.expect("")
}

func TestTwoLanesShareARecord(t *testing.T) {
	server := newSession(t)
	command := *server
	command.restart()
	server.files["a.txt"] = "cat=tom dog=pal"
	command.expect("a b")
	server.files["a.txt"] = "cat=pet dog=cur"
	server.expect("a b c") // the host's shard of b is now the command's
	command.restart()
	command.expect("")
}

func TestAPanicCostsOneFile(t *testing.T) {
	s := newSession(t)
	s.files["b.txt"] = "boom!"
	for range 2 {
		s.expect("b")
		shard := s.Shards()[1]
		if shard.Status != fact.Failed || !strings.Contains(shard.Diagnostics[0].Message, "boom") || len(s.Shards()) != 5 {
			t.Errorf("got %+v among %d shards", shard, len(s.Shards()))
		}
		s.restart()
	}
}

// lateSave changes a file after the host has hashed it.
type lateSave struct {
	wire.Service
	path, text string
}

func (l lateSave) Analyze(ctx context.Context, r *wire.AnalyzeRequest, send func(*wire.AnalyzeResponse) error) error {
	path := filepath.Join(r.Root, l.path)
	hashed, _ := os.ReadFile(path)
	_ = os.WriteFile(path, []byte(l.text), 0o600)
	defer func() { _ = os.WriteFile(path, hashed, 0o600) }()
	return l.Service.Analyze(ctx, r, send)
}

func TestAFileSavedDuringARunIsNotRecorded(t *testing.T) {
	s := newSession(t)
	s.files["a.txt"] = "cat=tom dog=pal"
	if err := s.Analyze(t.Context(), lateSave{s.service, "a.txt", "cat=rex dog=pal"}, s.files); err != nil {
		t.Fatal(err)
	}
	s.restart()
	s.expect("a b")
}
