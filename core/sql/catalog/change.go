package catalog

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cascade-graph/cascade/core/sql/dialect"
)

// Op is the kind of a Change.
type Op uint8

// The operations, with the fields of Change that each uses beside Table.
const (
	CreateTable    Op = iota // Definition, Like
	DropTable                //
	RenameTable              // To
	CommentTable             // Column.Comment
	LoseTrack                // the table changed in a way that was not understood
	AddColumn                // Column, After
	DropColumn               // Name
	RenameColumn             // Name, Column.Name
	RedefineColumn           // Name, Column, After
	SetType                  // Name, Column.Type
	SetNotNull               // Name, Column.NotNull
	SetDefault               // Name, Column.HasDefault
	CommentColumn            // Name, Column.Comment
	AddPrimaryKey            // Key.Columns
	DropPrimaryKey           //
	AddForeignKey            // Key
	DropForeignKey           // Name
	DropSchema               // Table.Schema
)

// First as Change.After puts a column before all others.
const First = "\x00"

// A Change is one step of a schema script. Applying it leaves it as it was.
type Change struct {
	Op    Op
	Table Name
	Place Place
	// Database is the one that the script had selected, if any.
	Database string
	// Optional marks a change guarded by IF EXISTS or the like: where it does
	// not fit, it does nothing.
	Optional bool
	// Cascade also drops the views that depend on what is dropped.
	Cascade    bool
	Definition *Table
	// Like lists tables whose columns come before the Definition's own.
	Like   []Name
	To     Name
	Name   string
	Column Column
	After  string
	Key    ForeignKey
}

// ErrNoTable is wrapped by the error for a change to a table that does not exist.
var ErrNoTable = errors.New("does not exist")

// Apply makes a change. It returns the error that the database would give; a
// table or column that is declared a second time is replaced all the same.
func (c *Catalog) Apply(change *Change) error {
	if err := c.apply(change); err != nil && !change.Optional {
		return err
	}
	return nil
}

// Target returns the table that a change is about, or nil.
func (c *Catalog) Target(change *Change) *Table {
	t := c.Table(change.Table)
	if t == nil && change.Table.Schema == "" && change.Op != CreateTable && change.Op != DropTable {
		if others := c.Elsewhere(change.Table.Name); len(others) == 1 {
			return others[0]
		}
	}
	return t
}

func (c *Catalog) apply(change *Change) error {
	switch change.Op {
	case CreateTable:
		return c.create(change)
	case DropSchema:
		for _, t := range c.Sorted() {
			if SameName(t.Name.Schema, c.Local(change.Table).Schema) {
				c.drop(t, true)
			}
		}
		return nil
	default:
	}
	t := c.Target(change)
	if t == nil {
		return fmt.Errorf("table %s %w", change.Table, ErrNoTable)
	}
	return c.alter(t, change)
}

func (c *Catalog) create(change *Change) error {
	existing := c.Table(change.Table)
	if existing != nil && change.Optional {
		return nil
	}
	t := change.Definition.Clone()
	t.Name = change.Table
	for _, name := range slices.Backward(change.Like) {
		model := c.Table(name)
		if t.Open = t.Open || model == nil || model.Open; model != nil {
			inherited := slices.DeleteFunc(slices.Clone(model.Columns), func(c Column) bool { return t.Column(c.Name) != nil })
			t.Columns = append(inherited, t.Columns...)
		}
	}
	c.Put(t)
	if existing != nil && !t.View {
		return fmt.Errorf("table %s already exists", change.Table)
	}
	return nil
}

func (c *Catalog) alter(t *Table, change *Change) error {
	switch change.Op {
	case DropTable:
		c.drop(t, change.Cascade)
	case RenameTable:
		c.rename(t, change.To)
	case CommentTable:
		t.Comment = change.Column.Comment
	case LoseTrack:
		t.Open = true
	case AddColumn:
		return t.add(change)
	case AddPrimaryKey:
		for _, name := range change.Key.Columns {
			if column := t.Column(name); column != nil {
				column.Primary, column.NotNull = true, true
			}
		}
	case DropPrimaryKey:
		for i := range t.Columns {
			t.Columns[i].Primary = false
		}
	case AddForeignKey:
		key := change.Key
		key.Columns, key.TargetColumns = slices.Clone(key.Columns), slices.Clone(key.TargetColumns)
		t.ForeignKeys = append(t.ForeignKeys, key)
	case DropForeignKey:
		t.ForeignKeys = slices.DeleteFunc(t.ForeignKeys, func(key ForeignKey) bool { return SameName(key.Name, change.Name) })
	default:
		return c.alterColumn(t, change)
	}
	return nil
}

