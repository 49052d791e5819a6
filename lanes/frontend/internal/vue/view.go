package vue

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/markup"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/view"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// placements is the note on a single-file component that gives, for each tag of its template, the shared slot of the
// project's component behind it.
type placements map[string]string

// A templateReader says what a single-file component's template shows and changes.
type templateReader struct {
	*view.Reader
	self   flow.Value
	placed placements
}

// surroundings are what the elements around one give it.
type surroundings struct {
	// row is one of the table's, and cell the field of it that the column is about.
	row, cell flow.Value
	// component is the parent element, if that is one of the project's.
	component flow.Value
}

func readTemplate(f *values.File) {
	u := f.Unit
	trace := u.TraceOf("", u.File.Root())
	if !idiom.IsSingleFile(u.File.Path) || trace == nil {
		return
	}
	r := &templateReader{Reader: view.NewReader(f, u.File.ID(), view.Script)}
	for _, note := range trace.Notes {
		if placed, ok := note.(placements); ok {
			r.placed = placed
		}
	}
	r.self = r.Shared(u.File.ID())
	r.Resolve(r.names())
	for _, block := range view.Tree(string(u.Read(u.File.Path)), 1).Children {
		if block.Name == "template" {
			r.children(block, surroundings{})
		}
	}
	r.Finish()
}

func (r *templateReader) names() view.Names {
	u := r.Unit
	self := eval.Anything
	switch options := u.Member(eval.ModuleOf(u.File), "default"); {
	case options.Kind == eval.Object && options.Node.Exists():
		self = newInstance(u, options).self
	case options.Kind == eval.Class:
		self = u.InstanceOf(options)
	}
	// A plain script beside <script setup> may export options that only give a name.
	isSetup := self.Kind == eval.Unknown ||
		self.Kind == eval.Custom && !idiom.Property(self.Node, "data", "setup", "methods", "computed", "props", "mixins").Exists()
	return func(name string) (flow.Value, *eval.Value) {
		if name == "$store" {
			return vuexStore(r.Writer), eval.Library("vuex", "Store#")
		}
		if declared := u.File.TopLevel(name); isSetup && declared.Exists() {
			return r.Defined(declared), u.Briefly(declared, nil)
		}
		if self.Kind == eval.Unknown {
			return r.self.Field(name), globalProperty(u, u.File.Root(), name)
		}
		if self.Kind == eval.Instance {
			return r.MemberOf(r.self, self, name, ir.Node{}), u.Member(self, name)
		}
		return r.self.Field(name), u.Member(self, name)
	}
}

func (r *templateReader) children(parent *view.Element, around surroundings) {
	for _, child := range parent.Children {
		if child.Name == "" {
			r.ShowText(child.Text, child.Line)
		} else {
			r.element(child, around)
		}
	}
}

func (r *templateReader) element(e *view.Element, around surroundings) {
	defer r.Unbind(r.Scope())
	if loop, ok := e.Attribute("v-for"); ok {
		names, list, _ := strings.Cut(strings.Replace(loop.Value, " of ", " in ", 1), " in ")
		r.Declare(names, loop.Line, r.Evaluate(list, loop.Line).Field(flow.AnyKey), r.Opaque())
	}
	inner := around
	if e.Name != "template" {
		inner.component = flow.Value{}
	}
	if name := r.placed[e.Name]; name != "" {
		inner.component = r.Shared(name)
	}
	taken := r.table(e, &inner)
	for _, a := range e.Attributes {
		if slot, isScoped := slotOf(e, a); isScoped {
			owner := inner
			if !strings.HasPrefix(a.Name, "v-slot") && a.Name[0] != '#' {
				owner = around // the old syntax is written on the slot's content
			}
			r.slotScope(a, slot, owner)
		}
	}
	for _, a := range e.Attributes {
		if !slices.Contains(taken, a.Name) {
			r.attribute(e, a, inner)
		}
	}
	r.children(e, inner)
}

// bound returns the property that an attribute binds, in camel case, without its modifiers.
func bound(attribute string) (name string, ok bool) {
	name, ok = strings.CutPrefix(strings.TrimPrefix(attribute, "v-bind"), ":")
	name, _, _ = strings.Cut(name, ".")
	return markup.Camel(name), ok
}

// table reads the rows and columns of a table, and returns the attributes that its component must not be given.
func (r *templateReader) table(e *view.Element, inner *surroundings) (taken []string) {
	var rows, columns, field markup.Attribute
	for _, a := range e.Attributes {
		switch name, isBound := bound(a.Name); {
		case isBound && slices.Contains(view.RowsNames, name), isBound && name == "value" && strings.Contains(e.Name, "Table"):
			rows = a
		case isBound && slices.Contains(view.ColumnsNames, name):
			columns = a
		case !isBound && slices.Contains(view.FieldNames, name) && strings.Contains(strings.ToLower(e.Name), "column"):
			field = a
		}
	}
	if rows.Name != "" {
		inner.row, inner.cell = r.Evaluate(rows.Value, rows.Line).Elements(), flow.Value{}
	}
	if rows.Name != "" && columns.Name != "" {
		view.Feed(r.Writer, r.Evaluate(columns.Value, columns.Line), inner.row, columns.Line)
		return []string{rows.Name, columns.Name}
	}
	if field.Value != "" && inner.row.Slot != 0 {
		inner.cell = values.AtPath(inner.row, field.Value)
		r.Show(inner.cell, field.Line)
	}
	return nil
}

