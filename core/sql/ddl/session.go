package ddl

import (
	"slices"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

// This file follows what a script sets for its session: database, search path, character set and key checks.
// It also follows its transactions.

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

// A savepoint is the number of changes that a rollback keeps.
type savepoint struct {
	name    string
	changes int
}

// transaction reads a statement that starts or ends one, where a rollback undoes DDL too.
func (r *reader) transaction(tokens sqlscan.Tokens) bool {
	if r.depth > 0 || r.dialect.Family() != dialect.PostgreSQL && r.dialect != dialect.SQLite {
		return false
	}
	here := savepoint{changes: len(r.script.Changes)}
	name := strings.ToLower(tokens[len(tokens)-1].Value())
	switch first := tokens[0]; {
	case first.Is("begin", "start"):
		if r.savepoints == nil {
			r.savepoints = []savepoint{here}
		}
		return false
	case first.Is("savepoint"):
		here.name = strings.Clone(name)
		r.savepoints = append(r.savepoints, here)
	case first.Is("commit", "end"):
		r.savepoints = nil
	case first.Is("rollback", "abort") && tokens.Index("to") < 0:
		r.rollBack("")
		r.savepoints = nil
	case first.Is("rollback"):
		r.rollBack(name)
	default:
		return false
	}
	return true
}

func (r *reader) rollBack(name string) {
	for i, point := range slices.Backward(r.savepoints) {
		if point.name == name {
			kept := min(point.changes, len(r.script.Changes))
			r.script.Changes, r.savepoints = r.script.Changes[:kept], r.savepoints[:i+1]
			return
		}
	}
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
