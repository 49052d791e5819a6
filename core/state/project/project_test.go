package project

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
	"weak"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/state/gate"
)

func TestOnlyAChangedInputRunsTheLane(t *testing.T) {
	w := newWorkspace(t)
	w.expectWords(w.query(), "first")
	w.write("README.md", "no input")
	w.write("a.words", "first")
	w.expectWords(w.query(), "first")
	w.expectRuns(1)
	w.write("b.words", "second")
	w.expectWords(w.query(), "first second")
	w.must(os.Remove(filepath.Join(w.root, "a.words")))
	w.expectWords(w.query(), "second")
}

func TestAKilledLaneIsTriedAgainAndACrashedOneWaits(t *testing.T) {
	w := newWorkspace(t)
	w.query() // a process that was started for its description, and then dies, is replaced unnoticed
	p := w.open(true)
	w.write("a.words", "first ")
	w.tellLane("kill")
	if _, err := p.Snapshot(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "killed") {
		t.Fatalf("got %v", err)
	}
	snapshot, err := p.Snapshot(t.Context(), nil)
	w.must(err)
	w.expectWords(snapshot.Graph, "first")

	w.tellLane("crash")
	w.write("b.words", "second")
	_, first := p.Snapshot(t.Context(), nil)
	w.must(os.Remove(filepath.Join(w.home, "crash")))
	if _, again := p.Snapshot(t.Context(), nil); first == nil || !errors.Is(again, first) {
		t.Fatalf("got %v and then %v", first, again)
	}
	p.failed.retryAt = time.Now()
	snapshot, err = p.Snapshot(t.Context(), nil)
	w.must(err)
	w.expectWords(snapshot.Graph, "first second")
}

func TestConflictsAndNewFilesPassTheGate(t *testing.T) {
	w := newWorkspace(t)
	w.query()
	w.writeMany("?")
	w.query()
	w.writeMany("")
	w.query()
	w.writeMany("<<<<<<< HEAD\n?\n=======\n>>>>>>> BRANCH\n")
	w.query()
}

func TestARejectionKeepsThePackAndStillCompares(t *testing.T) {
	w := newWorkspace(t)
	w.writeMany("")
	w.commit()
	w.query()
	w.writeMany("?")
	w.write("a.words", "edited")

	_, err := w.open(false).Snapshot(t.Context(), nil)
	refusal, ok := errors.AsType[*Error](err)
	if !ok || !refusal.Rejected || !strings.Contains(refusal.Message, "edited files are many/00.words") {
		t.Fatalf("got %v", err)
	}
	w.expectWords(refusal.WorkingTree.Graph, "edited")
	c := w.compare()
	w.expectWords(c.Head.Graph, "edited")
	w.expectWords(c.Base, "first")
	if c.Head.Freshness != Provisional || c.Head.Verdict != gate.Rejected || c.Head.Caveat == "" {
		t.Errorf("the working tree is given as %s and %s", c.Head.Freshness, c.Head.Verdict)
	}
	w.expectWords(w.open(false).Status().Snapshot.Graph, "first")
}

func TestABurstOfSavesKeepsNoOldGraph(t *testing.T) {
	w := newWorkspace(t)
	p := w.open(true)
	var graphs []weak.Pointer[graph.Graph]
	for i := range 30 {
		w.write("a.words", fmt.Sprint("save", i))
		snapshot, err := p.Snapshot(t.Context(), nil)
		w.must(err)
		graphs = append(graphs, weak.Make(snapshot.Graph))
	}
	runtime.GC()
	alive := 0
	for _, g := range graphs {
		if g.Value() != nil {
			alive++
		}
	}
	// One answers, and another may be on its way to the disk.
	if alive > 2 {
		t.Errorf("%d graphs are in memory", alive)
	}
	w.must(p.Close())
	w.expectWords(w.open(false).Status().Snapshot.Graph, "save29")
}

