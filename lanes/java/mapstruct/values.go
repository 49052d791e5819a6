package mapstruct

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/bean"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/values"
	"github.com/cascade-graph/cascade/lanes/java/values/binding"
	"github.com/cascade-graph/cascade/lanes/java/values/shape"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A generator does with values what the code that MapStruct generates for one call would.
type generator struct {
	*values.Site
	mapper Mapper
	// open holds the classes that are being made, which a class that holds its own kind comes back to.
	open []*model.Class
	// contexts are the arguments marked @Context, which only hooks get.
	contexts []source
}

// A source is a value with its type, and the name of its parameter if it is one.
type source struct {
	value flow.Value
	typ   *model.Type
	name  string
}

// A rule is one @Mapping.
type rule struct {
	target, source string
	annotation     *model.Annotation
}

// maxDepth bounds the objects inside one another. Deeper ones keep the fields of their source.
const maxDepth = 3

func describe(s *values.Site, mapper Mapper) flow.Value {
	g := &generator{Site: s, mapper: mapper}
	m := mapper[0].Implementation(s.Call.Method())
	var sources []source
	target := source{typ: mapper[0].Type().Member(m.Class, m.Result())}
	for i, p := range binding.Parameters(mapper[0], m) {
		switch {
		case p.Annotations.Get(Package+"MappingTarget") != nil:
			target = source{value: s.Arg(i), typ: p.Type}
		case p.Annotations.Get(Package+"Context") != nil:
			g.contexts = append(g.contexts, source{value: s.Arg(i), typ: p.Type})
		default:
			sources = append(sources, source{s.Arg(i), p.Type, p.Name})
		}
	}
	if len(sources) > 0 && target.value.Slot == 0 && shape.ContentType(target.typ) != target.typ {
		return g.convert(sources[0], target.typ, nil)
	}
	return g.generate(m, sources, target)
}

// convert returns a source as a value of another type. qualifiers name the method that is asked for, if one is.
func (g *generator) convert(from source, to *model.Type, qualifiers []string) flow.Value {
	if m := g.named(qualifiers); m.HasBody() {
		return g.Builder.Call(flow.Call{Targets: []string{m.ID()}, Line: int32(g.Line)}, flow.Value{}, from.value)
	}
	content, given := shape.Content(from.value, from.typ)
	wanted := shape.ContentType(to)
	if given.Erasure() == wanted.Erasure() && qualifiers == nil ||
		wanted.Erasure().IsLibrary() && given.Erasure().IsLibrary() {
		return from.value
	}
	m := cmp.Or(g.named(qualifiers), g.mapper.MethodFor(given.Erasure(), wanted.Erasure()))
	switch {
	case m.HasBody():
		content = g.Builder.Call(flow.Call{Targets: []string{m.ID()}, Line: int32(g.Line)}, flow.Value{}, content)
	case shape.Of(wanted) != "" && len(g.open) < maxDepth && !slices.Contains(g.open, wanted.Erasure()):
		element := source{value: content, typ: given}
		if m != nil && m.Arity() > 0 {
			element.name = m.Parameters()[0].Name
		}
		content = g.generate(m, []source{element}, source{typ: wanted})
	}
	return shape.Holding(g.Builder, g.Line, to, content)
}

func (g *generator) named(qualifiers []string) *model.Method {
	for i := 0; len(qualifiers) > 0 && i < len(g.mapper); i++ {
		for _, m := range g.mapper[i].AllMethods() {
			if slices.Contains(qualifiers, m.Annotations().Get(Package+"Named").Text("value")) {
				return m
			}
		}
	}
	return nil
}

// generate fills a target, which it makes unless it is given. m is nil where MapStruct adds a method of its own.
func (g *generator) generate(m *model.Method, sources []source, target source) flow.Value {
	class := target.typ.Erasure()
	if shape.ID(class) == "" {
		return g.Unfollowed()
	}
	g.open = append(g.open, class)
	defer func() { g.open = g.open[:len(g.open)-1] }()
	if target.value.Slot == 0 {
		target.value = values.Construct(g.Builder, class, g.Line)
	}
	var told []string
	for _, r := range g.rulesOf(m, sources, class) {
		first, _, _ := strings.Cut(r.target, ".")
		told = append(told, first)
		g.follow(r, sources, target)
	}
	if m.Annotations().Get(Package+"BeanMapping").Text("ignoreByDefault") != "true" {
		for _, from := range sources {
			g.copyByName(from, target, told)
		}
	}
	g.runHooks(slices.Concat(sources, g.contexts, []source{target}))
	return target.value
}

