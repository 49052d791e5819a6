package data

import (
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// RunsOf returns the edges by which a shard's statements execute other statements. Binding needs no others.
func RunsOf(shard *fact.Shard) []fact.Edge {
	var runs []fact.Edge
	for _, e := range shard.Edges {
		if e.Type == fact.Executes && strings.HasPrefix(e.From, fact.StatementPrefix) {
			runs = append(runs, fact.Edge{From: e.From, To: e.To, Type: e.Type, Grade: e.Grade})
		}
	}
	return runs
}
