package document

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/markup"
)

// readVue reads a single-file component's template, and returns its digest.
func (d *Document) readVue(text string) uint64 {
	var shown strings.Builder
	depth := 0
	for t := range markup.Scan(text, 1) {
		switch {
		case t.Name == "template" && t.Kind == markup.Close:
			depth = max(depth-1, 0)
		case t.Name == "template" && !t.SelfClosed:
			depth++
		}
		if depth == 0 || t.Kind == markup.Raw {
			continue
		}
		shown.WriteString(t.Text)
		switch t.Kind {
		case markup.Open:
			d.readVueElement(t)
		case markup.Text:
			for code, line := range markup.Interpolations(t) {
				if strings.Contains(code, "(") {
					d.addExpression(code, line)
				}
			}
		default:
		}
	}
	return digest(shown.String())
}

func (d *Document) readVueElement(t markup.Token) {
	d.addElement(t.Name, t.Line)
	if name := t.Value("is"); name != "" {
		d.addElement(strings.TrimPrefix(name, "vue:"), t.Line)
	}
	if strings.Contains(strings.ToLower(t.Name), "upload") && t.Value(":http-request", ":custom-request", ":customRequest") == "" {
		if bound := t.Value(":action", "v-bind:action"); bound != "" {
			d.addCode(Upload, "("+bound+")", t.Line)
		} else if url := t.Value("action"); strings.Contains(url, "/") {
			d.addCode(Upload, "("+strconv.Quote(url)+")", t.Line)
		}
	}
	for _, a := range t.Attributes {
		d.readGiven(t, a)
		switch {
		case strings.HasPrefix(a.Name, "@"), strings.HasPrefix(a.Name, "v-on:"):
			d.addHandler(a.Value, a.Line)
		case a.Name == "v-for":
			_, list, _ := strings.Cut(strings.Replace(a.Value, " of ", " in ", 1), " in ")
			d.addExpression(list, a.Line)
		case !isBinding(a.Name):
		case strings.Contains(a.Value, "(") || mayCarryCode(a.Name):
			d.addExpression(a.Value, a.Line)
		}
	}
}

// readGiven keeps an attribute that is named like an address.
func (d *Document) readGiven(t markup.Token, a markup.Attribute) {
	name, bound := strings.CutPrefix(strings.TrimPrefix(a.Name, "v-bind"), ":")
	lower := strings.ToLower(name)
	if !slices.ContainsFunc([]string{"url", "action", "api", "endpoint"}, func(end string) bool { return strings.HasSuffix(lower, end) }) {
		return
	}
	code := a.Value
	if !bound {
		code = strconv.Quote(code)
	}
	if bound || strings.Contains(code, "/") {
		d.addCode(Given+t.Name+" "+markup.Camel(name), "("+code+")", a.Line)
	}
}

func isBinding(name string) bool {
	return strings.HasPrefix(name, ":") || strings.HasPrefix(name, "v-") && !strings.HasPrefix(name, "v-slot")
}

// mayCarryCode is false for the attributes that only ever take data.
func mayCarryCode(name string) bool {
	name, _, _ = strings.Cut(name, ".")
	switch name {
	case "v-if", "v-else-if", "v-show", "v-model", "v-html", "v-text", "v-loading", ":class", ":style", ":key",
		":disabled", ":label", ":value", ":span", ":title", ":placeholder", ":width", ":src", ":size", ":type", ":visible":
		return false
	}
	return !strings.HasPrefix(name, "v-model:")
}

func (d *Document) addExpression(code string, line int) {
	if code = strings.TrimRight(code, "; \t\r\n"); namesSomething(code) {
		d.addCode(Expression, "("+code+")", line)
	}
}

// addHandler takes statements, where other attributes take an expression.
func (d *Document) addHandler(code string, line int) {
	if strings.Contains(code, ";") || strings.HasPrefix(code, "if") {
		d.addCode(Expression, code, line)
	} else {
		d.addExpression(code, line)
	}
}

func namesSomething(code string) bool {
	return code != "true" && code != "false" && strings.ContainsFunc(code, func(r rune) bool { return r >= 'A' })
}
