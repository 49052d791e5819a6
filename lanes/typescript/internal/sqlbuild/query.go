// Package sqlbuild turns the steps of a query builder into SQL, for the libraries that name tables
// and columns in strings.
//
// Such a library has no model to resolve a name against, and only the core knows which of two joined
// tables has a column. So an adapter fills in a Query, clause by clause, and the core analyses its text
// like any other SQL. The text need not be what the library sends. It must name the same things in the
// same scopes, and it holds every step that any path through the code takes.
//
// Names are quoted with backticks, which the core reads as names in every dialect. Values are "?".
package sqlbuild

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Verb says what a query does. The zero Verb selects.
type Verb string

// The verbs that change rows.
const (
	Insert Verb = "insert"
	Update Verb = "update"
	Delete Verb = "delete"
)

// Parameter stands for any value.
const Parameter = "?"

// A Query is a statement or a subquery, in pieces of SQL.
type Query struct {
	Verb      Verb
	With      []string
	Recursive bool
	// From holds the sources. The first is the one that a Verb changes.
	From           []Source
	Joins          []Join
	Columns        []string
	Where, Having  Condition
	Groups, Orders []string
	Unions         []*Query
	// Varies says that the columns differ between paths through the code.
	Varies bool

	// Values are those of an insert or an update, and Merges those of an insert that meets a Conflict.
	Values, Merges Values
	Conflict       []string
	// Rows is the query that an insert takes its rows from.
	Rows string
}

// A Source is a table or a subquery.
type Source struct {
	SQL string
	// Table is the physical name, if it is a table and the code spells it. Alias is what columns are qualified with.
	Table, Alias string
}

// A Join adds a source. Kind is empty for an inner join.
type Join struct {
	Kind, Source string
	On           Condition
	// Raw is the whole join, where the code spells it.
	Raw string
}

// A Condition is a list of predicates.
type Condition string

// Add adds predicates, with "or" or else with "and".
func (c *Condition) Add(or bool, predicates ...string) {
	for _, predicate := range predicates {
		switch {
		case strings.TrimSpace(predicate) == "" || strings.HasSuffix(string(*c), " "+predicate):
		case *c == "":
			*c = Condition(predicate)
		case or:
			*c += Condition(" or " + predicate)
		default:
			*c += Condition(" and " + predicate)
		}
	}
}

// Grouped returns the condition in parentheses.
func (c Condition) Grouped() string { return "(" + cmp.Or(string(c), "1 = 1") + ")" }

// Values are what a statement stores.
type Values struct {
	// Columns are physical names, and Expressions what each is given.
	Columns, Expressions []string
	// Partial says that further columns are written, which the code does not spell.
	Partial bool
}

// Set gives a column a value, unless it has one that says more than a parameter does.
func (v *Values) Set(column, expression string) {
	switch at := slices.Index(v.Columns, column); {
	case at < 0:
		v.Columns, v.Expressions = append(v.Columns, column), append(v.Expressions, expression)
	case v.Expressions[at] == Parameter:
		v.Expressions[at] = expression
	}
}

func (v *Values) assignments() string {
	pairs := make([]string, len(v.Columns))
	for i, column := range v.Columns {
		pairs[i] = Quote(column) + " = " + v.Expressions[i]
	}
	return List(pairs)
}

// Select adds result columns that the query does not have yet.
func (q *Query) Select(columns ...string) {
	for _, column := range columns {
		if !slices.Contains(q.Columns, column) || !strings.HasPrefix(column, "`") {
			q.Columns = append(q.Columns, column)
		}
	}
}

// Target returns the first source.
func (q *Query) Target() Source { return append(slices.Clip(q.From), Source{})[0] }

// List joins pieces with commas.
func List(pieces []string) string { return strings.Join(pieces, ", ") }

// Either returns one operand that names all that several alternatives do.
func Either(alternatives []string) string {
	alternatives = slices.DeleteFunc(slices.Clone(alternatives), func(sql string) bool { return sql == Parameter })
	switch len(alternatives) {
	case 0:
		return Parameter
	case 1:
		return alternatives[0]
	}
	return "coalesce(" + List(alternatives) + ")"
}

// Splice joins pieces of text that each have alternatives, in as few ways as use every alternative.
func Splice(pieces ...[]string) []string {
	count := 1
	for _, piece := range pieces {
		count = max(count, len(piece))
	}
	texts := make([]string, count)
	for i := range texts {
		for _, piece := range pieces {
			if len(piece) > 0 {
				texts[i] += piece[min(i, len(piece)-1)]
			}
		}
	}
	return texts
}

