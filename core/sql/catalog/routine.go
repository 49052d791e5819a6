package catalog

// RoutineKind says how a Routine comes to run.
type RoutineKind string

// The kinds of routine.
const (
	Procedure RoutineKind = "procedure"
	Function  RoutineKind = "function"
	Trigger   RoutineKind = "trigger"
)

// Events is a set of the ways in which rows change.
type Events uint8

// The events.
const (
	OnInsert Events = 1 << iota
	OnUpdate
	OnDelete
)

// A Routine is code that the database keeps.
type Routine struct {
	Kind RoutineKind
	// Name has no schema.
	Name  string
	Place Place
	// Database is the one that the script had selected, if any.
	Database string
	// Dropped marks the removal of the routine with this kind and name.
	Dropped bool
	// SQL holds the statements of the body, with a parameter for each variable.
	SQL []string
	// Invokes lists the names that the body applies to arguments outside those statements.
	Invokes []string
	// Fields are the columns that the body names through NEW and OLD.
	Fields []RowField
	// Table and Events say what fires a trigger.
	Table  Name
	Events Events
}

// A RowField is a column of the row that fired a trigger.
type RowField struct {
	Name     string
	Assigned bool
}
