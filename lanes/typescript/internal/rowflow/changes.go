package rowflow

import (
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// Values gives an assignment that Changes has described its column.
var Values = values.Hooks{Member: changedMember}

type change struct{ statement, table, column string }

// Changes says that what is assigned to a member is stored in an attribute's column, by the statement with this id.
func Changes(u *script.Unit, member ir.Node, id string, a *orm.Attribute) {
	if a.Column.Name != "" && member.Role() == ir.Target {
		u.Note(member, change{id, a.Table, a.Column.Name})
	}
}

func changedMember(w *values.Writer, member ir.Node) (places []flow.Value, ok bool) {
	if member.Role() != ir.Target {
		return nil, false
	}
	for _, note := range w.Trace(member).Notes {
		if c, isChange := note.(change); isChange {
			places = append(places, w.WrittenColumn(c.statement, c.table, c.column, true))
		}
	}
	if places == nil {
		return nil, false
	}
	base := member.Get(ir.Base)
	return append(places, w.MemberOf(w.Once(base), w.Static(base), member.Text(), member)), true
}

// Passes returns the hooks for a library whose builder stands for its rows from the start. Each of its steps then
// hands them on, wherever that is written.
func Passes(step func(c *values.Call) Shape) values.Hooks {
	return values.Hooks{Call: func(c *values.Call) (flow.Value, bool) {
		switch step(c) {
		case Same:
			return c.On, true
		case FirstRow:
			return c.On.Elements(), true
		}
		return flow.Value{}, false
	}}
}

// A Shape says what a step makes of the rows that it is called on.
type Shape uint8

// The shapes. Other is for a call that is no step.
const (
	Other Shape = iota
	Same
	FirstRow
)
