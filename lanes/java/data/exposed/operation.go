package exposed

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// modes says what each operation on a table does to it.
var modes = func() map[string][]fact.Mode {
	byName := map[string][]fact.Mode{}
	add := func(names string, modes ...fact.Mode) {
		for name := range strings.FieldsSeq(names) {
			byName[name] = modes
		}
	}
	add("select selectAll selectBatched selectAllBatched", fact.Read)
	add("insert insertIgnore insertAndGetId insertIgnoreAndGetId insertReturning batchInsert", fact.Insert)
	add("upsert upsertReturning batchUpsert replace batchReplace", fact.Insert, fact.Write)
	add("update updateReturning", fact.Write)
	add("delete deleteAll deleteWhere deleteIgnoreWhere deleteReturning", fact.Delete)
	return byName
}()

var finders = strings.Fields("all count find findById findByIdAndUpdate findSingleByAndUpdate forEntityIds " +
	"forIds get new reload")

func isOperation(call model.Call) bool {
	if call.Kind() != ir.Call || !call.Method().IsLibrary() {
		return false
	}
	name := call.Name()
	return modes[name] != nil && call.On(columnSet) || slices.Contains(finders, name) && call.On(finderClass) ||
		name == "delete" && call.On(entityClass)
}

// operationAt returns the operation that a chain of library calls starts with, if any.
func operationAt(call model.Call) model.Call {
	for ; call.Exists() && call.Method().IsLibrary(); call, _ = call.Receiver().Call() {
		if isOperation(call) {
			return call
		}
	}
	return model.Call{}
}

func (s *statement) operate(call model.Call) {
	if !call.On(columnSet) {
		s.operateOnEntities(call)
		return
	}
	from := sourceOf(call.Receiver())
	s.Plan, s.unknown = s.Maybe(from.choices), from.unknown
	for _, step := range from.steps {
		s.join(step)
	}
	for _, mode := range modes[call.Name()] {
		for i, table := range from.tables {
			switch {
			case mode == fact.Read && selectsAll(call, from), strings.HasSuffix(call.Name(), "Returning") &&
				len(call.Args()) < 2:
				s.AllColumns(fact.Read, table, 0)
			case i > 0:
				s.Touch(fact.Read, table.Primary.Table)
			}
			if i == 0 || from.choices {
				s.change(mode, table)
			}
		}
		if mode == fact.Insert || mode == fact.Write {
			s.assign(mode, call, from.tables)
		}
	}
	// An upsert finds the row by the columns that it is given, and else by the key.
	if strings.Contains(strings.ToLower(call.Name()), "upsert") && !slices.ContainsFunc(call.Args(), isColumn) {
		for _, table := range from.tables {
			s.Whole().Maybe(true).Columns(fact.Read, table.With(orm.Key)...)
		}
	}
}

func isColumn(e model.Expr) bool { return columnsOf(e) != nil }

// change touches a table, and on an insert the columns that Exposed fills by itself.
func (s *statement) change(mode fact.Mode, table *orm.Entity) {
	s.Touch(mode, table.Primary.Table)
	for _, a := range table.With(orm.SetOnInsert.If(mode == fact.Insert)) {
		s.Whole().Maybe(a.Is(orm.MayDefault)).Columns(mode, a)
	}
}

var conditions = strings.Fields("and or not eq neq like inList notInList less lessEq greater greaterEq " +
	"between isNull isNotNull build")

// selectsAll reports whether a query lists no columns. Before version 0.46, select took the condition.
func selectsAll(call model.Call, from *source) bool {
	next, _ := call.Parent().Call()
	if slices.ContainsFunc(from.steps, func(step model.Call) bool { return step.Name() == "slice" }) {
		return false
	}
	for ; next.Method().IsLibrary() && next.On("org.jetbrains.exposed.sql.Query"); next, _ = next.Parent().Call() {
		if next.Name() == "count" && len(next.Args()) == 0 {
			return false
		}
	}
	return call.Name() != "select" || slices.ContainsFunc(call.Args(), func(arg model.Expr) bool {
		return arg.Type().Is("org.jetbrains.exposed.sql.Op", "kotlin.Function1") ||
			slices.ContainsFunc(arg.KnownOrigins(), func(origin model.Expr) bool {
				return origin.Kind() == ir.Call && slices.Contains(conditions, origin.Name())
			})
	})
}

// join adds the columns that a step joins on. Where it names none, Exposed takes the foreign key between the two sides.
func (s *statement) join(step model.Call) {
	var on []*orm.Attribute
	for _, arg := range step.Args() {
		if step.Frame != s.at.Frame {
			s.mentionAll(arg)
		}
		for _, e := range append(arg.Results(), arg) {
			on = append(on, columnsOf(e)...)
		}
	}
	switch {
	case !strings.HasSuffix(strings.ToLower(step.Name()), "join") || step.Name() == "crossJoin":
	case len(on) == 2:
		s.equate(on[0], on[1])
	case !slices.ContainsFunc(step.Args(), func(arg model.Expr) bool { return arg.Kind() == ir.Lambda }):
		left, _ := tablesOf(step.Receiver())
		right, _ := tablesOf(step.Arg(0))
		s.joinByKeys(left, right)
		s.joinByKeys(right, left)
	}
}

func (s *statement) joinByKeys(from, to []*orm.Entity) {
	for _, table := range from {
		for _, a := range table.Attributes {
			target := referenced(a)
			if target != nil && slices.ContainsFunc(to,
				func(other *orm.Entity) bool { return other.Primary.Table == target.Table }) {
				s.equate(a, target)
			}
		}
	}
}

// assign adds the columns that an operation's body gives values. It can be any where that is out of sight.
func (s *statement) assign(mode fact.Mode, call model.Call, tables []*orm.Entity) {
	complete := len(call.Args()) > 0
	for _, function := range call.Arg(len(call.Args()) - 1).Origins() {
		complete = complete && function.Kind() == ir.Lambda
		for _, parameter := range function.Parameters() {
			if parameter.Type().Is(updateBuilder) {
				complete = s.assignThrough(mode, parameter) && complete
			}
		}
	}
	for _, table := range tables {
		if !complete {
			s.Maybe(true).AllColumns(mode, table, 0)
		}
	}
}

func (s *statement) assignThrough(mode fact.Mode, builder model.Expr) (complete bool) {
	complete = true
	for _, use := range builder.Uses() {
		switch {
		case use.Argument >= 0:
			complete = complete && use.Method().HasBody()
		case isAssignment(use.Call):
			columns := assignedColumns(use.Arg(0))
			s.Maybe(len(columns) > 1).Columns(mode, columns...)
			s.stores(use.Arg(1), columns)
			complete = complete && columns != nil
		}
	}
	return complete
}

// assignedColumns also follows a variable, which a helper gets its column in.
func assignedColumns(e model.Expr) (columns []*orm.Attribute) {
	if e.Kind() != ir.Local {
		return columnsOf(e)
	}
	values, unknown := e.Variable().InitialValues()
	for _, value := range values {
		found := columnsOf(value)
		columns, unknown = append(columns, found...), unknown || found == nil
	}
	if unknown {
		return nil
	}
	return columns
}
