package values

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/language/symbols"
	"github.com/cascade-graph/cascade/lanes/java/values/shape"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// This file makes the project's objects: constructors, field initializers, and what Lombok supplies.

func (w *walker) newObject(class *model.Class) flow.Value {
	object := w.Object()
	if w.made == nil {
		w.made = map[int32]*model.Class{}
	}
	w.made[object.Slot] = class
	return object
}

// Construct returns an object as reflection makes it, by the constructor that takes nothing.
func Construct(b *flow.Builder, class *model.Class, line int) flow.Value {
	object := b.Object()
	runDefaultConstructor(b, object, class, line)
	return object
}

func runDefaultConstructor(b *flow.Builder, object flow.Value, class *model.Class, line int) {
	if shape.ID(class) == "" {
		return
	}
	for _, m := range class.Constructors() {
		if m.Arity() == 0 {
			b.Call(flow.Call{Targets: []string{m.ID()}, Line: int32(line)}, object)
		}
	}
}

func (w *walker) initialiseParent(line int) {
	runDefaultConstructor(w.Builder, w.this, w.class.Superclass().Erasure(), line)
}

// initialise gives the class's own fields their first values.
func (w *walker) initialise(line int) {
	var code []string
	for _, frame := range model.FramesOf(w.class) {
		if frame.Declaration().Kind() == ir.Initializer && frame.RunsOnCreation() {
			code = append(code, frame.Original())
		}
	}
	for _, field := range w.class.Fields() {
		if field.Has(ir.Static|ir.EnumConstant) || isState(field) {
			continue
		}
		switch value := model.InitializerOf(field); {
		case value.Exists() && !isSimple(value):
			code = append(code, field.ID())
		case value.Kind() == ir.New:
			w.Assign(shape.Member(w.this, w.class, field), w.Object(), value.Line())
		case value.Exists() && !value.IsNull():
			w.Assign(shape.Member(w.this, w.class, field), w.Constant(value.Const().Text), value.Line())
		case shape.IsPrimitive(field.Type()):
			w.Assign(shape.Member(w.this, w.class, field), w.Opaque(), field.Line())
		}
	}
	for _, id := range code {
		w.Call(flow.Call{Targets: []string{id}, Line: int32(line)}, w.this)
	}
}

// isSimple reports whether a field's value is a constant or an empty collection, which needs no summary of its own.
func isSimple(value model.Expr) bool {
	if creation, _ := value.Call(); value.Kind() == ir.New {
		return len(value.Children()) == 1 && creation.ReceiverType().Erasure().IsJDK() &&
			creation.On("java.util.Collection", "java.util.Map")
	}
	return value.Kind() == ir.Literal || value.Field().Has(ir.EnumConstant)
}

// create runs a constructor of the project's on a new object, or on the walker's own for this(…) and super(…).
func (s *Site) create(class *model.Class) flow.Value {
	w, m, object := s.walker, s.Call.Method(), s.receiver.value
	if s.Call.Kind() != ir.Delegate {
		object = w.newObject(class)
	}
	switch {
	case m == nil:
		w.Add(object.Field(flow.AnyKey), s.unknown(), s.Line)
	case m.IsImplied():
		s.fill(object, m)
	default:
		s.callTargets(object, s.targets(), false)
	}
	return object
}

// fill does what an implied constructor does.
func (s *Site) fill(object flow.Value, constructor *model.Method) {
	s.Builder.Call(flow.Call{Targets: []string{constructor.Class.ID()}, Line: int32(s.Line)}, object)
	for i, field := range constructor.Takes() {
		s.walker.store(s.walker.place(object, constructor.Class, field), s.Arg(i), s.Line)
	}
}

