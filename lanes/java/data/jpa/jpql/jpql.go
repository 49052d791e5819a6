// Package jpql reads JPQL and HQL into the tables and columns that they touch.
//
// It finds clauses and paths and does not check the grammar, so a query that is
// partly built at run time still yields what its known text says.
package jpql

import (
	"slices"
	"strings"

	"github.com/cascade-graph/cascade/plugin-sdk/fact"
	"github.com/cascade-graph/cascade/plugin-sdk/orm"
)

// A Result says what in a query stayed unknown.
type Result struct {
	// Unknown lists entities and paths that are not mapped; Holes the text spliced in at run time.
	Unknown, Holes []string
}

// Read adds what the query touches to the plan. entity finds one by name, or returns nil.
func Read(query string, entity func(name string) *orm.Entity, plan orm.Plan) Result {
	r := &reader{plan: plan, entity: entity}
	tokens, ok := tokenize(query)
	if !ok {
		return Result{Unknown: []string{"a query nested more than 100 deep"}}
	}
	r.query(tokens, &scope{}, true)
	return r.Result
}

type reader struct {
	Result
	plan   orm.Plan
	entity func(name string) *orm.Entity
}

// A scope holds the variables of one query block. An unknown path marks a
// variable whose members are nobody's attributes, such as a derived table.
type scope struct {
	outer   *scope
	aliases map[string]orm.Path
	roots   []orm.Path
}

func (s *scope) declare(alias string, path orm.Path) {
	if s.aliases == nil {
		s.aliases = map[string]orm.Path{}
	}
	s.aliases[strings.ToLower(alias)] = path
}

func (s *scope) lookup(alias string) (orm.Path, bool) {
	for ; s != nil; s = s.outer {
		if path, ok := s.aliases[strings.ToLower(alias)]; ok {
			return path, true
		}
	}
	return orm.Path{}, false
}

// query reads a statement or subquery. Only the outermost one loads what it selects.
func (r *reader) query(tokens []token, outer *scope, outermost bool) {
	if at(tokens, 0).is("with") {
		outer = &scope{outer: outer}
		tokens = r.commonTables(tokens[1:], outer)
	}
	for _, block := range splitAt(tokens, "union", "intersect", "except") {
		if at(block, 0).is("all") {
			block = block[1:]
		}
		if at(block, 0).kind == group {
			r.query(block[0].inner, outer, outermost)
		} else {
			r.block(block, &scope{outer: outer}, outermost)
		}
	}
}

func (r *reader) commonTables(tokens []token, s *scope) []token {
	for i, t := range tokens {
		switch {
		case t.is("select", "from", "update", "delete", "insert"):
			return tokens[i:]
		case t.kind == word && at(tokens, i+1).is("as"):
			s.declare(t.text, orm.Path{})
		case t.kind == group:
			r.query(t.inner, s, false)
		}
	}
	return nil
}

// clauses groups a block's tokens under the keyword that starts each clause.
func clauses(tokens []token) map[string][]token {
	found := map[string][]token{}
	current := "where"
	for i, t := range tokens {
		before := at(tokens, i-1)
		switch {
		case t.is("select", "update", "delete", "insert", "set", "where", "having", "values"),
			t.is("from") && (!before.is("distinct") || !at(tokens, i-2).is("is", "not")),
			t.is("group", "order") && at(tokens, i+1).is("by"):
			current = strings.ToLower(t.text)
			found[current] = append(found[current], []token{}...)
		default:
			found[current] = append(found[current], t)
		}
	}
	return found
}

func (r *reader) block(tokens []token, s *scope, outermost bool) {
	c := clauses(tokens)
	has := func(clause string) bool { _, ok := c[clause]; return ok }
	r.insert(c["insert"])
	fetches := r.from(slices.Concat(c["update"], c["delete"], c["from"]), s, !has("update") && !has("delete"))
	switch {
	case has("delete"):
		if len(s.roots) > 0 {
			r.plan.DeleteRows(s.roots[0].Entity)
		}
	case has("update"):
		r.assignments(c["set"], s)
	case has("select"):
		r.selection(c["select"], s, outermost && !has("insert"))
	case outermost && len(s.roots) > 0:
		r.plan.Select(s.roots[0])
	}
	for _, fetched := range fetches {
		r.plan.Select(fetched)
	}
	for _, clause := range []string{"where", "group", "having", "order", "values"} {
		r.expression(c[clause], s)
	}
}

func (r *reader) insert(tokens []token) {
	if at(tokens, 0).is("into") {
		tokens = tokens[1:]
	}
	if len(tokens) == 0 {
		return
	}
	root := r.plan.Root(r.named(tokens[0].text))
	for _, attribute := range at(tokens, 1).inner {
		if attribute.kind == word {
			r.plan.Columns(fact.Insert, r.walk(root, attribute.text, strings.Split(attribute.text, ".")).Attributes...)
		}
	}
}

func (r *reader) assignments(tokens []token, s *scope) {
	for _, assignment := range splitAt(tokens, ",") {
		if at(assignment, 0).kind == word {
			path := r.path(assignment[0].text, s)
			if !path.Known() {
				r.unknown(assignment[0].text)
			}
			r.plan.Columns(fact.Write, path.Attributes...)
			assignment = assignment[1:]
		}
		r.expression(assignment, s)
	}
}

func (r *reader) selection(tokens []token, s *scope, load bool) {
	for _, item := range splitAt(tokens, ",") {
		if at(item, 0).is("distinct") {
			item = item[1:]
		}
		if len(item) == 1 && item[0].kind == group && !isQuery(item[0].inner) {
			item = item[0].inner
		}
		switch first, second := at(item, 0), at(item, 1); {
		case first.is("new"):
			r.selection(at(item, 2).inner, s, load)
		case load && first.kind == word && (len(item) == 1 || second.is("as") || (len(item) == 2 && second.kind == word)):
			r.plan.Select(r.path(first.text, s))
		default:
			r.expression(item, s)
		}
	}
}

func isQuery(tokens []token) bool { return at(tokens, 0).is("select", "from", "with") }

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
			r.plan.Use(r.path(t.text, s))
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
		return r.walk(start, text, names[1:])
	}
	for ; s != nil; s = s.outer {
		for _, root := range s.roots {
			if root.Child(names[0]).Known() {
				return r.walk(root, text, names)
			}
		}
	}
	return orm.Path{}
}

func (r *reader) walk(start orm.Path, text string, names []string) orm.Path {
	// HQL lets a path end in "size" or "class".
	if (strings.HasSuffix(text, ".size") || strings.HasSuffix(text, ".class")) && !r.plan.Walk(start, names...).Known() && len(names) > 0 {
		names = names[:len(names)-1]
	}
	path := r.plan.Walk(start, names...)
	if start.Known() && !path.Known() {
		r.unknown(text)
	}
	return path
}

func (r *reader) named(name string) *orm.Entity {
	e := r.entity(name)
	if e == nil {
		r.unknown(name)
	}
	return e
}

func (r *reader) unknown(name string) {
	if !slices.Contains(r.Unknown, name) {
		r.Unknown = append(r.Unknown, name)
	}
}
