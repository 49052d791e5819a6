package orm

import (
	"cmp"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Plan gathers what one statement touches. Its variants share what they gather.
type Plan struct {
	*gathered
	grade    fact.Grade
	rule     string
	implicit bool
	doubtful bool
	// unchanged is for the columns that an update stores as they were loaded.
	unchanged   bool
	defersEager bool
}

type gathered struct {
	resolve  Resolver
	accesses map[accessGroup]*columnAccesses
	joins    []fact.Join
	sql      []string
	faults   []fact.Fault
	visited  map[visit]bool

	// sharedID is set under Sharing, and declaring when the statement is itself a shared one.
	sharedID  func(e *Entity, operation string) string
	declaring string
	runs      []fact.Edge
}

type accessGroup struct {
	table string
	mode  fact.Mode
}

// columnAccesses are those of one accessGroup, ordered by column.
type columnAccesses []fact.Access

type visit struct {
	entity    *Entity
	operation string
	grade     fact.Grade
}

// NewPlan starts a plan whose accesses are exact and have that rule.
func NewPlan(rule string) Plan { return Resolver(nil).NewPlan(rule) }

// NewPlan starts a plan for entities with Deferred relations.
func (r Resolver) NewPlan(rule string) Plan {
	g := &gathered{resolve: r, accesses: map[accessGroup]*columnAccesses{}, visited: map[visit]bool{}}
	return Plan{gathered: g, grade: fact.Exact, rule: rule}
}

// At returns the plan with another rule and a grade no better than the one given.
func (p Plan) At(grade fact.Grade, rule string) Plan {
	if weakness(grade) > weakness(p.grade) {
		p.grade = grade
	}
	p.rule = rule
	return p
}

// Maybe returns the plan for what happens only in some cases, if the condition holds.
func (p Plan) Maybe(condition bool) Plan {
	if condition {
		return p.At(fact.SoundSet, p.rule)
	}
	return p
}

// Whole returns the plan for columns that the code does not name, but reaches through a whole entity.
func (p Plan) Whole() Plan {
	p.implicit = true
	return p
}

// Doubted returns the plan for columns that the code may never name, and that the schema may then lack.
func (p Plan) Doubted() Plan {
	p.doubtful = true
	return p.Maybe(true)
}

func weakness(grade fact.Grade) int {
	switch grade {
	case fact.Heuristic:
		return 2
	case fact.SoundSet:
		return 1
	default:
		return 0
	}
}

// First reports whether the statement has yet to do the operation to the entity at this grade,
// and notes that it now does. A walk over relations asks it to end cycles. It is false for nil.
func (p Plan) First(e *Entity, operation string) bool {
	v := visit{e, operation, p.grade}
	if e == nil || p.visited[v] {
		return false
	}
	p.visited[v] = true
	return true
}

// Touch records an access to the table and to each of the columns. Empty names are skipped.
func (p Plan) Touch(mode fact.Mode, table string, columns ...string) {
	if table == "" {
		return
	}
	access := fact.Access{Table: table, Mode: mode, Grade: p.grade, Rule: p.rule}
	known := p.group(access)
	known.record(access)
	for _, column := range columns {
		if column != "" {
			access.Column, access.Implicit = column, p.implicit || column == fact.AllColumns
			access.Doubtful, access.Unchanged = p.doubtful, p.unchanged
			known.record(access)
		}
	}
}

// Columns touches the columns of basic attributes, and the foreign keys of relations to their targets.
func (p Plan) Columns(mode fact.Mode, attributes ...*Attribute) {
	for _, a := range p.resolve.flatten(attributes) {
		if a.Formula == "" {
			p.Touch(mode, a.Table, a.Columns()...)
		}
	}
}

// AllColumns touches the columns of the entity's own rows as a whole, but for the attributes with one of the traits.
func (p Plan) AllColumns(mode fact.Mode, e *Entity, except Traits) {
	for _, a := range p.resolve.flatten(e.Without(except)) {
		if !a.IsLink() || a.InRow() {
			p.Whole().Maybe(mode == fact.Insert && a.Is(MayDefault)).Columns(mode, a)
		}
	}
	if e.Open {
		p.Maybe(true).Touch(mode, e.Primary.Table, fact.AllColumns)
	}
}

func (p Plan) group(access fact.Access) *columnAccesses {
	key := accessGroup{access.Table, access.Mode}
	group := p.accesses[key]
	if group == nil {
		group = &columnAccesses{}
		p.accesses[key] = group
	}
	return group
}

func (c *columnAccesses) record(access fact.Access) {
	at, found := sort.Find(len(*c), func(i int) int { return strings.Compare(access.Column, (*c)[i].Column) })
	if !found {
		*c = slices.Insert(*c, at, access)
		return
	}
	known := &(*c)[at]
	order := cmp.Compare(weakness(access.Grade), weakness(known.Grade))
	isBetter := order < 0 || order == 0 && known.Implicit && !access.Implicit
	if access.Unchanged != known.Unchanged {
		isBetter = known.Unchanged
	}
	if isBetter {
		*known = access
	}
}

// Equate reads two columns to join their tables.
func (p Plan) Equate(left, right fact.ColumnName) {
	p.Touch(fact.Read, left.Table, left.Column)
	p.Touch(fact.Read, right.Table, right.Column)
	join := fact.Join{Left: left, Right: right}
	if left.Table != "" && right.Table != "" && left != right && !slices.Contains(p.joins, join) {
		p.joins = append(p.joins, join)
	}
}

// JoinByKey joins two tables on the foreign keys that the schema has between them.
func (p Plan) JoinByKey(left, right string) {
	p.Touch(fact.Read, left)
	p.Touch(fact.Read, right)
	join := fact.Join{
		Left:  fact.ColumnName{Table: left, Column: fact.KeyColumns},
		Right: fact.ColumnName{Table: right, Column: fact.KeyColumns},
	}
	if left != "" && right != "" && !slices.Contains(p.joins, join) {
		p.joins = append(p.joins, join)
	}
}

// join reads both sides of a foreign key.
func (p Plan) join(table string, columns []string, to Row) {
	if len(columns) == 0 {
		return
	}
	p.Touch(fact.Read, table, columns...)
	p.Touch(fact.Read, to.Table, to.Key...)
	for i := range min(len(columns), len(to.Key)) {
		p.Equate(fact.ColumnName{Table: table, Column: columns[i]}, fact.ColumnName{Table: to.Table, Column: to.Key[i]})
	}
}

// AddSQL adds SQL that runs as part of the statement.
func (p Plan) AddSQL(sql string) {
	if !slices.Contains(p.sql, sql) {
		p.sql = append(p.sql, sql)
	}
}

// AddFault records that the statement names something that its model lacks.
func (p Plan) AddFault(fault fact.Fault) {
	if !slices.Contains(p.faults, fault) {
		p.faults = append(p.faults, fault)
	}
}

// Include adds what another statement holds, at no better than the plan's grade.
func (p Plan) Include(s fact.Statement) {
	for _, access := range s.Accesses {
		access.Grade = p.At(access.Grade, "").grade
		p.group(access).record(access)
	}
	for _, join := range s.Joins {
		if !slices.Contains(p.joins, join) {
			p.joins = append(p.joins, join)
		}
	}
	for _, sql := range s.SQL {
		p.AddSQL(sql)
	}
	for _, fault := range s.Faults {
		p.AddFault(fault)
	}
}

// HasJoins reports whether the plan has equated any columns.
func (p Plan) HasJoins() bool { return len(p.joins) > 0 }

// Empty reports whether the plan has gathered nothing.
func (p Plan) Empty() bool { return len(p.accesses)+len(p.sql)+len(p.faults)+len(p.runs) == 0 }

// Fill puts what was gathered into a statement, in a stable order.
func (p Plan) Fill(s *fact.Statement) {
	count := 0
	for _, group := range p.accesses {
		count += len(*group)
	}
	s.SQL, s.Joins, s.Faults, s.Accesses = p.sql, p.joins, p.faults, make([]fact.Access, 0, count)
	inOrder := func(a, b accessGroup) int { return cmp.Or(cmp.Compare(a.table, b.table), cmp.Compare(a.mode, b.mode)) }
	for _, group := range slices.SortedFunc(maps.Keys(p.accesses), inOrder) {
		s.Accesses = append(s.Accesses, *p.accesses[group]...)
	}
	for i := range s.Accesses {
		if s.Accesses[i].Grade == fact.Exact {
			s.Accesses[i].Grade = ""
		}
	}
}
