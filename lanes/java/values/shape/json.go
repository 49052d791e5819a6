package shape

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/cascade-graph/cascade/lanes/java/data/bean"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

const jackson = "com.fasterxml.jackson.annotation."

var (
	namings = []string{
		"com.fasterxml.jackson.databind.annotation.JsonNaming", "tools.jackson.databind.annotation.JsonNaming",
	}
	fastjsonFields = []string{"com.alibaba.fastjson.annotation.JSONField", "com.alibaba.fastjson2.annotation.JSONField"}
	renamings      = append(meta.EE("json.bind.annotation.JsonbProperty"),
		jackson+"JsonProperty", jackson+"JsonGetter", jackson+"JsonSetter",
		"com.google.gson.annotations.SerializedName")
	ignorings = append(meta.EE("json.bind.annotation.JsonbTransient"), jackson+"JsonIgnore")
)

// noView is the group of the fields that are in no view.
const noView = "no view"

// Groups returns those that an encoding shows under the @JsonView among these annotations.
func Groups(on model.Annotations) (groups []string) {
	for _, view := range meta.Classes(on.Get(jackson+"JsonView"), "value") {
		for _, t := range view.Ancestors() {
			groups = append(groups, t.Class.Qualified)
		}
	}
	if groups == nil {
		return []string{flow.AllGroups}
	}
	return groups
}

// Describe returns the Shape of a class, with its fields as Jackson writes and reads them.
func Describe(class *model.Class) flow.Shape {
	parent := class.Superclass().Erasure()
	s := flow.Shape{ID: ID(class), Extends: ID(parent), Open: isOpen(class, parent), Custom: customOf(class)}
	r := newReader(class)
	// What a class says of all its properties holds for the inherited ones too.
	restates := class.Annotations().Get(append(namings, jackson+"JsonIgnoreProperties")...) != nil
	for _, t := range class.Ancestors() {
		if t.Class == class || restates && !t.Class.IsLibrary() && !t.Class.Has(ir.Interface) {
			s.Fields = append(s.Fields, r.fieldsOf(t.Class)...)
		}
	}
	// Spring leaves a field with no view out of every view.
	hasViews := slices.ContainsFunc(s.Fields, func(f flow.Field) bool { return f.Groups != nil })
	for i := 0; hasViews && i < len(s.Fields); i++ {
		if s.Fields[i].Groups == nil {
			s.Fields[i].Groups = []string{noView}
		}
	}
	return s
}

// KeyIn returns the key from which JSON fills a field of a class.
func KeyIn(class *model.Class, field *model.Field) string {
	own := property{field: field, getter: bean.Getter(class, field.Name)}
	return cmp.Or(newReader(class).describe(field.Name, "", nil, own).In, field.Name)
}

// Aliases returns the other keys from which JSON fills a field.
func Aliases(field *model.Field) []string {
	const name = jackson + "JsonAlias"
	class, alias := field.Class, field.Annotations().Get(name)
	if class.World().UsesAnnotation("JsonAlias") {
		alias = cmp.Or(alias, bean.Setter(class, field.Name).Annotations().Get(name),
			bean.Getter(class, field.Name).Annotations().Get(name))
	}
	for _, constructor := range class.Constructors() {
		if constructor.IsImplied() {
			continue
		}
		for _, p := range constructor.Parameters() {
			if p.Name == field.Name {
				alias = cmp.Or(alias, p.Annotations.Get(name))
			}
		}
	}
	if alias == nil {
		return nil
	}
	return meta.Texts(alias, "value")
}

// isOpen reports whether an object that is bound to the class can have fields that the class does not list.
func isOpen(class, parent *model.Class) bool {
	return parent != nil && parent.IsLibrary() || class.Is("java.util.Map") ||
		class.Annotations().Get(jackson+"JsonTypeInfo", jackson+"JsonSubTypes") != nil ||
		slices.ContainsFunc(class.Fields(), func(f *model.Field) bool { return Aliases(f) != nil }) ||
		slices.ContainsFunc(class.AnnotatedMethods(), func(m *model.Method) bool {
			return m.Annotations().Get(jackson+"JsonAnySetter") != nil
		})
}

type reader struct {
	class    *model.Class
	strategy string
	ignored  *model.Annotation
	// seesFields says that private fields are written although they have no getter.
	seesFields bool
}

