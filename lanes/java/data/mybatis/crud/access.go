package crud

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// An Operation is one of the ready-made statements.
type Operation uint8

// The operations.
const (
	SelectByKey Operation = iota
	SelectMany
	Count
	Insert
	UpdateByKey
	UpdateMany
	DeleteByKey
	DeleteMany
	operations
)

// addOperation adds what the statement touches whatever its conditions.
func (m Mapper) addOperation(plan orm.Plan, op Operation, q *Query) {
	e := m.Entity
	table := e.Primary.Table
	if op == SelectByKey || op == UpdateByKey || op == DeleteByKey {
		plan.Columns(fact.Read, e.With(orm.Key)...)
	}
	if op != Insert && e.SoftDelete != "" {
		plan.Touch(fact.Read, table, e.SoftDelete)
	}
	switch op {
	case SelectByKey, SelectMany, Count:
		plan.From(e.Entity)
		if op != Count && !q.OnlySelected {
			plan.Load(e.Entity)
		}
		if op == SelectByKey && m.KeySelectsAll {
			plan.Touch(fact.Read, table, fact.AllColumns)
		}
		plan.Maybe(true).Columns(fact.Read, e.With(orm.DefaultOrder.If(op == SelectMany))...)
	case Insert:
		plan.Touch(fact.Insert, table)
		plan.AllColumns(fact.Insert, e.Entity, orm.NoInsert)
	case UpdateByKey, UpdateMany:
		plan.Touch(fact.Write, table)
		addRecord(plan, e, q)
		if m.StampsInSQL {
			plan.Whole().Columns(fact.Read, e.With(orm.Version)...)
			plan.Whole().Columns(fact.Write, e.With(orm.Version|orm.SetOnUpdate)...)
		}
	default:
		plan.DeleteRows(e.Entity)
		if op == DeleteByKey && e.SoftDelete != "" && !m.StampsInSQL {
			plan.Maybe(true).Columns(fact.Write, e.With(orm.SetOnUpdate)...)
		}
	}
}

// addRecord adds what an update takes from the entity that it is given.
func addRecord(plan orm.Plan, e *Entity, q *Query) {
	if !q.WithRecord {
		return
	}
	maybe := plan.Maybe(true)
	maybe.Columns(fact.Read, e.With(orm.Version)...)
	maybe.Columns(fact.Write, e.With(orm.Version|orm.SetOnUpdate)...)
	if !q.OnlyAssigned {
		maybe.AllColumns(fact.Write, e.Entity, orm.Key|orm.NoUpdate)
		return
	}
	for _, a := range e.Without(orm.Key | orm.NoUpdate) {
		if a.Is(orm.UpdatesNull) || slices.Contains(q.Assigned, a.Column.Name) {
			plan.Columns(fact.Write, a)
		}
	}
}

// addTerms adds the columns of a query. covered says that the statement reads the whole entity anyway.
func addTerms(plan orm.Plan, own *Entity, q *Query, covered bool) {
	for _, fault := range q.Faults {
		plan.AddFault(fault)
	}
	for _, term := range q.Terms {
		e, mode := cmp.Or(term.Entity, own), fact.Read
		if term.Clause == Set {
			mode = fact.Write
		}
		switch {
		case term.Clause == From && term.Entity != nil:
			plan.Touch(fact.Read, e.Primary.Table)
			plan.Maybe(true).From(e.Entity)
		case term.SQL != "":
		case term.Column == fact.AllColumns:
			plan.AllColumns(mode, e.Entity, orm.NoSelect)
		case term.Column != "":
			plan.Touch(mode, e.Primary.Table, term.Column)
		case !covered || e != own || len(e.With(orm.NoSelect)) > 0:
			plan.Maybe(true).AllColumns(mode, e.Entity, 0)
		}
	}
}
