package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const (
	// spreadEdits is how many files are edited, from the least called to the most.
	spreadEdits = 11
	// repeatedEdits is how often the most called file is edited.
	repeatedEdits = 3
)

// An editor adds a method of a new name with each save.
type editor struct {
	*measurement
	saves int
	// method is the name of the last one added.
	method string
}

// saveTo returns a function that edits the next of the files each time.
func (e *editor) saveTo(files ...string) func() error {
	return func() error {
		time.Sleep(time.Second) // as between a person's saves, the last write gets to finish
		e.saves++
		e.method = fmt.Sprintf("addedByBench%dx", e.saves)
		return e.addMethod(files[e.saves%len(files)], e.method)
	}
}

// wanted is what an answer holds once it knows of the last save.
func (e *editor) wanted() string { return `"name":"` + e.method + `"` }

func (e *editor) spread() []string {
	files := make([]string, spreadEdits)
	for i := range files {
		files[i] = e.callees[i*(len(e.callees)-1)/(spreadEdits-1)]
	}
	return files
}

func (e *editor) mostUsed() string { return e.callees[len(e.callees)-1] }

// commands times a one-shot command after each save.
func (e *editor) commands() error {
	search := func() error {
		answer, err := run(e.command("code", "search", e.method, "--json"))
		if err == nil && !bytes.Contains(answer, []byte(e.wanted())) {
			err = fmt.Errorf("a command did not find %s: %.500s", e.method, answer)
		}
		return err
	}
	spread, err := repeat(spreadEdits, e.saveTo(e.spread()...), search)
	if err != nil {
		return err
	}
	mostUsed, err := repeat(repeatedEdits, e.saveTo(e.mostUsed()), search)
	if err != nil {
		return err
	}
	e.print("command after an edit, median", spread.median())
	e.print("command after an edit, most used file", mostUsed.median())
	return nil
}

// changed times the comparison of the edits so far with the last commit.
func (e *editor) changed() error {
	if _, err := os.Stat(filepath.Join(e.root, ".git")); err != nil {
		return nil
	}
	changed := func() *exec.Cmd { return e.command("changed") }
	if err := e.timeCommand("changed, the first time", 1, changed); err != nil {
		return err
	}
	return e.timeCommand("changed, a second time", 5, changed)
}

// served times a server's answer after each save.
func (e *editor) served(s *server) error {
	peak := 0
	answer := func() error { return s.ask("code_search", map[string]any{"query": e.method}, e.wanted()) }
	saves := func(count int, files ...string) (times, error) {
		save := e.saveTo(files...)
		return repeat(count, func() error {
			err := save()
			peak = max(peak, residentBytes(s.pid))
			return err
		}, answer)
	}
	first, err := saves(1, e.callees[0])
	if err != nil {
		return err
	}
	spread, err := saves(spreadEdits, e.spread()...)
	if err != nil {
		return err
	}
	s.awaitQuiet()
	before := cpuTime(s.pid)
	mostUsed, err := saves(repeatedEdits, e.mostUsed())
	if err != nil {
		return err
	}
	s.awaitQuiet()
	e.print("server: save to answer, first save", first.median())
	e.print("server: save to answer, median", spread.median())
	e.print("server: save to answer, most used file", mostUsed.median())
	e.print("server: processor time of such a save", (cpuTime(s.pid)-before)/repeatedEdits)
	printBytes("server: memory between saves, at most", peak)
	return nil
}
