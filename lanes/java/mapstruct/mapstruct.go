// Package mapstruct follows the methods that MapStruct generates to the hand-written code that they run.
package mapstruct

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/cascade-graph/cascade/lanes/java/language/dispatch"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/values"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// Package starts the names of MapStruct's annotations.
const Package = "org.mapstruct."

// Framework links each call of a generated method.
func Framework() link.Framework { return link.Framework{Call: linkCall} }

// A Mapper is a mapper's class followed by those that it uses.
type Mapper []*model.Class

// Of returns the mapper whose generated method is called, or nil.
func Of(call model.Call) Mapper {
	if m := call.Method(); m.IsLibrary() || !m.Has(ir.Abstract) {
		return nil
	}
	class := call.ReceiverType().Erasure()
	if a := meta.OnClass(class, Package+"Mapper"); a != nil {
		mapper := append(Mapper{class}, meta.Classes(a, "uses")...)
		for _, shared := range meta.Classes(a, "config") {
			mapper = append(mapper, meta.Classes(meta.OnClass(shared, Package+"MapperConfig"), "uses")...)
		}
		return mapper
	}
	return nil
}

// MethodFor returns the method that MapStruct picks for a pair of types when none is named, or nil.
func (mapper Mapper) MethodFor(from, to *model.Class) *model.Method {
	for _, class := range mapper {
		for _, m := range class.AllMethods() {
			if m.IsLibrary() || m.Arity() == 0 || m.Annotations().Get(Package+"Named") != nil {
				continue
			}
			takes := class.Type().Member(m.Class, m.ParameterTypes()[0])
			gives := class.Type().Member(m.Class, m.Result())
			if takes.Erasure() == from && gives.Erasure() == to {
				return m
			}
		}
	}
	return nil
}

// Mappings returns a method's uses of @Mapping.
func Mappings(m *model.Method) (all []*model.Annotation) {
	for _, a := range m.Annotations() {
		if a.Class.Named(Package + "Mapping") {
			all = append(all, a)
		}
	}
	for _, item := range m.Annotations().Get(Package + "Mappings").Value("value").Items() {
		all = append(all, item.Annotation)
	}
	return all
}

// CallsIn returns the calls in a mapping's Java expression, each as the names that lead to it: "a.b()" is [a b].
func CallsIn(mapping *model.Annotation) (calls [][]string) {
	pieces := strings.Split(mapping.Text("expression", "defaultExpression", "conditionExpression"), "(")
	for _, piece := range pieces[:len(pieces)-1] {
		words := strings.FieldsFunc(piece, func(r rune) bool {
			return r != '.' && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
		})
		if len(words) > 0 {
			calls = append(calls, strings.Split(strings.TrimPrefix(words[len(words)-1], "this."), "."))
		}
	}
	return calls
}

// A walk goes through the generated methods that one call runs.
type walk struct {
	out    *link.Out
	call   model.Call
	mapper Mapper
	seen   map[[2]*model.Class]bool
}

func linkCall(out *link.Out, call model.Call) {
	mapper, m := Of(call), call.Method()
	if mapper == nil || len(m.Parameters()) == 0 {
		return
	}
	values.Describe(out, call, func(s *values.Site) flow.Value { return describe(s, mapper) })
	w := walk{out, call, mapper, map[[2]*model.Class]bool{}}
	from := call.ReceiverType().Member(m.Class, m.Parameters()[0].Type)
	to := call.ReceiverType().Member(m.Class, m.Result())
	if elementOf(from) != from.Erasure() {
		w.convert(from, to)
	} else {
		w.generated(mapper[0].Implementation(m), from.Erasure(), to.Erasure())
	}
}

func elementOf(t *model.Type) *model.Class {
	if all := t.As("java.lang.Iterable"); all != nil {
		t = all.Arg(0)
	}
	return t.Erasure()
}

