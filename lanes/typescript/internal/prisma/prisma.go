// Package prisma reads Prisma schemas, and what each call of the client touches.
package prisma

import (
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/rawsql"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// Framework is Prisma.
var Framework = script.Framework{
	Survey: func(u *script.Unit) {
		if path.Ext(u.File.Path) == ".prisma" && !u.Out.Test {
			u.Publish(schemaKey, u.File.Root())
		}
	},
	File:   file,
	Call:   call,
	Result: result,
}

func file(u *script.Unit) {
	if path.Ext(u.File.Path) == ".prisma" {
		declare(u)
	}
	// A client that has not been generated is not missing: the schema stands for it.
	u.Out.Gaps = slices.DeleteFunc(u.Out.Gaps, func(gap fact.Gap) bool {
		if gap.Kind != fact.GapImport {
			return false
		}
		_, generated := generatedAt(u, u.Resolve(u.File.Path, gap.Name).Package)
		return generated
	})
}

// clientPath returns the names that follow a client in an External's path, as
// in "user", "findMany", and the schemas that the client may be made from.
func clientPath(u *script.Unit, v *eval.Value) (names []string, candidates []*schema, ok bool) {
	if v.Kind != eval.External {
		return nil, nil, false
	}
	head, rest, isInstance := strings.Cut(v.Path, "#")
	delegate, isDelegate := strings.CutSuffix(strings.TrimPrefix(head, "Prisma."), "Delegate")
	switch {
	case !isInstance:
		return nil, nil, false
	case v.Package == "nestjs-prisma" && (head == "PrismaService" || head == "CustomPrismaService"):
		rest, candidates = strings.TrimPrefix(rest, ".client"), schemas(u)
	case v.Package == "@nestjs-cls/transactional" && strings.HasPrefix(rest, ".tx.") && u.Package.Has("@prisma/client"):
		rest, candidates = rest[len(".tx"):], schemas(u)
	case head == "PrismaClient" || head == "Prisma.TransactionClient" || head == "Prisma.DefaultPrismaClient" || isDelegate && strings.HasPrefix(head, "Prisma."):
		if candidates, ok = generatedAt(u, v.Package); !ok {
			return nil, nil, false
		}
		if isDelegate {
			rest = "." + accessor(delegate) + rest
		}
	default:
		return nil, nil, false
	}
	names = slices.DeleteFunc(strings.Split(rest, ".")[1:], func(name string) bool { return name == "$extends()" || name == "$transaction()<0>" })
	return names, candidates, true
}

// IsClient reports whether a value is a client, or one of its models or methods.
func IsClient(u *script.Unit, v *eval.Value) bool {
	names, _, ok := clientPath(u, v)
	return ok && len(names) <= 1
}

// generatedAt returns the schemas whose client an import leads to.
func generatedAt(u *script.Unit, pkg string) (candidates []*schema, ok bool) {
	all := schemas(u)
	if strings.HasPrefix(pkg, "@prisma/client") || strings.HasPrefix(pkg, ".prisma/client") {
		return all, true
	}
	for _, s := range all {
		if slices.ContainsFunc(s.outputs, func(output string) bool {
			// The folder is usually not in the repository, so a bare specifier may have stayed unresolved.
			return strings.HasPrefix(pkg+"/", output+"/") || strings.HasSuffix("/"+output, "/"+strings.TrimSuffix(pkg, "/client"))
		}) {
			candidates = append(candidates, s)
		}
	}
	return candidates, candidates != nil
}

func result(u *script.Unit, call *eval.Value) *eval.Value {
	switch call.Base.Text {
	case "$transaction":
		if callback := u.Arg(call.Args, 0); callback.Kind == eval.Function {
			return u.Call(callback, nil)
		}
	case "":
		// Prisma.validator<T>()(value) is the value.
		if call.Path == "Prisma.validator()()" {
			return u.Arg(call.Args, 0)
		}
	}
	return nil
}

func call(u *script.Unit, site *script.Site) bool {
	if site.Callee.Kind == eval.Function {
		site.Specialise = site.Specialise || statement.HandsOver(u, site, func(v *eval.Value) bool { return IsClient(u, v) })
	}
	names, candidates, ok := clientPath(u, site.Callee)
	switch {
	case !ok:
		untraced(u, site)
	case len(names) == 0:
	case len(names) == 1:
		if strings.HasPrefix(names[0], "$queryRaw") || strings.HasPrefix(names[0], "$executeRaw") {
			rawsql.Emit(u, site)
		}
	case operations[names[1]] != nil && len(names) == 2, operations[strings.TrimSuffix(names[1], "()")] != nil && len(names) > 2:
		query(u, site, names, candidates)
	}
	return false
}

// untraced reports a call that is spelled as a query, on something that is not known to be a client.
func untraced(u *script.Unit, site *script.Site) {
	callee := site.Node.Get(ir.Callee)
	model := callee.Get(ir.Base)
	if site.Alternative || site.Callee.Kind == eval.Function || operations[callee.Text()] == nil || model.Kind() != ir.Member || u.Out.Test {
		return
	}
	// Other libraries have a create or a count too.
	if site.Callee.Kind == eval.External && !strings.HasPrefix(callee.Text(), "find") && !strings.HasSuffix(callee.Text(), "Many") {
		return
	}
	if slices.ContainsFunc(schemas(u), func(s *schema) bool { return s.models[model.Text()] != nil }) {
		u.Need(site.Callee)
		u.Gap(fact.GapStatement, site.Node, site.Node.Source(), "this looks like a Prisma query, but its client could not be traced")
	}
}

func query(u *script.Unit, site *script.Site, names []string, candidates []*schema) {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(s *schema) bool { return s.models[names[0]] == nil })
	s := nearest(candidates, site.Node.File.Path)
	if s == nil {
		u.Need(site.Callee)
		u.Gap(fact.GapStatement, site.Node, site.Node.Source(), "the Prisma model is in no schema that was read, or is chosen at run time")
		return
	}
	r := reader{schema: s, Builder: statement.New(u, site)}
	m := s.models[names[0]]
	r.Name = strings.Join(names, ".")
	if len(names) == 2 {
		operations[names[1]](&r, m, u.Arg(site.Args, 0))
	} else if !r.fluent(m, names[2:], u.Arg(site.Args, 0)) {
		return
	}
	r.Emit(site.Alternative && hasRival(u, site))
	includeSchema(u, s)
}

// hasRival reports whether a call may be on another model or operation, and not just on another client.
func hasRival(u *script.Unit, site *script.Site) bool {
	own, _, _ := clientPath(u, site.Callee)
	return slices.ContainsFunc(u.Eval(site.Node.Get(ir.Callee), site.Args.Env).Alternatives(), func(v *eval.Value) bool {
		names, _, ok := clientPath(u, v)
		return ok && !slices.Equal(names, own)
	})
}

// includeSchema says that the package runs with the schema's, which may be another.
func includeSchema(u *script.Unit, s *schema) {
	home := u.PackageOf(s.dir + "/schema").App
	if home != u.Package.App && !u.Out.Test && !slices.ContainsFunc(u.Out.Applications, func(a fact.Application) bool { return slices.Contains(a.Includes, home) }) {
		u.Out.Applications = append(u.Out.Applications, fact.Application{Name: u.Package.App, Dir: u.Package.Dir, Includes: []string{home}})
	}
}