func clause(keyword, text string) string {
	if text == "" {
		return ""
	}
	return " " + keyword + " " + text
}

func sources(list []Source) (pieces []string) {
	for _, source := range list {
		pieces = append(pieces, source.SQL)
	}
	return pieces
}

// String returns the SQL. It is empty for a change of which SQL can say nothing.
func (q *Query) String() string {
	text := q.body()
	switch {
	case text == "" || q.With == nil:
		return text
	case q.Recursive:
		return "with recursive " + List(q.With) + " " + text
	}
	return "with " + List(q.With) + " " + text
}

// isSpelled reports whether SQL can state the columns that the query writes.
func (q *Query) isSpelled() bool {
	return (len(q.Values.Columns) > 0 || q.Rows != "") && (q.Verb != Insert || !q.Values.Partial)
}

func (q *Query) body() string {
	switch {
	case q.Verb == "" || q.From == nil:
		return q.selection(q.width())
	case q.Verb == Delete:
		return "delete from " + q.Target().SQL + q.others("using")
	case !q.isSpelled():
		return q.reads()
	case q.Verb == Update:
		return "update " + q.Target().SQL + " set " + q.Values.assignments() + q.others("from")
	}
	return q.insert()
}

// width returns how many columns each part of a union is padded to, where their number may not be the real one.
func (q *Query) width() (width int) {
	parts := append([]*Query{q}, q.Unions...)
	if !slices.ContainsFunc(parts, func(part *Query) bool { return part.Varies }) {
		return 0
	}
	for _, part := range parts {
		width = max(width, len(part.Columns))
	}
	return width
}

func (q *Query) selection(width int) string {
	columns := slices.Clone(q.Columns)
	for len(columns) > 0 && len(columns) < width {
		columns = append(columns, "null")
	}
	var text strings.Builder
	text.WriteString("select " + cmp.Or(List(columns), "1") + clause("from", List(sources(q.From))))
	for _, join := range q.Joins {
		if join.Raw != "" {
			text.WriteString(" " + join.Raw)
			continue
		}
		text.WriteString(" " + strings.TrimSpace(join.Kind+" join "+join.Source))
		if join.Kind != "cross" {
			text.WriteString(" on " + cmp.Or(string(join.On), "1 = 1"))
		}
	}
	text.WriteString(clause("where", string(q.Where)) + clause("group by", List(q.Groups)) + clause("having", string(q.Having)))
	for _, other := range q.Unions {
		if other.With == nil {
			text.WriteString(" union (" + other.selection(max(width, other.width())) + ")")
		} else {
			text.WriteString(" union (" + other.String() + ")")
		}
	}
	return text.String() + clause("order by", List(q.Orders))
}

// others returns the rest of an update or a delete, with its joins as further sources.
func (q *Query) others(keyword string) string {
	list, where := sources(q.From[1:]), q.Where
	for _, join := range q.Joins {
		list = append(list, cmp.Or(join.Source, fact.Hole("join")))
		where.Add(false, string(join.On))
	}
	return clause(keyword, List(list)) + clause("where", string(where)) + clause("returning", List(q.Columns))
}

func (q *Query) insert() string {
	text := "insert into " + q.Target().SQL
	if names := quoted(q.Values.Columns); names != nil {
		text += " (" + List(names) + ")"
	}
	text += " " + cmp.Or(q.Rows, "values ("+List(q.Values.Expressions)+")")
	target := ""
	if q.Conflict != nil {
		target = " (" + List(q.Conflict) + ")"
	}
	switch {
	case q.Merges.Columns != nil:
		text += " on conflict" + target + " do update set " + q.Merges.assignments()
	case target != "":
		text += " on conflict" + target + " do nothing"
	}
	return text + clause("returning", List(q.Columns))
}

// reads returns a select of what a change reads, for one whose writes are stated as accesses.
func (q *Query) reads() string {
	read := Query{From: q.From, Joins: q.Joins, Where: q.Where, Columns: slices.Concat(q.Columns, q.Conflict)}
	for _, expression := range q.Values.Expressions {
		if expression != Parameter {
			read.Select(expression)
		}
	}
	if read.Columns == nil && read.Where == "" {
		return ""
	}
	return read.selection(0)
}

func quoted(names []string) (list []string) {
	for _, name := range names {
		list = append(list, Quote(name))
	}
	return list
}