func TestABaseIsAnalysedOnceAndFewAreKept(t *testing.T) {
	w := newWorkspace(t)
	w.commit()
	w.write("a.words", "second")
	w.expectWords(w.compare().Base, "first")
	w.expectWords(w.compare().Base, "first")
	w.expectRuns(2)

	stored := filepath.Join(w.root, ".cascade/cache/*/graphs/*")
	files, _ := filepath.Glob(stored)
	w.must(os.Truncate(files[0], 100))
	w.expectWords(w.compare().Base, "first")
	w.expectRuns(3)

	// After a commit, the graph from before the next edit is the base.
	for i, base := range []string{"second", "next0", "next1"} {
		w.commit()
		w.write("a.words", fmt.Sprint("next", i))
		w.expectWords(w.compare().Base, base)
		w.expectRuns(4 + i)
	}
	if files, _ = filepath.Glob(stored); len(files) != 2 {
		t.Errorf("the cache holds %q", files)
	}
}

func TestABaseThatDiffersOnlyInItsSchemaHasItsOwnGraph(t *testing.T) {
	w := newWorkspace(t)
	for _, column := range []string{"oldest", "older", "saved"} {
		w.write("schema.sql", "CREATE TABLE orders ("+column+" int);")
		if column != "saved" {
			w.commit()
		}
	}
	server := w.open(true)
	for _, base := range [][2]string{{"HEAD", "older"}, {"HEAD~", "oldest"}, {"HEAD", "older"}} {
		for _, p := range []*Project{w.open(false), server} {
			c, err := p.Compare(t.Context(), base[0], nil)
			w.must(err)
			for g, column := range map[*graph.Graph]string{c.Head.Graph: "saved", c.Base: base[1]} {
				if _, found := g.Find("column:orders." + column); !found {
					t.Errorf("against %s, the column %s is missing", base[0], column)
				}
			}
		}
	}
}

func TestABaseIsNotKeptIfALaneReadAnEditedProbe(t *testing.T) {
	w := newWorkspace(t)
	w.write("b.words", "@included.txt")
	w.write("included.txt", "second")
	w.commit()
	w.write("included.txt", "undone")
	w.compare()
	w.write("included.txt", "second")
	w.write("a.words", "edited")
	w.query()
	w.expectWords(w.compare().Base, "first second")
}

func TestAComparisonSeesWhatIsSavedWhileAnotherProcessAnalyses(t *testing.T) {
	w := newWorkspace(t)
	w.write("b.words", "second")
	w.commit()
	w.query()
	w.write("a.words", "edited")
	w.tellLane("wait")
	other, own := w.open(false), w.open(false)
	var working sync.WaitGroup
	working.Go(func() { _, _ = other.Snapshot(t.Context(), nil) })
	for runs := []string(nil); len(runs) < 2; time.Sleep(time.Millisecond) {
		runs, _ = filepath.Glob(filepath.Join(w.home, "run*"))
	}
	var c *Comparison
	var err error
	working.Go(func() { c, err = own.Compare(t.Context(), "", nil) })
	time.Sleep(300 * time.Millisecond) // for Git to look, and the comparison to wait for the lock
	w.write("b.words", "late")
	w.must(os.Remove(filepath.Join(w.home, "wait")))
	working.Wait()
	w.must(err)
	w.expectWords(c.Head.Graph, "edited late")
	w.expectWords(c.Base, "first second")
}

func TestTheStoreIsPrivateWhoeverMadeIt(t *testing.T) {
	w := newWorkspace(t)
	w.write(".cascade/profile.json", `{"exclude": ["b.words"]}`)
	w.write("b.words", "excluded")
	w.expectWords(w.query(), "first")
	dir := filepath.Join(w.root, ".cascade")
	w.must(os.Chmod(dir, 0o755))
	w.query()
	w.must(filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if name := filepath.Base(path); err == nil && info.Mode()&0o077 != 0 && name != "profile.json" && name != ".gitignore" {
			t.Errorf("%s has the mode %s", path, info.Mode())
		}
		return err
	}))
}

func TestAWorktreeBorrowsTheRootsThatItLacks(t *testing.T) {
	w := newWorkspace(t)
	w.write(".cascade/profile.json", `{"extraRoots": ["../web"]}`)
	w.write("../web/w.words", "neighbour")
	w.commit()
	w.git("worktree", "add", "-q", "trees/one", "-b", "one")
	w.root = filepath.Join(w.root, "trees/one")
	w.expectWords(w.query(), "first neighbour")
	w.write("../web/w.words", "own")
	w.expectWords(w.query(), "first own")
}
