package data

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/schema"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// variants is the choice among statements that are written for several dialects.
type variants struct {
	// leftOut holds the positions of each shard's statements that are left out.
	leftOut map[*fact.Shard][]int
	lost    int
	// chosen is the dialect to which the first of them lost.
	chosen dialect.Dialect
}

func chooseVariants(sources []*fact.Shard, scopes *schema.Scopes) *variants {
	v := &variants{leftOut: map[*fact.Shard][]int{}}
	for _, shard := range sources {
		if shard.VariantsLeftOut > 0 {
			v.chosen, v.lost = cmp.Or(v.chosen, scopes.Of(shard.App, "").Dialect()), v.lost+shard.VariantsLeftOut
		}
	}
	best := map[string]*fact.Statement{}
	ranks := map[*fact.Statement]int{}
	for _, marked := range []bool{true, false} {
		for shard, s := range statementsOf(sources) {
			rival := best[s.ID]
			if (s.Dialect != "") != marked || !marked && rival == nil {
				continue
			}
			if rank := variantRank(s, scopes.Of(shard.App, s.DataSource)); rival == nil || rank < ranks[rival] {
				best[s.ID], ranks[s] = s, rank
			}
		}
		if len(best) == 0 {
			return v
		}
	}
	for _, shard := range sources {
		for i := range shard.Statements {
			if s := &shard.Statements[i]; best[s.ID] != nil && best[s.ID] != s {
				v.chosen = cmp.Or(v.chosen, scopes.Of(shard.App, s.DataSource).Dialect())
				v.leftOut[shard], v.lost = append(v.leftOut[shard], i), v.lost+1
			}
		}
	}
	return v
}

func statementsOf(shards []*fact.Shard) func(func(*fact.Shard, *fact.Statement) bool) {
	return func(yield func(*fact.Shard, *fact.Statement) bool) {
		for _, shard := range shards {
			for i := range shard.Statements {
				if !yield(shard, &shard.Statements[i]) {
					return
				}
			}
		}
	}
}

// variantRank prefers the scope's dialect, then its family, then no dialect at all.
func variantRank(s *fact.Statement, scope *schema.Scope) int {
	own, written := scope.Dialect(), dialect.Named(s.Dialect)
	switch {
	case written == own:
		return 0
	case s.Dialect == "":
		return 2
	case written.Family() == own.Family() && slices.Contains(dialect.Supported, written):
		return 1
	}
	return 3 + written.Distance(scope.Wanted)
}

func (v *variants) notes() []string {
	if v.lost == 0 {
		return nil
	}
	return []string{
		fmt.Sprintf("Statements: read those for %s, and left out %d written for other dialects; --dialect overrides.",
			v.chosen, v.lost),
	}
}
