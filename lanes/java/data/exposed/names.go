package exposed

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// fieldOf returns the property that an expression reads, by its getter or not.
func fieldOf(e model.Expr) *model.Field {
	call, _ := e.Call()
	return cmp.Or(e.Field(), call.Method().Property())
}

// columnsOf returns the column that an expression names. One in a shared base class can be that of several tables.
func columnsOf(e model.Expr) (columns []*orm.Attribute) {
	field := fieldOf(e)
	if field == nil || !field.Class.Is(tableClass) {
		return nil
	}
	call, _ := e.Call()
	tables := []*orm.Entity{tableOf(field.Class)}
	if tables[0] == nil {
		tables, _ = tablesOf(cmp.Or(e.Owner(), call.Receiver()))
	}
	for _, table := range tables {
		if a := attributeNamed(table, field.Name); a != nil {
			columns = append(columns, a)
		}
	}
	return columns
}

// A source is what a query selects from: tables, and the calls that join or slice them.
type source struct {
	tables []*orm.Entity
	steps  []model.Call
	// unknown says that there is a table which could not be told, and choices that not all are read together.
	unknown, choices bool
	seen             map[model.Expr]bool
}

func tablesOf(e model.Expr) (tables []*orm.Entity, known bool) {
	s := sourceOf(e)
	return s.tables, !s.unknown
}

func sourceOf(e model.Expr) *source {
	s := &source{seen: map[model.Expr]bool{}}
	s.add(e)
	return s
}

func (s *source) addTable(table *orm.Entity) {
	if table == nil {
		s.unknown = true
	} else if !slices.Contains(s.tables, table) {
		s.tables = append(s.tables, table)
	}
}

func (s *source) add(e model.Expr) {
	if table := tableOf(e.Type().Erasure()); table != nil || !e.Exists() {
		s.addTable(table)
		return
	}
	origins := e.Origins()
	s.choices, s.unknown = s.choices || len(origins) > 1, s.unknown || len(origins) == 0
	for _, origin := range origins {
		if s.seen[origin] {
			continue
		}
		s.seen[origin] = true
		call, isCall := origin.Call()
		switch field := fieldOf(origin); {
		case field != nil && field.Name == "table" && field.Class.Named(finderClass):
			for _, t := range origin.Owner().Actual() {
				s.addTable(tableBehind(t.Erasure()))
			}
		case isCall && call.Method().IsLibrary() && tableOf(origin.Type().Erasure()) == nil:
			s.addStep(call)
		default:
			for _, t := range origin.Actual() {
				s.addTable(tableOf(t.Erasure()))
			}
		}
	}
}

// addStep adds the operands of a join, an alias or a slice. A subquery is a statement of its own.
func (s *source) addStep(call model.Call) {
	if operationAt(call).Exists() {
		return
	}
	s.steps = append(s.steps, call)
	if call.Kind() != ir.New {
		s.add(call.Receiver())
	}
	for _, arg := range call.Args() {
		if arg.Type().Is(columnSet) {
			s.add(arg)
		}
	}
}

type behindKey struct{ *model.Class }

// tableBehind returns the table of an entity's class or of its companion, or nil.
func tableBehind(class *model.Class) *orm.Entity {
	if class.IsLibrary() {
		return nil
	}
	return model.Memo(class.File().World(), behindKey{class}, func() *orm.Entity {
		finder := class
		for _, member := range class.MemberClasses() {
			if member.Has(ir.Companion) && member.Is(finderClass) {
				finder = member
			}
		}
		if !finder.Is(finderClass) {
			return nil
		}
		if tables, known := tablesOf(libraryConstructor(finder).Arg(0)); known && len(tables) == 1 {
			return tables[0]
		}
		return nil
	})
}
