package main

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/tools/txtar"
)

// A shape's files are written again and again. In them NNN stands for the number of the
// repetition, MMM for that of its module, QQQ for the one before it, and PPP for an earlier
// one in the same module.
//
//go:embed shapes
var shapeFiles embed.FS

const repetitionsInModule = 50

type shape struct {
	name string
	// files is the smaller of the two sizes.
	files int
}

var shapes = []shape{{"features", 5_000}, {"entities", 2_000}, {"implementations", 2_000}}

// A project that is larger by growth may cost more by at most allowedCost.
const growth, allowedCost = 10, 12

// A cost is that of a cold analysis.
type cost struct {
	time         time.Duration
	memory, disk int
}

// measureScale measures the named shapes, or all of them.
func measureScale(names []string) (err error) {
	for _, name := range names {
		if !slices.ContainsFunc(shapes, func(s shape) bool { return s.name == name }) {
			return fmt.Errorf("no shape is named %q", name)
		}
	}
	for _, s := range shapes {
		if len(names) == 0 || slices.Contains(names, s.name) {
			err = errors.Join(err, inScratch(s.measure))
		}
	}
	return err
}

func (s shape) measure(scratch string) error {
	fmt.Println(s.name)
	var costs []cost
	for _, files := range []int{s.files, growth * s.files} {
		p := project{filepath.Join(scratch, strconv.Itoa(files))}
		if err := p.generate(s, files); err != nil {
			return err
		}
		time.Sleep(settle)
		c, err := p.coldCost()
		if err != nil {
			return err
		}
		costs = append(costs, c)
		fmt.Printf("  %6d files: %6.2f s, %5d MB of memory, %5d MB on disk\n",
			files, c.time.Seconds(), c.memory/1e6, c.disk/1e6)
	}
	small, large := costs[0], costs[1]
	slower := large.time.Seconds() / small.time.Seconds()
	memory, disk := float64(large.memory)/float64(small.memory), float64(large.disk)/float64(small.disk)
	fmt.Printf("  %d times the files: %.1f times the time, %.1f the memory, %.1f the disk\n",
		growth, slower, memory, disk)
	if max(slower, memory, disk) > allowedCost {
		return fmt.Errorf("%s: %d times the files cost more than %d times as much", s.name, growth, allowedCost)
	}
	return nil
}

func (p project) coldCost() (c cost, err error) {
	cold, err := repeat(3, p.forget, p.analyze)
	if err != nil {
		return c, err
	}
	c.time = cold.median()
	c.memory, err = p.coldPeak()
	if err != nil {
		return c, err
	}
	c.disk, err = p.diskBytes()
	return c, err
}

// generate repeats a shape until the project has the given number of files.
func (p project) generate(s shape, files int) error {
	archive, err := shapeFiles.ReadFile("shapes/" + s.name + ".txtar")
	if err != nil {
		return err
	}
	templates, written := txtar.Parse(archive).Files, map[string]bool{}
	for n := 0; len(written) < files; n++ {
		module := n / repetitionsInModule
		fill := strings.NewReplacer("NNN", strconv.Itoa(n), "MMM", strconv.Itoa(module),
			"QQQ", strconv.Itoa(max(n-1, 0)),
			"PPP", strconv.Itoa(module*repetitionsInModule+n%repetitionsInModule/2)).Replace
		for _, template := range templates {
			path := filepath.Join(p.root, fill(template.Name))
			if written[path] {
				continue
			}
			written[path] = true
			if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
				return err
			}
			if err := os.WriteFile(path, []byte(fill(string(template.Data))), 0o600); err != nil {
				return err
			}
		}
	}
	return nil
}
