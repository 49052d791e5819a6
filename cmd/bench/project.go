package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// A project is a scratch copy that the benchmark may edit.
type project struct{ root string }

func (p project) command(args ...string) *exec.Cmd {
	self, _ := os.Executable()
	return exec.Command(filepath.Join(filepath.Dir(self), "cascade"), append(args, "--root", p.root)...)
}

func run(command *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", command, err, stderr.Bytes())
	}
	return output, err
}

func (p project) forget() error { return os.RemoveAll(filepath.Join(p.root, ".cascade")) }

func (p project) analyze() error {
	_, err := run(p.command("analyze"))
	return err
}

// diskBytes returns the size of all that Cascade keeps for the project.
func (p project) diskBytes() (total int, err error) {
	err = filepath.Walk(filepath.Join(p.root, ".cascade"), func(_ string, info os.FileInfo, err error) error {
		if err == nil {
			total += int(info.Size())
		}
		return err
	})
	return total, err
}

// A census is what the benchmark needs to know of an analysed project.
type census struct {
	// sources are the Java and TypeScript files; callees are those of them that
	// other files call into, with the most called last.
	sources, callees []string
	// target is the column that most statements touch, or failing that a file.
	target string
}

func (p project) census() (census, error) {
	export, err := run(p.command("export", "--no-watch"))
	if err != nil {
		return census{}, err
	}
	var c census
	fileOf, inbound := map[string]string{}, map[string]int{}
	for line := range bytes.Lines(export) {
		var record struct{ ID, Kind, File, To, Type string }
		if err := json.Unmarshal(line, &record); err != nil {
			return c, err
		}
		switch {
		case record.Kind == "file" && grammars[filepath.Ext(record.File)] != nil:
			c.sources = append(c.sources, record.File)
		case record.Kind == "symbol":
			fileOf[record.ID] = record.File
		case record.Type == "calls" && fileOf[record.To] != record.File:
			inbound[fileOf[record.To]]++
		case record.Type == "reads" && bytes.Contains(line, []byte(`"column:`)):
			if inbound[record.To]++; inbound[record.To] > inbound[c.target] {
				c.target = record.To
			}
		}
	}
	c.callees = slices.DeleteFunc(slices.Clone(c.sources), func(file string) bool { return inbound[file] == 0 })
	slices.SortStableFunc(c.callees, func(a, b string) int { return inbound[a] - inbound[b] })
	if len(c.callees) == 0 {
		return c, fmt.Errorf("no Java or TypeScript file in it calls another")
	}
	if c.target == "" {
		c.target = "file:" + c.callees[0]
	}
	return c, nil
}

// addMethod saves a source file with one more method or function.
func (p project) addMethod(file, name string) error {
	path := filepath.Join(p.root, file)
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	switch filepath.Ext(file) {
	case ".kt":
		content = append(content, "\nfun "+name+"() = 1\n"...)
	case ".java":
		content = slices.Insert(content, max(0, bytes.LastIndexByte(content, '}')),
			[]byte(";\nstatic int "+name+"() { return 1; }\n")...)
	default:
		content = append(content, "\nexport function "+name+"() { return 1; }\n"...)
	}
	return os.WriteFile(path, content, 0o600)
}

// times are the results of one measurement repeated, in ascending order.
type times []time.Duration

func (t times) median() time.Duration { return t[len(t)/2] }

// repeat times work, after prepare if that is given.
func repeat(count int, prepare, work func() error) (times, error) {
	var all times
	for range count {
		if prepare != nil {
			if err := prepare(); err != nil {
				return nil, err
			}
		}
		start := time.Now()
		if err := work(); err != nil {
			return nil, err
		}
		all = append(all, time.Since(start))
	}
	slices.Sort(all)
	return all, nil
}
