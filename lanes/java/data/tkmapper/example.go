package tkmapper

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/crud"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
)

func queryOf(call model.Call, entity *crud.Entity, op crud.Operation) *crud.Query {
	q, name, example := &crud.Query{}, call.Name(), call.Arg(0)
	if op == crud.UpdateByKey || op == crud.UpdateMany {
		if q.WithRecord, example = true, call.Arg(1); strings.HasSuffix(name, "Selective") {
			q.Assign(entity, call.Arg(0))
		}
	}
	switch {
	case strings.Contains(name, "ByExample") || strings.Contains(name, "ByCondition"):
		readExample(q, entity, example)
	case example.Exists() && (op == crud.SelectMany || op == crud.Count || op == crud.DeleteMany):
		q.Match(entity, example)
	}
	return q
}

// readExample relies on the stubs, in which the criteria of an Example are the Example itself.
func readExample(q *crud.Query, entity *crud.Entity, example model.Expr) {
	for _, origin := range example.Origins() {
		if origin.Kind() != ir.New || !origin.Type().Erasure().Named("tk.mybatis.mapper.entity.Example", "tk.mybatis.mapper.entity.Condition") {
			q.Add(crud.Term{Clause: crud.Where})
		}
	}
	for _, call := range example.CallsOn() {
		name, first := call.Name(), call.Arg(0)
		switch {
		case !first.Exists() || name == "and" || name == "or":
		case name == "setOrderByClause":
			for _, text := range sqlsite.Strings(first) {
				q.AddColumn(entity, crud.Order, text)
			}
		case strings.HasSuffix(name, "Condition"):
			for _, text := range sqlsite.Strings(first) {
				q.Add(crud.Term{Clause: crud.Where, SQL: text + strings.Repeat(" ?", len(call.Args())-1)})
			}
		case strings.HasSuffix(name, "EqualTo") && len(call.Args()) == 1:
			q.Match(entity, first)
		case strings.HasPrefix(name, "and") || strings.HasPrefix(name, "or"):
			for _, property := range sqlsite.Strings(first) {
				term := crud.Term{Clause: crud.Where}
				if column := entity.Property(property); column != nil {
					term.Column = column.Name
				}
				q.Add(term)
			}
		}
	}
}
