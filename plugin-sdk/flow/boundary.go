package flow

// This file has the slots at which values enter and leave the code.

// Request returns what the client sent to a binding: the keys of the body, form and query, and the path's parameters.
func (b *Builder) Request() Value { return b.only(Slot{Kind: Request}) }

// Require says that a binding refuses any request without this key. A parameter of the path is no such key.
func (b *Builder) Require(key string, line int) { b.Demand(b.Request().Field(key), Certain, line) }

// A Need says how surely a request is refused without a key.
type Need uint8

// The needs, weakest first.
const (
	Needless Need = iota
	Possible      // only some requests are held to it, as in one branch
	Likely        // every request is held to it, but the rule or the refusal could not be read to its end
	Certain
)

// Need returns that of a Required slot.
func (s *Slot) Need() Need { return Certain - Need(min(max(s.Index, 0), int32(Certain))) }

// OwnDemand is the Name of the Required slots in functions, by which they are found.
const OwnDemand = "(demanded)"

// RequireAt says what one of a handler's endpoints, named as in "POST /orders", needs of a key. That overrules what the
// handler itself demands, so Needless is for a key that middleware supplies.
func (b *Builder) RequireAt(endpoint, key string, need Need, line int) {
	b.Add(b.only(Slot{Kind: Required, Name: endpoint, Index: int32(Certain - need)}), b.Request().Field(key), line)
}

// Demand says that a binding or a function fails without a value. It counts if that is a key of a request.
func (b *Builder) Demand(v Value, need Need, line int) {
	slot := Slot{Kind: Required, Index: int32(Certain - need)}
	if !b.summary.Binding {
		slot.Name = OwnDemand
	}
	if need != Needless {
		b.Add(b.only(slot), v, line)
	}
}

// OwnCheck is the Name of the Required slots that Builder.Check makes.
const OwnCheck = "(checked)"

// Check is Demand for code that seldom turns out to be about a request, such as a test for null. The core looks at it
// only in the functions that a request is known to reach.
func (b *Builder) Check(v Value, need Need, line int) {
	if need != Needless && b.Varies(v) {
		b.Add(b.fresh(Slot{Kind: Required, Name: OwnCheck, Index: int32(Certain - need)}), v, line)
	}
}

// Test says that a value decides something: it is a condition, or is compared, or a condition hands it to a library.
func (b *Builder) Test(v Value, line int) {
	if b.Varies(v) {
		b.add(Flow{Kind: Derive, From: v, To: b.only(Slot{Kind: Tested}), Line: int32(line)})
	}
}

// Response returns the place for the body that a binding answers with.
func (b *Builder) Response() Value { return b.only(Slot{Kind: Response}) }

// Model returns the attributes of a server-rendered page. A binding adds to it, and a template's summary reads it.
func (b *Builder) Model() Value { return b.only(Slot{Kind: Model}) }

// Sent returns the place for the body and parameters of the fact.Request with this From and Line.
func (b *Builder) Sent(from string, line int) Value { return b.SentAt(from, line, 0) }

// SentAt is Sent for a request with a Position.
func (b *Builder) SentAt(from string, line, position int) Value {
	return b.only(Slot{Kind: Sent, Name: from, Line: int32(line), Index: int32(position)})
}

// Received returns the body of the response to the fact.Request with this From and Line.
func (b *Builder) Received(from string, line int) Value { return b.ReceivedAt(from, line, 0) }

// ReceivedAt is Received for a request with a Position.
func (b *Builder) ReceivedAt(from string, line, position int) Value {
	return b.only(Slot{Kind: Received, Name: from, Line: int32(line), Index: int32(position)})
}

// Show says that a line of a template, of JSX or of a table's definition displays a value.
func (b *Builder) Show(v Value, line int) {
	if b.Varies(v) {
		b.Add(b.only(Slot{Kind: Shown, Line: int32(line)}), v, line)
	}
}

