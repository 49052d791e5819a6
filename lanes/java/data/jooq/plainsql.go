package jooq

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

var placeholder = regexp.MustCompile(`(^|[^$])\{\d+\}`)

// readPlainSQL reads a call of DSLContext that is given SQL as text, and reports whether it is one.
func (p *part) readPlainSQL(call model.Call) bool {
	name, text := call.Name(), call.Arg(0)
	takesSQL := strings.HasPrefix(name, "fetch") ||
		slices.Contains([]string{"execute", "query", "resultQuery", "batch"}, name)
	if !takesSQL || !text.Type().Is("java.lang.String") {
		return false
	}
	for _, sql := range sqlsite.Strings(text) {
		if sqlsite.IsHole(sql) {
			p.out.GapAt(call.Expr, fact.GapStatement, name, "the SQL is only known at run time")
		} else {
			p.AddSQL(placeholder.ReplaceAllString(sql, "$1?"))
		}
	}
	return true
}

// conditions are the steps of a query that can take a condition as text.
var conditions = []string{"where", "and", "or", "on", "having"}

// readPlainCondition puts a condition in a query of its own, over the tables of the one that it is a step of.
func (p *part) readPlainCondition(call model.Call) {
	var from []string
	steps := chainOf(call)
	for _, step := range steps {
		for _, source := range tableArguments(step) {
			from = append(from, spellSource(source))
		}
	}
	if from == nil {
		return
	}
	// A subquery can also name the tables of the query around it.
	if outer, _ := steps[len(steps)-1].Parent().Call(); outer.Exists() && outer.Method().IsLibrary() {
		from = append(from, fact.Hole("the outer query"))
	}
	for _, condition := range sqlsite.Strings(call.Arg(0)) {
		condition = placeholder.ReplaceAllString(condition, "$1?")
		p.AddSQL("SELECT 1 FROM " + strings.Join(from, ", ") + " WHERE " + condition)
	}
}

// spellSource returns a table with its alias, as SQL.
func spellSource(e model.Expr) string {
	tables, origins := tablesOf(e), e.KnownOrigins()
	if len(tables) != 1 || len(origins) != 1 {
		return fact.Hole(e.String())
	}
	alias, isCall := origins[0].Call()
	switch name := plainName(alias.Arg(0)); {
	case !isCall || alias.Name() == "table":
		return tables[0]
	case alias.Name() == "as" && name != "":
		return tables[0] + " " + name
	}
	return fact.Hole(e.String())
}
