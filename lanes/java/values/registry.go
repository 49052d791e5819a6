package values

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/data/chain"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/link"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// A handler is an object that is chosen by a key among the implementations of one of the project's types. Code fills
// its registries in too many ways to follow, so a class is registered under every constant that it declares of itself.

// isHandlerType reports whether several of the project's classes implement a type.
func isHandlerType(t *model.Type) bool {
	class := t.Erasure()
	return !class.IsLibrary() && class.Has(ir.Abstract|ir.Interface) && len(class.Subtypes()) > 1
}

// isRegistry reports whether e is a field that maps keys to handlers.
func (s *Site) isRegistry(e model.Expr) bool {
	return e.Field() != nil && (e.Field().Has(ir.Static) || isBean(e.Field().Class)) &&
		isHandlerType(e.Type().As("java.util.Map").Arg(1))
}

// lookUp returns the handler for a key. Where the key is put together from parts, each of those is a key.
func (s *Site) lookUp(key model.Expr, value flow.Value) flow.Value {
	if key.Type().Is("java.lang.Class") {
		return flow.Value{}
	}
	w := s.walker
	if call, _ := key.Call(); call.Name() == "get" && call.Receiver().Field() != nil && call.On("java.util.Map") {
		key, value = call.Arg(0), flow.Value{} // a table from keys to the names of beans
	}
	parts := key
	for parts.Kind() == ir.Local && chain.Declared(parts).Exists() {
		parts = chain.Declared(parts)
	}
	var keys []flow.Value
	switch {
	case parts.Kind() == ir.Binary && !parts.Const().IsScalar():
		for _, part := range parts.Children() {
			if !part.Const().IsScalar() {
				keys = append(keys, w.evaluate(part))
			}
		}
	case value.Slot == 0:
		keys = append(keys, w.evaluate(key))
	default:
		keys = append(keys, value)
	}
	return w.Lookup(s.Line, keys...)
}

// registerEntry registers what the call puts in a registry under a constant.
func (s *Site) registerEntry() {
	w := s.walker
	if len(s.args) != 2 || s.Call.Name() != "put" || !isHandlerType(s.ReceiverType().As("java.util.Map").Arg(1)) {
		return
	}
	key, class := keyConstant(s.args[0].expr), w.typeOf(s.args[1].expr).Erasure()
	if key == "" || class.IsLibrary() {
		return
	}
	for _, handler := range append([]*model.Class{class}, class.Subtypes()...) {
		if handler.IsConcrete() && handler.Name != "" && !handler.File().Test {
			w.out.Values.Register(handler.ID(), key)
		}
	}
}

// keyConstant returns the text of a constant, or the name of the enum's constant that e asks for its code.
func keyConstant(e model.Expr) string {
	if call, _ := e.Call(); e.Kind() == ir.Call && len(call.Args()) == 0 {
		e = call.Receiver()
	} else if e.Kind() == ir.Select && e.Child(0).Field().Has(ir.EnumConstant) {
		e = e.Child(0)
	}
	if value := e.Const(); value.IsScalar() || value.Kind == model.Symbol {
		return value.Text
	}
	return ""
}

// register lists the constants by which an object of the class may be chosen.
func register(out *link.Out, class *model.Class) {
	mayHaveRivals := func(t *model.Type) bool {
		return !t.Class.IsLibrary() && t.Class.Has(ir.Abstract|ir.Interface) &&
			(t.Class.SubtypeFiles() > 1 || len(out.File.Classes()) > 1)
	}
	if !class.IsConcrete() || class.Name == "" || class.Has(ir.Interface|ir.Enum) ||
		!slices.ContainsFunc(class.Ancestors()[1:], mayHaveRivals) {
		return
	}
	var keys []string
	if isBean(class) {
		keys = append(keys, class.Name, strings.ToLower(class.Name[:1])+class.Name[1:])
	}
	for _, a := range class.Annotations() {
		for _, value := range a.Written() {
			for _, item := range value.Items() {
				keys = append(keys, item.Text)
			}
		}
	}
	for _, frame := range model.FramesOf(class) {
		keys = append(keys, declaredKeys(frame)...)
	}
	slices.Sort(keys)
	keys = slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return key == "" })
	if len(keys) > 0 {
		out.Values.Register(class.ID(), keys...)
	}
}

// declaredKeys returns the constants that a method such as getType returns, and those with which the object hands
// itself to a registry or to the constructor of its superclass.
func declaredKeys(frame *model.Frame) (keys []string) {
	add := func(e model.Expr) {
		keys = append(keys, keyConstant(e))
		if list, _ := e.Call(); e.Kind() == ir.Array || list.Exists() && list.Method().IsLibrary() {
			for _, item := range e.Children() {
				keys = append(keys, keyConstant(item))
			}
		}
	}
	if frame.Method != nil && frame.Method.Arity() == 0 {
		for _, result := range frame.Results() {
			add(result)
		}
	}
	for e := range frame.Nodes() {
		if e.Kind() == ir.This {
			e = e.Parent()
		} else if e.Kind() != ir.Delegate {
			continue
		}
		call, _ := e.Call()
		for _, arg := range call.Args() {
			add(arg)
		}
	}
	return keys
}
