package react

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/view"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// Values says how values move through class components, contexts, stores and forms. Rows have the hooks.
var Values = values.Hooks{Single: single, Element: provide, Call: callValues}

func single(_ *script.Unit, v *eval.Value) string {
	if v.Kind == eval.Class && v.Node.Get(ir.Extends).Exists() && isComponent(v.Node) {
		return v.Node.Symbol()
	}
	return ""
}

// provide gives a context its provider's value. The element is then read as any other.
func provide(w *values.Writer, element ir.Node) (flow.Value, bool) {
	value, tag := idiom.Written(element.Get(ir.Arg), "value"), element.Get(ir.Callee)
	switch {
	case !value.Exists() || !tag.Exists():
	case tag.Text() == "Provider":
		w.Add(w.Value(tag), w.Once(value), value.Line())
	case strings.HasSuffix(w.Static(tag).Path, "createContext()"):
		w.Add(w.Value(tag).Field("Provider"), w.Once(value), value.Line())
	}
	return flow.Value{}, false
}

func callValues(c *values.Call) (flow.Value, bool) {
	switch callee := c.Callee; {
	case callee.From("react-hook-form") || callee.From("formik"):
		return formCall(c)
	case callee.From("zustand") && c.Written(0).Exists() && !strings.Contains(callee.Path, "<"):
		return zustandStore(c), true
	case callee.From("zustand") && strings.HasSuffix(callee.Path, "<0>"):
		state := c.Function().Field(storeField)
		c.Merge(state, c.Either(c.Line, c.Run(c.Written(0), state), c.Arg(0)), c.Line, "")
		return c.Absent(), true
	case c.Name == "accessor" && strings.Contains(callee.Path, "createColumnHelper()"):
		return view.Accessor(c), true
	}
	if _, isStore := c.Callee.Behaviour.(zustandHook); isStore {
		state := c.Function().Field(storeField)
		if !c.Written(0).Exists() {
			return state, true
		}
		return c.Run(c.Written(0), state), true
	}
	return flow.Value{}, false
}

// storeField leads from a Zustand store, or from its set function, to the state.
const storeField = "(state)"

func zustandStore(c *values.Call) flow.Value {
	if strings.Contains(c.Callee.Package, "middleware") {
		return c.Arg(0)
	}
	state, store := c.Object(), c.Object()
	c.Add(store.Field(storeField), state, c.Line)
	c.Add(store.Field("getState").Result(), state, c.Line)
	c.Merge(state, c.Run(c.Written(0), store, store.Field("getState")), c.Line, "")
	return store
}

// formCall reads the functions that a form's hook returns. The rows have each of them stand for the form's values.
func formCall(c *values.Call) (flow.Value, bool) {
	first := c.Written(0)
	switch c.Callee.Text {
	case "register", "getFieldProps":
		if first.Kind() == ir.String {
			view.EditPlace(c.Writer, values.AtPath(c.Function(), first.Text()), c.Line)
		}
		return c.Opaque(), true
	case "handleSubmit":
		c.Run(first, c.Function())
		return c.Opaque(), true
	case "reset":
		c.Merge(c.Function(), c.Arg(0), c.Line, "")
		return c.Absent(), true
	case "setValue", "setFieldValue":
		if first.Kind() == ir.String {
			c.Add(values.AtPath(c.Function(), first.Text()), c.Arg(1), c.Line)
		}
		return c.Absent(), true
	case "getValues", "watch":
		if first.Kind() == ir.String {
			return values.AtPath(c.Function(), first.Text()), true
		}
		return c.Function(), true
	}
	return flow.Value{}, false
}
