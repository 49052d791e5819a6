package lanetest

import (
	"slices"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// inlineShared returns the shards as answers show them: each statement has the accesses, joins
// and SQL of the shared statements that it runs, and those are left out.
func inlineShared(shards []*fact.Shard) []*fact.Shard {
	shared, runs := map[string]fact.Statement{}, map[string][]fact.Edge{}
	for _, shard := range shards {
		for _, s := range shard.Statements {
			if s.Shared {
				shared[s.ID] = s
			}
		}
	}
	inlined := make([]*fact.Shard, len(shards))
	for i, shard := range shards {
		own := *shard
		own.Statements = slices.DeleteFunc(slices.Clone(own.Statements), func(s fact.Statement) bool {
			return s.Shared
		})
		own.Edges = nil
		for _, e := range shard.Edges {
			if shared[e.To].Shared {
				runs[e.From] = append(runs[e.From], e)
			} else {
				own.Edges = append(own.Edges, e)
			}
		}
		inlined[i] = &own
	}
	for _, shard := range inlined {
		for i := range shard.Statements {
			if s := &shard.Statements[i]; runs[s.ID] != nil {
				plan := orm.NewPlan("")
				gather(plan, *s, shared, runs, map[fact.Edge]bool{}, fact.Exact)
				plan.Fill(s)
			}
		}
	}
	return inlined
}

func gather(
	plan orm.Plan, s fact.Statement, shared map[string]fact.Statement, runs map[string][]fact.Edge,
	seen map[fact.Edge]bool, grade fact.Grade,
) {
	plan.At(grade, "").Include(s)
	for _, e := range runs[s.ID] {
		next := fact.Edge{To: e.To, Grade: grade}
		if grade == fact.Exact || e.Grade == fact.Heuristic {
			next.Grade = e.Grade
		}
		if !seen[next] {
			seen[next] = true
			gather(plan, shared[e.To], shared, runs, seen, next.Grade)
		}
	}
}
