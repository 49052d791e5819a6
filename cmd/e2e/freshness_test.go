package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

const (
	loadCallers = "impact symbol:load --json"
	current     = "basis.freshness=current"
	unknown     = "basis.freshness=unknown"
	onlyList    = "answer.symbols.rows.name=list"
	withExtra   = "answer.symbols.rows.name=extra list"
	extraCaller = "func extra\ncall load\n"
)

func TestASavedInputIsSeenByTheNextQuery(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop)
	s := p.serve()
	p.lists(s.callers(), current, onlyList)
	for i := range 20 {
		name := fmt.Sprintf("a%02d", i)
		p.write("new/extra.toy", "func "+name+"\ncall load\n")
		p.lists(s.callers(), current, "answer.symbols.rows.name="+name+" list")
	}
	for rules, want := range map[string]string{"new/": onlyList, "": "answer.symbols.rows.name=a19 list", "extra.*": onlyList} {
		p.write(".gitignore", rules)
		p.lists(s.callers(), current, want)
	}
	must(t, os.RemoveAll(p.path("new")))
	p.lists(s.callers(), current, onlyList)
	p.replace("schema.sql", "total INT", "total BIGINT")
	p.lists(s.ask("impact", "target", "orders.total"), "answer.target.signature=bigint")
	p.write(".cascade/profile.json", `{"lanes": {"toy": {"prefix": "/api"}}}`)
	p.lists(s.callers(), "answer.endpoints.rows.id=endpoint:GET /api/orders")
	if starts := p.logged("start"); starts != 1 {
		t.Errorf("the server started its lane %d times", starts)
	}
}

func TestASameSizeEditWithItsMtimePutBackIsSeen(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop)
	p.lists(p.run("analyze --json"), "parsed=3", "reused=0")
	info, err := os.Stat(p.path("web.toy"))
	must(t, err)
	p.replace("web.toy", "func list", "func lust")
	must(t, os.Chtimes(p.path("web.toy"), info.ModTime(), info.ModTime()))
	p.lists(p.run("analyze --json"), "parsed=1", "reused=2")
	p.lists(p.run(loadCallers), "answer.symbols.rows.name=lust")
}

func TestWhatIsNoInputStartsNoLane(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop)
	p.git("git init -q")
	p.run("analyze")
	p.write("docs/guide.md", "words")
	p.write("tool.py", "pass")
	p.replace("web.toy", "func", "func")
	p.git("git add -A; git commit -qm first")
	p.lists(p.run(loadCallers), current)
	p.lists(p.run("analyze --json"), "unchanged=true", "parsed=0", "reused=3", "scope.unread.language=Python")
	if starts := p.logged("start"); starts != 1 {
		t.Errorf("the lane was started %d times", starts)
	}

	s, before := p.serve(), p.stamps(".cascade")
	p.write("docs/more.md", "words")
	p.lists(s.callers(), current)
	must(t, s.session.Close())
	p.unchanged(".cascade", before)
}

func TestIgnoredAndProbedFilesAreInputs(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop+"-- .gitignore --\ngenerated.toy\n-- probe.toy --\ninclude ../outside.txt\n")
	p.write("data/generated.toy", "")
	p.run("analyze --lane-root toy=.")
	p.write("data/generated.toy", extraCaller)
	p.lists(p.run(loadCallers), withExtra)
	for _, name := range []string{"first", "second"} {
		p.write("../outside.txt", name)
		p.run("export", "symbol:"+name)
	}
}

func TestAnEditDuringAnalysisForcesAnotherPass(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop)
	signal := filepath.Join(t.TempDir(), "go")
	p.write("slow.toy", "!await "+signal)
	s := p.serve()
	p.eventually("the lane is at work", func() bool { return p.logged("waiting") == 1 })
	p.mentions(s.ask("index_status"), "refreshing")

	answers := make([]string, 5)
	var asking sync.WaitGroup
	for i := range answers {
		asking.Go(func() { answers[i] = s.callers() })
	}
	p.write("extra.toy", extraCaller)
	must(t, os.WriteFile(signal, nil, 0o644))
	asking.Wait()
	for _, answer := range answers {
		p.lists(answer, current, withExtra)
	}
	p.expectRuns(2)
}

func TestAFailureKeepsThePackAndIsReused(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop)
	p.run("analyze")
	pack, s := p.stamps(".cascade/pack"), p.serve()
	p.write("bad.toy", "!crash")
	p.lists(s.callers(), "error.code=refresh-failed")
	runs := p.logged("run")
	for range 3 {
		p.lists(s.callers(), "error.code=refresh-failed")
	}
	p.expectRuns(runs)
	p.mentions(s.ask("index_status"), "famous last words")
	p.run("code status --json", "famous last words")

	p.lists(p.serve().callers(), "error.code=refresh-failed")
	p.expectRuns(runs + 1)
	p.unchanged(".cascade/pack", pack)

	p.write("bad.toy", extraCaller)
	p.lists(s.callers(), current, withExtra)
	p.mentions(s.ask("index_status"), "not famous last words")
}

