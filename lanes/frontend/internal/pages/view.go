package pages

import (
	"path"
	"regexp"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/document"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/markup"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/view"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// Values says what a server's page shows of its model, and what its forms and scripts send.
var Values = values.Hooks{File: readPage, Call: jQueryCall}

// A pageReader reads Thymeleaf, JSP and FreeMarker. A template that is included is called with the model.
type pageReader struct {
	*view.Reader
	// model holds the attributes, and selected the object that a form or th:object has chosen.
	model, selected flow.Value
	isThymeleaf     bool
}

// selection is the attribute under which an included template gets the selected object.
const selection = "(selection)"

func readPage(f *values.File) {
	u := f.Unit
	if !document.IsTemplate(u.File.Path) || len(u.Out.Templates) == 0 {
		return
	}
	dialect := view.Server
	if strings.HasPrefix(path.Ext(u.File.Path), ".ftl") {
		dialect = view.FreeMarker
	}
	r := &pageReader{Reader: view.NewReader(f, u.File.ID(), dialect), isThymeleaf: strings.HasPrefix(path.Ext(u.File.Path), ".htm")}
	r.model = r.Either(1, r.Model(), r.Parameter(0))
	r.selected = r.model.Field(selection)
	r.Resolve(func(name string) (flow.Value, *eval.Value) {
		switch name {
		case "requestScope", "model":
			return r.Either(1, r.model, r.model.Field(name)), nil
		}
		if strings.HasPrefix(name, "#") { // a utility, such as #dates
			return flow.Value{}, nil
		}
		return r.model.Field(name), nil
	})
	p := pageOf(f)
	r.children(p.tree)
	p.writeControls(r.Writer)
	for _, e := range u.Out.Edges {
		if e.Rule == "include" && !r.isThymeleaf {
			r.Call(flow.Call{Targets: []string{e.To}, Line: int32(e.Line)}, flow.Value{}, r.model)
		}
	}
	r.Finish()
}

func (r *pageReader) children(parent *view.Element) {
	for _, child := range parent.Children {
		switch {
		case child.Name == "":
			r.text(child.Text, child.Line)
		case r.isThymeleaf:
			r.thymeleafElement(child)
		default:
			r.jspElement(child)
		}
	}
}

// expressions calls visit with the code of each "${…}" and "*{…}" in a text, and says which of the two it is.
func expressions(text string, line int, visit func(code string, line int, selects bool)) {
	for from := 0; ; {
		at := strings.IndexByte(text[from:], '{')
		if at < 0 {
			return
		}
		at += from
		line, from = line+strings.Count(text[from:at], "\n"), at+1
		if at > 0 && (text[at-1] == '$' || text[at-1] == '*') {
			end := strings.IndexByte(text[from:], '}')
			if end < 0 {
				return
			}
			visit(text[from:from+end], line, text[at-1] == '*')
		}
	}
}

// evaluate returns the values of the expressions in a text, and shows them if it is asked to.
func (r *pageReader) evaluate(text string, line int, shows bool) flow.Value {
	var found []flow.Value
	expressions(text, line, func(code string, line int, selects bool) {
		if selects && !r.isThymeleaf {
			return
		}
		n := r.Parse(code, line)
		names := r.Names
		if selects {
			r.Names = func(name string) (flow.Value, *eval.Value) { return r.selected.Field(name), eval.Anything }
		}
		if shows {
			found = append(found, view.Show(r.Writer, n))
		} else {
			found = append(found, r.Value(n))
		}
		r.Names = names
	})
	if len(found) == 1 {
		return found[0]
	}
	return r.Either(line, append(found, r.Opaque())...)
}

var (
	directive = regexp.MustCompile(`<#(list|assign|local|global|if|elseif)\s([^>]*)>`)
	inlined   = regexp.MustCompile(`\[[\[(][^\]]*\]`)
)

func (r *pageReader) text(text string, line int) {
	if r.isThymeleaf {
		for _, at := range inlined.FindAllStringIndex(text, -1) {
			r.evaluate(text[at[0]:at[1]], line+strings.Count(text[:at[0]], "\n"), true)
		}
		return
	}
	from := 0
	if strings.Contains(text, "<#") {
		for _, at := range directive.FindAllStringSubmatchIndex(text, -1) {
			r.evaluate(text[from:at[0]], line, true)
			line, from = line+strings.Count(text[from:at[0]], "\n"), at[0]
			r.freeMarker(text[at[2]:at[3]], text[at[4]:at[5]], line)
		}
	}
	r.evaluate(text[from:], line, true)
}

// freeMarker reads a directive. What it declares lasts until the element around it ends.
func (r *pageReader) freeMarker(keyword, code string, line int) {
	switch list, name, _ := strings.Cut(code, " as "); keyword {
	case "list":
		r.Bind(strings.TrimSpace(name), r.Evaluate(list, line).Elements())
	case "if", "elseif":
		r.ShowCode(code, line)
	default:
		name, value, _ := strings.Cut(code, "=")
		r.Bind(strings.TrimSpace(name), r.Evaluate(value, line))
	}
}

func (r *pageReader) jspElement(e *view.Element) {
	_, tag, isLibraryTag := strings.Cut(e.Name, ":")
	selected, scope := r.selected, r.Scope()
	switch variable := e.Value("var"); {
	case tag == "forEach":
		r.Bind(variable, r.evaluate(e.Value("items"), e.Line, false).Elements())
		defer r.Unbind(scope)
	case isLibraryTag && variable != "":
		r.Bind(variable, r.evaluate(e.Value("value"), e.Line, false))
	case isLibraryTag && e.Value("modelAttribute", "commandName") != "":
		r.selected = r.model.Field(e.Value("modelAttribute", "commandName"))
	case isLibraryTag && e.Value("path") != "" && tag != "errors" && tag != "label":
		r.Show(values.AtPath(r.selected, e.Value("path")), e.Line)
		fallthrough
	default:
		r.evaluate(e.Text, e.Line, true)
	}
	r.children(e)
	r.selected = selected
}

// thymeleafName returns "text" for th:text and data-th-text, and nothing for a plain attribute.
func thymeleafName(a markup.Attribute) string {
	if name, ok := strings.CutPrefix(strings.Replace(a.Name, "data-th-", "th:", 1), "th:"); ok {
		return name
	}
	return ""
}

func (r *pageReader) thymeleafElement(e *view.Element) {
	selected := r.selected
	defer r.Unbind(r.Scope())
	// These come first, in this order, wherever they are written.
	if a, ok := e.Attribute("th:each", "data-th-each"); ok {
		names, list, _ := strings.Cut(a.Value, ":")
		name, _, _ := strings.Cut(names, ",")
		r.Bind(strings.TrimSpace(name), r.evaluate(list, a.Line, false).Elements())
	}
	if a, ok := e.Attribute("th:object", "data-th-object"); ok {
		r.selected = r.evaluate(a.Value, a.Line, false)
	}
	if a, ok := e.Attribute("th:with", "data-th-with"); ok {
		for _, assignment := range splitList(a.Value) {
			name, value, _ := strings.Cut(assignment, "=")
			r.Bind(strings.TrimSpace(name), r.evaluate(value, a.Line, false))
		}
	}
	for _, a := range e.Attributes {
		switch thymeleafName(a) {
		case "", "each", "object", "with", "fragment", "errors":
		case "replace", "insert", "include":
			r.include(a)
		default:
			r.evaluate(a.Value, a.Line, true)
		}
	}
	r.children(e)
	r.selected = selected
}

// splitList splits at the commas that are outside quotes and brackets.
func splitList(text string) (items []string) {
	depth, quoted, start := 0, false, 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '\'':
			quoted = !quoted
		case quoted:
		case c == '(' || c == '{':
			depth++
		case c == ')' || c == '}':
			depth--
		case c == ',' && depth == 0:
			items, start = append(items, strings.TrimSpace(text[start:i])), i+1
		}
	}
	return append(items, strings.TrimSpace(text[start:]))
}

