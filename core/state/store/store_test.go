package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/state/gate"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func graphOf(name string) *graph.Graph {
	id := "symbol:" + name
	return graph.NewAssembler().Assemble([]*graph.Part{{
		Nodes: []graph.Node{{ID: id, Kind: graph.KindSymbol, Name: name, File: "a.x", Span: fact.Span{Line: 2, Column: 3}, Flags: graph.Test}},
		Links: []graph.Link{{From: "file:a.x", To: id, Type: graph.Contains}, {From: id, To: id, Type: graph.Calls, Grade: graph.Exact, Line: 4}},
	}}, []graph.File{{Path: "a.x", Hash: "abc", Lane: "x"}}, nil)
}

func publish(t *testing.T, s Store, name string) error {
	lock, err := s.Lock(t.Context())
	if err != nil {
		return err
	}
	defer lock.Release()
	g := graphOf(name)
	draft, err := lock.Draft(g, name, gate.Run{Inputs: name, Figures: gate.Measure(g)})
	if err != nil {
		return err
	}
	defer draft.Discard()
	return draft.Commit()
}

func published(t *testing.T, name string) Store {
	t.Helper()
	s := At(t.TempDir())
	must(t, publish(t, s, name))
	return s
}

func TestStructureIsRealJSON(t *testing.T) {
	const name = "quo\"te \\ 한글 \x01"
	content, err := os.ReadFile(published(t, name).path("pack/structure.json"))
	must(t, err)
	var index struct {
		Generation                  string
		Files, Nodes, Relationships []map[string]any
	}
	must(t, json.Unmarshal(content, &index))
	got := fmt.Sprintln(index.Generation, index.Files, index.Nodes[1]["name"], index.Nodes[1]["column"], index.Nodes[1]["test"], index.Relationships)
	want := fmt.Sprintln(GenerationOf(graphOf(name)), "[map[hash:abc lane:x path:a.x]]", name, 3, true,
		"[map[from:0 to:1 type:contains] map[from:1 grade:EXACT line:4 to:1 type:calls]]")
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestDamageIsFound(t *testing.T) {
	other := published(t, "other")
	for _, file := range []string{graphFile, structureFile, stateFile, baselineFile} {
		theirs, err := os.ReadFile(other.path("pack/" + file))
		must(t, err)
		for damage, change := range map[string]func([]byte) []byte{
			"emptied":   func([]byte) []byte { return nil },
			"cut short": func(b []byte) []byte { return b[:len(b)/2] },
			"altered":   func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("mine"), []byte("mime")) },
			"replaced":  func([]byte) []byte { return theirs },
		} {
			s := published(t, "mine")
			content, err := os.ReadFile(s.path("pack/" + file))
			must(t, err)
			must(t, os.WriteFile(s.path("pack/"+file), change(content), 0o644))
			if pack, err := s.Load(true); (err == nil && pack.VerifyStructure() == nil) != (file == baselineFile) {
				t.Errorf("%s was %s, and the pack gave %v", file, damage, err)
			}
			if run, err := s.Baseline(); (err == nil && run.Inputs == "mine") == (file == baselineFile) {
				t.Errorf("%s was %s, and the baseline gave %q, %v", file, damage, run.Inputs, err)
			}
		}
	}
}

// The sample stands for what users have on disk. Never write it anew: add one for each new version.
func TestAVersion1BaselineOpensWhole(t *testing.T) {
	content, err := os.ReadFile("testdata/baseline-1.json")
	must(t, err)
	k, err := newKey([]byte("sample"))
	must(t, err)
	run, err := openBaseline(content, k)
	must(t, err)
	if got, want := fmt.Sprintln(run.Inputs, run.Engine, run.Digest, run.Figures.Quality()), "1111 2222 3333 {{2 3} {3 4} {5 7}}\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
	// The calls are judged only if every path, lane and hash is understood as it was meant.
	var files []graph.File
	for _, path := range []string{"a.x", "b.x", "schema.sql"} {
		files = append(files, graph.File{Path: path, Lane: "x", Hash: strings.Repeat(path[:1], 64), Status: fact.Parsed})
	}
	worse := graph.NewAssembler().Assemble([]*graph.Part{{Gaps: []graph.Gap{{Kind: fact.GapCall, From: "file:a.x"}}}}, files, nil)
	err = gate.Judge(run, gate.Run{Figures: gate.Measure(worse)}, gate.Thresholds{Files: 1}, nil)
	if err == nil || !strings.Contains(err.Error(), "calls resolved fell from 71% to 0%") {
		t.Errorf("against the sample, a run that resolves no call gave %v", err)
	}
}

func TestAMovedStoreIsBelievedAndACopiedOneIsNot(t *testing.T) {
	s, copied, moved := published(t, "mine"), At(t.TempDir()), At(t.TempDir())
	s.Cache().Write("entry", []byte("cached"))
	must(t, os.CopyFS(copied.dir, os.DirFS(s.dir)))
	must(t, os.Rename(s.dir, moved.dir))
	if pack, err := moved.Load(false); err != nil || string(pack.State) != `"mine"` || string(moved.Cache().Read("entry")) != "cached" {
		t.Errorf("the moved store gave %s, %v", pack.State, err)
	}
	if pack, err := copied.Load(false); !errors.Is(err, ErrForeign) || pack.State != nil || copied.Cache().Read("entry") != nil {
		t.Errorf("the copied store gave %s, %v", pack.State, err)
	}
	if _, err := LoadPack(copied.path(packFolder)); err != nil {
		t.Errorf("a pack that the user names must load anywhere: %v", err)
	}
}

func TestPlantedLinksRedirectNoWrite(t *testing.T) {
	for _, name := range []string{".", ".gitignore", "key", "lock", "cache", packFolder, displaced, "pack/" + graphFile} {
		for _, target := range []string{".", "file", "absent"} {
			s, outside := At(t.TempDir()), t.TempDir()
			must(t, os.WriteFile(filepath.Join(outside, "file"), []byte("precious"), 0o644))
			must(t, os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
			must(t, os.Symlink(filepath.Join(outside, target), s.path(name)))
			if err := publish(t, s, "mine"); (err != nil) != (name == ".") {
				t.Errorf("%s -> %s: publishing gave %v", name, target, err)
			}
			entries, _ := os.ReadDir(outside)
			if content, _ := os.ReadFile(filepath.Join(outside, "file")); len(entries) != 1 || string(content) != "precious" {
				t.Errorf("%s -> %s: the folder outside now holds %v, %q", name, target, entries, content)
			}
		}
	}
}

func TestAReaderSeesOneWholeGeneration(t *testing.T) {
	s, done := published(t, "0"), make(chan error)
	go func() {
		var err error
		for i := 1; i < 60 && err == nil; i++ {
			err = publish(t, s, fmt.Sprint(i))
		}
		done <- err
	}()
	for {
		select {
		case err := <-done:
			must(t, err)
			return
		default:
		}
		pack, err := s.Load(false)
		must(t, err)
		must(t, pack.VerifyStructure())
		if _, found := pack.Graph.Find("symbol:" + strings.Trim(string(pack.State), `"`)); !found {
			t.Fatalf("the state %s came with another generation's graph", pack.State)
		}
	}
}

func TestAnInterruptedSwapLeavesTheLastGeneration(t *testing.T) {
	s := published(t, "mine")
	must(t, os.Rename(s.path(packFolder), s.path(displaced)))
	if pack, err := s.Load(false); err != nil || string(pack.State) != `"mine"` {
		t.Errorf("got %s, %v", pack.State, err)
	}
}