func TestAnUnreadableProfileFailsTheRefresh(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop)
	p.run("analyze")
	pack, s := p.stamps(".cascade/pack"), p.serve()
	p.write(".cascade/profile.json", `{"lanes": {"toy": {"prefx": "/api"}}}`)
	p.lists(s.callers(), "error.code=refresh-failed")
	p.mentions(s.ask("index_status"), "lanes.toy.prefx")
	p.exits(1, "analyze", "lanes.toy.prefx")
	p.unchanged(".cascade/pack", pack)
}

func TestAnUnavailableSourceServesTheSnapshot(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop)
	p.write("../web/extra.toy", extraCaller)
	p.run("analyze --extra-root ../web")
	must(t, os.Rename(p.path("../web"), p.path("../away")))
	p.lists(p.run(loadCallers), unknown, withExtra)
	p.exits(1, "analyze", "../web is missing")
	must(t, os.Rename(p.path("../away"), p.path("../web")))
	p.lists(p.run(loadCallers), current)

	elsewhere := t.TempDir()
	must(t, os.CopyFS(elsewhere, os.DirFS(p.path(".cascade/pack"))))
	p.lists(p.serve("--pack", elsewhere).callers(), unknown, withExtra, "basis.project=shop")
	p.expectRuns(1)
}

func TestNoWatchServesTheSnapshotAndPublishesNothing(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop)
	p.exits(1, loadCallers+" --no-watch", "not-analyzed")
	p.run("analyze")
	p.replace("web.toy", "func list", "func other")
	before, s := p.stamps("."), p.serve("--no-watch")
	p.lists(s.callers(), unknown, onlyList)
	p.lists(s.ask("code_snippet", "file", "web.toy"), "error.code=stale-source")
	p.lists(p.run(loadCallers+" --no-watch"), unknown, onlyList)
	p.unchanged(".", before)
}

func TestARefreshReplaysTheRecordedSelection(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop+"-- ci.json --\n"+`{"lanes": {"toy": {"prefix": "/api"}}}`)
	p.write("../web/extra.toy", "")
	s := p.serve()
	p.lists(s.callers(), onlyList)
	p.run("analyze --extra-root ../web --profile ci.json")
	p.write("../web/extra.toy", extraCaller)
	p.lists(s.callers(), withExtra, "answer.endpoints.rows.id=endpoint:GET /api/orders")
	p.run("analyze", "the recorded selection: --extra-root ../web --profile ci.json")
	p.run("analyze --reset", "not recorded")
	p.lists(s.callers(), onlyList, "answer.endpoints.rows.id=endpoint:GET /orders")
}

func TestACopiedOrMovedProjectAnswersForItself(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop)
	p.run("analyze")
	copied, moved := *p, *p
	copied.root, moved.root = filepath.Join(t.TempDir(), "copy"), filepath.Join(t.TempDir(), "moved")
	must(t, os.CopyFS(copied.root, os.DirFS(p.root)))
	copied.exits(1, loadCallers+" --no-watch", "was not written in this folder")
	copied.write("extra.toy", extraCaller)
	copied.lists(copied.run(loadCallers), current, withExtra, "basis.project=copy")

	must(t, os.Rename(p.root, moved.root))
	p.write("extra.toy", extraCaller)
	moved.lists(moved.run(loadCallers), current, onlyList, "basis.project=moved")
}

func TestTheGate(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop)
	fill := func(text string) {
		for i := range 25 {
			p.write(fmt.Sprintf("many/%02d.toy", i), text)
		}
	}
	fill("")
	p.lists(p.run("analyze --json"), "verdict=baseline")
	p.git("git init -q; git add .; git commit -qm shop")
	p.write("many/00.toy", "broken")
	p.lists(p.run("analyze --json"), "verdict=passed")

	pack, s := p.stamps(".cascade/pack"), p.serve()
	fill("broken")
	p.exits(3, "analyze", "files parsed fell from 97% to 14%", "many/01.toy", "--accept-baseline")
	p.exits(3, loadCallers, "refresh-failed")
	p.lists(p.run("changed --json"), "basis.freshness=provisional", "trust.verdict=rejected")
	p.lists(s.ask("schema_check", "base", "HEAD"), "basis.freshness=provisional")
	p.lists(s.callers(), "error.code=refresh-failed")
	p.unchanged(".cascade/pack", pack)
	p.replace(".cascade/pack/refresh-state.json", `"format":1`, `"format":99`)
	p.exits(3, "analyze", "files parsed fell from 97% to 14%")
	must(t, os.Remove(p.path(".cascade/pack/refresh-state.json")))
	p.write(".cascade/pack/graph.pack", "damaged")
	p.exits(3, loadCallers, "files parsed fell from 97% to 14%")
	p.run("analyze --accept-baseline")
	p.lists(s.callers(), current, "trust.verdict=baseline")

	p.write(".cascade/pack/graph.pack", "damaged")
	p.lists(p.run("analyze --json"), "verdict=passed")
	p.write(".cascade/pack/graph.pack", "damaged")
	p.write(".cascade/pack/baseline.json", "damaged")
	p.run("analyze", "sets a new baseline, because the accepted one cannot be read")

	p.write("dice.toy", "!random")
	p.run("analyze")
	p.exits(3, "analyze --cold", "nondeterministic")
}
