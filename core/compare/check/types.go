package check

import "strings"

// sameType reports whether two types differ only in spelling, as a script's and a snapshot's do.
func sameType(a, b string) bool { return canonicalType(a) == canonicalType(b) }

func canonicalType(name string) string {
	name = strings.TrimSuffix(name, " without time zone")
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
	"integer": "int", "int4": "int", "serial": "int", "int8": "bigint", "bigserial": "bigint", "int2": "smallint", "bool": "boolean",
	"character varying": "varchar", "character": "char", "numeric": "decimal", "float8": "double", "double precision": "double",
	"timestamp with time zone": "timestamptz",
}
