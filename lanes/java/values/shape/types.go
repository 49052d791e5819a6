// Package shape says how values of Java's types are laid out for the flow of values: which types are plain, where a
// collection, page or optional keeps what it holds, and under which keys a class's fields are written as JSON.
package shape

import (
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// ID returns the id of the Shape of a class. It is empty for one that has none: a library's, an enum or nil.
func ID(class *model.Class) string {
	if class.IsLibrary() || class.Has(ir.Enum|ir.AnnotationType) {
		return ""
	}
	return class.ID()
}

// Of returns the id of the Shape of a type, or of what it holds if it is a collection or stands for its content.
func Of(t *model.Type) string {
	for range maxNesting {
		if h := holderOf(t); h == nil || h.field != "" {
			break
		}
		t = inner(t)
	}
	if t.IsVariable() {
		return ""
	}
	return ID(t.Erasure())
}

// Step returns the step to a field of an object whose static class is owner.
func Step(owner *model.Class, field *model.Field) flow.Step {
	if owner != field.Class && (owner.IsLibrary() || owner.Name == "" || !owner.Extends(field.Class)) {
		owner = field.Class
	}
	return flow.Step{Name: field.Name, Shape: ID(owner)}
}

// Member returns a field of an object whose static class is owner.
func Member(object flow.Value, owner *model.Class, field *model.Field) flow.Value {
	step := Step(owner, field)
	return object.Member(step.Shape, step.Name)
}

// ServletRequests are the types of a servlet's request.
var ServletRequests = meta.EE("servlet.ServletRequest", "servlet.http.HttpServletRequest")

// IsPrimitive reports whether a field of the type cannot be null.
func IsPrimitive(t *model.Type) bool {
	return t.Erasure().Named("int", "long", "boolean", "double", "float", "short", "byte", "char")
}

// IsPlain reports whether values of the type have no fields that matter, as text, numbers, times and enums have not.
func IsPlain(t *model.Type) bool {
	if t != nil && t.Dims == 1 && t.Class != nil {
		return t.Class.Named("byte", "char")
	}
	class := t.Erasure()
	if class == nil || !class.IsLibrary() {
		return class.Has(ir.Enum)
	}
	return class.Named("java.lang.String", "java.lang.Boolean", "java.lang.Character", "java.util.UUID") ||
		IsPrimitive(t) || class.IsUnder("java.time.") && class.IsJDK() ||
		class.Named("java.sql.Timestamp", "java.sql.Date", "java.sql.Time") ||
		t.Is("java.lang.Number", "java.lang.CharSequence", "java.util.Date")
}

// A holder is a library's class that holds values of its first type argument.
type holder struct {
	classes []string
	// many says that it has elements. Otherwise it stands for the one value that it holds.
	many bool
	// field has the elements, if the holder is not itself their collection.
	field string
}

var holders = []holder{
	{field: "content", many: true, classes: []string{
		"org.springframework.data.domain.Slice", "org.springframework.data.domain.Page",
		"org.springframework.data.domain.PageImpl", "org.springframework.data.domain.SliceImpl",
	}},
	{many: true, classes: []string{
		"java.lang.Iterable", "java.util.stream.Stream", "java.util.Iterator", "java.util.Enumeration",
		"reactor.core.publisher.Flux", "io.smallrye.mutiny.Multi", "org.apache.ibatis.cursor.Cursor",
		"com.github.pagehelper.Page", "org.springframework.data.util.Streamable", "kotlin.sequences.Sequence",
		"kotlinx.coroutines.flow.Flow",
	}},
	{classes: []string{
		"java.util.Optional", "java.util.concurrent.Future", "java.util.concurrent.CompletionStage",
		"org.springframework.http.HttpEntity", "org.springframework.http.ResponseEntity",
		"org.springframework.http.RequestEntity", "reactor.core.publisher.Mono", "io.smallrye.mutiny.Uni",
		"org.springframework.web.context.request.async.DeferredResult",
	}},
	{field: "records", many: true, classes: []string{
		"com.baomidou.mybatisplus.core.metadata.IPage", "com.baomidou.mybatisplus.plugins.Page",
		"com.mybatisflex.core.paginate.Page",
	}},
	{field: "list", many: true, classes: []string{"com.github.pagehelper.PageInfo"}},
}

var array = holder{many: true}

// maxNesting ends the descent into a class that iterates over itself.
const maxNesting = 4

func holderOf(t *model.Type) *holder {
	switch {
	case t == nil || IsPlain(t):
		return nil
	case t.Dims > 0:
		return &array
	}
	for i := range holders {
		if t.Is(holders[i].classes...) {
			return &holders[i]
		}
	}
	return nil
}

func inner(t *model.Type) *model.Type {
	if t.Dims > 0 {
		return t.Element()
	}
	return t.As(holderOf(t).classes...).Arg(0)
}

// IsCollection reports whether values of the type are collections, arrays or streams.
func IsCollection(t *model.Type) bool {
	h := holderOf(t)
	return h != nil && h.many && h.field == ""
}

// Elements returns the elements of a value whose static type is t, which may be a page.
func Elements(v flow.Value, t *model.Type) flow.Value {
	if h := holderOf(t); h != nil && h.field != "" {
		v = v.Field(h.field)
	}
	return v.Elements()
}

// Content looks through the collections, pages and optionals of a type, and returns what they hold and its type.
func Content(v flow.Value, t *model.Type) (flow.Value, *model.Type) {
	for range maxNesting {
		h := holderOf(t)
		if h == nil {
			break
		}
		if h.many {
			v = Elements(v, t)
		}
		t = inner(t)
	}
	return v, t
}

// ContentType is the type that Content returns.
func ContentType(t *model.Type) *model.Type {
	_, t = Content(flow.Value{}, t)
	return t
}

// Holding is the inverse of Content: it returns a value of type t that holds content.
func Holding(b *flow.Builder, line int, t *model.Type, content flow.Value) flow.Value {
	whole := b.Object()
	place, _ := Content(whole, t)
	if len(place.Path) == 0 {
		return content
	}
	b.Add(place, content, line)
	return whole
}
