package knex

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/script/chain"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// ownSteps returns the steps that a method of the model's own QueryBuilder class takes, if the step is one.
func (b builder) ownSteps(s chain.Step) (steps chain.Steps, isOwn bool) {
	if b.model == nil {
		return nil, false
	}
	u, class := b.Unit(), b.model.static("QueryBuilder")
	if class.Kind != eval.Class {
		return nil, false
	}
	method := u.Member(u.InstanceOf(class), s.Name)
	if method.Kind != eval.Function && (s.Name == "del" || s.Name == "deleteById") { // both call delete
		method = u.Member(u.InstanceOf(class), "delete")
		if s.Name == "deleteById" {
			steps = chain.Steps{{Name: "findById", Args: s.Args, Optional: s.Optional}}
		}
	}
	if method.Kind != eval.Function {
		return nil, false
	}
	c := builders.OnReceiver(u, method, s.Args)
	b.Note(c)
	deletes := c.Steps.Has("delete", "del")
	for _, inner := range c.Steps {
		switch inner.Optional = inner.Optional || s.Optional; {
		case inner.Name == chain.Await:
		case deletes && (inner.Name == "patch" || inner.Name == "update"):
			b.softDelete(u.Arg(inner.Args, 0))
		default:
			steps = append(steps, inner)
		}
	}
	return steps, true
}

// softDelete writes what a method sets on the rows that it does not delete. One class serves all models, so a model
// whose JSON schema lacks the column may be among those that are really deleted, and its table need not have it.
func (b builder) softDelete(values *eval.Value) {
	u := b.Unit()
	declared, _ := u.Props(u.Member(b.model.static("jsonSchema"), "properties"))
	props, _ := u.Props(values)
	for _, p := range props {
		column := b.Casing.Apply(b.model.column(p.Name))
		isIt := func(d eval.Prop) bool { return b.Casing.Apply(b.model.column(d.Name)) == column }
		if column == "" {
			continue
		}
		plan := b.Maybe(true).Plan
		if declared != nil && !slices.ContainsFunc(declared, isIt) {
			plan = plan.Doubted()
		}
		plan.Touch(fact.Write, b.Target().Table, column)
		b.StoresElsewhere(column)
	}
}
