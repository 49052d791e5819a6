package jpql

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// expression reads every path in the tokens.
func (r *reader) expression(tokens []token, s *scope) {
	for i, t := range tokens {
		switch {
		case t.kind == hole:
			r.Holes = append(r.Holes, t.text)
		case t.kind == group && isQuery(t.inner):
			r.query(t.inner, s, false)
		case t.kind == group:
			r.expression(t.inner, s)
		case t.kind == word && !at(tokens, i-1).is("as") && at(tokens, i+1).kind != group && !isSyntax(tokens, i):
			path := r.path(t.text, s)
			if !path.Known() && isCompared(tokens, i) {
				r.bare(t.text, s)
			}
			r.plan.Use(path)
		}
	}
}

// isSyntax picks the keywords that an entity may well have as attribute names.
func isSyntax(tokens []token, i int) bool {
	t, before := tokens[i], at(tokens, i-1)
	return (t.is("desc", "end") && i > 0 && !before.is("by", ",", "and", "or", "=", "<", ">")) ||
		(t.is("member") && at(tokens, i+1).is("of")) || (t.is("first", "last") && before.is("nulls"))
}

// path resolves a dotted name. One that starts with no variable and no attribute
// is a keyword, a constant or a result's name.
func (r *reader) path(text string, s *scope) orm.Path {
	names := strings.Split(strings.TrimSuffix(text, "."), ".")
	if start, ok := s.lookup(names[0]); ok {
		known := len(r.Paths)
		path := r.walk(start, names[1:])
		if len(r.Paths) > known {
			r.Paths[known].Text = text
		}
		return path
	}
	for ; s != nil; s = s.outer {
		for _, root := range s.roots {
			if root.Child(names[0]).Known() {
				return r.walk(root, names)
			}
		}
	}
	return orm.Path{}
}

func (r *reader) walk(start orm.Path, names []string) orm.Path {
	path := r.plan.Walk(start, names...)
	// HQL lets a path end in "size" or "class".
	if last := len(names) - 1; !path.Known() && last >= 0 && (names[last] == "size" || names[last] == "class") {
		path = r.plan.Walk(start, names[:last]...)
	}
	if start.Known() && !path.Known() {
		r.Paths = append(r.Paths, UnknownPath{From: start, Names: names})
	}
	return path
}

// isCompared reports whether a word starts a condition, where it can hardly be a keyword.
func isCompared(tokens []token, i int) bool {
	return (i == 0 || tokens[i-1].is("and", "or")) && !tokens[i].is("true", "false", "null", "case", "not") &&
		!strings.HasPrefix(strings.ToLower(tokens[i].text), "current_") &&
		at(tokens, i+1).is("=", "<", ">", "!", "like", "is", "between")
}

// bare reports a name without a variable that the query's only entity lacks.
func (r *reader) bare(text string, s *scope) {
	_, isVariable := s.lookup(text)
	alone := len(s.roots) == 1 && s.roots[0].Known() && s.outer.outer == nil
	if alone && !isVariable && !strings.Contains(text, ".") && !slices.Contains(s.results, strings.ToLower(text)) {
		r.Paths = append(r.Paths, UnknownPath{From: s.roots[0], Names: []string{text}, Bare: true})
	}
}

func (r *reader) named(name string) *orm.Entity {
	e := r.entity(name)
	if e == nil && !slices.Contains(r.Entities, name) {
		r.Entities = append(r.Entities, name)
	}
	return e
}
