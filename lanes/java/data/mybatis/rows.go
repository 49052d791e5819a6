package mybatis

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/bean"
	"github.com/cascade-graph/cascade/lanes/java/data/mybatis/mapperxml"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/values/shape"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A rowReader says how the columns of one statement's rows become an object.
type rowReader struct {
	*flow.Builder
	statement *definition
	row       flow.Value
	line      int
	// open holds the result maps that are being read, which a map that holds itself comes back to.
	open  []*definition
	count int
}

func (d *definition) describeRows(b *flow.Builder, id string) {
	if d.Tag != "select" {
		b.Add(b.Return(), b.Opaque(), d.Span.Line)
		return
	}
	r := &rowReader{Builder: b, statement: d, row: b.Row(id), line: d.Span.Line}
	for _, reference := range d.statement.ResultMaps {
		root := mapperxml.Mapping{ResultMap: reference}
		b.Add(b.Return(), r.object(d.source, &root, nil, ""), r.line)
	}
	if len(d.statement.ResultMaps) == 0 {
		b.Add(b.Return(), r.byResultType(), r.line)
	}
}

func (r *rowReader) byResultType() flow.Value {
	d := r.statement
	var returned *model.Type
	if m := d.method(); m != nil {
		returned = shape.ContentType(d.source.mapper().Type().Member(m.Class, m.Result()))
	}
	if shape.IsPlain(returned) || isSimpleType(d.statement.ResultType) {
		return r.row.Field("1")
	}
	class := cmp.Or(d.source.class(d.statement.ResultType), returned.Erasure())
	_, alias := split(strings.ToLower(d.statement.ResultType), "")
	// Only the JDK's maps keep the columns' own names as their keys.
	verbatim := alias == "map" || alias == "hashmap" || alias == "linkedhashmap" || alias == "" && class.IsJDK()
	object, id := r.Object(), shape.ID(class)
	if class.Is("java.util.Map") {
		id = ""
	}
	r.MapColumns(object, r.row, r.line, id, !verbatim)
	return object
}

// A member of a result map is a mapping with the source whose namespace its references are in.
type mapMember struct {
	*mapperxml.Mapping
	source *source
}

// object returns what a mapping makes. class is that of its property, for a mapping that names none.
func (r *rowReader) object(in *source, m *mapperxml.Mapping, class *model.Class, prefix string) flow.Value {
	depth := len(r.open)
	defer func() { r.open = r.open[:depth] }()
	members, head, ok := r.membersOf(in, m)
	if !ok {
		return r.Unknown("the result map "+m.ResultMap, r.line)
	}
	class, prefix = cmp.Or(head.source.class(head.Type), class), prefix+m.ColumnPrefix
	if len(members) == 1 && members[0].Property == "" && members[0].Kind == mapperxml.Value {
		return r.row.Field(prefix + members[0].Column) // a collection of plain values
	}
	object := r.Object()
	var mapped []string
	position, nests := 0, depth > 0
	for _, member := range members {
		name := member.Property
		if member.Kind == mapperxml.Argument {
			name = cmp.Or(name, constructorParameter(class, members, position), flow.AnyKey)
			position++
		}
		place, t := propertyOf(object, class, name)
		if member.Kind == mapperxml.Collection || member.Select != "" && shape.IsCollection(t) {
			place, t = place.Elements(), t.Element()
		}
		switch {
		case member.Select != "":
			r.Add(place, r.nestedSelect(member), r.line)
		case member.Kind == mapperxml.Value, member.Kind == mapperxml.Argument && member.ResultMap == "":
			r.Add(place, r.row.Field(prefix+member.Column), r.line)
		default:
			nests = nests || member.Kind != mapperxml.Case
			r.Add(place, r.object(member.source, member.Mapping, t.Erasure(), prefix), r.line)
		}
		mapped = append(mapped, name, member.Column)
	}
	// By default MyBatis also fills what the map leaves out, but only where no map is nested.
	if automatic := cmp.Or(m.AutoMapping, head.AutoMapping); automatic == "true" || automatic == "" && !nests {
		r.mapTheRest(object, class, prefix, mapped)
	}
	return object
}

