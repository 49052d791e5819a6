package routes

import (
	"path"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/bundler"
	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// component adds to a route what one of its properties shows.
func (w *walker) component(r *route, prop eval.Prop, env *eval.Env) {
	written := prop.Node.Get(ir.Value)
	if prop.Name == "element" || idiom.Holds(written, ir.Element) {
		w.elements(r, written, env, indirectionCap.Most)
		r.declares = len(r.shows) > 0 // what only redirects is no screen
		return
	}
	value := w.u.Value(prop)
	switch {
	case value.Kind == eval.String:
		r.declares = w.named(r, value.Text)
	case prop.Name == "components":
		views, _ := w.u.Props(value)
		for _, view := range views {
			r.shows = append(r.shows, idiom.Components(w.u, w.u.Value(view))...)
		}
	case prop.Name == "lazy":
		w.describeLazy(r, idiom.Load(w.u, value))
	default:
		w.picked(r, value, written, env)
	}
}

// Past choiceCap, a value is more likely a map of all views than the choice of one route.
var choiceCap = fact.Cap{Most: 4, Of: "components that one route may show"}

// picked adds a route's component: the one that its value is, or else the one that its key names.
func (w *walker) picked(r *route, value *eval.Value, written ir.Node, env *eval.Env) {
	if value.Kind == eval.Function && idiom.IsLoader(value.Node) {
		value = idiom.Load(w.u, value)
	}
	var ids []string
	tooMany := choiceCap.Exceeded(len(value.Alternatives()))
	if !tooMany {
		ids = idiom.Components(w.u, value)
	}
	if len(ids) == 0 || value.Kind == eval.Union {
		r.grade = fact.SoundSet
		if named := w.byKey(written, keyOf(w.u, written, env)); len(named) > 0 {
			ids = named
		}
	}
	if _, placed := r.path.Constant(); tooMany && placed && len(ids) == 0 {
		w.capped(choiceCap, r.at)
	}
	r.shows = append(r.shows, ids...)
}

// describeLazy reads the module or object that stands in for the rest of a React route.
func (w *walker) describeLazy(r *route, rest *eval.Value) {
	for _, name := range []string{"Component", "default"} {
		r.shows = append(r.shows, idiom.Components(w.u, w.u.Member(rest, name))...)
	}
	for _, name := range []string{"loader", "action", "clientLoader", "clientAction"} {
		r.loads = append(r.loads, runs(w.u, w.u.Member(rest, name), "")...)
	}
}

// named resolves Umi's components, which are paths below src/pages. Elsewhere
// a name stands for something that the server's menu supplies.
func (w *walker) named(r *route, name string) bool {
	pkg := w.u.PackageOf(r.at.File.Path)
	if !pkg.Has("umi", "@umijs/max") {
		return false
	}
	if !strings.HasPrefix(name, ".") && !strings.HasPrefix(name, "@") {
		name = "./" + name
	}
	if file := w.u.Resolve(path.Join(pkg.Dir, "src/pages/index"), name).File; file != "" {
		r.shows = append(r.shows, idiom.Components(w.u, idiom.Custom(idiom.Lazy{Path: file}))...)
	}
	return true
}

// keyOf returns the name in components["name"], load("name") or () => load("name").
func keyOf(u *script.Unit, n ir.Node, env *eval.Env) string {
	if n.Kind() == ir.Function {
		n = n.Get(ir.Body)
	}
	var key string
	switch n.Kind() {
	case ir.Index:
		key, _ = u.Eval(n.Get(ir.Key), env).Constant()
	case ir.Member:
		key = n.Text()
	case ir.Call:
		key, _ = u.Eval(n.Get(ir.Arg), env).Constant()
	default:
	}
	return key
}

type keysKey struct{ app string }

// byKey finds a component in a map that code computes over a glob import. The
// key is taken to be the file's path, with any separators and without "index".
func (w *walker) byKey(at ir.Node, key string) (ids []string) {
	if key == "" {
		return nil
	}
	app := w.u.PackageOf(at.File.Path).App
	files := script.Shared(w.u, keysKey{app}, func(u *script.Unit) map[string][]string {
		files := map[string][]string{}
		for _, match := range coveredIn(u, app) {
			for _, spelling := range []string{match.Name, match.Key, path.Base(strings.TrimSuffix(match.File, "/"+match.Name)) + "/" + match.Name} {
				if k := plainKey(idiom.Stem(spelling)); !slices.Contains(files[k], match.File) {
					files[k] = append(files[k], match.File)
				}
			}
		}
		return files
	})
	for _, file := range files[plainKey(strings.TrimSuffix(strings.TrimSuffix(key, ".vue"), ".tsx"))] {
		ids = append(ids, idiom.Components(w.u, idiom.Custom(idiom.Lazy{Path: file}))...)
	}
	return ids
}

func coveredIn(u *script.Unit, app string) (matches []bundler.Match) {
	for _, n := range u.Lookup(importsKey) {
		if u.PackageOf(n.File.Path).App == app {
			matches = append(matches, bundler.Covered(u, n)...)
		}
	}
	return matches
}

func plainKey(key string) string {
	words := strings.FieldsFunc(strings.ToLower(key), func(r rune) bool { return strings.ContainsRune("/-_.@", r) })
	return strings.TrimSuffix(strings.Join(words, ""), "index")
}
