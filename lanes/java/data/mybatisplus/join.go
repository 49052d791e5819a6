package mybatisplus

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/crud"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// readJoinCall reads a method that the join extension adds or changes, and reports whether the call is one.
func (r *reader) readJoinCall(call model.Call) bool {
	name, args := call.Name(), call.Args()
	switch {
	case name == "join" || strings.HasSuffix(name, "Join"):
		r.readJoin(call)
	case name == "on":
		r.readCondition(args)
	case name == "selectAll" || name == "selectAsClass" || name == "selectFilter" || name == "selectCollection" ||
		name == "selectAssociation":
		entity := r.entity
		if at := slices.IndexFunc(args, isClass); at >= 0 {
			entity = entityNamedBy(args[at])
		}
		r.query.Add(crud.Term{Clause: crud.Select, Entity: entity, Column: fact.AllColumns})
	case strings.HasPrefix(name, "select") && name != "select":
		// The first getter is the source, and a second one names the result's property.
		if at := slices.IndexFunc(args, isColumnFunction); at >= 0 && (at == 0 || name != "selectAs" || len(args) > 2) {
			r.readColumns(crud.Select, args[at])
		} else if at == 1 {
			r.readColumns(crud.Select, args[0])
		}
	case len(args) > 1 && args[0].Type().Is("java.lang.String") && isColumnFunction(args[1]):
		r.readCondition(args) // the string is a table's alias
	case name == "select":
		r.readColumns(crud.Select, args...)
	default:
		return false
	}
	if strings.HasPrefix(name, "select") && chain.Precedes(call, r.statement) {
		r.query.OnlySelected = true
	}
	return true
}

func isClass(e model.Expr) bool { return e.Type().Is("java.lang.Class") }

func entityNamedBy(class model.Expr) *crud.Entity {
	if types := sqlsite.Classes(class); len(types) == 1 {
		return entityOf(types[0])
	}
	return nil
}

func (r *reader) readJoin(call model.Call) {
	args := call.Args()
	at := slices.IndexFunc(args, isClass)
	if at < 0 {
		r.readSQL(crud.From, "JOIN ", call.Arg(len(args)-1), "")
		return
	}
	entity := entityNamedBy(args[at])
	if entity == nil {
		r.query.Opaque = append(r.query.Opaque, call.String())
		return
	}
	r.joined++
	alias := "t" + strconv.Itoa(r.joined)
	if given := call.Arg(at + 1).Const(); given.Kind == model.String {
		alias = given.Text
	}
	r.query.Add(crud.Term{Clause: crud.From, Entity: entity, SQL: "CROSS JOIN " + entity.Primary.Table + " " + alias})
	r.readCondition(args)
}

// readCondition reads the getters among a call's arguments, of which two make a join.
func (r *reader) readCondition(args []model.Expr) {
	var ends []fact.ColumnName
	for _, arg := range args {
		if arg.Kind() == ir.Lambda {
			r.readNested(arg)
		}
		if !isColumnFunction(arg) {
			continue
		}
		r.readColumns(crud.Where, arg)
		if origins := arg.Origins(); len(origins) == 1 {
			if term, _ := r.getter(origins[0]); term.Column != "" {
				ends = append(ends, fact.ColumnName{
					Table: cmp.Or(term.Entity, r.entity).Primary.Table, Column: term.Column,
				})
			}
		}
	}
	if len(ends) == 2 {
		r.query.Joins = append(r.query.Joins, fact.Join{Left: ends[0], Right: ends[1]})
	}
}
