package usages

import (
	"slices"

	"github.com/cascade-graph/cascade/core/compare/mention"
	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/values"
)

// A layer is the sort of place that a line is.
type layer string

const (
	ddl       layer = "ddl"
	mapperSQL layer = "mapper-sql"
	resultMap layer = "result-map"
	criteria  layer = "criteria"
	query     layer = "query"
	entity    layer = "entity"
	dto       layer = "dto"
	accessor  layer = "accessor"
	caller    layer = "caller"
	jsonKey   layer = "json-key"
	template  layer = "template"
)

var layers = []layer{ddl, mapperSQL, resultMap, criteria, query, entity, dto, accessor, caller, jsonKey, template}

// A side says whose name something is.
type side uint8

const (
	neither side = iota
	ours
	theirs
	both = ours | theirs
)

// A rename is a target, with what the graph knows to be it and what only has its name.
type rename struct {
	g      *graph.Graph
	floor  graph.Grade
	target graph.Ref
	// names starts with the target's own. The others are those of the fields that it is mapped to.
	names []string
	// data has the tables or columns of that name, and tables their tables.
	data, tables map[graph.Ref]side
	// statements has those that name any of data.
	statements map[graph.Ref]side
	// declarations has the fields and methods that are named for one of them, and layers says what ours are.
	declarations map[graph.Ref]side
	layers       map[graph.Ref]layer
	mentions     map[side][]values.Mention
	// implied has, by file, the line of a mapping that may not spell the name and must still be edited.
	implied map[string]int
}

func newRename(g *graph.Graph, n graph.Ref, floor graph.Grade) *rename {
	r := &rename{
		g: g, floor: floor, target: n, names: []string{g.Name(n)},
		data: map[graph.Ref]side{}, tables: map[graph.Ref]side{}, statements: map[graph.Ref]side{},
		declarations: map[graph.Ref]side{}, layers: map[graph.Ref]layer{},
		mentions: map[side][]values.Mention{}, implied: map[string]int{},
	}
	switch g.Kind(n) {
	case graph.KindTable:
		r.findData(graph.KindTable, n)
	case graph.KindColumn:
		r.findData(graph.KindColumn, n)
		r.findFields(n)
	default:
		r.findOfField(n)
	}
	return r
}

func (r *rename) findData(kind graph.Kind, own graph.Ref) {
	g := r.g
	for n := range g.OfKind(kind) {
		if !mention.SameName(g.Name(n), g.Name(r.target)) {
			continue
		}
		whose := theirs
		if n == own {
			whose = ours
		}
		r.data[n], r.tables[n] = whose, whose
		if kind == graph.KindColumn {
			r.tables[g.Parent(n)] |= whose
		}
		for e := range g.In(n) {
			isNamed := e.Type.Graded() && e.Grade >= r.floor && !e.Flags.Has(graph.Implicit)
			switch {
			case e.Type == graph.Maps && whose == ours && e.File != graph.None:
				r.implied[g.Path(e.From)] = int(e.Line)
			case isNamed && g.Kind(e.From) == graph.KindStatement:
				r.statements[e.From] |= whose
			}
		}
	}
}

// ownFields returns those that are a column's by a mapping, or because a statement reads or writes it through them.
func (r *rename) ownFields(column graph.Ref) []graph.Ref {
	fields := values.Of(r.g).OwnFields(column)
	for e := range r.g.StoredIn(column) {
		if e.Type == graph.Maps {
			fields = append(fields, e.From)
		}
	}
	return fields
}

func (r *rename) findFields(own graph.Ref) {
	owners := map[graph.Ref]side{}
	for column, whose := range r.data {
		for _, field := range r.ownFields(column) {
			owners[field] |= whose
		}
	}
	for _, field := range r.ownFields(own) {
		isMapped := slices.ContainsFunc(r.g.StoredOut(field), func(e graph.Edge) bool { return e.Type == graph.Maps })
		if isMapped && !r.isSpelledBy(field) {
			r.names = append(r.names, r.g.Name(field))
		}
		r.declare(field, ours, entity)
	}
	for column, whose := range r.data {
		isOfOtherSide := func(field graph.Ref) bool { return owners[field] == both^whose }
		fields, mentions := values.Of(r.g).Mentions(column, isOfOtherSide)
		r.mentions[whose] = append(r.mentions[whose], mentions...)
		for _, field := range fields {
			r.declare(field, whose, dto)
		}
	}
	// A field that only goes into a condition carries no column's value, yet is named for one.
	for statement, whose := range r.statements {
		for _, e := range r.g.StoredOut(statement) {
			if e.Type == graph.Uses && isField(r.g, e.To) && whose != both && owners[e.To] == neither {
				r.declare(e.To, whose, dto)
			}
		}
	}
	for field, whose := range owners {
		r.declare(field, whose, entity)
	}
}

// findOfField renames a field's column along with it, if that has its name. Any other field is another thing,
// unless values are copied between the two by name.
func (r *rename) findOfField(field graph.Ref) {
	for _, e := range r.g.StoredOut(field) {
		if e.Type == graph.Maps && r.isSpelledBy(e.To) {
			r.findData(graph.KindColumn, e.To)
			r.findFields(e.To)
			return
		}
	}
	r.findData(graph.KindColumn, graph.None)
	isForeign := func(other graph.Ref) bool { return other != graph.None && other != field }
	_, r.mentions[ours] = values.Of(r.g).Mentions(field, isForeign)
	for n := range r.g.OfKind(graph.KindSymbol) {
		if n != field && r.g.Original(n) == n && mention.SameName(r.g.Name(n), r.names[0]) && isField(r.g, n) {
			r.declare(n, theirs, dto)
		}
	}
	r.declare(field, ours, dto)
}

func (r *rename) isSpelledBy(n graph.Ref) bool {
	return slices.ContainsFunc(r.names, func(name string) bool { return mention.Spells(r.g.Name(n), name) })
}

// declare notes a declaration that spells a name. The first layer that one of ours is given stands.
func (r *rename) declare(n graph.Ref, whose side, as layer) {
	if whose == neither || !r.isSpelledBy(n) {
		return
	}
	r.declarations[n] |= whose
	if whose&ours != 0 && r.layers[n] == "" {
		r.layers[n] = as
	}
}
