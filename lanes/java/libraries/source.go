package libraries

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// A Value is what a call has at a place: expressions, or else text that the row or the method's name gives.
type Value struct {
	Exprs []model.Expr
	Text  string
	// Member is the method of the expressions' object that the place names, if it names one.
	Member string
}

// First returns the first expression, which may be absent.
func (v Value) First() model.Expr {
	if len(v.Exprs) == 0 {
		return model.Expr{}
	}
	return v.Exprs[0]
}

// Exists reports whether the call fills the place.
func (v Value) Exists() bool { return len(v.Exprs) > 0 || v.Text != "" }

// At returns the value at the first place of a source that the call fills. If suits is given, a place counts only when
// it takes all the expressions there, which tells overloads apart.
func At(call model.Call, source library.Source, suits func(model.Expr) bool) Value {
places:
	for _, place := range source.Places() {
		value := atPlace(call, place)
		for _, e := range value.Exprs {
			if !e.Exists() || suits != nil && !suits(e) {
				continue places
			}
		}
		if len(place.Members) > 0 {
			value.Member = place.Members[0]
		}
		if value.Exists() {
			return value
		}
	}
	return Value{}
}

func atPlace(call model.Call, place library.Place) Value {
	one := func(e model.Expr) Value { return Value{Exprs: []model.Expr{e}} }
	switch place.Root {
	case library.Argument:
		return one(call.Arg(place.Position))
	case library.LastArgument:
		return one(call.Arg(len(call.Args()) - 1))
	case library.EveryArgument:
		return Value{Exprs: call.Args()}
	case library.Receiver:
		return one(call.Receiver())
	case library.ReceiverArgument:
		return madeWith(call.Receiver(), place.Position)
	case library.FunctionName:
		if class := call.ReceiverType().Erasure(); PathOf(call) == "new" && class != nil {
			return Value{Text: class.Name}
		}
		return Value{Text: call.Name()}
	case library.Constant:
		return Value{Text: place.Text}
	default:
		return Value{}
	}
}

// madeWith returns one argument of each call that may have made an object.
func madeWith(object model.Expr, position int) (value Value) {
	if !object.Exists() {
		return value
	}
	for _, origin := range object.Origins() {
		maker, _ := origin.Call()
		value.Exprs = append(value.Exprs, maker.Arg(position))
	}
	return value
}

// Methods returns the HTTP methods that a value can be; "" for an unknown one.
func Methods(value Value) (methods []string) {
	for _, e := range value.Exprs {
		for _, origin := range e.Origins() {
			method := strings.ToUpper(origin.Const().Text)
			if !slices.Contains(library.Methods, method) {
				method = ""
			}
			methods = append(methods, method)
		}
	}
	if methods == nil {
		return []string{library.MethodNamed(value.Text)}
	}
	return methods
}

// LineIn returns the line of the file's own code that leads to e, which in a copy lies elsewhere.
func LineIn(file *model.File, e model.Expr) int {
	for e.Frame.Caller.Exists() {
		e = e.Frame.Caller.Expr
	}
	if e.Frame.File() != file {
		return 0
	}
	return e.Line()
}
