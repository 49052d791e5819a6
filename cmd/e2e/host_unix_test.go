//go:build unix

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func TestTheHostSurvivesItsLanes(t *testing.T) {
	t.Parallel()
	for how, want := range map[string]string{
		"!crash": "famous last words", "!hang": "said nothing for 5s", "!flood": "noise", "!invalid": `"no prefix" must be symbol:`,
		"!swarm": "flooded the host with more than 10064 shards",
	} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			p := newToy(t, toyShop)
			p.run("analyze")
			pack := p.stamps(".cascade/pack")
			p.write("bad.toy", how)
			p.env = append(p.env, "CASCADE_LANE_TIMEOUT=5s")
			p.exits(1, "analyze", "the lane toy failed", want, "--skip-lane toy")
			p.unchanged(".cascade/pack", pack)
			p.eventually("the lane has ended", func() bool { return !isRunning(p.lanePID()) })
		})
	}
}

// lanePID returns the process id of the lane's last start.
func (p *toy) lanePID() int {
	content, err := os.ReadFile(p.log)
	must(p.T, err)
	starts := regexp.MustCompile(`start (\d+)`).FindAllSubmatch(content, -1)
	pid, err := strconv.Atoi(string(starts[len(starts)-1][1]))
	must(p.T, err)
	return pid
}

// isRunning takes a zombie for ended: a container may have nobody to reap an orphan.
func isRunning(pid int) bool {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return syscall.Kill(pid, 0) == nil && !strings.Contains(string(stat), ") Z ")
}

func (p *toy) writeScript(name, script string) {
	p.write(name, "#!/bin/sh\n"+script+"\n")
	must(p.T, os.Chmod(p.path(name), 0o755))
}

func (p *toy) searchFirst(dir string) {
	p.env = append(p.env, strings.Replace(p.env[0], "=", "="+dir+":", 1))
}

func TestALaneThatCannotDescribeItselfIsReportedAndCanBeSkipped(t *testing.T) {
	p := newToy(t, toyShop)
	p.writeScript("../lanes/cascade-lane-dud", "echo no such runtime >&2; exit 1")
	p.searchFirst(p.path("../lanes"))
	p.run("lanes", "1.2.3", "broken", "no such runtime")
	p.exits(1, "analyze", "the lane dud failed", "no such runtime", "--skip-lane dud")
	p.exits(2, "analyze --skip-lane dude", `there is no lane "dude"`)
	p.run("analyze --skip-lane dud", "the lane dud, as asked")
	p.write("extra.toy", extraCaller)
	p.lists(p.run(loadCallers), current, withExtra)
}

func TestNoLaneIsLoadedFromTheRepository(t *testing.T) {
	p := newToy(t, toyShop)
	marker := filepath.Join(t.TempDir(), "ran")
	for _, name := range []string{"cascade-lane-here", "bin/cascade-lane-toy", "../deps/cascade-lane-around", "../../relative/cascade-lane-near"} {
		p.writeScript(name, "touch "+marker)
	}
	p.git("git init -q ..")
	linked := t.TempDir()
	must(t, os.Symlink(p.path("cascade-lane-here"), filepath.Join(linked, "cascade-lane-linked")))
	p.searchFirst(p.path("bin") + ":" + linked)
	p.env = append(p.env, "PATH=.::bin:../../relative:"+p.path("../deps")+":"+os.Getenv("PATH"))
	p.lists(p.run(loadCallers), onlyList)
	p.run("lanes", "bin/cascade-lane-toy  (not used: it lies in the analysed repository)", "not near")
	if _, err := os.Stat(marker); err == nil {
		t.Error("a program from the repository was run")
	}
}

func TestTheFirstOfTwoLanesRunsAndANewBuildIsAnalysedAgain(t *testing.T) {
	p := newToy(t, toyShop)
	p.run("analyze")
	lanes, _ := toyLaneDir()
	p.writeScript("../lanes/cascade-lane-toy", "exec "+filepath.Join(lanes, "cascade-lane-toy"))
	p.searchFirst(p.path("../lanes"))
	p.run("lanes", "lanes/cascade-lane-toy comes first")
	p.lists(p.run("analyze --json"), "parsed=3", "verdict=passed")
}

func TestAServerRestartsALaneThatDiedAndNoneOutlivesIt(t *testing.T) {
	t.Parallel()
	p := newToy(t, toyShop)
	s := p.serve()
	p.lists(s.callers(), onlyList)
	must(t, syscall.Kill(p.lanePID(), syscall.SIGKILL))
	p.write("extra.toy", extraCaller)
	p.lists(s.callers(), current, withExtra)

	must(t, s.process.Kill())
	p.eventually("the lane has ended", func() bool { return !isRunning(p.lanePID()) })
}
