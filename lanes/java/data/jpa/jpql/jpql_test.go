package jpql

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

func read(query string) (Result, []fact.Access) {
	row := orm.Row{Table: "node", Key: []string{"id"}}
	node := &orm.Entity{Name: "Node", Rows: []orm.Row{row}, Primary: row}
	node.Attributes = []*orm.Attribute{
		{Name: "id", Traits: orm.Key, Table: "node", Column: fact.Column{Name: "id"}},
		{Name: "parent", Kind: orm.ToOne, Table: "node", Target: node, Link: orm.Link{Far: []string{"parent_id"}, Target: row}},
	}
	plan := orm.NewPlan("test")
	result := Read(query, func(name string) *orm.Entity { return map[string]*orm.Entity{"Node": node}[name] }, plan)
	var statement fact.Statement
	plan.Fill(&statement)
	return result, statement.Accesses
}

func TestAnyTextTouchesOnlyMappedColumns(t *testing.T) {
	words := strings.Fields(`select from where update set delete insert into values with as join fetch on in new distinct union all group order by
		treat Node n n.id n.parent n.parent.parent.id .id size n. ( ) , = ' " :p ?1 :#{ ${x} ${ } /* -- é`)
	rapid.Check(t, func(t *rapid.T) {
		query := strings.Join(rapid.SliceOfN(rapid.SampledFrom(words), 0, 30).Draw(t, "words"), " ")
		_, accesses := read(query)
		for _, a := range accesses {
			if a.Table != "node" || !slices.Contains([]string{"", "id", "parent_id"}, a.Column) {
				t.Fatalf("%q touches %s.%s", query, a.Table, a.Column)
			}
		}
	})
}

func TestDeepNestingIsRefused(t *testing.T) {
	if result, _ := read("from Node n where " + strings.Repeat("(", 50_000)); !result.TooDeep {
		t.Error("the nesting is not reported")
	}
}
