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
	databases := map[string]int{}
	grouped := make([][][]*catalog.Object, len(layout.Databases))
	for i, d := range layout.Databases {
		grouped[i] = byRoutineID(d.Catalog)
		for _, overloads := range grouped[i] {
			databases[routineID(overloads[0])]++
		}
	}
	for i, label := range layout.Labels() {
		d := layout.Databases[i]
		for _, overloads := range grouped[i] {
			routine, s := overloads[0], routineStatement(overloads, d.Catalog)
			if databases[s.ID] > 1 {
				s.ID = fact.Qualify(s.ID, label)
			}
			fmt.Fprint(&names, r.add(routine, d, s), routine.Name, routine.Code.Events, i)
		}
	}
	return r, names.String()
}

// Routines returns the statements that stand for the code in the databases.
func Routines(layout *schema.Layout) []Source {
	r, _ := newRoutines(layout)
	sources := make([]Source, len(r.shards))
	for i, shard := range r.shards {
		sources[i] = Source{App: shard.App, File: shard.File, Statements: shard.Statements}
	}
	return sources
}

// byRoutineID groups the routines and triggers that share a node.
func byRoutineID(c *catalog.Catalog) (groups [][]*catalog.Object) {
	places := map[string]int{}
	for i := range c.Objects {
		o := &c.Objects[i]
		if o.Code == nil || o.Kind == catalog.Policy || o.Disabled {
			continue
		}
		id := strings.ToLower(routineID(o))
		if _, seen := places[id]; !seen {
			places[id], groups = len(groups), append(groups, nil)
		}
		groups[places[id]] = append(groups[places[id]], o)
	}
	return groups
}

func (r *routines) add(routine *catalog.Object, d *schema.Database, s fact.Statement) (id string) {
	table := d.Catalog.Table(routine.Table)
	if len(s.SQL)+len(s.Accesses) > 0 && (table != nil || routine.Kind != catalog.Trigger) {
		id = s.ID
		r.shards = append(r.shards, &fact.Shard{
			App: slices.Max(d.Owners), File: routine.Place.File, Statements: []fact.Statement{s},
		})
	}
	if routine.Kind != catalog.Trigger {
		r.callable[routineKey{d, strings.ToLower(routine.Name.Name)}] = id
	} else if id != "" {
		r.triggers[table] = append(r.triggers[table], trigger{id, routine.Code.Events})
	}
	return id
}

func routineID(r *catalog.Object) string {
	if r.Kind == catalog.Trigger {
		return fact.StatementPrefix + "trigger:" + r.Table.Name + "." + r.Name.Name
	}
	return fact.StatementPrefix + string(r.Kind) + ":" + r.Name.Name
}

// IsRoutine reports whether a statement stands for a stored procedure, function or trigger.
func IsRoutine(id string) bool {
	kind, _, found := strings.Cut(strings.TrimPrefix(id, fact.StatementPrefix), ":")
	return found && slices.Contains([]catalog.Kind{catalog.Procedure, catalog.Function, catalog.Trigger},
		catalog.Kind(kind))
}

func routineStatement(overloads []*catalog.Object, c *catalog.Catalog) fact.Statement {
	r := overloads[0]
	s := fact.Statement{ID: routineID(r), Name: r.Name.Name, Span: fact.Span{Line: r.Place.Line}}
	for _, o := range overloads {
		s.SQL = append(s.SQL, o.Code.SQL...)
		for _, name := range o.Code.Invokes {
			if isOrWasRoutine(c, name) { // the arguments are not known, and a hole would be a gap
				s.SQL = append(s.SQL, "CALL "+name)
			}
		}
	}
	if r.Kind == catalog.Trigger {
		for _, field := range c.RowFields(r) {
			access := fact.Access{Table: r.Table.String(), Column: field.Name, Mode: fact.Read, Rule: ruleTriggerRow}
			if field.Assigned {
				access.Mode = fact.Write
			}
			s.Accesses = append(s.Accesses, access)
		}
	}
	s.Digest = digest(fmt.Sprint(s.SQL, s.Accesses, r.Code.Events))
	return s
}

func isOrWasRoutine(c *catalog.Catalog, name string) bool {
	return slices.ContainsFunc([]catalog.Kind{catalog.Function, catalog.Procedure}, func(kind catalog.Kind) bool {
		named := catalog.ObjectName{Kind: kind, Name: catalog.Name{Name: name}}
		return c.Find(named) != nil || c.WasRemoved(named)
	})
}

// linkRoutines links a statement to the routines that it runs, and returns the procedures that no schema file has.
func (b shardBinder) linkRoutines(
	from graph.Link, s *fact.Statement, renderings []*query.Parsed, uses []lineage.Use, scope *schema.Scope,
) (unknown []string) {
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
	for _, parsed := range renderings {
		for _, m := range parsed.Mentions {
			if m.Kind == catalog.Function {
				id, _ := known.find(m.Name.Name, scope)
				execute(id, graph.Exact, "stored-routine")
			}
		}
	}
	for _, use := range uses {
		for _, t := range known.triggers[use.Table] {
			if use.Column == "" && t.events&eventsOf(use, s, renderings) != 0 {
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

// eventsOf returns the ways in which a statement may change a table that it uses.
func eventsOf(use lineage.Use, s *fact.Statement, renderings []*query.Parsed) (events catalog.Events) {
	switch use.Mode {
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
		events |= [...]catalog.Events{
			query.Insert: catalog.OnInsert, query.Update: catalog.OnUpdate, query.Delete: 0,
		}[w.Op]
	}
	return events
}
