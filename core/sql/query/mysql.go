package query

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sqlc-dev/marino/ast"
	"github.com/sqlc-dev/marino/parser"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

// incomingRow qualifies the column in VALUES(column).
const incomingRow = "values"

var mysqlParsers = sync.Pool{New: func() any { return parser.New() }}

func parseMySQL(tokens sqlscan.Tokens) (*Query, error) {
	at := tokens.Index("returning")
	if at < 0 {
		return parseMySQLText(write(tokens, "`"))
	}
	// MariaDB has RETURNING, and the grammar does not.
	q, err := parseMySQLText(write(tokens[:at], "`"))
	if q == nil {
		return nil, err
	}
	returned, err := parseMySQLText(write(slices.Concat(words("select"), tokens[at+1:]), "`"))
	if returned == nil {
		return nil, err
	}
	q.Fields = returned.Fields
	return q, nil
}

func parseMySQLText(text string) (q *Query, err error) {
	defer func() {
		if failure := recover(); failure != nil { // the library panics on some malformed numbers
			q, err = nil, fmt.Errorf("the parser failed: %v", failure)
		}
	}()
	p, _ := mysqlParsers.Get().(*parser.Parser)
	statements, _, err := p.ParseSQL(text)
	if err != nil {
		err = mysqlError(err)
	} else if len(statements) > 0 {
		q = mysqlQuery(statements[0])
	}
	mysqlParsers.Put(p)
	return q, err
}

// mysqlError drops the position, which is in rewritten text that the user never sees.
func mysqlError(err error) error {
	_, near, found := strings.Cut(err.Error(), `near "`)
	if !found {
		return err
	}
	near = strings.TrimSuffix(strings.TrimSpace(near), `"`)
	if near == "" {
		return errors.New("syntax error at the end")
	}
	return fmt.Errorf("syntax error near %.40q", near)
}

func mysqlQuery(node ast.Node) *Query {
	switch n := node.(type) {
	case *ast.SelectStmt:
		return mysqlSelect(n)
	case *ast.SubqueryExpr:
		return mysqlQuery(n.Query)
	case *ast.SetOprStmt:
		q := mysqlQuery(n.SelectList)
		q.With = append(mysqlWith(n.With), q.With...)
		q.Late.addOrder(n.OrderBy)
		return q
	case *ast.SetOprSelectList:
		q := &Query{With: mysqlWith(n.With)}
		for _, branch := range n.Selects {
			q.Branches = append(q.Branches, mysqlQuery(branch))
		}
		q.Late.addOrder(n.OrderBy)
		return q
	case *ast.InsertStmt:
		return mysqlInsert(n)
	case *ast.UpdateStmt:
		q := mysqlFiltered(n.With, n.TableRefs, n.Where, n.Order)
		q.Writes = []Write{{Op: Update, Columns: q.Where.addAssignments(n.List), Values: mysqlAssigned(n.List),
			Ignores: n.IgnoreErr}}
		return q
	case *ast.DeleteStmt:
		return mysqlDelete(n)
	case *ast.LoadDataStmt:
		q := &Query{From: []*Source{mysqlSource(n.Table)}}
		var columns []Column
		for _, column := range n.Columns {
			columns = append(columns, mysqlColumn(column))
		}
		q.Writes = []Write{loadOf(append(columns, q.Where.addAssignments(n.ColumnAssignments)...))}
		q.Writes[0].Ignores = true
		return q
	case *ast.TruncateTableStmt:
		return &Query{From: []*Source{mysqlSource(n.Table)}, Writes: []Write{{Op: Delete}}}
	}
	return &Query{}
}

func mysqlFiltered(
	with *ast.WithClause, from *ast.TableRefsClause, where ast.ExprNode, order *ast.OrderByClause,
) *Query {
	q := &Query{With: mysqlWith(with)}
	if from != nil {
		q.From = []*Source{mysqlSource(from.TableRefs)}
	}
	q.Where.addMySQL(where)
	q.Late.addOrder(order)
	return q
}

func mysqlWith(with *ast.WithClause) []CTE {
	if with == nil {
		return nil
	}
	var list []CTE
	for _, cte := range with.CTEs {
		list = append(list, CTE{Name: cte.Name.O, Columns: originals(cte.ColNameList), Query: mysqlQuery(cte.Query)})
	}
	return list
}

func originals(names []ast.CIStr) []string {
	var list []string
	for _, name := range names {
		list = append(list, name.O)
	}
	return list
}

