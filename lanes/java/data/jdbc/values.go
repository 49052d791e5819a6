package jdbc

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/values"
	"github.com/cascade-graph/cascade/lanes/java/values/shape"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A prepared statement is an object with two fields, which the library rows store to and read.
const (
	parametersField = "parameters"
	rowField        = "row"
)

const springCore = "org.springframework.jdbc.core."

var (
	templates = []string{springCore + "JdbcOperations", springCore + "namedparam.NamedParameterJdbcOperations"}
	// byProperty are the row mappers that fill the properties of a class by name.
	byProperty = []string{springCore + "BeanPropertyRowMapper", springCore + "DataClassRowMapper"}
)

// describeSQL says which values a call that is given SQL puts in it, and what it makes of the rows.
func describeSQL(out *link.Out, call model.Call) {
	isPrepared := strings.HasPrefix(call.Name(), "prepare") || call.On(springCore+"simple.JdbcClient")
	if !call.Method().IsLibrary() || !isPrepared && !call.On(templates...) && call.Name() != "executeQuery" {
		return
	}
	values.Describe(out, call, func(s *values.Site) flow.Value {
		statements := s.Statements()
		switch {
		case len(statements) != 1:
			return s.Unfollowed()
		case isPrepared:
			return prepared(s, statements[0])
		case call.Name() == "executeQuery":
			return s.Cursor(statements[0])
		}
		return describeTemplate(s, statements[0])
	})
}

func prepared(s *values.Site, statement string) flow.Value {
	object := s.Object()
	s.Add(object.Field(rowField), s.Cursor(statement), s.Line)
	s.AtEnd(func() { s.Merge(s.Placeholders(statement, false), object.Field(parametersField), s.Line, "") })
	return object
}

func describeTemplate(s *values.Site, statement string) flow.Value {
	name, placeholders := s.Call.Name(), s.Placeholders(statement, false)
	isQuery, mapper, position := strings.HasPrefix(name, "query"), -1, 0
	for i := 1; i < s.Count(); i++ {
		switch t, arg := s.ArgType(i), chain.Declared(s.Call.Arg(i)); {
		case isQuery && isMapper(s, i):
			mapper = i
		case isQuery:
		case s.Call.Arg(i).Kind() == ir.Lambda || isCallback(t):
			s.Apply(i, prepared(s, statement), flow.Value{})
		case s.Call.On(templates[1]):
			s.Merge(placeholders, s.Content(i), s.Line, "")
		case s.Call.Arg(i).Kind() == ir.Array && position == 0:
			for k := range len(s.Call.Arg(i).Children()) - 1 {
				s.Add(placeholders.Field(strconv.Itoa(k+1)), s.ValueOf(s.Call.Arg(i).Child(k+1)), s.Line)
			}
			return s.Opaque()
		case shape.IsCollection(t) || arg.Kind() == ir.Array:
			s.Add(placeholders.Field(flow.AnyKey), s.Unknown("an array of parameters", s.Line, s.Arg(i)), s.Line)
		default:
			position++
			s.Add(placeholders.Field(strconv.Itoa(position)), s.Arg(i), s.Line)
		}
	}
	if !isQuery {
		return s.Opaque()
	}
	row := mapRow(s, mapper, s.Cursor(statement))
	many := name == "queryForList" || name == "queryForStream" || name == "query" && shape.IsCollection(s.ResultType())
	if !many || s.ArgType(mapper).Is(springCore+"ResultSetExtractor") {
		return row
	}
	return listOf(s, row)
}

func listOf(s *values.Site, row flow.Value) flow.Value {
	rows := s.Object()
	s.Add(rows.Elements(), row, s.Line)
	return rows
}

func isCallback(t *model.Type) bool {
	return slices.ContainsFunc(t.Erasure().Ancestors(), func(ancestor *model.Type) bool {
		class := ancestor.Class
		return class.IsLibrary() && class.IsUnder(springCore) && slices.ContainsFunc(callbackSuffixes, func(suffix string) bool {
			return strings.HasSuffix(class.Name, suffix)
		})
	})
}

var callbackSuffixes = []string{"RowMapper", "Extractor", "Handler", "Setter"}

func isMapper(s *values.Site, i int) bool {
	kind := s.Call.Arg(i).Kind()
	return kind == ir.Lambda || kind == ir.MethodRef || s.ArgType(i).Is("java.lang.Class") || isCallback(s.ArgType(i))
}

// mapRow returns what argument i makes of a row. Without such an argument, that is a map of its columns.
func mapRow(s *values.Site, i int, row flow.Value) flow.Value {
	t := s.ArgType(i)
	wanted := t.As(append(byProperty, "java.lang.Class")...)
	if creation, _ := s.Call.Arg(i).Call(); t.Is(byProperty...) && creation.Arg(0).Exists() {
		wanted = creation.Arg(0).Type()
	}
	switch {
	case t == nil && i < 0, wanted != nil && !shape.IsPlain(wanted.Arg(0)):
		object := s.Object()
		s.MapColumns(object, row, s.Line, shape.Of(wanted.Arg(0)), wanted != nil)
		return object
	case wanted != nil:
		return row.Field("1")
	}
	return s.Apply(i, row, s.Opaque())
}

// describeClientStep is for the calls that follow JdbcClient.sql.
func describeClientStep(out *link.Out, call model.Call) {
	if class := call.ReceiverType().Erasure(); class == nil || class.Name != "StatementSpec" && class.Name != "MappedQuerySpec" {
		return
	}
	values.Describe(out, call, func(s *values.Site) flow.Value {
		parameters := s.Receiver().Field(parametersField)
		switch name := call.Name(); {
		case name == "param" && s.Count() == 1:
			s.Add(parameters.Field(strconv.Itoa(positionOf(call))), s.Arg(0), s.Line)
		case name == "param":
			s.Add(parameters.Field(s.Key(0)), s.Arg(1), s.Line)
		case name == "paramSource" || name == "params" && s.ArgType(0).Is("java.util.Map"):
			s.Merge(parameters, s.Arg(0), s.Line, "")
		case name == "params":
			for i := range s.Count() {
				s.Add(parameters.Field(strconv.Itoa(i+1)), s.Arg(i), s.Line)
			}
		case name == "query":
			return mapRow(s, s.Count()-1, s.Receiver().Field(rowField))
		case name == "list" || name == "set" || name == "stream":
			return listOf(s, s.Receiver())
		case name == "update":
			return s.Opaque()
		}
		return s.Receiver()
	})
}

// positionOf counts the calls of param in a chain, up to this one.
func positionOf(call model.Call) (position int) {
	for ; call.Name() == "param"; call, _ = call.Receiver().Call() {
		position++
	}
	return position
}
