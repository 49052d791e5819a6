package changes

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cascade-graph/cascade/core/graph"
)

func TestAChangeInASharedStatementIsThatOfItsUsers(t *testing.T) {
	build := func(loaded, column string) *graph.Graph {
		part := &graph.Part{
			Nodes: []graph.Node{
				{ID: "column:t.a", Kind: graph.KindColumn}, {ID: "column:t.b", Kind: graph.KindColumn},
				{ID: "statement:find", Kind: graph.KindStatement}, {ID: "statement:count", Kind: graph.KindStatement},
				{ID: "statement:outer", Kind: graph.KindStatement, Flags: graph.Shared},
				{ID: loaded, Kind: graph.KindStatement, Flags: graph.Shared},
			},
			Links: []graph.Link{
				{From: "statement:count", To: "column:t.a", Type: graph.Reads, Grade: graph.Exact},
				{From: "statement:find", To: "statement:outer", Type: graph.Executes, Grade: graph.Exact},
				{From: "statement:outer", To: loaded, Type: graph.Executes, Grade: graph.Exact},
				{From: loaded, To: column, Type: graph.Reads, Grade: graph.Exact},
			},
		}
		return graph.NewAssembler().Assemble([]*graph.Part{part}, nil, nil)
	}
	base := build("statement:load", "column:t.a")
	for _, c := range []struct {
		loaded, column string
		want           []string
	}{
		{"statement:load", "column:t.b", []string{"rebound statement:find"}},
		{"statement:renamed", "column:t.b", []string{"rebound statement:find"}},
		{"statement:renamed", "column:t.a", nil},
	} {
		head := build(c.loaded, c.column)
		var got []string
		for _, change := range Diff(base, head) {
			g, n := change.In(base, head)
			got = append(got, string(change.How)+" "+g.ID(n))
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s reading %s (-want +got):\n%s", c.loaded, c.column, diff)
		}
	}
}
