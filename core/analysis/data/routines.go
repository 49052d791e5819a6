package data

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/lineage"
	"github.com/cascade-graph/cascade/core/sql/query"
	"github.com/cascade-graph/cascade/core/sql/schema"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const ruleTriggerRow = "trigger-row"

// routines presents the code that the databases keep as statements, which others execute.
type routines struct {
	// shards holds one for each routine that touches data.
	shards []*fact.Shard
	// callable has the ids of procedures and functions, or "" for one that touches nothing.
	callable map[routineKey]string
	triggers map[*catalog.Table][]trigger
}

type routineKey struct {
	database *schema.Database
	name     string
}

type trigger struct {
	id     string
	events catalog.Events
}

// newRoutines also returns all that another statement's edges to them depend on.
func newRoutines(layout *schema.Layout) (r *routines, shape string) {
	r = &routines{callable: map[routineKey]string{}, triggers: map[*catalog.Table][]trigger{}}
	var names strings.Builder
	uses := map[string]int{}
	for _, d := range layout.Databases {
		for i := range d.Routines {
			uses[routineID(&d.Routines[i])]++
		}
	}
	for i, label := range layout.Labels() {
		d := layout.Databases[i]
		for j := range d.Routines {
			routine := &d.Routines[j]
			s := routineStatement(routine, d)
			if uses[s.ID] > 1 {
				s.ID += " @" + label
			}
			fmt.Fprint(&names, r.add(routine, d, s), routine.Name, routine.Events, i)
		}
	}
	return r, names.String()
}

func (r *routines) add(routine *catalog.Routine, d *schema.Database, s fact.Statement) (id string) {
	table := d.Catalog.Table(routine.Table)
	if len(s.SQL)+len(s.Accesses) > 0 && (table != nil || routine.Kind != catalog.Trigger) {
		id = s.ID
		r.shards = append(r.shards, &fact.Shard{App: slices.Max(d.Owners), File: routine.Place.File, Statements: []fact.Statement{s}})
	}
	if routine.Kind != catalog.Trigger {
		r.callable[routineKey{d, strings.ToLower(routine.Name)}] = id
	} else if id != "" {
		r.triggers[table] = append(r.triggers[table], trigger{id, routine.Events})
	}
	return id
}

func routineID(r *catalog.Routine) string {
	if r.Kind == catalog.Trigger {
		return fact.StatementPrefix + "trigger:" + r.Table.Name + "." + r.Name
	}
	return fact.StatementPrefix + string(r.Kind) + ":" + r.Name
}

// IsRoutine reports whether a statement stands for a stored procedure, function or trigger.
func IsRoutine(id string) bool {
	kind, _, found := strings.Cut(strings.TrimPrefix(id, fact.StatementPrefix), ":")
	return found && slices.Contains([]catalog.RoutineKind{catalog.Procedure, catalog.Function, catalog.Trigger}, catalog.RoutineKind(kind))
}

func routineStatement(r *catalog.Routine, d *schema.Database) fact.Statement {
	s := fact.Statement{ID: routineID(r), Name: r.Name, Span: fact.Span{Line: r.Place.Line}, SQL: slices.Clone(r.SQL)}
	fields := r.Fields
	for _, name := range r.Invokes {
		at := slices.IndexFunc(d.Routines, func(other catalog.Routine) bool {
			return other.Kind != catalog.Trigger && catalog.SameName(other.Name, name)
		})
		if at >= 0 { // PostgreSQL keeps a trigger's code in a function
			s.SQL, fields = append(s.SQL, "CALL "+name+"()"), slices.Concat(fields, d.Routines[at].Fields)
		}
	}
	for _, field := range fields {
		access := fact.Access{Table: r.Table.String(), Column: field.Name, Mode: fact.Read, Rule: ruleTriggerRow}
		if field.Assigned {
			access.Mode = fact.Write
		}
		if r.Kind == catalog.Trigger {
			s.Accesses = append(s.Accesses, access)
		}
	}
	s.Digest = digest(fmt.Sprint(s.SQL, s.Accesses, r.Events))
	return s
}

// linkRoutines links a statement to the routines that it runs, and returns the procedures that no schema file has.
func (b shardBinder) linkRoutines(from graph.Link, s *fact.Statement, renderings []*query.Parsed, uses []lineage.Use, scope *schema.Scope) (unknown []string) {
	linked := map[string]bool{"": true, s.ID: true}
	execute := func(id string, grade graph.Grade, rule string) {
		if !linked[id] {
			linked[id], from.To, from.Type, from.Grade, from.Rule = true, id, graph.Executes, grade, rule
			b.part.Links = append(b.part.Links, from)
		}
	}
	known := b.world.routines
	for _, parsed := range renderings {
		for _, name := range parsed.Calls {
			id, found := known.find(catalog.ParseName(name).Name, scope)
			if execute(id, graph.Exact, "stored-routine"); !found {
				unknown = append(unknown, name)
			}
		}
	}
	if len(known.shards) == 0 {
		return unknown
	}
	for _, name := range appliedNames(s, scope) {
		id, _ := known.find(name, scope)
		execute(id, graph.Exact, "stored-routine")
	}
	for _, use := range uses {
		for _, t := range known.triggers[use.Table] {
			if use.Column == "" && t.events&eventsOf(use.Mode, s, renderings) != 0 {
				execute(t.id, min(use.Grade, graph.SoundSet), "trigger")
			}
		}
	}
	return unknown
}

func (r *routines) find(name string, scope *schema.Scope) (id string, found bool) {
	for _, d := range scope.Databases() {
		if id, found = r.callable[routineKey{d, strings.ToLower(name)}]; found {
			break
		}
	}
	return id, found
}

// appliedNames lists the names that a statement calls as functions.
func appliedNames(s *fact.Statement, scope *schema.Scope) (names []string) {
	for _, text := range s.SQL {
		tokens := sqlscan.Scan(text, scope.Dialect(), 1)
		for i, t := range tokens {
			if t.IsName() && tokens.At(i+1).Is("(") && !tokens.At(i-1).Is("into") {
				names = append(names, t.Value())
			}
		}
	}
	return names
}

// eventsOf returns the ways in which a statement may change a table that it uses in this mode.
func eventsOf(mode fact.Mode, s *fact.Statement, renderings []*query.Parsed) (events catalog.Events) {
	switch mode {
	case fact.Read:
		return 0
	case fact.Delete:
		return catalog.OnDelete
	default:
	}
	byMode := map[fact.Mode]catalog.Events{fact.Insert: catalog.OnInsert, fact.Write: catalog.OnUpdate}
	for _, access := range s.Accesses {
		if access.Rule != ruleTriggerRow {
			events |= byMode[access.Mode]
		}
	}
	for _, parsed := range renderings {
		for _, q := range slices.Concat(parsed.Queries, parsed.Guesses) {
			events |= writesOf(q)
		}
	}
	return events
}

func writesOf(q *query.Query) (events catalog.Events) {
	for _, cte := range q.With {
		events |= writesOf(cte.Query)
	}
	for _, w := range q.Writes {
		events |= [...]catalog.Events{query.Insert: catalog.OnInsert, query.Update: catalog.OnUpdate, query.Delete: 0}[w.Op]
	}
	return events
}
