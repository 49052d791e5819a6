package liquibase

import (
	"cmp"
	"encoding/csv"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/core/graph"
	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/ddl"
	"github.com/cascade-graph/cascade/core/sql/dialect"
)

// Building a schema passes over the changes of rows. This file turns them into SQL that needs the same of the schema.

// Steps are all that a change set does.
type Steps struct {
	// Changes has its statements on rows too.
	Changes []catalog.Change
	// Texts are the SQL behind those.
	Texts []Text
	// Scripts lists the files that it runs, and Idle those that it only names, for a rollback or another database.
	Scripts, Idle []string
	// Faults say what could not be read of its rows.
	Faults []graph.Diagnostic
	// Opaque are its parts whose effect is not known, such as a Java class or a rewriting of its SQL.
	Opaque []graph.Diagnostic
}

// A Text is SQL, with the place where it starts.
type Text struct {
	catalog.Place
	SQL string
}

type stepReader struct {
	expander
	steps   Steps
	catalog *catalog.Catalog
	open    func(file string) (text string, found bool)
}

// Steps reads the change set for a database whose schema ends as c. open gives the files that it refers to.
func (s *ChangeSet) Steps(c *catalog.Catalog, open func(file string) (text string, found bool)) Steps {
	r := &stepReader{expander: s.in, catalog: c, open: open}
	r.optional = s.IsConditional()
	for _, n := range s.node.children {
		if rolledBack := n.child("sqlFile"); rolledBack != nil {
			r.script(rolledBack, false)
		} else if runs := s.applies && applies(n, r.dialect); n.name == "sqlFile" {
			r.script(n, runs)
		} else if runs {
			r.step(n)
		}
	}
	r.steps.Changes = r.Changes
	return r.steps
}

func (r *stepReader) step(n *node) {
	switch n.name {
	case "sql":
		r.run(r.placeOf(n), delimited(r.expand(n.text), n))
	case "insert", "update", "delete":
		r.run(r.placeOf(n), r.statement(n))
	case "loadData", "loadUpdateData":
		r.load(n)
	case "modifySql": // in YAML and JSON, each rewriting may have conditions of its own
		if slices.ContainsFunc(n.children, func(rewriting *node) bool { return applies(rewriting, r.dialect) }) {
			r.opaque(n)
		}
	default:
		if !r.change(n) && !slices.Contains(harmless, n.name) {
			r.opaque(n)
		}
	}
}

// harmless are the parts of a change set that take nothing from the schema, and need no table or column.
var harmless = []string{
	"comment", "preConditions", "rollback", "validCheckSum", "validCheckSums", "tagDatabase", "output", "empty",
	"alterSequence",
}

func (r *stepReader) opaque(n *node) {
	message := "the change set's " + n.name + " is not read"
	r.steps.Opaque = append(r.steps.Opaque, graph.Diagnostic{File: r.file, Line: n.line, Message: message})
}

// statement returns the SQL of an insert, an update or a delete.
func (r *stepReader) statement(n *node) string {
	var names, values []string
	for _, column := range n.children {
		if column.name == "column" && column.attributes["autoIncrement"] != "true" {
			names, values = append(names, r.quoted(r.value(column, "name"))), append(values, r.valueOf(column))
		}
	}
	if n.name == "delete" || names == nil {
		return "DELETE FROM " + r.table(n) + r.condition(n)
	}
	return r.write(n, names, values)
}

// write returns the insert or the update with which an element gives values to columns.
func (r *stepReader) write(n *node, names, values []string) string {
	if n.name == "update" || r.value(n, "onlyUpdate") == "true" {
		assignments := make([]string, len(names))
		for i, name := range names {
			assignments[i] = name + " = " + values[i]
		}
		return "UPDATE " + r.table(n) + " SET " + strings.Join(assignments, ", ") + r.condition(n)
	}
	return "INSERT INTO " + r.table(n) + " (" + strings.Join(names, ", ") + ") VALUES (" + strings.Join(values, ", ") + ")"
}

func (r *stepReader) placeOf(n *node) catalog.Place { return catalog.Place{File: r.file, Line: n.line} }

func (r *stepReader) run(at catalog.Place, sql string) {
	sql = ddl.Thin(sql, r.catalog)
	r.steps.Texts = append(r.steps.Texts, Text{at, sql})
	for _, change := range ddl.ReadWithData(strings.NewReader(sql), r.dialect, at).Changes {
		change.Optional = change.Optional || r.optional
		r.Changes = append(r.Changes, change)
	}
}

// locate returns the file that an attribute names, if that is in the changelog's own module.
func (r *stepReader) locate(n *node, attribute string) (file, text string) {
	for _, file := range r.locations(n, attribute) {
		if text, found := r.open(file); found {
			return file, text
		}
	}
	return "", ""
}

func (r *stepReader) script(n *node, runs bool) {
	switch file, text := r.locate(n, "path"); {
	case file == "":
	case runs:
		r.steps.Scripts = append(r.steps.Scripts, file)
		r.run(catalog.Place{File: file, Line: 1}, delimited(r.expand(text), n))
	default:
		r.steps.Idle = append(r.steps.Idle, file)
	}
}

