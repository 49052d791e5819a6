package flow

import "slices"

// A Summary says how values move through one function, statement, template or file.
type Summary struct {
	// ID is the node that it describes. For a binding, it is the handler.
	ID string
	// Binding says that it describes how the framework calls ID for an endpoint, and not ID's own code.
	Binding bool
	// Slots[0] is an Unknown one that has no place.
	Slots []Slot
	// Flows are in the order of evaluation.
	Flows []Flow
	Calls []Call
}

// A Slot holds a value. What its other fields mean depends on its Kind.
type Slot struct {
	Kind  SlotKind
	Index int32
	// Call is a position in Summary.Calls.
	Call int32
	Line int32
	Name string
	// Detail is an Output's kind, or the id of an entity's Mapping.
	Detail string
	// IfSet says that a statement leaves a column alone when the value for it is absent.
	IfSet bool
}

// SlotKind says where a slot's value comes from or goes to. See the Builder's method of each name.
type SlotKind uint8

// The kinds of slot. Their numbers are part of the lane protocol.
const (
	Unknown  SlotKind = iota // Name says what was not followed
	Local                    // holds only what flows into it
	Object                   // a new object, whose other fields are absent
	Constant                 // Index is the Key of its text, or zero
	Absent
	Computed
	Lookup    // its keys flow to the steps "0", "1", …
	Parameter // Index counts from 1, and 0 is the receiver
	Return
	Argument // of Call; Index as for Parameter
	Result   // of Call
	Shared   // Name is unique in the project

	Request
	Response
	Model
	Sent     // Name, Line and Index are a fact.Request's From, Line and Position
	Received // as for Sent
	Shown
	Input
	Output // Name says where to

	// For these, Name is the statement.
	Row           // a path starts with the name of a column of the result
	Placeholder   // a path starts with the name or number of a parameter
	ReadColumn    // a path starts with a table and a column
	WrittenColumn // as for ReadColumn
	Loaded        // a path is one in an entity
	Stored        // as for Loaded

	Required // a key of the Request flows here; Index is how far its Need is below Certain
	Tested   // what flows here decides which way the code goes

	slotKinds
)

// A Value is a slot, or a part of what it holds. The zero Value is one about which nothing is known.
type Value struct {
	Slot int32
	Path []Step
}

// A Step leads from an object to a part of it. Steps match by Name alone.
type Step struct {
	Name string
	// Shape is the id of the Shape through which the code reaches the field, if there is one.
	Shape string
}

// The names of the steps that are no fields.
const (
	// Element leads to every element of an array, list, set or stream.
	Element = "[]"
	// AnyKey leads to the member under a key that only run time knows. It matches every other step.
	AnyKey = "*"
)

// Field returns a field or property of v, or its entry under a constant key.
func (v Value) Field(name string) Value { return v.Member("", name) }

// Member returns a field that a Shape has, which tells its name in JSON and its declaration.
func (v Value) Member(shape, name string) Value {
	if v.Slot == 0 {
		return v
	}
	return Value{v.Slot, append(slices.Clip(v.Path), Step{name, shape})}
}

// Elements returns the elements of a collection.
func (v Value) Elements() Value { return v.Field(Element) }

// A Flow moves a value.
type Flow struct {
	Kind     FlowKind
	From, To Value
	// Line is in the file of the summary's node, or of its original for a copy.
	Line int32
	// Until is set if the flow replaces what To held. Later flows, up to but not including
	// that position, then see nothing that was put there earlier.
	Until int32
	Shape string
	// Names are what a Merge or a mapping of columns leaves out, or the groups that an Encode shows.
	Names []string
}

// FlowKind says what a flow does to a value. See the Builder's method of each name.
type FlowKind uint8

// The kinds of flow. Their numbers are part of the lane protocol.
const (
	Copy FlowKind = iota
	Merge
	Derive
	Encode
	Decode
	MapColumns
	MapSnakeColumns

	flowKinds
)

// A Call runs other summaries. Its arguments and its result are slots.
type Call struct {
	// Targets are functions, statements, or shared nodes that dispatch to functions.
	Targets []string
	// Unsure says that the call may run none of them.
	Unsure bool
	Line   int32
	// At is the position of the first flow after the call, and Until is as for a Flow.
	At, Until int32
}
