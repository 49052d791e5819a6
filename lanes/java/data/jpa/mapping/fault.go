package mapping

import (
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/data/bean"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// collectionProperties are what HQL adds to a collection or a map, beside the attributes of its elements.
var collectionProperties = []string{"size", "key", "value", "index", "indices", "elements", "class"}

// Missing returns the fault of a path whose names do not all resolve. It reports false when they do,
// or when the path goes into something whose members are not mapped here, such as a custom type.
func Missing(from orm.Path, names ...string) (fact.Fault, bool) {
	for _, name := range names {
		next := from.Child(name)
		if !next.Known() {
			return missingIn(from, name)
		}
		if next.Attributes[0].Name != name {
			break // "id" stands for a key that may have several parts
		}
		from = next
	}
	return fact.Fault{}, false
}

func missingIn(holder orm.Path, name string) (fault fact.Fault, found bool) {
	var classes []*model.Class
	switch e := holder.Target(); {
	case name == "", slices.Contains(collectionProperties, name) && len(holder.Attributes) > 0 &&
		holder.Attributes[0].Kind > orm.ToOne:
		return fault, false
	case e != nil:
		for _, member := range e.Family() {
			classes = append(classes, Class(member))
		}
	case holder.Known() && len(holder.Attributes[0].Parts) > 0:
		embeddable := elementOf(sourceOf(holder.Attributes[0]).typ).Erasure()
		classes = append([]*model.Class{embeddable}, embeddable.Subtypes()...)
	default:
		return fault, false
	}
	fault.Cause = classes[0].Name + " has no attribute " + name
	for _, class := range classes {
		parent := bean.LibraryParent(class)
		switch {
		case bean.Readable(class, name):
			fault.Doubt = "it has such a member, which a mapping file may make persistent"
		case parent != nil && !IsMapped(parent) && parent.Name != "AbstractAggregateRoot":
			fault.Doubt = "it may be inherited from " + parent.Name + ", which is not in the project"
		}
	}
	return fault, true
}

// IsValue reports whether an attribute surely has no parts. One of a library's type may be an embeddable.
func IsValue(a *orm.Attribute) bool {
	class := sourceOf(a).typ.Erasure()
	return a.Kind == orm.Basic && (class == nil || class.IsJDK() || class.Has(ir.Enum) ||
		sqlsite.IsNumber(class.Type()) || class.Named("boolean", "char"))
}
