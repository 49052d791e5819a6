package bundler

import (
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/modules"
)

// presets are the library functions that matter here and that a plugin may import unasked.
var presets = map[string]string{
	"ref": "vue", "shallowRef": "vue", "reactive": "vue", "computed": "vue", "unref": "vue", "toValue": "vue", "toRefs": "vue",
	"markRaw": "vue", "inject": "vue", "getCurrentInstance": "vue", "defineComponent": "vue", "defineAsyncComponent": "vue",
	"defineProps": "vue", "withDefaults": "vue", "defineStore": "pinia", "storeToRefs": "pinia", "useStore": "vuex",
}

var nuxtFolders = []string{"composables", "utils", "stores", "app/composables", "app/utils", "app/stores"}

// An origin is where an automatic import comes from.
type origin struct {
	from              *ir.File
	specifier, export string
}

type autoKey struct{ dir string }

func autoImport(u *script.Unit, name ir.Node) *eval.Value {
	pkg := u.PackageOf(name.File.Path)
	if pkg.Has("unplugin-auto-import", "nuxt") {
		origins := script.Shared(u, autoKey{pkg.Dir}, func(u *script.Unit) map[string]origin { return autoImports(u, idiom.PackageAt(u, pkg.Dir)) })
		if o, ok := origins[name.Text()]; ok {
			return u.Member(u.Import(o.from, o.specifier), o.export)
		}
	}
	if library := presets[name.Text()]; library != "" && (idiom.IsSingleFile(name.File.Path) || pkg.Has("vue", "nuxt")) {
		return eval.Library(library, name.Text())
	}
	return nil
}

func autoImports(u *script.Unit, pkg *modules.Package) map[string]origin {
	origins := map[string]origin{}
	if pkg.Has("nuxt") {
		for _, folder := range nuxtFolders {
			addFolder(u, origins, path.Join(pkg.Dir, folder))
		}
	}
	for _, name := range Under(u, pkg.Dir) {
		if !isBuildScript(pkg.Relative(name)) {
			continue
		}
		for _, options := range pluginOptions(u, u.Open(name), "unplugin-auto-import") {
			addImports(u, origins, options)
			for _, folder := range eval.OneOf(u.Elements(u.Member(options, "dirs"))...).Constants() {
				folder, _, _ = strings.Cut(folder, "*")
				addFolder(u, origins, path.Join(pkg.Dir, folder))
			}
		}
	}
	return origins
}

func isBuildScript(relative string) bool {
	first, _, nested := strings.Cut(relative, "/")
	return modules.IsScript(relative) && (!nested || slices.Contains([]string{"vite", "build", "config"}, first))
}

// pluginOptions returns what a file passes to a build plugin.
func pluginOptions(u *script.Unit, file *ir.File, plugin string) (options []*eval.Value) {
	if file == nil {
		return nil
	}
	for call := range file.Root().Find(ir.Call) {
		if arg := call.Get(ir.Arg); idiom.Property(arg, "imports", "dirs").Exists() && u.Eval(call.Get(ir.Callee), nil).From(plugin) {
			options = append(options, u.Eval(arg, nil))
		}
	}
	return options
}

// addImports reads entries such as {"@/utils/dict": ["useDict", ["default", "alias"]]}.
func addImports(u *script.Unit, origins map[string]origin, options *eval.Value) {
	for _, entry := range u.Elements(u.Member(options, "imports")) {
		props, _ := u.Props(entry)
		for _, prop := range props {
			for _, item := range u.Elements(u.Value(prop)) {
				export, alias := item, item
				if item.Kind == eval.List {
					export, alias = u.Member(item, "0"), u.Member(item, "1")
				}
				if name, ok := alias.Constant(); ok {
					origins[name] = origin{options.Node.File, prop.Name, export.Text}
				}
			}
		}
	}
}

func addFolder(u *script.Unit, origins map[string]origin, folder string) {
	for _, name := range Under(u, folder) {
		file := u.Open(name)
		if file == nil || !modules.IsScript(name) {
			continue
		}
		for _, export := range file.Exports {
			local := export.Name
			if local == "default" {
				local = idiom.Stem(path.Base(name))
			}
			origins[local] = origin{file, "./" + path.Base(name), export.Name}
		}
	}
}
