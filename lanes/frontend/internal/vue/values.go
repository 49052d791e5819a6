package vue

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/markup"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/view"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// Values says how values move through components and stores. Each is one shared slot, which has its properties, state
// and computed values as fields, and what it emits under emitField.
var Values = values.Hooks{
	File: readTemplate, Call: callValues, Element: element, Member: member, Object: options, Role: role,
	Declared: declared, Single: single,
}

const emitField = "$emit"

// slotName names the shared slot of the component or store that is written at a node.
func slotName(n ir.Node) string {
	switch {
	case isPiniaOptions(n):
		n = n.Parent()
	case n.Kind() != ir.Call && idiom.IsSingleFile(n.File.Path):
		return n.File.ID()
	}
	return n.Symbol() + "~" + strconv.Itoa(int(n.At-n.Owner().At))
}

func single(_ *script.Unit, v *eval.Value) string {
	switch behaviour := v.Behaviour.(type) {
	case *instance:
		return slotName(v.Node)
	case piniaStore:
		if behaviour.options.Node.Exists() {
			return slotName(behaviour.options.Node)
		}
	}
	if v.Kind == eval.Class && idiom.IsSingleFile(v.Node.File.Path) && idiom.IsDefaultExport(v.Node) {
		return v.Node.File.ID()
	}
	return ""
}

// componentSlot returns the name of the shared slot of the project's component that v is, if it is one.
func componentSlot(u *script.Unit, v *eval.Value) string {
	for _, component := range v.Alternatives() {
		if component.Kind == eval.Object && idiom.IsOptions(component.Node) {
			return slotName(component.Node)
		}
	}
	for _, id := range idiom.Components(u, v) {
		if idiom.IsSingleFile(id) {
			return id
		}
	}
	return ""
}

// emitted returns the arguments of one of a component's events.
func emitted(component flow.Value, event string) []flow.Value {
	handler := component.Field(emitField).Field(markup.Camel(event))
	return []flow.Value{handler.Argument(0), handler.Argument(1), handler.Argument(2)}
}

func writeTag(w *values.Writer, tag *view.Tag, callee *eval.Value) {
	if name := componentSlot(w.Unit, callee); name != "" {
		tag.Props = w.Shared(name)
		tag.Emitted = func(event string) []flow.Value { return emitted(tag.Props, event) }
	}
	tag.Write()
}

func element(w *values.Writer, n ir.Node) (flow.Value, bool) {
	callees := w.Trace(n).Callees
	if callees == nil || callees[0].Kind == eval.External || callees[0].Kind == eval.Function || !inUse(w.Unit, n.File.Path) {
		return flow.Value{}, false
	}
	writeTag(w, view.TagOf(w, n), callees[0])
	return w.Opaque(), true
}

// render reads h(component, props, children).
func render(c *values.Call) flow.Value {
	tag := &view.Tag{Writer: c.Writer, Node: c.Node}
	for arg := range c.Node.All(ir.Arg) {
		switch position := arg.Position(); {
		case position == 1 && arg.Kind() == ir.Object:
			tag.Attributes = arg
		case position > 0:
			tag.Children = append(tag.Children, arg)
		}
	}
	writeTag(c.Writer, tag, c.Static(c.Written(0)))
	c.Skip()
	return c.Opaque()
}

func callValues(c *values.Call) (flow.Value, bool) {
	file := c.Node.File.Path
	if c.Names != nil {
		file = c.Unit.File.Path
	}
	if hook, isStore := c.Callee.Behaviour.(piniaHook); isStore {
		return c.Shared(slotName(hook.at)), true
	}
	isVue := slices.ContainsFunc(packages, c.Callee.From)
	switch first := c.Written(0); {
	case first.Kind() == ir.String && isEmit(c) && inUse(c.Unit, file):
		return c.Invoke(c.Function().Field(markup.Camel(first.Text())), c.Line, c.Args(1)...), true
	case isVue && strings.HasPrefix(c.Callee.Path, "$refs."):
		return c.Invoke(c.Function(), c.Line, c.Args(0)...), true
	case isVue && c.Name == "h":
		return render(c), true
	case isVue && (c.Name == "provide" || c.Name == "inject"):
		return provision(c), true
	case idiom.IsSingleFile(file) && (isVue || c.Callee.Is(eval.Global, c.Name)):
		return macro(c, c.Shared("file:"+file))
	}
	return vuexCall(c, file)
}

func isEmit(c *values.Call) bool {
	return c.Name == emitField || c.Name == "emit" && !c.Callee.From("mitt") || strings.HasSuffix(c.Callee.Path, "defineEmits()")
}

