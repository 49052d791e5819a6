package jdbi

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/values"
	"github.com/cascade-graph/cascade/lanes/java/values/shape"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// pathSeparator stands for the dots of a parameter such as :user.name, which SQL does not allow.
const pathSeparator = "__"

var parameterMark = regexp.MustCompile(`'[^']*'|::|:(\w+)|\?`)

// annotated returns the first of Jdbi's annotations with one of the simple names, or nil.
func annotated(on model.Annotations, names ...string) *model.Annotation {
	for _, a := range on {
		if a.Class != nil && slices.Contains(names, a.Class.Name) && isJdbi(a.Class) {
			return a
		}
	}
	return nil
}

// describeMethod says how a SQL object's method binds its arguments, and what it makes of the rows.
func describeMethod(out *link.Out, m *model.Method, statement *fact.Statement) {
	b, line := flow.NewBuilder(m.ID()), m.Line()
	isBatch := annotated(m.Annotations(), "SqlBatch") != nil
	argument := func(i int) flow.Value {
		if content, _ := shape.Content(b.Parameter(i), m.Parameters()[i].Type); isBatch {
			return content
		}
		return b.Parameter(i)
	}
	for _, name := range parametersIn(statement.SQL) {
		b.Add(b.Placeholders(statement.ID, false).Field(name), boundTo(b, m, name, argument), line)
	}
	result := b.Opaque()
	if annotated(m.Annotations(), "SqlQuery", "GetGeneratedKeys") != nil {
		on := slices.Concat(m.Annotations(), m.Class.Annotations())
		result = shape.Holding(b, line, m.Result(), mapRow(b, b.Row(statement.ID), shape.ContentType(m.Result()), on, line))
	}
	b.Add(b.Return(), result, line)
	out.Values.Add(b)
}

// parametersIn returns the names of the parameters, and the position of each "?".
func parametersIn(renderings []string) (names []string) {
	for _, sql := range renderings {
		position := 0
		for _, found := range parameterMark.FindAllStringSubmatch(sql, -1) {
			name := found[1]
			if found[0] == "?" {
				position++
				name = strconv.Itoa(position)
			}
			if name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func boundTo(b *flow.Builder, m *model.Method, name string, argument func(int) flow.Value) flow.Value {
	path := strings.Split(name, pathSeparator)
	var inBeans []flow.Value
	for i, p := range m.Parameters() {
		bean := annotated(p.Annotations, "BindBean", "BindMethods", "BindFields", "BindPojo", "BindMap")
		own := cmp.Or(annotated(p.Annotations, "Bind").Text("value"), p.Name)
		switch prefix := bean.Text("value"); {
		case bean == nil && (own == name || strconv.Itoa(i+1) == name):
			return argument(i)
		case bean != nil && prefix == "":
			inBeans = append(inBeans, fieldAt(argument(i), path))
		case bean != nil && prefix == path[0]:
			return fieldAt(argument(i), path[1:])
		}
	}
	if inBeans == nil {
		return b.Unknown("the parameter "+name, m.Line())
	}
	return b.Either(m.Line(), inBeans...)
}

func fieldAt(v flow.Value, path []string) flow.Value {
	for _, name := range path {
		v = v.Field(cmp.Or(shape.PropertyAfter(name, "get"), name))
	}
	return v
}

// mapRow returns a row as a t: through the project's own mapper for that type, or else by the names of its columns.
func mapRow(b *flow.Builder, row flow.Value, t *model.Type, on model.Annotations, line int) flow.Value {
	if shape.IsPlain(t) {
		return row.Field("1")
	}
	class := t.Erasure()
	if shape.ID(class) == "" && !t.Is("java.util.Map") {
		return b.Unknown("a row of SQL", line, row)
	}
	registered := annotated(on, "RegisterBeanMapper", "RegisterConstructorMapper", "RegisterFieldMapper")
	if registered.Value("value").Type.Erasure() != class {
		if mappers := mappersOf(class); mappers != nil {
			return b.Call(flow.Call{Targets: mappers, Unsure: true, Line: int32(line)}, flow.Value{}, row)
		}
	}
	object := b.Object()
	b.MapColumns(object, row, line, shape.ID(class), true)
	return object
}

const rowMapper = "org.jdbi.v3.core.mapper.RowMapper"

// mappersOf returns the methods by which the project's row mappers make a class.
func mappersOf(class *model.Class) (ids []string) {
	if class.IsLibrary() {
		return nil
	}
	for _, mapper := range meta.Subtypes(class.File().World(), rowMapper) {
		for _, m := range mapper.MethodsNamed("map") {
			if m.HasBody() && !mapper.File().Test && mapper.Type().As(rowMapper).Arg(0).Erasure() == class {
				ids = append(ids, m.ID())
			}
		}
	}
	return ids
}

// DescribeRun is for a call of a handle that is given SQL. Its result is an object with the fields that the
// library rows store the parameters in and take the row from.
func DescribeRun(out *link.Out, call model.Call) {
	values.Describe(out, call, func(s *values.Site) flow.Value {
		statements := s.Statements()
		if len(statements) != 1 {
			return s.Unfollowed()
		}
		query, placeholders := s.Object(), s.Placeholders(statements[0], false)
		for i := 1; i < s.Count(); i++ {
			s.Add(placeholders.Field(strconv.Itoa(i)), s.Arg(i), s.Line)
		}
		s.Add(query.Field("row"), s.Row(statements[0]), s.Line)
		s.AtEnd(func() { s.Merge(placeholders, query.Field("parameters"), s.Line, "") })
		return query
	})
}

// describeStep is for the calls on such an object that a row cannot describe.
func describeStep(out *link.Out, call model.Call) {
	name := call.Name()
	isMapping := name == "map" || name == "mapTo" || name == "mapToBean"
	isNumbered := name == "bind" && call.Arg(0).Const().Kind == model.Number
	if !isMapping && !isNumbered || !call.On(sqlStatement) {
		return
	}
	values.Describe(out, call, func(s *values.Site) flow.Value {
		if isNumbered {
			position, _ := strconv.Atoi(call.Arg(0).Const().Text)
			s.Add(s.Receiver().Field("parameters").Field(strconv.Itoa(position+1)), s.Arg(1), s.Line)
			return s.Receiver()
		}
		rows, row := s.Object(), s.Receiver().Field("row")
		factory, _ := call.Arg(0).Call()
		switch wanted := cmp.Or(call.Arg(0).Const().Type, factory.Arg(0).Const().Type); {
		case call.Arg(0).Kind() != ir.Lambda && wanted != nil:
			s.Add(rows.Elements(), mapRow(s.Builder, row, wanted, nil, s.Line), s.Line)
		default:
			s.Add(rows.Elements(), s.Apply(0, row, s.Opaque()), s.Line)
		}
		return rows
	})
}

const sqlStatement = "org.jdbi.v3.core.statement.SqlStatement"
