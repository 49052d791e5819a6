package mybatis

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/dynsql"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/language/stringvalue"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

const (
	sqlClass      = "org.apache.ibatis.jdbc.AbstractSQL"
	staticBuilder = "org.apache.ibatis.jdbc.SqlBuilder"
	selectBuilder = "org.apache.ibatis.jdbc.SelectBuilder"
)

// providers returns the methods that a provider annotation on m names.
func providers(m *model.Method, a *model.Annotation) []*model.Method {
	class := a.Value("type", "value").Type.Erasure()
	for _, name := range []string{a.Text("method"), m.Name, "provideSql"} {
		if methods := class.MethodsNamed(name); name != "" && slices.ContainsFunc(methods, (*model.Method).HasBody) {
			return methods
		}
	}
	return nil
}

// provided returns the SQL that a provider can return.
func provided(m *model.Method, a *model.Annotation) (all []string) {
	for _, provider := range providers(m, a) {
		if !provider.HasBody() {
			continue
		}
		for _, result := range model.FrameOf(provider).Results() {
			for _, text := range stringvalue.Of(result) {
				all = union(all, spell(text)...)
			}
		}
	}
	return slices.DeleteFunc(all, sqlsite.IsHole)
}

// spell fills the holes of a text that are SQL builders.
func spell(text stringvalue.Text) []string {
	texts := []string{""}
	for _, part := range text {
		values := []string{stringvalue.Text{part}.String()}
		if calls := builderCalls(part.Hole); len(calls) > 0 {
			values = build(calls)
		}
		next := make([]string, max(len(texts), len(values)))
		for i := range next {
			next[i] = texts[i%len(texts)] + values[i%len(values)]
		}
		texts = next
	}
	return texts
}

// builderCalls returns the calls that build the statement which e stands for.
func builderCalls(e model.Expr) (calls []model.Call) {
	if call, _ := e.Call(); call.Name() == "SQL" && call.Receiver().Type() == nil && !e.Type().Is(sqlClass) {
		return staticCalls(e.Frame)
	}
	if !e.Type().Is(sqlClass) {
		return nil
	}
	r := chain.Reader{Types: []string{sqlClass}, Step: func(call model.Call) bool {
		calls = append(calls, call)
		return false
	}}
	r.Read(e)
	return calls
}

// staticCalls returns the calls of the builder that keeps its state in the thread.
func staticCalls(frame *model.Frame) (calls []model.Call) {
	for call := range frame.Calls() {
		if call.On(staticBuilder, selectBuilder) {
			calls = append(calls, call)
		} else if m := call.Method(); m.HasBody() && m.Class == frame.Class && !frame.Within(m) {
			calls = append(calls, staticCalls(call.Enter(m, nil))...)
		}
	}
	return calls
}

// clauses holds the items of each clause, and for each item its alternatives.
type clauses map[string][][]string

// build renders the builder's calls as if all of them had run.
func build(calls []model.Call) (all []string) {
	c, alternatives := clauses{}, 1
	for _, call := range calls {
		for i, arg := range call.Args() {
			clause, values := call.Name(), clauseValues(call, arg)
			switch {
			case clause == "VALUES":
				clause = [...]string{"INTO_COLUMNS", "INTO_VALUES"}[min(i, 1)]
			case strings.HasSuffix(clause, "JOIN"):
				for j := range values {
					values[j] = strings.ReplaceAll(strings.TrimPrefix(clause, "OUTER_"), "_", " ") + " " + values[j]
				}
				clause = "JOIN"
			}
			if len(values) > 0 {
				c.add(strings.TrimSuffix(clause, "_DISTINCT"), values)
			}
		}
	}
	for _, items := range c {
		for _, values := range items {
			alternatives = max(alternatives, len(values))
		}
	}
	for i := range alternatives {
		all = union(all, c.statement(i))
	}
	return all
}

func clauseValues(call model.Call, arg model.Expr) (values []string) {
	if m := call.Frame.Method; m != nil && m.Name == "applyWhere" && call.Name() == "WHERE" {
		return []string{fact.Hole(dynsql.CriteriaHole)} // what MyBatis Generator writes for an Example
	}
	items, complete := sqlsite.Items(arg)
	for _, item := range items {
		values = union(values, sqlsite.Strings(item)...)
	}
	if !complete {
		values = append(values, fact.Hole(arg.String()))
	}
	return values
}

// add takes a second table to write, or a repeated item, for a branch of the code.
func (c clauses) add(clause string, values []string) {
	items := c[clause]
	switch {
	case len(items) > 0 && (clause == "INSERT_INTO" || clause == "UPDATE" || clause == "DELETE_FROM"):
		items[0] = union(items[0], values...)
	case clause == "INTO_VALUES" || !slices.ContainsFunc(items, func(other []string) bool {
		return slices.Equal(other, values)
	}):
		c[clause] = append(items, values)
	}
}

var clauseOrder = []struct{ clause, before, between, after string }{
	{"INSERT_INTO", "INSERT INTO ", "", ""}, {"INTO_COLUMNS", "(", ", ", ")"}, {"INTO_VALUES", "VALUES (", ", ", ")"},
	{"UPDATE", "UPDATE ", "", ""}, {"DELETE_FROM", "DELETE FROM ", "", ""}, {"SELECT", "SELECT ", ", ", ""},
	{"FROM", "FROM ", ", ", ""},
	{"JOIN", "", " ", ""}, {"SET", "SET ", ", ", ""}, {"WHERE", "WHERE (", ") AND (", ")"},
	{"GROUP_BY", "GROUP BY ", ", ", ""},
	{"HAVING", "HAVING (", ") AND (", ")"}, {"ORDER_BY", "ORDER BY ", ", ", ""},
}

func (c clauses) statement(alternative int) string {
	var parts []string
	for _, form := range clauseOrder {
		var items []string
		for _, values := range c[form.clause] {
			items = append(items, values[alternative%len(values)])
		}
		if len(items) > 0 {
			parts = append(parts, form.before+strings.Join(items, form.between)+form.after)
		}
	}
	return strings.Join(parts, " ")
}
