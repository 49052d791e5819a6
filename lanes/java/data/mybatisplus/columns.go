package mybatisplus

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/crud"
	"github.com/cascade-graph/cascade/lanes/java/data/sqlsite"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// readKeys reads a map from columns to values.
func (r *reader) readKeys(columns model.Expr) {
	for _, origin := range columns.Origins() {
		switch call, _ := origin.Call(); {
		case call.Name() == "of" || call.Name() == "singletonMap":
			for pair := range slices.Chunk(call.Args(), 2) {
				r.readColumns(crud.Where, pair[0])
			}
		case origin.Kind() != ir.New || len(origin.Children()) > 1 && !call.Arg(0).Type().Erasure().Named("int"):
			r.query.Add(crud.Term{Clause: crud.Where})
		}
	}
	for _, call := range columns.CallsOn() {
		if strings.HasPrefix(call.Name(), "put") {
			r.readColumns(crud.Where, call.Arg(0))
		}
	}
}

func isColumnFunction(e model.Expr) bool {
	return e.Kind() == ir.MethodRef || e.Type().Is("com.baomidou.mybatisplus.core.toolkit.support.SFunction")
}

// readColumns reads getters, names, and arrays or lists of either.
func (r *reader) readColumns(clause crud.Clause, args ...model.Expr) {
	for _, arg := range args {
		items, complete := sqlsite.Items(arg)
		if !complete {
			r.query.Add(crud.Term{Clause: clause})
		}
		for _, item := range items {
			r.readColumn(clause, item)
		}
	}
}

func (r *reader) readColumn(clause crud.Clause, column model.Expr) {
	if column.Type().Is("java.lang.String") {
		r.readName(clause, column)
		return
	}
	for _, origin := range column.Origins() {
		if term, fits := r.getter(origin); fits {
			term.Clause = clause
			r.query.Add(term)
		}
	}
}

// readName spends little on a name that code computes: helpers that build wrappers from
// request parameters are large, and all that comes of them is "some column".
func (r *reader) readName(clause crud.Clause, name model.Expr) {
	unknown := crud.Term{Clause: clause}
	if name.Const().Kind != model.String && slices.Contains(r.query.Terms, unknown) {
		return
	}
	for _, origin := range name.Origins() {
		if origin.Const().Kind != model.String && origin.Frame != name.Frame && origin.Frame != r.statement.Frame {
			r.query.Add(unknown)
			continue
		}
		for _, text := range sqlsite.Strings(origin) {
			if text == fact.AllColumns && r.entity != nil {
				r.query.Add(crud.Term{Clause: clause, Column: text})
			} else {
				r.query.AddColumn(r.entity, clause, text)
			}
		}
	}
}

// getter returns the column that a method reference names. One of another entity does not
// fit: it belongs to another wrapper that the same variable held.
func (r *reader) getter(e model.Expr) (term crud.Term, fits bool) {
	reference, _ := e.Call()
	if e.Kind() != ir.MethodRef {
		return crud.Term{}, true
	}
	entity := r.entity
	if owner := reference.ReceiverType(); entity == nil ||
		!owner.IsVariable() && !entity.Class.Extends(owner.Erasure()) && !owner.Erasure().Extends(entity.Class) {
		if entity != nil && r.query.Alias == "" {
			return term, false
		}
		entity = entityOf(owner)
		term.Entity = entity
	}
	if a := entity.Accessor(e.Name()); a != nil {
		term.Column = a.Column.Name
	} else if entity != nil && !entity.Open && reference.ReceiverType().Erasure() == entity.Class &&
		r.query.Alias == "" {
		r.query.AddUnmapped(entity, "for "+e.Name(), "")
	}
	return term, true
}
