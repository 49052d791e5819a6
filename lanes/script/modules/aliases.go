package modules

import (
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script/ir"
)

// bundlerAliases reads the aliases in the bundler configurations of a package.
// These files are programs, so only the literal parts of each path are taken.
func (r *Resolver) bundlerAliases(dir string) (rules []rule) {
	if r.packages[dir] == nil {
		return nil
	}
	for _, prefix := range []string{
		"vite.config.", "vue.config.", "nuxt.config.", "next.config.", "craco.config.", "rspack.config.", "rsbuild.config.",
		"webpack.", "build/webpack.", "config/webpack.", "webpack/webpack.",
	} {
		for _, name := range r.withPrefix(path.Join(dir, prefix)) {
			if !r.scripts[name] {
				continue
			}
			if file := r.source.Script(name); file != nil {
				rules = append(rules, aliasReader{file: file, dir: dir}.read()...)
			}
		}
	}
	return rules
}

type aliasReader struct {
	file *ir.File
	dir  string
}

func (a aliasReader) read() (rules []rule) {
	for property := range a.file.Root().Find(ir.Property) {
		if property.Text() == "alias" {
			rules = append(rules, a.table(constant(property.Get(ir.Value)))...)
		}
	}
	for call := range a.file.Root().Find(ir.Call) {
		if callee := call.Get(ir.Callee); callee.Text() == "set" && strings.Contains(callee.Source(), "alias.") {
			rules = append(rules, a.alias(call.Get(ir.Arg), call.Nth(ir.Arg, 1))...)
		}
	}
	return rules
}

// constant replaces a variable with its initial value.
func constant(n ir.Node) ir.Node {
	if definition := n.Definition(); definition.Kind() == ir.Var {
		return definition.Get(ir.Value)
	}
	return n
}

func (a aliasReader) table(table ir.Node) (rules []rule) {
	for entry := range table.Children() {
		if entry.Kind() == ir.Property {
			rules = append(rules, a.alias(entry, entry.Get(ir.Value))...)
			continue
		}
		var find, replacement ir.Node
		for property := range entry.Children() {
			switch property.Text() {
			case "find":
				find = property.Get(ir.Value)
			case "replacement":
				replacement = property.Get(ir.Value)
			}
		}
		rules = append(rules, a.alias(find, replacement)...)
	}
	return rules
}

func (a aliasReader) alias(key, value ir.Node) []rule {
	name := key.Text()
	if key.Kind() == ir.Literal { // a regular expression such as /^@\//
		name = strings.ReplaceAll(strings.TrimPrefix(strings.TrimPrefix(name[:max(0, strings.LastIndexByte(name, '/'))], "/"), "^"), `\`, "")
	}
	parts := literals(value, map[ir.Node]bool{})
	if name == "" || len(parts) == 0 && !value.Exists() || value.Kind() == ir.String && looksInstalled(value.Text()) && value.Text()[0] != '.' {
		return nil
	}
	// A helper may resolve from the configuration's folder or from the package's.
	relative := path.Join(parts...)
	return aliasRules(name, path.Join(path.Dir(a.file.Path), relative), path.Join(a.dir, relative))
}

// literals returns the strings in n, following each variable once.
func literals(n ir.Node, followed map[ir.Node]bool) (parts []string) {
	if n.Kind() == ir.String {
		return []string{n.Text()}
	}
	if value := constant(n); value != n && !followed[value] && n.Role() != ir.Callee && n.Role() != ir.Base {
		followed[value] = true
		return literals(value, followed)
	}
	for child := range n.Children() {
		parts = append(parts, literals(child, followed)...)
	}
	return parts
}

func aliasRules(name string, targets ...string) []rule {
	targets = slices.Compact(targets)
	if exact, ok := strings.CutSuffix(name, "$"); ok {
		return []rule{{exact, targets}}
	}
	name = strings.TrimSuffix(name, "/")
	below := rule{pattern: name + "/*"}
	for _, target := range targets {
		below.targets = append(below.targets, target+"/*")
	}
	return []rule{{name, targets}, below}
}