// membersOf returns the mappings of m and of the maps that it refers to or extends, and the one that gives its type.
func (r *rowReader) membersOf(in *source, m *mapperxml.Mapping) (members []mapMember, head mapMember, ok bool) {
	head = mapMember{m, in}
	for reference := m.ResultMap; ; {
		inherited := len(members)
		for i := range m.Inner {
			name := m.Inner[i].Property
			if name == "" || !slices.ContainsFunc(members[:inherited], func(own mapMember) bool { return own.Property == name }) {
				members = append(members, mapMember{&m.Inner[i], in})
			}
		}
		if reference == "" {
			return members, head, true
		}
		candidates := in.resolve(resultMapSort, reference)
		if r.count++; len(candidates) == 0 || resultMapCap.Exceeded(r.count) {
			return nil, head, false
		}
		d := cmp.Or(r.statement.choose(candidates, r.statement.database), candidates[0])
		if slices.Contains(r.open, d) && len(r.open) > 2 {
			return members, head, true
		}
		r.open = append(r.open, d)
		m, in, reference = &d.resultMap.Mapping, d.source, d.resultMap.Extends
		if head.ResultMap != "" {
			head = mapMember{m, in}
			if d.resultMap.Method != "" {
				head.Mapping = &mapperxml.Mapping{Type: qualifiedName(d.mappedClass())}
			}
		}
	}
}

func qualifiedName(class *model.Class) string {
	if class == nil {
		return ""
	}
	return class.Qualified
}

// constructorParameter returns the name of a parameter of the constructor that takes the map's arguments.
func constructorParameter(class *model.Class, members []mapMember, position int) string {
	count := 0
	for _, member := range members {
		if member.Kind == mapperxml.Argument {
			count++
		}
	}
	for _, constructor := range class.Constructors() {
		if constructor.Arity() == count {
			return constructor.Parameters()[position].Name
		}
	}
	return ""
}

// propertyOf returns the place that a dotted path of properties leads to, and its type if that is known.
func propertyOf(object flow.Value, class *model.Class, path string) (flow.Value, *model.Type) {
	t := class.Type()
	if path == "" {
		return object, t
	}
	for name := range strings.SplitSeq(path, ".") {
		class = t.Erasure()
		if field := cmp.Or(class.Field(name), model.FieldReturnedBy(bean.Getter(class, name))); !field.IsLibrary() {
			object, t = shape.Member(object, class, field), t.Member(field.Class, field.Type())
		} else {
			object, t = object.Field(name), nil
		}
	}
	return object, t
}

func (r *rowReader) nestedSelect(member mapMember) flow.Value {
	ids := idsOf(member.source.resolve(statementSort, member.Select))
	if len(ids) == 0 {
		return r.Unknown(member.Select, r.line)
	}
	return r.Call(flow.Call{Targets: ids, Line: int32(r.line)}, flow.Value{}, r.Opaque())
}

func (r *rowReader) mapTheRest(object flow.Value, class *model.Class, prefix string, mapped []string) {
	snake := mapsUnderscores(r.statement.source.file)
	var rest []*model.Field
	for _, t := range class.Ancestors() {
		for _, field := range t.Class.Fields() {
			if !field.IsLibrary() && shape.IsPlain(field.Type()) && !slices.Contains(mapped, field.Name) && !field.Has(ir.Static) {
				rest = append(rest, field)
			}
		}
	}
	if shape.ID(class) == "" && prefix == "" {
		r.MapColumns(object, r.row, r.line, "", snake && !class.IsJDK(), mapped...)
	}
	for _, field := range rest {
		column := field.Name
		if snake {
			column = orm.SnakeCase(column, orm.Words)
		}
		for _, name := range union([]string{column}, field.Name) {
			if !slices.ContainsFunc(mapped, func(taken string) bool { return strings.EqualFold(taken, name) }) {
				r.Add(shape.Member(object, class, field), r.row.Field(prefix+name), r.line)
			}
		}
	}
}

// mapsUnderscores reports whether a column such as created_at fills the property createdAt unasked.
func mapsUnderscores(file *model.File) bool {
	w := file.World()
	const setting = ".configuration.map-underscore-to-camel-case"
	if value := w.Config.For(file.Module).Get("mybatis"+setting, "mybatis-plus"+setting); value != "" {
		return value == "true"
	}
	return file.Module.HasLibrary("mybatis-plus") || len(w.Resources(camelCaseKey)) > 0
}
