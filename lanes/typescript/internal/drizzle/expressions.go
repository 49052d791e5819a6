package drizzle

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/chain"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/ormcall"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/sqlbuild"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// operators is what Drizzle gives to a callback that builds an expression.
var operators = eval.Library(pkg, "")

// expression reads an argument that must be SQL, a column or a table, or a list or an object of those.
func (r reader) expression(v *eval.Value) {
	u := r.Unit()
	r = r.with(r.Maybe(v.Kind == eval.Union))
	for _, v := range v.Alternatives() {
		switch {
		case v.Kind == eval.Literal || v.Kind == eval.String:
		case v.Kind == eval.List:
			u.Need(v)
			for _, element := range u.Elements(v) {
				r.expression(element)
			}
		case v.Kind == eval.Object:
			r.unknown(r.Entries(v, func(q ormcall.Query, p eval.Prop) { r.with(q).expression(u.Value(p)) })...)
		case v.Kind == eval.Function:
			r.expression(u.Call(v, eval.With(operators, operators)))
		case !r.drizzles(v):
			r.unknown(v)
		}
	}
}

// unknown records that any column of the main table may be meant.
func (r reader) unknown(values ...*eval.Value) {
	if r.tables != nil {
		r.AnyColumn(r.tables[0], fact.Read, values...)
		return
	}
	for _, v := range values {
		r.Gap(v, "an argument could not be followed")
	}
}

// value reads an argument that is a parameter, unless it is SQL or a column.
func (r reader) value(v *eval.Value) {
	for _, alternative := range v.Alternatives() {
		if !isRow(alternative) {
			r.with(r.Maybe(v.Kind == eval.Union)).drizzles(alternative)
		}
	}
}

// isRow reports whether a value of Drizzle's is, or is part of, what a query returned.
func isRow(v *eval.Value) bool {
	if !IsFrom(v) || strings.Contains(v.Path, "$infer") || strings.HasPrefix(v.Path, "Infer") {
		return true
	}
	if v.Args != nil && v.Node.Parent().Text() == chain.Await {
		return true
	}
	return strings.Contains(v.Path, ".[]") || strings.Contains(v.Path, "().0") || strings.Contains(v.Path, ".find")
}

// drizzles reads one of Drizzle's values, and reports whether it could.
func (r reader) drizzles(v *eval.Value) bool {
	if !IsFrom(v) {
		return false
	}
	if tables := r.tablesOf(v); tables != nil {
		r.Rule("whole-table").Scan(tables[0])
		return true
	}
	if e, a := columnOf(r.Unit(), v); e != nil {
		r.column(e, a, v)
		return true
	}
	if v.Args == nil {
		// A member of a subquery names what the subquery selects, and one of a callback's parameter what
		// the query does.
		return v.Base != nil && v.Base.Path == "" && v.Text != "" ||
			strings.Contains(v.Path, ".as()") && r.drizzles(v.Base)
	}
	if origin := builders.Origin(v); origin != nil {
		r.with(r.Rule("subquery")).chain(builders.From(r.Unit(), origin))
	} else if r.isNew(v) {
		r.function(v)
	}
	return true
}

func (r reader) column(e *orm.Entity, a *orm.Attribute, v *eval.Value) {
	switch {
	case a != nil:
		r.Use(a.Path())
	case v.Text == "[]":
		r.AnyColumn(e, fact.Read, v)
	case !isView(creation(v.Base)):
		r.Lacks(e, "field", v.Text)
	}
}

// combinators take only expressions. The other functions take one, and then values.
var combinators = strings.Fields(`
	and or not exists notExists union unionAll intersect intersectAll except exceptAll $count`)

// function reads the result of an operator, of the tag sql, or of a method of either.
func (r reader) function(v *eval.Value) {
	u, name := r.Unit(), chain.Name(v.Base)
	if receiver := v.Base.Base; receiver != nil && receiver.Args != nil && name != "$count" &&
		receiver.Base.Text != "$with" {
		r.drizzles(receiver)
	}
	args := u.AllArgs(v.Args)
	switch {
	case v.Node.Has(ir.Tagged) || name == "raw" || name == "identifier":
		r.text(v)
	case name == "$count" && len(args) > 0:
		r.source(args[0])
		r.expression(u.Arg(v.Args, 1))
	case name == "join" || name == "fromList":
		for _, element := range u.Elements(u.Arg(v.Args, 0)) {
			r.value(element)
		}
	case name == "placeholder" || name == "param" || name == "mapWith" || name == "if" || len(args) == 0:
	case slices.Contains(combinators, name):
		r.expression(eval.ListOf(args...))
	default:
		r.expression(args[0])
		for _, arg := range args[1:] {
			r.value(arg)
		}
		if left, right := columnNames(u, args[0]), columnNames(u, args[len(args)-1]); name == "eq" && left != nil &&
			right != nil {
			r.Equate(left[0], right[0])
		}
	}
}