// rulesOf returns a method's mappings, with those that it inherits from the method for the same or the opposite way.
func (g *generator) rulesOf(m *model.Method, sources []source, target *model.Class) (rules []rule) {
	for _, a := range Mappings(m) {
		rules = append(rules, rule{a.Text("target"), a.Text("source"), a})
	}
	inverse := m.Annotations().Get(Package+"InheritInverseConfiguration") != nil
	if len(sources) == 0 || !inverse && m.Annotations().Get(Package+"InheritConfiguration") == nil {
		return rules
	}
	from := sources[0].typ.Erasure()
	if inverse {
		from, target = target, from
	}
	for _, a := range Mappings(g.mapper.MethodFor(from, target)) {
		r := rule{a.Text("target"), a.Text("source"), a}
		if inverse {
			r.target, r.source = r.source, r.target
		}
		if r.target != "" && !slices.ContainsFunc(rules, func(own rule) bool { return own.target == r.target }) {
			rules = append(rules, r)
		}
	}
	return rules
}

func (g *generator) follow(r rule, sources []source, target source) {
	a := r.annotation
	if a.Text("ignore") == "true" {
		return
	}
	place := target
	for name := range strings.SplitSeq(strings.Trim(r.target, "."), ".") {
		if field := place.typ.Erasure().Field(name); field != nil {
			place = source{value: shape.Member(place.value, place.typ.Erasure(), field), typ: field.Type()}
		} else if name != "" {
			place = source{value: place.value.Field(name)}
		}
	}
	if model.ElementOf(a, "constant", "defaultValue", "defaultExpression").Exists() {
		g.Add(place.value, g.Opaque(), g.Line)
	}
	switch {
	case model.ElementOf(a, "constant").Exists():
	case model.ElementOf(a, "expression").Exists():
		var inputs []flow.Value
		for _, names := range CallsIn(a) {
			if len(names) == 2 {
				inputs = append(inputs,
					g.read(sources, names[0]+"."+shape.PropertyAfter(names[1], "get", "is", "")).value)
			}
		}
		g.Add(place.value, g.Unknown("an expression of MapStruct's", g.Line, inputs...), g.Line)
	case r.target == ".":
		g.copyByName(g.read(sources, r.source), target, nil)
	default:
		from := g.read(sources, cmp.Or(r.source, r.target))
		g.Add(place.value, g.convert(from, place.typ, meta.Texts(a, "qualifiedByName")), g.Line)
	}
}

// read follows a dotted path, which starts at a parameter or at a property of one.
func (g *generator) read(sources []source, path string) source {
	names := strings.Split(path, ".")
	at := slices.IndexFunc(sources, func(s source) bool { return bean.Readable(s.typ.Erasure(), names[0]) })
	named := slices.IndexFunc(sources, func(s source) bool { return s.name == names[0] })
	if named >= 0 && (at < 0 || len(names) > 1 || len(sources) > 1) {
		at, names = named, names[1:]
	}
	if at < 0 {
		return source{}
	}
	from := sources[at]
	for _, name := range names {
		class := from.typ.Erasure()
		field, getter := class.Field(name), bean.Getter(class, name)
		from.value = values.Read(g.Builder, from.value, class, field, getter, name, g.Line)
		from.typ = cmp.Or(field.Type(), getter.Result())
	}
	return from
}

// copyByName copies the properties of one name. Only those that need more than that get a flow of their own.
func (g *generator) copyByName(from, target source, told []string) {
	class, given := target.typ.Erasure(), from.typ.Erasure()
	if shape.ID(given) == "" && !from.typ.Is("java.util.Map") {
		if field := class.Field(from.name); field != nil && !slices.Contains(told, from.name) {
			g.Add(shape.Member(target.value, class, field), g.convert(from, field.Type(), nil), g.Line)
		}
		return
	}
	except := slices.Clone(told)
	for _, t := range class.Ancestors() {
		for _, field := range t.Class.Fields() {
			own := given.Field(field.Name)
			switch {
			case field.Has(ir.Static) || slices.Contains(told, field.Name) || given.IsLibrary():
			case own == nil && bean.Getter(given, field.Name) == nil:
				except = append(except, field.Name)
			case own == nil || shape.Of(own.Type()) != shape.Of(field.Type()):
				except = append(except, field.Name)
				property := g.read([]source{{value: from.value, typ: from.typ}}, field.Name)
				g.Add(shape.Member(target.value, class, field), g.convert(property, field.Type(), nil), g.Line)
			}
		}
	}
	g.Merge(target.value, from.value, g.Line, shape.ID(class), except...)
}

// runHooks calls the @BeforeMapping and @AfterMapping methods whose parameters the objects at hand can fill.
func (g *generator) runHooks(objects []source) {
	var involved []*model.Class
	for _, object := range objects {
		involved = append(involved, object.typ.Erasure())
	}
	for _, class := range g.mapper {
		for _, m := range class.AnnotatedMethods() {
			if !m.HasBody() || !isHookFor(m, involved) {
				continue
			}
			var arguments []flow.Value
			for _, p := range m.Parameters() {
				at := fillerOf(p, involved)
				if p.Annotations.Get(Package+"MappingTarget") != nil {
					at = len(objects) - 1
				}
				arguments = append(arguments, objects[at].value)
			}
			g.Builder.Call(flow.Call{Targets: []string{m.ID()}, Line: int32(g.Line)}, flow.Value{}, arguments...)
		}
	}
}
