package flow

import "hash/fnv"

// A Shape lists the fields of a class or record, with their names in JSON.
type Shape struct {
	// ID is the class's own id where it has one. Any other text that is unique in the project will do.
	ID string
	// Extends is the shape whose fields it inherits.
	Extends string
	// Open says that it has more fields than are listed, as a map has.
	Open   bool
	Fields []Field
	Custom
}

// Custom names the project's own code that turns a Shape or a Field into JSON, and back. What that code does
// is not followed, so a lineage that passes it lists it as unfollowed.
type Custom struct {
	// Writer and Reader are the ids of declarations, or empty.
	Writer, Reader string
}

// A Field belongs to a Shape.
type Field struct {
	// Name is that of the steps that lead to it.
	Name string
	// ID is its declaration, if it has one.
	ID string
	// Shape is that of its value, or of its elements if it is Many.
	Shape string
	// Out and In are the keys under which it is written and read, where those are not Name.
	Out, In string
	Traits  FieldTraits
	// Hides lists fields of its value that are not written inside this one.
	Hides []string
	// Groups, if there are any, limit it to the encodings that name one of them.
	Groups []string
	Custom
}

// AllGroups, as the group of an encoding, shows the fields of every group.
const AllGroups = "*"

// FieldTraits say how a field is written and read.
type FieldTraits uint8

// The traits. Their numbers are part of the lane protocol.
const (
	Many      FieldTraits = 1 << iota // it holds a collection
	NotOut                            // it is never written to JSON
	NotIn                             // it is never bound from a request
	Unwrapped                         // its value's fields are written and read in its place
)

// A Mapping says which column each field of an entity is kept in.
type Mapping struct {
	// ID is any text that is unique among the project's mappings.
	ID         string
	Attributes []Attribute
}

// An Attribute is a column of an entity, or else a relation that is loaded or saved along with it.
type Attribute struct {
	// Path leads from the entity to the value, as in price, address.city, owner.id or pets.[].
	Path          []Step
	Table, Column string
	// Target is the Mapping of a relation's entity.
	Target string
	// Always says that it is written even when absent, and Generated that the mapper gives it a value itself.
	Always, Generated bool
}

// A Registration gives the constants by which a Lookup can choose a function, or any method of a class.
// It must list them all, since calls that look for other constants no longer reach it.
type Registration struct {
	ID   string
	Keys []int32
}

// Key stands for a constant's text, which may be a secret and so is never sent. It is short enough
// to give no text away, and two constants that share one merely look alike.
func Key(text string) int32 {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(text)) // a hash never fails
	return int32(hash.Sum32()>>12) + 1
}
