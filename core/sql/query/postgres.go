package query

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

func parsePostgres(tokens sqlscan.Tokens) (*Query, error) {
	tree, err := pg.Parse(write(tokens, `"`))
	if err != nil || len(tree.Stmts) == 0 {
		return nil, err
	}
	return pgQuery(tree.Stmts[0].Stmt), nil
}

func pgQuery(node *pg.Node) *Query {
	switch n := node.GetNode().(type) {
	case *pg.Node_SelectStmt:
		return pgSelect(n.SelectStmt)
	case *pg.Node_InsertStmt:
		return pgInsert(n.InsertStmt)
	case *pg.Node_UpdateStmt:
		s := n.UpdateStmt
		q, target := pgChange(s.WithClause, s.Relation, s.FromClause, s.WhereClause, s.ReturningList)
		q.Writes = []Write{{Op: Update, Target: target, Columns: q.Where.addTargets(s.TargetList, target)}}
		q.Writes[0].Values = [][]Value{pgValues(s.TargetList)}
		return q
	case *pg.Node_DeleteStmt:
		s := n.DeleteStmt
		q, target := pgChange(s.WithClause, s.Relation, s.UsingClause, s.WhereClause, s.ReturningList)
		q.Writes = []Write{{Op: Delete, Target: target}}
		return q
	case *pg.Node_MergeStmt:
		return pgMerge(n.MergeStmt)
	case *pg.Node_CopyStmt:
		return pgCopy(n.CopyStmt)
	case *pg.Node_RefreshMatViewStmt:
		return &Query{From: []*Source{pgTable(n.RefreshMatViewStmt.Relation)}, Concurrently: n.RefreshMatViewStmt.Concurrent}
	case *pg.Node_TruncateStmt:
		q := &Query{From: pgSources(n.TruncateStmt.Relations)}
		q.Truncates = n.TruncateStmt.Behavior != pg.DropBehavior_DROP_CASCADE
		for _, source := range q.From {
			q.Writes = append(q.Writes, Write{Op: Delete, Target: source.Table.Name})
		}
		return q
	}
	return &Query{}
}

func pgCopy(s *pg.CopyStmt) *Query {
	if s.Relation == nil {
		return pgQuery(s.Query)
	}
	q := &Query{From: []*Source{pgTable(s.Relation)}}
	var columns []Column
	for _, name := range pgStrings(s.Attlist) {
		columns = append(columns, Column{Name: name})
	}
	switch {
	case s.IsFrom:
		q.Writes = []Write{loadOf(columns)}
		q.Where.addPostgres(s.WhereClause)
	case columns == nil:
		q.Fields = []Field{{All: &catalog.Name{}}}
	default:
		for _, c := range columns {
			q.Fields = append(q.Fields, Field{Name: c.Name, Plain: true, Expr: Expr{Columns: []Column{c}}})
		}
	}
	return q
}

func pgSelect(s *pg.SelectStmt) *Query {
	q := &Query{With: pgWith(s.WithClause), Fields: pgFields(s.TargetList), From: pgSources(s.FromClause)}
	q.Grouping = pgGrouping(s, q.Fields)
	q.Summary = len(s.GroupClause)+len(s.DistinctClause) > 0 || s.LimitCount != nil || s.HavingClause != nil ||
		slices.ContainsFunc(s.TargetList, func(target *pg.Node) bool {
			call := target.GetResTarget().GetVal().GetFuncCall()
			return call != nil && (call.Over != nil || isAggregate(call))
		})
	if s.Larg != nil {
		q.Branches = []*Query{pgSelect(s.Larg), pgSelect(s.Rarg)}
	}
	for _, row := range s.ValuesLists {
		q.Fields = make([]Field, len(row.GetList().GetItems()))
		q.Where.addPostgres(row)
	}
	q.Where.addPostgres(s.WhereClause, s.LimitCount, s.LimitOffset)
	q.Late.addPostgres(slices.Concat(s.DistinctClause, s.GroupClause, s.WindowClause, s.SortClause,
		[]*pg.Node{s.HavingClause})...)
	return q
}

func pgWith(with *pg.WithClause) []CTE {
	var list []CTE
	for _, node := range with.GetCtes() {
		cte := node.GetCommonTableExpr()
		list = append(list, CTE{Name: cte.Ctename, Columns: pgStrings(cte.Aliascolnames), Query: pgQuery(cte.Ctequery)})
	}
	return list
}

func pgStrings(nodes []*pg.Node) []string {
	var list []string
	for _, node := range nodes {
		if node.GetAStar() != nil {
			list = append(list, Star)
		} else {
			list = append(list, node.GetString_().GetSval())
		}
	}
	return list
}

