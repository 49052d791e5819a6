package view

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/markup"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// Values are the hooks for tables, and for the JSX that no framework has claimed.
var Values = values.Hooks{Object: define, Element: func(w *values.Writer, n ir.Node) (flow.Value, bool) {
	tag := TagOf(w, n)
	tag.Write()
	return w.Opaque(), true
}}

// A Tag is a JSX element, or a call that makes one.
type Tag struct {
	*values.Writer
	Node ir.Node
	// Attributes is an object literal, or nothing.
	Attributes ir.Node
	Children   []ir.Node
	// Props is where the component finds its properties, if it is the project's.
	Props flow.Value
	// Emitted returns what the component passes to the handlers of an event. It is nil if handlers are properties.
	Emitted func(event string) []flow.Value

	targets []script.Target
	// taken are the attributes that have been dealt with.
	taken []ir.Node
}

// TagOf starts to read a JSX element.
func TagOf(w *values.Writer, n ir.Node) *Tag {
	t := &Tag{Writer: w, Node: n, Attributes: n.Get(ir.Arg), Children: slices.Collect(n.All(ir.Item))}
	trace := w.Trace(n)
	if t.targets = values.Callable(trace.Targets); t.targets != nil {
		t.Props = w.Object()
	}
	for _, callee := range trace.Callees {
		if callee.Kind == eval.Class {
			t.Props, t.targets = w.Shared(callee.Node.Symbol()).Field("props"), nil
		}
	}
	return t
}

func (t *Tag) attribute(names ...string) ir.Node { return firstOf(t.Attributes, names) }

// Write says what the element shows, what it changes, and what its component gets.
func (t *Tag) Write() {
	row := t.table()
	t.form()
	for attribute := range t.Attributes.Children() {
		if value := attribute.Get(ir.Value); attribute.Kind() == ir.Spread && t.Props.Slot != 0 {
			t.Merge(t.Props, t.Once(value), attribute.Line(), "")
		} else if value.Exists() && !slices.Contains(t.taken, value) {
			t.property(attribute.Text(), value, row)
		}
	}
	for _, child := range t.Children {
		t.child(child, row)
	}
	if t.targets != nil {
		t.Show(t.CallTargets(t.targets, t.Node.Line(), flow.Value{}, t.Props), t.Node.Line())
	}
}

func (t *Tag) child(n ir.Node, row flow.Value) {
	switch {
	case n.Kind() == ir.Object: // Vue's slots
		for slot := range n.Children() {
			t.child(slot.Get(ir.Value), row)
		}
	case n.Kind() == ir.Function && t.targets == nil:
		t.Show(t.RunShown(n, t.slotScope(row, n.Line())), n.Line())
	case n.Kind() == ir.Function:
		t.Add(t.Props.Field("children"), t.Once(n), n.Line())
	default:
		Show(t.Writer, n)
	}
}

// slotScope returns what a library gives to a function that renders part of an element.
func (t *Tag) slotScope(row flow.Value, line int) flow.Value {
	switch {
	case row.Slot != 0:
		return t.Either(line, row, Cell(t.Writer, row, flow.Value{}, line))
	case t.attribute(initialNames...).Exists():
		return t.Record(line, "values", formOf(t.Writer, t.Attributes))
	}
	return flow.Value{}
}

// Hidden reports whether an attribute, in any framework, is one whose value nobody sees.
func Hidden(name string) bool { return name == "key" || name == "ref" || name == "rules" }

// IsChange reports whether an event, without its "on", tells of what the user has entered.
func IsChange(event string) bool {
	event = strings.ToLower(event)
	return event == "input" || strings.HasSuffix(event, "change") && event != "openchange" || strings.HasPrefix(event, "update")
}

func (t *Tag) property(name string, value ir.Node, row flow.Value) {
	line := value.Parent().Line()
	event, isHandler := strings.CutPrefix(name, "on")
	isHandler = isHandler && event != "" && (event[0] < 'a' || event[0] > 'z')
	shown := t.attribute("value", "checked", "defaultValue")
	switch {
	case strings.HasPrefix(name, "v-model") || name == "vModel":
		t.model(name, value, line)
	case isHandler && IsChange(event) && (t.Props.Slot == 0 || shown.Exists()):
		t.Run(value, Entered(t.Writer, cmp.Or(shown.Parent().Line(), line)))
	case isHandler && t.Emitted != nil:
		t.Run(value, t.Emitted(markup.Camel(event))...)
	case t.Props.Slot == 0 && (isHandler || value.Kind() == ir.Function):
		if result := t.RunShown(value, t.rendered(name, row, line)...); !isHandler {
			t.Show(result, line)
		}
	case value.Kind() == ir.String:
	case isHandler || Hidden(name):
		t.give(name, t.Once(value), line)
	default:
		v := t.Display(value)
		t.Show(v, line)
		t.give(name, v, line)
	}
}

