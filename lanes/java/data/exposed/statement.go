package exposed

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/cascade-graph/cascade/lanes/java/language/dataflow"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A statement is what one operation touches, or one statement of the code that names columns outside any.
type statement struct {
	orm.Plan
	out *link.Out
	// id is set when the statement is emitted.
	id        string
	at        model.Expr
	operation model.Call
	// unknown says that a table could not be told.
	unknown bool
	// expanded holds the properties whose initializers have been read.
	expanded []*model.Field
}

// A body gathers the statements of one frame.
type body struct {
	out        *link.Out
	statements []*statement
	byRoot     map[model.Expr]*statement
}

func linkBody(out *link.Out, frame *model.Frame) {
	declares := frame.Method == nil || frame.Method.Has(ir.Constructor)
	if !frame.File().IsKotlin() || frame.File().Test || !inUse(out.World) ||
		declares && frame.Class.Is(tableClass, entityClass, finderClass) {
		return
	}
	b := &body{out: out, byRoot: map[model.Expr]*statement{}}
	for e := range frame.Nodes() {
		if call, _ := e.Call(); isOperation(call) {
			b.statementAt(e).operate(call)
		} else if namesData(e) {
			b.statementAt(e).mention(e)
		}
	}
	counts := map[string]int{}
	for _, s := range b.statements {
		if s.Empty() && !s.unknown {
			continue
		}
		label := "#" + cmp.Or(s.operation.Name(), "columns")
		if counts[label]++; counts[label] > 1 {
			label += "~" + strconv.Itoa(counts[label])
		}
		s.emit(label)
	}
}

// statementAt returns the statement of the nearest operation whose chain holds e, or else of the code's statement.
func (b *body) statementAt(e model.Expr) *statement {
	var root model.Expr
	var operation model.Call
	for at := e; at.Exists() && !operation.Exists(); at = at.Parent() {
		call, _ := at.Call()
		operation = operationAt(call)
		if !root.Exists() && (at.Parent().Kind() == ir.Block || !at.Parent().Exists()) {
			root = at
		}
	}
	root = cmp.Or(operation.Expr, root)
	if b.byRoot[root] == nil {
		b.byRoot[root] = &statement{Plan: orm.NewPlan(rule), out: b.out, at: cmp.Or(operation.Expr, e),
			operation: operation}
		b.statements = append(b.statements, b.byRoot[root])
	}
	return b.byRoot[root]
}

func (s *statement) emit(label string) {
	out := s.out
	s.id = model.StatementID(out.From(), label)
	declared := fact.Statement{
		ID: s.id, Name: s.at.String(), Span: fact.Span{Line: s.at.Line()},
	}
	if out.InCopy() {
		declared.Span = fact.Span{}
	}
	s.Fill(&declared)
	out.Shard.Statements = append(out.Shard.Statements, declared)
	out.EdgeAt(s.at, fact.Executes, declared.ID, fact.Exact, rule)
	if leftToCallers := !out.InCopy() && s.at.Frame.Need() != (dataflow.Need{}); s.unknown && !leftToCallers {
		out.Shard.Gaps = append(out.Shard.Gaps, fact.Gap{
			Kind: fact.GapStatement, From: declared.ID, Name: s.at.String(), Line: s.at.Line(),
			Reason: "the Exposed table is not known here",
		})
	}
}

// namesData reports whether e is a property of a table, one of an entity, or one that holds part of a query.
func namesData(e model.Expr) bool {
	field := fieldOf(e)
	if field == nil {
		return isColumnList(e)
	}
	if field.Class.Is(tableClass) || field.Has(ir.Delegated) && field.Class.Is(entityClass) {
		return true
	}
	initial, _ := model.InitializerOf(field).Call()
	return field.Has(ir.Final) && initial.Exists() && initial.Method().IsLibrary() &&
		slices.ContainsFunc(append(initial.Args(), initial.Receiver()), func(part model.Expr) bool {
			return columnsOf(part) != nil
		})
}

// isColumnList recognises "Users.columns".
func isColumnList(e model.Expr) bool {
	return e.Kind() == ir.Select && (e.Name() == "columns" || e.Name() == "fields") && e.Child(0).Type().Is(columnSet)
}

// mention adds what a property stands for. A column is read, unless it is being given a value.
func (s *statement) mention(e model.Expr) {
	field, columns := fieldOf(e), columnsOf(e)
	around, _ := e.Parent().Call()
	switch {
	case field == nil:
		tables, known := tablesOf(e.Child(0))
		for _, table := range tables {
			s.AllColumns(fact.Read, table, 0)
		}
		s.unknown = s.unknown || !known
	case field.Has(ir.Delegated) && field.Class.Is(entityClass):
		s.entityProperty(e, field)
	case columns == nil && !slices.Contains(s.expanded, field):
		s.expanded = append(s.expanded, field)
		s.mentionAll(model.InitializerOf(field))
	case isAssignment(around) && around.Arg(0) == e: // the operation finds those, also in its helpers
	default:
		s.Maybe(len(columns) > 1).Columns(fact.Read, columns...)
		if (around.Name() == "get" || around.Name() == "getOrNull") && around.Arg(0) == e && !around.On(columnSet) {
			s.yields(around.Expr, columns)
		}
		if other := columnsOf(around.Arg(0)); around.Name() == "eq" && around.Receiver() == e && len(columns) == 1 &&
			len(other) == 1 {
			s.equate(columns[0], other[0])
		}
	}
}

// mentionAll adds all that is named inside an expression of another frame.
func (s *statement) mentionAll(e model.Expr) {
	if namesData(e) {
		s.mention(e)
	}
	for _, child := range e.Children() {
		if child.Kind() != ir.Class {
			s.mentionAll(child)
		}
	}
}

func (s *statement) equate(a, b *orm.Attribute) {
	s.Equate(fact.ColumnName{Table: a.Table, Column: a.Column.Name},
		fact.ColumnName{Table: b.Table, Column: b.Column.Name})
}

func isAssignment(call model.Call) bool {
	return (call.Name() == "set" || call.Name() == "update") && call.On(updateBuilder)
}