func mysqlSelect(n *ast.SelectStmt) *Query {
	q := mysqlFiltered(n.With, n.From, n.Where, n.OrderBy)
	if n.Fields == nil || n.Kind != ast.SelectStmtKindSelect {
		q.Fields = []Field{{All: &catalog.Name{}}}
		if n.From == nil {
			q.From = []*Source{{}}
		}
		return q
	}
	q.Fields = make([]Field, len(n.Fields.Fields))
	for i, field := range n.Fields.Fields {
		q.Fields[i] = mysqlField(field)
	}
	q.Summary = n.Distinct || n.GroupBy != nil || n.Having != nil || n.Limit != nil
	if n.GroupBy != nil {
		q.Late.addMySQL(n.GroupBy)
	}
	if n.Having != nil {
		q.Late.addMySQL(n.Having)
	}
	for i := range n.WindowSpecs {
		q.Late.addMySQL(&n.WindowSpecs[i])
	}
	return q
}

func mysqlField(n *ast.SelectField) Field {
	if n.WildCard != nil {
		return Field{All: &catalog.Name{Schema: n.WildCard.Schema.O, Name: n.WildCard.Table.O}}
	}
	field := Field{Name: n.AsName.O, Parameters: mysqlParameters(n.Expr)}
	field.Expr.addMySQL(n.Expr)
	inner := n.Expr
	for wrapped, ok := inner.(*ast.ParenthesesExpr); ok; wrapped, ok = inner.(*ast.ParenthesesExpr) {
		inner = wrapped.Expr
	}
	if column, ok := inner.(*ast.ColumnNameExpr); ok {
		field.Name, field.Plain = cmp.Or(field.Name, column.Name.Name.O), true
	}
	return field
}

func mysqlSource(node ast.ResultSetNode) *Source {
	switch n := node.(type) {
	case *ast.TableName:
		source := &Source{Table: catalog.Name{Schema: n.Schema.O, Name: n.Name.O}}
		for _, hint := range n.IndexHints {
			source.Hints = append(source.Hints, originals(hint.IndexNames)...)
		}
		return source
	case *ast.TableSource:
		source := mysqlSource(n.Source)
		source.Alias, source.Columns, source.Lateral = n.AsName.O, originals(n.ColumnNames), n.Lateral
		return source
	case *ast.Join:
		if n.Right == nil {
			return mysqlSource(n.Left)
		}
		join := &Source{Left: mysqlSource(n.Left), Right: mysqlSource(n.Right), Natural: n.NaturalJoin}
		for _, column := range n.Using {
			join.Using = append(join.Using, column.Name.O)
		}
		if n.On != nil {
			join.On.addMySQL(n.On)
		}
		return join
	case *ast.SelectStmt, *ast.SetOprStmt, *ast.SubqueryExpr:
		return &Source{Query: mysqlQuery(n)}
	}
	function := &Source{}
	function.On.addMySQL(node)
	return function
}

func mysqlInsert(n *ast.InsertStmt) *Query {
	q := mysqlFiltered(nil, n.Table, nil, nil)
	insert := Write{Op: Insert, Positional: len(n.Columns) == 0, Ignores: n.IgnoreErr}
	if n.IgnoreErr || n.IsReplace || n.OnDuplicate != nil {
		insert.Conflict = &Conflict{}
	}
	for _, column := range n.Columns {
		insert.Columns = append(insert.Columns, mysqlColumn(column))
	}
	if n.Select != nil {
		insert.Rows = mysqlQuery(n.Select)
	}
	for _, row := range n.Lists {
		insert.Width, insert.Positional = len(row), insert.Positional && len(row) > 0
		insert.Values = append(insert.Values, mysqlValues(row))
		for _, value := range row {
			q.Where.addMySQL(value)
		}
	}
	q.Writes = []Write{insert}
	if n.IsReplace {
		q.Writes = append(q.Writes, Write{Op: Delete})
	}
	if n.OnDuplicate != nil {
		update := Write{Op: Update, Columns: q.Where.addAssignments(n.OnDuplicate), Values: mysqlAssigned(n.OnDuplicate)}
		q.Writes, q.Incoming = append(q.Writes, update), incomingRow
	}
	if n.RowAlias != nil {
		q.Incoming = n.RowAlias.O
	}
	return q
}

func mysqlDelete(n *ast.DeleteStmt) *Query {
	q := mysqlFiltered(n.With, n.TableRefs, n.Where, n.Order)
	if n.Tables == nil {
		q.Writes = []Write{{Op: Delete}}
		return q
	}
	for _, table := range n.Tables.Tables {
		q.Writes = append(q.Writes, Write{Op: Delete, Target: table.Name.O})
	}
	return q
}

func mysqlColumn(n *ast.ColumnName) Column {
	return Column{Table: catalog.Name{Schema: n.Schema.O, Name: n.Table.O}, Name: n.Name.O}
}
