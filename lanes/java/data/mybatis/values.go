package mybatis

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/bean"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/dynsql"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/mapperxml"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/values"
	"github.com/cascade-graph/cascade/lanes/java/values/shape"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// For the flow of values, a statement is a function from its parameter object to the object that one row becomes.
// A mapper's method, or a call on a session, makes the first and puts the second in whatever it returns.

// IsGenerated reports whether a class is an Example of MyBatis Generator's, or a part of one. Those hold only conditions.
func IsGenerated(class *model.Class) bool {
	for ; class != nil; class = class.Outer() {
		if class.Field(dynsql.CriteriaHole) != nil {
			return true
		}
	}
	return false
}

// describe adds the summary of the statement, or of a copy of it, which has been rendered as r.
func (d *definition) describe(out *link.Out, id string, r *rendering) {
	if slices.ContainsFunc(out.Values.Summaries, func(s flow.Summary) bool { return s.ID == id }) {
		return
	}
	b := flow.NewBuilder(id)
	names := r.parameterNames()
	// The variants of a statement for several databases have one id, and so one summary.
	for _, other := range d.variants() {
		if other != d && !other.isPassedOver(out) {
			names = union(names, other.shared().parameterNames()...)
		}
	}
	if len(names) > 0 {
		d.describeParameters(b, id, names)
	} else {
		d.describeRows(b, id)
	}
	out.Values.Add(b)
}

func (r *rendering) parameterNames() (names []string) {
	for _, v := range r.variants {
		names = union(names, slices.Concat(v.parameters...)...)
	}
	return names
}

func (d *definition) describeParameters(b *flow.Builder, id string, names []string) {
	line, object, locals := d.Span.Line, d.parameterObject(), slices.Clone(d.statement.Locals)
	for _, fragment := range d.shared().fragments {
		locals = append(locals, fragment.statement.Locals...)
	}
	for _, key := range d.statement.KeyProperties {
		b.Add(object.read(b, key, line), b.Opaque(), line)
		for _, local := range locals {
			if local.Path != "" {
				b.Add(object.read(b, local.Path+"."+key, line), b.Opaque(), line)
			}
		}
	}
	isPlain := object.whole == nil && object.named == nil && isSimpleType(d.statement.ParameterType)
	for _, name := range names {
		path, ifSet := strings.CutSuffix(name, dynsql.IfSet)
		head, _, _ := strings.Cut(path, ".")
		var value flow.Value
		switch {
		case name == "":
			continue
		case slices.ContainsFunc(locals, func(local mapperxml.Local) bool { return local.Name == head }):
			value = b.Unknown("<bind name="+head+">", line, object.read(b, head, line))
		case isPlain:
			value = b.Parameter(0)
		default:
			value = object.read(b, path, line)
		}
		b.Add(b.Placeholders(id, ifSet).Field(name), value, line)
		_, property := split(path, "")
		if onInsert, onUpdate := Filled(d.source.file, property); onInsert && d.Tag == "insert" || onUpdate && d.Tag == "update" {
			b.Add(b.Placeholders(id, ifSet).Field(name), b.Opaque(), line)
		}
	}
}

// read returns what a path in a statement leads to.
func (o parameterObject) read(b *flow.Builder, path string, line int) flow.Value {
	v, t := b.Parameter(0), o.whole
	for i, name := range strings.Split(path, ".") {
		class := t.Erasure()
		switch field := class.Field(name); {
		case i == 0 && name == "_parameter":
		case i == 0 && o.named[name] != nil:
			v, t = v.Field(name), o.named[name]
		case name == mapperxml.Item:
			v, t = v.Elements(), t.Element()
		case class.IsLibrary():
			v, t = v.Field(name), nil
		default:
			getter := bean.Getter(class, name)
			v = values.Read(b, v, class, field, getter, name, line)
			if t = t.Member(class, field.Type()); getter != nil {
				t = class.Type().Member(getter.Class, getter.Result())
			}
		}
	}
	return v
}

// describeMethod adds the summary of a mapper's method, or of a copy of it, which runs one of the statements.
func describeMethod(out *link.Out, id string, m *model.Method, statements []string) {
	if len(statements) == 0 || slices.ContainsFunc(out.Values.Summaries, func(s flow.Summary) bool { return s.ID == id }) {
		return
	}
	b := flow.NewBuilder(id)
	arguments := make([]flow.Value, m.Arity())
	for i := range arguments {
		arguments[i] = b.Parameter(i)
	}
	b.Add(b.Return(), run(b, m, statements, arguments, m.Line()), m.Line())
	out.Values.Add(b)
}