func newReader(class *model.Class) reader {
	file := class.File()
	r := reader{class: class, ignored: meta.OnClass(class, jackson+"JsonIgnoreProperties")}
	r.strategy = file.World().Config.For(file.Module).Get("spring.jackson.property-naming-strategy")
	if chosen := meta.OnClass(class, namings...).Value("value").Type.Erasure(); chosen != nil {
		r.strategy = chosen.Name
	}
	r.strategy = strings.ToLower(strings.ReplaceAll(r.strategy, "_", ""))
	r.seesFields = meta.OnClass(class, jackson+"JsonAutoDetect") != nil || usesGson(file)
	return r
}

type gsonKey struct{ module int }

func usesGson(file *model.File) bool {
	return model.Memo(file.World(), gsonKey{file.Module.Index}, func() bool { return file.Module.HasLibrary("gson") })
}

// A property is a field with its accessors. A projection's has only a getter.
type property struct {
	field          *model.Field
	getter, setter *model.Method
	// computedInto is a getter that reads the field, and stands for no one field.
	computedInto *model.Method
}

func (r reader) fieldsOf(declaring *model.Class) (fields []flow.Field) {
	properties := map[string]*property{}
	for _, f := range declaring.Fields() {
		properties[f.Name] = &property{field: f}
	}
	for _, m := range declaring.Methods() {
		name := PropertyOf(m)
		if name == "" || m.Has(ir.Static) {
			continue
		}
		p := cmp.Or(properties[name], properties["is"+ir.Capitalise(name)], properties[ir.Capitalise(name)])
		if p == nil && m.Arity() == 0 && m.HasBody() {
			p = readBy(m, properties)
		}
		switch {
		case p == nil && m.Arity() == 0 && declaring.Has(ir.Interface) && !m.HasBody():
			fields = append(fields, r.describe(name, m.ID(), m.Result(), property{getter: m}))
		case p == nil:
		case m.Arity() == 1:
			p.setter = m
		case m.Has(ir.Public) && (p.getter == nil || name == p.field.Name || m.IsImplied()):
			p.getter = m
		}
	}
	for _, f := range declaring.Fields() {
		if !f.Has(ir.Static) && r.class.Field(f.Name) == f {
			fields = append(fields, r.describe(f.Name, f.ID(), f.Type(), *properties[f.Name]))
		}
	}
	return fields
}

// readBy returns the one property that a getter stands for. If it reads several, it notes that in each.
func readBy(getter *model.Method, properties map[string]*property) *property {
	var read []string
	for e := range model.FrameOf(getter).Nodes() {
		field := e.Field()
		if field != nil && !field.Has(ir.Static|ir.EnumConstant) && e.Owner().Kind() == ir.This &&
			!slices.Contains(read, field.Name) {
			read = append(read, field.Name)
		}
	}
	if len(read) == 1 && (!getter.Result().Erasure().Named("boolean") || model.FieldReturnedBy(getter) != nil) {
		return properties[read[0]]
	}
	for _, name := range read {
		if p := properties[name]; p != nil && isComputedKey(getter) {
			p.computedInto = cmp.Or(p.computedInto, getter)
		}
	}
	return nil
}

func (r reader) describe(name, id string, t *model.Type, p property) flow.Field {
	field := flow.Field{Name: name, ID: id, Shape: Of(t)}
	if IsCollection(t) {
		field.Traits |= flow.Many
	}
	implicit := name
	if p.getter != nil {
		implicit = jacksonName(p.getter.Name)
	}
	outgoing := slices.Concat(p.getter.Annotations(), p.field.Annotations())
	incoming := slices.Concat(p.setter.Annotations(), p.field.Annotations())
	all := slices.Concat(outgoing, p.setter.Annotations())
	key := cmp.Or(explicitName(all), translated(implicit, r.strategy))
	if out := cmp.Or(explicitName(outgoing), key); out != name {
		field.Out = out
	}
	if in := cmp.Or(explicitName(incoming), key); in != name {
		field.In = in
	}
	field.Traits |= hiding(all, outgoing, incoming) | r.hidingByClass(implicit, key)
	visible := p.getter != nil || p.field.Has(ir.Public|ir.Component) || outgoing.Get(renamings...) != nil
	if !visible && (!r.seesFields || p.field.Has(ir.Transient)) {
		field.Traits |= flow.NotOut
	}
	if field.Traits&flow.NotOut == 0 {
		field.Writer = writing.namedBy(outgoing)
	}
	if field.Traits&flow.NotIn == 0 {
		field.Reader = reading.namedBy(incoming)
	}
	field.Writer = cmp.Or(field.Writer, p.computedInto.ID())
	field.Hides = meta.Texts(outgoing.Get(jackson+"JsonIgnoreProperties"), "value")
	for _, view := range meta.Classes(outgoing.Get(jackson+"JsonView"), "value") {
		field.Groups = append(field.Groups, view.Qualified)
	}
	return field
}

