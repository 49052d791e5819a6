package exposed

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// operateOnEntities adds a call on an entity's companion, or the deletion of an entity.
func (s *statement) operateOnEntities(call model.Call) {
	types := []*model.Type{call.ReceiverType()}
	if tableBehind(types[0].Erasure()) == nil {
		types = call.Receiver().Actual()
	}
	s.Plan = s.Maybe(len(types) > 1)
	for _, t := range types {
		table := tableBehind(t.Erasure())
		if table == nil {
			s.unknown = true
			continue
		}
		switch call.Name() {
		case "new":
			s.change(fact.Insert, table)
			s.create(call, table)
		case "delete":
			s.change(fact.Delete, table)
			s.Columns(fact.Read, table.With(orm.Key)...)
		case "count":
			s.Columns(fact.Read, table.With(orm.Key)...)
		default:
			s.AllColumns(fact.Read, table, 0)
		}
	}
}

// create adds what "new" inserts besides the properties that its own lambda sets.
func (s *statement) create(call model.Call, table *orm.Entity) {
	if len(call.Args()) > 1 {
		s.Columns(fact.Insert, table.With(orm.Key)...)
	}
	init := call.Arg(len(call.Args()) - 1)
	complete := init.Kind() == ir.Lambda && len(init.Parameters()) > 0
	if complete {
		for _, use := range init.Parameters()[0].Uses() {
			complete = complete && !use.Method().HasBody()
		}
	}
	if !complete {
		s.Maybe(true).AllColumns(fact.Insert, table, 0)
	}
}

// entityProperty adds the read or the assignment of a property that is delegated to a column or a relation.
func (s *statement) entityProperty(e model.Expr, field *model.Field) {
	mode := fact.Read
	if parent := e.Parent(); parent.Kind() == ir.Assign && parent.Child(0) == e {
		mode = fact.Write
		if s.operation.Name() == "new" && e.Owner().Variable().Parent() == s.operation.Arg(len(s.operation.Args())-1) {
			mode = fact.Insert
		}
	}
	// A relation can be followed by orderBy, and a column by transform.
	for delegate := model.InitializerOf(field); delegate.Exists(); {
		call, _ := delegate.Call()
		switch columns := columnsOf(delegate); {
		case columns != nil:
			s.Columns(mode, columns...)
			if mode == fact.Read {
				s.yields(e, columns)
			} else {
				s.stores(e.Parent().Child(1), columns)
			}
			return
		case call.Name() == "via":
			s.throughTable(mode, call)
			return
		case strings.HasSuffix(call.Name(), "ferencedOn"), strings.HasSuffix(call.Name(), "ferrersOn"):
			s.relation(mode, call)
			return
		}
		delegate = call.Receiver()
	}
}

// relation loads what a foreign key leads to or comes from, or sets the key.
func (s *statement) relation(mode fact.Mode, declaration model.Call) {
	keys := columnsOf(declaration.Arg(0))
	s.Columns(mode, keys...)
	if mode == fact.Read {
		s.loadTarget(declaration)
	}
}

func (s *statement) loadTarget(declaration model.Call) {
	if target := tableBehind(declaration.ReceiverType().Erasure()); target != nil {
		s.AllColumns(fact.Read, target, 0)
	} else {
		s.unknown = true
	}
}

// throughTable reads a many-to-many relation, or replaces its rows.
func (s *statement) throughTable(mode fact.Mode, declaration model.Call) {
	keys := append(columnsOf(declaration.Arg(0)), columnsOf(declaration.Arg(1))...)
	if table := tableOf(declaration.Arg(0).Type().Erasure()); table != nil {
		for _, a := range table.Attributes {
			if referenced(a) != nil {
				keys = append(keys, a)
			}
		}
	}
	switch {
	case keys == nil:
		s.unknown = true
	case mode == fact.Read:
		s.Columns(fact.Read, keys...)
		s.loadTarget(declaration)
	default:
		s.Columns(fact.Read, keys...) // it compares the rows that are there
		s.Touch(fact.Delete, keys[0].Table)
		s.Columns(fact.Insert, keys...)
	}
}
