package catalog

import (
	"cmp"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/dialect"
)

func (c *Catalog) rename(t *Table, to Name, exact bool) {
	to = c.Local(Name{Schema: cmp.Or(to.Schema, t.Name.Schema), Name: to.Name})
	c.follow(t, func(table *Name, _ *string) { *table = to })
	for i := range c.Objects {
		if o := &c.Objects[i]; o.Table == to && o.Kind == Sequence && to.Schema != t.Name.Schema {
			c.renameObject(o, Name{Schema: to.Schema, Name: o.Name.Name})
		}
	}
	for i := range t.ForeignKeys { // MySQL renames the keys that it named itself
		if number, found := strings.CutPrefix(t.ForeignKeys[i].Name, t.Name.Name+"_ibfk_"); found {
			t.ForeignKeys[i].Name = to.Name + "_ibfk_" + number
		}
	}
	key := c.Key(t.Name)
	delete(c.Tables, key)
	c.Gone[key] = to.String()
	t.Name, t.Exact = to, exact
	c.Put(t)
}

// renameNonTable renames the sequence or index that ALTER TABLE or RENAME may also name, if there is one.
func (c *Catalog) renameNonTable(change *Change) bool {
	sequence := &Change{Op: RenameObject, Object: &Object{ObjectName: ObjectName{Sequence, change.Table}}, To: change.To}
	if c.Existing(sequence) != nil {
		c.applyToObject(sequence)
		return true
	}
	t := c.indexed(change.Table)
	if t == nil || c.isMySQL() {
		return false
	}
	c.renameConstraint(t, change.Table.Name, change.To.Name)
	return true
}

func (c *Catalog) renameColumn(t *Table, column *Column, to string) {
	from := column.Name
	if from == to {
		return
	}
	column.Name = to
	isOld := func(name string) bool { return SameName(name, from) }
	c.follow(t, func(_ *Name, name *string) {
		if isOld(*name) {
			*name = to
		}
	})
	lists := []*[]string{&t.PartitionKey}
	for i := range t.ForeignKeys {
		lists = append(lists, &t.ForeignKeys[i].Columns)
	}
	for i := range t.Indexes {
		lists = append(lists, &t.Indexes[i].Columns, &t.Indexes[i].Others)
	}
	for i := range t.Checks {
		lists = append(lists, &t.Checks[i].Columns, &t.Checks[i].Required)
	}
	for i := range t.Columns {
		lists = append(lists, &t.Columns[i].Inputs)
	}
	for _, trigger := range c.watchers(t, from) {
		if c.isPostgres() { // its condition is kept as a tree, and its function as text
			trigger.Code = new(*trigger.Code)
			lists = append(lists, &trigger.Code.Watches)
			isField := func(field RowField) bool { return isOld(field.Name) }
			trigger.Code.Fields = replaced(trigger.Code.Fields, isField, RowField{Name: to})
		}
	}
	for _, list := range lists {
		*list = replaced(*list, isOld, to)
	}
}

// follow visits the references to t that the database updates on a rename: foreign keys,
// children, triggers, sequences, and views where they are not stored as text.
func (c *Catalog) follow(t *Table, update func(table *Name, column *string)) {
	visit := func(table *Name, column *string) {
		if c.is(*table, t) {
			update(table, column)
		}
	}
	visitRefs := func(refs []Ref) {
		for i := range refs {
			visit(&refs[i].Table, &refs[i].Column)
		}
	}
	var none string
	for _, other := range c.Tables {
		for i := range other.ForeignKeys {
			foreign := &other.ForeignKeys[i]
			for j := range foreign.TargetColumns {
				visit(&foreign.Target, &foreign.TargetColumns[j])
			}
			visit(&foreign.Target, &none)
		}
		for i := range other.Parents {
			visit(&other.Parents[i], &none)
		}
		if other.View && (c.isPostgres() || c.Dialect == dialect.SQLite) {
			visitRefs(other.Reads)
			for _, column := range other.Columns {
				visitRefs(column.Sources)
			}
		}
	}
	for i := range c.Objects {
		visit(&c.Objects[i].Table, &c.Objects[i].Column)
	}
}

// renameObject also updates the definitions that use the object, which PostgreSQL does not store as text.
func (c *Catalog) renameObject(o *Object, to Name) {
	renamed := ObjectName{o.Kind, c.Local(to)}
	if c.isPostgres() {
		users, isOld := c.dependentsOf(o), func(name ObjectName) bool { return c.means(name, o) }
		for _, view := range users.views {
			view.Uses = replaced(view.Uses, isOld, renamed)
		}
		for _, ref := range users.columns {
			column := c.Table(ref.Table).Column(ref.Column)
			column.Uses = replaced(column.Uses, isOld, renamed)
			if isOld(column.TypeName()) {
				column.Type = strings.ToLower(renamed.Name.String()) + column.Type[len(strings.TrimRight(column.Type, "[]")):]
			}
		}
		for _, trigger := range users.triggers {
			trigger.Code = new(*trigger.Code)
			trigger.Code.Invokes = replaced(trigger.Code.Invokes,
				func(name string) bool { return SameName(name, o.Name.Name) }, to.Name)
			c.putObject(trigger)
		}
	}
	c.markRemoved(o.ObjectName)
	o.ObjectName = renamed
}

func (c *Catalog) renameSchema(from, to string) {
	for _, t := range c.where(func(t *Table) bool { return c.inSchema(t.Name, from) }) {
		c.rename(t, Name{Schema: to, Name: t.Name.Name}, t.Exact)
	}
	for i := range c.Objects {
		switch o := &c.Objects[i]; {
		case o.Kind == Schema && SameName(o.Name.Name, from):
			o.Name.Name = to
		case o.Kind != Schema && !o.Kind.OfTable() && c.inSchema(o.Name, from):
			c.renameObject(o, Name{Schema: to, Name: o.Name.Name})
		}
	}
}
