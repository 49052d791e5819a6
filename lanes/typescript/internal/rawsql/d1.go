package rawsql

import (
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

// isD1 recognises a statement for Cloudflare's D1. A database is a binding that the platform hands to
// the code, and its type is global, so no import leads to it and no row can select it.
func isD1(u *script.Unit, site *script.Site) bool {
	method, callee := site.Node.Get(ir.Callee).Text(), site.Callee
	if method != "prepare" && method != "exec" || callee.Kind == eval.Function && callee.Node.Get(ir.Body).Exists() {
		return false
	}
	if strings.HasPrefix(callee.Path, "D1Database") {
		return true
	}
	return u.Package != nil && u.Package.Has("wrangler", "@cloudflare/workers-types") &&
		library.StartsLikeSQL(u.Arg(site.Args, 0).Present().Alternatives()[0].Text)
}
