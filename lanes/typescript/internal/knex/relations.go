package knex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/sqlbuild"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A relation is an entry of relationMappings.
type relation struct {
	// target is nil if the class could not be followed.
	target *model
	// joins are pairs of "table.column". A relation through a table has two, each with that table's column second.
	joins   [][2]string
	through string
	// extras are the columns of that table which count as properties of the related model.
	extras []extra
	modify *eval.Value
	// isOwned says that the key is in the row of the model that has the relation.
	isOwned bool
}

type extra struct{ property, column string }

// extrasOf reads a list of columns, or an object that gives each its property.
func extrasOf(u *script.Unit, v *eval.Value) (extras []extra) {
	for _, column := range eval.OneOf(append(u.Elements(v), v)...).Constants() {
		extras = append(extras, extra{column, column})
	}
	props, _ := u.Props(ormcall.Only(v, eval.Object))
	for _, p := range props {
		extras = append(extras, extra{p.Name, ormcall.Text(u.Value(p))})
	}
	return extras
}

// ownColumn is the related model's column for a property, which an extra has not.
func (rel relation) ownColumn(property string) string {
	if slices.ContainsFunc(rel.extras, func(e extra) bool { return e.property == property }) {
		return ""
	}
	return rel.target.column(property)
}

// holder returns the table that has the key which ties the two ends.
func (rel relation) holder() string {
	if rel.isOwned {
		return tableOf(rel.joins[0][0])
	}
	return tableOf(rel.joins[0][1])
}

func (b builder) selectExtras(rel relation) {
	for _, extra := range rel.extras {
		b.Select(b.Column(rel.through + "." + extra.column))
	}
}

// storeExtras writes the extras that some objects may have.
func (r *reader) storeExtras(rel relation, objects *eval.Value) {
	for _, extra := range rel.extras {
		for _, object := range r.Elements(objects) {
			if given := r.Unit().Member(object, extra.property); !given.Absent() && object.Kind != eval.String {
				column := r.columnName(rel.through + "." + extra.column)
				r.Maybe(true).Rule("relation").Touch(fact.Write, column.Table, column.Column)
			}
		}
	}
}

func (m *model) relation(name string) (rel relation, ok bool) {
	if m == nil || name == "" {
		return rel, false
	}
	u := m.u
	mapping := u.Member(m.static("relationMappings"), name)
	if mapping.Kind != eval.Object {
		return rel, false
	}
	rel.target = newModel(u, u.Member(mapping, "modelClass"))
	rel.modify = ormcall.Only(eval.OneOf(u.Member(mapping, "modify"), u.Member(mapping, "filter")), eval.Function)
	rel.isOwned = u.Member(mapping, "relation").Text == "BelongsToOneRelation"
	column := func(path ...string) string {
		v := u.Path(u.Member(mapping, "join"), path...)
		return ormcall.Text(eval.OneOf(append(u.Elements(v), v)...))
	}
	from, to := column("from"), column("to")
	if tableOf(from) != m.table && tableOf(to) == m.table {
		from, to = to, from
	}
	rel.joins = [][2]string{{from, to}}
	if near := column("through", "from"); near != "" {
		rel.joins, rel.through = [][2]string{{column("from"), near}, {column("to"), column("through", "to")}},
			tableOf(near)
		rel.extras = extrasOf(u, u.Path(mapping, "join", "through", "extra"))
	}
	if rel.target == nil && to != "" { // modelClass may be a path, or a name that a base class resolves
		rel.target = &model{u: u, class: eval.Anything, table: tableOf(to)}
	}
	return rel, true
}

func tableOf(column string) string { return column[:max(0, strings.LastIndexByte(column, '.'))] }

func (r *reader) columnName(column string) fact.ColumnName {
	column = r.Casing.Apply(column)
	return fact.ColumnName{Table: tableOf(column), Column: column[strings.LastIndexByte(column, '.')+1:]}
}

// link reads the columns that tie a relation's ends, and those that its own filter names.
func (r *reader) link(rel relation, readsOwner bool) {
	for i, join := range rel.joins {
		far := r.columnName(join[1])
		r.Rule("relation").Touch(fact.Read, far.Table, far.Column)
		r.Maybe(i == 0 && !readsOwner).Rule("relation").Equate(r.columnName(join[0]), far)
	}
	r.filter(rel, rel.modify)
}

