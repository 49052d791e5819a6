package crud

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A Library describes one library's ready-made statements.
type Library struct {
	// Rule goes on its edges.
	Rule string
	// Names are the statements' ids within a mapper's namespace.
	Names [operations]string
	// KeySelectsAll says that a select by key is SELECT *, whatever the entity maps or leaves out.
	KeySelectsAll bool
	// StampsInSQL says that every update counts the version up and sets the stamps, even one that is given no entity.
	// Otherwise only an entity gets them, as one does that is made for a logical delete by key.
	StampsInSQL bool
	// Splice gives a statement that the project wrote in their place what the query holds. It may be nil.
	Splice func(q *Query, b mybatis.Binding, a *mybatis.Arguments)
}

// A Mapper is an entity with the interface that stores it.
type Mapper struct {
	*Library
	Entity *Entity
	// Class is nil when the project has no interface for the entity.
	Class *model.Class
	// DataSource is chosen by the service in front of the mapper.
	DataSource string
}

func (m Mapper) statement(op Operation, q *Query) fact.Statement {
	plan := orm.NewPlan(m.Rule)
	m.addOperation(plan, op, q)
	addTerms(plan, m.Entity, q, op == SelectMany && !q.OnlySelected)
	statement := fact.Statement{Name: m.Names[op], DataSource: sqlsite.DataSource(m.Class.Annotations())}
	plan.Fill(&statement)
	return statement
}

// Declare adds the mapper's ready-made statements to its shard, but for those that the project writes itself.
func (m Mapper) Declare(out *link.Out) {
	for op, name := range m.Names {
		if !mybatis.Bind(m.Class, name).Exists() {
			statement := m.statement(Operation(op), &Query{WithRecord: true})
			statement.ID, statement.Span = sqlsite.MemberID(m.Class, name), fact.Span{Line: m.Class.Line()}
			statement.DataSource = cmp.Or(statement.DataSource, m.DataSource)
			m.add(out, Operation(op), statement)
		}
	}
}

func (m Mapper) add(out *link.Out, op Operation, statement fact.Statement) {
	statement.Scoped = mybatis.TenantColumns(out.File)
	out.Shard.Statements = append(out.Shard.Statements, statement)
	if m.Entity.ResultMap != "" && m.Class != nil && (op == SelectByKey || op == SelectMany) {
		mybatis.LinkResultMap(out, statement, m.Class, m.Entity.ResultMap)
	}
}

// LinkMethod links a method that the mapper declares again to the ready-made statement.
func (m Mapper) LinkMethod(out *link.Out, method *model.Method, op Operation) {
	if !method.HasBody() && !mybatis.Bind(m.Class, method.Name).Exists() {
		out.Edge(fact.Edge{
			From: method.ID(), To: sqlsite.MemberID(m.Class, m.Names[op]), Type: fact.Executes, Grade: fact.Exact,
			Line: method.Line(), Rule: m.Rule,
		})
	}
}

// Run links a call to the statement for an operation, and to what the query adds to it.
func (m Mapper) Run(out *link.Out, call model.Call, op Operation, q *Query, grade fact.Grade) {
	for _, name := range q.Opaque {
		out.GapAt(call.Expr, fact.GapHole, name, "the query object is made where it cannot be followed")
	}
	if m.Class != nil && m.runWritten(out, call, op, q, grade) {
		return
	}
	statement := m.statement(op, q)
	chosen := cmp.Or(m.DataSource, sqlsite.DataSourceAt(call))
	original := sqlsite.MemberID(cmp.Or(m.Class, m.Entity.Class), m.Names[op])
	if m.Class != nil {
		statement.Specializes = original
	}
	// Where the call does all that the shared statement does, its copy need only list the rest.
	var statements []string
	narrows := q.OnlySelected || q.OnlyAssigned || !q.WithRecord && op == UpdateMany
	if m.Class != nil && (chosen == "" || statement.DataSource != "") && !narrows {
		sqlsite.Execute(out, call, original, grade, m.Rule)
		statements = append(statements, original)
		rest := orm.NewPlan(m.Rule)
		addTerms(rest, m.Entity, q, op == SelectMany)
		rest.Fill(&statement)
	}
	statement.ID, statement.Span = sqlsite.CopyID(out, call, original), sqlsite.Place(out, call)
	statement.DataSource = cmp.Or(statement.DataSource, chosen)
	statement.SQL, statement.Joins = q.sql(m.Entity.Primary.Table), q.Joins
	known := slices.ContainsFunc(out.Shard.Statements, func(s fact.Statement) bool { return s.ID == statement.ID })
	if len(statement.Accesses)+len(statement.SQL)+len(statement.Faults) > 0 && !known {
		m.add(out, op, statement)
		sqlsite.Execute(out, call, statement.ID, grade, m.Rule)
		statements = append(statements, statement.ID)
	}
	m.describe(out, call, op, q, statements)
}

// runWritten links the call to a statement that the project wrote under a ready-made one's name.
func (m Mapper) runWritten(out *link.Out, call model.Call, op Operation, q *Query, grade fact.Grade) bool {
	b := mybatis.Bind(m.Class, m.Names[op])
	if call.ReceiverType().Erasure() != nil && m.Class.Extends(call.ReceiverType().Erasure()) {
		if own := mybatis.Bind(m.Class, call.Name()); own.Exists() {
			b = own
		}
	}
	if !b.Exists() {
		return false
	}
	arguments := b.Arguments(call)
	if m.Splice != nil {
		m.Splice(q, b, &arguments)
	}
	b.Execute(out, call, arguments, grade)
	return true
}

// Inherits reports whether a call can run a library's method, or a mapper's without a body,
// rather than only code of the project.
func Inherits(call model.Call) bool {
	if call.Method().HasBody() && call.Method().Class.IsConcrete() {
		return false
	}
	targets := call.Targets()
	return len(targets) == 0 || slices.ContainsFunc(targets, func(t model.Target) bool { return !t.Method.HasBody() })
}
