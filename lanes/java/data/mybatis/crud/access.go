package crud

import (
	"slices"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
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

// accesses gathers what one statement touches.
type accesses struct {
	entity *Entity
	rule   string
	all    []fact.Access
}

func (a *accesses) add(entity *Entity, column string, mode fact.Mode, grade fact.Grade, implicit bool) {
	if grade == fact.Exact {
		grade = ""
	}
	access := fact.Access{Table: entity.Table, Column: column, Mode: mode, Grade: grade, Implicit: implicit, Rule: a.rule}
	named := access
	named.Implicit = false
	if !slices.Contains(a.all, access) && !slices.Contains(a.all, named) {
		a.all = append(a.all, access)
	}
}

// named adds the columns that have one of the traits.
func (a *accesses) named(entity *Entity, traits Traits, mode fact.Mode, grade fact.Grade) {
	for _, c := range entity.Columns {
		if c.Traits&traits != 0 {
			a.add(entity, c.Name, mode, grade, false)
		}
	}
}

// whole adds the columns that have none of the traits.
func (a *accesses) whole(entity *Entity, except Traits, mode fact.Mode, grade fact.Grade) {
	for _, c := range entity.Columns {
		if c.Traits&except == 0 {
			a.add(entity, c.Name, mode, grade, true)
		}
	}
	if entity.Open {
		a.add(entity, fact.AllColumns, mode, fact.SoundSet, true)
	}
}

// addOperation adds what the statement touches whatever its conditions.
func (a *accesses) addOperation(op Operation, q *Query) {
	e := a.entity
	if op == SelectByKey || op == UpdateByKey || op == DeleteByKey {
		a.named(e, Key, fact.Read, fact.Exact)
	}
	if op != Insert {
		a.named(e, Tombstone, fact.Read, fact.Exact)
	}
	switch op {
	case SelectByKey, SelectMany, Count:
		a.add(e, "", fact.Read, fact.Exact, false)
		if op != Count && !q.OnlySelected {
			a.whole(e, NotSelected, fact.Read, fact.Exact)
		}
		a.named(e, DefaultOrder.If(op == SelectMany), fact.Read, fact.SoundSet)
	case Insert:
		a.add(e, "", fact.Insert, fact.Exact, false)
		a.whole(e, NotInserted, fact.Insert, fact.Exact)
	case UpdateByKey, UpdateMany:
		a.add(e, "", fact.Write, fact.Exact, false)
		a.addRecord(q)
	default:
		if !e.Has(Tombstone) {
			a.add(e, "", fact.Delete, fact.Exact, false)
			return
		}
		a.named(e, Tombstone, fact.Write, fact.Exact)
		a.named(e, FilledOnUpdate.If(op == DeleteByKey), fact.Write, fact.SoundSet)
	}
}

func (a *accesses) addRecord(q *Query) {
	const kept = Key | Tombstone | NotUpdated
	e := a.entity
	if !q.WithRecord {
		return
	}
	a.named(e, Version, fact.Read, fact.SoundSet)
	a.named(e, Version|FilledOnUpdate, fact.Write, fact.SoundSet)
	if !q.OnlyAssigned {
		a.whole(e, kept, fact.Write, fact.SoundSet)
		return
	}
	for _, c := range e.Columns {
		if c.Traits&kept == 0 && (c.Traits&AlwaysUpdated != 0 || slices.Contains(q.Assigned, c.Name)) {
			a.add(e, c.Name, fact.Write, fact.Exact, false)
		}
	}
}

// addTerms adds the columns of a query. covered says that the statement reads the whole entity anyway.
func (a *accesses) addTerms(q *Query, covered bool) {
	for _, term := range q.Terms {
		entity, mode := term.Entity, fact.Read
		if entity == nil {
			entity = a.entity
		}
		if term.Clause == Set {
			mode = fact.Write
		}
		switch {
		case term.Clause == From && term.Entity != nil:
			a.add(entity, "", fact.Read, fact.Exact, false)
			a.named(entity, Tombstone, fact.Read, fact.SoundSet)
		case term.SQL != "":
		case term.Column == fact.AllColumns:
			a.whole(entity, NotSelected, mode, fact.Exact)
		case term.Column != "":
			a.add(entity, term.Column, mode, fact.Exact, false)
		case !covered || entity != a.entity || entity.Has(NotSelected):
			a.whole(entity, 0, mode, fact.SoundSet)
		}
	}
}
