package ddl

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

// asMySQL respells what MariaDB adds to a statement that MySQL has too, so that the grammar can judge the rest.
func asMySQL(tokens sqlscan.Tokens) (respelled sqlscan.Tokens) {
	for i := 0; i < len(tokens); {
		end, replacement := mariaDBPhrase(tokens, i)
		if end == i {
			respelled = append(respelled, tokens[i])
			i++
			continue
		}
		respelled = append(respelled, sqlscan.Scan(" "+replacement, dialect.MySQL, tokens[i].Line)...)
		i = end
	}
	return respelled
}

// mariaDBPhrase returns the end of such an addition at i, or i, and what stands for it.
func mariaDBPhrase(tokens sqlscan.Tokens, i int) (end int, replacement string) {
	t, before, next := tokens[i], tokens.At(i-1), tokens.At(i+1)
	followsName := before.IsName() && !before.Is(beforeNames...)
	switch {
	case tokens.Has(i, "if", "not", "exists"):
		return i + 3, ""
	case tokens.Has(i, "if", "exists"), tokens.Has(i, "or", "replace"), t.Is("wait") && next.Kind == sqlscan.Number:
		return i + 2, ""
	case i == 1 && t.Is("online"), t.Is("nowait") && followsName:
		return i + 1, ""
	case tokens.Has(i, "not", "ignored"):
		return i + 2, "visible"
	case t.Is("ignored") && (followsName || before.Is(")")):
		return i + 1, "invisible"
	case t.Is("persistent") && before.Is(")"):
		return i + 1, "stored"
	case t.Is("invisible", "compressed") && (followsName || before.Is(")")) && !tokens.At(i-2).Is("index", "key"):
		if next.Is("=") {
			return i + 3, ""
		}
		return i + 1, ""
	case t.Is(mariaDBTypes...) && followsName && !next.Is("("):
		return i + 1, "text"
	case t.Is("algorithm") && next.Is("=") && tokens.At(i+2).Is("nocopy"):
		return i + 3, "algorithm = instant"
	case tokens.Has(i, "default", "next", "value", "for"):
		_, end = catalog.NameAt(tokens, i+4)
		return end, "default 1"
	case t.Is("default") && next.Is("("):
		return tokens.After(i + 1), "default 1"
	case t.Is("default") && next.IsName() && tokens.At(i+2).Is("("): // any call will do
		return tokens.After(i + 2), "default 1"
	case t.Is("default") && next.IsName() && !next.Is("charset", "character", "collate") && !before.Is("=", "drop") &&
		tokens.At(i+2).Kind != sqlscan.String:
		return i + 2, "default 1"
	case tokens.Has(i, "rename", "tables"):
		return i + 2, "rename table"
	case t.Is(reservedInMySQL...) && (before.Is(beforeNames...) || before.Is("(", ",", "key", "index") ||
		tokens.At(i-2).Is("change") || tokens.Has(i-3, "change", "column")):
		return i + 1, "`" + t.Text + "`"
	case t.IsName() && next.Is("=") && isMariaDBOption(t.Value()):
		return i + 3, "comment = ''"
	}
	return i, ""
}

// reservedInMySQL are keywords to the grammar, and names to MariaDB or to some versions of MySQL.
var reservedInMySQL = []string{
	"array", "cube", "cume_dist", "database", "dense_rank", "empty", "external", "first_value", "function", "generated",
	"get", "grouping", "groups", "ilike", "json_table", "lag", "last_value", "lateral", "lead", "manual", "member",
	"nth_value", "ntile", "of", "option", "parallel", "percent_rank", "qualify", "rank", "row", "row_number", "schema",
	"stored", "system", "tablesample", "until", "virtual", "window",
}

var beforeNames = []string{
	"add", "column", "exists", "modify", "change", "drop", "table", "to", "after", "alter", "rename", "references", "on",
}

var mariaDBTypes = []string{
	"uuid", "inet4", "inet6", "geometry", "point", "linestring", "polygon", "multipoint", "multilinestring",
	"multipolygon",
	"geometrycollection",
}

func isMariaDBOption(name string) bool {
	return slices.Contains([]string{
		"page_compressed", "page_compression_level", "page_checksum", "encrypted", "encryption_key_id", "transactional",
		"sequence",
	}, strings.ToLower(name))
}
