package lane_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/facttext"
	"github.com/cascade-graph/cascade/plugin-sdk/lane"
	"github.com/cascade-graph/cascade/plugin-sdk/wire"
)

// reports is a lane for files that each hold one SQL query.
type reports struct{}

func newReports() reports { return reports{} }

func (reports) Describe() lane.Description {
	return lane.Description{Name: "reports", Version: "1.0.0", Sources: []string{"*.report"}}
}

func (reports) Analyze(_ context.Context, run *lane.Run) error {
	for _, file := range run.Files {
		content, err := run.Read(file.Path)
		if err != nil {
			return err
		}
		run.Emit(&fact.Shard{Key: file.Path, File: file.Path, Statements: []fact.Statement{{
			ID:   fact.StatementPrefix + strings.TrimSuffix(file.Path, ".report"),
			Span: fact.Span{Line: 1},
			SQL:  []string{string(fact.Text(content))},
		}}})
	}
	return nil
}

// A lane's main function is one call: lane.Serve(newReports). Local runs the
// same lane without a host process, here on a file that is only in memory.
func Example() {
	request := &wire.AnalyzeRequest{Files: []lane.File{
		{Path: "revenue.report", Owned: true, Inline: true, Content: []byte("SELECT SUM(total) FROM orders")},
	}}
	err := lane.Local(newReports).Analyze(context.Background(), request, func(response *wire.AnalyzeResponse) error {
		for _, encoded := range response.Shards {
			shard, err := wire.DecodeShard(encoded)
			if err != nil {
				return err
			}
			fmt.Println(facttext.Lines([]*fact.Shard{shard}, "sql"))
		}
		return nil
	})
	fmt.Println(err)
	// Output:
	// [sql revenue = SELECT SUM(total) FROM orders]
	// <nil>
}
