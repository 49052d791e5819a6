package query

import (
	"github.com/sqlc-dev/marino/ast"
	"github.com/sqlc-dev/marino/opcode"

	"github.com/cascade-graph/cascade/core/sql/catalog"
)

// addAssignments adds the values to e, and returns the columns that get them.
func (e *Expr) addAssignments(list []*ast.Assignment) []Column {
	columns := make([]Column, len(list))
	for i, assignment := range list {
		columns[i] = mysqlColumn(assignment.Column)
		e.addMySQL(assignment.Expr)
	}
	return columns
}

func (e *Expr) addOrder(order *ast.OrderByClause) {
	if order != nil {
		e.addMySQL(order)
	}
}

func (e *Expr) addMySQL(node ast.Node) {
	if node != nil {
		node.Accept(mysqlVisitor{e})
	}
}

func incomingColumn(n *ast.ValuesExpr) Column {
	return Column{Table: catalog.Name{Name: incomingRow}, Name: n.Column.Name.Name.O}
}

type mysqlVisitor struct{ *Expr }

func (v mysqlVisitor) Enter(node ast.Node) (ast.Node, bool) {
	v.addMySQLNeeds(node)
	switch n := node.(type) {
	case *ast.ColumnName:
		v.Columns = append(v.Columns, mysqlColumn(n))
	case *ast.ValuesExpr:
		v.Columns = append(v.Columns, incomingColumn(n))
		return node, true
	case *ast.SelectStmt, *ast.SetOprStmt:
		v.Queries = append(v.Queries, mysqlQuery(n))
		return node, true
	case *ast.BinaryOperationExpr:
		left, isLeft := n.L.(*ast.ColumnNameExpr)
		if right, isRight := n.R.(*ast.ColumnNameExpr); isLeft && isRight && n.Op == opcode.EQ {
			v.Equal = append(v.Equal, [2]Column{mysqlColumn(left.Name), mysqlColumn(right.Name)})
		}
	}
	return node, false
}

func (mysqlVisitor) Leave(node ast.Node) (ast.Node, bool) { return node, true }