// implied describes a call of a method that Lombok or the language supplies.
func (s *Site) implied(m *model.Method) flow.Value {
	w := s.walker
	if m.IsCopy() {
		return s.copyWith(m)
	}
	switch m.Conduct() {
	case symbols.Gets, symbols.Sets:
		if m.Property() == nil {
			return s.setUnmatched(m)
		}
		return s.access(accessor{field: m.Property(), sets: m.Conduct() == symbols.Sets}, true)
	case symbols.Withs, symbols.CopiesToBuilder:
		copied := w.newObject(m.Class)
		w.Merge(copied, s.Receiver(), s.Line, "")
		if m.Property() != nil {
			w.store(shape.Member(copied, m.Class, m.Property()), s.Arg(0), s.Line)
		}
		return copied
	case symbols.Creates:
		object := w.newObject(m.Class)
		s.fill(object, m)
		return object
	case symbols.StartsBuilder:
		return s.startBuilder(m.Result().Erasure().Built())
	case symbols.EndsBuilder:
		return s.endBuilder(m)
	case symbols.FindsConstant:
		if m.Arity() > 0 {
			return s.Arg(0)
		}
	case symbols.Written:
	}
	return s.unknown()
}

// copyWith describes the copy method of a data class of Kotlin's.
func (s *Site) copyWith(m *model.Method) flow.Value {
	copied := s.walker.newObject(m.Class)
	s.Merge(copied, s.Receiver(), s.Line, "")
	for i, p := range m.Parameters() {
		if field := m.Class.Field(p.Name); field != nil && s.Call.Arg(i).Exists() {
			s.Assign(shape.Member(copied, m.Class, field), s.Arg(i), s.Line)
		}
	}
	return copied
}

// startBuilder returns the very object that is built, with the values that a builder leaves in the fields not set.
func (s *Site) startBuilder(built *model.Class) flow.Value {
	object := s.walker.newObject(built)
	for _, t := range built.Ancestors() {
		for _, field := range t.Class.Fields() {
			kept := model.InitializerOf(field).Exists() && (field.Has(ir.Final) || len(field.Annotations()) > 0)
			if !field.Has(ir.Static) && (kept || shape.IsPrimitive(field.Type())) {
				s.Assign(shape.Member(object, built, field), s.Opaque(), s.Line)
			}
		}
	}
	return object
}

// setUnmatched describes a builder's setter that is named after no field: one for @Singular, or for a parameter.
func (s *Site) setUnmatched(m *model.Method) flow.Value {
	built := m.Class.Built()
	for _, plural := range []string{m.Name + "s", m.Name + "es", strings.TrimSuffix(m.Name, "y") + "ies"} {
		if field := built.Field(plural); field != nil {
			s.Add(shape.Member(s.Receiver(), built, field).Field(flow.AnyKey), s.Arg(len(s.args)-1), s.Line)
			return s.Receiver()
		}
	}
	s.Add(s.Receiver().Field(m.Name), s.Arg(0), s.Line)
	return s.Receiver()
}

func (s *Site) endBuilder(m *model.Method) flow.Value {
	runs := m.Runs()
	if runs == nil {
		return s.Receiver()
	}
	var arguments []flow.Value
	for i, parameter := range runs.Parameters() {
		if field := m.BuilderField(i); field != nil {
			parameter.Name = field.Name
		}
		arguments = append(arguments, s.Receiver().Field(parameter.Name))
	}
	call := flow.Call{Targets: []string{runs.ID()}, Line: int32(s.Line)}
	if !runs.Has(ir.Constructor) {
		return s.Builder.Call(call, flow.Value{}, arguments...)
	}
	object := s.walker.newObject(runs.Class)
	s.Builder.Call(call, object, arguments...)
	return object
}

// An accessor is a method that only returns a field, or only sets one and perhaps returns its receiver.
type accessor struct {
	field *model.Field
	sets  bool
}

type accessorKey struct{ *model.Method }

