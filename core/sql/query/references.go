package query

import (
	"slices"

	pg "github.com/pganalyze/pg_query_go/v6"
	"github.com/sqlc-dev/marino/ast"
	"github.com/sqlc-dev/marino/parser"

	"github.com/cascade-graph/cascade/core/sql/catalog"
	"github.com/cascade-graph/cascade/core/sql/dialect"
	"github.com/cascade-graph/cascade/core/sql/sqlscan"
)

// References are the names that one statement of a migration needs the database to have.
type References struct {
	// Tables also holds views and sequences, and any that the statement itself creates.
	Tables []catalog.Name
	// Columns are those in the keys and expressions of a definition. Each is in one of Tables.
	Columns []string
	// Objects are functions, procedures and types, built in or not.
	Objects []catalog.ObjectName
	// Local names what the statement makes: a table, an aggregate or a query of its WITH clause.
	Local []string
}

// ReferencesOf asks the grammar of PostgreSQL or else of MySQL. A statement that it refuses has none.
func ReferencesOf(statement sqlscan.Tokens, d dialect.Dialect) (r References) {
	if exceeded(statement) != nil {
		return r
	}
	if d.Family() != dialect.PostgreSQL {
		r.addMySQL(asWritten(statement))
		return r
	}
	tree, err := pg.Parse(asWritten(statement))
	if err != nil || len(tree.Stmts) == 0 {
		return r
	}
	root := tree.Stmts[0].Stmt
	walk([]*pg.Node{root}, r.addPostgres)
	definesTable := root.GetCreateStmt() != nil || root.GetAlterTableStmt() != nil || root.GetIndexStmt() != nil
	if !definesTable && root.GetCreateTrigStmt() == nil && root.GetCommentStmt() == nil {
		r.Columns = nil
	}
	return r
}

func pgName(parts []string) catalog.Name {
	parts = append([]string{"", ""}, parts...)
	return catalog.Name{Schema: parts[len(parts)-2], Name: parts[len(parts)-1]}
}

func (r *References) addObject(kind catalog.Kind, name catalog.Name) {
	if object := (catalog.ObjectName{Kind: kind, Name: name}); !slices.Contains(r.Objects, object) {
		r.Objects = append(r.Objects, object)
	}
}

func (r *References) addPostgres(node any) (descend bool) {
	switch n := node.(type) {
	case *pg.RangeVar:
		r.Tables = append(r.Tables, catalog.Name{Schema: n.Schemaname, Name: n.Relname})
	case *pg.LockingClause: // its names are aliases
		return false
	case *pg.PartitionBoundSpec: // the grammar reads MINVALUE and MAXVALUE as columns
		return false
	case *pg.RenameStmt, *pg.DropStmt: // the catalog judges these
		return false
	case *pg.AlterTableStmt:
		return !n.MissingOk
	case *pg.AlterObjectSchemaStmt:
		return !n.MissingOk
	case *pg.AlterSeqStmt:
		return !n.MissingOk
	case *pg.CommentStmt:
		r.addComment(n)
		return false
	default:
		r.addPostgresColumns(node)
		r.addPostgresObjects(node)
		r.addPostgresLocal(node)
	}
	return true
}

func (r *References) addComment(comment *pg.CommentStmt) {
	parts := pgStrings(comment.Object.GetList().GetItems())
	if last := len(parts) - 1; comment.Objtype == pg.ObjectType_OBJECT_COLUMN && last > 0 {
		r.Tables, r.Columns = append(r.Tables, pgName(parts[:last])), append(r.Columns, parts[last])
	} else if comment.Objtype == pg.ObjectType_OBJECT_TABLE || comment.Objtype == pg.ObjectType_OBJECT_VIEW {
		r.Tables = append(r.Tables, pgName(parts))
	}
}

