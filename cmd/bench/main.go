// Command bench measures the executables beside it on real or generated projects,
// against the time that tree-sitter alone takes to parse them, and compares their answers
// with ripgrep's. It needs Linux and Git.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

func main() {
	scale := flag.Bool("scale", false, "compare generated projects with ones of ten times the size")
	idle := flag.Bool("idle", false, "also watch an idle server for a minute")
	onlyTasks := flag.Bool("tasks", false, "time nothing, and only compare answers with those of ripgrep")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: bench [-idle | -tasks] DIR [NAME...] | bench -scale [SHAPE...]")
		fmt.Fprintln(os.Stderr, "DIR is a project, or a folder of nothing but projects; each is measured on a copy.")
	}
	flag.Parse()
	var err error
	switch {
	case *scale:
		err = measureScale(flag.Args())
	case flag.NArg() > 0:
		dir, names := flag.Arg(0), flag.Args()[1:]
		if !*onlyTasks {
			err = measureAll(dir, names, *idle)
		}
		err = errors.Join(err, inScratch(func(scratch string) error { return compareTasks(dir, names, scratch) }))
	default:
		flag.Usage()
		os.Exit(2)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func measureAll(dir string, names []string, idle bool) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	isFile := func(entry os.DirEntry) bool { return entry.Type().IsRegular() }
	if len(names) == 0 && slices.ContainsFunc(entries, isFile) {
		names = []string{"."}
	} else if len(names) == 0 {
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
	}
	for _, name := range names {
		source := filepath.Join(dir, name)
		failure := inScratch(func(scratch string) error { return measureProject(source, scratch, idle) })
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", source, failure))
		}
	}
	return err
}

func inScratch(work func(scratch string) error) error {
	scratch, err := os.MkdirTemp("", "cascade-bench")
	if err != nil {
		return err
	}
	return errors.Join(work(scratch), os.RemoveAll(scratch))
}
