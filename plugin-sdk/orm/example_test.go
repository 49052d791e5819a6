package orm_test

import (
	"fmt"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// An adapter reads the project's entities, and turns a call such as orders.findByTotal(…) into a plan.
func Example() {
	order := orm.NewEntity("Order", "orders", []*orm.Attribute{
		{Name: "id", Column: fact.Column{Name: "id"}, Traits: orm.Key},
		{Name: "total", Column: fact.Column{Name: "total_cents"}},
	})

	plan := orm.NewPlan("finder")
	plan.Use(plan.Walk(plan.From(order), "total"))
	plan.Load(order)
	var statement fact.Statement
	plan.Fill(&statement)

	for _, access := range statement.Accesses {
		if access.Column != "" {
			fmt.Println(access.Mode, access.Table, access.Column, "named:", !access.Implicit)
		}
	}
	// Output:
	// read orders id named: false
	// read orders total_cents named: true
}
