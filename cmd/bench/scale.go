package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/tools/txtar"

	_ "embed"
)

// feature is one slice of an application, from screen to table. NNN stands for
// its number, PPP for that of the feature it calls, and MMM for its module's.
//
//go:embed feature.txtar
var feature []byte

const featuresInModule = 50

func measureScale(scratch string) error {
	type perFile struct{ seconds, bytes float64 }
	var costs []perFile
	for _, files := range []int{5_000, 50_000} {
		p := project{filepath.Join(scratch, strconv.Itoa(files))}
		if err := p.generate(files); err != nil {
			return err
		}
		time.Sleep(settle)
		cold, err := repeat(3, p.forget, p.analyze)
		if err != nil {
			return err
		}
		peak, err := p.coldPeak()
		if err != nil {
			return err
		}
		cost := perFile{cold.median().Seconds() / float64(files), float64(peak) / float64(files)}
		costs = append(costs, cost)
		fmt.Printf("%6d files: %6.2f s, %5d MB; for each file %.0f µs, %.1f kB\n",
			files, cold.median().Seconds(), peak/1e6, cost.seconds*1e6, cost.bytes/1e3)
	}
	fmt.Printf("for each file at 50,000: %.2f times the time and %.2f times the memory at 5,000\n",
		costs[1].seconds/costs[0].seconds, costs[1].bytes/costs[0].bytes)
	return nil
}

// generate writes features until the project has the given number of files.
func (p project) generate(files int) error {
	templates, written := txtar.Parse(feature).Files, map[string]bool{}
	for n := 0; len(written) < files; n++ {
		module := n / featuresInModule
		fill := strings.NewReplacer("NNN", strconv.Itoa(n), "MMM", strconv.Itoa(module),
			"PPP", strconv.Itoa(module*featuresInModule+n%featuresInModule/2)).Replace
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