func pgColumn(ref *pg.ColumnRef) Column {
	parts := append([]string{"", ""}, pgStrings(ref.Fields)...)
	n := len(parts)
	return Column{Table: catalog.Name{Schema: parts[n-3], Name: parts[n-2]}, Name: parts[n-1]}
}

func pgFields(targets []*pg.Node) []Field {
	fields := make([]Field, len(targets))
	for i, node := range targets {
		target := node.GetResTarget()
		if fields[i].Name = target.Name; target.Name == "" {
			fields[i].Name = pgImpliedName(target.Val)
		}
		if ref := target.Val.GetColumnRef(); ref != nil && fields[i].Name == Star {
			fields[i] = Field{All: new(pgColumn(ref).Table)}
		} else {
			fields[i].Plain, fields[i].Parameters = ref != nil, pgParameters(target.Val)
			fields[i].Expr.addPostgres(target.Val)
		}
	}
	return fields
}

func pgImpliedName(node *pg.Node) string {
	switch n := node.GetNode().(type) {
	case *pg.Node_ColumnRef:
		return pgColumn(n.ColumnRef).Name
	case *pg.Node_TypeCast:
		return pgImpliedName(n.TypeCast.Arg)
	case *pg.Node_FuncCall:
		return n.FuncCall.Funcname[len(n.FuncCall.Funcname)-1].GetString_().GetSval()
	case *pg.Node_CoalesceExpr:
		return "coalesce"
	}
	return ""
}

func pgSources(nodes []*pg.Node) []*Source {
	sources := make([]*Source, len(nodes))
	for i, node := range nodes {
		sources[i] = pgSource(node)
	}
	return sources
}

func pgSource(node *pg.Node) *Source {
	var alias *pg.Alias
	source := &Source{}
	switch n := node.GetNode().(type) {
	case *pg.Node_RangeVar:
		return pgTable(n.RangeVar)
	case *pg.Node_RangeTableSample:
		return pgSource(n.RangeTableSample.Relation)
	case *pg.Node_JoinExpr:
		j := n.JoinExpr
		source = &Source{
			Left: pgSource(j.Larg), Right: pgSource(j.Rarg), Using: pgStrings(j.UsingClause), Natural: j.IsNatural,
		}
		source.On.addPostgres(j.Quals)
		if alias = j.Alias; alias != nil {
			source = &Source{Query: &Query{Fields: []Field{{All: &catalog.Name{}}}, From: []*Source{source}}}
		}
	case *pg.Node_RangeSubselect:
		source.Query, source.Lateral, alias = pgQuery(n.RangeSubselect.Subquery), n.RangeSubselect.Lateral,
			n.RangeSubselect.Alias
	case *pg.Node_RangeFunction:
		source.On.addPostgres(n.RangeFunction.Functions...)
		alias = n.RangeFunction.Alias
		if calls := n.RangeFunction.Functions; len(calls) == 1 && !n.RangeFunction.Ordinality {
			source.Function = pgName(pgStrings(calls[0].GetList().GetItems()[0].GetFuncCall().GetFuncname()))
		}
	case *pg.Node_JsonTable:
		source.On.addPostgres(node)
		alias = n.JsonTable.Alias
	default:
		source.On.addPostgres(node)
		alias = node.GetRangeTableFunc().GetAlias()
	}
	source.Alias, source.Columns = alias.GetAliasname(), pgStrings(alias.GetColnames())
	return source
}

func pgTable(table *pg.RangeVar) *Source {
	return &Source{
		Table: catalog.Name{Schema: table.Schemaname, Name: table.Relname},
		Alias: table.Alias.GetAliasname(), Columns: pgStrings(table.Alias.GetColnames()),
	}
}

// pgChange starts a query that changes a table, and returns that table's name in it.
func pgChange(
	with *pg.WithClause, table *pg.RangeVar, others []*pg.Node, where *pg.Node, returning []*pg.Node,
) (*Query, string) {
	q := &Query{With: pgWith(with), From: pgSources(others), Fields: pgFields(returning)}
	q.Where.addPostgres(where)
	target := pgTable(table)
	// In SQL Server the target can be one of the tables after FROM.
	if !slices.ContainsFunc(q.From, func(s *Source) bool { return s.provides(target.visibleName()) }) {
		q.From = slices.Insert(q.From, 0, target)
	}
	return q, target.visibleName()
}

