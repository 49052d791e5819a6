package dynsql_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/dynsql"
)

// generator makes dynamic SQL in which each branch holds a marker of its own.
type generator struct {
	*rand.Rand
	markers int
}

func (g *generator) test() string {
	atom := func() string {
		return []string{"a", "b", "c"}[g.IntN(3)] + []string{" == 1", " == 2", " != 1", " != null", " == null", ".isEmpty()"}[g.IntN(6)]
	}
	return []string{atom(), atom() + " and " + atom(), atom() + " or " + atom(), "!(" + atom() + ")"}[g.IntN(4)]
}

func (g *generator) branch(depth int) string {
	g.markers++
	body := fmt.Sprintf("%s m%d_ = 1", []string{"and", "order by", ""}[g.IntN(3)], g.markers)
	for range g.IntN(depth + 1) {
		if g.IntN(2) == 0 {
			body += `<if test="` + g.test() + `">` + g.branch(depth-1) + "</if>"
		} else {
			body += `<choose><when test="` + g.test() + `">` + g.branch(depth-1) + "</when><otherwise>" + g.branch(depth-1) + "</otherwise></choose>"
		}
	}
	return body
}

func TestEveryBranchIsRendered(t *testing.T) {
	for seed := range uint64(300) {
		g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
		sql := "select 1 from t <where>" + g.branch(3) + "</where>"
		all := strings.Join(dynsql.Render(script(t, sql), "", dynsql.Environment{}).SQL, "\n")
		for marker := 1; marker <= g.markers; marker++ {
			if !strings.Contains(all, fmt.Sprintf("m%d_", marker)) {
				t.Fatalf("branch %d of %s is in none of\n%s", marker, sql, all)
			}
		}
	}
}
