package rawsql

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/lanes/script"
	"github.com/cascade-graph/cascade/lanes/script/eval"
	"github.com/cascade-graph/cascade/lanes/script/ir"
	"github.com/cascade-graph/cascade/lanes/script/libraries"
	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/library"
)

const (
	// maxFragmentDepth ends fragments that hold themselves. What lies deeper is a hole, which the core reports.
	maxFragmentDepth = 8
	parameter        = "?"
)

// sqlOf returns the spellings of the SQL in a call's arguments.
func sqlOf(u *script.Unit, site *script.Site, source library.Source) *eval.Value {
	if site.Args.Call.Has(ir.Tagged) {
		return template(u, site.Args, maxFragmentDepth)
	}
	found := libraries.At(u, site, source, nil)
	written := cmp.Or(found.Written, site.Args.Node(0))
	var spellings []*eval.Value
	given := found.Present()
	if isBatch(u, site) {
		given = eval.OneOf(u.Elements(u.Arg(site.Args, 0))...)
	}
	for _, v := range given.Alternatives() {
		switch {
		case v.Kind == eval.Object:
			v = u.Member(v, "sql")
		case isFragment(u, v):
			v = fragment(u, v, maxFragmentDepth)
		case v.Kind == eval.External && v.Base != nil && v.Base.Text == "format":
			v = u.Arg(v.Args, 0)
		}
		spellings = append(spellings, v.Spelled(written))
	}
	all := eval.OneOf(spellings...).Spelled(written).Alternatives()
	numbered := make([]*eval.Value, len(all))
	for i, spelling := range all {
		numbered[i] = &eval.Value{Kind: eval.String, Text: withoutCounters(spelling.Text), Open: spelling.Open}
	}
	return eval.OneOf(numbered...)
}

// isBatch reports whether a call runs a list of statements, each of them text or an object that holds it.
func isBatch(u *script.Unit, site *script.Site) bool {
	return site.Callee.Text == "batch" && u.Arg(site.Args, 0).Kind == eval.List
}

// covering keeps the shortest rendering, and of the others, longest first, those that add a word.
func covering(renderings []string) (kept []string) {
	slices.SortStableFunc(renderings, func(a, b string) int { return len(b) - len(a) })
	seen := map[string]bool{}
	for i, sql := range renderings {
		before := len(seen)
		for word := range strings.FieldsSeq(sql) {
			seen[word] = true
		}
		if len(seen) > before || i == len(renderings)-1 {
			kept = append(kept, sql)
		}
	}
	return kept
}

// withoutCounters reads `$${values.length}`, a parameter numbered at run time, as a parameter.
func withoutCounters(sql string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(sql, "$${")
		if out.WriteString(before); !found {
			return out.String()
		}
		out.WriteString("$1")
		for _, sql, _ = strings.Cut(rest, "}"); strings.HasPrefix(sql, "${"); {
			_, sql, _ = strings.Cut(sql, "}")
		}
	}
}

// template spells a tagged template. Its values are parameters, unless they are SQL themselves.
func template(u *script.Unit, args *eval.Args, depth int) *eval.Value {
	written := args.Node(0)
	if written.Kind() != ir.Template {
		return eval.Text(written.Text())
	}
	text := eval.Text("")
	for part := range written.Children() {
		if part.Kind() == ir.String {
			text = eval.Concat(text, eval.Text(part.Text()))
			continue
		}
		var spellings []*eval.Value
		for _, v := range u.Eval(part, args.Env).Alternatives() {
			spellings = append(spellings, fragment(u, v, depth-1))
		}
		text = eval.Concat(text, eval.OneOf(spellings...))
	}
	return text
}

func isFragment(u *script.Unit, v *eval.Value) bool {
	if v.Kind != eval.External {
		return false
	}
	return v.Node.Has(ir.Tagged) && !isRun(v) ||
		slices.Contains([]string{"Prisma.raw()", "Prisma.join()", "Prisma.empty", "Prisma.Sql#"}, v.Path) ||
		v.Args != nil && isClient(u, v.Base) &&
			(v.Base.Text == "unsafe" ||
				v.Base.Text == "" && v.Package == "postgres" && strings.HasSuffix(v.Path, "()()"))
}

// isRun reports whether a tagged call gives rows and not SQL.
func isRun(v *eval.Value) bool {
	return strings.HasPrefix(v.Base.Text, "$") || v.Node.Parent().Text() == "await"
}

func fragment(u *script.Unit, v *eval.Value, depth int) *eval.Value {
	switch {
	case !isFragment(u, v):
		return eval.Text(parameter)
	case v.Path == "Prisma.empty":
		return eval.Text("")
	case depth == 0 || v.Args == nil:
		return &eval.Value{Kind: eval.String, Text: fact.Hole("sql"), Open: v.Open}
	case v.Node.Has(ir.Tagged):
		return template(u, v.Args, depth)
	case v.Path == "Prisma.join()":
		return joined(u, v.Args, depth)
	}
	return u.Arg(v.Args, 0).Spelled(v.Args.Node(0))
}

func joined(u *script.Unit, args *eval.Args, depth int) *eval.Value {
	separator := eval.Text(", ")
	if given := u.Arg(args, 1); !given.Absent() {
		separator = given.Spelled(args.Node(1))
	}
	text := eval.Text(parameter)
	for i, element := range u.Elements(u.Arg(args, 0)) {
		if part := fragment(u, element, depth-1); i == 0 {
			text = part
		} else {
			text = eval.Concat(eval.Concat(text, separator), part)
		}
	}
	return text
}