// macro reads the calls that mean the component whose file they are in.
func macro(c *values.Call, self flow.Value) (flow.Value, bool) {
	switch c.Name {
	case "defineProps", "useAttrs":
		c.Skip()
		return self, true
	case "defineEmits":
		c.Skip()
		return self.Field(emitField), true
	case "defineExpose":
		c.Merge(self, c.Arg(0), c.Line, "")
		return c.Absent(), true
	case "defineModel":
		if name := c.Written(0); name.Kind() == ir.String {
			return self.Field(name.Text()), true
		}
		return self.Field("modelValue"), true
	case "useTemplateRef":
		return self.Field("$refs").Field(c.Written(0).Text()), true
	case "getCurrentInstance":
		return c.Record(c.Line, "proxy", self), true
	}
	return flow.Value{}, false
}

// provision reads provide and inject, whose key is a text or a declared symbol.
func provision(c *values.Call) flow.Value {
	key, isText := c.Static(c.Written(0)).Constant()
	if declared := c.Unit.Define(c.Written(0)); !isText && declared.Declaration() != nil {
		key = declared.Symbol()
	}
	if key == "" {
		return c.Unknown(c.Name, c.Line, c.Arg(1))
	}
	place := c.Shared(c.Unit.PackageOf(c.Node.File.Path).App + " provides " + key)
	c.Add(place, c.Arg(1), c.Line)
	return place
}

var (
	refMakers = strings.Fields("ref shallowRef computed toRef defineModel useTemplateRef customRef")
	// refsMakers give an object whose fields are references to those of their argument.
	refsMakers = []string{"toRefs", "storeToRefs"}
)

// member takes a reference for what it holds. Where the source does not tell, ".value" may be either.
func member(w *values.Writer, n ir.Node) ([]flow.Value, bool) {
	if n.Text() == "$store" {
		return []flow.Value{vuexStore(w)}, true
	}
	if n.Text() != "value" || w.Names != nil || !inUse(w.Unit, n.File.Path) {
		return nil, false
	}
	base := values.Bare(n.Get(ir.Base))
	switch isRef(w.Unit, base) {
	case eval.Yes:
		return []flow.Value{w.Value(base)}, true
	case eval.Undecided:
		v := w.Value(base)
		return []flow.Value{v, v.Field("value")}, true
	default:
		return nil, false
	}
}

func isRef(u *script.Unit, n ir.Node) eval.Verdict {
	if n.Kind() == ir.Member { // a field of what a composable returns
		holder := values.Bare(u.Define(n.Get(ir.Base)).Get(ir.Value))
		if n.Get(ir.Base).Kind() == ir.Ident && holder.Kind() == ir.Call && idiom.CalleeName(holder) != "reactive" {
			return eval.Undecided
		}
		return eval.No
	}
	definition := u.Define(n)
	variable := definition
	if definition.Kind() == ir.Part {
		variable = definition.Parent().Parent()
	}
	value := values.Bare(variable.Get(ir.Value))
	maker := idiom.CalleeName(value)
	switch typeName := definition.Get(ir.Type).Get(ir.Base).Text(); {
	case n.Kind() != ir.Ident:
		return eval.No
	case strings.HasSuffix(typeName, "Ref"), variable == definition && slices.Contains(refMakers, maker),
		variable != definition && slices.Contains(refsMakers, maker):
		return eval.Yes
	case variable.Kind() == ir.Parameter && variable.Parent().Role() != ir.Arg && !definition.Get(ir.Type).Exists(),
		variable.Kind() == ir.Var && value.Kind() == ir.Call && maker != "reactive" && value.Get(ir.Callee).Kind() == ir.Ident:
		return eval.Undecided
	}
	return eval.No
}

// declared lets an assignment to a reference reach the field that it stands for.
func declared(w *values.Writer, variable ir.Node, v flow.Value) {
	call, target := values.Bare(variable.Get(ir.Value)), variable.Get(ir.Target)
	switch maker := idiom.CalleeName(call); {
	case slices.Contains(refsMakers, maker):
		for part := range target.Children() {
			if part.Get(ir.Target).Kind() == ir.Ident && !part.Has(ir.Rest) {
				w.Add(v.Field(part.Text()), w.Defined(part), part.Line())
			}
		}
	case (maker == "defineModel" || maker == "toRef" || maker == "inject") && target.Kind() == ir.Ident:
		w.Add(v, w.Defined(variable), variable.Line())
	}
}

