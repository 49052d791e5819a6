package query

import (
	"strconv"

	pg "github.com/pganalyze/pg_query_go/v6"
	"github.com/sqlc-dev/marino/ast"

	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

// Neither parser takes every driver's parameters in every place, so they get a number instead.
// To tell which parameter it was, the number is its ordinal plus one that no real SQL has.
const parameterBase = 1_876_500_000

// ParseWithParameters is Parse, and also says which parameters each assigned Value is made from.
// It returns their names by ordinal: the number of a "?" or "$1", and the name of a ":name".
func ParseWithParameters(text string, d dialect.Dialect) (parsed *Parsed, names []string) {
	parsed = parse(text, d, func(tokens sqlscan.Tokens) {
		marks := 0
		for i := range tokens {
			t := &tokens[i]
			if t.Kind != sqlscan.Parameter || t.Text[0] == '@' {
				continue
			}
			name := t.Text[1:]
			if name == "" {
				marks++
				name = strconv.Itoa(marks)
			}
			names = append(names, name)
			t.Ordinal = int32(len(names))
		}
	})
	return parsed, names
}

func parameterText(t sqlscan.Token) string {
	if t.Ordinal == 0 {
		return " 1 "
	}
	return " " + strconv.Itoa(parameterBase+int(t.Ordinal)) + " "
}

// Parameters are the parameters in an expression, by their place in the names of ParseWithParameters.
type Parameters struct {
	Positions []int
	// Alone says that the expression is one parameter and nothing else, a cast aside.
	Alone bool
}

func (p *Parameters) add(number int64) {
	if number > parameterBase {
		p.Positions = append(p.Positions, int(number-parameterBase-1))
	}
}

func pgParameters(node *pg.Node) (p Parameters) {
	for node.GetTypeCast() != nil {
		node = node.GetTypeCast().Arg
	}
	if constant := node.GetAConst(); constant != nil || node.GetColumnRef() != nil {
		p.add(int64(constant.GetIval().GetIval()))
		p.Alone = p.Positions != nil
		return p
	}
	walk([]*pg.Node{node}, func(n any) bool {
		if constant, ok := n.(*pg.A_Const); ok {
			p.add(int64(constant.GetIval().GetIval()))
		}
		_, isQuery := n.(*pg.SelectStmt) // its parameters choose a row, and are no part of the value
		return !isQuery
	})
	return p
}

func mysqlParameters(node ast.ExprNode) (p Parameters) {
	if cast, isCast := node.(*ast.FuncCastExpr); isCast {
		node = cast.Expr
	}
	if node != nil {
		node.Accept(parameterVisitor{&p})
	}
	_, isValue := node.(ast.ValueExpr)
	p.Alone = isValue && p.Positions != nil
	return p
}

type parameterVisitor struct{ *Parameters }

func (v parameterVisitor) Enter(node ast.Node) (ast.Node, bool) {
	if value, isValue := node.(ast.ValueExpr); isValue {
		number, _ := value.GetValue().(int64)
		v.add(number)
	}
	_, isQuery := node.(*ast.SubqueryExpr)
	return node, isQuery
}

func (parameterVisitor) Leave(node ast.Node) (ast.Node, bool) { return node, true }