// include calls a fragment with the model, the selected object and its own arguments.
func (r *pageReader) include(a markup.Attribute) {
	f := fragmentAt(r.File, a.Value)
	if f.file == "" {
		return
	}
	given := r.Object()
	r.Merge(given, r.model, a.Line, "", append(f.parameters, selection)...)
	r.Add(given.Field(selection), r.selected, a.Line)
	for name, value := range r.Bound() {
		r.Add(given.Field(name), value, a.Line)
	}
	for i, parameter := range f.parameters {
		r.Add(given.Field(parameter), r.evaluate(f.arguments[i], a.Line, false), a.Line)
	}
	if f.field != "" {
		r.Show(values.AtPath(r.selected, f.field), a.Line)
	}
	r.Call(flow.Call{Targets: []string{fact.FilePrefix + f.file}, Line: int32(a.Line)}, flow.Value{}, given)
}

// A fragment is a part of a Thymeleaf template, as another includes it.
type fragment struct {
	file                  string
	parameters, arguments []string
	// field is the one that the fragment edits, where an argument names it.
	field string
}

var (
	fragmentUse  = regexp.MustCompile(`(?s)^(?:~\{)?\s*([^:(}\s]*)\s*(?:::\s*([\w-]+)\s*(?:\((.*)\))?)?`)
	fragmentHead = regexp.MustCompile(`th[:-]fragment="\s*([\w-]+)\s*\(([^)"]*)\)`)
)

func fragmentAt(f *values.File, expression string) fragment {
	u, use := f.Unit, fragmentUse.FindStringSubmatch(strings.TrimSpace(expression))
	if use[1] == "" || use[1] == "this" {
		return fragment{}
	}
	found := fragment{file: Locate(u, u.File.Path, use[1])}
	if found.file == "" || use[3] == "" {
		return found
	}
	text, arguments := string(u.Read(found.file)), splitList(use[3])
	for _, head := range fragmentHead.FindAllStringSubmatch(text, -1) {
		for i, parameter := range splitList(head[2]) {
			if head[1] != use[2] || i >= len(arguments) {
				break
			}
			argument := arguments[i]
			for _, other := range arguments {
				if name, value, _ := strings.Cut(other, "="); strings.TrimSpace(name) == parameter {
					argument = strings.TrimSpace(value)
				}
			}
			found.parameters, found.arguments = append(found.parameters, parameter), append(found.arguments, argument)
			if strings.HasPrefix(argument, "'") && strings.Contains(text, `field="*{__${`+parameter+`}__}"`) {
				found.field = strings.Trim(argument, "'")
			}
		}
	}
	return found
}