func explicitName(on model.Annotations) string {
	return cmp.Or(on.Get(renamings...).Text("value"), on.Get(fastjsonFields...).Text("name"))
}

// hiding reads the annotations of all of a property's members, of those that it is read by, and of those that write it.
func hiding(all, outgoing, incoming model.Annotations) (traits flow.FieldTraits) {
	if len(all) == 0 {
		return 0
	}
	// An ignored member takes the whole property with it, unless another member asks to stay.
	stays := func(on model.Annotations) bool {
		return len(on) > 0 && on.Get(renamings...) != nil &&
			(on.Get(ignorings...) == nil || on[0].Class.Named(renamings...))
	}
	ignoring := all.Get(ignorings...)
	ignored := ignoring != nil && ignoring.Text("value") != "false"
	access, fastjson := all.Get(jackson+"JsonProperty").Text("access"), all.Get(fastjsonFields...)
	if ignored && !stays(outgoing) || access == "WRITE_ONLY" || fastjson.Text("serialize") == "false" ||
		all.Get(jackson+"JsonBackReference") != nil {
		traits |= flow.NotOut
	}
	if ignored && !stays(incoming) || access == "READ_ONLY" {
		traits |= flow.NotIn
	}
	if all.Get(jackson+"JsonUnwrapped", jackson+"JsonAnyGetter") != nil {
		traits |= flow.Unwrapped
	}
	return traits
}

func (r reader) hidingByClass(names ...string) (traits flow.FieldTraits) {
	if r.ignored == nil || !slices.ContainsFunc(meta.Texts(r.ignored, "value"), func(name string) bool {
		return slices.Contains(names, name)
	}) {
		return 0
	}
	if r.ignored.Text("allowGetters") != "true" {
		traits |= flow.NotOut
	}
	if r.ignored.Text("allowSetters") != "true" {
		traits |= flow.NotIn
	}
	return traits
}

// PropertyOf returns the property that a getter or setter is named after, or "".
func PropertyOf(m *model.Method) string {
	var verbs []string
	switch m.Arity() {
	case 0:
		verbs = []string{"get", "is"}
	case 1:
		verbs = []string{"set"}
	}
	return PropertyAfter(m.Name, verbs...)
}

// PropertyAfter returns the property that follows one of the verbs in a method's name, or "".
func PropertyAfter(method string, verbs ...string) string {
	for _, verb := range verbs {
		if rest, found := strings.CutPrefix(method, verb); found && rest != "" {
			runes := []rune(rest)
			runes[0] = unicode.ToLower(runes[0])
			return string(runes)
		}
	}
	return ""
}

// jacksonName lowers every leading capital after the verb, so that getURL gives url.
func jacksonName(getter string) string {
	rest, found := strings.CutPrefix(getter, "get")
	if !found {
		rest = strings.TrimPrefix(getter, "is")
	}
	tail := strings.TrimLeftFunc(rest, unicode.IsUpper)
	return strings.ToLower(rest[:len(rest)-len(tail)]) + tail
}

// translated applies a naming strategy, which is given in lower case and without underscores.
func translated(name, strategy string) string {
	if strategy == "" {
		return name
	}
	snake := orm.SnakeCase(name, orm.Words)
	switch {
	case strings.Contains(strategy, "uppersnake"):
		return strings.ToUpper(snake)
	case strings.Contains(strategy, "snake"), strings.Contains(strategy, "underscores"):
		return snake
	case strings.Contains(strategy, "kebab"):
		return strings.ReplaceAll(snake, "_", "-")
	case strings.Contains(strategy, "lowerdot"):
		return strings.ReplaceAll(snake, "_", ".")
	case strings.Contains(strategy, "uppercamel"), strings.Contains(strategy, "pascal"):
		return ir.Capitalise(name)
	case strings.Contains(strategy, "lowercase"):
		return strings.ToLower(name)
	}
	return name
}
