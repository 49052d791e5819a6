package remix

import (
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/values"
	"github.com/cascade-graph/cascade/plugin-sdk/flow"
)

// Values says where loaders and actions find the request, and gives a component what its own loader returns.
var Values = values.Hooks{File: bind, Call: routeData}

var places = values.NewConvention(
	[]string{"arg0.request.json()", "arg0.request.url.(query)", "arg0.params"},
	[]string{"result", "result.json()"},
)

func bind(f *values.File) {
	u := f.Unit
	if !isApplication(u.Package) {
		return
	}
	for _, name := range []string{"loader", "action"} {
		if handler := exported(u, eval.ModuleOf(u.File), name); handler.File == u.File {
			values.Bind(f, handler.Symbol(), handler.Line(), places)
		}
	}
}

// routeData reads useLoaderData() and useActionData() in the module that has the function.
func routeData(c *values.Call) (flow.Value, bool) {
	name := map[string]string{"useLoaderData": "loader", "useTypedLoaderData": "loader",
		"useActionData": "action"}[c.Name]
	if name == "" || c.Callee.Kind != eval.External {
		return flow.Value{}, false
	}
	handler := exported(c.Unit, eval.ModuleOf(c.Node.File), name)
	if !handler.Exists() {
		return flow.Value{}, false
	}
	call := flow.Call{Targets: []string{handler.Symbol()}, Line: int32(c.Line)}
	return c.Call(call, flow.Value{}, c.Unknown("what the server gives a "+name, c.Line)), true
}
