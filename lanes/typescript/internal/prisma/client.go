package prisma

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/typescript/internal/statement"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

var client = statement.Client{IsRoot: isRoot, Same: []string{"$extends()", "$transaction()<0>"}}

func isRoot(u *script.Unit, v *eval.Value) bool {
	switch {
	case v.Package == "nestjs-prisma":
		return v.Path == "PrismaService#" || v.Path == "CustomPrismaService#.client"
	case v.Package == "@nestjs-cls/transactional":
		return strings.HasSuffix(v.Path, "#.tx") && u.Package != nil && u.Package.Has("@prisma/client")
	case v.Path == "PrismaClient#", v.Path == "Prisma.TransactionClient#", v.Path == "Prisma.DefaultPrismaClient#",
		delegateOf(v) != "":
		_, ok := generatedAt(u, v.Package)
		return ok
	}
	return false
}

// delegateOf returns the model of a type such as Prisma.UserDelegate.
func delegateOf(v *eval.Value) string {
	name, isDelegate := strings.CutSuffix(v.Path, "Delegate#")
	if model, ok := strings.CutPrefix(name, "Prisma."); ok && isDelegate {
		return accessor(model)
	}
	return ""
}

// trace returns the client that a value was reached from, or nil, and the names after it, as in "user", "findMany".
func trace(u *script.Unit, v *eval.Value) (root *eval.Value, names []string) {
	root, names = client.Trace(u, v)
	if root != nil && delegateOf(root) != "" {
		names = slices.Insert(names, 0, delegateOf(root))
	}
	return root, names
}

// IsClient reports whether a value is a client, or one of its models or methods.
func IsClient(u *script.Unit, v *eval.Value) bool {
	root, names := trace(u, v)
	return root != nil && len(names) <= 1
}

// generatedAt returns the schemas whose client an import leads to.
func generatedAt(u *script.Unit, pkg string) (candidates []*schema, ok bool) {
	all := schemas(u)
	if strings.HasPrefix(pkg, "@prisma/client") || strings.HasPrefix(pkg, ".prisma/client") {
		return all, true
	}
	// The folder is usually not in the repository, so a bare specifier may have stayed unresolved.
	isOutput := func(output string) bool {
		return strings.HasPrefix(pkg+"/", output+"/") ||
			strings.HasSuffix("/"+output, "/"+strings.TrimSuffix(pkg, "/client"))
	}
	for _, s := range all {
		if slices.ContainsFunc(s.outputs, isOutput) {
			candidates = append(candidates, s)
		}
	}
	return candidates, candidates != nil
}

// schemaFor returns the schema behind an import that is used in a file, or nil. Among several it prefers
// those that have what the code names. Doubt says why a name that the schema lacks may exist all the same.
func schemaFor(u *script.Unit, pkg, file string, has func(*schema) bool) (s *schema, doubt string) {
	candidates, ok := generatedAt(u, pkg)
	if !ok { // a wrapper from another library
		candidates = schemas(u)
	}
	own := slices.DeleteFunc(slices.Clone(candidates), func(s *schema) bool {
		return u.PackageOf(s.dir+"/schema").Dir != u.PackageOf(file).Dir
	})
	if len(own) == 1 && (own[0].outputs == nil || has(own[0])) {
		return own[0], own[0].doubt
	}
	if fitting := slices.DeleteFunc(slices.Clone(candidates),
		func(s *schema) bool { return !has(s) }); len(fitting) > 0 {
		candidates = fitting
	}
	switch s = nearest(candidates, file); {
	case s == nil:
		return nil, ""
	case len(candidates) > 1 && has(s):
		return s, "the client may be generated from another schema"
	}
	return s, s.doubt
}

const extensionKey = "prisma extension"

func publishExtensions(u *script.Unit) {
	if !slices.Contains(u.File.Strings, "$extends") && !slices.Contains(u.File.Strings, "defineExtension") {
		return
	}
	for call := range u.File.Root().Find(ir.Call) {
		if name := call.Get(ir.Callee).Text(); name == "$extends" || name == "defineExtension" {
			u.Publish(extensionKey, call)
		}
	}
}

// extensions holds what the project's extensions add to results. A client's type does not say which
// of them it has, so a computed field counts as known to every client.
type extensions struct {
	// needs lists, for "model.field", the fields that it is computed from.
	needs map[string][]string
	// unread is set when an extension could not be followed.
	unread bool
}

type extensionsKey struct{}

const allModels = "$allModels"

func extensionsOf(u *script.Unit) extensions {
	return script.Stable(u, extensionsKey{}, func(u *script.Unit) extensions {
		x := extensions{needs: map[string][]string{}}
		for _, call := range u.Lookup(extensionKey) {
			for _, extension := range u.Eval(call.Get(ir.Arg), nil).Alternatives() {
				x.add(u, extension)
			}
		}
		return x
	})
}

func (x *extensions) add(u *script.Unit, extension *eval.Value) {
	// A function extends the client in a call of its own, and Prisma's packages compute no field.
	isDefined := strings.HasSuffix(extension.Path, "defineExtension()")
	if extension.Kind == eval.Function || isDefined || strings.HasPrefix(extension.Package, "@prisma/") {
		return
	}
	models, rest := u.Props(u.Member(extension, "result"))
	x.unread = x.unread || rest != nil
	for _, model := range models {
		fields, rest := u.Props(u.Value(model))
		x.unread = x.unread || rest != nil
		for _, computed := range fields {
			needs, _ := u.Props(u.Member(u.Value(computed), "needs"))
			names := []string{}
			for _, need := range needs {
				names = append(names, need.Name)
			}
			x.needs[model.Name+"."+computed.Name] = names
		}
	}
}

// isNeeded reports whether a computed field of the entity is made from that field.
func (x extensions) isNeeded(e *orm.Entity, name string) bool {
	for computed, needs := range x.needs {
		if strings.HasPrefix(computed, accessor(e.Name)+".") && slices.Contains(needs, name) {
			return true
		}
	}
	return false
}
