package httpclient

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// roots lists, for each library in the manner of axios, the paths at which it
// offers a client: something to call, with a method for each verb, that may make
// further clients with a base URL.
var roots = map[string][]string{
	"axios":                 {"", "AxiosInstance#", "AxiosStatic#", "Axios#"},
	"redaxios":              {""},
	"ky":                    {"", "KyInstance#"},
	"superagent":            {""},
	"ofetch":                {"ofetch", "$fetch"},
	"umi-request":           {"", "extend()"},
	"umi":                   {"request"},
	"@umijs/max":            {"request"},
	"openapi-fetch":         {"()"},
	"@nestjs/axios":         {"HttpService#"},
	"@vueuse/core":          {"useFetch", "createFetch()"},
	"@hey-api/client-fetch": {"createClient()"},
	"@hey-api/client-axios": {"createClient()"},
	"angular":               {"$http"},
	eval.Global:             {"axios", "$fetch", "useFetch", "useLazyFetch"},
}

var baseNames = []string{"baseURL", "baseUrl", "prefixUrl", "prefix"}

func isClient(v *eval.Value) bool {
	if v == nil || v.Kind != eval.External {
		return false
	}
	path := v.Path
	for !slices.Contains(roots[v.Package], path) {
		made := strings.TrimSuffix(strings.TrimSuffix(path, "create()"), "extend()")
		if made == path {
			return false
		}
		path = strings.TrimSuffix(made, ".")
	}
	return true
}

func instances(c call) (idiom.Request, bool) {
	if roots[c.callee.Package] == nil {
		return idiom.Request{}, false
	}
	var request idiom.Request
	client, options := c.callee, eval.Undefined
	switch method, named := verb(c.callee.Text); {
	case isClient(client) && client.Package == "superagent" && !c.arg(1).Absent():
		request = idiom.Request{Method: c.arg(0), URL: c.arg(1)}
	case isClient(client):
		request, options = c.described("", "method")
	case !isClient(client.Base):
		return request, false
	case client.Text == "[]":
		c.u.Need(client) // client[method](url)
		client, request = client.Base, idiom.Request{URL: c.arg(0)}
	case named && client.From("@hey-api"):
		client, request = client.Base, idiom.Request{URL: c.u.Member(c.arg(0), "url"), Usual: method}
	case named:
		client, request = client.Base, idiom.Request{URL: c.arg(0), Usual: method}
		options = c.arg(1)
		if method[0] == 'P' && client.Package == "axios" {
			options = c.arg(2) // the body comes first
		}
	case client.Text == "request" || client.Text == "raw":
		client = client.Base
		request, options = c.described("", "method")
	default:
		return request, false
	}
	request.Client = clientName(client)
	request.Base = cmp.Or(idiom.Own(c.u.Evaluator, options, "baseURL"), c.baseOf(client))
	if request.Base != nil && request.Base.Open != 0 {
		c.u.Need(client) // whoever made the client knows its base
	}
	return request, true
}

func clientName(client *eval.Value) string {
	if client.Node.Exists() {
		_, name, _ := strings.Cut(client.Node.Symbol(), ":")
		return name
	}
	return cmp.Or(client.Package, client.Path)
}

// baseOf returns a client's base URL: the one assigned to it, or that it or its maker was made with.
func (c call) baseOf(client *eval.Value) *eval.Value {
	for ; client != nil; client = client.Base {
		if assigned := c.assignedBase(client); assigned != nil {
			return assigned
		}
		if client.Args == nil {
			if strings.HasSuffix(client.Path, "#") {
				return eval.Anything
			}
			continue
		}
		options := c.u.Arg(client.Args, 0)
		for _, name := range baseNames {
			if base := c.u.Member(options, name); !base.Absent() {
				return base
			}
		}
	}
	return nil
}

const defaultsKey = "client defaults"

// surveyDefaults finds assignments such as axios.defaults.baseURL = "/api".
func surveyDefaults(u *script.Unit) {
	for assignment := range u.File.Root().Find(ir.Assign) {
		if target := assignment.Get(ir.Target); target.Text() == "baseURL" && target.Get(ir.Base).Text() == "defaults" && !u.Out.Test {
			u.Publish(idiom.Key(u, assignment, defaultsKey), assignment)
		}
	}
}

func (c call) assignedBase(client *eval.Value) *eval.Value {
	at := cmp.Or(client.Node, c.args.Call)
	if !at.Exists() {
		return nil
	}
	for _, assignment := range c.u.Lookup(idiom.Key(c.u, at, defaultsKey)) {
		owner := c.u.Eval(assignment.Get(ir.Target).Get(ir.Base).Get(ir.Base), nil)
		if owner.Is(client.Package, client.Path) && owner.Node == client.Node {
			return c.u.Eval(assignment, nil)
		}
	}
	return nil
}

// attached returns the project's function behind a member that it has added to a client, as in http.url = path => ….
func attached(u *script.Unit, member *eval.Value) *eval.Value {
	if member == nil || member.Text == "" || roots[member.Package] == nil || !isClient(member.Base) {
		return nil
	}
	for use := range member.Base.Node.Parent().Uses() {
		if target := use.Parent(); target.Text() == member.Text && target.Role() == ir.Target {
			if helper := u.Eval(target.Parent(), nil); helper.Kind == eval.Function {
				return helper
			}
		}
	}
	return nil
}
