package data

import (
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// runsOf returns the edges by which a shard's statements execute other statements.
func runsOf(shard *fact.Shard) []fact.Edge {
	var runs []fact.Edge
	for _, e := range shard.Edges {
		if e.Type == fact.Executes && strings.HasPrefix(e.From, fact.StatementPrefix) {
			runs = append(runs, fact.Edge{From: e.From, To: e.To, Grade: e.Grade})
		}
	}
	return runs
}