// run calls the statements as a mapper does for one of its methods, and returns the method's result.
func run(b *flow.Builder, m *model.Method, statements []string, arguments []flow.Value, line int) flow.Value {
	row := b.Call(flow.Call{Targets: statements, Line: int32(line)}, flow.Value{}, parameterValue(b, m, arguments, line))
	for i, p := range m.Parameters() {
		if p.Type.Is(pageClass) && m.Result().Is(pageClass) && i < len(arguments) {
			b.Add(shape.Elements(arguments[i], p.Type), row, line)
		}
	}
	if m.Annotations().Get(annotations+"MapKey") != nil {
		byKey := b.Object()
		b.Add(byKey.Field(flow.AnyKey), row, line)
		return byKey
	}
	return shape.Holding(b, line, m.Result(), row)
}

const pageClass = "com.baomidou.mybatisplus.core.metadata.IPage"

// parameterValue is to values what parameterObject is to types.
func parameterValue(b *flow.Builder, m *model.Method, arguments []flow.Value, line int) flow.Value {
	parameters, object := m.Parameters(), b.Object()
	for i, p := range parameters[:min(len(parameters), len(arguments))] {
		names := []string{p.Name, "arg" + strconv.Itoa(i), "param" + strconv.Itoa(i+1)}
		switch given := p.Annotations.Get(annotations + "Param"); {
		case IsGenerated(p.Type.Erasure()) && len(parameters) == 1, p.Type.Is(pagingTypes...):
			continue
		case p.Type.Is("com.baomidou.mybatisplus.core.conditions.Wrapper"):
			continue
		case given.Value("value").Kind == model.Symbol && given.Text("value") == "ENTITY":
			names = []string{"et"} // MyBatis-Plus's constant
		case given != nil && given.Value("value").Kind != model.String:
			names = []string{flow.AnyKey}
		case given != nil:
			names = []string{given.Text("value"), names[2]}
		case m.IsLibrary() && !shape.IsPlain(p.Type):
			// A stub does not say by which names the library hands over the arguments.
			b.Add(object, arguments[i], line)
			names = []string{"et", "record", "list", "coll"}
		case len(parameters) > 1:
		case shape.IsCollection(p.Type):
			names = []string{p.Name, "collection", "list", "array"}
		case shape.IsPlain(p.Type):
			names = []string{flow.AnyKey}
		default:
			return arguments[i]
		}
		for _, name := range names {
			b.Add(object.Field(name), arguments[i], line)
		}
	}
	return object
}

// describeCall is for a call that runs statements itself, by a method that a library declares.
func describeCall(out *link.Out, call model.Call, statements []string) {
	values.Describe(out, call, func(s *values.Site) flow.Value {
		if call.Method() == nil {
			return s.Unfollowed()
		}
		arguments := make([]flow.Value, s.Count())
		for i := range arguments {
			arguments[i] = s.Arg(i)
		}
		return run(s.Builder, call.Method(), statements, arguments, s.Line)
	})
}

// describeSessionCall is for a call that names its statements by id.
func describeSessionCall(out *link.Out, call model.Call, statements []string) {
	if len(statements) == 0 {
		return
	}
	values.Describe(out, call, func(s *values.Site) flow.Value {
		parameter := s.Arg(1)
		if t := s.ArgType(1); shape.IsPlain(t) || shape.IsCollection(t) {
			parameter = s.Object()
			s.Add(parameter.Field(flow.AnyKey), s.Arg(1), s.Line)
		}
		row := s.Builder.Call(flow.Call{Targets: statements, Line: int32(s.Line)}, flow.Value{}, parameter)
		step := flow.Element
		switch call.Name() {
		case "selectMap":
			step = flow.AnyKey
		case "selectList", "selectCursor", "list", "listWithPaging":
		default:
			return row
		}
		rows := s.Object()
		s.Add(rows.Field(step), row, s.Line)
		return rows
	})
}

// isSimpleType reports whether a type's name or alias is that of a single value.
func isSimpleType(name string) bool {
	_, name = split(strings.ToLower(name), "")
	return slices.Contains(simpleTypes, strings.TrimPrefix(name, "_"))
}

var simpleTypes = strings.Fields("string int integer long short byte double float boolean date decimal bigdecimal " +
	"biginteger localdate localdatetime timestamp")
