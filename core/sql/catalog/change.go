package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Op is the kind of a Change.
type Op uint8

// The operations, with the fields of Change that each uses beside Table.
const (
	CreateTable     Op = iota // Definition, Like, Replace, PrimaryKeys
	DropTable                 // Kind
	RenameTable               // To
	CommentTable              // Column.Comment
	LoseTrack                 // the table changed in a way that was not understood
	AddColumn                 // Column, After
	DropColumn                // Name
	RenameColumn              // Name, Column.Name
	RedefineColumn            // Name, Column, After
	SetType                   // Name, Column.Type, Converts
	SetNotNull                // Name, Column.NotNull
	SetDefault                // Name, Column.HasDefault, Column.Uses
	SetIdentity               // Name, Column.Counter, Column.Always
	SetInvisible              // Name, Column.Invisible
	CommentColumn             // Name, Column.Comment
	AddPrimaryKey             // Key.Columns, Key.Name; or Name, an index that becomes the key
	DropPrimaryKey            //
	AddForeignKey             // Key
	DropForeignKey            // Name
	DropForeignKeys           //
	DropConstraint            // Name, of any kind
	DropSchema                // Table.Schema
	RenameSchema              // Table.Schema, To.Schema

	AddIndex       // Index; Name, an index that becomes the constraint
	DropIndex      // Name; Table.Name may be empty
	RenameIndex    // Name, To.Name; also for a constraint, and Table.Name may be empty
	HideIndex      // Name, Index.Hidden
	AddCheck       // Check
	Attach         // To, the parent; Kind
	Detach         // To, the parent
	EnableTrigger  // Name, or none for all
	DisableTrigger // the same

	// The rest have no Table.

	CreateObject  // Object, Replace
	DropObject    // Object
	RenameObject  // Object, To
	AddValue      // Object, Name
	RenameValue   // Object, Name, To.Name
	OwnSequence   // Object, with its Table and Column
	SetSearchPath // Path
	RunQuery      // Name, the text of a statement on rows
	CallRoutine   // Object
	RunUnknown    // Name, a digest of the SQL; Kind, unless that is put together at run time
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
	// Path is the script's search path, if it gave the table no schema.
	Path []string
	// Optional marks a change guarded by IF EXISTS or the like: where it does
	// not fit, it does nothing.
	Optional bool
	// Cascade also drops what depends on what is dropped.
	Cascade bool
	// Exact says that case matters in its names.
	Exact bool
	// Only keeps it from the tables that inherit.
	Only bool
	// Replace marks OR REPLACE, or a column that goes as another comes.
	Replace bool
	// Converts marks a new type with a USING clause.
	Converts bool
	// PrimaryKeys counts those that the statement of a new table declares.
	PrimaryKeys int
	// Unchecked says that keys cannot stand in its way: the script turned them off, or replaces the one that it drops.
	Unchecked bool
	// Together names all the tables or columns that the statement drops.
	Together []string
	// Kind is what the statement calls the table, where it says. Without one, a new view may replace another.
	Kind       Kind
	Definition *Table
	// Like lists tables whose columns come before the Definition's own.
	Like   []Name
	To     Name
	Name   string
	Column Column
	After  string
	// Default is the column's, if that is a string. The catalog does not keep it.
	Default string
	Key     ForeignKey
	Index   *Index
	Check   *Check
	Object  *Object
}

// ShapesTable reports whether the change bears on which tables, columns and keys there are.
func (change *Change) ShapesTable() bool { return change.Op < AddIndex }

// ErrNoTable is wrapped by the error for a change to a table that does not exist.
var ErrNoTable = errors.New("does not exist")

// Apply makes a change, and records the Obstacle that it meets. It returns an error for a table or column that is
// missing or is there already; one that is declared a second time is replaced all the same.
func (c *Catalog) Apply(change *Change) error {
	if change.Optional && c.misspells(change) {
		return nil
	}
	c.noteObstacle(change)
	if err := c.apply(change); err != nil && !change.Optional {
		return err
	}
	return nil
}

// Target returns the table that a change is about, or nil.
func (c *Catalog) Target(change *Change) *Table {
	if change.Table.Name == "" {
		if change.Op == DropIndex || change.Op == RenameIndex {
			return c.indexed(Name{Schema: change.Table.Schema, Name: change.Name})
		}
		return nil
	}
	t := c.Table(change.Table)
	if t != nil || change.Op == CreateTable {
		return t
	}
	if t = c.Search(change.Path, change.Table.Name); t == nil && change.Table.Schema == "" && change.Op != DropTable {
		if others := c.Elsewhere(change.Table.Name); len(others) == 1 {
			return others[0]
		}
	}
	return t
}

