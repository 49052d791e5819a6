package mybatis

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/java/language/ir"
	"github.com/cascade-graph/cascade/lanes/java/language/model"
	"github.com/cascade-graph/cascade/lanes/java/spring/meta"
	"github.com/cascade-graph/cascade/lanes/java/values/shape"
)

// A filling is a property that a plugin or an aspect sets in whatever is inserted or updated, as for an audit.
type filling struct {
	file               *model.File
	property           string
	onInsert, onUpdate bool
}

type fillingsMemo struct{}

// Filled reports when code that runs around the statements of a file gives a property a value.
func Filled(file *model.File, property string) (onInsert, onUpdate bool) {
	w := file.World()
	for _, f := range model.Memo(w, fillingsMemo{}, func() []filling { return findFillings(w) }) {
		if f.property == property && file.Reaches(f.file) {
			onInsert, onUpdate = onInsert || f.onInsert, onUpdate || f.onUpdate
		}
	}
	return onInsert, onUpdate
}

func findFillings(w *model.World) (all []filling) {
	for _, class := range slices.Concat(meta.Subtypes(w, plugins...), w.Annotated("org.aspectj.lang.annotation.Aspect")) {
		for _, m := range class.Methods() {
			if !m.HasBody() || class.File().Test {
				continue
			}
			for call := range model.FrameOf(m).Calls() {
				if property, at := filledBy(call, class.Is(plugins...)); property != "" {
					guards := guardsOf(at)
					insert, update := strings.Contains(guards, "INSERT"), strings.Contains(guards, "UPDATE")
					all = append(all, filling{class.File(), property, insert || !update, update || !insert})
				}
			}
		}
	}
	return all
}

// filledBy returns the property that a call sets or finds by reflection, and the code that runs only to set it.
func filledBy(call model.Call, inPlugin bool) (property string, at model.Expr) {
	first := call.Arg(0).Const()
	switch name := call.Name(); {
	case name == "getMethod" || name == "getDeclaredMethod":
		return shape.PropertyAfter(first.Text, "set"), call.Expr
	case !inPlugin:
	case name == "setValue" && first.Kind == model.String:
		return first.Text, call.Expr
	case name == "setFieldValue" || name == "setProperty":
		return call.Arg(1).Const().Text, call.Expr
	case name == "equals" && slices.ContainsFunc([]model.Expr{call.Receiver(), call.Arg(0)}, isNameOfField):
		return first.Text + call.Receiver().Const().Text, call.Expr
	case !call.Method().IsLibrary() && len(call.Args()) == 1:
		return shape.PropertyAfter(name, "set"), call.Expr
	}
	return "", at
}

func isNameOfField(e model.Expr) bool {
	call, _ := e.Call()
	return call.Name() == "getName" && call.On("java.lang.reflect.Field")
}

// guardsOf spells the names in the conditions and labels under which e runs.
func guardsOf(e model.Expr) (names string) {
	for ; e.Parent().Exists(); e = e.Parent() {
		if parent := e.Parent(); parent.Kind() == ir.Case || parent.Kind() == ir.If && e == parent.Child(1) {
			names += namesIn(parent.Child(0))
		}
	}
	return names
}

func namesIn(e model.Expr) string {
	var names strings.Builder
	names.WriteString(e.Name() + " ")
	for _, child := range e.Children() {
		names.WriteString(namesIn(child))
	}
	return names.String()
}
