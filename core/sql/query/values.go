package query

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	"github.com/sqlc-dev/marino/ast"
	"github.com/sqlc-dev/marino/opcode"

	"github.com/cascade-graph/cascade/core/sql/catalog"
)

// This file reads what bears on constraints rather than on names: literals, conflict targets and grouping.

// unknownText stands for a string whose value is not known. It is one character long, as ESCAPE demands.
const unknownText = "?"

func textValue(text string) Value {
	if text == unknownText {
		return Value{}
	}
	return Value{Kind: Text, Text: text}
}

func (e *Expr) addLiteral(column Column, value Value) {
	if value.Kind == Text && !strings.HasPrefix(value.Text, "{") { // that is an array, for ANY or ALL
		e.Literals = append(e.Literals, Literal{column, value.Text})
	}
}

func pgValue(node *pg.Node) Value {
	switch constant := node.GetAConst(); {
	case node.GetSetToDefault() != nil:
		return Value{Kind: Default}
	case constant.GetIsnull():
		return Value{Kind: Null}
	case constant.GetSval() != nil:
		return textValue(constant.GetSval().Sval)
	}
	return Value{}
}

func pgValues(nodes []*pg.Node) []Value {
	values := make([]Value, len(nodes))
	for i, node := range nodes {
		if target := node.GetResTarget(); target != nil {
			node = target.Val
		}
		values[i] = pgValue(node)
		values[i].Parameters = pgParameters(node)
		if ref := node.GetColumnRef(); ref != nil {
			values[i].Column = pgColumn(ref)
		}
	}
	return values
}

// addPostgresLiterals notes the strings that one operand is compared with, if it is a column.
func (e *Expr) addPostgresLiterals(operand, other *pg.Node) {
	ref := operand.GetColumnRef()
	if ref == nil {
		return
	}
	for _, node := range slices.Concat([]*pg.Node{other}, other.GetList().GetItems(),
		other.GetAArrayExpr().GetElements()) {
		e.addLiteral(pgColumn(ref), pgValue(node))
	}
}

func isComparison(n *pg.A_Expr) bool {
	return slices.Contains([]string{"=", "<>", "<", ">", "<=", ">=", "BETWEEN"}, n.Name[0].GetString_().GetSval())
}

func pgConflict(clause *pg.OnConflictClause) *Conflict {
	if clause == nil {
		return nil
	}
	infer := clause.GetInfer()
	conflict := &Conflict{Constraint: infer.GetConname(), Partial: infer.GetWhereClause() != nil}
	var keys Expr
	keys.addPostgres(infer.GetIndexElems()...)
	for _, column := range keys.Columns {
		conflict.Columns = append(conflict.Columns, column.Name)
	}
	conflict.Expression = slices.ContainsFunc(infer.GetIndexElems(), func(n *pg.Node) bool {
		return n.GetIndexElem().GetExpr() != nil
	})
	return conflict
}

func pgGrouping(s *pg.SelectStmt, fields []Field) *Grouping {
	if len(s.GroupClause) == 0 {
		return nil
	}
	var keys Expr
	for _, node := range s.GroupClause {
		keys.addPostgres(node)
		for i, field := range fields { // it may stand for an item of the select list
			ref := node.GetColumnRef()
			if int(node.GetAConst().GetIval().GetIval()) == i+1 || ref != nil && pgColumn(ref) == (Column{Name: field.Name}) {
				keys.Columns = append(keys.Columns, field.Expr.Columns...)
			}
		}
	}
	grouping := &Grouping{By: keys.Columns}
	walk(slices.Concat(s.TargetList, s.SortClause, []*pg.Node{s.HavingClause}), func(node any) bool {
		switch n := node.(type) {
		case *pg.ColumnRef:
			grouping.Bare = append(grouping.Bare, pgColumn(n))
		case *pg.FuncCall:
			return !isAggregate(n)
		case *pg.SelectStmt:
			return false
		}
		return true
	})
	return grouping
}

func isAggregate(call *pg.FuncCall) bool {
	name := call.Funcname[len(call.Funcname)-1].GetString_().GetSval()
	marked := call.AggStar || call.AggDistinct || call.AggFilter != nil || call.AggOrder != nil
	return call.Over == nil && (marked || catalog.HasName(aggregates, name))
}

var aggregates = []string{
	"count", "sum", "avg", "min", "max", "every", "bool_and", "bool_or", "bit_and", "bit_or", "any_value", "stddev",
	"stddev_pop", "stddev_samp", "variance", "var_pop", "var_samp", "corr", "array_agg", "string_agg", "json_agg",
	"jsonb_agg", "json_object_agg", "jsonb_object_agg", "xmlagg", "range_agg", "group_concat",
}

func mysqlValue(node ast.ExprNode) Value {
	switch n := node.(type) {
	case *ast.DefaultExpr:
		return Value{Kind: Default}
	case ast.ValueExpr:
		if text, isText := n.GetValue().(string); isText {
			return textValue(text)
		} else if n.GetValue() == nil {
			return Value{Kind: Null}
		}
	}
	return Value{}
}

func mysqlValues(nodes []ast.ExprNode) []Value {
	values := make([]Value, len(nodes))
	for i, node := range nodes {
		values[i] = mysqlValue(node)
		values[i].Parameters = mysqlParameters(node)
		switch n := node.(type) {
		case *ast.ColumnNameExpr:
			values[i].Column = mysqlColumn(n.Name)
		case *ast.ValuesExpr:
			values[i].Column = incomingColumn(n)
		}
	}
	return values
}

func mysqlAssigned(list []*ast.Assignment) [][]Value {
	nodes := make([]ast.ExprNode, len(list))
	for i, assignment := range list {
		nodes[i] = assignment.Expr
	}
	return [][]Value{mysqlValues(nodes)}
}

// addMySQLNeeds notes the strings that a node compares a column with, or the columns that it searches.
func (e *Expr) addMySQLNeeds(node ast.Node) {
	compare := func(operand ast.ExprNode, others ...ast.ExprNode) {
		if column, isColumn := operand.(*ast.ColumnNameExpr); isColumn {
			for _, other := range others {
				e.addLiteral(mysqlColumn(column.Name), mysqlValue(other))
			}
		}
	}
	switch n := node.(type) {
	case *ast.BinaryOperationExpr:
		if n.Op == opcode.EQ || n.Op == opcode.NE {
			compare(n.L, n.R)
			compare(n.R, n.L)
		}
	case *ast.PatternInExpr:
		compare(n.Expr, n.List...)
	case *ast.MatchAgainst:
		var columns []Column
		for _, name := range n.ColumnNames {
			columns = append(columns, mysqlColumn(name))
		}
		e.Searches = append(e.Searches, columns)
	}
}
