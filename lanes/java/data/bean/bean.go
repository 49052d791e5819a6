// Package bean looks at a class as the libraries do that find its properties by reflection.
package bean

import (
	"cmp"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
)

// Readable reports whether a class declares or inherits a field or a getter for the property.
func Readable(class *model.Class, property string) bool {
	return class.Field(property) != nil || Getter(class, property) != nil
}

// Writable reports whether a class declares or inherits a field or a setter for the property.
func Writable(class *model.Class, property string) bool {
	return class.Field(property) != nil || accessor(class, "set", property, 1) != nil
}

// Getter returns the method that reads the property, or nil.
func Getter(class *model.Class, property string) *model.Method {
	return cmp.Or(accessor(class, "get", property, 0), accessor(class, "is", property, 0))
}

// Setter returns the method that writes a property, or nil.
func Setter(class *model.Class, property string) *model.Method {
	return accessor(class, "set", property, 1)
}

func accessor(class *model.Class, verb, property string, parameters int) *model.Method {
	if property == "" {
		return nil
	}
	// A property such as "xAxis" has the getter "getxAxis".
	for _, name := range []string{strings.ToUpper(property[:1]) + property[1:], property} {
		for _, m := range class.MethodsNamed(verb + name) {
			if len(m.Parameters()) == parameters {
				return m
			}
		}
	}
	return nil
}

// LibraryParent returns the superclass from which a class inherits members that are not in the project, or nil.
func LibraryParent(class *model.Class) *model.Class {
	for _, t := range class.Ancestors() {
		parent := t.Class.Superclass().Erasure()
		if !t.Class.IsLibrary() && parent != nil && parent.IsLibrary() && !parent.IsJDK() {
			return parent
		}
	}
	return nil
}
