package orm

import (
	"slices"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Sharing makes each operation on a whole entity one shared statement, which other statements run.
// Where entities load one another eagerly, that keeps the facts proportional to the source.
type Sharing struct {
	// ID returns the id of the shared statement for an operation, such as "load". It is empty for
	// an entity that no shard declares, whose accesses then stay in each statement.
	ID func(e *Entity, operation string) string
	// Resolve is needed only for Deferred relations.
	Resolve Resolver
}

// The operations that can be shared.
const (
	scan    = "scan"
	load    = "load"
	persist = "persist"
	save    = "save"
	remove  = "remove"
	update  = "update"
)

// NewPlan starts a plan that runs shared statements. Plan.Runs returns the edges to them.
func (s Sharing) NewPlan(rule string) Plan {
	p := s.Resolve.NewPlan(rule)
	p.sharedID = s.ID
	return p
}

// Declare adds an entity's shared statements to the shard that declares the entity.
func (s Sharing) Declare(shard *fact.Shard, e *Entity, line int) {
	s.declare(shard, e, line, scan, load, persist, save, remove)
	if e.UpdatesWholeRow {
		s.declare(shard, e, line, update)
	}
}

// DeclareReads is Declare for an adapter that uses Load and Scan, but builds its own writes.
func (s Sharing) DeclareReads(shard *fact.Shard, e *Entity, line int) {
	s.declare(shard, e, line, scan, load)
}

func (s Sharing) declare(shard *fact.Shard, e *Entity, line int, operations ...string) {
	for _, operation := range operations {
		// With no rule of their own, its accesses take that of the statement which runs it.
		p := s.NewPlan("")
		p.declaring = s.ID(e, operation)
		p.perform(e, operation)
		statement := fact.Statement{
			ID: p.declaring, Name: operation + " " + e.Name, Span: fact.Span{Line: line}, Shared: true,
		}
		p.Fill(&statement)
		shard.Statements = append(shard.Statements, statement)
		shard.Edges = append(shard.Edges, p.Runs(statement.ID)...)
	}
}

// Runs returns the edges from the plan's statement to the shared statements that it runs.
func (p Plan) Runs(statement string) []fact.Edge {
	edges := slices.Clone(p.runs)
	for i := range edges {
		edges[i].From = statement
	}
	return edges
}

// do adds an operation to the statement: its accesses, or else an edge to its shared statement.
func (p Plan) do(e *Entity, operation string) {
	if !p.First(e, operation) {
		return
	}
	if p.sharedID == nil || p.sharedID(e, operation) == "" {
		p.perform(e, operation)
		return
	}
	if p.declaring == "" {
		p.nameTables(e, operation)
	}
	run := fact.Edge{To: p.sharedID(e, operation), Type: fact.Executes, Grade: p.grade, Rule: p.rule}
	switch i := slices.IndexFunc(p.runs, func(known fact.Edge) bool { return known.To == run.To }); {
	case run.To == p.declaring:
	case i < 0:
		p.runs = append(p.runs, run)
	case weakness(run.Grade) < weakness(p.runs[i].Grade):
		p.runs[i] = run
	}
}

func (p Plan) perform(e *Entity, operation string) {
	switch operation {
	case scan:
		p.scan(e)
	case load:
		p.load(e)
	case persist:
		p.store(e, Persist)
	case save:
		p.save(e)
	case remove:
		p.remove(e)
	case update:
		p.update(e)
	}
}

// nameTables touches the entity's own tables, since a statement is described by its own accesses.
func (p Plan) nameTables(e *Entity, operation string) {
	switch operation {
	case scan, load:
		p.From(e)
	case persist, save:
		p.Touch(fact.Insert, e.Primary.Table)
	case remove:
		if e.DeleteSQL == "" && e.SoftDelete == "" {
			p.Touch(fact.Delete, e.Primary.Table)
		}
	}
}
