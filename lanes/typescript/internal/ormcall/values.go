package ormcall

import (
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/rowflow"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// Changes says that the query, which must have been emitted, stores what is assigned to a member.
func (q Query) Changes(member ir.Node, a *orm.Attribute) {
	rowflow.Changes(q.Unit(), member, q.builder.ID, a)
}

// Describe says what a call does with the values of the query, which must have been emitted. See package rowflow.
func (q Query) Describe(call ir.Node, model func(s rowflow.Statement) flow.Value) {
	rowflow.Describe(q.Unit(), call, q.builder.ID, func(s rowflow.Statement) flow.Value {
		s.Resolve = q.style.Resolve
		for _, c := range q.supplied {
			s.Add(s.WrittenColumn(s.ID, c.Table, c.Column, true), s.Opaque(), s.Line)
		}
		return model(s)
	})
}
