package jpql

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// from declares the variables of a FROM clause and returns its fetch joins. The
// target of an update or delete is not read unless a condition reads it.
func (r *reader) from(tokens []token, s *scope, read bool) (fetches []orm.Path) {
	var conditions []token
	for _, item := range splitAt(tokens, ",", "join") {
		if i := slices.IndexFunc(item, func(t token) bool { return t.is("on", "with") }); i >= 0 {
			item, conditions = item[:i], append(conditions, item[i:]...)
		}
		fetch := at(item, 0).is("fetch")
		for at(item, 0).is("fetch", "versioned", "lateral", "in") {
			item = item[1:]
		}
		if len(item) == 0 {
			continue
		}
		if item[0].kind == word && at(item, 1).kind == group { // a function that returns rows
			r.expression(item[1:2], s)
			r.name(item[2:], orm.Path{}, s)
			continue
		}
		source := r.source(item[0], s, read)
		if fetch {
			fetches = append(fetches, source)
		}
		r.name(item[1:], r.plan.Join(source), s)
	}
	r.expression(conditions, s)
	return fetches
}

// source resolves an entity's name, a path to join or a subquery.
func (r *reader) source(t token, s *scope, read bool) orm.Path {
	switch {
	case t.kind == group && !isQuery(t.inner):
		return r.source(at(t.inner, 0), s, read)
	case t.kind != word:
		r.expression([]token{t}, s)
		return orm.Path{}
	}
	first, _, _ := strings.Cut(t.text, ".")
	_, variable := s.lookup(first)
	if r.entity(t.text) == nil {
		if path := r.path(t.text, s); variable || path.Known() {
			return path
		}
	}
	root := r.plan.Root(r.named(t.text))
	if read {
		r.plan.From(root.Entity)
	}
	s.roots = append(s.roots, root)
	if !variable {
		s.declare(t.text, root)
		s.declare("this", root)
	}
	return root
}

// name declares the alias that follows a source, if one does.
func (r *reader) name(rest []token, source orm.Path, s *scope) {
	if at(rest, 0).is("as") {
		rest = rest[1:]
	}
	if alias := at(rest, 0); alias.kind == word &&
		!alias.is("left", "right", "inner", "outer", "cross", "full", "fetch") {
		s.declare(alias.text, source)
	}
	for _, t := range rest {
		if t.kind == hole {
			r.Holes = append(r.Holes, t.text)
		}
	}
}
