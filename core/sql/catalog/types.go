package catalog

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

// SameType reports whether two types differ only in spelling, as a script's and a snapshot's do.
func SameType(a, b string) bool { return canonicalType(a) == canonicalType(b) }

func canonicalType(name string) string {
	name = strings.TrimPrefix(strings.TrimSuffix(name, " without time zone"), "public.")
	base, size, sized := strings.Cut(name, "(")
	if synonym := typeSynonyms[base]; synonym != "" {
		base = synonym
	}
	if !sized {
		return base
	}
	if strings.HasSuffix(base, "int") { // MySQL's display width stores nothing differently
		_, rest, _ := strings.Cut(size, ")")
		return base + rest
	}
	return base + "(" + size
}

var typeSynonyms = map[string]string{
	"integer": "int", "int4": "int", "serial": "int", "int8": "bigint", "bigserial": "bigint", "int2": "smallint",
	"bool": "boolean", "character varying": "varchar", "character": "char", "numeric": "decimal", "float8": "double",
	"double precision": "double", "timestamp with time zone": "timestamptz",
}

// TypeName returns the type of a column, or of its elements, as an object's name.
func (column *Column) TypeName() ObjectName {
	name, _, _ := strings.Cut(strings.TrimRight(column.Type, "[]"), "(")
	return ObjectName{Type, ParseName(name)}
}

// EnumValues returns the values of a column that is an enum or one of MySQL's sets, or nil.
func (c *Catalog) EnumValues(column *Column) []string {
	if !strings.HasPrefix(column.Type, "enum(") && !strings.HasPrefix(column.Type, "set(") {
		if types := c.Find(column.TypeName()); len(types) == 1 && !strings.HasSuffix(column.Type, "]") {
			return types[0].Values
		}
		return nil
	}
	var values []string
	for _, t := range sqlscan.Scan(column.Type, dialect.PostgreSQL, 1) {
		if t.Kind == sqlscan.String {
			values = append(values, t.Value())
		}
	}
	return values
}

// ElementValues is EnumValues, also for an array of an enum.
func (c *Catalog) ElementValues(column *Column) []string {
	return c.EnumValues(&Column{Type: strings.TrimRight(column.Type, "[]")})
}

// needsConversion reports whether PostgreSQL surely has no cast of its own from a column's type to another.
func (c *Catalog) needsConversion(from, to *Column) bool {
	a, b := c.typeGroup(from), c.typeGroup(to)
	return a != "" && b != "" && a != b && b != "text"
}

// typeGroup is the same for types that convert into each other, and empty where that is not known.
func (c *Catalog) typeGroup(column *Column) string {
	base, _, _ := strings.Cut(canonicalType(column.Type), "(")
	for _, group := range typeGroups {
		if slices.Contains(group, base) && !strings.HasSuffix(column.Type, "]") {
			return group[0]
		}
	}
	if c.EnumValues(column) != nil {
		return c.Key(column.TypeName().Name)
	}
	return ""
}

var typeGroups = [][]string{
	{"text", "varchar", "char"}, {"int", "bigint", "smallint", "decimal", "real", "double"}, {"boolean"}, {"uuid"},
	{"json", "jsonb"}, {"date", "timestamp", "timestamptz"}, {"bytea"},
}
