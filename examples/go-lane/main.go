// Command cascade-lane-go is a lane for Go, and the worked example of a lane
// that lives outside Cascade's own modules.
package main

import (
	"context"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
)

func main() { lane.Serve(newGoLane) }

type goLane struct{ parser *parser }

func newGoLane() *goLane { return &goLane{parser: newParser()} }

func (*goLane) Describe() lane.Description {
	return lane.Description{
		Name:          "go",
		Version:       "1.0.0",
		Sources:       []string{"*.go"},
		Configuration: []string{"go.mod"},
		Skip:          []lane.SkipRule{{Dir: "vendor", Beside: []string{"go.mod"}, Reason: "vendored modules"}},
	}
}

// Analyze parses only what changed, but checks types across the whole project
// each time. The SDK sends just the shards that came out different.
func (l *goLane) Analyze(_ context.Context, run *lane.Run) error {
	files, err := l.parser.parse(run)
	if err != nil {
		return err
	}
	program := check(l.parser.positions, files, modules(run))
	for _, file := range files {
		if file.syntax != nil {
			program.declare(file)
		}
	}
	return run.Parallel(len(files), func(i int) {
		shard := &fact.Shard{Key: files[i].path, File: files[i].path, Language: "go", Test: files[i].isTest()}
		if problem := files[i].problem; problem != nil {
			shard.Status, shard.Diagnostics = fact.Failed, []fact.Diagnostic{*problem}
		}
		if files[i].syntax != nil {
			program.link(files[i], shard)
		}
		run.Emit(shard)
	})
}
