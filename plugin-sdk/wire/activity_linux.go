package wire

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// activityOf covers descendants, because a lane may be a script that starts the real program.
func activityOf(pid string) activity {
	// Positions in a stat file after the name, and the unit of its times, which Linux fixes.
	const (
		state, firstTime, lastTime = 0, 11, 14
		clockTick                  = 10 * time.Millisecond
	)
	var sum activity
	process := filepath.Join("/proc", pid)
	if fields := statFields(process); len(fields) > lastTime {
		for _, field := range fields[firstTime : lastTime+1] {
			ticks, _ := strconv.Atoi(field)
			sum.cpu += time.Duration(ticks) * clockTick
		}
	}
	threads, _ := filepath.Glob(filepath.Join(process, "task", "*"))
	for _, thread := range threads {
		if fields := statFields(thread); len(fields) > state && (fields[state] == "R" || fields[state] == "D") {
			sum.busy = true
		}
		children, _ := os.ReadFile(filepath.Join(thread, "children"))
		for child := range strings.FieldsSeq(string(children)) {
			own := activityOf(child)
			sum = activity{sum.busy || own.busy, sum.cpu + own.cpu}
		}
	}
	return sum
}

// statFields skips the program's name, which may hold spaces. What has ended has no fields.
func statFields(dir string) []string {
	content, _ := os.ReadFile(filepath.Join(dir, "stat"))
	text := string(content)
	return strings.Fields(text[strings.LastIndexByte(text, ')')+1:])
}