// misspells reports whether a change finds its table or column only by ignoring case that matters.
func (c *Catalog) misspells(change *Change) bool {
	if !change.Exact || change.Op == CreateTable || change.Table.Name == "" {
		return false
	}
	t := c.Target(change)
	if t == nil || t.Exact && t.Name.Name != change.Table.Name {
		return t != nil
	}
	column := t.Column(change.Name)
	return change.Op > AddColumn && change.Op <= CommentColumn && column != nil && column.Exact &&
		column.Name != change.Name
}

func (c *Catalog) apply(change *Change) error {
	t := c.Target(change)
	switch {
	case change.Op == CreateTable:
		return c.create(change)
	case change.Op == DropSchema:
		c.dropSchema(change.Table.Schema)
	case change.Op == RenameSchema:
		c.renameSchema(change.Table.Schema, change.To.Schema)
	case change.Op >= CreateObject:
		c.applyToObject(change)
	case t != nil:
		return c.alter(t, change)
	case change.Op == RenameTable && c.renameNonTable(change), !change.ShapesTable():
	default:
		return fmt.Errorf("table %s %w", change.Table, ErrNoTable)
	}
	return nil
}

func (c *Catalog) create(change *Change) error {
	existing := c.Table(change.Table)
	if existing != nil && existing.Exact && change.Exact && existing.Name.Name != change.Table.Name {
		existing = nil
	}
	if existing != nil && change.Optional && !change.Replace {
		return nil
	}
	t := change.Definition.Clone()
	t.Name, t.Exact = c.Local(change.Table), change.Exact
	for i := range t.Columns {
		t.Columns[i].Exact = change.Exact
	}
	c.copyModels(t, change)
	for i := range t.Columns {
		c.settleColumn(t, &t.Columns[i])
	}
	c.nameConstraints(t)
	c.Put(t)
	if existing != nil && !t.View {
		return fmt.Errorf("table %s already exists", change.Table)
	}
	return nil
}

// copyModels gives a new table what it takes from LIKE and from its parents.
func (c *Catalog) copyModels(t *Table, change *Change) {
	for _, name := range slices.Backward(change.Like) {
		model := cmp.Or(c.Table(name), c.Search(change.Path, name.Name))
		if model == nil {
			t.Open = true
			continue
		}
		columns := slices.DeleteFunc(slices.Clone(model.Columns), func(c Column) bool { return t.Column(c.Name) != nil })
		parent := slices.Index(t.Parents, name)
		// PostgreSQL copies keys and defaults only on request, and a plain child inherits no keys.
		keys := !c.isPostgres() || t.Partition || change.Kind == WholeCopy
		for i := range columns {
			column := &columns[i]
			column.Primary = column.Primary && keys
			column.Counter = column.Counter && !c.isPostgres() // the sequence stays the model's
			if !keys && parent < 0 && change.Kind != DefaultsCopy {
				column.HasDefault, column.Generated, column.Always, column.Uses = false, false, false, nil
			}
		}
		t.Open, t.Columns = t.Open || model.Open, append(columns, t.Columns...)
		if parent >= 0 {
			t.Parents[parent] = model.Name
		}
		if keys || parent >= 0 {
			t.Checks = append(t.Checks, model.Checks...)
		}
		for _, index := range model.Indexes {
			if c.isPostgres() {
				index.Name = ""
			}
			if keys {
				t.Indexes = append(t.Indexes, index)
			}
		}
	}
}

func (c *Catalog) alter(t *Table, change *Change) error {
	switch change.Op {
	case DropTable:
		c.drop(t, change.Cascade)
	case RenameTable:
		c.rename(t, change.To, change.Exact)
	case CommentTable:
		t.Comment = change.Column.Comment
	case LoseTrack:
		t.Open, t.Drifted = true, true
	case Attach:
		if parent := c.Table(change.To); parent != nil && !c.descends(parent, t) {
			t.Parents, t.Partition = append(t.Parents, parent.Name), change.Kind == PartitionKind
		}
	case EnableTrigger, DisableTrigger:
		c.switchTriggers(t, change)
	case Detach:
		t.Parents = slices.DeleteFunc(t.Parents, func(parent Name) bool { return SameName(parent.Name, change.To.Name) })
		t.Partition = false
	default:
		if change.Op <= CommentColumn {
			return c.alterFamily(t, change)
		}
		c.alterConstraint(t, change)
	}
	return nil
}

// descends reports whether t is the ancestor, or inherits from it.
func (c *Catalog) descends(t, ancestor *Table) bool { return slices.Contains(c.family(ancestor), t) }

// family returns a table and all that inherit from it, parents first.
func (c *Catalog) family(t *Table) []*Table {
	family := []*Table{t}
	for i := 0; i < len(family); i++ {
		for _, child := range c.Children(family[i]) {
			if !slices.Contains(family, child) {
				family = append(family, child)
			}
		}
	}
	return family
}
