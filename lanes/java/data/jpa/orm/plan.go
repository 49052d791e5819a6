package orm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Plan gathers what one statement touches. Copies made by At share what they gather.
type Plan struct {
	*gathered
	grade    fact.Grade
	rule     string
	implicit bool
}

type gathered struct {
	accesses map[place]fact.Access
	joins    []fact.Join
	sql      []string
	visited  map[visit]bool
}

type place struct {
	table, column string
	mode          fact.Mode
}

type visit struct {
	entity    *Entity
	operation string
	grade     fact.Grade
}

// NewPlan starts a plan whose accesses are exact and have that rule.
func NewPlan(rule string) Plan {
	return Plan{gathered: &gathered{accesses: map[place]fact.Access{}, visited: map[visit]bool{}}, grade: fact.Exact, rule: rule}
}

// At returns the plan with another rule and a grade no better than the one given.
func (p Plan) At(grade fact.Grade, rule string) Plan {
	if weakness(grade) > weakness(p.grade) {
		p.grade = grade
	}
	p.rule = rule
	return p
}

func weakness(grade fact.Grade) int {
	return slices.Index([]fact.Grade{fact.Exact, fact.SoundSet, fact.Heuristic}, grade)
}

func (p Plan) whole() Plan {
	p.implicit = true
	return p
}

// first reports whether this is the first time that the plan does the operation, which ends cycles.
func (p Plan) first(e *Entity, operation string) bool {
	v := visit{e, operation, p.grade}
	if e == nil || p.visited[v] {
		return false
	}
	p.visited[v] = true
	return true
}

// touch records the table and the columns, keeping the surest account of each.
func (p Plan) touch(mode fact.Mode, table string, columns ...string) {
	if table == "" {
		return
	}
	p.record(fact.Access{Table: table, Mode: mode, Grade: p.grade, Rule: p.rule})
	for _, column := range columns {
		if column != "" {
			p.record(fact.Access{Table: table, Column: column, Mode: mode, Grade: p.grade, Implicit: p.implicit, Rule: p.rule})
		}
	}
}

func (p Plan) record(access fact.Access) {
	key := place{access.Table, access.Column, access.Mode}
	known, ok := p.accesses[key]
	if !ok || weakness(access.Grade) < weakness(known.Grade) || (access.Grade == known.Grade && known.Implicit && !access.Implicit) {
		p.accesses[key] = access
	}
}

// join reads both sides of a foreign key.
func (p Plan) join(table string, columns []string, to Row) {
	if len(columns) == 0 {
		return
	}
	p.touch(fact.Read, table, columns...)
	p.touch(fact.Read, to.Table, to.Key...)
	for i := range min(len(columns), len(to.Key)) {
		j := fact.Join{Left: fact.ColumnName{Table: table, Column: columns[i]}, Right: fact.ColumnName{Table: to.Table, Column: to.Key[i]}}
		if table != "" && to.Table != "" && j.Left != j.Right && !slices.Contains(p.joins, j) {
			p.joins = append(p.joins, j)
		}
	}
}

// AddSQL adds SQL that runs as part of the statement.
func (p Plan) AddSQL(sql string) {
	if !slices.Contains(p.sql, sql) {
		p.sql = append(p.sql, sql)
	}
}

// Empty reports whether the plan touches nothing.
func (p Plan) Empty() bool { return len(p.accesses) == 0 && len(p.sql) == 0 }

// Fill puts what was gathered into a statement, in a stable order.
func (p Plan) Fill(s *fact.Statement) {
	s.SQL, s.Joins, s.Accesses = p.sql, p.joins, make([]fact.Access, 0, len(p.accesses))
	for _, access := range p.accesses {
		if access.Grade == fact.Exact {
			access.Grade = ""
		}
		s.Accesses = append(s.Accesses, access)
	}
	slices.SortFunc(s.Accesses, func(a, b fact.Access) int {
		return cmp.Or(strings.Compare(a.Table, b.Table), cmp.Compare(a.Mode, b.Mode), strings.Compare(a.Column, b.Column))
	})
}
