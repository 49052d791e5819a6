package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// family returns the /proc folders of a process and its children.
func family(pid int) []string {
	dirs := []string{"/proc/" + strconv.Itoa(pid)}
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, stat := range stats {
		if statField(filepath.Dir(stat), parentField) == pid {
			dirs = append(dirs, filepath.Dir(stat))
		}
	}
	return dirs
}

// Positions in /proc/PID/stat, as proc(5) numbers them.
const (
	parentField     = 4
	userTimeField   = 14
	systemTimeField = 15
	residentField   = 24

	clockTick = 10 * time.Millisecond
)

// statField returns 0 for a process that has gone.
func statField(dir string, field int) int {
	stat, _ := os.ReadFile(dir + "/stat")
	afterName := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if field-3 >= len(afterName) {
		return 0
	}
	value, _ := strconv.Atoi(afterName[field-3])
	return value
}

func sumOverFamily(pid int, fields ...int) (sum int) {
	for _, dir := range family(pid) {
		for _, field := range fields {
			sum += statField(dir, field)
		}
	}
	return sum
}

func residentBytes(pid int) int { return sumOverFamily(pid, residentField) * os.Getpagesize() }

func cpuTime(pid int) time.Duration {
	return time.Duration(sumOverFamily(pid, userTimeField, systemTimeField)) * clockTick
}

// peakBytes runs a command and samples the memory of all its processes together.
// Sampling costs time, so this run is never one of those timed.
func peakBytes(command *exec.Cmd) (peak int, err error) {
	if err := command.Start(); err != nil {
		return 0, err
	}
	done := make(chan error)
	go func() { done <- command.Wait() }()
	for {
		select {
		case err := <-done:
			return peak, err
		case <-time.After(10 * time.Millisecond):
			peak = max(peak, residentBytes(command.Process.Pid))
		}
	}
}
