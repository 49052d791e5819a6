package project

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

const (
	laneFile = "cascade-lane-words"
	// laneHome names the folder where the lane logs its runs, and finds the files that tell it to fail.
	laneHome = "WORDS_HOME"
)

// TestMain lets the test executable serve as a lane, when a host starts it.
func TestMain(m *testing.M) {
	if os.Getenv("CASCADE_LANE") != "" {
		lane.Serve(func() words { return words{} })
		return
	}
	os.Exit(m.Run())
}

// words is a lane whose files declare each word that they hold. A "?" is a syntax error.
// A file that holds only "@" and a path stands for the file there.
type words struct{}

func (words) Describe() lane.Description {
	return lane.Description{Name: "words", Version: "1", Sources: []string{"*.words"}}
}

func (words) Analyze(_ context.Context, run *lane.Run) error {
	home := os.Getenv(laneHome)
	if _, err := os.MkdirTemp(home, "run"); err != nil {
		return err
	}
	if os.Remove(filepath.Join(home, "kill")) == nil {
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
		select {}
	}
	if exists(filepath.Join(home, "crash")) {
		os.Exit(3)
	}
	for exists(filepath.Join(home, "wait")) {
		time.Sleep(time.Millisecond)
	}
	for _, file := range run.Files {
		text, err := run.Read(file.Path)
		if other, isReference := strings.CutPrefix(string(text), "@"); isReference {
			text, err = run.Read(other)
		}
		if err != nil {
			return err
		}
		shard := &fact.Shard{Key: file.Path, File: file.Path, Language: "words"}
		for word := range strings.FieldsSeq(string(text)) {
			if word == "?" {
				shard.Status, shard.Diagnostics = fact.Partial, []fact.Diagnostic{{Message: "syntax error"}}
			} else if word[0] >= 'a' {
				shard.Declarations = append(shard.Declarations, fact.Declaration{ID: "symbol:" + word, Name: word, Kind: "word"})
			}
		}
		run.Emit(shard)
	}
	return nil
}

// A workspace is a project folder with the words lane installed.
type workspace struct {
	*testing.T
	root, home string
}

func newWorkspace(t *testing.T) *workspace {
	t.Helper()
	w := &workspace{T: t, root: filepath.Join(t.TempDir(), "app"), home: t.TempDir()}
	self, err := os.Executable()
	w.must(err)
	w.must(os.Symlink(self, filepath.Join(w.home, laneFile)))
	git, err := exec.LookPath("git")
	w.must(err)
	t.Setenv("PATH", filepath.Dir(git))
	t.Setenv("CASCADE_LANE_PATH", w.home)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv(laneHome, w.home)
	w.write("a.words", "first")
	return w
}

func (w *workspace) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *workspace) write(name, text string) {
	w.Helper()
	path := filepath.Join(w.root, name)
	w.must(os.MkdirAll(filepath.Dir(path), 0o755))
	w.must(os.WriteFile(path, []byte(text), 0o644))
}

func (w *workspace) writeMany(text string) {
	for i := range 25 {
		w.write(fmt.Sprintf("many/%02d.words", i), text)
	}
}

func (w *workspace) tellLane(what string) {
	w.must(os.WriteFile(filepath.Join(w.home, what), nil, 0o644))
}

func (w *workspace) git(args ...string) {
	w.Helper()
	identity := []string{"-C", w.root, "-c", "user.name=Test", "-c", "user.email=test@example.com"}
	if output, err := exec.Command("git", append(identity, args...)...).CombinedOutput(); err != nil {
		w.Fatalf("git %q: %v\n%s", args, err, output)
	}
}

func (w *workspace) commit() {
	w.git("init", "-q")
	w.git("add", ".")
	w.git("commit", "-qm", "work")
}

func (w *workspace) open(server bool) *Project {
	w.Helper()
	p, err := Open(Options{Root: w.root, Server: server})
	w.must(err)
	w.Cleanup(func() { _ = p.Close() })
	return p
}

// query does what a command does: it opens the project, asks once and closes it.
func (w *workspace) query() *graph.Graph {
	w.Helper()
	p := w.open(false)
	snapshot, err := p.Snapshot(w.Context(), nil)
	w.must(err)
	w.must(p.Close())
	return snapshot.Graph
}

func (w *workspace) compare() *Comparison {
	w.Helper()
	p := w.open(false)
	c, err := p.Compare(w.Context(), "", nil)
	w.must(err)
	w.must(p.Close())
	return c
}

func (w *workspace) expectRuns(want int) {
	w.Helper()
	if runs, _ := filepath.Glob(filepath.Join(w.home, "run*")); len(runs) != want {
		w.Fatalf("the lane has run %d times, want %d", len(runs), want)
	}
}

func (w *workspace) expectWords(g *graph.Graph, want string) {
	w.Helper()
	var names []string
	for n := range g.OfKind(graph.KindSymbol) {
		names = append(names, g.Name(n))
	}
	if got := strings.Join(names, " "); got != want {
		w.Fatalf("the graph declares %q, want %q", got, want)
	}
}