// filter reads a function that adds to the query of a relation.
func (r *reader) filter(rel relation, fn *eval.Value) {
	if fn.Kind != eval.Function || rel.target == nil || !r.Enter(fn.Node) {
		return
	}
	defer r.Leave()
	q := &sqlbuild.Query{From: []sqlbuild.Source{r.Table("", rel.target.table)}, Columns: []string{"1"}}
	if rel.through != "" {
		q.Joins = []sqlbuild.Join{{Source: r.Table("", rel.through).SQL}}
	}
	sql := builder{reader: r, Query: q, model: rel.target}.read(r.within(fn, nil)).String()
	r.Further = append(r.Further, sql)
}

// relate writes the key that ties some objects to the owner of the relation that the query is on.
func (b builder) relate(adds bool, objects *eval.Value) {
	if b.related != nil {
		b.tie(*b.related, adds)
		b.storeExtras(*b.related, ormcall.Only(objects, eval.Object, eval.List, eval.Instance, eval.Unknown))
	}
}

func (r *reader) tie(rel relation, adds bool) {
	q := r.Rule("relation")
	switch {
	case rel.through != "" && !adds:
		q.Touch(fact.Delete, r.Casing.Apply(rel.through))
	case rel.through != "":
		near, far := r.columnName(rel.joins[0][1]), r.columnName(rel.joins[1][1])
		q.Touch(fact.Write, near.Table, near.Column, far.Column)
	case rel.isOwned:
		key := r.columnName(rel.joins[0][0])
		q.Touch(fact.Write, key.Table, key.Column)
	default:
		key := r.columnName(rel.joins[0][1])
		q.Touch(fact.Write, key.Table, key.Column)
	}
}

// storeGraph writes the related objects inside the values of insertGraph or upsertGraph.
func (r *reader) storeGraph(m *model, v *eval.Value, isUpsert bool) {
	u := r.Unit()
	visit := func(name string, related *eval.Value) {
		rel, isRelation := m.relation(name)
		if !isRelation || rel.target == nil {
			return
		}
		r.Step(true, func() {
			r.storeRelated(rel.target, related, rel.ownColumn, isUpsert)
			r.storeExtras(rel, related)
			r.tie(rel, true)
			if isUpsert {
				r.link(rel, true)
				r.Rule("relation").Touch(fact.Delete, r.Casing.Apply(cmp.Or(rel.through, rel.target.table)))
			}
		})
		if related.Kind != eval.Unknown && related.Kind != eval.Instance {
			r.storeGraph(rel.target, related, isUpsert)
		}
	}
	unknown := r.Entries(v, func(_ ormcall.Query, p eval.Prop) {
		if value := u.Value(p); ormcall.IsTyped(p) {
			visit(p.Name, eval.Anything)
		} else {
			visit(p.Name, value)
		}
	})
	relations, _ := u.Props(m.static("relationMappings"))
	for _, p := range relations {
		if unknown != nil {
			visit(p.Name, eval.Anything)
		}
	}
}

// storeRelated inserts the objects of one model in a graph. An upsert first reads what they may change, and may update.
func (r *reader) storeRelated(m *model, objects *eval.Value, column func(string) string, isUpsert bool) {
	table, values := r.Casing.Apply(m.table), sqlbuild.Values{}
	r.Store(&values, objects, sqlbuild.Storing{Table: table, Mode: fact.Write, Column: column, Spell: r.value})
	q := r.Maybe(true).Rule("relation")
	if isUpsert {
		for _, key := range m.keys() {
			q.Touch(fact.Read, table, r.Casing.Apply(key))
		}
		q.Touch(fact.Read, table, values.Columns...)
		r.runHooks(m, &values, fact.Write)
	}
	r.runHooks(m, &values, fact.Insert)
	q.Touch(fact.Write, table, values.Columns...)
	for _, column := range values.Columns {
		r.StoresElsewhere(column)
	}
}
