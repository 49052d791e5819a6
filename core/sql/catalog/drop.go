package catalog

import "slices"

func (c *Catalog) drop(t *Table, cascade bool) {
	key := c.Key(t.Name)
	if c.Tables[key] != t {
		return // it went with something else
	}
	views, children := c.viewsOn(t, ""), c.Children(t)
	if cascade && !c.isMySQL() { // MySQL accepts CASCADE and ignores it
		c.dropKeysTo(t, func([]string) bool { return true })
	} else {
		views = nil
	}
	c.dropOwned(t, "")
	delete(c.Tables, key)
	c.Gone[key] = ""
	for _, child := range children {
		if child.Partition || cascade {
			c.drop(child, cascade)
		}
	}
	for _, view := range views {
		c.drop(view, true)
	}
}

// viewsOn returns the views that read a table, or one of its columns.
func (c *Catalog) viewsOn(t *Table, column string) []*Table {
	return c.where(func(view *Table) bool {
		return view.View && view != t && slices.ContainsFunc(view.Dependencies(), func(ref Ref) bool {
			return SameName(ref.Column, column) && c.is(ref.Table, t)
		})
	})
}

// leadsTo reports whether a foreign key of from leads to columns of t that match.
func (c *Catalog) leadsTo(from *Table, key *ForeignKey, t *Table, match func(columns []string) bool) bool {
	if !SameName(key.Target.Name, t.Name.Name) {
		return false
	}
	target, columns := c.Referenced(from, key)
	return target == t && match(columns)
}

func (c *Catalog) dropKeysTo(t *Table, match func(columns []string) bool) {
	for _, other := range c.Tables {
		other.ForeignKeys = slices.DeleteFunc(other.ForeignKeys, func(key ForeignKey) bool {
			return c.leadsTo(other, &key, t, match)
		})
	}
}

// dropOwned drops the sequences of a column, or the sequences and triggers of a whole table.
func (c *Catalog) dropOwned(t *Table, column string) {
	c.dropObjects(func(o *Object) bool { return c.is(o.Table, t) && (column == "" || SameName(o.Column, column)) })
}

func (c *Catalog) dropObjects(match func(*Object) bool) {
	var doomed []Object
	for i := range c.Objects {
		if match(&c.Objects[i]) {
			doomed = append(doomed, c.Objects[i])
		}
	}
	for _, o := range doomed {
		c.dropObject(o, true)
	}
}

func (c *Catalog) dropColumn(t *Table, name string, cascade bool) {
	at := t.position(name)
	if at < 0 {
		return
	}
	cascade = cascade && !c.isMySQL()
	if cascade {
		c.dropKeysTo(t, func(columns []string) bool { return HasName(columns, name) })
	}
	c.dropFromIndexes(t, name, t.Columns[at].Primary)
	t.Columns = slices.Delete(t.Columns, at, at+1)
	t.ForeignKeys = slices.DeleteFunc(t.ForeignKeys, func(key ForeignKey) bool { return HasName(key.Columns, name) })
	t.Checks = slices.DeleteFunc(t.Checks, func(check Check) bool { return HasName(check.Columns, name) })
	c.dropOwned(t, name)
	if !cascade {
		return
	}
	c.dropObjects(func(o *Object) bool { return o.Kind.OfTable() && c.is(o.Table, t) && o.watches(name) })
	for _, view := range c.viewsOn(t, name) {
		c.drop(view, true)
	}
	for _, column := range slices.Clone(t.Columns) {
		if HasName(column.Inputs, name) {
			c.dropColumn(t, column.Name, true)
		}
	}
}

// dropFromIndexes shortens the indexes that hold a column, as MySQL does, or else drops them.
func (c *Catalog) dropFromIndexes(t *Table, column string, primary bool) {
	if primary && !c.isMySQL() {
		c.dropIndex(t, "primary", false)
	}
	for _, index := range slices.Clone(t.Indexes) {
		switch {
		case !HasName(index.Columns, column) && !HasName(index.Others, column):
		case c.isMySQL() && len(index.Columns) > 1:
			t.Index(index.Name).Columns = slices.DeleteFunc(slices.Clone(index.Columns), func(name string) bool {
				return SameName(name, column)
			})
		default:
			c.dropIndex(t, index.Name, false)
		}
	}
}

// dropObject takes a copy, because what it drops besides moves the others.
func (c *Catalog) dropObject(o Object, cascade bool) {
	var users dependents
	if cascade && c.isPostgres() {
		users = c.dependentsOf(&o)
	}
	c.Objects = slices.DeleteFunc(c.Objects, func(other Object) bool {
		return other.ObjectName == o.ObjectName && c.isSame(&other, &o)
	})
	c.markRemoved(o.ObjectName)
	for _, trigger := range users.triggers {
		c.dropObject(trigger, false)
	}
	for _, view := range users.views {
		c.drop(view, true)
	}
	for _, ref := range users.columns {
		t := c.Table(ref.Table)
		if t == nil || t.Column(ref.Column) == nil {
			continue
		}
		if column := t.Column(ref.Column); column.Generated || o.Kind == Type {
			c.dropColumn(t, ref.Column, true)
		} else {
			column.HasDefault, column.Counter, column.Uses = false, false, nil
		}
	}
}

// dependents is what PostgreSQL does not let outlive an object.
type dependents struct {
	triggers []Object
	views    []*Table
	// columns have it as their type, or in their default or expression.
	columns []Ref
}

func (c *Catalog) dependentsOf(o *Object) (found dependents) {
	if o.Kind.OfTable() || len(c.Find(o.ObjectName)) > 1 { // which overload is meant is not known
		return found
	}
	names := func(name ObjectName) bool { return c.means(name, o) }
	for _, other := range c.Objects {
		if other.Kind == Trigger && o.Kind == Function && HasName(other.Code.Invokes, o.Name.Name) {
			found.triggers = append(found.triggers, other)
		}
	}
	found.views = c.where(func(t *Table) bool { return slices.ContainsFunc(t.Uses, names) })
	uses := func(column Column) bool {
		return slices.ContainsFunc(column.Uses, names) || o.Kind == Type && names(column.TypeName())
	}
	for _, t := range c.where(func(t *Table) bool { return !t.View && slices.ContainsFunc(t.Columns, uses) }) {
		for _, column := range t.Columns {
			if uses(column) {
				found.columns = append(found.columns, Ref{t.Name, column.Name})
			}
		}
	}
	return found
}

func (c *Catalog) inSchema(name Name, schema string) bool {
	return SameName(name.Schema, c.Local(Name{Schema: schema}).Schema)
}

func (c *Catalog) dropSchema(schema string) {
	for _, t := range c.where(func(t *Table) bool { return c.inSchema(t.Name, schema) }) {
		c.drop(t, true)
	}
	c.dropObjects(func(o *Object) bool {
		if o.Kind == Schema {
			return SameName(o.Name.Name, schema)
		}
		return !o.Kind.OfTable() && c.inSchema(o.Name, schema)
	})
}