// slotOf returns the slot whose scope an attribute declares.
func slotOf(e *view.Element, a markup.Attribute) (slot string, isScoped bool) {
	switch {
	case a.Value == "":
		return "", false
	case a.Name == "slot-scope" || a.Name == "scope" && e.Name == "template":
		return cmp.Or(e.Value("slot"), "default"), true
	case a.Name == "v-slot":
		return "default", true
	}
	return strings.CutPrefix(strings.Replace(a.Name, "v-slot:", "#", 1), "#")
}

func (r *templateReader) slotScope(a markup.Attribute, slot string, owner surroundings) {
	switch {
	case owner.row.Slot != 0 && strings.Contains(a.Value, ",") && !strings.Contains(a.Value, "{"):
		r.Declare(a.Value, a.Line, owner.cell, owner.row) // "text, record"
	case owner.row.Slot != 0:
		r.Declare(a.Value, a.Line, view.Cell(r.Writer, owner.row, owner.cell, a.Line))
	default:
		r.Declare(a.Value, a.Line, owner.component.Field("$slots").Field(slot))
	}
}

func (r *templateReader) attribute(e *view.Element, a markup.Attribute, in surroundings) {
	component := in.component
	switch e.Name {
	case "template":
		component = flow.Value{}
	case "slot":
		component = r.self.Field("$slots").Field(cmp.Or(e.Value("name"), "default"))
	}
	name, isBound := bound(a.Name)
	event, isHandler := strings.CutPrefix(strings.Replace(a.Name, "v-on:", "@", 1), "@")
	switch {
	case a.Name == "ref" && component.Slot != 0:
		r.Add(r.self.Field("$refs").Field(a.Value), component, a.Line)
		if declared := r.Unit.File.TopLevel(a.Value); declared.Kind() == ir.Var {
			r.Add(r.Defined(declared), component, a.Line)
		}
	case strings.HasPrefix(a.Name, "v-model"):
		directive, _, _ := strings.Cut(a.Name, ".")
		_, name, _ = strings.Cut(directive, ":")
		r.model(a, markup.Camel(name), component)
	case isBound && strings.HasSuffix(a.Name, ".sync"):
		r.model(a, name, component)
	case isHandler:
		event, _, _ = strings.Cut(event, ".")
		r.handler(e, a, event, component, in.row)
	case a.Name == "v-bind":
		r.Merge(component, r.Evaluate(a.Value, a.Line), a.Line, "")
	case isBound && name == "formatter" && in.row.Slot != 0:
		r.Show(r.Run(r.Parse(a.Value, a.Line), in.row, r.Opaque(), in.cell), a.Line)
	case isBound && view.Hidden(name):
	case isBound:
		r.Add(component.Field(name), r.ShowCode(cmp.Or(a.Value, name), a.Line), a.Line)
	case slices.Contains([]string{"v-if", "v-else-if", "v-show", "v-text", "v-html"}, a.Name):
		r.ShowCode(a.Value, a.Line)
	}
}

// model reads a two-way binding. The control is taken to be here: a component that many pages use would
// otherwise hand each of them the others' values.
func (r *templateReader) model(a markup.Attribute, name string, component flow.Value) {
	v := view.Edit(r.Writer, r.Parse(a.Value, a.Line), a.Line)
	if component.Slot == 0 {
		return
	}
	names := []string{name}
	if name == "" {
		names = []string{"modelValue", "value"}
	}
	for _, name := range names {
		r.Add(component.Field(name), v, a.Line)
	}
}

func (r *templateReader) handler(e *view.Element, a markup.Attribute, event string, component, row flow.Value) {
	_, hasRows := e.Attribute(":data", ":data-source", ":dataSource", ":rows", ":items")
	switch {
	case hasRows && (strings.HasPrefix(event, "row") || strings.HasPrefix(event, "cell") || event == "current-change"):
		r.Handle(a.Value, a.Line, row)
	case hasRows && strings.HasPrefix(event, "select"):
		r.Handle(a.Value, a.Line, r.List(a.Line, row), row)
	case component.Slot != 0 && event != "input" && !strings.HasPrefix(event, "update:"):
		r.Handle(a.Value, a.Line, emitted(component, event)...)
	case view.IsChange(event):
		r.Handle(a.Value, a.Line, view.Entered(r.Writer, a.Line))
	default:
		r.Handle(a.Value, a.Line, flow.Value{})
	}
}