// options passes over the parts of a component or store that Vue reads by itself.
func options(w *values.Writer, literal ir.Node, _ flow.Value) (claimed bool) {
	if w.Names != nil || !idiom.IsOptions(literal) && !isPiniaOptions(literal) || !inUse(w.Unit, literal.File.Path) {
		return false
	}
	self := w.Shared(slotName(literal))
	for option := range literal.Children() {
		value, line := values.Bare(option.Get(ir.Value)), option.Line()
		switch name := option.Text(); {
		case name == "props" || name == "components" || name == "emits" || name == "mixins":
		case name == "data" && value.Kind() == ir.Object:
			w.Fill(self, value)
		case name == "inject":
			for key := range value.Children() {
				w.Add(self.Field(key.Text()), w.Shared(w.Unit.Package.App+" provides "+key.Text()), line)
			}
		case value.Kind() == ir.Object:
			for entry := range value.Children() {
				if entry.Kind() == ir.Spread {
					mapHelper(w, self, entry.Get(ir.Value))
				} else {
					w.Effects(entry.Get(ir.Value))
				}
			}
		case value.Kind() == ir.Call && name == "computed":
			mapHelper(w, self, value)
		default:
			w.Effects(value)
		}
	}
	return true
}

// optionPath returns the names from the options of a component or store down to a function in them.
func optionPath(fn ir.Node) (options ir.Node, names []string) {
	for n := fn; len(names) < 3; {
		property, object := idiom.Holder(n)
		if !object.Exists() {
			break
		}
		if n, names = object, slices.Insert(names, 0, property.Text()); idiom.IsOptions(object) || isPiniaOptions(object) {
			return object, names
		}
	}
	return ir.Node{}, nil
}

func role(w *values.Writer, fn ir.Node) *values.Role {
	if isPiniaOptions(fn) {
		return exposing(w, w.Shared(slotName(fn)))
	}
	if r := vuexRole(w, fn); r != nil {
		return r
	}
	object, names := optionPath(fn)
	if !object.Exists() || !inUse(w.Unit, fn.File.Path) {
		return nil
	}
	self, line := w.Shared(slotName(object)), fn.Line()
	if env := w.Env(); env != nil && env.Node == fn && env.This != nil && single(w.Unit, env.This) != "" {
		self = w.Shared(single(w.Unit, env.This)) // a mixin's, copied for one component
	}
	into := func(place flow.Value) func(flow.Value, ir.Node) {
		return func(v flow.Value, written ir.Node) { w.Add(place, v, written.Line()) }
	}
	switch option := names[0]; {
	case len(names) == 1 && slices.Contains([]string{"data", "state", "setup", "asyncData"}, option):
		r := exposing(w, self)
		r.Arguments = []flow.Value{self, w.Record(line, "emit", self.Field(emitField))}
		return r
	case len(names) == 1 && option == "provide":
		return &values.Role{Returned: func(v flow.Value, written ir.Node) {
			for property := range written.Children() {
				w.Add(w.Shared(w.Unit.Package.App+" provides "+property.Text()), v.Field(property.Text()), property.Line())
			}
		}}
	case len(names) == 1:
	case option == "watch":
		watched := values.AtPath(self, names[1])
		return &values.Role{Arguments: []flow.Value{watched, watched}}
	case option == "computed" && names[len(names)-1] == "set":
		return &values.Role{Arguments: []flow.Value{self.Field(names[1])}}
	case option == "computed" || option == "getters":
		return &values.Role{Arguments: []flow.Value{self}, Returned: into(self.Field(names[1]))}
	case option == "methods" && len(names) == 2:
		// A parent calls it through a reference. Its results would mix, so they are left to the calls that name it.
		method := self.Field(names[1])
		return &values.Role{Arguments: []flow.Value{method.Argument(0), method.Argument(1), method.Argument(2)}}
	}
	return nil
}

// exposing gives a component the fields of what a function returns. An assignment to one reaches the reference behind it.
func exposing(w *values.Writer, self flow.Value) *values.Role {
	return &values.Role{Returned: func(v flow.Value, written ir.Node) {
		w.Merge(self, v, written.Line(), "")
		for entry := range values.Bare(written).Children() {
			switch value := entry.Get(ir.Value); {
			case entry.Kind() == ir.Spread && slices.Contains(refsMakers, idiom.CalleeName(value)):
				w.Merge(w.Once(value), self, entry.Line(), "")
			case entry.Kind() == ir.Property && value.Kind() == ir.Ident && isRef(w.Unit, value) == eval.Yes:
				w.Store(value, self.Field(entry.Text()), false)
			}
		}
	}}
}
