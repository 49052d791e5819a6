// Package route turns the path expressions of web frameworks into endpoints.
package route

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/joho/godotenv"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// PrefixSetting is the profile key that maps an application to its prefix.
const PrefixSetting = "prefixes"

// A Path is a piece of a route, in the framework's own syntax.
type Path struct {
	Text string
	// Configured is set when the text is a default that a deployment can change.
	Configured bool
	// Unknown names a part that only run time knows.
	Unknown string
	// more marks the last of a list that pathCap cut short.
	more bool
}

// Root is the empty path.
var Root = []Path{{}}

// Fold returns the paths that a value may be: one for each string of a list.
func Fold(u *script.Unit, v *eval.Value, source ir.Node) (paths []Path) {
	switch {
	case v.Absent():
		return Root
	case v.Kind == eval.List:
		for _, element := range u.Elements(v) {
			if element.Kind != eval.List {
				paths = append(paths, Fold(u, element, source)...)
			}
		}
		return paths
	case v.Kind == eval.Literal && strings.HasPrefix(v.Text, "/"):
		return []Path{{Text: fact.Hole("pattern"), Unknown: "a regular expression"}}
	}
	return choose(u, v.Spelled(source).Alternatives(), source)
}

// choose prefers what .env sets, then the code's defaults, then the sample settings.
func choose(u *script.Unit, spellings []*eval.Value, source ir.Node) (paths []Path) {
	constants := eval.OneOf(spellings...).Constants()
	texts := constants
	if len(constants) < len(spellings) {
		if texts = settle(u, spellings, source, ".env"); texts == nil {
			texts = constants
		}
		if texts == nil {
			texts = settle(u, spellings, source, ".env.example", ".env.sample", ".env.development", ".env.dist", ".env.template")
		}
	}
	for _, text := range texts {
		paths = append(paths, Path{Text: text, Configured: len(spellings) > 1 || len(constants) == 0})
	}
	if paths == nil {
		_, name, _ := strings.Cut(spellings[0].Text, "${")
		name, _, _ = strings.Cut(name, "}")
		return []Path{{Text: spellings[0].Text, Unknown: name}}
	}
	return paths
}

// settle returns the spellings whose holes are all variables that the files set.
func settle(u *script.Unit, spellings []*eval.Value, source ir.Node, files ...string) (texts []string) {
	for _, spelling := range spellings {
		text := spelling.Text
		if !source.Exists() || !strings.Contains(text, eval.Environment) {
			continue
		}
		for _, file := range files {
			for _, dir := range []string{u.PackageOf(source.File.Path).Dir, repository(source.File.Path)} {
				variables, _ := godotenv.UnmarshalBytes(u.Read(path.Join(dir, file)))
				for name, value := range variables {
					text = strings.ReplaceAll(text, fact.Hole(eval.Environment+name), strings.ReplaceAll(value, "$", ""))
				}
			}
		}
		if !fact.HasHole(text) {
			texts = append(texts, text)
		}
	}
	return texts
}

func repository(file string) string {
	rest := strings.TrimLeft(file, "./")
	if !strings.HasPrefix(file, "../") {
		return "."
	}
	name, _, _ := strings.Cut(rest, "/")
	return file[:len(file)-len(rest)] + name
}

// Prefix settles the unknown parts of an application's prefix from the profile, or else drops them.
func Prefix(u *script.Unit, app string, paths []Path) []Path {
	settings, _ := u.Setting(PrefixSetting).(map[string]any)
	settled := slices.Clone(paths)
	for i, p := range settled {
		if prefix, ok := settings[app].(string); ok && (p.Unknown != "" || p.Configured) {
			settled[i] = Path{Text: prefix}
		} else if p.Unknown != "" {
			settled[i].Text = fact.ParseText(p.Text).Known()
		}
	}
	return settled
}

var pathCap = fact.Cap{Most: 256, Of: "paths of one route"}

// Join returns every path of outer followed by every path of inner.
func Join(outer, inner []Path) (joined []Path) {
	for _, a := range outer {
		for _, b := range inner {
			p := Path{Text: strings.TrimSuffix(a.Text, "/") + "/" + strings.TrimPrefix(b.Text, "/"), Configured: a.Configured || b.Configured, Unknown: a.Unknown}
			if p.Unknown == "" {
				p.Unknown = b.Unknown
			}
			p.more = a.more || b.more
			if slices.Contains(joined, p) {
				continue
			}
			if pathCap.Exceeded(len(joined) + 1) {
				joined[len(joined)-1].more = true
				return joined
			}
			joined = append(joined, p)
		}
	}
	return joined
}

// Emit adds an endpoint at each of the paths, and a gap where one is not wholly known.
func Emit(out *fact.Shard, endpoint fact.Endpoint, paths []Path) {
	routing := endpoint.Routing
	for _, p := range paths {
		if p.more {
			out.Gaps = append(out.Gaps, pathCap.Gap(endpoint.Handler, endpoint.Line))
		}
		if optionalCap.Exceeded(optionalParts(p.Text)) {
			out.Gaps = append(out.Gaps, optionalCap.Gap(endpoint.Handler, endpoint.Line))
		}
		endpoint.Grade = fact.Exact
		if p.Configured || p.Unknown != "" {
			endpoint.Grade = fact.SoundSet
		}
		endpoint.Routing = routingAt(routing, p)
		for _, pattern := range Patterns(p.Text) {
			if routing != nil && routing.StrictSlash && pattern != "/" && strings.HasSuffix(p.Text, "/") {
				pattern += "/"
			}
			endpoint.Path = pattern
			if !slices.ContainsFunc(out.Endpoints, func(e fact.Endpoint) bool {
				return e.Path == pattern && e.Method == endpoint.Method && e.Handler == endpoint.Handler
			}) {
				out.Endpoints = append(out.Endpoints, endpoint)
			}
		}
		if p.Unknown == "" {
			continue
		}
		gap := fact.Gap{Kind: fact.GapRoute, From: endpoint.Handler, Name: p.Unknown, Line: endpoint.Line, Reason: "part of the route is known only at run time"}
		if !fact.HasHole(p.Text) {
			gap.Reason = "the route's prefix is known only at run time, so the route is listed without it"
			gap.Remedy = fmt.Sprintf(`set lanes.typescript.%s to {%q: "<prefix>"} in the profile`, PrefixSetting, out.App)
		}
		out.Gaps = append(out.Gaps, gap)
	}
}

// routingAt adds what one path says to a route's routing. A path that is partly unknown may not take all that fits it.
func routingAt(routing *fact.Routing, p Path) *fact.Routing {
	if routing == nil {
		return nil
	}
	at := *routing
	at.Constraints = constraints(p.Text)
	at.PassesOn = at.PassesOn || p.Unknown != ""
	return &at
}

// Serve describes the package of a file as an application that runs by itself.
func Serve(u *script.Unit, ports []int) {
	app := fact.Application{Name: u.Package.App, Dir: u.Package.Dir, Aliases: []string{path.Base(u.Package.App)}, Ports: ports}
	if !u.Out.Test {
		u.Out.Applications = append(u.Out.Applications, app)
	}
}

// Ports returns the numbers that a value may be.
func Ports(v *eval.Value) (ports []int) {
	for _, alternative := range v.Alternatives() {
		if port, err := strconv.Atoi(alternative.Text); err == nil && port > 0 && alternative.Kind != eval.Unknown {
			ports = append(ports, port)
		}
	}
	return ports
}
