package bundler

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cascade-graph/cascade/lanes/frontend/internal/idiom"
	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/modules"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
)

// A Match is a file that a glob import covers.
type Match struct {
	File string
	// Name is its path below the pattern's fixed folder, and Key what the import calls it.
	Name, Key string
}

// IsOpenImport reports whether n imports files that it does not name one by one.
func IsOpenImport(n ir.Node) bool {
	if n.Kind() == ir.ImportCall {
		return n.Get(ir.Value).Kind() != ir.String
	}
	callee, arg := n.Get(ir.Callee), n.Get(ir.Arg)
	switch callee.Text() {
	case "glob", "globEager":
		return callee.Get(ir.Base).Kind() == ir.Meta
	case "context":
		return callee.Get(ir.Base).Text() == "require"
	case "require":
		return idiom.Holds(arg, ir.Template) || idiom.Holds(arg, ir.Binary)
	}
	return false
}

// Covered lists the files of an open import, ordered by path.
func Covered(u *script.Unit, n ir.Node) []Match {
	var matches []Match
	patterns := patternsOf(u, n)
	for _, pattern := range patterns {
		if !strings.HasPrefix(pattern, "!") {
			matches = append(matches, expand(u, n.File.Path, pattern)...)
		}
	}
	for _, pattern := range patterns {
		if excluded, ok := strings.CutPrefix(pattern, "!"); ok {
			located := u.Locate(n.File.Path, excluded)
			matches = slices.DeleteFunc(matches, func(m Match) bool {
				return doublestar.MatchUnvalidated(located, m.File) || doublestar.MatchUnvalidated(excluded, m.File)
			})
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return strings.Compare(a.File, b.File) })
	return matches
}

func patternsOf(u *script.Unit, n ir.Node) (patterns []string) {
	given := u.Eval(n.Get(ir.Arg), nil)
	if n.Kind() == ir.ImportCall {
		given = u.Eval(n.Get(ir.Value), nil)
	}
	if given.Kind == eval.List {
		given = eval.OneOf(u.Elements(given)...)
	}
	for _, v := range given.Alternatives() {
		folder, open := fact.KnownPrefix(v.Text)
		switch {
		case v.Kind != eval.String || folder == "":
		case open || idiom.CalleeName(n) == "context":
			patterns = append(patterns, strings.TrimSuffix(folder, "/")+"/**")
		default:
			patterns = append(patterns, v.Text)
		}
	}
	return patterns
}

func expand(u *script.Unit, from, pattern string) (matches []Match) {
	written, rest := doublestar.SplitPattern(pattern)
	folder := u.Locate(from, written+"/x")
	if folder == "" {
		return nil
	}
	folder = path.Dir(folder)
	for _, file := range Under(u, folder) {
		name := strings.TrimPrefix(file, folder+"/")
		if modules.IsScript(file) && file != from && doublestar.MatchUnvalidated(rest, name) {
			matches = append(matches, Match{File: file, Name: name, Key: written + "/" + name})
		}
	}
	return matches
}

var globSyntax = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`)

// Under lists the selected files below a folder.
func Under(u *script.Unit, folder string) []string {
	return u.Glob(path.Join(globSyntax.Replace(folder), "**/*"))
}

// globImport returns the map from each file's key to its module, or to a loader of that.
func globImport(u *script.Unit, call *eval.Value) *eval.Value {
	options := u.Arg(call.Args, 1)
	eager := strings.Contains(call.Path, "Eager") || u.Member(options, "eager").Text == "true"
	export, picked := u.Member(options, "import").Constant()
	object := &eval.Value{Kind: eval.Object}
	for _, match := range Covered(u, call.Node) {
		module := idiom.Custom(idiom.Lazy{Path: match.File})
		if eager {
			module = u.Import(call.Node.File, match.Key)
		}
		if eager && picked {
			module = u.Member(module, export)
		}
		object.Fields = append(object.Fields, eval.NewProp(match.Key, module))
	}
	return object
}
