package jooq

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/values"
	"github.com/cascade-graph/cascade/lanes/java/values/shape"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A record is not followed as an object. Each place that takes a column's value out of one names the column, so the
// value starts there. In the same way a value ends at the call that gives it to a column.

// yields says that an expression has the value of a column.
func (p *part) yields(e model.Expr, c column) {
	values.Supply(p.out, e, func(b *flow.Builder) flow.Value { return b.ReadColumn(p.id, c.table, c.name) })
}

// stores says that an expression's value goes into a column. It may be another column instead.
func (p *part) stores(value model.Expr, c column) {
	if c.table == "" || !value.Exists() {
		return
	}
	others := columnsAt(value)
	values.Observe(p.out, value, func(b *flow.Builder, v flow.Value) {
		if len(others) == 1 && others[0].table != "" {
			v = b.ReadColumn(p.id, others[0].table, others[0].name)
		}
		b.Add(b.WrittenColumn(p.id, c.table, c.name, false), v, value.Line())
	})
}

// describeTarget finds the values for a column that a call sets or lists.
func (p *part) describeTarget(call model.Call, position int, c column) {
	if call.Name() != "insertInto" && call.Name() != "columns" {
		p.stores(call.Arg(1), c)
		return
	}
	for _, step := range chainOf(call) {
		if step.Name() == "values" && len(step.Args()) == len(targetsOf(call)) {
			p.stores(step.Arg(position), c)
		}
	}
	// A batch is prepared with nulls, and is given its values later.
	steps := chainOf(call)
	if batch, _ := steps[len(steps)-1].Parent().Call(); batch.Name() != "batch" {
		return
	}
	for step := range call.Frame.Calls() {
		if step.Name() == "bind" && len(step.Args()) == len(targetsOf(call)) && bindsBatch(step, call) {
			p.stores(step.Arg(position), c)
		}
	}
}

// bindsBatch reports whether a call is in the statement that prepares a batch, or after it and before the next batch.
func bindsBatch(bind, prepared model.Call) bool {
	start := statementOf(prepared.Expr).Node()
	for other := range bind.Frame.Calls() {
		if at := statementOf(other.Expr).Node(); other.Name() == "batch" && at > start && at <= bind.Node() {
			return false
		}
	}
	return bind.Node() >= start
}

var (
	fetchesOne  = []string{"fetchOne", "fetchSingle", "fetchAny", "fetchOptional", "fetchValue", "get", "getValue"}
	fetchesMany = []string{"fetch", "fetchSet", "fetchArray", "fetchValues", "getValues"}
)

// describeFetch says what a call gives that takes values out of a query, a result or a record.
func (p *part) describeFetch(call model.Call) {
	name, first := call.Name(), call.Arg(0)
	many := slices.Contains(fetchesMany, name) || name == "fetchInto"
	isFetch := many || slices.Contains(fetchesOne, name)
	switch columns := columnsAt(first); {
	case len(p.expanding) > 0 || call.Kind() != ir.Call:
	case isFetch && len(columns) == 1 && columns[0].table != "":
		p.describe(call, many, func(s *values.Site) flow.Value {
			return s.ReadColumn(p.id, columns[0].table, columns[0].name)
		})
	case isFetch && name != "get" && (first.Kind() == ir.Lambda || first.Kind() == ir.MethodRef) &&
		selectsIn(call) != nil:
		p.describe(call, many, func(s *values.Site) flow.Value { return s.Apply(0, flow.Value{}) })
	case first.Kind() == ir.ClassLit &&
		(name == "into" || strings.HasPrefix(name, "fetch") && strings.HasSuffix(name, "Into")):
		before, _ := call.Receiver().Call()
		p.describeInto(call, many || name == "into" && before.Name() == "fetch")
	}
}

func (p *part) describe(call model.Call, many bool, row func(*values.Site) flow.Value) {
	values.Describe(p.out, call, func(s *values.Site) flow.Value {
		if p.id == "" {
			return s.Unfollowed() // the code around it names nothing, so it has no statement
		}
		if !many {
			return row(s)
		}
		rows := s.Object()
		s.Add(rows.Elements(), row(s), s.Line)
		return rows
	})
}

func selectsIn(call model.Call) []model.Call {
	selects := slices.DeleteFunc(chainOf(call), func(step model.Call) bool {
		return !slices.Contains([]string{"select", "selectDistinct", "selectFrom", "returning", "returningResult"},
			step.Name())
	})
	if len(selects) == 0 {
		return nil
	}
	return selects
}

// An item is a column of a query's result, under the name that it has there.
type item struct {
	column
	label string
}

// selected returns the columns that a chain selects one by one, and the tables that it selects whole.
func selected(call model.Call) (items []item, whole []string) {
	for _, step := range selectsIn(call) {
		if len(step.Args()) == 0 {
			whole = append(whole, tablesAround(call.Expr)...)
		}
		for _, arg := range step.Args() {
			label := ""
			inner, _ := arg.Call()
			switch inner.Name() {
			case "as":
				arg, label = sqlsite.Qualifier(inner), plainName(inner.Arg(0))
			case "fields", "asterisk":
				arg = sqlsite.Qualifier(inner)
			}
			if columns := columnsOf(arg); len(columns) == 1 && columns[0].table != "" {
				items = append(items, item{columns[0], cmp.Or(label, columns[0].name)})
			} else {
				whole = append(whole, tablesOf(arg)...)
			}
		}
	}
	return items, whole
}

// describeInto fills the fields of a class from the columns that have their names, as the default mapper does.
func (p *part) describeInto(call model.Call, many bool) {
	items, whole := selected(call)
	if table := recordTable(call.Receiver(), maxRecordSteps); items == nil && whole == nil && table != "" {
		whole = []string{table}
	}
	t := call.Arg(0).Const().Type
	if shape.IsPlain(t) && len(items) > 0 {
		p.describe(call, many, func(s *values.Site) flow.Value { return s.ReadColumn(p.id, items[0].table, items[0].name) })
	}
	class := t.Erasure()
	if shape.ID(class) == "" || items == nil && whole == nil {
		return
	}
	p.describe(call, many, func(s *values.Site) flow.Value {
		object := s.Object()
		for _, owner := range class.Ancestors() {
			for _, field := range owner.Class.Fields() {
				for _, c := range sourcesOf(field.Name, items, whole) {
					s.Add(shape.Member(object, class, field), s.ReadColumn(p.id, c.table, c.name), s.Line)
				}
			}
		}
		return object
	})
}

func sourcesOf(field string, items []item, whole []string) (columns []column) {
	for _, i := range items {
		if strings.EqualFold(strings.ReplaceAll(i.label, "_", ""), field) {
			return []column{i.column}
		}
	}
	for _, table := range whole {
		if table != "" {
			columns = append(columns, column{table, orm.SnakeCase(field, orm.EveryCapital)})
		}
	}
	return columns
}
