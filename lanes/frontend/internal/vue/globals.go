package vue

import (
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/bundler"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/markup"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// The keys of the index, each within one application.
const (
	componentsKey = "vue components"
	propertyKey   = "vue property "
	provideKey    = "vue provide "
	mixinKey      = "vue mixin for "
)

func survey(u *script.Unit) {
	if u.Out.Test || !inUse(u, u.File.Path) {
		return
	}
	root := u.File.Root()
	for call := range root.Find(ir.Call) {
		switch name := idiom.CalleeName(call); {
		case name == "mixin" && call.Get(ir.Arg).Kind() == ir.Object:
			surveyMixin(u, call.Get(ir.Arg))
		case !call.Nth(ir.Arg, 1).Exists():
		case name == "component":
			u.Publish(idiom.Key(u, call, componentsKey), call)
		case name == "provide":
			u.Publish(idiom.Key(u, call, provideKey+call.Get(ir.Arg).Text()), call.Nth(ir.Arg, 1))
		}
	}
	for assignment := range root.Find(ir.Assign) {
		target := assignment.Get(ir.Target)
		if base := target.Get(ir.Base); base.Text() == "globalProperties" || base.Source() == "Vue.prototype" {
			u.Publish(idiom.Key(u, target, propertyKey+target.Text()), assignment)
		}
	}
	surveyVuex(u)
}

// surveyMixin files a global mixin under each custom option that it reads: it
// works for the components that set one, and is idle in the others.
func surveyMixin(u *script.Unit, mixin ir.Node) {
	seen := []string{"name", "components", "props", "methods", "computed", "data"}
	for read := range mixin.Find(ir.Member) {
		if option := read.Text(); read.Get(ir.Base).Text() == "$options" && !slices.Contains(seen, option) {
			seen = append(seen, option)
			u.Publish(idiom.Key(u, mixin, mixinKey+option), mixin)
		}
	}
}

// globalMixins returns those that a component's options set to work.
func globalMixins(u *script.Unit, options ir.Node) (mixins []*eval.Value) {
	for property := range options.Children() {
		for _, mixin := range u.Lookup(idiom.Key(u, options, mixinKey+property.Text())) {
			mixins = append(mixins, u.Eval(mixin, nil))
		}
	}
	return slices.DeleteFunc(mixins, func(v *eval.Value) bool { return v.Kind != eval.Object || !v.Node.Exists() })
}

func published(u *script.Unit, at ir.Node, key string) *eval.Value {
	var values []*eval.Value
	for _, n := range u.Lookup(idiom.Key(u, at, key)) {
		values = append(values, u.Eval(n, nil))
	}
	if values == nil {
		return nil
	}
	return eval.OneOf(values...)
}

// globalProperty returns what every component of the application has under a name.
func globalProperty(u *script.Unit, at ir.Node, name string) *eval.Value {
	if v := published(u, at, propertyKey+name); v != nil || !strings.HasPrefix(name, "$") {
		return v
	}
	switch name {
	case "$store":
		return eval.Library("vuex", "Store#")
	case "$http", "$axios":
		return eval.Library("axios", "AxiosInstance#")
	}
	return eval.Library("vue", name)
}

func currentInstance(u *script.Unit, at ir.Node) *eval.Value {
	globals := idiom.Custom(idiom.Dynamic{Get: func(_ *eval.Evaluator, name string) *eval.Value { return globalProperty(u, at, name) }})
	return eval.Merge(
		idiom.Record("proxy", globals), idiom.Record("ctx", globals),
		idiom.Record("appContext", idiom.Record("config", idiom.Record("globalProperties", globals))),
	)
}

func provided(u *script.Unit, inject *eval.Value) *eval.Value {
	if key := inject.Args.Node(0); key.Text() != "" {
		return published(u, key, provideKey+key.Text())
	}
	return nil
}

type registryKey struct{ dir string }

// registered returns the components that any template of the application can place under a name.
func registered(u *script.Unit, name string) []string {
	dir := u.Package.Dir
	return script.Stable(u, registryKey{dir}, func(u *script.Unit) map[string][]string {
		pkg, registry := idiom.PackageAt(u, dir), map[string][]string{}
		for _, call := range u.Lookup(pkg.App + " " + componentsKey) {
			register(u, registry, call)
		}
		if pkg.Has("unplugin-vue-components", "nuxt", "@nuxt/components") {
			registerFolders(u, registry, pkg)
		}
		return registry
	})[name]
}

// register reads app.component(name, component). Where a loop supplies the
// name, each component is taken to go by its own.
func register(u *script.Unit, registry map[string][]string, call ir.Node) {
	given, named := u.Eval(call.Get(ir.Arg), nil).Constant()
	for _, component := range u.Eval(call.Nth(ir.Arg, 1), nil).Alternatives() {
		for _, id := range idiom.Components(u, component) {
			name := given
			if own, ok := u.Member(component, "name").Constant(); ok && !named {
				name = own
			} else if !named {
				name = nameOfFile(id)
			}
			if name = markup.Pascal(name); !slices.Contains(registry[name], id) {
				registry[name] = append(registry[name], id)
			}
		}
	}
}

func nameOfFile(file string) string {
	return path.Base(strings.TrimSuffix(idiom.Stem(file), "/index"))
}

// registerFolders adds what a plugin imports unasked: each file in the components
// folder by its own name, and as Nuxt does, with those of its folders in front.
func registerFolders(u *script.Unit, registry map[string][]string, pkg *modules.Package) {
	found := map[string][]string{}
	for _, folder := range []string{"src/components", "components", "app/components"} {
		folder = path.Join(pkg.Dir, folder)
		for _, file := range bundler.Under(u, folder) {
			if !idiom.IsSingleFile(file) {
				continue
			}
			nested := strings.TrimSuffix(idiom.Stem(strings.TrimPrefix(file, folder+"/")), "/index")
			for _, name := range slices.Compact([]string{markup.Pascal(nameOfFile(file)), markup.Pascal(strings.ReplaceAll(nested, "/", "-"))}) {
				found[name] = append(found[name], fact.FilePrefix+file)
			}
		}
	}
	for name, ids := range found {
		if registry[name] == nil {
			registry[name] = ids
		}
	}
}
