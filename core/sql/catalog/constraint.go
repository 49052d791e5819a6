package catalog

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/dialect"
)

// An Index is an index or a unique constraint.
type Index struct {
	Name string `json:"name"`
	// Columns are its keys, or the columns that they mention if Expression is set.
	Columns    []string `json:"columns"`
	Expression bool     `json:"expression,omitempty"`
	Unique     bool     `json:"unique,omitempty"`
	FullText   bool     `json:"fullText,omitempty"`
	// Constraint says that it was declared as one.
	Constraint bool `json:"constraint,omitempty"`
	// Deferrable keeps an upsert from relying on it, and Hidden a hint.
	Deferrable bool `json:"deferrable,omitempty"`
	Hidden     bool `json:"hidden,omitempty"`
	// Partial marks an index of the rows that meet a condition, and Others lists the columns in that or in INCLUDE.
	Partial bool     `json:"partial,omitempty"`
	Others  []string `json:"others,omitempty"`
}

// A Check is a CHECK constraint, as far as a statement's text can be held against it.
type Check struct {
	Name string
	// Columns are those that it mentions, and Required those that it keeps from being NULL.
	Columns, Required []string
	// Values, if any, are all that its one column may hold.
	Values []string
	// Digest changes with the condition.
	Digest string
}

// UniqueKeys returns the primary key and the unique indexes.
func (t *Table) UniqueKeys() []Index {
	keys := slices.DeleteFunc(slices.Clone(t.Indexes), func(index Index) bool { return !index.Unique })
	if primary := t.PrimaryKey(); primary != nil {
		keys = slices.Insert(keys, 0, Index{Name: t.PrimaryName, Columns: primary, Unique: true, Constraint: true})
	}
	return keys
}

// Index returns the index or key with this name, or nil.
func (t *Table) Index(name string) *Index {
	if i := slices.IndexFunc(t.Indexes, func(index Index) bool { return SameName(index.Name, name) }); i >= 0 {
		return &t.Indexes[i]
	}
	if t.isPrimary(name) {
		return &t.UniqueKeys()[0]
	}
	return nil
}

// IndexName returns the name by which Extras.Removed knows one of the table's indexes.
func (t *Table) IndexName(index string) ObjectName {
	return ObjectName{IndexKind, Name{Schema: t.Name.Schema, Name: t.Name.Name + "." + index}}
}

func (t *Table) isPrimary(name string) bool {
	return (SameName(name, t.PrimaryName) || SameName(name, "primary")) && t.PrimaryKey() != nil
}

// indexed returns the table that has an index, preferring one in the index's schema.
func (c *Catalog) indexed(index Name) *Table {
	tables := c.where(func(t *Table) bool { return t.Index(index.Name) != nil })
	for _, t := range tables {
		if SameName(t.Name.Schema, c.Local(index).Schema) {
			return t
		}
	}
	if len(tables) == 1 {
		return tables[0]
	}
	return nil
}

func (c *Catalog) alterConstraint(t *Table, change *Change) {
	switch change.Op {
	case AddPrimaryKey:
		c.addPrimaryKey(t, change)
	case AddForeignKey:
		key := change.Key
		key.Columns, key.TargetColumns = slices.Clone(key.Columns), slices.Clone(key.TargetColumns)
		t.ForeignKeys = append(t.ForeignKeys, key)
	case AddIndex:
		c.addIndex(t, change)
	case AddCheck:
		for _, member := range c.family(t) {
			member.Checks = append(member.Checks, *change.Check)
			c.nameConstraints(member)
		}
	case DropForeignKeys:
		t.ForeignKeys = nil
	case DropPrimaryKey:
		c.dropIndex(t, "primary", change.Cascade)
	case DropIndex:
		c.dropIndex(t, change.Name, change.Cascade)
		return
	case HideIndex:
		if index := t.Index(change.Name); index != nil {
			index.Hidden = change.Index.Hidden
		}
	case RenameIndex:
		c.renameConstraint(t, change.Name, change.To.Name)
	default:
		c.dropConstraint(t, change)
	}
	c.nameConstraints(t)
}

func (c *Catalog) addPrimaryKey(t *Table, change *Change) {
	columns := change.Key.Columns
	if index := t.Index(change.Name); change.Name != "" && index != nil {
		columns = index.Columns
		t.Indexes = slices.DeleteFunc(t.Indexes, func(index Index) bool { return SameName(index.Name, change.Name) })
	}
	for _, name := range columns {
		if column := t.Column(name); column != nil {
			column.Primary, column.NotNull = true, true
		}
	}
	t.PrimaryName = cmp.Or(change.Key.Name, change.Name)
}

func (c *Catalog) addIndex(t *Table, change *Change) {
	switch adopted := t.Index(change.Name); {
	case change.Name != "" && adopted != nil:
		adopted.Name, adopted.Constraint = cmp.Or(change.Index.Name, adopted.Name), true
	case change.Index.Name == "" || t.Index(change.Index.Name) == nil:
		t.Indexes = append(t.Indexes, *change.Index)
	}
}