func (c *Catalog) alterColumn(t *Table, change *Change) error {
	column := t.Column(change.Name)
	if column == nil && t.Open {
		return nil
	}
	if column == nil {
		return fmt.Errorf("table %s has no column %s", t.Name, change.Name)
	}
	switch change.Op {
	case DropColumn:
		c.dropColumn(t, change.Name, change.Cascade)
	case RenameColumn:
		c.renameColumn(t, column, change.Column.Name)
	case RedefineColumn:
		c.renameColumn(t, column, change.Column.Name)
		primary := column.Primary || change.Column.Primary
		*column = change.Column
		column.Primary, column.NotNull = primary, column.NotNull || primary
		t.move(column.Name, change.After)
	case SetType:
		column.Type = change.Column.Type
	case SetNotNull:
		column.NotNull = change.Column.NotNull
	case SetDefault:
		column.HasDefault = change.Column.HasDefault
	default:
		column.Comment = change.Column.Comment
	}
	return nil
}

func (t *Table) add(change *Change) error {
	if existing := t.Column(change.Column.Name); existing != nil {
		return fmt.Errorf("table %s already has a column %s", t.Name, existing.Name)
	}
	t.Columns = append(t.Columns, change.Column)
	t.move(change.Column.Name, change.After)
	return nil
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

func (c *Catalog) drop(t *Table, cascade bool) {
	delete(c.Tables, c.Key(t.Name))
	c.Gone[c.Key(t.Name)] = ""
	if cascade {
		c.dropViewsOf(t, "")
	}
}

func (c *Catalog) dropColumn(t *Table, name string, cascade bool) {
	t.Columns = slices.DeleteFunc(t.Columns, func(c Column) bool { return SameName(c.Name, name) })
	t.ForeignKeys = slices.DeleteFunc(t.ForeignKeys, func(key ForeignKey) bool {
		return slices.ContainsFunc(key.Columns, func(column string) bool { return SameName(column, name) })
	})
	if cascade {
		c.dropViewsOf(t, name)
	}
}

func (c *Catalog) dropViewsOf(t *Table, column string) {
	if c.Dialect.Family() == dialect.MySQL { // accepts CASCADE and ignores it
		return
	}
	for _, view := range c.Tables {
		if view.View && slices.ContainsFunc(view.Dependencies(), func(ref Ref) bool {
			return c.Key(ref.Table) == c.Key(t.Name) && SameName(ref.Column, column)
		}) {
			c.drop(view, true)
		}
	}
}

func (c *Catalog) rename(t *Table, to Name) {
	if to.Schema == "" {
		to.Schema = t.Name.Schema
	}
	c.follow(t, func(table *Name, _ *string) { *table = to })
	delete(c.Tables, c.Key(t.Name))
	c.Gone[c.Key(t.Name)] = c.Local(to).String()
	t.Name = to
	c.Put(t)
}

func (c *Catalog) renameColumn(t *Table, column *Column, to string) {
	from := column.Name
	if column.Name = to; from == to {
		return
	}
	update := func(_ *Name, name *string) {
		if SameName(*name, from) {
			*name = to
		}
	}
	c.follow(t, update)
	for _, key := range t.ForeignKeys {
		for i := range key.Columns {
			update(nil, &key.Columns[i])
		}
	}
}

// follow visits the references to t that the database updates on a rename:
// foreign keys, and views where they are not stored as text.
func (c *Catalog) follow(t *Table, update func(table *Name, column *string)) {
	key := c.Key(t.Name)
	followRefs := func(refs []Ref) {
		for i := range refs {
			if c.Key(refs[i].Table) == key {
				update(&refs[i].Table, &refs[i].Column)
			}
		}
	}
	for _, other := range c.Tables {
		for i := range other.ForeignKeys {
			if foreign := &other.ForeignKeys[i]; c.Key(foreign.Target) == key {
				update(&foreign.Target, new(string))
				for j := range foreign.TargetColumns {
					update(&foreign.Target, &foreign.TargetColumns[j])
				}
			}
		}
		if other.View && (c.Dialect.Family() == dialect.PostgreSQL || c.Dialect == dialect.SQLite) {
			followRefs(other.Reads)
			for _, column := range other.Columns {
				followRefs(column.Sources)
			}
		}
	}
}
