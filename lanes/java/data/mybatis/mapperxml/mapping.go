package mapperxml

import (
	"cmp"
	"strings"
)

// A Mapping is a result map, or one element inside it, as far as that says where values go.
type Mapping struct {
	// Property is empty for the map itself, a discriminator's case and an argument without a name.
	Property string `msgpack:"p,omitempty"`
	Column   string `msgpack:"c,omitempty"`
	// Type is the class or alias of the object that it makes.
	Type string      `msgpack:"t,omitempty"`
	Kind MappingKind `msgpack:"k,omitempty"`

	Select       string `msgpack:"s,omitempty"`
	ResultMap    string `msgpack:"r,omitempty"`
	ColumnPrefix string `msgpack:"x,omitempty"`
	// AutoMapping is "true", "false" or empty.
	AutoMapping string    `msgpack:"a,omitempty"`
	Inner       []Mapping `msgpack:"i,omitempty"`
}

// MappingKind says what a Mapping fills.
type MappingKind uint8

// The kinds of mapping.
const (
	Value       MappingKind = iota // a property, from a column
	Association                    // a property, with an object
	Collection                     // a property, with a list of objects
	Argument                       // a parameter of the constructor
	Case                           // the same object, for some rows
)

var mappingKinds = map[string]MappingKind{
	"association": Association, "collection": Collection, "arg": Argument, "idArg": Argument, "case": Case,
}

func mappingOf(n *node) Mapping {
	m := Mapping{
		Property: cmp.Or(n.attribute("property"), n.attribute("name")), Column: n.attribute("column"),
		Kind: mappingKinds[n.tag], Select: n.attribute("select"), ResultMap: n.attribute("resultMap"),
		ColumnPrefix: n.attribute("columnPrefix"), AutoMapping: n.attribute("autoMapping"), Inner: mappingsIn(n),
	}
	if m.Kind != Value || n.tag == "resultMap" {
		m.Type = cmp.Or(n.attribute("type"), n.attribute("ofType"), n.attribute("resultType"), n.attribute("javaType"))
	}
	return m
}

func mappingsIn(n *node) (all []Mapping) {
	for i := range n.children {
		switch child := &n.children[i]; child.tag {
		case "":
		case "constructor", "discriminator":
			all = append(all, mappingsIn(child)...)
		default:
			all = append(all, mappingOf(child))
		}
	}
	return all
}

// turnsOnCamelCase reports whether a configuration file has underscores in columns mapped to camel case.
func turnsOnCamelCase(text string) bool {
	before, after, found := strings.Cut(text, `"mapUnderscoreToCamelCase"`)
	setting, _, _ := strings.Cut(after, ">")
	return found && strings.Contains(setting, "true") && strings.LastIndex(before, "<!--") <= strings.LastIndex(before, "-->")
}
