// Package mapperxml reads MyBatis mapper files into summaries that can be cached.
package mapperxml

import (
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/dynsql"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Format says what an XML file turned out to be.
type Format uint8

// The formats that are told apart.
const (
	Unrelated Format = iota
	Mapper
	// SQLMap is the format of iBATIS 2, which is recognised and not read.
	SQLMap
	// CamelCase is a configuration file that turns on mapUnderscoreToCamelCase.
	CamelCase
)

// A File is the summary of one XML file. References to fragments and result
// maps are as the file spells them, with or without a namespace.
type File struct {
	Format     Format      `msgpack:"format,omitempty"`
	Namespace  string      `msgpack:"namespace,omitempty"`
	Statements []Statement `msgpack:"statements,omitempty"`
	Fragments  []Statement `msgpack:"fragments,omitempty"`
	ResultMaps []ResultMap `msgpack:"resultMaps,omitempty"`
	// Digest covers what lies outside statements, fragments and result maps.
	Digest uint64 `msgpack:"digest,omitempty"`
	// Problem is the first syntax error. The elements around it are still read.
	Problem *fact.Diagnostic `msgpack:"problem,omitempty"`
}

// An Element is a named child of the mapper element.
type Element struct {
	ID     string    `msgpack:"id"`
	Tag    string    `msgpack:"tag"`
	Span   fact.Span `msgpack:"span"`
	Digest uint64    `msgpack:"digest"`
}

// A Statement is a select, insert, update, delete, selectKey or sql element.
type Statement struct {
	Element    `msgpack:",inline"`
	Database   string        `msgpack:"database,omitempty"`
	ResultMaps []string      `msgpack:"resultMaps,omitempty"`
	Body       []dynsql.Node `msgpack:"body,omitempty"`
	Keys       []Statement   `msgpack:"keys,omitempty"`
	// ParameterType and ResultType are class names or aliases.
	ParameterType string `msgpack:"parameterType,omitempty"`
	ResultType    string `msgpack:"resultType,omitempty"`
	// Parameters are the paths that its "#{…}" and its OGNL expressions read, each once.
	Parameters []string `msgpack:"parameters,omitempty"`
	Locals     []Local  `msgpack:"locals,omitempty"`
	// KeyProperties get the keys that an insert generates.
	KeyProperties []string `msgpack:"keyProperties,omitempty"`
	// Problems says what is missing from Body.
	Problems []string `msgpack:"problems,omitempty"`
}

// A Local is a name that <foreach> or <bind> declares, which the fragments of the statement see too.
type Local struct {
	Name string `msgpack:"name"`
	// Path is what a loop's item stands for, if that is known.
	Path string `msgpack:"path,omitempty"`
}

// A ResultMap is reduced to the properties that it fills and the mappings that can lead to another statement.
type ResultMap struct {
	Element `msgpack:",inline"`
	// Method is the id of the method whose annotations define the map, if it is not in XML.
	Method  string `msgpack:"method,omitempty"`
	Extends string `msgpack:"extends,omitempty"`
	// Overrides lists its own properties, which hide those of the map that it extends.
	Overrides []string `msgpack:"overrides,omitempty"`
	Links     []Link   `msgpack:"links,omitempty"`
	Targets   []Target `msgpack:"targets,omitempty"`
	Mapping   Mapping  `msgpack:"mapping"`
}

// A Target is a class, by name or alias, with the properties that a result map fills.
type Target struct {
	Type string `msgpack:"type,omitempty"`
	// Path leads to it from the map's own type, and is empty for that type.
	Path       string     `msgpack:"path,omitempty"`
	Properties []Property `msgpack:"properties"`
}

// A Property is one mapping of a Target. An association with mappings of its own has no column.
type Property struct {
	Name   string `msgpack:"name"`
	Column string `msgpack:"column,omitempty"`
}

// A Link is a mapping that runs a statement or defers to another result map.
type Link struct {
	// Property is that of the outermost mapping around the link.
	Property  string `msgpack:"property,omitempty"`
	Select    string `msgpack:"select,omitempty"`
	ResultMap string `msgpack:"resultMap,omitempty"`
	// ColumnPrefix goes in front of the columns of ResultMap.
	ColumnPrefix string `msgpack:"columnPrefix,omitempty"`
	// Conditional marks a lazy mapping, or one under a discriminator.
	Conditional bool `msgpack:"conditional,omitempty"`
}

// Writes reports whether the statement is an insert or an update.
func (s *Statement) Writes() bool { return s.Tag == "insert" || s.Tag == "update" }