// Input returns what the user enters in the control at this line. A two-way binding needs Show as well.
func (b *Builder) Input(line int) Value { return b.only(Slot{Kind: Input, Line: int32(line)}) }

// The usual kinds of output.
const (
	Log     = "log"
	Message = "message"
	Export  = "export" // a file or spreadsheet
	Cache   = "cache"
)

// Output says that values leave the program otherwise than by HTTP. name is the call or the topic.
func (b *Builder) Output(kind, name string, line int, values ...Value) {
	for _, v := range values {
		if b.Varies(v) {
			b.Add(b.only(Slot{Kind: Output, Name: name, Detail: kind, Line: int32(line)}), v, line)
		}
	}
}

// Row returns a row of a statement's SQL result. Its fields are the result's columns, in any case.
// The field "1" is also the first column, and so on. Of several columns with one name, the field is the first.
func (b *Builder) Row(statement string) Value { return b.only(Slot{Kind: Row, Name: statement}) }

// Cursor is Row for an object from which other code may read a column by its position, as from JDBC's ResultSet.
func (b *Builder) Cursor(statement string) Value {
	return b.only(Slot{Kind: Row, Index: Numbered, Name: statement})
}

// RowObject is Row for a driver that stores the columns in an object one by one, so that the last of a name stays.
func (b *Builder) RowObject(statement string) Value {
	return b.only(Slot{Kind: Row, Index: LastStays, Name: statement})
}

// The Index of a slot that Builder.Cursor or Builder.RowObject has made.
const (
	Numbered  = 1
	LastStays = 2
)

// MapColumns fills the fields of to from the columns of a Row that have their names, in any case.
// snake makes created_at fill createdAt. except lists columns and fields that are mapped otherwise.
func (b *Builder) MapColumns(to, row Value, line int, shape string, snake bool, except ...string) {
	flow := Flow{Kind: MapColumns, From: row, To: to, Line: int32(line), Shape: shape, Names: except}
	if snake {
		flow.Kind = MapSnakeColumns
	}
	b.add(flow)
}

// Placeholders returns the place for the parameters of a statement's SQL. Each is a field: "1" for the first "?"
// or for "$1", "name" for ":name", or else what fact.Statement.Parameters calls it. ifSet says that the SQL
// leaves out the assignment of a parameter that is absent.
func (b *Builder) Placeholders(statement string, ifSet bool) Value {
	return b.only(Slot{Kind: Placeholder, Name: statement, IfSet: ifSet})
}

// ReadColumn returns the value that a statement reads from a column, named as in a fact.Access.
func (b *Builder) ReadColumn(statement, table, column string) Value {
	return b.only(Slot{Kind: ReadColumn, Name: statement}).Field(table).Field(column)
}

// WrittenColumn returns the place for the value that a statement stores in a column.
// ifSet says that an absent value leaves the column as it is.
func (b *Builder) WrittenColumn(statement, table, column string, ifSet bool) Value {
	return b.only(Slot{Kind: WrittenColumn, Name: statement, IfSet: ifSet}).Field(table).Field(column)
}

// Loaded returns an entity as a statement loads it, with every attribute of its Mapping.
func (b *Builder) Loaded(statement, mapping string) Value {
	return b.only(Slot{Kind: Loaded, Name: statement, Detail: mapping})
}

// Saved is Stored for a statement that updates the row of an entity which was loaded, and inserts any other.
func (b *Builder) Saved(statement, mapping string, ifSet bool) Value {
	return b.only(Slot{Kind: Stored, Index: Upsert, Name: statement, Detail: mapping, IfSet: ifSet})
}

// Upsert is the Index of a slot that Builder.Saved has made.
const Upsert = 1

// Stored returns the place for an entity that a statement saves. Of its Mapping, only the columns that the
// statement writes count. ifSet says that absent fields leave their columns as they are.
func (b *Builder) Stored(statement, mapping string, ifSet bool) Value {
	return b.only(Slot{Kind: Stored, Name: statement, Detail: mapping, IfSet: ifSet})
}
