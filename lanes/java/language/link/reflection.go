package link

import (
	"cmp"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/dispatch"
	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/language/stringvalue"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// An invoker is a library method that calls a method which an argument names or holds.
// Positions count arguments; -1 is the receiver.
type invoker struct {
	class, name    string
	method, object int
}

var invokers = []invoker{
	{"java.lang.reflect.Method", "invoke", -1, 0},
	{"org.springframework.util.ReflectionUtils", "invokeMethod", 0, 1},
	{"org.springframework.test.util.ReflectionTestUtils", "invokeMethod", 1, 0},
	{"org.apache.commons.lang3.reflect.MethodUtils", "invokeMethod", 1, 0},
	{"org.apache.commons.beanutils.MethodUtils", "invokeMethod", 1, 0},
	{"cn.hutool.core.util.ReflectUtil", "invoke", 1, 0},
}

func operand(call model.Call, position int) model.Expr {
	if position < 0 {
		return call.Receiver()
	}
	return call.Arg(position)
}

func (o *Out) linkReflection(call model.Call) {
	name := call.Name()
	if name != "invoke" && name != "invokeMethod" {
		return
	}
	for _, known := range invokers {
		if known.name != name || !call.On(known.class) {
			continue
		}
		doubts := o.invoke(call, operand(call, known.method), operand(call, known.object))
		if o.isLeftToCallers() {
			continue
		}
		for _, d := range doubts {
			o.GapAt(call.Expr, fact.GapReflection, cmp.Or(d.method, name), d.reason)
			o.guess(call, d)
		}
	}
}

// A doubt says why a reflective call may run more than it was linked to.
type doubt struct {
	reason string
	// method is the name called, if that is known. Otherwise the name fits pattern, and is looked up in one of types.
	method  string
	pattern stringvalue.Text
	types   []*model.Type
}

// guess links a call whose method is not known to each that its object has. With these
// edges an answer about such a method knows that the gap concerns it.
func (o *Out) guess(call model.Call, d doubt) {
	var prefix, suffix string
	if len(d.pattern) > 0 {
		prefix, suffix = d.pattern[0].Literal, d.pattern[len(d.pattern)-1].Literal
	}
	for _, t := range d.types {
		class := t.Erasure()
		if class.IsLibrary() {
			continue
		}
		methods := class.AllMethods()
		for _, sub := range class.Subtypes() {
			if call.Frame.File().Reaches(sub.File()) {
				methods = append(methods, sub.Methods()...)
			}
		}
		for _, m := range methods {
			if strings.HasPrefix(m.Name, prefix) && strings.HasSuffix(m.Name, suffix) {
				o.EdgeAt(call.Expr, fact.Dispatches, m.ID(), fact.Heuristic, "reflection-by-unknown-name")
			}
		}
	}
}

// isLeftToCallers reports whether every caller of the frame has a copy of it, which has the last word.
func (o *Out) isLeftToCallers() bool {
	frame := o.current.frame
	return !o.InCopy() && frame.Method.Has(ir.Private) && frame.Need().Arguments()
}

// invoke links a reflective call of a Method, or of a name, and returns why that is incomplete.
func (o *Out) invoke(call model.Call, method, object model.Expr) (doubts []doubt) {
	if method.Type().Is("java.lang.String") {
		return o.invokeNamed(call, method, model.Expr{}, object)
	}
	origins := method.Origins()
	unknown := len(origins) == 0
	for _, origin := range origins {
		switch lookup, _ := origin.Call(); {
		case (lookup.Name() == "getMethod" || lookup.Name() == "getDeclaredMethod") && lookup.On("java.lang.Class"):
			doubts = append(doubts, o.invokeNamed(call, lookup.Arg(0), lookup.Receiver(), object)...)
		case lookup.Name() == "findMethod" && lookup.On("org.springframework.util.ReflectionUtils"):
			doubts = append(doubts, o.invokeNamed(call, lookup.Arg(1), lookup.Arg(0), object)...)
		default:
			unknown = true
		}
	}
	if unknown {
		doubts = append(doubts, doubt{reason: "the method is chosen at run time", types: []*model.Type{object.Type()}})
	}
	return doubts
}

func (o *Out) invokeNamed(call model.Call, name, class, object model.Expr) (doubts []doubt) {
	for _, text := range stringvalue.Of(name) {
		constant, known := text.Constant()
		if !known {
			// Static types do for a guess. Following the object would copy the method for every caller.
			doubts = append(doubts, doubt{
				reason: "the method's name is only known at run time", pattern: text,
				types: []*model.Type{class.Type().Arg(0), object.Type()},
			})
			continue
		}
		settled := true
		for _, t := range o.reflectedTypes(class, object) {
			settled = o.invokeOn(call, t, constant) && settled
		}
		if !settled {
			reason := "the type of the object whose " + constant + " is called is not known"
			doubts = append(doubts, doubt{reason: reason, method: constant})
		}
	}
	return doubts
}

// reflectedTypes prefers a class that the code names to the type of the object.
func (o *Out) reflectedTypes(class, object model.Expr) (types []*model.Type) {
	for _, origin := range class.Origins() {
		lookup, _ := origin.Call()
		if value := origin.Const(); value.Kind == model.ClassValue {
			types = append(types, value.Type)
		} else if named := lookup.Arg(0).Const(); lookup.Name() == "forName" && named.Kind == model.String {
			types = append(types, o.World.Class(named.Text, o.File).Type())
		} else if lookup.Name() == "getClass" {
			types = append(types, typesOf(lookup.Receiver())...)
		} else {
			return append(types, typesOf(object)...)
		}
	}
	if len(types) == 0 {
		return typesOf(object)
	}
	return types
}

// typesOf lets a subclass's type argument settle a field's type, however the field is filled.
func typesOf(object model.Expr) []*model.Type {
	if object.Field() != nil && object.Type().IsVariable() {
		return []*model.Type{object.Frame.Substitute(object.Type())}
	}
	return object.Actual()
}

// invokeOn reports whether the type settles what runs.
func (o *Out) invokeOn(call model.Call, t *model.Type, name string) bool {
	class := t.Erasure()
	if class.IsLibrary() {
		return class != nil && !class.Named("java.lang.Object", "?") && len(class.Subtypes()) == 0
	}
	found := false
	classes := []*model.Class{class}
	if len(class.MethodsNamed(name)) == 0 {
		classes = class.Subtypes()
	}
	for _, owner := range classes {
		for _, m := range owner.MethodsNamed(name) {
			if !call.Frame.File().Reaches(owner.File()) {
				continue
			}
			found = found || !m.IsLibrary()
			o.EdgeAt(call.Expr, fact.Dispatches, m.ID(), fact.SoundSet, "reflection")
			for _, target := range dispatch.Targets(owner.Type(), m, call.Frame.File()) {
				o.EdgeAt(call.Expr, fact.Dispatches, target.Method.ID(), fact.SoundSet, "reflection")
			}
		}
	}
	return found
}
