package httpclient

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/libraries"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// isClient reports whether v is a client in the manner of axios: an object with a base URL of its own and a method for
// each verb.
func isClient(u *script.Unit, v *eval.Value) bool {
	if v == nil || v.Kind != eval.External || libraries.ForPackage(u, library.Request, v.Package) == nil {
		return false
	}
	row := libraries.ForValue(u, library.Request, eval.Library(v.Package, strings.TrimPrefix(v.Path+".get", ".")))
	return row != nil && hasInstances(row)
}

// hasInstances reports whether a row takes the base URL from the call that made the client.
func hasInstances(row *library.Model) bool {
	return slices.ContainsFunc(row.Base.Places(), func(p library.Place) bool { return p.Root == library.ReceiverArgument })
}

// placeInClient says which client sends a request, and with what base URL. That takes more than a row can say: a base
// may be assigned later, and options that cannot be followed must not hide the client's.
func placeInClient(u *script.Unit, site *script.Site, row *library.Model, request *idiom.Request) {
	client := site.Callee
	if !isClient(u, client) && isClient(u, client.Base) {
		client = client.Base
	}
	request.Client = clientName(client)
	for _, place := range row.Base.Places() {
		if place.Root == library.Argument && len(place.Members) == 1 && request.Base == nil {
			request.Base = idiom.Own(u.Evaluator, u.Arg(site.Args, place.Position), place.Members[0])
		}
	}
	if request.Base == nil {
		request.Base = baseOf(u, site, row, client)
	}
	if request.Base != nil && request.Base.Open != 0 {
		u.Need(client) // whoever made the client knows its base
	}
}

func clientName(client *eval.Value) string {
	if client.Node.Exists() {
		_, name, _ := strings.Cut(client.Node.Symbol(), ":")
		return name
	}
	return cmp.Or(client.Package, client.Path)
}

// baseOf returns a client's base URL: the one assigned to it, or that it or its maker was made with.
func baseOf(u *script.Unit, site *script.Site, row *library.Model, client *eval.Value) *eval.Value {
	places := row.Base.Places()
	for ; client != nil; client = client.Base {
		if assigned := assignedBase(u, client, site.Args.Call); assigned != nil {
			return assigned
		}
		if client.Args == nil && strings.HasSuffix(client.Path, "#") {
			return eval.Anything // known only by its type
		}
		for _, place := range places {
			if place.Root != library.ReceiverArgument || client.Args == nil {
				continue
			}
			if base := u.Path(u.Arg(client.Args, place.Position), place.Members...); !base.Absent() {
				return base
			}
		}
	}
	if last := places[len(places)-1]; last.Root == library.Constant {
		return eval.Text(last.Text)
	}
	return nil
}

const defaultsKey = "client defaults"

// surveyDefaults finds assignments such as axios.defaults.baseURL = "/api".
func surveyDefaults(u *script.Unit) {
	for assignment := range u.File.Root().Find(ir.Assign) {
		target := assignment.Get(ir.Target)
		if target.Text() == "baseURL" && target.Get(ir.Base).Text() == "defaults" && !u.Out.Test {
			u.Publish(idiom.Key(u, assignment, defaultsKey), assignment)
		}
	}
}

func assignedBase(u *script.Unit, client *eval.Value, call ir.Node) *eval.Value {
	at := cmp.Or(client.Node, call)
	if !at.Exists() {
		return nil
	}
	for _, assignment := range u.Lookup(idiom.Key(u, at, defaultsKey)) {
		owner := u.Eval(assignment.Get(ir.Target).Get(ir.Base).Get(ir.Base), nil)
		if owner.Is(client.Package, client.Path) && owner.Node == client.Node {
			return u.Eval(assignment, nil)
		}
	}
	return nil
}

// attached returns the project's function behind a member that it has added to a client, as in http.url = path => ….
func attached(u *script.Unit, member *eval.Value) *eval.Value {
	if member == nil || member.Text == "" || member.Base == nil || !member.Base.Node.Exists() {
		return nil
	}
	for use := range member.Base.Node.Parent().Uses() {
		target := use.Parent()
		if target.Text() == member.Text && target.Role() == ir.Target && isClient(u, member.Base) {
			if helper := u.Eval(target.Parent(), nil); helper.Kind == eval.Function {
				return helper
			}
		}
	}
	return nil
}
