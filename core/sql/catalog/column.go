package catalog

import (
	"fmt"
	"slices"
)

// alterFamily changes a column of a table, and of those that inherit it.
func (c *Catalog) alterFamily(t *Table, change *Change) error {
	if change.Only || change.Op == CommentColumn || change.Op == SetIdentity {
		return c.alterColumn(t, change)
	}
	family := c.family(t)
	err := c.alterColumn(t, change)
	inherited := *change
	inherited.Column.Counter = false
	for _, child := range family[1:] {
		_ = c.alterColumn(child, &inherited) // a child may have the column of its own
	}
	return err
}

func (c *Catalog) alterColumn(t *Table, change *Change) error {
	if change.Op == AddColumn {
		return c.addColumn(t, change)
	}
	column := t.Column(change.Name)
	if column == nil && t.Open {
		return nil
	}
	if column == nil {
		return fmt.Errorf("table %s has no column %s", t.Name, change.Name)
	}
	switch change.Op {
	case DropColumn:
		c.dropColumn(t, column.Name, change.Cascade)
	case RenameColumn:
		c.renameColumn(t, column, change.Column.Name)
		column.Exact = change.Exact
	case RedefineColumn:
		c.renameColumn(t, column, change.Column.Name)
		primary := column.Primary || change.Column.Primary
		*column = change.Column
		column.Primary, column.NotNull = primary, column.NotNull || primary
		c.settleColumn(t, column)
		t.move(column.Name, change.After)
	case SetType:
		column.Type = change.Column.Type
	case SetNotNull:
		column.NotNull = change.Column.NotNull
	case SetDefault:
		column.HasDefault, column.Uses = change.Column.HasDefault, change.Column.Uses
		column.Generated, column.Inputs = false, nil
	case SetIdentity:
		c.setIdentity(t, column, change.Column)
	case SetInvisible:
		column.Invisible = change.Column.Invisible
	default:
		column.Comment = change.Column.Comment
	}
	return nil
}

func (c *Catalog) addColumn(t *Table, change *Change) error {
	if existing := t.clash(change.Column.Name, change.Exact); existing != nil {
		return fmt.Errorf("table %s already has a column %s", t.Name, existing.Name)
	}
	t.Columns = append(t.Columns, change.Column)
	column := &t.Columns[len(t.Columns)-1]
	column.Exact = change.Exact
	c.settleColumn(t, column)
	t.move(change.Column.Name, change.After)
	return nil
}

// clash returns the column that keeps another from having this name, or nil.
func (t *Table) clash(name string, exact bool) *Column {
	if existing := t.Column(name); existing != nil && (existing.Name == name || !exact || !existing.Exact) {
		return existing
	}
	return nil
}

// settleColumn finishes a new definition: it keeps the inputs that are columns, and gives a counter its sequence.
func (c *Catalog) settleColumn(t *Table, column *Column) {
	if column.Generated {
		column.Inputs = slices.DeleteFunc(t.columnsAmong(column.Inputs), func(name string) bool {
			return name == column.Name
		})
	}
	if column.Counter && c.isPostgres() && len(column.Uses) == 0 {
		name := ObjectName{Sequence, Name{Schema: t.Name.Schema,
			Name: postgresName(t.Name.Name, []string{column.Name}, "seq")}}
		column.Uses = []ObjectName{name}
		c.putObject(Object{ObjectName: name, Place: column.Place, Table: t.Name, Column: column.Name})
	}
}

func (c *Catalog) setIdentity(t *Table, column *Column, to Column) {
	if column.Counter && !to.Counter {
		c.dropOwned(t, column.Name)
	}
	column.Counter, column.Always, column.HasDefault = to.Counter, to.Always, to.Counter
	if len(column.Uses) == 0 {
		column.Uses = to.Uses
	}
	c.settleColumn(t, column)
}

func (t *Table) move(name, after string) {
	if after == "" || after != First && (t.position(after) < 0 || SameName(name, after)) {
		return
	}
	from := t.position(name)
	column := t.Columns[from]
	t.Columns = slices.Delete(t.Columns, from, from+1)
	t.Columns = slices.Insert(t.Columns, t.position(after)+1, column)
}

// Required reports whether the column refuses NULL, by its definition or by a check.
func (t *Table) Required(column *Column) bool {
	return column.NotNull || slices.ContainsFunc(t.Checks, func(check Check) bool {
		return HasName(check.Required, column.Name)
	})
}
