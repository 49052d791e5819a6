package typescript

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/libraries"
	"github.com/cascade-graph/cascade/lanes/script/request"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// callService records a server's requests to other services. Most of what a server requests is somebody else's, so
// unless the profile describes the client, only an address on the project's own network counts, one from the
// environment, or a test's path.
func callService(u *script.Unit, site *script.Site) bool {
	row := libraries.ForCall(u, library.Request, site)
	if row == nil || !u.Owned {
		return false
	}
	r, ok := request.ByRow(u, site, row)
	if !ok {
		return false
	}
	// The front-end lane reads the libraries that a browser may load too.
	isServer := u.Package.Has("@nestjs/core", "express", "fastify", "koa", "hono")
	addresses := eval.OneOf(r.URL, r.Base).Alternatives()
	testsOwnServer := u.Out.Test && !slices.ContainsFunc(addresses, isAbsolute)
	if row.FromProfile || testsOwnServer || isServer && slices.ContainsFunc(addresses, isInternal) {
		request.Send(u, r)
	} else if isServer && !u.Out.Test && slices.ContainsFunc(addresses, isFromEnvironment) &&
		!slices.ContainsFunc(addresses, isAbsolute) {
		r.FromServer = true
		request.Send(u, r)
	}
	return false
}

func isFromEnvironment(url *eval.Value) bool {
	return strings.HasPrefix(url.Spelled(ir.Node{}).Text, "${"+eval.Environment)
}

func isAbsolute(url *eval.Value) bool { return strings.Contains(url.Text, "://") }

// isInternal recognises this machine, and a host without a domain, such as a container's name.
func isInternal(url *eval.Value) bool {
	_, rest, _ := strings.Cut(url.Text, "://")
	host := rest[:strings.IndexAny(rest+"/", ":/")]
	return url.Kind == eval.String && host != "" && (host == "127.0.0.1" || !strings.ContainsAny(host, ".$"))
}
