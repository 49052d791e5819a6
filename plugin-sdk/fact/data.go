package fact

// A Statement is one access to a database: SQL for the core to analyse, tables
// and columns that an ORM has already named, or both.
type Statement struct {
	// ID starts with StatementPrefix and is unique in the project, but for
	// variants that differ in Dialect.
	ID   string `msgpack:"id"`
	Name string `msgpack:"name,omitempty"`
	Span Span   `msgpack:"span"`
	// Digest changes when the statement's own source does, comments and layout aside.
	Digest uint64 `msgpack:"digest,omitempty"`
	// Specializes makes this a copy of that statement for one call site. A copy
	// reaches only what it lists itself.
	Specializes string `msgpack:"specializes,omitempty"`
	// Shared makes this a part that many statements have in common, such as loading
	// an entity. Statements, shared ones too, run it by Executes edges, which may form
	// cycles; code does not run it directly. Answers never show it: its accesses, joins
	// and breaks are those of each statement that runs it, at the path's weakest grade.
	Shared bool `msgpack:"shared,omitempty"`
	// SQL holds renderings that together cover every branch. Parameters are
	// "?", "$1" or ":name"; text spliced in at run time is a Hole.
	SQL []string `msgpack:"sql,omitempty"`
	// Parameters names the "?" of each rendering, in order, for the flow of values. Without it they are numbered.
	Parameters [][]string `msgpack:"parameters,omitempty"`
	// Combined says that SQL pairs the values of several variables freely, so that
	// some renderings may never run. A name counts as missing only if all of them have it wrong.
	Combined bool `msgpack:"combined,omitempty"`
	// Scoped are the columns that a plugin adds for each of the statement's tables that has them, as for
	// tenants: it compares them, and gives them a value in an insert.
	Scoped []string `msgpack:"scoped,omitempty"`
	// Mangled says that the names in Accesses were made identifiers by a code generator,
	// so an underscore may stand for a space or a hyphen.
	Mangled bool `msgpack:"mangled,omitempty"`
	// Certain, if it is given, is SQL without the parts that only some runs send. What SQL touches and Certain
	// does not is then SOUND_SET. It serves for nothing but that grade.
	Certain []string `msgpack:"certain,omitempty"`
	// Dialect marks a variant written for one dialect. Among statements with one
	// id the core keeps the project's dialect, then the unmarked one.
	Dialect string `msgpack:"dialect,omitempty"`
	// DataSource names the data source where the code chooses one.
	DataSource string   `msgpack:"dataSource,omitempty"`
	Accesses   []Access `msgpack:"accesses,omitempty"`
	Joins      []Join   `msgpack:"joins,omitempty"`
	Faults     []Fault  `msgpack:"faults,omitempty"`
	Results    []Result `msgpack:"results,omitempty"`
}

// A Result is a column of a statement's result that the code reads by name. A
// mapper passes over one that the SQL does not select, so only the core can judge it.
type Result struct {
	Column string `msgpack:"column"`
	// Into names what the value goes to, such as "Order.note".
	Into string `msgpack:"into"`
	// Lost says that the code's model lacks Into, which fails if the column is selected.
	Lost bool `msgpack:"lost,omitempty"`
}

// A Fault is a name in a statement that the code's own model lacks, such as a
// field that its entity has lost. The schema cannot show it, so the lane does.
type Fault struct {
	// Cause is a clause such as "Order has no field note". It identifies the
	// fault from one commit to the next, so it holds no line number.
	Cause string `msgpack:"cause"`
	// Line is in the shard's file; zero stands for the statement's.
	Line int `msgpack:"line,omitempty"`
	// Doubt says why the name may exist after all. It is empty when the fault is certain.
	Doubt string `msgpack:"doubt,omitempty"`
	// Tolerated marks a fault that the library passes over in silence, losing
	// the value, or one too doubtful to report by itself. It counts only
	// against the change that brings it in.
	Tolerated bool `msgpack:"tolerated,omitempty"`
}

// AllColumns as Access.Column stands for every column of the table.
const AllColumns = "*"

// KeyColumns, in an Access that reads, stands for the table's primary key. On both sides
// of a Join it stands for the foreign keys between the two tables, which are then read.
const KeyColumns = "(key)"

// An Access names a table, or one of its columns, that a statement touches.
type Access struct {
	// Table is the physical name, with "schema." in front where the code gives one.
	Table  string `msgpack:"table"`
	Column string `msgpack:"column,omitempty"`
	Mode   Mode   `msgpack:"mode"`
	Grade  Grade  `msgpack:"grade,omitempty"`
	// Implicit marks a column reached only through a whole entity.
	Implicit bool `msgpack:"implicit,omitempty"`
	// Unchanged marks a Write that only stores the column again as it was loaded.
	Unchanged bool `msgpack:"unchanged,omitempty"`
	// Doubtful marks a table or column that the code may never name, such as a key that only an argument's
	// type promises. That the schema lacks it counts only against the change that takes it away.
	Doubtful bool   `msgpack:"doubtful,omitempty"`
	Rule     string `msgpack:"rule,omitempty"`
}

