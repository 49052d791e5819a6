// Package idiom holds what the lane's frameworks have in common: reading
// literals, values that change at run time, and what counts as a component.
package idiom

import (
	"path"
	"slices"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Property returns the first property of an object literal that has one of the names.
func Property(object ir.Node, names ...string) ir.Node {
	if object.Kind() == ir.Object {
		for property := range object.Children() {
			if slices.Contains(names, property.Text()) {
				return property
			}
		}
	}
	return ir.Node{}
}

// Written returns the expression of such a property.
func Written(object ir.Node, names ...string) ir.Node {
	return Property(object, names...).Get(ir.Value)
}

// Holder returns the property whose value n is, and the object literal that has it.
func Holder(n ir.Node) (property, object ir.Node) {
	if property = n.Parent(); property.Kind() == ir.Property {
		return property, property.Parent()
	}
	return ir.Node{}, ir.Node{}
}

// CalleeName returns the name that a call is written with, or its last part.
func CalleeName(call ir.Node) string { return call.Get(ir.Callee).Text() }

// Holds reports whether n is, or has below it, a node of the kind.
func Holds(n ir.Node, kind ir.Kind) bool {
	for range n.Find(kind) {
		return true
	}
	return n.Kind() == kind
}

// Key spells an index key for the application that holds n.
func Key(u *script.Unit, n ir.Node, key string) string {
	return u.PackageOf(n.File.Path).App + " " + key
}

// PackageAt reads the package in a folder. A shared computation must read it
// itself, or it would outlive a change of that package's dependencies.
func PackageAt(u *script.Unit, dir string) *modules.Package {
	return u.PackageOf(path.Join(dir, "package.json"))
}

// Link adds an edge from the code being linked.
func Link(u *script.Unit, to string, typ fact.EdgeType, grade fact.Grade, line int, rule string) {
	u.Edge(fact.Edge{From: u.From, To: to, Type: typ, Grade: grade, Line: line, Rule: rule})
}

// As links code on behalf of another node of the unit's file.
func As(u *script.Unit, from string, link func()) {
	outer := u.From
	u.From = from
	link()
	u.From = outer
}

// Among is the grade of an edge to one of so many candidates.
func Among(candidates int) fact.Grade {
	if candidates > 1 {
		return fact.SoundSet
	}
	return fact.Exact
}