// delimited puts a semicolon for the sign with which an element ends its statements. GO is understood as it is.
func delimited(sql string, n *node) string {
	sign := strings.TrimSpace(strings.ReplaceAll(n.attributes["endDelimiter"], `\n`, ""))
	atLineEnd, err := regexp.Compile(`(?m)` + regexp.QuoteMeta(sign) + `[ \t\r]*$`)
	if err != nil || sign == "" || strings.EqualFold(sign, "go") {
		return sql
	}
	return atLineEnd.ReplaceAllStringFunc(sql, func(string) string { return ";" })
}

// quoted follows Liquibase, which keeps only the case of a name that mixes both. Backticks are read in any dialect.
func (r *stepReader) quoted(name string) string {
	if name == strings.ToUpper(name) {
		name = strings.ToLower(name)
	}
	quote := "`"
	if r.dialect.Family() == dialect.PostgreSQL {
		quote = `"`
	}
	return quote + strings.ReplaceAll(strings.Trim(name, "`\""), quote, quote+quote) + quote
}

func (r *stepReader) table(n *node) string {
	if schema := r.schema(n, "schemaName"); schema != "" {
		return r.quoted(schema) + "." + r.quoted(r.value(n, "tableName"))
	}
	return r.quoted(r.value(n, "tableName"))
}

// valueOf gives NULL for all but a text or an expression, since only those can be wrong.
func (r *stepReader) valueOf(column *node) string {
	computed := r.value(column, "valueComputed")
	isOwnWord := strings.HasPrefix(strings.ToLower(computed), "current_") // Liquibase translates these
	if computed != "" && !isOwnWord && !strings.Contains(computed, "${") {
		return computed
	}
	return literal(r.value(column, "value"))
}

func literal(value string) string {
	if value == "" || strings.EqualFold(value, "null") {
		return "NULL"
	}
	return ddl.Literal(value)
}

var whereParameter = regexp.MustCompile(`\?|:name\b|:value\b`)

// condition returns the WHERE clause of an update or a delete, with its parameters filled in.
func (r *stepReader) condition(n *node) string {
	text := n.attributes["where"]
	if where := n.child("where"); where != nil {
		text = where.text
	}
	if text = strings.TrimSpace(r.expand(text)); text == "" {
		return ""
	}
	if parameters := n.child("whereParams"); parameters != nil {
		named := slices.DeleteFunc(slices.Clone(parameters.children), func(p *node) bool { return r.value(p, "name") == "" })
		text = whereParameter.ReplaceAllStringFunc(text, func(mark string) string {
			if mark != ":name" || len(named) == 0 {
				return "NULL"
			}
			name := r.value(named[0], "name")
			named = named[1:]
			return r.quoted(name)
		})
	}
	return " WHERE " + text
}

// load makes a statement of each row in a file.
func (r *stepReader) load(n *node) {
	file, text := r.locate(n, "file")
	rows := csv.NewReader(strings.NewReader(text))
	rows.LazyQuotes, rows.FieldsPerRecord, rows.Comment = true, -1, '#'
	rows.Comma = []rune(strings.Replace(cmp.Or(n.attributes["separator"], ","), `\t`, "\t", 1))[0]
	header, err := rows.Read()
	if file == "" || err != nil {
		message := "the rows in " + r.value(n, "file") + " could not be read"
		r.steps.Faults = append(r.steps.Faults, graph.Diagnostic{File: r.file, Line: n.line, Message: message})
		return
	}
	around := " " + n.attributes["quotchar"]
	var names []string
	var sources []int // for each name, the place of its text in a row, or -1
	for i, title := range header {
		column, isText := r.loadedColumn(n, i, strings.Trim(title, around))
		if !isText {
			i = -1
		}
		if column != "" {
			names, sources = append(names, r.quoted(column)), append(sources, i)
		}
	}
	var statements strings.Builder // on one line, so that all have the element's
	for row, err := rows.Read(); err == nil && names != nil; row, err = rows.Read() {
		values := slices.Repeat([]string{"NULL"}, len(names))
		for i, source := range sources {
			// Liquibase's reader knows escapes that this one does not, so a row of another width shows nothing.
			if source >= 0 && len(row) == len(header) && !strings.ContainsAny(row[source], "\r\n") {
				values[i] = literal(strings.Trim(row[source], around))
			}
		}
		statements.WriteString(r.write(n, names, values) + ";")
	}
	r.run(r.placeOf(n), statements.String())
}

// loadedColumn returns the column that a file's column goes to, or "" if it is skipped.
func (r *stepReader) loadedColumn(load *node, index int, title string) (column string, isText bool) {
	for _, n := range load.children {
		name := r.value(n, "name")
		isMeant := strings.EqualFold(cmp.Or(r.value(n, "header"), name), title) || strings.EqualFold(name, title) ||
			n.attributes["index"] == strconv.Itoa(index)
		if kind := strings.ToLower(r.value(n, "type")); n.name == "column" && isMeant {
			if kind == "skip" {
				return "", false
			}
			return cmp.Or(name, title), kind != "computed" && kind != "numeric"
		}
	}
	return title, true
}
