package ddl

import (
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

// This file follows what a script sets for its session: database, search path, character set and key checks.

// setting notes a SET that bears on later statements.
func (r *reader) setting(tokens sqlscan.Tokens) bool {
	if tokens.At(1).Is("local", "session") {
		tokens = tokens[1:]
	}
	value := tokens.At(2)
	if value.Is("=", "to") {
		value = tokens.At(3)
	}
	for i, t := range tokens {
		if strings.HasSuffix(strings.ToLower(t.Text), "foreign_key_checks") && tokens.At(i+1).Is("=") &&
			!strings.HasPrefix(strings.ToLower(t.Text), "@old") {
			r.unchecked = tokens.At(i+2).Is("0", "off", "false")
		}
	}
	switch name := tokens.At(1); {
	case name.Is("names", "client_encoding"):
		r.charset, _ = htmlindex.Get(value.Value()) // an unknown name leaves the text as it is
	case name.Is("search_path", "schema"):
		r.path = r.searchPath(tokens[2:])
	default:
		return false
	}
	return true
}

// configuresPath reads a call of set_config for the search path.
func (r *reader) configuresPath(tokens sqlscan.Tokens) bool {
	name, end := catalog.NameAt(tokens, 1)
	if !catalog.SameName(name.Name, "set_config") || tokens.At(end+1).Value() != "search_path" {
		return false
	}
	r.path = nil
	if list := tokens.At(end + 3); list.Kind == sqlscan.String {
		r.path = r.searchPath(sqlscan.Scan(list.Value(), r.dialect, list.Line))
	}
	return true
}

// searchPath reads a list of schemas, and leaves out those that only the session knows.
func (r *reader) searchPath(tokens sqlscan.Tokens) []string {
	var path []string
	for _, t := range tokens {
		if (t.IsName() || t.Kind == sqlscan.String) && !t.Is("to", "default") && !strings.ContainsAny(t.Value(), "$,") {
			path = append(path, r.spelling(t))
		}
	}
	return path
}

// connect reads psql's \connect, which ends at its line's end.
func (r *reader) connect(tokens sqlscan.Tokens) {
	end := 1
	for end < len(tokens) && tokens[end].Line == tokens[0].Line {
		end++
	}
	if tokens.At(1).Is("c", "connect") && end == 3 {
		r.database = tokens[2].Value()
	}
	if end < len(tokens) {
		r.statement(tokens[end:])
	}
}

// text returns a comment as valid UTF-8, using the character set that the script declares.
func (r *reader) text(t sqlscan.Token) string {
	value := strings.Clone(t.Value())
	valid := strings.ToValidUTF8(value, "\uFFFD")
	if valid != value && r.charset != nil {
		if decoded, err := r.charset.NewDecoder().String(value); err == nil {
			valid = decoded
		}
	} else if valid != value && r.script.Garbled == 0 {
		r.script.Garbled = t.Line
	}
	if r.dialect.Family() == dialect.MySQL && strings.Contains(valid, `\`) {
		return mysqlEscapes.Replace(valid)
	}
	return valid
}

var mysqlEscapes = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, `\n`, "\n", `\r`, "", `\t`, "\t")