func pgInsert(s *pg.InsertStmt) *Query {
	conflict := s.OnConflictClause
	q, target := pgChange(s.WithClause, s.Relation, nil, conflict.GetWhereClause(), s.ReturningList)
	insert := Write{Op: Insert, Columns: q.Where.addTargets(s.Cols, target)}
	if s.SelectStmt != nil {
		insert.Rows, insert.Positional = pgQuery(s.SelectStmt), len(s.Cols) == 0
	}
	for _, row := range s.SelectStmt.GetSelectStmt().GetValuesLists() {
		insert.Values = append(insert.Values, pgValues(row.GetList().GetItems()))
	}
	insert.Conflict, insert.Overrides = pgConflict(conflict), s.Override > pg.OverridingKind_OVERRIDING_NOT_SET
	q.Writes = []Write{insert}
	q.Where.addPostgres(conflict.GetInfer().GetIndexElems()...)
	q.Where.addPostgres(conflict.GetInfer().GetWhereClause())
	if assignments := conflict.GetTargetList(); assignments != nil {
		update := Write{
			Op: Update, Columns: q.Where.addTargets(assignments, target), Values: [][]Value{pgValues(assignments)},
		}
		q.Writes, q.Incoming = append(q.Writes, update), "excluded"
	}
	return q
}

func pgMerge(s *pg.MergeStmt) *Query {
	q, target := pgChange(s.WithClause, s.Relation, []*pg.Node{s.SourceRelation}, s.JoinCondition, s.ReturningList)
	q.Loose = true
	for _, node := range s.MergeWhenClauses {
		when := node.GetMergeWhenClause()
		q.Where.addPostgres(when.Condition)
		q.Where.addPostgres(when.Values...)
		write := Write{Target: target, Columns: q.Where.addTargets(when.TargetList, target), Width: len(when.Values)}
		write.Values = [][]Value{pgValues(when.TargetList)}
		switch when.CommandType {
		case pg.CmdType_CMD_INSERT:
			write.Values, write.Overrides = [][]Value{pgValues(when.Values)},
				when.Override > pg.OverridingKind_OVERRIDING_NOT_SET
			write.Op, write.Positional = Insert, len(when.TargetList) == 0 && write.Width > 0
		case pg.CmdType_CMD_UPDATE:
			write.Op = Update
		case pg.CmdType_CMD_DELETE:
			write.Op = Delete
		default:
			continue
		}
		q.Writes = append(q.Writes, write)
	}
	return q
}

// addTargets adds the values to e, and returns the columns that get them.
func (e *Expr) addTargets(targets []*pg.Node, table string) []Column {
	columns := make([]Column, len(targets))
	for i, node := range targets {
		target := node.GetResTarget()
		columns[i].Name = target.Name
		if len(target.Indirection) == 1 && catalog.SameName(target.Name, table) { // other dialects' "SET t.a"
			columns[i].Name = target.Indirection[0].GetString_().GetSval()
		}
		e.addPostgres(target.Val)
	}
	return columns
}

func (e *Expr) addPostgres(nodes ...*pg.Node) { walk(nodes, e.addPostgresNode) }

func (e *Expr) addPostgresNode(node any) (descend bool) {
	switch n := node.(type) {
	case *pg.TypeName, *pg.A_Const, *pg.String:
		return false
	case *pg.ColumnRef:
		e.Columns = append(e.Columns, pgColumn(n))
		return false
	case *pg.A_Indirection:
		if row := n.Arg.GetColumnRef(); len(row.GetFields()) == 1 && n.Indirection[0].GetString_() != nil {
			e.RowFields = append(e.RowFields, Column{
				Table: catalog.Name{Name: pgColumn(row).Name}, Name: n.Indirection[0].GetString_().GetSval(),
			})
		}
	case *pg.SelectStmt:
		e.Queries = append(e.Queries, pgSelect(n))
		return false
	case *pg.IndexElem:
		if n.Name != "" {
			e.Columns = append(e.Columns, Column{Name: n.Name})
		}
	case *pg.CaseExpr:
		for _, when := range n.Args {
			e.addPostgresLiterals(n.Arg, when.GetCaseWhen().GetExpr())
		}
	case *pg.A_Expr:
		left, right := n.Lexpr.GetColumnRef(), n.Rexpr.GetColumnRef()
		if left != nil && right != nil && n.Kind == pg.A_Expr_Kind_AEXPR_OP && n.Name[0].GetString_().GetSval() == "=" {
			e.Equal = append(e.Equal, [2]Column{pgColumn(left), pgColumn(right)})
		}
		if isComparison(n) {
			e.addPostgresLiterals(n.Lexpr, n.Rexpr)
			e.addPostgresLiterals(n.Rexpr, n.Lexpr)
		}
	}
	return true
}
