package typeorm

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A link says how a relation joins two entities.
type link struct {
	to *entity
	// keys are the foreign keys, in either entity or in a join table; references are what they point at.
	keys, references []fact.ColumnName
	joinTable        string
	// inline is set when the keys are in the entity that the relation starts from.
	inline bool
}

type linkKey struct {
	class    ir.Node
	property string
}

// linkOf returns a link whose "to" is nil when the other end is not an entity of the project.
func linkOf(u *script.Unit, from *entity, rel *relation) link {
	return script.Shared(u, linkKey{from.class, rel.property}, func(u *script.Unit) link {
		from, to := entityOf(u, from.class), entityOf(u, rel.target)
		rel := from.relation(rel.property)
		if to == nil {
			return link{}
		}
		if rel.owner {
			return ownedLink(u, from, rel, to)
		}
		for _, back := range to.relations {
			if back.owner && back != rel && (back.property == rel.inverse || rel.inverse == "" && back.target == from.class) {
				l := ownedLink(u, to, back, from)
				l.to, l.inline = to, false
				return l
			}
		}
		return link{to: to}
	})
}

func ownedLink(u *script.Unit, from *entity, rel *relation, to *entity) link {
	n := namingFor(u, from.class)
	l := link{to: to, inline: rel.kind != "ManyToMany"}
	if l.inline {
		l.addKeys(from.table, to, rel.joinColumns, func(key column) string { return n.joinColumn(rel.property, key.property) })
		return l
	}
	l.joinTable = n.prefix + cmp.Or(rel.joinTable, n.joinTable(from.name, to.name, rel.property))
	l.addKeys(l.joinTable, from, rel.joinColumns, func(key column) string { return n.joinTableColumn(from.name, key) })
	own := len(l.keys)
	l.addKeys(l.joinTable, to, rel.inverseIDs, func(key column) string { return n.joinTableColumn(to.name, key) })
	for i := range own {
		if j := slices.Index(l.keys[own:], l.keys[i]); j >= 0 {
			l.keys[i].Column += "_1"
			l.keys[own+j].Column += "_2"
		}
	}
	return l
}

// addKeys adds columns of a table that point at an entity: those given, or else one for each primary column.
func (l *link) addKeys(table string, at *entity, given []joinColumn, name func(column) string) {
	referenced := at.primary()
	if len(given) > 0 && given[0].referenced != "" {
		referenced = nil
		for _, c := range given {
			referenced = append(referenced, at.columnsOf(c.referenced)...)
		}
	}
	for i, key := range referenced {
		spelled := name(key)
		if i < len(given) {
			spelled = cmp.Or(given[i].name, spelled)
		}
		l.keys = append(l.keys, fact.ColumnName{Table: table, Column: spelled})
		l.references = append(l.references, fact.ColumnName{Table: at.table, Column: key.name})
	}
}

func (l *link) junction(line int) fact.Table {
	table := fact.Table{Name: l.joinTable, Line: line}
	for i, key := range l.keys {
		table.Columns = append(table.Columns, fact.Column{Name: key.Column, NotNull: true, Primary: true, References: &l.references[i], Line: line})
	}
	return table
}

// storedColumns returns an entity's columns with the keys of its relations.
func storedColumns(u *script.Unit, e *entity) []column {
	columns := slices.Clone(e.columns)
	for _, rel := range e.relations {
		if !rel.owner || rel.kind == "ManyToMany" {
			continue
		}
		for _, key := range linkOf(u, e, rel).keys {
			if !slices.ContainsFunc(columns, func(c column) bool { return c.name == key.Column }) {
				columns = append(columns, column{property: rel.property, name: key.Column, node: rel.node, nullable: rel.nullable, primary: rel.primary})
			}
		}
	}
	return columns
}

const migrationKey = "typeorm migration"

type managedKey struct{}

// isManaged reports whether the project's own migrations, or synchronisation, keep tables in step with entities.
func isManaged(u *script.Unit) bool {
	return script.Stable(u, managedKey{}, func(u *script.Unit) bool {
		return len(u.Lookup(migrationKey)) > 0 || slices.ContainsFunc(u.Lookup(optionsKey), func(options ir.Node) bool {
			return u.Member(u.Eval(options, nil), "synchronize").Text == "true"
		})
	})
}

func declareTables(u *script.Unit, e *entity) {
	line := func(n ir.Node) int {
		if n.File != u.File {
			return e.class.Line()
		}
		return n.Line()
	}
	references := map[string]*fact.ColumnName{}
	for _, rel := range e.relations {
		l := linkOf(u, e, rel)
		for i, key := range l.keys {
			if l.inline {
				references[key.Column] = &l.references[i]
			}
		}
		if rel.owner && l.joinTable != "" {
			u.Out.Tables = append(u.Out.Tables, l.junction(line(rel.node)))
		}
	}
	if closure := closureLink(e); closure.joinTable != "" {
		u.Out.Tables = append(u.Out.Tables, closure.junction(e.class.Line()))
	}
	table := fact.Table{Name: e.table, Entity: e.class.Symbol(), Managed: isManaged(u), Line: e.class.Line()}
	for _, c := range storedColumns(u, e) {
		table.Columns = append(table.Columns, fact.Column{
			Name: c.name, Field: c.node.Symbol(), Type: c.typ, NotNull: !c.nullable && (!e.child || !e.class.Contains(c.node)), HasDefault: c.hasDefault,
			Primary: c.primary, References: references[c.name], Comment: c.comment, Line: line(c.node),
		})
	}
	u.Out.Tables = append(u.Out.Tables, table)
	if e.unread {
		u.Out.Gaps = append(u.Out.Gaps, fact.Gap{
			Kind: fact.GapSchema, Name: e.class.Text(), Line: e.class.Line(), Reason: "the naming strategy could not be followed, so default names are used",
		})
	}
}
