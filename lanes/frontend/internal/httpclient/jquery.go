package httpclient

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script/eval"
)

const jQueryClient = "jQuery"

// JQueryPath returns how a value was reached from jQuery's own function: ".ajax" or "().load".
func JQueryPath(v *eval.Value) (string, bool) {
	if v.Kind != eval.External {
		return "", false
	}
	if v.Package == "jquery" {
		return strings.Replace("."+v.Path, ".(", "(", 1), true
	}
	for _, name := range []string{"$", "jQuery", "layui.$", "layui.jquery"} {
		if rest, ok := strings.CutPrefix(v.Path, name); ok && v.Package == eval.Global && (rest == "" || rest[0] == '.' || rest[0] == '(') {
			return rest, true
		}
	}
	return "", false
}

func jQuery(c call) (idiom.Request, bool) {
	path, ok := JQueryPath(c.callee)
	if !ok {
		return idiom.Request{}, false
	}
	var request idiom.Request
	switch path {
	case ".ajax":
		request, _ = c.described(jQueryClient, "method", "type")
	case ".get", ".getJSON", ".post":
		request = idiom.Request{URL: c.arg(0), Usual: "GET", Client: jQueryClient}
		if request.URL.Kind == eval.Object {
			request.URL = c.u.Member(request.URL, "url")
		}
		if path == ".post" {
			request.Usual = "POST"
		}
	case "().load":
		// With data it posts, and with only a function it is an event.
		request = idiom.Request{URL: c.arg(0), Usual: "GET", Client: jQueryClient}
		if c.arg(1).Kind == eval.Object {
			request.Usual = "POST"
		}
		return request, request.URL.Kind == eval.String
	default:
		return request, false
	}
	return request, true
}

// widgets are the plugins that fetch the URL in their options, with the method that they use unless told.
var widgets = map[string]string{
	"bootstrapTable": "GET", "bootstrapTreeTable": "GET", "DataTable": "GET", "dataTable": "GET", "jqGrid": "GET", "select2": "GET",
	"datagrid": "POST", "treegrid": "POST", "combobox": "POST", "combotree": "POST", "fileupload": "POST", "ajaxFileUpload": "POST",
	"ajaxSubmit": "", "ajaxForm": "",
}

func tableWidgets(c call) (idiom.Request, bool) {
	usual, known := widgets[c.callee.Text]
	switch _, plugin := JQueryPath(c.callee); {
	case c.callee.Is(eval.Global, "layui.table.render"):
		usual = "GET"
	case c.callee.Is(eval.Global, "layui.upload.render"):
		usual = "POST"
	case !known || !plugin:
		return idiom.Request{}, false
	}
	options := c.arg(0)
	if ajax := idiom.Own(c.u.Evaluator, options, "ajax"); ajax != nil {
		options = ajax
		if ajax.Kind == eval.String {
			options = idiom.Record("url", ajax)
		}
	}
	if options.Kind == eval.String || c.u.Member(options, "url").Absent() {
		return idiom.Request{}, false // a command to the widget, or local data
	}
	return idiom.Request{URL: c.u.Member(options, "url"), Method: c.option(options, "method", "type", "mtype"), Usual: usual, Client: jQueryClient}, true
}
