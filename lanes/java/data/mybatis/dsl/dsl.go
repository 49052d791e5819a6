// Package dsl reads MyBatis Dynamic SQL, where tables and columns are objects. The statement is
// assembled across methods and lambdas, so each method gets one for the part that it names.
package dsl

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

const (
	rule          = "mybatis-dynamic-sql"
	library       = "org.mybatis.dynamic.sql."
	tableClass    = library + "SqlTable"
	aliasable     = library + "AliasableSqlTable"
	basicColumn   = library + "BasicColumn"
	sqlColumn     = library + "SqlColumn"
	unknownColumn = "?"
)

// Framework returns the framework.
func Framework() link.Framework { return link.Framework{Body: linkBody} }

// Supplies reports whether a provider class only hands on statements that are read here.
func Supplies(provider *model.Class, w *model.World) bool {
	return provider.Named(library+"util.SqlProviderAdapter") && inUse(w)
}

type inUseMemo struct{}

func inUse(w *model.World) bool {
	return model.Memo(w, inUseMemo{}, func() bool {
		return len(w.Class(tableClass, nil).Subtypes())+len(w.Class(aliasable, nil).Subtypes()) > 0
	})
}

type reader struct {
	out   *link.Out
	plan  orm.Plan
	first model.Expr
	// expanding holds the fields whose initializers are being read.
	expanding []*model.Field
}

func linkBody(out *link.Out, frame *model.Frame) {
	if frame.Method == nil || !inUse(out.World) || isTable(frame.Class) {
		return
	}
	r := &reader{out: out, plan: orm.NewPlan(rule)}
	for e := range frame.Nodes() {
		r.read(e, e, modeOf(e))
	}
	if r.plan.Empty() {
		return
	}
	id := model.StatementID(frame.Original(), "/sql")
	if !out.InCopy() {
		statement := fact.Statement{ID: id, Name: frame.Method.Name, Span: fact.Span{Line: r.first.Line()}}
		r.plan.Fill(&statement)
		out.Shard.Statements = append(out.Shard.Statements, statement)
	}
	out.EdgeAt(r.first, fact.Executes, id, fact.SoundSet, rule)
}

// modeOf says what the call around a table or column does with it.
func modeOf(e model.Expr) fact.Mode {
	call, _ := e.Parent().Call()
	switch name := call.Name(); {
	case name == "set" || name == "update" || name == "withColumnList":
		return fact.Write
	case name == "map" || name == "into" || name == "generalInsert" || strings.HasPrefix(name, "insert"):
		return fact.Insert
	case name == "deleteFrom":
		return fact.Delete
	}
	return fact.Read
}

// read adds what e names. at is the expression of the method that leads to it.
func (r *reader) read(at, e model.Expr, mode fact.Mode) {
	call, isCall := e.Call()
	field := e.Field()
	switch {
	case isCall && call.Name() == "column" && !isTable(call.ReceiverType().Erasure()) && call.On(tableClass):
		r.out.GapAt(at, fact.GapStatement, at.String(), "its table is not a subclass of SqlTable")
	case isCall && call.Name() == "allColumns" && isTable(call.ReceiverType().Erasure()):
		r.add(at, call.ReceiverType().Erasure(), fact.AllColumns, fact.Read)
	case holdsColumns(field) && isTable(field.Class):
		r.add(at, field.Class, columnName(model.InitializerOf(field)), mode)
	case holdsColumns(field) && !slices.Contains(r.expanding, field):
		r.expanding = append(r.expanding, field)
		r.readAll(at, model.InitializerOf(field), mode)
		r.expanding = r.expanding[:len(r.expanding)-1]
	case at == e && isArgument(e) && isTable(e.Type().Erasure()):
		r.add(at, e.Type().Erasure(), "", mode)
	}
}

func (r *reader) readAll(at, e model.Expr, mode fact.Mode) {
	r.read(at, e, mode)
	for _, child := range e.Children() {
		r.readAll(at, child, mode)
	}
}

func (r *reader) add(at model.Expr, table *model.Class, column string, mode fact.Mode) {
	name := tableName(table)
	if name == "" {
		r.out.GapAt(at, fact.GapStatement, table.Name, "the table's name is only known at run time")
		return
	}
	if column == unknownColumn {
		r.plan.Maybe(true).Touch(mode, name, fact.AllColumns)
	} else {
		r.plan.Touch(mode, name, column)
	}
	if !r.first.Exists() {
		r.first = at
	}
}

func isArgument(e model.Expr) bool {
	call, isCall := e.Parent().Call()
	return isCall && e.Kind().IsExpr() && slices.Contains(call.Args(), e)
}

func isTable(class *model.Class) bool { return !class.IsLibrary() && class.Is(tableClass, aliasable) }

// holdsColumns reports whether a field of the project is a column, or an array of them.
func holdsColumns(field *model.Field) bool {
	return !field.IsLibrary() && field.Type() != nil && field.Type().Class.Named(sqlColumn, basicColumn)
}

// columnName reads column("name", …) at the start of a chain.
func columnName(e model.Expr) string {
	for call, isCall := e.Call(); isCall; call, isCall = call.Receiver().Call() {
		if name := call.Arg(0).Const(); call.Name() == "column" && name.Kind == model.String {
			return name.Text
		}
	}
	return unknownColumn
}

// tableName reads what a constructor gives to super.
func tableName(class *model.Class) string {
	for _, constructor := range class.Constructors() {
		if !constructor.HasBody() {
			continue
		}
		for call := range model.FrameOf(constructor).Calls() {
			if name := call.Arg(0).Const(); call.Kind() == ir.Delegate && name.Kind == model.String {
				return name.Text
			}
		}
	}
	return ""
}