func (c *Catalog) dropConstraint(t *Table, change *Change) {
	keys, checks := len(t.ForeignKeys), len(t.Checks)
	t.ForeignKeys = slices.DeleteFunc(t.ForeignKeys, func(key ForeignKey) bool { return SameName(key.Name, change.Name) })
	if change.Op == DropConstraint && keys == len(t.ForeignKeys) {
		for _, member := range c.family(t) {
			member.Checks = slices.DeleteFunc(member.Checks, func(check Check) bool { return SameName(check.Name, change.Name) })
		}
	}
	if keys != len(t.ForeignKeys) && c.isMySQL() { // its index stays
		c.markRemoved(ObjectName{foreignKeyKind, t.IndexName(change.Name).Name})
	}
	if keys != len(t.ForeignKeys) || checks != len(t.Checks) {
		return
	}
	t.Drifted = t.Drifted || t.Index(change.Name) == nil && !change.Optional
	if change.Op == DropConstraint {
		c.dropIndex(t, change.Name, change.Cascade)
	}
}

func (c *Catalog) dropIndex(t *Table, name string, cascade bool) {
	c.markRemoved(t.IndexName(name))
	if index := t.Index(name); index != nil && cascade && c.isPostgres() {
		c.dropKeysTo(t, func(columns []string) bool { return SameNames(columns, index.Columns) })
	}
	if t.isPrimary(name) {
		t.PrimaryName = ""
		for i := range t.Columns {
			t.Columns[i].Primary = false
		}
	}
	t.Indexes = slices.DeleteFunc(t.Indexes, func(index Index) bool { return SameName(index.Name, name) })
}

func (c *Catalog) renameConstraint(t *Table, from, to string) {
	c.markRemoved(t.IndexName(from))
	for _, name := range t.constraintNames() {
		if SameName(*name, from) {
			*name = to
		}
	}
}

func (t *Table) constraintNames() []*string {
	names := []*string{&t.PrimaryName}
	for i := range t.Indexes {
		names = append(names, &t.Indexes[i].Name)
	}
	for i := range t.Checks {
		names = append(names, &t.Checks[i].Name)
	}
	for i := range t.ForeignKeys {
		names = append(names, &t.ForeignKeys[i].Name)
	}
	return names
}

// nameConstraints finishes a table's new constraints. Those without a name get the one that the server would choose,
// by which later scripts drop them.
func (c *Catalog) nameConstraints(t *Table) {
	if t.PrimaryName == "" && !c.isMySQL() && t.PrimaryKey() != nil {
		t.PrimaryName = postgresName(t.Name.Name, nil, "pkey")
	}
	for i := range t.Indexes {
		index := &t.Indexes[i]
		if index.Name == "" {
			index.Name = c.indexName(t, index)
		}
		if index.Expression {
			index.Columns = t.columnsAmong(index.Columns)
		}
		index.Others = t.columnsAmong(index.Others)
	}
	for i := range t.Checks {
		check := &t.Checks[i]
		check.Columns = t.columnsAmong(check.Columns)
		if check.Name == "" {
			check.Name = c.checkName(t, check)
		}
	}
	for i := range t.ForeignKeys {
		switch key := &t.ForeignKeys[i]; {
		case key.Name != "":
		case c.isMySQL():
			key.Name = t.unusedName("", t.Name.Name+"_ibfk_", 1)
		default:
			key.Name = postgresName(t.Name.Name, key.Columns, "fkey")
		}
	}
}

func (c *Catalog) indexName(t *Table, index *Index) string {
	if c.isMySQL() && len(index.Columns) > 0 {
		return t.unusedName(index.Columns[0], index.Columns[0]+"_", 2)
	}
	columns, suffix := index.Columns, "idx"
	if index.Expression {
		columns = columns[:min(len(columns), 1)] // the function's name
	}
	if index.Constraint {
		suffix = "key"
	}
	name := postgresName(t.Name.Name, columns, suffix)
	return t.unusedName(name, name, 1)
}

func (c *Catalog) checkName(t *Table, check *Check) string {
	switch {
	case c.Dialect == dialect.MariaDB:
		return t.unusedName("", "CONSTRAINT_", 1)
	case c.isMySQL():
		return t.unusedName("", t.Name.Name+"_chk_", 1)
	}
	name := postgresName(t.Name.Name, nil, "check")
	if len(check.Columns) == 1 {
		name = postgresName(t.Name.Name, check.Columns, "check")
	}
	return t.unusedName(name, name, 1)
}

// unusedName returns name if it is free, or else the stem with the first free number from n on.
func (t *Table) unusedName(name, stem string, n int) string {
	taken := t.constraintNames()
	for ; name == "" || slices.ContainsFunc(taken, func(other *string) bool { return SameName(*other, name) }); n++ {
		name = stem + strconv.Itoa(n)
	}
	return name
}

// postgresName joins the parts of a name as PostgreSQL does, shortening the longer one until all fits.
func postgresName(table string, columns []string, suffix string) string {
	const identifierBytes = 63
	middle := ""
	if len(columns) > 0 {
		middle = "_" + strings.Join(columns, "_")
	}
	for len(table)+len(middle)+1+len(suffix) > identifierBytes {
		if len(table) >= len(middle) {
			table = table[:len(table)-1]
		} else {
			middle = middle[:len(middle)-1]
		}
	}
	return strings.ToValidUTF8(table+middle, "") + "_" + suffix
}