// Mode is what an Access does.
type Mode string

// Insert is a Write that makes a row, so the columns it leaves out matter to a
// schema check. Delete applies to tables only.
const (
	Read   Mode = "read"
	Write  Mode = "write"
	Insert Mode = "insert"
	Delete Mode = "delete"
)

// A Join equates two columns.
type Join struct {
	Left  ColumnName `msgpack:"left"`
	Right ColumnName `msgpack:"right"`
}

// A ColumnName is a column's physical name with its table's.
type ColumnName struct {
	Table  string `msgpack:"table"`
	Column string `msgpack:"column"`
}

// A Table is schema that the code declares. An entity supplies its table when
// no DDL does, and is checked against the DDL otherwise.
type Table struct {
	Name string `msgpack:"name"`
	// Entity is the declaration that maps the table, if any.
	Entity string `msgpack:"entity,omitempty"`
	// Managed marks an entity whose table is kept up to date by migrations that
	// the core cannot read. Its columns are added to those of the DDL.
	Managed bool `msgpack:"managed,omitempty"`
	// Guessed marks an entity whose names come from code that was not run. Where
	// the schema lacks one of them, any name that nothing else maps may be the real one.
	Guessed bool `msgpack:"guessed,omitempty"`
	// Authoritative marks a schema file of the lane's own, which outranks DDL.
	Authoritative bool     `msgpack:"authoritative,omitempty"`
	DataSource    string   `msgpack:"dataSource,omitempty"`
	Comment       string   `msgpack:"comment,omitempty"`
	Columns       []Column `msgpack:"columns,omitempty"`
	Line          int      `msgpack:"line,omitempty"`
}

// A Column belongs to a Table.
type Column struct {
	Name string `msgpack:"name"`
	// Field is the declaration that maps the column, if any.
	Field      string      `msgpack:"field,omitempty"`
	Type       string      `msgpack:"type,omitempty"`
	NotNull    bool        `msgpack:"notNull,omitempty"`
	HasDefault bool        `msgpack:"hasDefault,omitempty"`
	Primary    bool        `msgpack:"primary,omitempty"`
	References *ColumnName `msgpack:"references,omitempty"`
	// OnDelete and OnUpdate say what the database does to this column's row when
	// the row that it references is deleted, or gets another key.
	OnDelete Action `msgpack:"onDelete,omitempty"`
	OnUpdate Action `msgpack:"onUpdate,omitempty"`
	// ComputedFrom makes this a generated column, which the database computes from those others of its row.
	ComputedFrom []string `msgpack:"computedFrom,omitempty"`
	Comment      string   `msgpack:"comment,omitempty"`
	Line         int      `msgpack:"line,omitempty"`
}

// An Action is a foreign key's referential action. The empty one changes no row,
// like RESTRICT and NO ACTION.
type Action string

// The actions that change rows.
const (
	Cascade    Action = "cascade"
	SetNull    Action = "set-null"
	SetDefault Action = "set-default"
)

// A Migration is the way forward of a migration that is written in code, as DDL. The core replays
// and judges it like a SQL script at the same path, so the files of one folder run in the order of their names.
type Migration struct {
	Steps []MigrationStep `msgpack:"steps,omitempty"`
}

// A MigrationStep is what one call of a Migration does.
type MigrationStep struct {
	// Line is where SQL starts. Its further lines count as the file's next ones.
	Line int `msgpack:"line"`
	// SQL may quote names with backticks in any dialect.
	SQL string `msgpack:"sql,omitempty"`
	// Conditional marks a step that may not run, and so is passed over where it does not fit.
	Conditional bool `msgpack:"conditional,omitempty"`
	// Unread says why the step could not be turned into SQL.
	Unread string `msgpack:"unread,omitempty"`
}

// A DataSource is a database that the shard's application is configured for.
// It never holds a host, a user or a password.
type DataSource struct {
	// Name is what statements call it; empty for the application's default.
	Name string `msgpack:"name,omitempty"`
	// Dialect is mysql, postgresql, oracle, sqlserver, h2, hsqldb or sqlite.
	Dialect  string `msgpack:"dialect,omitempty"`
	Database string `msgpack:"database,omitempty"`
	Schema   string `msgpack:"schema,omitempty"`
	// Inactive marks weaker evidence: a profile that is not on by default, or
	// only a driver among the dependencies.
	Inactive bool `msgpack:"inactive,omitempty"`
	// SchemaPaths are the files or folders that the configuration names as its schema.
	SchemaPaths []string `msgpack:"schemaPaths,omitempty"`
}
