package data

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/lineage"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// The changes that a database makes by itself. Each names a rule, and starts the ids of its effects.
const (
	ruleOnDelete  = "on-delete"
	ruleOnUpdate  = "on-update"
	ruleGenerated = "generated"
)

// An effect is a foreign key's action, or the computing of a generated column. Like a trigger it is a statement
// of its own, which those that set it off execute, so their own edges stay with what they name.
type effect struct {
	id, rule, summary string
	table             *catalog.Table
	place             catalog.Place
	// columns are those that it sets. Without any it deletes rows.
	columns       []string
	firesTriggers bool
}

// IsEffect reports whether a statement's id is that of a foreign key's action or of a generated column.
func IsEffect(id string) bool {
	rule, _, found := strings.Cut(strings.TrimPrefix(id, fact.StatementPrefix), ":")
	return found && (rule == ruleOnDelete || rule == ruleOnUpdate || rule == ruleGenerated)
}

// A cause is a change that may set off effects: a delete from a table, an update of a column, or any write of one.
type cause struct {
	lineage.Target
	rule string
}

func (w *world) addEffect(e *effect, named []string, causes ...cause) {
	ids := w.ids[e.table]
	e.id = fact.Qualify(fact.StatementPrefix+e.rule+":"+ids.name+"."+strings.Join(named, ","), ids.label)
	e.place = e.table.Place
	if c := e.table.Column(named[0]); c != nil {
		e.place = cmp.Or(c.Place, e.place)
	}
	w.effects[e.id] = e
	for _, c := range causes {
		if column := c.Table.Column(c.Column); column != nil {
			c.Column = column.Name
		}
		w.setsOff[c] = append(w.setsOff[c], e.id)
	}
}

func (w *world) addActions(
	d dialect.Dialect, t *catalog.Table, key *catalog.ForeignKey, target *catalog.Table, targets []string,
) {
	action := func(rule string, does fact.Action) *effect {
		summary := strings.ToUpper(strings.ReplaceAll(rule+" "+string(does), "-", " "))
		// In MySQL a key's changes fire no trigger.
		return &effect{
			rule: rule, summary: summary, table: t, columns: key.Columns, firesTriggers: d.Family() != dialect.MySQL,
		}
	}
	if key.OnDelete != "" {
		e := action(ruleOnDelete, key.OnDelete)
		if key.OnDelete == fact.Cascade {
			e.columns = nil
		}
		w.addEffect(e, key.Columns, cause{lineage.Target{Table: target}, ruleOnDelete})
	}
	if key.OnUpdate != "" {
		var causes []cause
		for _, name := range targets {
			causes = append(causes, cause{lineage.Target{Table: target, Column: name}, ruleOnUpdate})
		}
		w.addEffect(action(ruleOnUpdate, key.OnUpdate), key.Columns, causes...)
	}
}

func (w *world) addGenerated(t *catalog.Table, c *catalog.Column) {
	var causes []cause
	for _, input := range c.Inputs {
		causes = append(causes, cause{lineage.Target{Table: t, Column: input}, ruleGenerated})
	}
	e := &effect{rule: ruleGenerated, summary: "GENERATED from " + strings.Join(c.Inputs, ", "), table: t}
	e.columns = []string{c.Name}
	w.addEffect(e, e.columns, causes...)
}

// linksToEffects returns an edge like from to each effect of some changes. updated lists those of existing rows.
func (w *world) linksToEffects(from graph.Link, uses, updated []lineage.Use) (links []graph.Link) {
	add := func(use lineage.Use, rule string, most graph.Grade) {
		for _, id := range w.setsOff[cause{use.Target, rule}] {
			from.To, from.Type, from.Grade, from.Rule, from.Flags = id, graph.Executes, min(use.Grade, most), rule, 0
			if at := slices.IndexFunc(links, func(link graph.Link) bool { return link.To == id }); at >= 0 {
				links[at].Grade = max(links[at].Grade, from.Grade)
			} else if id != from.From {
				links = append(links, from)
			}
		}
	}
	for _, use := range uses {
		switch use.Mode {
		case fact.Delete:
			add(use, ruleOnDelete, graph.SoundSet) // there may be no row that refers to it
		case fact.Write:
			add(use, ruleGenerated, graph.Exact)
		default:
		}
	}
	for _, use := range updated {
		add(use, ruleOnUpdate, graph.SoundSet)
	}
	return links
}

// declareEffects adds the effects that the shards set off, through any number of others. The rest get no node.
func (w *world) declareEffects(part *graph.Part, shards []*boundShard) {
	var queue []string
	for _, shard := range shards {
		queue = append(queue, shard.effects...)
	}
	for made := map[string]bool{}; len(queue) > 0; queue = queue[1:] {
		if id := queue[0]; !made[id] {
			made[id] = true
			for _, link := range w.declareEffect(part, w.effects[id]) {
				queue = append(queue, link.To)
			}
		}
	}
}

// declareEffect returns the edges to the effects that this one sets off.
func (w *world) declareEffect(part *graph.Part, e *effect) []graph.Link {
	part.Nodes = append(part.Nodes, graph.Node{
		ID: e.id, Kind: graph.KindStatement, Name: strings.TrimPrefix(e.id, fact.StatementPrefix), File: e.place.File,
		Span: fact.Span{Line: e.place.Line}, Signature: e.summary, Digest: digest(e.summary),
	})
	whole, event := lineage.Use{Target: lineage.Target{Table: e.table}, Mode: fact.Write, Grade: graph.Exact},
		catalog.OnUpdate
	if e.columns == nil {
		whole.Mode, event = fact.Delete, catalog.OnDelete
	}
	uses := []lineage.Use{whole}
	for _, name := range e.columns {
		if c := e.table.Column(name); c != nil {
			uses = append(uses, lineage.Use{
				Target: lineage.Target{Table: e.table, Column: c.Name}, Mode: fact.Write, Grade: graph.Exact,
			})
		}
	}
	link := graph.Link{From: e.id, Line: e.place.Line, Grade: graph.Exact, Rule: e.rule}
	for _, use := range uses {
		link.To, link.Type = w.idOf(use.Table, use.Column), edgeType(use.Mode)
		part.Links = append(part.Links, link)
	}
	for _, t := range w.routines.triggers[e.table] {
		if e.firesTriggers && t.events&event != 0 {
			link.To, link.Type, link.Grade, link.Rule = t.id, graph.Executes, graph.SoundSet, "trigger"
			part.Links = append(part.Links, link)
		}
	}
	next := w.linksToEffects(link, uses, uses)
	part.Links = append(part.Links, next...)
	return next
}
