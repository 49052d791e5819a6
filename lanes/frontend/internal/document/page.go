package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/markup"
)

// maxURL is longer than any URL that a template spells out.
const maxURL = 2048

// A Page is what a server-rendered template includes, loads and submits.
type Page struct {
	Includes []Reference
	Scripts  []Reference
	Forms    []Form
}

// A Reference is a name or a path as the template spells it.
type Reference struct {
	Name string
	Line int
}

// A Form is a request that the markup itself makes. Its URL is empty where a
// script supplies one.
type Form struct {
	Names       []string
	Method, URL string
	Line        int
}

// ownAddress is the relative reference by which a page names itself.
const ownAddress = "?"

var (
	includeAttributes = []string{"replace", "insert", "include", "substituteby", "decorate", "decorator"}
	htmxMethods       = []string{"get", "post", "put", "patch", "delete"}
)

// readPage adds a token of stripped HTML to the page.
func (d *Document) readPage(t markup.Token) {
	switch {
	case t.Kind == markup.Raw && strings.EqualFold(t.Name, "script"):
		if kind := strings.ToLower(t.Value("type")); kind == "" || kind == "module" || strings.HasSuffix(kind, "script") {
			d.addCode(PageScript, t.Text, t.Line)
		}
	case t.Kind != markup.Open:
	case strings.EqualFold(t.Name, "script"):
		if source := urlOf(t, "src"); source != "" {
			d.Page.Scripts = append(d.Page.Scripts, Reference{source, t.Line})
		}
	default:
		if strings.EqualFold(t.Name, "form") || strings.HasSuffix(t.Name, ":form") {
			d.readForm(t)
		}
		for _, a := range t.Attributes {
			d.readAttribute(t, a)
		}
	}
}

func (d *Document) readForm(t markup.Token) {
	form := Form{Method: strings.ToUpper(t.Value("th:method", "method")), URL: urlOf(t, "action"), Line: t.Line}
	for _, name := range []string{t.Value("name"), t.Value("id", "modelAttribute", "commandName")} {
		if name != "" {
			form.Names = append(form.Names, name)
		}
	}
	if strings.Contains(t.Name, ":") {
		form.Method = cmp.Or(form.Method, "POST")
		form.URL = cmp.Or(form.URL, inContext(t.Value("servletRelativeAction")))
	}
	// A form with neither action nor method only groups fields for a script.
	if form.URL == "" && form.Method != "" {
		form.URL = ownAddress
	}
	if form.Method = cmp.Or(form.Method, "GET"); strings.ContainsAny(form.Method, "_$") {
		form.Method = ""
	}
	if strings.HasPrefix(form.URL, "#") || strings.HasPrefix(form.URL, "javascript:") {
		form.URL = ""
	}
	d.Page.Forms = append(d.Page.Forms, form)
}

func (d *Document) readAttribute(t markup.Token, a markup.Attribute) {
	name := strings.ToLower(strings.TrimPrefix(a.Name, "data-"))
	dialect, local, _ := strings.Cut(strings.Replace(name, "-", ":", 1), ":")
	switch {
	case (dialect == "th" || dialect == "layout") && slices.Contains(includeAttributes, local):
		if other := thymeleafFragment(a.Value); other != "" {
			d.Page.Includes = append(d.Page.Includes, Reference{other, a.Line})
		}
	case name == "formaction" || name == "th:formaction":
		d.addRequest(cmp.Or(t.Value("formmethod"), d.lastFormMethod()), urlOf(t, "formaction"), a.Line)
	case strings.HasPrefix(name, "hx-") || strings.HasPrefix(name, "th:hx-"):
		if _, method, _ := strings.Cut(name, "hx-"); slices.Contains(htmxMethods, method) {
			d.addRequest(method, urlOf(t, "hx-"+method), a.Line)
		}
	case name == "href" || strings.HasPrefix(name, "on"):
		code, scripted := strings.CutPrefix(a.Value, "javascript:")
		if (scripted || name != "href") && strings.ContainsAny(code, "(=") {
			d.addCode(PageScript, code, a.Line)
		}
	}
}

func (d *Document) addRequest(method, url string, line int) {
	d.Page.Forms = append(d.Page.Forms, Form{Method: strings.ToUpper(method), URL: url, Line: line})
}

func (d *Document) lastFormMethod() string {
	if len(d.Page.Forms) == 0 {
		return ""
	}
	return d.Page.Forms[len(d.Page.Forms)-1].Method
}

// urlOf reads an attribute that holds a URL, less its query. Thymeleaf's replaces the plain one.
func urlOf(t markup.Token, attribute string) string {
	url := t.Value(attribute)
	if expression := t.Value("th:"+attribute, "data-th-"+attribute); expression != "" {
		url = thymeleafLink(expression)
	}
	url, _, _ = strings.Cut(strings.TrimSpace(url), "?")
	return url
}
