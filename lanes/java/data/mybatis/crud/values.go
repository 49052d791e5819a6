package crud

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/values"
	"github.com/cascade-graph/cascade/lanes/java/values/shape"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// mappingID differs from that of JPA, which may map the same class otherwise.
func (e *Entity) mappingID() string { return "row of " + e.Class.ID() }

func (e *Entity) declareMapping(out *link.Out) {
	mapper := orm.Mapper{
		ID:   func(*orm.Entity) string { return e.mappingID() },
		Step: func(a *orm.Attribute) flow.Step { return shape.Step(e.Class, fieldOf(a)) },
	}
	out.Values.Mappings = append(out.Values.Mappings, mapper.Mapping(e.Entity))
}

// SetKey returns the field of a query object that holds the value set for a column or property.
func SetKey(name string) string {
	return "set " + strings.ToLower(strings.ReplaceAll(unquoted(name), "_", ""))
}

// describe says what a call does with values, given the statements that it runs for one operation.
func (m Mapper) describe(out *link.Out, call model.Call, op Operation, q *Query, statements []string) {
	if len(statements) == 0 {
		return
	}
	values.Describe(out, call, func(s *values.Site) flow.Value {
		switch op {
		case SelectByKey, SelectMany:
			return m.Entity.describeSelect(s, q, statements[0], op == SelectByKey && m.KeySelectsAll)
		case Insert, UpdateByKey, UpdateMany:
			m.Entity.describeWrite(s, op, q, statements)
		default:
		}
		return s.Opaque()
	})
}

func (e *Entity) describeSelect(s *values.Site, q *Query, statement string, selectsAll bool) flow.Value {
	result := s.ResultType()
	content := shape.ContentType(result)
	if result.Erasure().Named("boolean", "void") {
		return s.Opaque()
	}
	row := s.Loaded(statement, e.mappingID())
	if selected, known := e.selected(q); known && !selectsAll {
		row = s.Object()
		for _, a := range selected {
			s.Add(shape.Member(row, e.Class, fieldOf(a)), s.ReadColumn(statement, a.Table, a.Column.Name), s.Line)
		}
	}
	// Maps, single columns and the classes of a join are made from the row in ways of their own.
	if class := content.Erasure(); class != nil && class.Name != "?" && !content.IsVariable() && !e.Class.Extends(class) ||
		strings.Contains(s.Call.Name(), "Obj") {
		if shape.ID(class) == "" {
			return s.Unknown(s.Call.Name(), s.Line, row)
		}
		converted := s.Object()
		s.Merge(converted, row, s.Line, shape.ID(class))
		row = converted
	}
	for i := range s.Count() {
		if t := s.ArgType(i); t.Is("com.baomidou.mybatisplus.core.metadata.IPage") {
			s.Add(shape.Elements(s.Arg(i), t), row, s.Line)
		}
	}
	if class := result.Erasure(); (class == nil || class.Name == "?") && returnsList(s.Call.Name()) {
		rows := s.Object()
		s.Add(rows.Elements(), row, s.Line)
		return rows
	}
	return s.Holding(row)
}

// returnsList is for the methods that no stub has.
func returnsList(method string) bool {
	return !strings.Contains(method, "One") && method != "one" && !strings.HasSuffix(method, "Id") &&
		!strings.HasSuffix(method, "PrimaryKey")
}

// selected returns the attributes that a select fills, if those are known not to be all.
func (e *Entity) selected(q *Query) (attributes []*orm.Attribute, known bool) {
	if !q.OnlySelected {
		return e.Without(orm.NoSelect), len(e.With(orm.NoSelect)) > 0
	}
	for _, term := range q.Terms {
		switch a := e.column(term.Column); {
		case term.Clause != Select || term.Entity != nil && term.Entity != e:
		case a == nil:
			return nil, false
		default:
			attributes = append(attributes, a)
		}
	}
	return attributes, true
}

func (e *Entity) describeWrite(s *values.Site, op Operation, q *Query, statements []string) {
	own := statements[len(statements)-1]
	for _, term := range q.Terms {
		a := e.column(term.Column)
		if term.Clause != Set {
			continue
		}
		if a == nil {
			// What the query sets is not known, so nothing can be said of the statement that has it.
			statements = slices.DeleteFunc(slices.Clone(statements), func(id string) bool { return id == own })
			continue
		}
		query := s.Arg(s.Count() - 1)
		if q.IsReceiver {
			query = s.Receiver()
		}
		value := s.Either(s.Line, query.Field(SetKey(a.Name)), query.Field(SetKey(a.Column.Name)), s.Opaque())
		s.Add(s.WrittenColumn(own, a.Table, a.Column.Name, false), value, s.Line)
	}
	if op != Insert && !q.WithRecord {
		return
	}
	record := s.Content(0)
	if s.Call.ReceiverType().Erasure() != nil && e.Class.Extends(s.Call.ReceiverType().Erasure()) {
		record = s.Receiver()
	}
	for _, statement := range statements {
		s.Add(s.Stored(statement, e.mappingID(), !q.WritesNulls), record, s.Line)
		for _, a := range e.With((orm.Key | orm.SetOnInsert).If(op == Insert)) {
			s.Add(s.WrittenColumn(statement, a.Table, a.Column.Name, false), s.Opaque(), s.Line)
			s.Add(shape.Member(record, e.Class, fieldOf(a)), s.Opaque(), s.Line)
		}
	}
}
