package shape

import (
	"cmp"
	"slices"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// This file finds the project's own code that writes or reads JSON in place of the usual rules.

// A direction is writing or reading.
type direction struct {
	// annotations and their elements name a class for a property or a type.
	annotations, elements []string
	// bases are what such a class extends, with the type that it is for as their argument.
	bases []string
	// methods are what the library calls on it.
	methods []string
}

func databind(names ...string) (qualified []string) {
	for _, name := range names {
		qualified = append(qualified, "com.fasterxml.jackson.databind."+name, "tools.jackson.databind."+name)
	}
	return qualified
}

const gsonAdapter = "com.google.gson.annotations.JsonAdapter"

var (
	writing = &direction{
		annotations: slices.Concat(databind("annotation.JsonSerialize"), fastjsonFields, []string{gsonAdapter}),
		elements:    []string{"using", "contentUsing", "converter", "contentConverter", "serializeUsing", "value"},
		bases: append(
			databind("JsonSerializer", "ValueSerializer", "ser.std.StdSerializer", "ser.std.StdScalarSerializer"),
			"org.springframework.boot.jackson.JsonObjectSerializer", "com.google.gson.JsonSerializer",
			"com.google.gson.TypeAdapter"),
		methods: []string{"serialize", "serializeObject", "convert", "write"},
	}
	reading = &direction{
		annotations: slices.Concat(databind("annotation.JsonDeserialize"), fastjsonFields, []string{gsonAdapter}),
		elements:    []string{"using", "contentUsing", "converter", "contentConverter", "deserializeUsing", "value"},
		bases: append(
			databind("JsonDeserializer", "ValueDeserializer", "deser.std.StdDeserializer"),
			"org.springframework.boot.jackson.JsonObjectDeserializer", "com.google.gson.JsonDeserializer",
			"com.google.gson.TypeAdapter"),
		methods: []string{"deserialize", "deserializeObject", "convert", "read"},
	}
)

func customOf(class *model.Class) flow.Custom {
	on := class.Annotations()
	custom := flow.Custom{
		Writer: cmp.Or(writing.namedBy(on), writing.madeFor(class)),
		Reader: cmp.Or(reading.namedBy(on), reading.madeFor(class)),
	}
	for _, m := range class.AnnotatedMethods() {
		if m.HasBody() && m.Annotations().Get(jackson+"JsonValue") != nil {
			custom.Writer = cmp.Or(custom.Writer, m.ID())
		}
	}
	return custom
}

// namedBy returns the code of the class that one of the annotations names. A library's only formats the value.
func (d *direction) namedBy(on model.Annotations) string {
	if len(on) == 0 {
		return ""
	}
	return d.codeOf(on.Find(d.annotations...).Value(d.elements...).Type.Erasure())
}

func (d *direction) codeOf(class *model.Class) string {
	if class.IsLibrary() {
		return ""
	}
	for _, name := range d.methods {
		if at := slices.IndexFunc(class.MethodsNamed(name), (*model.Method).HasBody); at >= 0 {
			return class.MethodsNamed(name)[at].ID()
		}
	}
	return class.ID()
}

// madeFor returns the code of a class that is written for this one. There are too many ways to register it to ask how.
func (d *direction) madeFor(class *model.Class) string {
	w := class.World()
	return model.Memo(w, d, func() map[*model.Class]string {
		byClass := map[*model.Class]string{}
		for _, custom := range meta.Subtypes(w, d.bases...) {
			target := custom.Type().As(d.bases...).Arg(0)
			if target.IsVariable() || custom.File().Test || !custom.IsConcrete() {
				continue
			}
			byClass[target.Erasure()] = cmp.Or(byClass[target.Erasure()], d.codeOf(custom))
		}
		return byClass
	})[class]
}

// isComputedKey reports whether Jackson writes the result of a getter that stands for no one field.
func isComputedKey(getter *model.Method) bool {
	return getter.Has(ir.Public) && getter.Annotations().Get(ignorings...) == nil &&
		!getter.Result().Erasure().Named("boolean") // as with any comparison, that carries no value
}
