//go:build unix

package e2e

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/cascade-graph/cascade/core/state/project"
)

func TestAKillAtAnyPointLeavesOneWholeGeneration(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop)
	p.run("analyze")
	p.write("extra.toy", extraCaller)
	began := time.Now()
	p.run("analyze")
	took := time.Since(began)
	const kills = 20
	for i := range kills {
		p.write("extra.toy", fmt.Sprintf("func extra%d\ncall load\n", i))
		cmd := p.command("analyze")
		must(t, cmd.Start())
		time.Sleep(took * time.Duration(i) / kills)
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		p.lists(p.run("code search extra --kind function --json --no-watch"), "answer.matches.total=1")
	}
	p.lists(p.run(loadCallers), current, fmt.Sprintf("answer.symbols.rows.name=extra%d list", kills-1))
}

func TestAFullDiskKeepsThePack(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop)
	p.run("analyze")
	pack := p.stamps(".cascade/pack")
	p.write("extra.toy", extraCaller)
	cramped := func(args string) string {
		cmd := exec.Command("sh", "-c", `trap '' XFSZ; ulimit -f 1; "$0" `+args+"; echo exit $?", filepath.Join(binDir, "cascade"))
		cmd.Dir, cmd.Env = p.root, p.command().Env
		output, _ := cmd.CombinedOutput()
		return string(output)
	}
	p.mentions(cramped("analyze"), "cannot be stored", "exit 1")
	p.mentions(cramped(loadCallers), `"current"`, "symbol:extra", "exit 0")
	p.unchanged(".cascade/pack", pack)
	p.lists(p.run(loadCallers+" --no-watch"), onlyList)
	p.lists(p.run(loadCallers), withExtra)
}

func TestDamagedStateIsRebuilt(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop)
	p.write("../web/extra.toy", extraCaller)
	p.run("analyze --extra-root ../web")
	want := p.run("export")
	for _, damage := range []func(){
		func() { must(t, os.Truncate(p.path(".cascade/pack/graph.pack"), 100)) },
		func() { p.replace(".cascade/pack/graph.pack", "symbol:list", "symbol:lisp") },
		func() { p.replace(".cascade/pack/refresh-state.json", `"format":1`, `"format":99`) },
		func() { p.replace(".cascade/pack/structure.json", "symbol:list", "symbol:lisp") },
	} {
		damage()
		p.exits(1, "code search list --json --no-watch", "not-analyzed")
		p.lists(p.run("code search extra --kind function --json"), current, "answer.matches.rows.name=extra")
		p.run("code search list --no-watch")
	}

	must(t, filepath.Walk(p.path(".cascade/cache"), func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		must(t, err)
		return os.WriteFile(path, []byte(strings.ReplaceAll(string(content), "load", "toad")), 0o644)
	}))
	must(t, os.Remove(p.path(".cascade/pack/graph.pack")))
	if got := p.run("export"); got != want {
		t.Errorf("with a damaged cache the export is\n%s\nwant\n%s", got, want)
	}
}

func TestAProjectThatCannotBeWrittenToIsAnalysedInMemory(t *testing.T) {
	t.Parallel()
	p, outside := newToy(t, toyShop), t.TempDir()
	must(t, os.Symlink(outside, p.path(".cascade")))
	p.lists(p.run(loadCallers), current, onlyList)
	p.exits(1, "analyze", "is a link or a file")
	p.exits(1, "init", "is a link or a file")
	if entries, _ := os.ReadDir(outside); len(entries) > 0 {
		t.Errorf("the link was followed: %v", entries)
	}

	must(t, os.Remove(p.path(".cascade")))
	must(t, os.Chmod(p.root, 0o555))
	defer func() { must(t, os.Chmod(p.root, 0o755)) }()
	p.lists(p.run(loadCallers), current, onlyList)
}

func TestPipesAndLoopsAreLeftOut(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop+"-- probe.toy --\ninclude pipe\n")
	for _, name := range []string{"pipe", "pipe.toy", "pipe.sql", ".gitignore"} {
		must(t, syscall.Mkfifo(p.path(name), 0o644))
	}
	must(t, os.Symlink("..", p.path("data/loop")))
	p.run("analyze", "regular file: pipe.sql, pipe.toy", "symbolic links to no further source: data/loop")
	p.lists(p.run(loadCallers), current, onlyList)
}

// openServer runs the project in this process, where the race detector can see it.
func (p *toy) openServer() *project.Project {
	for _, setting := range p.env {
		name, value, _ := strings.Cut(setting, "=")
		p.Setenv(name, value)
	}
	served, err := project.Open(project.Options{Root: p.root, Server: true})
	must(p.T, err)
	served.Watch()
	return served
}

func TestAnIdleServerGivesMemoryBack(t *testing.T) {
	p := newToy(t, toyShop)
	served := p.openServer()
	_, err := served.Snapshot(t.Context(), nil)
	must(t, err)
	var busy, idle runtime.MemStats
	runtime.ReadMemStats(&busy)
	p.eventually("the garbage is collected", func() bool {
		runtime.ReadMemStats(&idle)
		return idle.NumForcedGC > busy.NumForcedGC
	})
	must(t, served.Close())
}

func TestConcurrentQueriesEditsAndASecondProcess(t *testing.T) {
	p := newToy(t, toyShop)
	p.git("git init -q; git add -A; git commit -qm first")
	// The second server starts on a current pack, and so warms up among the edits.
	first := p.openServer()
	_, err := first.Snapshot(t.Context(), nil)
	must(t, errors.Join(err, first.Close()))
	runs, served := p.logged("run"), p.openServer()
	p.eventually("the warm-up is under way", func() bool { return p.logged("run") > runs })
	var workers sync.WaitGroup
	for worker := range 3 {
		workers.Go(func() {
			for i := range 6 {
				name := fmt.Sprintf("w%dv%d", worker, i)
				p.write(fmt.Sprint(worker, ".toy"), "func "+name)
				snapshot, err := served.Snapshot(t.Context(), func(project.Progress) {})
				if err != nil {
					t.Error(err)
				} else if _, found := snapshot.Graph.Find("symbol:" + name); !found || snapshot.VerifyStructure() != nil {
					t.Errorf("the answer after the save lacks %s", name)
				}
				served.Status()
			}
		})
	}
	workers.Go(func() {
		for range 3 {
			if _, err := served.Compare(t.Context(), "", nil); err != nil {
				t.Error(err)
			}
			if output, err := p.command("analyze").CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		}
	})
	workers.Wait()
	must(t, served.Close())
	p.run("export", "symbol:w0v5", "symbol:w1v5", "symbol:w2v5")
}
