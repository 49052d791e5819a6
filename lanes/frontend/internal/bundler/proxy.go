package bundler

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// ProxyFiles is the pattern of the JSON files that hold proxy rules.
const ProxyFiles = "proxy*.json"

const proxyScripts = "{vite.config*,vue.config,nuxt.config,next.config,webpack*,craco.config,rsbuild.config,quasar.conf*,.umirc,proxy*,setupProxy}.{js,ts,mjs,mts,cjs}"

// probe follows a prefix through a rewrite, to see what becomes of the prefix.
const probe = "/\x02"

type proxiesKey struct{ file string }

func addProxies(u *script.Unit) {
	for _, file := range slices.Concat(u.Glob(proxyScripts), u.Glob(ProxyFiles), u.Glob("package.json")) {
		proxies := script.Shared(u, proxiesKey{file}, func(u *script.Unit) []fact.Proxy {
			if path.Ext(file) == ".json" {
				return jsonProxies(file, u.Read(file))
			}
			return scriptProxies(u, u.Open(file))
		})
		if len(proxies) > 0 {
			app := u.PackageOf(file).App
			shard := u.Shard("proxies "+file, "", app)
			shard.Applications = []fact.Application{{Name: app, Proxies: proxies}}
		}
	}
}

type jsonRule struct {
	Context     []string
	Target      string
	PathRewrite map[string]string
}

// jsonProxies reads Angular's proxy file, or the "proxy" of a package.json.
func jsonProxies(file string, text []byte) (proxies []fact.Proxy) {
	text, err := hujson.Standardize(append(bytes.ToValidUTF8(text, nil), '\n'))
	if err != nil {
		return nil
	}
	// Each shape is tried, and what does not fit it is left unset.
	var listed []jsonRule
	var keyed map[string]jsonRule
	if path.Base(file) == "package.json" {
		var manifest struct{ Proxy string }
		_ = json.Unmarshal(text, &manifest)
		listed = []jsonRule{{Context: []string{"/"}, Target: manifest.Proxy}}
	} else if json.Unmarshal(text, &listed) != nil {
		_ = json.Unmarshal(text, &keyed)
	}
	for _, prefix := range slices.Sorted(maps.Keys(keyed)) {
		listed = append(listed, jsonRule{[]string{prefix}, keyed[prefix].Target, keyed[prefix].PathRewrite})
	}
	for _, rule := range listed {
		for _, pattern := range rule.Context {
			if rule.Target != "" {
				proxies = appendProxy(proxies, pattern, rule.Target, func(p string) string { return rewrite(rule.PathRewrite, p) })
			}
		}
	}
	return proxies
}

func rewrite(rules map[string]string, p string) string {
	for _, pattern := range slices.Sorted(maps.Keys(rules)) {
		if re, err := regexp.Compile(pattern); err == nil && re.MatchString(p) {
			found := re.FindStringSubmatchIndex(p)
			return p[:found[0]] + string(re.ExpandString(nil, rules[pattern], p, found)) + p[found[1]:]
		}
	}
	return p
}

func appendProxy(proxies []fact.Proxy, pattern, target string, rewritten func(string) string) []fact.Proxy {
	prefix := fixedPrefix(pattern)
	if !strings.HasPrefix(pattern, "/") && !strings.HasPrefix(pattern, "^/") {
		return proxies
	}
	replacement, ok := strings.CutSuffix(rewritten(prefix+probe), probe[1:])
	if !ok {
		return proxies
	}
	return append(proxies, fact.Proxy{Prefix: prefix + "/", Replacement: replacement, Target: idiom.Public(target)})
}

// fixedPrefix returns the text that a glob, a regular expression or a route starts with.
func fixedPrefix(pattern string) string {
	pattern = strings.TrimPrefix(pattern, "^")
	if i := strings.IndexAny(pattern, "*(:[$"); i >= 0 {
		pattern = pattern[:i]
	}
	return strings.TrimRight(pattern, "/.")
}

func scriptProxies(u *script.Unit, file *ir.File) (proxies []fact.Proxy) {
	if file == nil {
		return nil
	}
	for object := range file.Root().Find(ir.Object) {
		rule := u.Eval(object, nil)
		holder, _ := idiom.Holder(object)
		switch {
		case idiom.Property(object, "target").Exists():
			target := firstText(u.Member(rule, "target"))
			for _, pattern := range patternsFor(u, object) {
				proxies = appendProxy(proxies, pattern, target, func(p string) string { return rewriteBy(u, rule, p) })
			}
		case idiom.Property(object, "destination").Exists() && object.Enclosing(ir.Function).Parent().Text() == "rewrites":
			source := firstText(u.Member(rule, "source"))
			destination, _, _ := strings.Cut(firstText(u.Member(rule, "destination")), "/:")
			if strings.Count(source, ":") == 1 && strings.HasSuffix(source, "*") {
				proxies = appendProxy(proxies, source, destination, func(string) string { return probe })
			}
		case holder.Text() == "proxy":
			proxies = append(proxies, shorthandProxies(u, rule)...)
		}
	}
	return proxies
}

func shorthandProxies(u *script.Unit, rules *eval.Value) (proxies []fact.Proxy) {
	props, _ := u.Props(rules)
	for _, prop := range props {
		if target := firstText(u.Value(prop)); target != "" {
			proxies = appendProxy(proxies, prop.Name, target, func(p string) string { return p })
		}
	}
	return proxies
}

// patternsFor returns the paths that a rule applies to: its context, its key,
// or what the middleware that takes it is mounted on.
func patternsFor(u *script.Unit, rule ir.Node) []string {
	given := idiom.Written(rule, "context", "pathFilter")
	if holder, _ := idiom.Holder(rule); holder.Exists() && !given.Exists() {
		if given = holder.Get(ir.Key); !given.Exists() {
			return []string{holder.Text()}
		}
	}
	for n := rule; n.Role() == ir.Arg && !given.Exists(); n = n.Parent() {
		if first := n.Parent().Get(ir.Arg); first != n {
			given = first
		}
	}
	v := u.Eval(given, nil)
	if v.Kind == eval.List {
		v = eval.OneOf(u.Elements(v)...)
	}
	return v.Constants()
}

func rewriteBy(u *script.Unit, rule *eval.Value, p string) string {
	rewriter := cmp.Or(idiom.Own(u.Evaluator, rule, "rewrite"), idiom.Own(u.Evaluator, rule, "pathRewrite"), eval.Undefined)
	if rewriter.Kind == eval.Function {
		if text, ok := u.Call(rewriter, eval.With(eval.Text(p))).Constant(); ok {
			return text
		}
		return probe // a computed pattern: such a rewrite takes the prefix off
	}
	rules := map[string]string{}
	props, _ := u.Props(rewriter)
	for _, prop := range props {
		rules[prop.Name] = firstText(u.Value(prop))
	}
	return rewrite(rules, p)
}

func firstText(v *eval.Value) string {
	for _, alternative := range v.Alternatives() {
		if alternative.Kind == eval.String {
			return alternative.Text
		}
	}
	return ""
}