// text reads a piece of SQL: the columns that are spliced into it, and those that its own words name.
func (r reader) text(v *eval.Value) {
	u := r.Unit()
	scope := ormcall.Scope{Aliases: map[string]*orm.Entity{}}
	for _, e := range r.tables {
		scope.Main = cmp.Or(scope.Main, e)
		scope.Aliases[e.Primary.Table], scope.Aliases["excluded"] = e, scope.Main
	}
	if !v.Node.Has(ir.Tagged) {
		r.Fragment(scope, u.Arg(v.Args, 0), fact.Read)
		return
	}
	texts := sqlbuild.Template(u, v.Args, func(part *eval.Value) []string {
		if tables := r.tablesOf(part); tables != nil {
			r.From(tables[0])
		} else {
			r.value(part)
		}
		return nil
	})
	if !strings.Contains(strings.ToLower(texts[0]), "select") {
		r.Fragment(scope, eval.Text(texts[0]), fact.Read)
		return
	}
	// A subquery may name tables of its own, which only the core can resolve.
	var from []string
	for _, e := range r.tables {
		if table := sqlbuild.QuoteDotted(e.Primary.Table); !slices.Contains(from, table) {
			from = append(from, table)
		}
	}
	for _, sql := range r.spell(v) {
		r.Combine(true)
		r.AddSQL(strings.TrimSuffix("select ("+sql+") from "+sqlbuild.List(from), " from "))
	}
}

// statementTexts spells an argument that is a whole statement.
func (r reader) statementTexts(v *eval.Value, written ir.Node) (texts []string) {
	for _, alternative := range v.Present().Alternatives() {
		if IsFrom(alternative) && alternative.Args != nil {
			texts = append(texts, r.spell(alternative)...)
			continue
		}
		r.Unit().Need(alternative)
		texts = append(texts, alternative.Spelled(written).Text)
	}
	return texts
}

// spell returns the SQL of a value that is spliced into a statement. Other expressions than the tag's own are
// read as accesses, and stand as a parameter.
func (r reader) spell(v *eval.Value) []string {
	u := r.Unit()
	if tables := r.tablesOf(v); tables != nil {
		return []string{sqlbuild.QuoteDotted(tables[0].Primary.Table)}
	}
	if v.Is(pkg, "SQL#") {
		u.Need(v)
		return []string{fact.Hole("sql")}
	}
	if isRow(v) && !strings.HasPrefix(v.Path, "sql") || v.Args == nil || !strings.HasPrefix(v.Path, "sql") {
		r.value(v)
		if builders.Origin(v) != nil && v.Args != nil {
			return []string{"(select " + fact.Hole("subquery") + ")"}
		}
		if _, a := columnOf(u, v); a != nil {
			return []string{sqlbuild.QuoteDotted(a.Table + "." + a.Column.Name)}
		}
		return []string{sqlbuild.Parameter}
	}
	if r.depth++; r.depth > maxNesting {
		return []string{fact.Hole("sql")}
	}
	defer func() { r.depth-- }()
	return r.spellTag(v)
}

// maxNesting ends pieces of SQL that hold themselves. What lies deeper is a hole, which the core reports.
const maxNesting = 8

func (r reader) spellTag(v *eval.Value) (texts []string) {
	u := r.Unit()
	first := u.Arg(v.Args, 0)
	switch name := chain.Name(v.Base); {
	case v.Node.Has(ir.Tagged):
		return sqlbuild.Template(u, v.Args, r.spell)
	case name == "raw" || name == "identifier":
		for _, spelling := range first.Spelled(v.Args.Node(0)).Alternatives() {
			u.Need(spelling)
			if texts = append(texts, spelling.Text); name == "identifier" {
				texts[len(texts)-1] = sqlbuild.Quote(spelling.Text)
			}
		}
		return texts
	case name == "join":
		separator := ""
		if given := u.Arg(v.Args, 1); !given.Absent() {
			separator = r.spell(given.Alternatives()[0])[0]
		}
		for _, element := range u.Elements(first) {
			texts = append(texts, r.spell(element.Present().Alternatives()[0])[0])
		}
		return []string{cmp.Or(strings.Join(texts, separator), sqlbuild.Parameter)}
	case name == "empty":
		return []string{""}
	case v.Base.Base != nil && v.Base.Base.Args != nil:
		return r.spell(v.Base.Base)
	}
	return []string{sqlbuild.Parameter}
}
