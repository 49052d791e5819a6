package main

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

//go:embed tasks.txt
var taskText string

// A task is a question about a project, with the commands that settle it for each tool. tasks.txt tells its form.
type task struct {
	// folders are the project's and those of its extra roots.
	folders          []string
	question         string
	cascade, ripgrep []string
	want, never      []*regexp.Regexp
}

func parseTasks(text string) (tasks []*task, err error) {
	var folders []string
	current := &task{}
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		var pattern *regexp.Regexp
		switch key {
		case "project":
			folders = strings.Fields(value)
		case "question":
			current = &task{folders: folders, question: value}
			tasks = append(tasks, current)
		case "cascade":
			current.cascade = append(current.cascade, value)
		case "ripgrep":
			current.ripgrep = append(current.ripgrep, value)
		case "want":
			pattern, err = regexp.Compile(value)
			current.want = append(current.want, pattern)
		case "never":
			pattern, err = regexp.Compile(value)
			current.never = append(current.never, pattern)
		default:
			if key != "" && !strings.HasPrefix(key, "#") {
				err = fmt.Errorf("tasks.txt has an unknown line: %s", line)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return tasks, nil
}

// An effort is what one tool takes to answer, and how many of the expected facts it shows.
type effort struct{ calls, bytes, found, wanted, wrong int }

func (e *effort) add(other effort) {
	*e = effort{
		e.calls + other.calls, e.bytes + other.bytes, e.found + other.found, e.wanted + other.wanted,
		e.wrong + other.wrong,
	}
}

func (e effort) String() string {
	cells := fmt.Sprintf("%d | %d | %d / %d", e.calls, e.bytes, e.found, e.wanted)
	if e.wrong > 0 {
		cells += fmt.Sprintf(", %d wrong", e.wrong)
	}
	return cells
}

// compareTasks prints the table for the tasks whose projects are in dir, and among names if any are given.
func compareTasks(dir string, names []string, scratch string) error {
	tasks, err := parseTasks(taskText)
	if err != nil {
		return err
	}
	isAbsent := func(folder string) bool {
		_, err := os.Stat(filepath.Join(dir, folder))
		return err != nil
	}
	tasks = slices.DeleteFunc(tasks, func(t *task) bool {
		return slices.ContainsFunc(t.folders, isAbsent) || len(names) > 0 && !slices.Contains(names, t.folders[0])
	})
	if len(tasks) == 0 {
		return nil
	}
	if _, err := exec.LookPath("rg"); err != nil {
		return fmt.Errorf("the comparison needs ripgrep: %w", err)
	}
	fmt.Println("| Project | Question | Cascade: calls | bytes | facts | ripgrep: calls | bytes | facts |")
	fmt.Println("|---|---|---|---|---|---|---|---|")
	var allOurs, allTheirs effort
	for _, t := range tasks {
		root, err := t.prepare(dir, scratch)
		if err != nil {
			return err
		}
		ours, ourErr := t.try(root, t.cascade, t.never)
		// A search does not claim that a line is an answer, so a needless one costs only its bytes.
		theirs, theirErr := t.try(root, t.ripgrep, nil)
		if err := errors.Join(ourErr, theirErr); err != nil {
			return err
		}
		fmt.Printf("| %s | %s | %s | %s |\n", t.folders[0], t.question, ours, theirs)
		allOurs.add(ours)
		allTheirs.add(theirs)
	}
	fmt.Printf("| | All | %s | %s |\n", allOurs, allTheirs)
	return nil
}

// prepare copies and analyses the task's project, unless an earlier task has.
func (t *task) prepare(dir, scratch string) (root string, err error) {
	root = filepath.Join(scratch, t.folders[0])
	if _, err := os.Stat(root); err == nil {
		return root, nil
	}
	args := []string{"analyze"}
	for i, folder := range t.folders {
		copied := filepath.Join(scratch, folder)
		if _, err := run(exec.Command("cp", "-a", filepath.Join(dir, folder)+"/.", copied)); err != nil {
			return "", err
		}
		if i > 0 {
			args = append(args, "--extra-root", copied)
		}
	}
	if err := (project{root}).forget(); err != nil {
		return "", err
	}
	_, err = run(project{root}.command(args...))
	return root, err
}

// shorthand gives each tool its sparest output, and ripgrep the same on every run and machine.
const shorthand = `cascade() { "$CASCADE" "$@" --format brief; }; ` +
	`rg() { command rg --no-config --sort path --heading --line-number "$@"; }; `

func (t *task) try(root string, commands []string, never []*regexp.Regexp) (effort, error) {
	var output []byte
	for _, text := range commands {
		command := exec.Command("sh", "-c", shorthand+text)
		command.Dir, command.Env = root, append(os.Environ(), "CASCADE="+project{root}.command().Path)
		answer, err := run(command)
		if err != nil {
			return effort{}, err
		}
		output = append(output, answer...)
	}
	count := func(patterns []*regexp.Regexp) (matched int) {
		for _, pattern := range patterns {
			if pattern.Match(output) {
				matched++
			}
		}
		return matched
	}
	return effort{len(commands), len(output), count(t.want), len(t.want), count(never)}, nil
}
