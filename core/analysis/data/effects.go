package data

import (
	"slices"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/lineage"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// The rules of the changes that a database makes by itself.
const (
	ruleOnDelete  = "on-delete"
	ruleOnUpdate  = "on-update"
	ruleGenerated = "generated-column"
)

// A referrer is a foreign key that changes its own table's rows when those that it refers to change.
type referrer struct {
	table *catalog.Table
	key   *catalog.ForeignKey
	// targets are the columns that it refers to.
	targets []string
}

// effects gathers what a statement's changes set off, through any number of keys.
type effects struct {
	referrers map[*catalog.Table][]referrer
	uses      []lineage.Use
	// best holds the surest grade at which each change has been followed.
	best map[change]graph.Grade
}

type change struct {
	lineage.Target
	mode fact.Mode
}

// sideEffects returns the rows and columns that the database changes beside those that a statement names.
func (w *world) sideEffects(result *lineage.Result) []lineage.Use {
	e := &effects{referrers: w.referrers}
	for _, use := range result.Uses {
		switch {
		case use.Mode == fact.Delete:
			e.deleted(use.Table, use.Grade)
		case use.Mode == fact.Write && use.Column != "":
			e.recompute(use.Target, use.Grade)
		}
	}
	for _, use := range result.Updated {
		e.updated(use.Target, use.Grade)
	}
	return slices.DeleteFunc(e.uses, func(effect lineage.Use) bool {
		return effect.Grade < e.best[change{effect.Target, effect.Mode}] ||
			slices.ContainsFunc(result.Uses, func(use lineage.Use) bool {
				return use.Target == effect.Target && use.Mode == effect.Mode && use.Grade >= effect.Grade
			})
	})
}

// add records a change, and reports whether it is news.
func (e *effects) add(target lineage.Target, mode fact.Mode, grade graph.Grade, rule string) bool {
	if e.best[change{target, mode}] >= grade {
		return false
	}
	if e.best == nil {
		e.best = map[change]graph.Grade{}
	}
	e.best[change{target, mode}] = grade
	e.uses = append(e.uses, lineage.Use{
		Target: target, Mode: mode, Grade: grade, Implicit: target.Column != "", Rule: rule,
	})
	return true
}

func (e *effects) deleted(t *catalog.Table, grade graph.Grade) {
	grade = min(grade, graph.SoundSet) // there may be no row that refers to it
	for _, r := range e.referrers[t] {
		switch r.key.OnDelete {
		case "":
		case fact.Cascade:
			if e.add(lineage.Target{Table: r.table}, fact.Delete, grade, ruleOnDelete) {
				e.deleted(r.table, grade)
			}
		default:
			e.set(r.table, r.key.Columns, grade, ruleOnDelete)
		}
	}
}

func (e *effects) updated(target lineage.Target, grade graph.Grade) {
	for _, r := range e.referrers[target.Table] {
		at := slices.IndexFunc(r.targets, func(name string) bool { return catalog.SameName(name, target.Column) })
		if at < 0 || at >= len(r.key.Columns) || r.key.OnUpdate == "" {
			continue
		}
		columns := r.key.Columns
		if r.key.OnUpdate == fact.Cascade {
			columns = columns[at : at+1]
		}
		e.set(r.table, columns, min(grade, graph.SoundSet), ruleOnUpdate)
	}
}

func (e *effects) set(t *catalog.Table, columns []string, grade graph.Grade, rule string) {
	e.add(lineage.Target{Table: t}, fact.Write, grade, rule)
	for _, name := range columns {
		c := t.Column(name)
		if c == nil {
			continue
		}
		if target := (lineage.Target{Table: t, Column: c.Name}); e.add(target, fact.Write, grade, rule) {
			e.updated(target, grade)
			e.recompute(target, grade)
		}
	}
}

func (e *effects) recompute(input lineage.Target, grade graph.Grade) {
	for i := range input.Table.Columns {
		c := &input.Table.Columns[i]
		target := lineage.Target{Table: input.Table, Column: c.Name}
		if c.Generated && catalog.HasName(c.Inputs, input.Column) && e.add(target, fact.Write, grade, ruleGenerated) {
			e.recompute(target, grade)
		}
	}
}
