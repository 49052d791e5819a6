package release

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cascade-graph/cascade/witness/need"
)

// These steps watch from outside, through Linux, and so they see through Wine and QEMU too.
var stepsOfThisSystem = []step{
	{"a query reads no source", testNoRehashing},
	{"lanes end with their host", testLanesEnd},
	{"drives", testDrives},
}

func emulate(i install) install {
	switch i.platform {
	case ownPlatform:
		return i
	case "linux-arm64":
		return underQEMU(i)
	case "windows-amd64":
		return underWine(i)
	}
	i.t.Skip("nothing here runs " + i.platform)
	return i
}

// underQEMU wraps the lanes in scripts, so that the kernel need not be taught to run them.
func underQEMU(i install) install {
	qemu := need.Program(i.t, "qemu-aarch64-static")
	lanes, _ := filepath.Glob(filepath.Join(i.folder, "cascade-lane-*"))
	for _, lane := range lanes {
		write(i.t, i.path("lanes/"+filepath.Base(lane)), fmt.Sprintf("#!/bin/sh\nexec '%s' '%s'\n", qemu, lane))
	}
	i.user, i.start = i.with("CASCADE_LANE_PATH="+i.path("lanes")), append([]string{qemu}, i.start...)
	return i
}

func testNoRehashing(t *testing.T, i install) {
	// A file that was saved a moment ago is rightly read again.
	time.Sleep(3 * time.Second)
	i.run(i.cascade("analyze")...)
	watcher, err := syscall.InotifyInit1(syscall.IN_NONBLOCK | syscall.IN_CLOEXEC)
	must(t, err)
	defer func() { _ = syscall.Close(watcher) }()
	_, err = syscall.InotifyAddWatch(watcher, i.path("shipping/src/main.ts"), syscall.IN_ACCESS)
	must(t, err)
	wasRead := func() bool { size, _ := syscall.Read(watcher, make([]byte, 4096)); return size > 0 }

	expect(t, i.run(i.cascade("impact", "orders.total", "--json")...), `"current"`)
	if wasRead() {
		t.Error("a query read a file that has not changed")
	}
	if i.run(i.cascade("analyze", "--cold")...); !wasRead() {
		t.Error("the watch misses even the reads of a cold run")
	}
}

func testLanesEnd(t *testing.T, i install) {
	must(t, os.RemoveAll(i.path(".cascade")))
	ask, server := i.serve(i.cascade("mcp")...)
	ask("impact", aboveTotal)
	lanes := i.runningLanes()
	if len(lanes) == 0 {
		t.Fatal("no lane is running")
	}
	// A stopped lane is like one that hangs: it cannot see its input close.
	for _, pid := range lanes {
		must(t, syscall.Kill(pid, syscall.SIGSTOP))
	}
	must(t, server.Kill())
	for deadline := time.Now().Add(30 * time.Second); len(lanes) > 0 && time.Now().Before(deadline); {
		time.Sleep(100 * time.Millisecond)
		lanes = i.runningLanes()
	}
	for _, pid := range lanes {
		t.Errorf("lane %d has outlived its host", pid)
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
}

// runningLanes finds this install's lanes by their working folder, which is its own.
func (i install) runningLanes() (pids []int) {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		dir, _ := os.Readlink(link)
		words, _ := os.ReadFile(filepath.Join(filepath.Dir(link), "cmdline"))
		if strings.HasPrefix(dir, filepath.Dir(i.dir)+"/") && strings.Contains(string(words), "cascade-lane-") {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(link)))
			pids = append(pids, pid)
		}
	}
	return pids
}
