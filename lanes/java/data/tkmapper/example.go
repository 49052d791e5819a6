package tkmapper

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/crud"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
)

func queryOf(call model.Call, entity *crud.Entity, op crud.Operation) *crud.Query {
	q, name, example := &crud.Query{}, call.Name(), call.Arg(0)
	if op == crud.UpdateByKey || op == crud.UpdateMany {
		q.WithRecord, example = true, call.Arg(1)
		if strings.HasSuffix(name, "Selective") {
			q.Assign(entity, call.Arg(0))
		}
	}
	switch {
	case strings.Contains(name, "ByExample") || strings.Contains(name, "ByCondition"):
		r := exampleReader{statement: call, entity: entity, query: q}
		r.read(example)
	case example.Exists() && (op == crud.SelectMany || op == crud.Count || op == crud.DeleteMany):
		q.Match(entity, example)
	}
	return q
}

// An exampleReader relies on the stubs, in which the criteria of an Example are the Example itself.
type exampleReader struct {
	statement model.Call
	entity    *crud.Entity
	query     *crud.Query
	// lenient says that the Example may pass over a property that its entity lacks.
	lenient bool
}

func (r *exampleReader) read(example model.Expr) {
	builder := chain.Reader{Types: []string{exampleClass}, Start: r.readStart, Step: r.readStep, Unknown: r.readUnknown}
	builder.Read(example)
}

const exampleClass = "tk.mybatis.mapper.entity.Example"

func (r *exampleReader) readUnknown(model.Expr) {
	r.lenient = true
	r.query.Add(crud.Term{Clause: crud.Where})
}

func (r *exampleReader) readStart(start model.Call) {
	if class := start.Type().Erasure(); !class.IsLibrary() || !class.Is(exampleClass) {
		r.readUnknown(start.Expr)
	}
	r.lenient = r.lenient || len(start.Args()) > 1 || start.Arg(0).Const().Type.Erasure() != r.entity.Class
}

func (r *exampleReader) readStep(call model.Call) (continues bool) {
	name, first := call.Name(), call.Arg(0)
	switch {
	case !first.Exists() || name == "and" || name == "or":
	case name == "setOrderByClause":
		for _, text := range sqlsite.Strings(first) {
			r.query.AddColumn(r.entity, crud.Order, text)
		}
	case name == "orderBy":
		r.readProperties(crud.Order, first)
	case name == "selectProperties":
		r.readProperties(crud.Select, call.Args()...)
		r.query.OnlySelected = r.query.OnlySelected || !r.lenient && chain.Precedes(call, r.statement)
	case strings.HasSuffix(name, "Condition"):
		for _, text := range sqlsite.Strings(first) {
			r.query.Add(crud.Term{Clause: crud.Where, SQL: text + strings.Repeat(" ?", len(call.Args())-1)})
		}
	case strings.HasSuffix(name, "EqualTo") && len(call.Args()) == 1:
		r.query.Match(r.entity, first)
	case strings.HasPrefix(name, "and") || strings.HasPrefix(name, "or"):
		r.readProperties(crud.Where, first)
	}
	return false
}

func (r *exampleReader) readProperties(clause crud.Clause, args ...model.Expr) {
	for _, arg := range args {
		for _, property := range sqlsite.Strings(arg) {
			term := crud.Term{Clause: clause}
			if a := r.entity.Property(property); a != nil {
				term.Column = a.Column.Name
			} else if !r.lenient && !sqlsite.HasHole(property) {
				r.query.AddUnmapped(r.entity, property)
			}
			r.query.Add(term)
		}
	}
}