// accessorOf reads only the code of a method that is named after a field, so that an edit to any other
// method does not link its callers again.
func accessorOf(m *model.Method) accessor {
	if m.Arity() > 1 || m.Has(ir.Constructor) || !m.HasBody() {
		return accessor{}
	}
	return model.Memo(m.File().World(), accessorKey{m}, func() accessor {
		property := shape.PropertyAfter(m.Name, "get", "set", "is")
		if m.Class.Field(m.Name) == nil && (property == "" || m.Class.Field(property) == nil) {
			return accessor{}
		}
		return readAccessor(model.FrameOf(m))
	})
}

func readAccessor(frame *model.Frame) accessor {
	statements, parameters := frame.Declaration().LastChild().Children(), frame.Parameters()
	if len(statements) == 2 && statements[1].Kind() == ir.Return && statements[1].Child(0).Kind() == ir.This {
		statements = statements[:1]
	}
	if len(statements) != 1 {
		return accessor{}
	}
	only := statements[0]
	field := only.Child(0).Field()
	if field == nil || only.Child(0).Owner().Kind() != ir.This || !frame.Class.Extends(field.Class) {
		return accessor{}
	}
	switch {
	case only.Kind() == ir.Return && len(parameters) == 0:
		return accessor{field: field}
	case only.Kind() == ir.Assign && only.Name() == "=" && len(parameters) == 1 &&
		handsOn(only.Child(1), parameters[0]):
		return accessor{field: field, sets: true}
	}
	return accessor{}
}

// handsOn reports whether e is the parameter, at most trimmed, as in the setters that MyBatis Generator writes.
func handsOn(e, parameter model.Expr) bool {
	switch call, _ := e.Call(); {
	case e.Kind() == ir.Cond:
		return isNullTest(e.Child(0), parameter) && e.Child(1).IsNull() && handsOn(e.Child(2), parameter)
	case call.Name() == "trim":
		return handsOn(call.Receiver(), parameter)
	}
	return e.Variable() == parameter
}

// access describes a call of an accessor. only says that the call runs no override in its place.
func (s *Site) access(a accessor, only bool) flow.Value {
	class := s.ReceiverType().Erasure()
	if made := s.walker.made[s.Receiver().Slot]; made != nil && len(s.Receiver().Path) == 0 {
		class = made
	}
	place := s.walker.place(s.Receiver(), class, a.field)
	switch {
	case !a.sets:
		return place
	case a.field.Class.Has(ir.Enum) && !a.field.Has(ir.Static):
	case only:
		s.walker.store(place, s.Arg(0), s.Line)
	default:
		s.Add(place, s.Arg(0), s.Line)
	}
	return s.Receiver()
}

// describeImpliedAccessors gives summaries to those of Lombok's accessors that a call of an interface can reach.
func (l *lane) describeImpliedAccessors(out *link.Out, class *model.Class) {
	if !slices.ContainsFunc(class.Supertypes(), func(t *model.Type) bool { return !t.Class.IsJDK() }) {
		return
	}
	for _, m := range class.Methods() {
		conduct := m.Conduct()
		if conduct != symbols.Gets && conduct != symbols.Sets || m.ID() == "" || len(m.Overridden()) == 0 {
			continue
		}
		w := l.newWalker(out, m.ID(), class)
		result, line := w.place(w.this, class, m.Property()), m.Property().Line()
		if conduct == symbols.Sets {
			w.store(result, w.Parameter(0), line)
			result = w.this
		}
		w.Add(w.returns, result, line)
		out.Values.Add(w.Builder)
	}
}

// Read returns a property as a library reads it by reflection: through its getter, or else from its field.
// Either may be nil.
func Read(
	b *flow.Builder, object flow.Value, class *model.Class, field *model.Field,
	getter *model.Method, name string, line int,
) flow.Value {
	if getter.HasBody() {
		if field = accessorOf(getter).field; field == nil {
			return b.Call(flow.Call{Targets: []string{getter.ID()}, Line: int32(line)}, object)
		}
	}
	if field = cmp.Or(getter.Property(), field); field.IsLibrary() {
		return object.Field(name)
	}
	return shape.Member(object, class, field)
}
