package mybatis

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/bean"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/mapperxml"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A property is where a path such as "owner.pets.[].name" leads from a type.
type property struct {
	fields []*model.Field
	// end is the type of the last name, if it is known.
	end *model.Type
	// fault is set if a class on the way lacks the next name.
	fault fact.Fault
}

// follow walks a path as MyBatis does by reflection. has says what counts as having a property.
// The walk ends without a fault at a map, at a library's class, and wherever a subclass has the name.
func follow(t *model.Type, path string, has func(*model.Class, string) bool) (p property) {
	for name := range strings.SplitSeq(path, ".") {
		class := t.Erasure()
		switch {
		case name == mapperxml.Item:
			t = t.Element()
		case name == "" || name == "class" || class.IsLibrary() || t.Is("java.util.Map", "java.util.Collection") ||
			class.Has(ir.Enum):
			return p
		case class.Field(name) != nil:
			field := class.Field(name)
			p.fields, t = append(p.fields, field), t.Member(field.Class, field.Type())
		case bean.Getter(class, name) != nil && has(class, name):
			getter := bean.Getter(class, name)
			t = t.Member(getter.Class, getter.Result())
		default:
			if !t.IsVariable() && !mayHave(class, name, has) {
				p.fault = missingProperty(class, name)
			}
			return p
		}
	}
	p.end = t
	return p
}

func mayHave(class *model.Class, name string, has func(*model.Class, string) bool) bool {
	return has(class, name) || slices.ContainsFunc(class.Subtypes(), func(sub *model.Class) bool {
		return has(sub, name)
	})
}

func missingProperty(class *model.Class, name string) fact.Fault {
	fault := fact.Fault{Cause: class.Name + " has no property " + name}
	if parent := bean.LibraryParent(class); parent != nil {
		fault.Doubt, fault.Tolerated = "it may be inherited from "+parent.Name+", which is not in the project", true
	}
	return fault
}