func (w walk) convert(from, to *model.Type) {
	pair := [2]*model.Class{elementOf(from), elementOf(to)}
	if pair[0] == nil || pair[1] == nil || pair[0] == pair[1] || w.seen[pair] {
		return
	}
	w.seen[pair] = true
	if m := w.mapper.MethodFor(pair[0], pair[1]); m.HasBody() {
		w.run(m)
	} else if m != nil {
		w.generated(m, pair[0], pair[1])
	}
}

func (w walk) generated(m *model.Method, from, to *model.Class) {
	involved := []*model.Class{from, to}
	for _, p := range m.Parameters() {
		involved = append(involved, p.Type.Erasure())
		if p.Annotations.Get(Package+"MappingTarget") != nil && to.IsLibrary() {
			to = p.Type.Erasure()
		}
	}
	sources, qualifiers := w.readMappings(m)
	for _, class := range w.mapper {
		for _, other := range class.AllMethods() {
			named := other.Annotations().Get(Package + "Named")
			if other.HasBody() && (slices.Contains(qualifiers, named.Text("value")) || isHookFor(other, involved)) {
				w.run(other)
			}
		}
	}
	for _, t := range to.Ancestors() {
		for _, target := range t.Class.Fields() {
			source, told := sources[target.Name]
			if !told {
				source = target.Name
			}
			if field := from.Field(source); field != nil {
				w.convert(field.Type(), target.Type())
			}
		}
	}
}

// readMappings runs the expressions. It returns the source of each target that is converted
// by its type, "" for any other, and the names of the methods asked for.
func (w walk) readMappings(m *model.Method) (sources map[string]string, qualifiers []string) {
	sources = map[string]string{}
	for _, a := range Mappings(m) {
		names, source := meta.Texts(a, "qualifiedByName"), a.Text("source")
		if qualifiers = append(qualifiers, names...); names != nil {
			source = ""
		}
		sources[a.Text("target")] = source
		for _, path := range CallsIn(a) {
			w.expression(m.Class, path)
		}
	}
	return sources, qualifiers
}

// expression runs a method of the mapper, of one of its fields or of a class that it names.
func (w walk) expression(owner *model.Class, path []string) {
	name, holder := path[len(path)-1], strings.Join(path[:len(path)-1], ".")
	if field := owner.Field(holder); field != nil {
		owner = field.Type().Erasure()
	} else if holder != "" {
		imports := meta.Classes(meta.OnClass(owner, Package+"Mapper"), "imports")
		if i := slices.IndexFunc(imports, func(c *model.Class) bool { return c.Name == holder }); i >= 0 {
			holder = imports[i].Qualified
		}
		owner = w.out.World.Class(holder, owner.File())
	}
	for _, m := range owner.MethodsNamed(name) {
		w.run(m)
		for _, target := range dispatch.Targets(owner.Type(), m, w.call.Frame.File()) {
			w.run(target.Method)
		}
	}
}

// isHookFor reports whether m runs before or after a mapping that involves those classes.
func isHookFor(m *model.Method, involved []*model.Class) bool {
	return m.Annotations().Get(Package+"BeforeMapping", Package+"AfterMapping") != nil &&
		!slices.ContainsFunc(m.Parameters(), func(p model.Parameter) bool { return fillerOf(p, involved) < 0 })
}

// fillerOf returns the position of the class whose object a hook gets in a parameter, or -1.
// A Lombok builder stands for what it builds.
func fillerOf(p model.Parameter, involved []*model.Class) int {
	wanted := cmp.Or(p.Type.Erasure().Built(), p.Type.Erasure())
	return slices.IndexFunc(involved, func(c *model.Class) bool { return c.Extends(wanted) })
}

func (w walk) run(m *model.Method) {
	if !m.IsLibrary() {
		w.out.EdgeAt(w.call.Expr, fact.Dispatches, m.ID(), fact.SoundSet, "mapstruct")
	}
}
