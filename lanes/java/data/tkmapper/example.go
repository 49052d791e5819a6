package tkmapper

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/bean"
	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/crud"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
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
	// foreign says that the Example may have been made for another class.
	foreign bool
	// lenient says that it may drop a condition on a property that its entity lacks, as new Example(c, false) does.
	lenient bool
}

func (r *exampleReader) read(example model.Expr) {
	builder := chain.Reader{Types: []string{exampleClass}, Start: r.readStart, Step: r.readStep, Unknown: r.readUnknown}
	builder.Read(example)
}

const exampleClass = "tk.mybatis.mapper.entity.Example"

func (r *exampleReader) readUnknown(model.Expr) {
	r.foreign = true
	r.query.Add(crud.Term{Clause: crud.Where})
}

func (r *exampleReader) readStart(start model.Call) {
	if class := start.Type().Erasure(); !class.IsLibrary() || !class.Is(exampleClass) {
		r.readUnknown(start.Expr)
	}
	r.foreign = r.foreign || start.Arg(0).Const().Type.Erasure() != r.entity.Class
	r.lenient = r.lenient || start.Arg(1).Exists() && start.Arg(1).Const().Text != "true"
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
		r.query.OnlySelected = r.query.OnlySelected || !r.foreign && chain.Precedes(call, r.statement)
	case name == "setCountProperty":
		r.readProperties(crud.Where, first)
	case name == "excludeProperties":
		for _, arg := range call.Args() {
			for _, property := range sqlsite.Strings(arg) {
				r.require(property, false)
			}
		}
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
			if clause == crud.Order {
				property = strings.TrimSpace(property)
			}
			term := crud.Term{Clause: clause}
			if a := r.entity.Property(property); a != nil {
				term.Column = a.Column.Name
			}
			r.require(property, clause == crud.Where && r.lenient)
			r.query.Add(term)
		}
	}
}

// require adds a fault unless the entity maps the property in that very spelling.
func (r *exampleReader) require(property string, lenient bool) {
	if a := r.entity.Property(property); a != nil && a.Name == property || r.foreign || fact.HasHole(property) {
		return
	}
	doubt, field := "", r.entity.Class.Field(property)
	isTransient := field != nil && (field.Has(ir.Transient) || persistence(field.Annotations(), "Transient") != nil)
	switch {
	case lenient:
		doubt = "the Example may drop the condition instead of failing"
	case isTransient:
	case field != nil || persistence(bean.Getter(r.entity.Class, property).Annotations(), "Column") != nil:
		doubt = "it has such a member, which the library maps under some settings"
	case r.entity.Open:
		doubt = "it may be inherited from a class that is not in the project"
	}
	r.query.AddUnmapped(r.entity, property, doubt)
}