func (r *References) addPostgresColumns(node any) {
	switch n := node.(type) {
	case *pg.ColumnRef:
		r.Columns = append(r.Columns, pgColumn(n).Name)
	case *pg.IndexElem:
		r.Columns = append(r.Columns, n.Name)
	case *pg.Constraint:
		r.Columns = slices.Concat(r.Columns, pgStrings(n.Keys), pgStrings(n.FkAttrs))
	case *pg.CreateTrigStmt:
		r.Columns = append(r.Columns, pgStrings(n.Columns)...)
	}
}

func (r *References) addPostgresObjects(node any) {
	switch n := node.(type) {
	case *pg.FuncCall:
		r.addObject(catalog.Function, pgName(pgStrings(n.Funcname)))
	case *pg.CreateTrigStmt:
		r.addObject(catalog.Function, pgName(pgStrings(n.Funcname)))
	case *pg.TypeName:
		if !n.PctType {
			r.addObject(catalog.Type, pgName(pgStrings(n.Names)))
		}
	case *pg.A_Expr:
		if slices.Equal(pgStrings(n.Name), []string{"=="}) { // the grammar takes any run of signs for an operator
			r.addObject(catalog.Operator, catalog.Name{Name: "=="})
		}
	case *pg.DefElem:
		if n.Arg.GetTypeName() != nil { // the grammar reads any word after an option's name as a type
			n.Arg = nil
		}
	}
}

func (r *References) addPostgresLocal(node any) {
	switch n := node.(type) {
	case *pg.CommonTableExpr:
		r.Local = append(r.Local, n.Ctename)
	case *pg.CreateStmt:
		r.Local = append(r.Local, n.Relation.GetRelname())
	case *pg.IntoClause:
		r.Local = append(r.Local, n.Rel.GetRelname())
	case *pg.ViewStmt:
		r.Local = append(r.Local, n.View.GetRelname())
	case *pg.DefineStmt:
		r.Local = append(r.Local, pgName(pgStrings(n.Defnames)).Name)
	case *pg.CreateSeqStmt:
		r.Local = append(r.Local, n.Sequence.GetRelname())
	}
}

func (r *References) addMySQL(text string) {
	defer func() { _ = recover() }() // the library panics on some malformed numbers
	root, err := parser.New().ParseOneStmt(text, "", "")
	if err != nil {
		return
	}
	switch root.(type) {
	case *ast.CreateTableStmt, *ast.AlterTableStmt, *ast.CreateIndexStmt, *ast.CreateViewStmt, *ast.CallStmt,
		*ast.InsertStmt, *ast.UpdateStmt, *ast.DeleteStmt, *ast.TruncateTableStmt, *ast.SelectStmt:
		visitor := &referenceVisitor{References: r}
		root.Accept(visitor)
		if !visitor.defines || visitor.selects {
			r.Columns = nil
		}
	}
}

type referenceVisitor struct {
	*References
	defines, selects bool
}

func (v *referenceVisitor) Enter(node ast.Node) (ast.Node, bool) {
	switch n := node.(type) {
	case *ast.CreateTableStmt:
		v.defines, v.Local = true, append(v.Local, n.Table.Name.O)
	case *ast.AlterTableStmt, *ast.CreateIndexStmt:
		v.defines = true
	case *ast.CreateViewStmt:
		v.Local = append(v.Local, n.ViewName.Name.O)
	case *ast.SelectStmt:
		v.selects = true
	case *ast.CommonTableExpression:
		v.Local = append(v.Local, n.Name.O)
	case *ast.DeleteTableList, *ast.ReferenceDef: // those are aliases, and a key's target may be made later
		return node, true
	case *ast.TableName:
		v.Tables = append(v.Tables, catalog.Name{Schema: n.Schema.O, Name: n.Name.O})
	case *ast.ColumnNameExpr:
		v.Columns = append(v.Columns, n.Name.Name.O)
	case *ast.IndexPartSpecification:
		if n.Column != nil {
			v.Columns = append(v.Columns, n.Column.Name.O)
		}
	case *ast.FuncCallExpr:
		v.addObject(catalog.Function, catalog.Name{Schema: n.Schema.O, Name: n.FnName.L})
	}
	return node, false
}

func (*referenceVisitor) Leave(node ast.Node) (ast.Node, bool) { return node, true }