// rendered returns what a library passes to a function among an element's attributes.
func (t *Tag) rendered(name string, row flow.Value, line int) []flow.Value {
	if field := t.attribute("dataIndex"); name == "render" && field.Kind() == ir.String && row.Slot != 0 {
		return []flow.Value{values.AtPath(row, field.Text()), row}
	}
	return []flow.Value{t.slotScope(row, line), row}
}

func (t *Tag) give(name string, v flow.Value, line int) {
	if t.Props.Slot != 0 {
		t.Add(t.Props.Field(markup.Camel(name)), v, line)
	}
}

// model reads v-model={x}, v-model:name={x} and v-model={[x, "name"]}.
func (t *Tag) model(attribute string, target ir.Node, line int) {
	_, name, _ := strings.Cut(attribute, ":")
	if target.Kind() == ir.Array {
		name, target = cmp.Or(target.Nth(ir.Item, 1).Text(), name), target.Get(ir.Item)
	}
	t.give(cmp.Or(name, "modelValue"), Edit(t.Writer, target, line), line)
}

// table feeds the columns of a table, and returns a row of the table that the element is or is a column of.
func (t *Tag) table() flow.Value {
	row, written := rowsOf(t.Writer, t.Attributes)
	if columns := t.attribute(ColumnsNames...); columns.Exists() && written.Exists() {
		// A component that serves many tables would mix their rows, so it is given neither.
		Feed(t.Writer, t.Once(columns), row, columns.Line())
		t.taken = append(t.taken, columns, written)
	}
	if field := t.attribute(FieldNames...); field.Kind() == ir.String && !written.Exists() {
		for outer := t.Node.Enclosing(ir.Element); outer.Exists() && !written.Exists(); outer = outer.Enclosing(ir.Element) {
			row, written = rowsOf(t.Writer, outer.Get(ir.Arg))
		}
		t.Show(values.AtPath(row, field.Text()), field.Line())
	}
	return row
}

var (
	initialNames = []string{"initialValues", "defaultValues"}
	submitNames  = []string{"onFinish", "onSubmit", "action"}
)

// formOf returns the values of the form that has these attributes.
func formOf(w *values.Writer, attributes ir.Node) flow.Value {
	if instance := firstOf(attributes, []string{"form"}); instance.Exists() && instance.Kind() != ir.String {
		return w.Once(instance)
	}
	return w.Remember(attributes, w.Object)
}

func isForm(element ir.Node) bool {
	attributes := element.Get(ir.Arg)
	return firstOf(attributes, initialNames).Exists() || firstOf(attributes, []string{"onFinish"}).Exists() ||
		strings.HasSuffix(strings.ToLower(element.Text()), "form") && firstOf(attributes, append(submitNames, "form")).Exists()
}

// form reads a form, or a control that has a name in one.
func (t *Tag) form() {
	if t.Node.Kind() != ir.Element {
		return
	}
	if isForm(t.Node) && t.targets == nil {
		entries, line := formOf(t.Writer, t.Attributes), t.Node.Line()
		if initial := t.attribute(initialNames...); initial.Exists() {
			t.Merge(entries, t.Once(initial), initial.Line(), "")
		}
		if submit := t.attribute(submitNames...); submit.Exists() && submit.Kind() != ir.String {
			given := entries
			if t.Node.Text() == "form" && submit.Parent().Text() == "onSubmit" {
				given = t.Record(line, "target", entries)
				t.Add(given.Field("currentTarget"), entries, line)
			}
			t.Run(submit, given)
			t.taken = append(t.taken, submit)
		}
		return
	}
	name := t.attribute("name")
	if name.Kind() != ir.String {
		return
	}
	if control := t.attribute("control"); control.Exists() {
		EditPlace(t.Writer, values.AtPath(t.Once(control), name.Text()), name.Line())
		return
	}
	for outer := t.Node.Enclosing(ir.Element); outer.Exists(); outer = outer.Enclosing(ir.Element) {
		if isForm(outer) {
			EditPlace(t.Writer, values.AtPath(formOf(t.Writer, outer.Get(ir.Arg)), name.Text()), name.Line())
		}
	}
}
