package main

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// statement records a database/sql call that takes SQL. The core works out its columns.
func (l linker) statement(call *ast.CallExpr, name *ast.Ident) {
	method, hasContext := strings.CutSuffix(name.Name, "Context")
	arguments := call.Args
	if hasContext && len(arguments) > 0 {
		arguments = arguments[1:]
	}
	if len(arguments) == 0 || method != "Exec" && method != "Query" && method != "QueryRow" && method != "Prepare" {
		return
	}
	prefix, earlier := fact.StatementPrefix+strings.TrimPrefix(l.from, fact.SymbolPrefix)+"#", 0
	for _, statement := range l.shard.Statements {
		if strings.HasPrefix(statement.ID, prefix) {
			earlier++
		}
	}
	id := fmt.Sprint(prefix, earlier+1)
	l.shard.Statements = append(l.shard.Statements, fact.Statement{
		ID: id, Name: name.Name, Span: l.file.span(call), Digest: l.file.digest(call), SQL: []string{l.text(arguments[0])},
	})
	l.edge(id, fact.Executes, fact.Exact, name, "database-sql")
}

var formatVerb = regexp.MustCompile(`%[-+# 0-9.]*[a-z]`)

// text folds a string expression, with a hole for each part that only run time knows.
func (l linker) text(expression ast.Expr) string {
	if value := l.info.Types[expression].Value; value != nil && value.Kind() == constant.String {
		return constant.StringVal(value)
	}
	switch e := ast.Unparen(expression).(type) {
	case *ast.BinaryExpr:
		return l.text(e.X) + l.text(e.Y)
	case *ast.Ident:
		if text, ok := l.localText(e); ok {
			return text
		}
	case *ast.CallExpr:
		if l.isSprintf(e) {
			return l.formatted(e.Args[0], e.Args[1:])
		}
	}
	return fact.Hole(types.ExprString(expression))
}

func (l linker) isSprintf(call *ast.CallExpr) bool {
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || selector.Sel.Name != "Sprintf" || len(call.Args) == 0 {
		return false
	}
	imported, ok := l.info.Uses[calledName(selector.X)].(*types.PkgName)
	return ok && imported.Imported().Path() == "fmt"
}

func (l linker) formatted(format ast.Expr, arguments []ast.Expr) string {
	return formatVerb.ReplaceAllStringFunc(l.text(format), func(verb string) string {
		if len(arguments) == 0 {
			return verb
		}
		next := arguments[0]
		arguments = arguments[1:]
		return l.text(next)
	})
}

// localText follows a variable that is set once and then only appended to. Every
// piece is kept, whatever its condition, so that no column is missed.
func (l linker) localText(use *ast.Ident) (text string, ok bool) {
	variable, sets := l.info.Uses[use], 0
	ast.Inspect(l.root, func(node ast.Node) bool {
		assignment, isAssignment := node.(*ast.AssignStmt)
		if !isAssignment || assignment.End() > use.Pos() || len(assignment.Lhs) != len(assignment.Rhs) {
			return true
		}
		for i, target := range assignment.Lhs {
			if name, isName := target.(*ast.Ident); isName && variable != nil && l.info.ObjectOf(name) == variable {
				text += l.text(assignment.Rhs[i])
				if assignment.Tok != token.ADD_ASSIGN {
					sets++
				}
			}
		}
		return true
	})
	return text, sets == 1
}
